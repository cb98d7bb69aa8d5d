/* What is slow but going somewhere stays awake, and what would stay put sleeps. */
#include "../determinism/random.h"
#include "rig.h"

static const double slow_speeds[] = {0.002, 0.04};

static void a_drifter_and_a_spinner_go_on(rig_t *rig, int variant) {
    double speed = slow_speeds[variant];
    no_gravity(rig->world);
    p2_body_id wheel = disc(rig, 0, 5, 0.5, 1), front = block(rig, 1, 0, 0.5, 0.5, 1),
               back = block(rig, 0, 0, 0.5, 0.5, 3);
    rod(rig, front, back, p2_point(1, 0), ORIGIN);
    set_velocity(rig, front, 0, speed), set_velocity(rig, back, 0, speed);
    assert_ok(p2_body_set_angular_velocity(rig->world, wheel, (float)speed));
    run_for(rig, 10);
    assert_percent(position_of(rig, back).y, 10 * speed, 1);
    assert_percent(p2_body_angle(rig->world, wheel), 10 * speed, 1);
}

static void a_damped_drifter_goes_its_whole_way_and_then_sleeps(rig_t *rig, int variant) {
    double damping = variant ? 0.5 : 3;
    no_gravity(rig->world);
    p2_body_id puck = disc(rig, 0, 0, 0.5, 1);
    EDIT_BODY(rig->world, puck, edited.linear_damping = (float)damping);
    set_velocity(rig, puck, 0.1, 0);
    run_for(rig, 12);
    assert_percent(position_of(rig, puck).x, 0.1 / damping, 2);
    assert_false(p2_body_is_awake(rig->world, puck));
}

/* A disc rolls with two thirds of the slope's acceleration. */
static void a_ball_comes_back_from_the_top_of_its_roll(rig_t *rig, int variant) {
    double slope = (variant ? 0.1 : 0.7) * DEGREE, braking = 2 * GRAVITY * sin(slope) / 3, speed = 0.08;
    EDIT_WORLD(rig->world, edited.gravity = p2_rotate(p2_rot((float)-slope), edited.gravity));
    ground(rig);
    p2_body_id ball = disc(rig, 0, 0.25, 0.25, 1);
    set_velocity(rig, ball, speed, 0);
    assert_ok(p2_body_set_angular_velocity(rig->world, ball, (float)(-speed / 0.25)));
    run_for(rig, 3 * speed / braking);
    assert_percent(velocity_of(rig, ball).x, -2 * speed, 3);
}

/* The two go opposite ways, so that their net velocity is nothing. */
static void balanced_weights_on_a_pulley_go_on(rig_t *rig, int variant) {
    p2_body_id left = block(rig, -1, 0, 0.5, 0.5, 1), right = block(rig, 1, 0, 0.5, 0.5, 1);
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_PULLEY, def.body_a = left, def.body_b = right;
    def.pulley_a = in_units(rig, p2_point(-1, 3)), def.pulley_b = in_units(rig, p2_point(1, 3));
    assert_ok(p2_joint_def_anchor_at(&def, rig->world, in_units(rig, p2_point(-1, 0)), in_units(rig, p2_point(1, 0))));
    add_joint(rig->world, def);
    set_velocity(rig, left, 0, slow_speeds[variant]), set_velocity(rig, right, 0, -slow_speeds[variant]);
    run_for(rig, 5);
    assert_percent(position_of(rig, left).y, 5 * slow_speeds[variant], 10);
}

static void a_stack_rides_a_creeping_belt_until_a_wall_stops_it(rig_t *rig, int variant) {
    double speed = variant ? 0.02 : 0.0003;
    rig->material.surface_speed = (float)(speed * rig->metre), rig->material.friction = 0.1f;
    ground(rig);
    rig->material = p2_shape_def();
    block(rig, 1 + 8 * speed, 2, 1, 3.5, FIXED);
    p2_body_id top = stack(rig, 2);
    run_for(rig, 2);
    double start = position_of(rig, top).x;
    run_for(rig, 4);
    assert_percent(position_of(rig, top).x - start, 4 * speed, 10);
    run_for(rig, 10);
    assert_false(p2_body_is_awake(rig->world, top));
}

