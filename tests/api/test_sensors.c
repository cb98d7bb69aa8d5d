#include "tally.h"

static void a_sensor_names_its_visitor_and_leaves_it_alone(p2_world_t *world) {
    p2_shape_id sensor = add_sensor(world, 0, -3, 4, 2);
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    EDIT_BODY(world, ball, edited.user_data = 8);
    p2_event_t begin = step_until_event(world, P2_EVENT_SENSOR_BEGIN);
    assert_between(p2_body_position(world, ball).y, -1.6, -1.49);
    assert_same_id(begin.shape_a, sensor);
    assert_same_id(begin.shape_b, shape_of(world, ball));
    assert_int_equal(begin.body_data_b, 8);
    p2_shape_id visitor;
    int32_t count = 0;
    assert_ok(p2_sensor_visitors(world, sensor, &visitor, 1, &count));
    assert_int_equal(count, 1);
    assert_same_id(visitor, begin.shape_b);
    assert_int_equal(contact_count(world, ball), 0);

    assert_int_equal(step_until_event(world, P2_EVENT_SENSOR_END).reason, P2_REASON_SEPARATED);
    assert_between(p2_body_position(world, ball).y, -4.85, -4.49);
    assert_int_equal(visitor_count(world, sensor), 0);
    assert_percent(p2_body_velocity(world, ball).y, -GRAVITY * DT * (double)stats_of(world).step_count, 0.01);
}

static void a_sensor_sees_any_type_of_body_unless_both_are_static(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id owner = add_box(world, variant / 3, 0, 0, 2, 2);
    add_shape_flags(world, owner, P2_SHAPE_SENSOR);
    add_shape(world, owner, p2_circle(p2_vec2(-0.9f, 0), 0.1f));
    add_box(world, variant % 3, 1, 0, 1, 1);
    int expected = variant > 0;
    assert_int_equal(tally_steps(world, 60).total, expected);
    assert_int_equal(visitor_count(world, shape_of(world, owner)), expected);
}

static void a_sensor_goes_by_the_shape_and_not_its_bounds(p2_world_t *world) {
    no_gravity(world);
    add_sensor(world, 0, 0, 2, 2);
    add_ball(world, 1.8, 1.8, 1);
    add_ball(world, 1.51, 0, 0.5);
    launch(world, add_ball(world, -10, 7.75, 0.1), 100, -100);
    assert_int_equal(tally_steps(world, 30).total, 0);
}

enum { DESTROY_SENSOR, DISABLE_VISITOR, MASK_OUT, MOVE_SENSOR, SHRINK_SENSOR, MAKE_STATIC, MAKE_SOLID, WAYS_TO_END };

static p2_reason_t end_overlap(p2_world_t *world, p2_shape_id sensor, p2_body_id visitor, int way) {
    p2_body_id owner = p2_shape_body(world, sensor);
    switch (way) {
    case DESTROY_SENSOR: assert_ok(p2_shape_destroy(world, sensor)); return P2_REASON_DESTROYED;
    case DISABLE_VISITOR: add_body_flags(world, visitor, P2_BODY_DISABLED); return P2_REASON_DISABLED;
    case MASK_OUT: EDIT_SHAPE(world, sensor, edited.mask = 2); return P2_REASON_FILTERED;
    case MOVE_SENSOR: teleport(world, owner, 50, 0); return P2_REASON_SEPARATED;
    case SHRINK_SENSOR: reshape(world, owner, p2_box(1, 1)); return P2_REASON_SEPARATED;
    case MAKE_STATIC: EDIT_BODY(world, visitor, edited.type = P2_BODY_STATIC); return P2_REASON_FILTERED;
    default: EDIT_SHAPE(world, sensor, edited.flags = 0); return P2_REASON_FILTERED;
    }
}

static void a_sleepers_overlap_ends_once_with_the_reason(p2_world_t *world, int way) {
    no_gravity(world);
    p2_body_id visitor = add_ball(world, 2, 0, 0.5);
    step_until_asleep(world);
    p2_shape_id sensor = add_sensor(world, 0, 0, 6, 6);
    assert_int_equal(tally_steps(world, 1).count[P2_EVENT_SENSOR_BEGIN], 1);
    step_until_asleep(world);
    p2_reason_t reason = end_overlap(world, sensor, visitor, way);
    tally_t tally = tally_steps(world, 1);
    assert_int_equal(tally.total, 1);
    assert_int_equal(tally.last[P2_EVENT_SENSOR_END].reason, reason);
    assert_same_id(tally.last[P2_EVENT_SENSOR_END].shape_a, sensor);
    assert_int_equal(tally_steps(world, 30).total, 0);
}

