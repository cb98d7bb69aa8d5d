/* Both sides of each limit in base.h. What is accepted must also step. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Makes one call with the value. */
typedef p2_status_t probe_fn(host_t *host, p2_body_id body, double value);

static p2_status_t try_shape(host_t *host, p2_body_id body, p2_geometry_t geometry) {
    return p2_shape_create(host->world, body, NULL, &geometry, NULL);
}

static p2_status_t coordinate(host_t *host, p2_body_id body, double value) {
    return p2_body_set_pose(host->world, body, p2_point(value, -value), 0);
}

static p2_status_t query_origin(host_t *host, p2_body_id body, double value) {
    (void)body;
    p2_hit_t hit;
    return p2_world_cast_ray(host->world, p2_point(value, 0), p2_vec2((float)(-2 * value), 0), NULL, &hit, sizeof hit);
}

static p2_status_t radius(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_circle(p2_vec2(0, 0), (float)value));
}

static p2_status_t local_point(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_segment(p2_vec2(0, 0), p2_vec2((float)value, (float)value)));
}

static p2_status_t side(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_box((float)value, (float)value));
}

static p2_status_t speed(host_t *host, p2_body_id body, double value) {
    return p2_body_set_velocity(host->world, body, p2_vec2((float)value, (float)value));
}

static p2_status_t spin(host_t *host, p2_body_id body, double value) {
    return p2_body_set_angular_velocity(host->world, body, (float)value);
}

static p2_status_t angle(host_t *host, p2_body_id body, double value) {
    return p2_body_set_pose(host->world, body, p2_point(0, 0), (float)value);
}

static p2_status_t mass(host_t *host, p2_body_id body, double value) {
    p2_body_def_t def;
    assert_ok(p2_body_get_def(host->world, body, &def, sizeof def));
    def.mass = (float)value;
    return p2_body_set_def(host->world, body, &def);
}

static p2_status_t density(host_t *host, p2_body_id body, double value) {
    p2_shape_def_t def = p2_shape_def();
    def.density = (float)value;
    return p2_shape_set_def(host->world, first_shape(&host->stage, body), &def);
}

static p2_status_t time_step(host_t *host, p2_body_id body, double value) {
    (void)body;
    return p2_world_step(host->world, (float)value);
}

#define SETTING_PROBE(field, type)                                                                                     \
    static p2_status_t field(host_t *host, p2_body_id body, double value) {                                            \
        (void)body;                                                                                                    \
        p2_world_def_t def;                                                                                            \
        assert_ok(p2_world_get_def(host->world, &def, sizeof def));                                                    \
        def.field = (type)value;                                                                                       \
        return p2_world_set_def(host->world, &def);                                                                    \
    }
SETTING_PROBE(max_speed, float)
SETTING_PROBE(thread_count, int32_t)
SETTING_PROBE(substeps, int32_t)
SETTING_PROBE(max_pairs, int32_t)

/* `count` points on a circle, each repeated `repeats` times. */
static p2_vec2_t *ring(int32_t count, int32_t repeats, float reach) {
    static p2_vec2_t points[P2_MAX_PATH_POINTS + 1];
    for (int32_t i = 0; i <= P2_MAX_PATH_POINTS; i++)
        points[i] = p2_rotate(p2_rot(2 * P2_PI * (float)(i / repeats % count) / (float)count), p2_vec2(reach, 0));
    return points;
}

static p2_status_t corners(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_polygon(ring((int32_t)value, 1, 2), (int32_t)value));
}

static p2_status_t polygon_points(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_polygon(ring(8, P2_MAX_PATH_POINTS / 8, 2), (int32_t)value));
}

static p2_status_t chain_points(host_t *host, p2_body_id body, double value) {
    return try_shape(host, body, p2_chain(ring((int32_t)value, 1, 5000), (int32_t)value, P2_CHAIN_LOOP));
}

static p2_status_t cutter_points(host_t *host, p2_body_id body, double value) {
    p2_geometry_t blade = p2_chain(ring((int32_t)value, 1, 5000), (int32_t)value, P2_CHAIN_LOOP);
    return p2_body_carve(host->world, body, &blade, p2_transform(p2_point(5000, 0), 0), NULL, 0, &(int32_t){0});
}

static p2_status_t probe_points(host_t *host, p2_body_id body, double value) {
    (void)body;
    p2_geometry_t lasso = p2_outline(ring((int32_t)value, 1, 5000), (int32_t)value);
    return p2_world_overlap_shape(host->world, &lasso, p2_transform(p2_point(0, 0), 0), NULL, NULL, 0, 0,
                                  &(int32_t){0});
}

static p2_body_id floor_of(host_t *host) {
    p2_body_id floor = {0};
    int32_t count = 0;
    assert_ok(p2_world_bodies(host->world, &floor, 1, &count));
    return floor;
}