static void a_clock_hand_turns_until_its_limit(rig_t *rig, int variant) {
    double speed = variant ? 0.02 : 0.0002;
    p2_body_id hand = block(rig, 0, 0, 0.4, 0.05, 0.1);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_REVOLUTE, NO_BODY, hand, ORIGIN, ORIGIN);
    use_motor(&def, speed, rig->metre * rig->metre), use_limit(&def, -1, 8 * speed);
    add_joint(rig->world, def);
    run_for(rig, 6);
    assert_percent(p2_body_angle(rig->world, hand), 6 * speed, 1);
    run_for(rig, 4);
    assert_false(p2_body_is_awake(rig->world, hand));
}

static void a_faint_swing_sleeps_within_a_period(rig_t *rig, int variant) {
    double length = variant ? 6 : 1;
    p2_body_id bob = disc(rig, 0, -length, 0.1, 1);
    rod(rig, NO_BODY, bob, ORIGIN, p2_point(0, -length));
    set_velocity(rig, bob, 0.03, 0);
    run_for(rig, 2 * PI * sqrt(length / GRAVITY));
    assert_false(p2_body_is_awake(rig->world, bob));
}

/* It counts as still about each turn, and barely moves between them. */
static void the_faintest_tremble_sleeps(rig_t *rig, int variant) {
    p2_body_id bob = disc(rig, 0, -0.1, 0.02, 1);
    rod(rig, NO_BODY, bob, ORIGIN, p2_point(0, -0.1));
    set_velocity(rig, bob, 0.0006 + 0.0001 * variant, 0);
    run_for(rig, 2);
    assert_false(p2_body_is_awake(rig->world, bob));
}

static int pile_count(void) { return (int)seed_count("P2D_PILES", 64); }

/* Nothing drives it, so nothing in it should go on moving. The manual allows one pile in a hundred, and which one is
 * chance, so the count over all seeds is held to twice that. */
static void bodies_seldom_flutter_in_a_deep_pile(rig_t *rig, int seed) {
    static int fluttering;
    random_t random = {(uint64_t)seed};
    no_sleep(rig->world);
    ground(rig), block(rig, -11.5, 30, 2, 60, FIXED), block(rig, 11.5, 30, 2, 60, FIXED);
    for (int i = 0; i < 400; i++) {
        int row = i / 20, count = 3 + i % 4;
        p2_vec2_t corners[6];
        for (int k = 0; k < count; k++) corners[k] = p2_rotate(p2_rot((float)(2 * PI * k / count)), p2_vec2(0.45f, 0));
        p2_body_def_t def = p2_body_def();
        def.type = P2_BODY_DYNAMIC, def.position = p2_point(i % 20 - 9.5, row + 1);
        def.angle = random_between(&random, 0, 3.14f);
        p2_body_id *body = &rig->bodies[rig->body_count++];
        assert_ok(p2_body_create(rig->world, &def, body));
        add_shape(rig->world, *body, p2_polygon(corners, count));
    }
    run_for(rig, 11);
    fluttering += !(peak_over(rig, 0.2, top_speed) < 0.001);
    assert_in_range(fluttering, 0, 1 + pile_count() / 50);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_drifter_and_a_spinner_go_on, 2, EVERY_SETTING),
        RIG_TEST(a_damped_drifter_goes_its_whole_way_and_then_sleeps, 2, EVERY_SETTING),
        RIG_TEST(a_ball_comes_back_from_the_top_of_its_roll, 2, EVERY_SETTING),
        RIG_TEST(balanced_weights_on_a_pulley_go_on, 2, EVERY_SETTING),
        RIG_TEST(a_stack_rides_a_creeping_belt_until_a_wall_stops_it, 2, EVERY_SETTING),
        RIG_TEST(a_clock_hand_turns_until_its_limit, 2, EVERY_SETTING),
        RIG_TEST(a_faint_swing_sleeps_within_a_period, 2, EVERY_SETTING),
        RIG_TEST(the_faintest_tremble_sleeps, 3, EVERY_SETTING),
        RIG_TEST(bodies_seldom_flutter_in_a_deep_pile, pile_count(), STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
