#include "sample2_checks.h"

void surfaces(void **state) {
    stage_t *stage = *state;
    for (uint64_t name = SAMPLE_FIELD; name < SAMPLE2_END; name++) {
        p2_shape_def_t def, expected = sample_surface(name);
        assert_ok(p2_shape_get_def(stage->world, shape_of(stage, name), &def, sizeof def));
        if (name == SAMPLE_SHARD) expected.flags |= P2_SHAPE_BROKEN;
        if (name == SAMPLE_DONOR) expected.user_data = def.user_data;
        assert_memory_equal(&def, &expected, sizeof def);
    }
}

/* The swimmer has unit area, and starts from rest. */
void field(void **state) {
    stage_t *stage = *state;
    p2_field_def_t def, expected = sample_field();
    assert_ok(p2_shape_get_field(stage->world, shape_of(stage, SAMPLE_FIELD), &def, sizeof def));
    assert_memory_equal(&def, &expected, sizeof def);

    float pull = def.pull * powf(def.pull_radius / SAMPLE_SWIMMER_X, def.falloff);
    p2_vec2_t gravity = p2_sub(def.acceleration, p2_vec2(pull, 0));
    p2_vec2_t rate = p2_add(p2_scale(gravity, 1 - def.fluid_density / SAMPLE_MASS), p2_scale(def.flow, def.drag));
    run_sample(stage, 1);
    assert_vec(p2_scale(velocity_of(stage, SAMPLE_SWIMMER), 1 / SAMPLE_STEP), rate.x, rate.y, 0.05);
    assert_vec(velocity_of(stage, SAMPLE_FIELD), 0, 0, 0);
}

/* Takes a step, and returns the one event whose side a is that body, or zeroes if there is none. */
static p2_event_t next_event_of(stage_t *stage, uint64_t name) {
    p2_event_t found = {0};
    run_sample(stage, 1);
    for (int32_t i = 0; i < p2_world_event_count(stage->world); i++) {
        p2_event_t event = event_at(stage->world, i);
        if (event.body_data_a != name) continue;
        assert_int_equal(found.type, 0);
        found = event;
    }
    return found;
}

static int32_t count_visitors(stage_t *stage, uint64_t name) {
    int32_t count = 0;
    assert_ok(p2_sensor_visitors(stage->world, shape_of(stage, name), NULL, 0, &count));
    return count;
}

/* The wader leaves one cell, and then the other. */
void visits_by_kind(void **state) {
    stage_t *stage = *state;
    assert_int_equal(next_event_of(stage, SAMPLE_POOL).type, 0);
    for (int32_t column = 0; column < 2; column++) {
        assert_above(count_visitors(stage, SAMPLE_POOL), 1);
        p2_point_t beyond = sample_bay(SAMPLE_POOL, 6 + 4 * column, 2);
        assert_ok(p2_body_set_pose(stage->world, find_body(stage, SAMPLE_WADER), beyond, 0));
        p2_event_t end = next_event_of(stage, SAMPLE_POOL);
        assert_int_equal(end.type, P2_EVENT_SENSOR_END);
        assert_int_equal(end.body_data_b, SAMPLE_WADER);
        assert_int_equal(end.column, column);
    }
    assert_int_equal(count_visitors(stage, SAMPLE_POOL), 0);
}

/* Put back at once, it still ends that visit, and begins another. */
void a_visitor_that_has_left(void **state) {
    stage_t *stage = *state;
    p2_body_id dart = find_body(stage, SAMPLE_DART);
    assert_ok(p2_body_set_pose(stage->world, dart, sample_bay(SAMPLE_GATE, 0, 0), 0));
    assert_ok(p2_body_set_velocity(stage->world, dart, p2_vec2(0, 0)));
    run_sample(stage, 1);
    p2_event_t end = {0}, begin = {0};
    assert_int_equal(count_events(stage->world, P2_EVENT_SENSOR_END, &end), 1);
    assert_int_equal(count_events(stage->world, P2_EVENT_SENSOR_BEGIN, &begin), 1);
    assert_int_equal(end.reason, P2_REASON_SEPARATED);
    assert_same_id(end.body_b, dart);
    assert_same_id(begin.body_b, dart);
}

static bool is_solid_at(const stage_t *stage, p2_point_t point) {
    p2_hit_t hit;
    int32_t count = 0;
    assert_ok(p2_world_overlap_point(stage->world, point, NULL, &hit, sizeof hit, 1, &count));
    return count > 0;
}

void a_broken_shape(void **state) {
    stage_t *stage = *state;
    assert_false(is_solid_at(stage, sample_bay(SAMPLE_SHARD, 0, 0)));
    p2_shape_def_t mended = sample_surface(SAMPLE_SHARD);
    assert_ok(p2_shape_set_def(stage->world, shape_of(stage, SAMPLE_SHARD), &mended));
    assert_true(is_solid_at(stage, sample_bay(SAMPLE_SHARD, 0, 0)));
}

/* Returns the speed that it has afterwards. */
static float throw_at(stage_t *stage, uint64_t name, uint64_t target) {
    assert_ok(p2_body_set_pose(stage->world, find_body(stage, name), sample_bay(target, -1, 0), 0));
    assert_ok(p2_body_set_velocity(stage->world, find_body(stage, name), p2_vec2(SAMPLE_SPEED, 0)));
    run_sample(stage, 10);
    return velocity_of(stage, name).x;
}

