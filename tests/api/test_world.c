/* A world's settings, its memory, and explosions. */
#include "tally.h"

#include <stdlib.h>

static void a_null_def_gives_the_documented_defaults(void **state) {
    (void)state;
    p2_world_t *world = NULL;
    assert_ok(p2_world_create(NULL, &world));
    p2_world_def_t def = world_def_of(world);
    p2_world_def_t expected = {.struct_size = sizeof def,
                               .gravity = {0, -9.8f},
                               .length_unit = 1,
                               .substeps = 8,
                               .thread_count = 1,
                               .max_speed = 500,
                               .allowed_penetration = 0.002f,
                               .correction_rate = 0.5f,
                               .max_correction_speed = 3,
                               .bounce_threshold = 0.2f,
                               .hit_threshold = 1,
                               .sleep_speed = 0.05f,
                               .sleep_time = 0.5f,
                               .restitution_rule = P2_MIX_MAX,
                               .fixed_step = DT,
                               .max_steps = 8};
    assert_memory_equal(&def, &expected, sizeof def);
    assert_ok(p2_world_destroy(world));
    assert_ok(p2_world_destroy(NULL));
}

typedef struct landing_t {
    p2_point_t position;
    int steps_awake;
} landing_t;

/* Returns where and when a thrown, bouncing box comes to rest, in metres. */
static landing_t throw_box(float unit) {
    p2_world_def_t def = test_world_def();
    def.length_unit = unit;
    def.gravity.y *= unit;
    p2_world_t *world = open_world_with(def);
    add_box(world, P2_BODY_STATIC, 0, -unit, 100 * unit, 2 * unit);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, 0, 2 * unit, unit, unit);
    set_material(world, box, 0.2, 0.4);
    launch(world, box, 6 * unit, 0);
    int steps = 0;
    for (; steps < 600 && p2_body_is_awake(world, box); steps++) step(world, 1);
    p2_point_t at = p2_body_position(world, box);
    close_world(world);
    return (landing_t){{at.x / unit, at.y / unit}, steps};
}

static void other_length_units_give_the_same_motion(void **state) {
    (void)state;
    landing_t in_metres = throw_box(1);
    assert_below(in_metres.steps_awake, 599);
    const float units[] = {0.001f, 0.01f, 100, 10000};
    for (int i = 0; i < COUNT_OF(units); i++) {
        landing_t landing = throw_box(units[i]);
        assert_near(landing.position.x, in_metres.position.x, 0.05);
        assert_near(landing.position.y, in_metres.position.y, 0.001);
        assert_near(landing.steps_awake, in_metres.steps_awake, 3);
    }
}

typedef struct ledger_t {
    uint64_t allocations;
    uint64_t bytes;
} ledger_t;

/* Blocks are one byte off malloc's alignment, as an allocator may make them. */
static void *allocate_oddly(void *context, size_t size) {
    ledger_t *ledger = context;
    ledger->allocations++;
    ledger->bytes += size;
    char *block = malloc(size + 1);
    return block + 1;
}

static void release_oddly(void *context, void *block, size_t size) {
    ((ledger_t *)context)->bytes -= size;
    free((char *)block - 1);
}

static void build_busy_scene(p2_world_t *world) {
    no_sleep(world);
    add_ground(world);
    add_sensor(world, 20, 2, 1, 4);
    for (int i = 0; i < 100; i++)
        add_shape_flags(world, add_crate(world, 1.5 * (i % 10), 0.5 + floor(i / 10.0)), P2_SHAPE_CONTACT_EVENTS);
    p2_body_id bob = add_ball(world, 22, 3, 0.3);
    add_joint(world, joint_between(world, P2_JOINT_DISTANCE, NO_BODY, bob, p2_point(20, 4), p2_point(22, 3)));
}

static void a_steady_step_allocates_nothing_and_all_memory_comes_back(void **state) {
    (void)state;
    for (p2_broadphase_t broadphase = P2_BROADPHASE_GRID; broadphase <= P2_BROADPHASE_QUADTREE; broadphase++) {
        ledger_t ledger = {0};
        p2_world_def_t def = test_world_def();
        def.broadphase = broadphase;
        def.allocate = allocate_oddly;
        def.release = release_oddly;
        def.allocator_context = &ledger;
        p2_world_t *world = open_world_with(def);
        build_busy_scene(world);
        step(world, 200);
        uint64_t warmed_up = ledger.allocations;
        assert_above(tally_steps(world, 200).count[P2_EVENT_SENSOR_BEGIN], 1);
        assert_int_equal(shapes_at(world, 0, 0.5), 1);
        assert_int_equal(ledger.allocations, warmed_up);
        assert_int_equal(stats_of(world).allocations, ledger.allocations);
        assert_int_equal(stats_of(world).bytes, ledger.bytes);
        close_world(world);
        assert_int_equal(ledger.bytes, 0);
    }
}

