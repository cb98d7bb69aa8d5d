/* Revolute, weld and gear joints. */
#include "swing.h"

/* A 3 kg bar, 2 m long, that lies along x and is held at its left end, where its inertia is 4 kg m^2. */
static p2_joint_def_t hold_bar(p2_world_t *world, p2_joint_type_t type) {
    no_sleep(world);
    p2_body_id bar = add_box(world, P2_BODY_DYNAMIC, 1, 0, 2, 0.02);
    set_mass(world, bar, 3);
    return joint_between(world, type, NO_BODY, bar, ORIGIN, ORIGIN);
}

static void a_bar_on_a_revolute_joint_swings_as_a_compound_pendulum(p2_world_t *world, int integrator) {
    EDIT_WORLD(world, edited.integrator = integrator, edited.gravity = p2_rotate(p2_rot(0.1f), p2_vec2(10, 0)));
    p2_joint_id joint = add_joint(world, hold_bar(world, P2_JOINT_REVOLUTE));
    assert_percent(measure_period(world, joint, 0.1, 10), 2 * PI * sqrt(4.0 / 30), 0.3);
    assert_point(state_of(world, joint).anchor_b, 0, 0, 1e-3);
}

enum { BY_WELD, BY_LIMIT, BY_MOTOR, WAYS_TO_HOLD };

static void a_cantilever_reports_its_force_and_moment(p2_world_t *world, int way) {
    p2_joint_def_t def = hold_bar(world, way == BY_WELD ? P2_JOINT_WELD : P2_JOINT_REVOLUTE);
    if (way == BY_LIMIT) use_limit(&def, 0, 1);
    if (way == BY_MOTOR) use_motor(&def, 0, 100);
    p2_joint_id joint = add_joint(world, def);
    step(world, 60);
    p2_joint_state_t state = state_of(world, joint);
    assert_near(state.angle, 0, 0.005);
    assert_vec(state.force, 0, 30, 0.3);
    assert_near(state.torque, 30, 0.3);
    assert_near(state.motor_load, way == BY_MOTOR ? 30 : 0, 0.3);
}

static void a_motor_accelerates_at_its_cap_and_then_holds_its_speed(p2_world_t *world) {
    no_gravity(world);
    p2_joint_def_t def = hold_bar(world, P2_JOINT_REVOLUTE);
    use_motor(&def, 3, 8);
    p2_joint_id joint = add_joint(world, def);
    step(world, 60);
    assert_percent(state_of(world, joint).speed, 2, 1);
    step(world, 60);
    assert_percent(state_of(world, joint).speed, 3, 0.5);
    assert_ok(p2_joint_set_motor_speed(world, joint, -1));
    step(world, 150);
    assert_percent(state_of(world, joint).speed, -1, 0.5);
}

static void a_motor_turns_both_bodies_and_keeps_angular_momentum(p2_world_t *world) {
    no_gravity(world);
    p2_body_id stator = add_ball(world, 0, 0, 1);
    p2_body_id rotor = add_ball(world, 0, 0, 1);
    set_mass(world, stator, 3);
    set_mass(world, rotor, 1);
    p2_joint_def_t def = joint_at_body(world, P2_JOINT_REVOLUTE, stator, rotor);
    use_motor(&def, 8, 1000);
    add_joint(world, def);
    step(world, 10);
    assert_percent(p2_body_angular_velocity(world, rotor), 6, 0.1);
    assert_percent(p2_body_angular_velocity(world, stator), -2, 0.1);
}

static void limits_may_lie_several_turns_away(p2_world_t *world, int backward) {
    no_gravity(world);
    p2_joint_def_t def = joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, add_ball(world, 0, 0, 1));
    use_limit(&def, -15, 20);
    use_motor(&def, backward ? -30 : 30, 500);
    p2_joint_id joint = add_joint(world, def);
    step(world, 90);
    assert_near(state_of(world, joint).coordinate, backward ? -15 : 20, 0.01);
    EDIT_JOINT(world, joint, edited.flags &= ~P2_JOINT_LIMIT);
    step(world, 60);
    assert_above(fabsf(state_of(world, joint).coordinate), 40);
}

static void a_revolute_or_weld_spring_swings_at_its_frequency(p2_world_t *world, int weld) {
    no_gravity(world);
    no_sleep(world);
    p2_body_id disc = add_ball(world, 0, 0, 1);
    p2_joint_def_t def =
        joint_at_body(world, weld ? P2_JOINT_WELD : P2_JOINT_REVOLUTE, add_ball(world, 0, 0, 1.5), disc);
    use_spring(&def, 2, 0);
    p2_joint_id joint = add_joint(world, def);
    assert_ok(p2_body_set_angular_velocity(world, disc, 5));
    assert_percent(measure_period(world, joint, 0, 3), 0.5, 1);
}

static void a_spring_at_the_end_of_a_bar_swings_at_its_frequency_too(p2_world_t *world) {
    no_gravity(world);
    p2_joint_def_t def = hold_bar(world, P2_JOINT_REVOLUTE);
    use_spring(&def, 1, 0);
    def.spring_target = 0.3f;
    assert_percent(measure_period(world, add_joint(world, def), 0.3, 6), 1, 1);
}