void a_shape_that_gives_way(void **state) {
    double left = SAMPLE_SPEED - (double)SAMPLE_BREAK_IMPULSE / SAMPLE_MASS;
    assert_percent(throw_at(*state, SAMPLE_STRIKER, SAMPLE_PANE), left, 2);
}

void force_threshold(void **state) {
    run_sample(*state, 10); /* Without caches it starts cold. */
    p2_event_t event = next_event_of(*state, SAMPLE_SCALE);
    assert_int_equal(event.type, P2_EVENT_FORCE);
    assert_int_equal(event.body_data_b, SAMPLE_BURDEN);
    assert_percent(event.force, SAMPLE_WEIGHT, 2);
}

void restitution_over_1(void **state) {
    assert_percent(-throw_at(*state, SAMPLE_BALL, SAMPLE_BUMPER), SAMPLE_RESTITUTION * SAMPLE_SPEED, 2);
}

static void check_segments(const p2_world_t *world, p2_shape_id chain, p2_shape_def_t shared) {
    for (int32_t i = 0; i < 3; i++) {
        p2_shape_def_t def, expected = i == SAMPLE_OWN_SEGMENT ? sample_segment() : shared;
        assert_ok(p2_shape_get_material(world, chain, i, &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
    }
}

/* Only the other segments follow a change to the chain. */
void segment_materials(void **state) {
    stage_t *stage = *state;
    p2_shape_id chain = shape_of(stage, SAMPLE_TRACK);
    p2_shape_def_t shared = sample_surface(SAMPLE_TRACK);
    check_segments(stage->world, chain, shared);
    shared.friction = 2;
    assert_ok(p2_shape_set_def(stage->world, chain, &shared));
    check_segments(stage->world, chain, shared);
}

typedef struct pieces_t {
    p2_shape_id shape;
    double area, squares; /* Sums over its pieces. The second tells one way of cutting from another. */
} pieces_t;

static void add_piece(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                      int32_t count, float radius, uint32_t color) {
    (void)transform, (void)radius, (void)color;
    pieces_t *pieces = context;
    if (shape.bits != pieces->shape.bits) return;
    double area = 0;
    for (int32_t i = 2; i < count; i++)
        area += (double)p2_cross(p2_sub(points[i - 1], points[0]), p2_sub(points[i], points[0])) / 2;
    pieces->area += area, pieces->squares += area * area;
}

static pieces_t pieces_of(const p2_world_t *world, p2_shape_id shape) {
    pieces_t pieces = {.shape = shape};
    p2_draw_t draw = p2_draw();
    draw.piece = add_piece, draw.context = &pieces;
    assert_ok(p2_world_draw(world, &draw));
    return pieces;
}

/* Its pieces cover what a new shape of its geometry does, but were not cut anew. */
void a_carved_outline(void **state) {
    const double area = 6 * SAMPLE_HILL_COUNT - 1;
    stage_t *stage = *state;
    assert_false(is_solid_at(stage, sample_bay(SAMPLE_HILLS, SAMPLE_CRATER_X, 1)));
    assert_true(is_solid_at(stage, sample_bay(SAMPLE_HILLS, SAMPLE_CRATER_X, 2)));
    double buffer[256];
    p2_geometry_t outline;
    p2_shape_id hills = shape_of(stage, SAMPLE_HILLS);
    assert_ok(p2_shape_get_geometry(stage->world, hills, &outline, sizeof outline, buffer, sizeof buffer, NULL));
    pieces_t own = pieces_of(stage->world, hills);
    pieces_t fresh = pieces_of(stage->world, add_shape(stage, add_body(stage, NULL), NULL, outline));
    assert_near(own.area, area, 1e-3);
    assert_near(fresh.area, area, 1e-3);
    assert_above(fabs(own.squares - fresh.squares), 0.01);
}

/* Of a row of unit boxes of unit density, whose first is at that x in the body's frame. */
static void check_row(const stage_t *stage, uint64_t name, double first, double count) {
    p2_mass_t mass;
    assert_ok(p2_body_get_mass(stage->world, find_body(stage, name), &mass, sizeof mass));
    assert_percent(mass.mass, count, 0.01);
    assert_percent(mass.inertia, count * (count * count + 1) / 12, 0.01);
    assert_vec(mass.center, first + (count - 1) / 2, 0, 1e-4);
}

void a_moved_shape(void **state) {
    stage_t *stage = *state;
    p2_shape_id gift = {p2_shape_user_data(stage->world, shape_of(stage, SAMPLE_DONOR))};
    assert_same_id(p2_shape_body(stage->world, gift), find_body(stage, SAMPLE_HEIR));
    assert_true(is_solid_at(stage, sample_bay(SAMPLE_DONOR, 4, 0)));
    check_row(stage, SAMPLE_DONOR, 0, 1);
    check_row(stage, SAMPLE_HEIR, -1, 2);
    run_sample(stage, 1);
    assert_vec(velocity_of(stage, SAMPLE_DONOR), 0, SAMPLE_SPEED, 1e-4);
    assert_vec(velocity_of(stage, SAMPLE_HEIR), 0, 0.5 * SAMPLE_SPEED, 1e-4);
}

void running_mass(void **state) {
    stage_t *stage = *state;
    for (int32_t gone = 0; gone < SAMPLE_PLANKS; gone++) {
        check_row(stage, SAMPLE_RAFT, gone, SAMPLE_PLANKS - gone);
        assert_ok(p2_shape_destroy(stage->world, shape_of(stage, SAMPLE_RAFT)));
    }
}
