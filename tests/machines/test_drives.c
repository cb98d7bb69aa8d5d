/* Motors that work through gears and ropes, against limits and brakes. */
#include "rig.h"

/* Discs of 1 kg and 30 cm radius on fixed axles, each geared down from the last. The first has a motor. */
static void gear_train(rig_t *rig, int stages, double reduction, double torque) {
    for (int i = 0; i <= stages; i++) {
        hinge(rig, NO_BODY, disc(rig, i, 0, 0.3, 1), p2_point(i, 0));
        if (!i) continue;
        p2_joint_def_t gear = joint_def(rig, P2_JOINT_GEAR, rig->bodies[i - 1], rig->bodies[i], ORIGIN, ORIGIN);
        gear.ratio = (float)(1 / reduction);
        add_joint(rig->world, gear);
    }
    EDIT_JOINT(rig->world, rig->hinges[0], use_motor(&edited, 10, torque * rig->metre * rig->metre));
}

/* Under a steady torque, two discs of 0.045 kg m^2 turn 0.01 rad in sqrt(2 * 0.01 * 0.09 / torque). */
static void a_slow_hinge_goes_all_the_way_to_its_limit(rig_t *rig, int variant) {
    double torque = variant ? 0.002 : 0.02, seconds = sqrt(0.0018 / torque);
    gear_train(rig, 1, 1, torque);
    EDIT_JOINT(rig->world, rig->hinges[1], use_limit(&edited, -1, 0.01));
    run_for(rig, 1.05 * seconds + 2 * rig->dt);
    assert_percent(p2_body_angle(rig->world, rig->bodies[1]), 0.01, 1);
}

static const double reductions[] = {3, 12, 60};

static void a_brake_holds_through_any_reduction(rig_t *rig, int variant) {
    double reduction = reductions[variant], at_output = pow(reduction, 3) * rig->metre * rig->metre;
    gear_train(rig, 3, reduction, 1);
    EDIT_JOINT(rig->world, rig->hinges[3], use_motor(&edited, 0, 2 * at_output));
    run_for(rig, 5);
    assert_near(p2_body_angle(rig->world, rig->bodies[0]), 0, 0.01);
    assert_int_equal(stats_of(rig->world).awake_bodies, 0);
}

static void a_limit_stalls_a_motor_through_any_reduction(rig_t *rig, int variant) {
    gear_train(rig, 3, reductions[variant], 10);
    EDIT_JOINT(rig->world, rig->hinges[3], use_limit(&edited, -1, 4 / pow(reductions[variant], 3)));
    run_for(rig, 5);
    assert_percent(p2_body_angle(rig->world, rig->bodies[0]), 4, 1);
}

static void a_winch_stalls_with_its_load_at_the_drum(rig_t *rig, int variant) {
    p2_body_id load = block(rig, 0, 0, 1, 1, 100);
    p2_joint_def_t rope = joint_def(rig, P2_JOINT_DISTANCE, NO_BODY, load, p2_point(0, 2), ORIGIN);
    use_motor(&rope, -rig->metre, 2000 * rig->metre);
    if (variant) use_limit(&rope, -5 * rig->metre, 5 * rig->metre);
    add_joint(rig->world, rope);
    run_for(rig, 4);
    assert_point(position_of(rig, load), 0, 2, 0.01);
    assert_below(speed_of(rig, load), 0.01);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_slow_hinge_goes_all_the_way_to_its_limit, 2, EVERY_SETTING),
        RIG_TEST(a_brake_holds_through_any_reduction, 3, EVERY_SETTING),
        RIG_TEST(a_limit_stalls_a_motor_through_any_reduction, 3, EVERY_SETTING),
        RIG_TEST(a_winch_stalls_with_its_load_at_the_drum, 2, EVERY_SETTING),
        RIG_TEST(a_winch_stalls_with_its_load_at_the_drum, 2, STANDARD | IN_LANES),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
