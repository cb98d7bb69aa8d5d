/* Large outlines, which are carved in place. */
#include "cuts.h"
#include "random_geometry.h"

static void a_crater_wakes_only_what_it_undermines(p2_world_t *world) {
    p2_body_id ground = add_body(world, P2_BODY_STATIC, 0, 0), crates[12];
    add_hills(world, ground, 2400, 1);
    for (int i = 0; i < 12; i++) {
        double x = 3 * PI * (1.5 + 2 * i);
        crates[i] = add_crate(world, x, hill_height(x) + 1);
    }
    step(world, 600);
    step_until_asleep(world);
    p2_point_t at = p2_body_position(world, crates[5]), beside = p2_body_position(world, crates[6]);
    crater(world, ground, at.x, at.y - 0.5, 2);
    crater(world, ground, beside.x, beside.y - 4, 2);
    step(world, 1);
    for (int i = 0; i < 12; i++) assert_int_equal(p2_body_is_awake(world, crates[i]), i == 5);
    assert_ok(p2_body_set_awake(world, crates[6], true));
    step_until_asleep(world);
    assert_below(p2_body_position(world, crates[5]).y, at.y - 1.5);
    assert_point(p2_body_position(world, crates[6]), beside.x, beside.y, 1e-3);
}

static void an_island_that_is_cut_free_leaves_nothing_behind(p2_world_t *world) {
    p2_body_id ground = add_body(world, P2_BODY_STATIC, 0, 0);
    p2_shape_id hills = add_hills(world, ground, 2000, 1);
    double area = area_of(world, hills), top = 3 * PI * 4.5;
    pieces_t islands = carve(world, ground, p2_box(12, 0.5f), top, 0);
    assert_int_equal(islands.count, 1);
    assert_between(area - area_of(world, hills) - area_of(world, shape_of(world, islands.at[0])), 4, 6);
    assert_ok(p2_body_destroy(world, islands.at[0]));
    int32_t count;
    assert_ok(
        p2_world_overlap_bounds(world, (p2_bounds_t){{top - 5.9, -0.24}, {top + 5.9, 9}}, NULL, NULL, 0, 0, &count));
    assert_int_equal(count, 0);
}

static void a_ball_rolls_over_mended_ground_without_a_bump(p2_world_t *world) {
    p2_vec2_t points[402] = {{0, 0}, {40, 0}};
    for (int i = 0; i < 400; i++) points[2 + i] = p2_vec2(40 - 0.1f * (float)i, -2 - 0.05f * (float)(i % 2));
    p2_body_id ground = add_body(world, P2_BODY_STATIC, 0, 0), ball = add_ball(world, 1, 0.25, 0.25);
    add_shape(world, ground, p2_outline(points, 402));
    for (int i = 1; i < 13; i++) crater(world, ground, 3 * i, -0.6, 0.5f);
    set_material(world, ball, 0, 0);
    launch(world, ball, 10, 0);
    for (int i = 0; i < 200; i++) {
        step(world, 1);
        assert_vec(p2_body_velocity(world, ball), 10, 0, 0.02);
    }
}

enum { SAMPLES = 4000, MAX_BODIES = 4096 };

/* Which sampled points should be solid, by the cutters alone. */
typedef struct sampling_t {
    p2_world_t *world;
    random_t random;
    float metre;
    p2_point_t points[SAMPLES];
    enum { EMPTY, SOLID, IN_DOUBT } states[SAMPLES];
    p2_body_id bodies[MAX_BODIES];
    int body_count;
} sampling_t;

static p2_point_t random_place(sampling_t *sampling) {
    double x = random_between(&sampling->random, 0.01f, 99.8f), y = random_between(&sampling->random, -9.9f, 3);
    return p2_point(x * sampling->metre, y * sampling->metre);
}

static void start_sampling(sampling_t *sampling) {
    sampling->bodies[sampling->body_count++] = add_body(sampling->world, P2_BODY_STATIC, 0, 0);
    add_hills(sampling->world, sampling->bodies[0], 1000, sampling->metre);
    for (int i = 0; i < SAMPLES; i++) {
        p2_point_t at = sampling->points[i] = random_place(sampling);
        double depth = hill_height(at.x / sampling->metre) - at.y / sampling->metre;
        sampling->states[i] = fabs(depth) < 0.01 ? IN_DOUBT : depth > 0 ? SOLID : EMPTY;
    }
}

