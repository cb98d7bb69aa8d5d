/* Fields with the rest of the library: edits, sleep, refusals, units and tile maps. */
#include "refusal.h"
#include "zones.h"

enum { NEW_FIELD, NO_FIELD, DESTROYED, TELEPORTED, DISABLED, FILTERED, RESHAPED, NO_SENSOR, SINKING, CHANGES };

static void drain(p2_world_t *world, p2_shape_id lake, int how) {
    p2_field_def_t air = fluid(0.1, 0);
    p2_body_id bed = p2_shape_body(world, lake);
    if (how <= NO_FIELD) assert_ok(p2_shape_set_field(world, lake, how == NEW_FIELD ? &air : NULL));
    else if (how == DESTROYED) assert_ok(p2_shape_destroy(world, lake));
    else if (how == TELEPORTED) teleport(world, bed, 0, -30);
    else if (how == DISABLED) add_body_flags(world, bed, P2_BODY_DISABLED);
    else if (how == FILTERED) EDIT_SHAPE(world, lake, edited.mask = 0);
    else if (how == RESHAPED) reshape(world, bed, p2_box(200, 4));
    else if (how == NO_SENSOR) EDIT_SHAPE(world, lake, edited.flags = 0, edited.mask = 0);
    else launch(world, bed, 0, -3);
}

static void a_raft_wakes_when_its_water_goes_and_others_sleep_on(p2_world_t *world, int how) {
    p2_shape_id lake = add_field(world, add_body(world, P2_BODY_KINEMATIC, 0, -10), p2_box(200, 20), fluid(2, 4));
    add_box(world, P2_BODY_STATIC, 0, 3, 4, 1);
    p2_body_id raft = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 0.5), dry = add_crate(world, 0, 4);
    step_until_asleep(world);
    drain(world, lake, how);
    step(world, 2);
    assert_false(p2_body_is_awake(world, dry));
    step(world, 58);
    assert_below(p2_body_position(world, raft).y, -2);
}

static void the_same_field_again_wakes_nothing(p2_world_t *world) {
    p2_field_def_t water = fluid(2, 4), read;
    p2_shape_id lake = add_lake(world, water);
    p2_body_id raft = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 0.5);
    step_until_asleep(world);
    assert_ok(p2_shape_get_field(world, lake, &read, sizeof read));
    assert_memory_equal(&read, &water, sizeof read);
    assert_ok(p2_shape_set_field(world, lake, &read));
    assert_false(p2_body_is_awake(world, raft));
}

static void a_raft_follows_a_tide_that_is_slower_than_sleep(p2_world_t *world) {
    p2_body_id sea = add_body(world, P2_BODY_KINEMATIC, 0, -10), raft = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 0.5);
    add_field(world, sea, p2_box(200, 20), fluid(2, 4));
    step_until_asleep(world);
    launch(world, sea, 0, 0.01);
    step(world, 1200);
    assert_near(p2_body_position(world, raft).y, 0.2, 0.002);
    launch(world, sea, 0, 0);
    step_until_asleep(world);
}

static void a_field_that_comes_by_wakes_a_sleeper(p2_world_t *world) {
    add_ground(world);
    p2_body_id crate = add_crate(world, 0, 0.5), beam = add_body(world, P2_BODY_KINEMATIC, -8, 5);
    p2_field_def_t lift = p2_field_def();
    lift.acceleration = p2_vec2(0, 15);
    add_field(world, beam, p2_box(6, 10), lift);
    launch(world, beam, 2, 0);
    step(world, 120);
    assert_false(p2_body_is_awake(world, crate));
    step(world, 90);
    assert_above(p2_body_position(world, crate).y, 2);
}

static void a_drained_cell_wakes_what_floats_in_it(p2_world_t *world) {
    static const uint16_t cells[] = {1, 1, 1, 1};
    p2_shape_id map = add_zone(world, p2_tiles(4, 1, 4, 1, cells), fluid(2, 4));
    p2_body_id left = add_box(world, P2_BODY_DYNAMIC, 2, 4, 2, 0.5),
               right = add_box(world, P2_BODY_DYNAMIC, 14, 4, 2, 0.5);
    step_until_asleep(world);
    assert_ok(p2_tiles_set_cell(world, map, 0, 0, 0));
    step(world, 30);
    assert_below(p2_body_position(world, left).y, 3);
    assert_false(p2_body_is_awake(world, right));
}