static void anchoring_takes_the_present_poses_as_rest(p2_world_t *world) {
    p2_body_id wall = add_box(world, P2_BODY_STATIC, 0, 0, 1, 1);
    p2_body_id sign = add_crate(world, 0, 0);
    assert_ok(p2_body_set_pose(world, wall, p2_point(1e6, 2), P2_PI / 2));
    assert_ok(p2_body_set_pose(world, sign, p2_point(1e6 + 2, 2), 9));
    p2_joint_def_t def = joint_between(world, P2_JOINT_WELD, wall, sign, p2_point(1e6 + 1, 2), p2_point(1e6 + 1, 2));
    assert_vec(def.anchor_a, 0, -1, 1e-5);
    assert_vec(def.anchor_b, -cos(9), sin(9), 1e-5);
    assert_near(def.reference_angle, 9 - PI / 2, 1e-5);
    add_joint(world, def);
    step(world, 60);
    assert_point(p2_body_position(world, sign), 1e6 + 2, 2, 0.005);
    assert_near(p2_body_angle(world, sign), 9, 0.005);
}

/* Two discs on axles, each of 1 kg m^2, that start at unrelated angles. */
static p2_joint_def_t mesh_discs(p2_world_t *world, float ratio) {
    p2_body_id discs[2];
    for (int i = 0; i < 2; i++) {
        discs[i] = add_ball(world, 3 * i, 0, 1);
        EDIT_BODY(world, discs[i], edited.mass = 2, edited.angle = 1 + i);
        add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, discs[i]));
    }
    p2_joint_def_t def = joint_at_body(world, P2_JOINT_GEAR, discs[0], discs[1]);
    def.ratio = ratio;
    assert_ok(p2_joint_def_anchor_at(&def, world, ORIGIN, ORIGIN));
    return def;
}

static const float gear_ratios[] = {-2, 0.5f, 7};

static void gears_keep_their_ratio_over_many_turns_and_share_the_torque(p2_world_t *world, int variant) {
    double ratio = gear_ratios[variant];
    p2_joint_def_t def = mesh_discs(world, gear_ratios[variant]);
    p2_joint_id gear = add_joint(world, def);
    for (int i = 0; i < 300; i++) {
        assert_ok(p2_body_apply_torque(world, def.body_a, 2 * (1 + ratio * ratio)));
        step(world, 1);
    }
    assert_percent(p2_body_angular_velocity(world, def.body_a), 10, 0.5);
    assert_percent(p2_body_angular_velocity(world, def.body_b), 10 * ratio, 0.5);
    assert_near(p2_body_angle(world, def.body_b) - 2, ratio * (p2_body_angle(world, def.body_a) - 1), 0.01);
    assert_percent(state_of(world, gear).torque, 2 * ratio, 1);
    assert_near(state_of(world, gear).coordinate, 0, 0.01);
}

/* A spring of frequency f sags by g / (2 pi f)^2, and overshoots by exp(-pi zeta / sqrt(1 - zeta^2)) at half a period.
 */
static void a_weld_flexes_on_its_linear_spring(p2_world_t *world, int variant) {
    if (variant % 2) EDIT_WORLD(world, edited.flags |= P2_WORLD_NO_EXTRA_SUBSTEPS);
    p2_body_id crate = add_crate(world, 0, 0);
    p2_joint_def_t def = joint_between(world, P2_JOINT_WELD, NO_BODY, crate, p2_point(0.5, 0), p2_point(0.5, 0));
    double zeta = variant / 2 ? 0.2 : 0, sag = GRAVITY / (4 * PI * PI), root = sqrt(1 - zeta * zeta);
    def.linear_hertz = (float)(1 / root), def.linear_damping_ratio = (float)zeta;
    p2_joint_id weld = add_joint(world, def);
    sag *= root * root;
    step(world, 30);
    assert_point(p2_body_position(world, crate), 0, -sag * (1 + exp(-PI * zeta / root)), 0.02 * sag);
    assert_near(p2_body_angle(world, crate), 0, 0.002);
    step(world, 570);
    assert_point(p2_body_position(world, crate), 0, zeta > 0 ? -sag : 0, 0.02 * sag);
    if (zeta > 0) assert_percent(state_of(world, weld).force.y, GRAVITY, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_weld_flexes_on_its_linear_spring, 4),
        VARIANT_TEST(a_bar_on_a_revolute_joint_swings_as_a_compound_pendulum, 2),
        VARIANT_TEST(a_cantilever_reports_its_force_and_moment, WAYS_TO_HOLD),
        WORLD_TEST(a_motor_accelerates_at_its_cap_and_then_holds_its_speed),
        WORLD_TEST(a_motor_turns_both_bodies_and_keeps_angular_momentum),
        VARIANT_TEST(limits_may_lie_several_turns_away, 2),
        VARIANT_TEST(a_revolute_or_weld_spring_swings_at_its_frequency, 2),
        WORLD_TEST(a_spring_at_the_end_of_a_bar_swings_at_its_frequency_too),
        WORLD_TEST(anchoring_takes_the_present_poses_as_rest),
        VARIANT_TEST(gears_keep_their_ratio_over_many_turns_and_share_the_torque, COUNT_OF(gear_ratios)),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