/* A capsule stands for each kind of cutter. Within 2 cm of one, a point may be under a chord or in dust. */
static void note_cut(sampling_t *sampling, p2_point_t center, p2_vec2_t half, float radius) {
    for (int i = 0; i < SAMPLES; i++) {
        p2_vec2_t offset = p2_point_sub(sampling->points[i], center);
        float along = fminf(fmaxf(p2_dot(offset, half) / p2_dot(half, half), -1), 1);
        double distance = (p2_length(p2_sub(offset, p2_scale(half, along))) - radius) / sampling->metre;
        if (distance < 0.02 && sampling->states[i] != EMPTY) sampling->states[i] = distance < -0.02 ? EMPTY : IN_DOUBT;
    }
}

/* Half of the cuts are on a lattice, so that they share edges and corners. */
static void cut_at_random(sampling_t *sampling) {
    float metre = sampling->metre;
    p2_point_t at = random_place(sampling);
    p2_vec2_t half = random_vec2(&sampling->random, 3 * metre);
    float radius = (float)random_below(&sampling->random, 4) * 0.25f * metre;
    if (random_below(&sampling->random, 2)) {
        at = p2_point(metre * round(at.x / metre), metre * round(at.y / metre));
        half = half.x > half.y ? p2_vec2(metre, 0) : p2_vec2(0, 2 * metre);
    }
    p2_geometry_t cutter =
        radius > 0 ? p2_capsule(p2_scale(half, -1), half, radius) : p2_segment(p2_scale(half, -1), half);
    note_cut(sampling, at, half, radius);
    for (int i = sampling->body_count; i-- > 0;) {
        int32_t count;
        if (!p2_body_is_valid(sampling->world, sampling->bodies[i])) continue;
        assert_ok(p2_body_carve(sampling->world, sampling->bodies[i], &cutter, p2_transform(at, 0),
                                sampling->bodies + sampling->body_count, MAX_BODIES - sampling->body_count, &count));
        sampling->body_count += count;
        assert_below(sampling->body_count, MAX_BODIES);
    }
}

/* The outline that a shape reports must cover what its pieces weigh. */
static void check_samples(const sampling_t *sampling) {
    p2_world_t *world = sampling->world;
    assert_ok(p2_world_validate(world));
    for (int i = 0; i < SAMPLES; i++)
        if (sampling->states[i] != IN_DOUBT)
            assert_int_equal(shapes_at(world, sampling->points[i].x, sampling->points[i].y),
                             sampling->states[i] == SOLID);
    for (int i = 0; i < sampling->body_count; i++) {
        p2_body_id body = sampling->bodies[i];
        if (!p2_body_is_valid(world, body)) continue;
        EDIT_BODY(world, body, edited.type = P2_BODY_DYNAMIC);
        double area = area_of(world, shape_of(world, body));
        assert_near(mass_of(world, body).mass, area, 1e-5 * area + 1e-4 * sampling->metre * sampling->metre);
        EDIT_BODY(world, body, edited.type = P2_BODY_STATIC);
    }
}

TEST(hundreds_of_cuts_leave_what_point_sampling_says) {
    for (long seed = 0; seed < seed_count("P2D_CARVE_SEEDS", 4); seed++) {
        sampling_t *sampling = calloc(1, sizeof *sampling);
        p2_world_def_t def = test_world_def();
        def.length_unit = sampling->metre = seed % 2 ? 50 : 1;
        sampling->world = open_world_with(def), sampling->random = (random_t){(uint64_t)seed};
        start_sampling(sampling);
        for (int cut = 1; cut <= 600; cut++) {
            cut_at_random(sampling);
            if (cut % 30 == 0) check_samples(sampling);
        }
        close_world(sampling->world);
        free(sampling);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_crater_wakes_only_what_it_undermines),
        WORLD_TEST(an_island_that_is_cut_free_leaves_nothing_behind),
        WORLD_TEST(a_ball_rolls_over_mended_ground_without_a_bump),
        cmocka_unit_test(hundreds_of_cuts_leave_what_point_sampling_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