static p2_status_t tile_rows(host_t *host, p2_body_id body, double value) {
    (void)body;
    return try_shape(host, floor_of(host), p2_tiles(8192, (int32_t)value, 1, 1, NULL));
}

static p2_status_t tile_kinds(host_t *host, p2_body_id body, double value) {
    (void)body;
    uint16_t cell = (uint16_t)value;
    return try_shape(host, floor_of(host), p2_tiles(1, 1, 1, (int32_t)value, &cell));
}

typedef struct limit_t {
    const char *name;
    probe_fn *probe;
    double last_accepted;
    double first_refused;
    p2_status_t status;
} limit_t;

/* A few floats past the limit. */
#define UPPER(probe, limit)                                                                                            \
    { #probe " at " #limit, probe, (limit), (limit) * (1 + 1e-6), P2_ERROR_OUT_OF_RANGE }
#define LOWER(probe, limit)                                                                                            \
    { #probe " at " #limit, probe, (limit), (limit) * (1 - 2e-6), P2_ERROR_OUT_OF_RANGE }
#define COUNT(probe, limit, status)                                                                                    \
    { #probe " at " #limit, probe, (limit), (limit) + 1, status }

static limit_t limits[] = {
    UPPER(coordinate, P2_MAX_COORDINATE),
    UPPER(coordinate, -P2_MAX_COORDINATE),
    UPPER(query_origin, P2_MAX_COORDINATE),
    UPPER(radius, P2_MAX_EXTENT),
    UPPER(local_point, P2_MAX_EXTENT),
    UPPER(local_point, -P2_MAX_EXTENT),
    LOWER(radius, P2_MIN_EXTENT),
    LOWER(side, P2_MIN_EXTENT),
    UPPER(speed, P2_MAX_SPEED),
    UPPER(speed, -P2_MAX_SPEED),
    UPPER(max_speed, P2_MAX_SPEED),
    UPPER(spin, P2_MAX_SPIN),
    UPPER(spin, -P2_MAX_SPIN),
    UPPER(angle, P2_MAX_ANGLE),
    UPPER(angle, -P2_MAX_ANGLE),
    UPPER(mass, P2_MAX_MASS),
    UPPER(density, P2_MAX_MASS),
    LOWER(time_step, P2_MIN_STEP),
    UPPER(time_step, P2_MAX_STEP),
    COUNT(corners, P2_MAX_POLYGON_POINTS, P2_ERROR_LIMIT),
    COUNT(polygon_points, P2_MAX_PATH_POINTS, P2_ERROR_LIMIT),
    COUNT(chain_points, P2_MAX_PATH_POINTS, P2_ERROR_LIMIT),
    COUNT(cutter_points, P2_MAX_PATH_POINTS, P2_ERROR_LIMIT),
    COUNT(probe_points, P2_MAX_PATH_POINTS, P2_ERROR_LIMIT),
    COUNT(tile_rows, P2_MAX_TILES / 8192.0, P2_ERROR_LIMIT),
    COUNT(tile_kinds, P2_MAX_TILE_KINDS, P2_ERROR_LIMIT),
    COUNT(thread_count, P2_MAX_THREADS, P2_ERROR_OUT_OF_RANGE),
    COUNT(substeps, P2_MAX_SUBSTEPS, P2_ERROR_OUT_OF_RANGE),
    COUNT(max_pairs, 30000000, P2_ERROR_OUT_OF_RANGE),
};

static void check_limit(void **state) {
    const limit_t *limit = *state;
    host_t *host = host_open(NULL);
    add_floor(&host->stage, 5);
    p2_body_id body = drop_kind(&host->stage, 0, 0.35f, KIND_BOX);
    uint64_t hash = p2_world_hash(host->world);
    assert_status(limit->probe(host, body, limit->first_refused), limit->status);
    assert_int_equal(host->errors.count, 1);
    assert_int_equal(p2_world_hash(host->world), hash);

    assert_ok(limit->probe(host, body, limit->last_accepted));
    step(host->world, 3);
    p2_point_t position = p2_body_position(host->world, body);
    assert_true(isfinite(position.x + position.y));
    host_close(host);
}

TEST(a_body_below_the_min_mass_is_given_it) {
    host_t *host = host_open(NULL);
    p2_body_id body = drop_kind(&host->stage, 0, 0, KIND_BOX);
    for (int32_t halves = 1; halves <= 4; halves++) {
        double wanted = P2_MIN_MASS * halves / 2;
        assert_ok(mass(host, body, wanted));
        p2_mass_t found;
        assert_ok(p2_body_get_mass(host->world, body, &found, sizeof found));
        assert_near(found.mass, fmax(wanted, P2_MIN_MASS), 1e-6 * P2_MIN_MASS);
    }
    host_close(host);
}

TEST(a_hull_takes_the_max_points_and_no_more) {
    p2_vec2_t hull[8];
    int32_t count = 0;
    const p2_vec2_t *points = ring(8, 1, 2);
    assert_status(p2_convex_hull(points, P2_MAX_PATH_POINTS + 1, hull, 8, &count), P2_ERROR_LIMIT);
    assert_ok(p2_convex_hull(points, P2_MAX_PATH_POINTS, hull, 8, &count));
    assert_int_equal(count, 8);
}

/* A strip with a saw for its top. A square notch in its flat base adds four corners. */
static p2_status_t notch_saw(host_t *host, int32_t point_count, p2_shape_id *shape) {
    static p2_vec2_t points[P2_MAX_PATH_POINTS];
    int32_t teeth = point_count - 2;
    for (int32_t i = 0; i < teeth; i++) points[i] = p2_vec2(0.125f * (float)i, 2 + 0.125f * (float)(i % 2));
    points[teeth] = p2_vec2(points[teeth - 1].x, 0), points[teeth + 1] = p2_vec2(0, 0);
    p2_body_id body = add_body(&host->stage, NULL);
    *shape = add_shape(&host->stage, body, NULL, p2_outline(points, point_count));
    p2_geometry_t notch = p2_box(1, 1);
    uint64_t hash = p2_world_hash(host->world);
    int32_t count = 0;
    p2_status_t status = p2_body_carve(host->world, body, &notch, p2_transform(p2_point(5, 0), 0), NULL, 0, &count);
    assert_int_equal(p2_world_hash(host->world) == hash, status != P2_OK);
    return status;
}

TEST(a_carve_leaves_the_max_points_and_no_more) {
    for (int32_t excess = 0; excess < 2; excess++) {
        host_t *host = host_open(NULL), *loaded = host_open(NULL);
        int32_t before = P2_MAX_PATH_POINTS - 4 + excess;
        p2_shape_id shape;
        assert_status(notch_saw(host, before, &shape), excess ? P2_ERROR_LIMIT : P2_OK);
        p2_geometry_t outline;
        assert_ok(p2_shape_get_geometry(host->world, shape, &outline, sizeof outline, NULL, 0, &(size_t){0}));
        assert_int_equal(outline.point_count, excess ? before : P2_MAX_PATH_POINTS);
        step(host->world, 1);
        bytes_t saved = save_world(host->world);
        assert_ok(p2_world_load(loaded->world, saved.data, saved.size));
        assert_int_equal(p2_world_hash(loaded->world), p2_world_hash(host->world));
        free(saved.data);
        host_close(loaded);
        host_close(host);
    }
}

TEST(limits_scale_with_the_length_unit) {
    p2_world_def_t def = p2_world_def();
    def.length_unit = 64;
    host_t *host = host_open(&def);
    p2_body_id body = drop_kind(&host->stage, 0, 0, KIND_BOX);
    for (const limit_t *limit = limits; limit->probe != spin; limit++) {
        if (limit->probe == max_speed) continue;
        assert_status(limit->probe(host, body, 64 * limit->first_refused), limit->status);
        assert_ok(limit->probe(host, body, 64 * limit->last_accepted));
    }
    host_close(host);
}

TEST(a_step_takes_the_max_pairs_and_no_more) {
    enum { BODIES = 10, PAIRS = BODIES * (BODIES - 1) / 2 };
    host_t *host = host_open(NULL);
    p2_body_id body = {0};
    for (int32_t i = 0; i < BODIES; i++) body = drop_kind(&host->stage, 0, 0, KIND_CIRCLE);
    assert_ok(max_pairs(host, body, PAIRS - 1));
    assert_status(p2_world_step(host->world, DT), P2_ERROR_LIMIT);
    assert_ok(max_pairs(host, body, PAIRS));
    step(host->world, 1);
    assert_int_equal(stats_of(host->world).pairs, PAIRS);
    host_close(host);
}

int main(void) {
    enum { OTHERS = 5 };
    struct CMUnitTest tests[OTHERS + COUNT_OF(limits)] = {
        cmocka_unit_test(a_body_below_the_min_mass_is_given_it),
        cmocka_unit_test(a_hull_takes_the_max_points_and_no_more),
        cmocka_unit_test(a_carve_leaves_the_max_points_and_no_more),
        cmocka_unit_test(limits_scale_with_the_length_unit),
        cmocka_unit_test(a_step_takes_the_max_pairs_and_no_more),
    };
    for (int32_t i = 0; i < COUNT_OF(limits); i++)
        tests[OTHERS + i] = (struct CMUnitTest){limits[i].name, check_limit, NULL, NULL, &limits[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