static void too_many_pairs_stop_a_step_until_the_limit_is_raised(p2_world_t *world) {
    EDIT_WORLD(world, edited.max_pairs = 100);
    p2_body_id ball = NO_BODY;
    for (int i = 0; i < 30; i++) ball = add_ball(world, 0, 0.001 * i, 1);
    assert_status(p2_world_step(world, DT), P2_ERROR_LIMIT);
    errors_of(world)->count = 0;
    assert_int_equal(stats_of(world).step_count, 0);
    assert_vec(p2_body_velocity(world, ball), 0, 0, 0);
    EDIT_WORLD(world, edited.max_pairs = 30 * 29 / 2);
    step(world, 1);
}

static void a_body_that_leaves_the_world_is_put_back_and_disabled(p2_world_t *world) {
    p2_body_id runaway = add_ball(world, P2_MAX_COORDINATE - 10, 0, 0.5);
    launch(world, runaway, 400, 0);
    p2_event_t fault = step_until_event(world, P2_EVENT_BODY_FAULT);
    assert_same_id(fault.body_a, runaway);
    assert_int_equal(fault.reason, P2_REASON_OUT_OF_RANGE);
    assert_near(p2_body_position(world, runaway).x, P2_MAX_COORDINATE - 10 + 400 * DT, 1e-3);
    assert_true(body_def_of(world, runaway).flags & P2_BODY_DISABLED);
    assert_int_equal(tally_steps(world, 5).total, 0);
}

static void an_explosion_pushes_by_width_and_fades_with_distance(p2_world_t *world, int pulls) {
    float sign = pulls ? -1 : 1;
    no_gravity(world);
    p2_body_id near = add_crate(world, 2.5, 0);
    p2_body_id wide = add_box(world, P2_BODY_DYNAMIC, 0, -5.25, 2, 0.5);
    p2_body_id beyond = add_crate(world, -10.6, 0);
    step_until_asleep(world);
    assert_ok(p2_world_explode(world, ORIGIN, 10, 20 * sign, NULL));
    assert_vec(p2_body_velocity(world, near), 16 * sign, 0, 1e-3);
    assert_vec(p2_body_velocity(world, wide), 0, -20 * sign, 1e-3);
    assert_true(p2_body_is_awake(world, near));
    assert_false(p2_body_is_awake(world, beyond));
}

static void an_explosion_spares_sensors_masked_shapes_and_kinematic_bodies(p2_world_t *world) {
    const p2_body_id spared[] = {add_crate(world, 2, 0), add_crate(world, -2, 0),
                                 add_box(world, P2_BODY_KINEMATIC, 0, 2, 1, 1), add_crate(world, 0, -5)};
    add_shape_flags(world, spared[0], P2_SHAPE_SENSOR);
    EDIT_SHAPE(world, shape_of(world, spared[1]), edited.category = 2);
    p2_body_id plank = add_box(world, P2_BODY_DYNAMIC, 2, -2, 4, 0.2);
    p2_body_id engulfed = add_crate(world, 0.1, 0);
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = 1, filter.exclude = spared[3];
    assert_ok(p2_world_explode(world, ORIGIN, 10, 1, &filter));
    for (int i = 0; i < COUNT_OF(spared); i++) assert_vec(p2_body_velocity(world, spared[i]), 0, 0, 0);
    assert_above(p2_body_angular_velocity(world, plank), 1);
    assert_between(p2_body_velocity(world, engulfed).x, 0.5, 1.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_def_gives_the_documented_defaults),
        cmocka_unit_test(other_length_units_give_the_same_motion),
        cmocka_unit_test(a_steady_step_allocates_nothing_and_all_memory_comes_back),
        WORLD_TEST(too_many_pairs_stop_a_step_until_the_limit_is_raised),
        WORLD_TEST(a_body_that_leaves_the_world_is_put_back_and_disabled),
        VARIANT_TEST(an_explosion_pushes_by_width_and_fades_with_distance, 2),
        WORLD_TEST(an_explosion_spares_sensors_masked_shapes_and_kinematic_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