static void a_sensor_map_reports_each_kind(p2_world_t *world) {
    static const uint16_t cells[] = {1, 1, 2, 2, 1};
    p2_shape_id map = add_zone(world, p2_tiles(5, 1, 2, 2, cells), p2_field_def());
    p2_body_id swimmer = add_crate(world, -1, 1);
    no_gravity(world), launch(world, swimmer, 2, 0);
    const int columns[] = {0, 2, 4};
    for (int i = 0; i < COUNT_OF(columns); i++) {
        assert_int_equal(step_until_event(world, P2_EVENT_SENSOR_BEGIN).column, columns[i]);
        assert_int_equal(visitor_count(world, map), 1);
        if (i > 0) assert_int_equal(step_until_event(world, P2_EVENT_SENSOR_END).column, columns[i - 1]);
    }
    assert_int_equal(step_until_event(world, P2_EVENT_SENSOR_END).column, 4);
    assert_int_equal(visitor_count(world, map), 0);
}

TEST(pixels_and_far_places_float_alike) {
    const double units[] = {1, 64, 1}, places[] = {0, 0, 9e6};
    double heights[3];
    for (int i = 0; i < 3; i++) {
        double u = units[i];
        p2_world_def_t def = test_world_def();
        def.length_unit = (float)u, def.gravity = p2_vec2(0, (float)(-GRAVITY * u));
        p2_world_t *world = open_world_with(def);
        add_field(world, add_body(world, P2_BODY_STATIC, places[i], -5 * u), p2_box((float)(40 * u), (float)(10 * u)),
                  fluid(3, 2));
        p2_body_id ball = add_ball(world, places[i], 2 * u, 0.4 * u);
        step(world, 100);
        heights[i] = p2_body_position(world, ball).y / u;
        assert_near(heights[i], heights[0], 1e-3);
        close_world(world);
    }
}

static void bad_fields_are_refused(p2_world_t *world) {
    p2_shape_id lake = add_lake(world, fluid(2, 4)), solid = shape_of(world, add_crate(world, 0, 0));
    p2_field_def_t def = fluid(-1, 0);
    assert_refused(world, p2_shape_set_field(world, lake, &def), P2_ERROR_OUT_OF_RANGE, "fluid_density", -1);
    def = planet(0, 2);
    assert_refused(world, p2_shape_set_field(world, lake, &def), P2_ERROR_OUT_OF_RANGE, "pull_radius", 0);
    def = planet(1, 5);
    assert_refused(world, p2_shape_set_field(world, lake, &def), P2_ERROR_OUT_OF_RANGE, "falloff", 5);
    def = planet(1, 2);
    assert_refused(world, p2_shape_set_field(world, solid, &def), P2_ERROR_WRONG_TYPE, "sensor", NO_VALUE);
    assert_ok(p2_shape_destroy(world, lake));
    assert_refused(world, p2_shape_set_field(world, lake, NULL), P2_ERROR_INVALID_ID, "sensor", NO_VALUE);
}

static void the_strongest_field_leaves_a_body_finite(p2_world_t *world) {
    p2_field_def_t def = planet(1e5, 4);
    def.pull = 1e6f, def.fluid_density = 1e15f, def.drag = 1e6f, def.flow = p2_vec2(1e5f, 0);
    add_zone(world, disc(1e3), def);
    p2_body_id balls[] = {add_ball(world, 0, 0, 0.01), add_ball(world, 1, 0, 0.01), add_crate(world, 1e3, 0)};
    assert_int_equal(tally_steps(world, 30).count[P2_EVENT_BODY_FAULT], 0);
    for (int i = 0; i < COUNT_OF(balls); i++) assert_finite(radius_of(world, balls[i]));
}

/* Drag c over a width w passes on the speed v (1 - exp(-c w / v)), give or take the ball's own motion. */
static void a_fast_beam_moves_a_sleeper_as_it_does_any_body(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id beam = add_body(world, P2_BODY_KINEMATIC, -3 - 0.27 * variant, 0), ore = add_ball(world, 0, 0, 0.1);
    add_field(world, beam, p2_box(1, 20), fluid(0, 4));
    step_until_asleep(world);
    launch(world, beam, 80, 0);
    step(world, 20);
    assert_percent(p2_body_velocity(world, ore).x, 4, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_raft_wakes_when_its_water_goes_and_others_sleep_on, CHANGES),
        WORLD_TEST(the_same_field_again_wakes_nothing),
        WORLD_TEST(a_raft_follows_a_tide_that_is_slower_than_sleep),
        WORLD_TEST(a_field_that_comes_by_wakes_a_sleeper),
        WORLD_TEST(a_drained_cell_wakes_what_floats_in_it),
        WORLD_TEST(a_sensor_map_reports_each_kind),
        cmocka_unit_test(pixels_and_far_places_float_alike),
        WORLD_TEST(bad_fields_are_refused),
        WORLD_TEST(the_strongest_field_leaves_a_body_finite),
        VARIANT_TEST(a_fast_beam_moves_a_sleeper_as_it_does_any_body, 5),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