static void a_destroyed_visitor_leaves_the_list_at_once(p2_world_t *world) {
    p2_shape_id sensor = add_sensor(world, 0, 0, 6, 6);
    p2_body_id doomed = add_ball(world, -2, 0, 0.5);
    add_ball(world, 2, 0, 0.5);
    step(world, 1);
    assert_int_equal(visitor_count(world, sensor), 2);
    assert_ok(p2_body_destroy(world, doomed));
    assert_int_equal(visitor_count(world, sensor), 1);
}

static void a_moving_sensor_notices_a_sleeper_without_waking_it(p2_world_t *world, int fast) {
    no_gravity(world);
    p2_body_id sleeper = add_ball(world, 0, 0, 0.1);
    step_until_asleep(world);
    p2_body_id scanner = add_box(world, P2_BODY_KINEMATIC, -2.3, 0, 0.1, 4);
    add_shape_flags(world, scanner, P2_SHAPE_SENSOR);
    launch(world, scanner, fast ? 200 : 10, 0);
    assert_one_sensor_overlap(tally_steps(world, 20));
    assert_false(p2_body_is_awake(world, sleeper));
}

static void a_sensor_behind_a_wall_does_not_see_the_ball_that_the_wall_stops(p2_world_t *world) {
    no_gravity(world);
    add_box(world, P2_BODY_STATIC, 0, 0, 0.1, 10);
    add_sensor(world, 1, 0, 1, 10);
    launch(world, add_ball(world, -7, 0, 0.1), 300, 0);
    assert_int_equal(tally_steps(world, 10).total, 0);
}

static void idle_sensors_give_a_step_no_work(p2_world_t *world) {
    no_gravity(world);
    for (int i = 0; i < 200; i++) {
        add_sensor(world, 3 * i, 0, 4, 4);
        add_ball(world, 3 * i, 0, 0.5);
    }
    step_until_asleep(world);
    assert_int_equal(tally_steps(world, 2).total, 0);
    assert_int_equal(stats_of(world).pairs, 0);
}

static void a_sensor_weighs_nothing(p2_world_t *world) {
    p2_body_id crate = add_crate(world, 0, 0);
    p2_shape_id eye = add_shape(world, crate, p2_circle(p2_vec2(4, 0), 1));
    assert_near(mass_of(world, crate).mass, 1 + PI, 1e-5);
    EDIT_SHAPE(world, eye, edited.flags = P2_SHAPE_SENSOR);
    assert_near(mass_of(world, crate).mass, 1, 1e-6);
    assert_near(mass_of(world, crate).inertia, 1.0 / 6, 1e-6);
    assert_vec(mass_of(world, crate).center, 0, 0, 1e-6);
}

static void crossings_in_consecutive_steps_are_two_visits(p2_world_t *world) {
    no_gravity(world);
    add_sensor(world, 0, 0, 0.1, 2);
    p2_body_id ball = add_ball(world, -1, 0, 0.1);
    launch(world, ball, 120, 0);
    assert_int_equal(tally_steps(world, 1).count[P2_EVENT_SENSOR_BEGIN], 1);
    launch(world, ball, -120, 0);
    tally_t tally = tally_steps(world, 2);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_BEGIN], 1);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_END], 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_sensor_weighs_nothing),
        WORLD_TEST(crossings_in_consecutive_steps_are_two_visits),
        WORLD_TEST(a_sensor_names_its_visitor_and_leaves_it_alone),
        VARIANT_TEST(a_sensor_sees_any_type_of_body_unless_both_are_static, 9),
        WORLD_TEST(a_sensor_goes_by_the_shape_and_not_its_bounds),
        VARIANT_TEST(a_sleepers_overlap_ends_once_with_the_reason, WAYS_TO_END),
        WORLD_TEST(a_destroyed_visitor_leaves_the_list_at_once),
        VARIANT_TEST(a_moving_sensor_notices_a_sleeper_without_waking_it, 2),
        WORLD_TEST(a_sensor_behind_a_wall_does_not_see_the_ball_that_the_wall_stops),
        WORLD_TEST(idle_sensors_give_a_step_no_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
