#include "swing.h"

/* A 2 kg ball, 2 m from a hook at the origin, at an angle from straight down. */
static p2_joint_def_t hang_ball(p2_world_t *world, double angle) {
    no_sleep(world);
    p2_point_t at = {2 * sin(angle), -2 * cos(angle)};
    p2_body_id ball = add_ball(world, at.x, at.y, 0.1);
    set_mass(world, ball, 2);
    return joint_between(world, P2_JOINT_DISTANCE, NO_BODY, ball, ORIGIN, at);
}

static void a_rod_reports_the_weight_that_it_bears(p2_world_t *world, int integrator) {
    EDIT_WORLD(world, edited.integrator = integrator);
    p2_joint_id rod = add_joint(world, hang_ball(world, 0));
    step(world, 30);
    p2_joint_state_t state = state_of(world, rod);
    assert_vec(state.force, 0, 20, 0.1);
    assert_near(state.coordinate, 2, 1e-3);
    assert_point(state.anchor_a, 0, 0, 0);
    assert_point(state.anchor_b, 0, -2, 1e-3);
}

static void a_pendulum_has_its_period_and_keeps_its_swing(p2_world_t *world, int integrator) {
    EDIT_WORLD(world, edited.integrator = integrator);
    p2_joint_def_t rod = hang_ball(world, 0.2);
    add_joint(world, rod);
    p2_joint_def_t gauge = joint_between(world, P2_JOINT_DISTANCE, NO_BODY, rod.body_b, p2_point(-100, -2),
                                         p2_body_position(world, rod.body_b));
    use_limit(&gauge, 0, 1000);
    double period = measure_period(world, add_joint(world, gauge), 100, 12);
    assert_percent(period, 2 * PI * sqrt(2 / GRAVITY) * (1 + 0.2 * 0.2 / 16), 0.3);
    double energy = kinetic_energy(world, rod.body_b) + 20 * (2 + p2_body_position(world, rod.body_b).y);
    assert_percent(energy, 40 * (1 - cos(0.2)), 3);
}

static void a_whirled_rod_bears_the_centripetal_force(p2_world_t *world) {
    no_gravity(world);
    p2_joint_def_t def = hang_ball(world, 0);
    p2_joint_id rod = add_joint(world, def);
    launch(world, def.body_b, 6, 0);
    step(world, 60);
    double speed = p2_length(p2_body_velocity(world, def.body_b));
    assert_percent(speed, 6, 2);
    assert_percent(p2_length(state_of(world, rod).force), speed * speed, 1);
    assert_near(state_of(world, rod).coordinate, 2, 0.002);
}

static void a_rope_is_slack_until_it_is_taut(p2_world_t *world) {
    p2_joint_def_t def = hang_ball(world, 0);
    use_limit(&def, 0, 4);
    p2_joint_id rope = add_joint(world, def);
    step(world, 30);
    assert_near(state_of(world, rope).speed, 5, 1e-3);
    assert_vec(state_of(world, rope).force, 0, 0, 0);
    for (int i = 0; i < 60; i++) {
        step(world, 1);
        assert_below(state_of(world, rope).coordinate, 4.005);
    }
    assert_near(state_of(world, rope).coordinate, 4, 0.005);
    assert_vec(state_of(world, rope).force, 0, 20, 0.1);
}

static void a_lower_limit_props_a_load_up(p2_world_t *world) {
    p2_joint_def_t def = hang_ball(world, PI);
    use_limit(&def, 1, 4);
    p2_joint_id strut = add_joint(world, def);
    step(world, 60);
    assert_near(state_of(world, strut).coordinate, 1, 0.005);
}

static void a_spring_swings_at_its_frequency_between_any_masses(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_joint_def_t def = hang_ball(world, 0);
    if (variant) def.body_a = add_ball(world, 0, 0, 0.5);
    def.length = 1.5f;
    use_spring(&def, 1.5, 0);
    assert_percent(measure_period(world, add_joint(world, def), 1.5, 4), 1 / 1.5, 1);
}

static void a_spring_sags_by_gravity_over_its_squared_frequency(p2_world_t *world) {
    p2_joint_def_t def = hang_ball(world, 0);
    use_spring(&def, 1, 1);
    p2_joint_id spring = add_joint(world, def);
    double sag = GRAVITY / (4 * PI * PI);
    for (int i = 0; i < 180; i++) {
        step(world, 1);
        assert_below(state_of(world, spring).coordinate, 2 + sag * 1.01);
    }
    assert_percent(state_of(world, spring).coordinate - 2, sag, 1);
    assert_vec(state_of(world, spring).force, 0, 20, 0.1);
}

static void a_springs_swing_decays_by_its_damping_ratio(p2_world_t *world) {
    no_gravity(world);
    p2_joint_def_t def = hang_ball(world, 0);
    def.length = 1.5f;
    use_spring(&def, 1, 0.1);
    p2_joint_id spring = add_joint(world, def);
    step(world, 60);
    assert_percent(state_of(world, spring).coordinate - 1.5, 0.5 * exp(-0.1 * 2 * PI), 5);
}

static void a_winch_lifts_what_its_force_allows(p2_world_t *world, int strong) {
    p2_joint_def_t def = hang_ball(world, 0);
    use_motor(&def, -0.5, strong ? 100 : 15);
    p2_joint_id winch = add_joint(world, def);
    step(world, 60);
    assert_percent(state_of(world, winch).speed, strong ? -0.5 : 2.5, 1);
    assert_percent(state_of(world, winch).motor_load, strong ? -20 : -15, 1);
}

static void a_rods_length_can_change_live(p2_world_t *world) {
    p2_joint_id rod = add_joint(world, hang_ball(world, 0));
    EDIT_WORLD(world, edited.flags = 0);
    step_until_asleep(world);
    EDIT_JOINT(world, rod, edited.length = 1.5f);
    step(world, 60);
    assert_near(state_of(world, rod).coordinate, 1.5, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_rod_reports_the_weight_that_it_bears, 2),
        VARIANT_TEST(a_pendulum_has_its_period_and_keeps_its_swing, 2),
        WORLD_TEST(a_whirled_rod_bears_the_centripetal_force),
        WORLD_TEST(a_rope_is_slack_until_it_is_taut),
        WORLD_TEST(a_lower_limit_props_a_load_up),
        VARIANT_TEST(a_spring_swings_at_its_frequency_between_any_masses, 2),
        WORLD_TEST(a_spring_sags_by_gravity_over_its_squared_frequency),
        WORLD_TEST(a_springs_swing_decays_by_its_damping_ratio),
        VARIANT_TEST(a_winch_lifts_what_its_force_allows, 2),
        WORLD_TEST(a_rods_length_can_change_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
