/* How a lone body moves. */
#include "scene.h"

static void euler_falls_half_a_substep_ahead_of_the_parabola(p2_world_t *world, int variant) {
    int substeps = 1 << (2 * variant);
    EDIT_WORLD(world, edited.substeps = substeps);
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    step(world, 60);
    assert_near(p2_body_position(world, ball).y, -5 - 5 * DT / substeps, 2e-4);
    assert_vec(p2_body_velocity(world, ball), 0, -10, 5e-4);
}

static void verlet_is_exact_on_a_parabola_near_and_far(p2_world_t *world, int far) {
    double start = far ? 1.5e7 : 0;
    EDIT_WORLD(world, edited.integrator = P2_INTEGRATOR_VERLET, edited.substeps = 1);
    p2_body_id ball = add_ball(world, start, start, 0.5);
    launch(world, ball, 3, 12);
    step(world, 120);
    assert_point(p2_body_position(world, ball), start + 6, start + 4, 1e-4);
    assert_vec(p2_body_velocity(world, ball), 3, -8, 1e-4);
}

static void a_force_acts_for_one_step(p2_world_t *world, int integrator) {
    no_gravity(world);
    EDIT_WORLD(world, edited.integrator = integrator);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 1);
    assert_ok(p2_body_apply_force(world, box, p2_vec2(100, 0)));
    assert_ok(p2_body_apply_force(world, box, p2_vec2(20, -240)));
    assert_ok(p2_body_apply_torque(world, box, 50));
    assert_ok(p2_world_step(world, 0));
    step(world, 3);
    assert_vec(p2_body_velocity(world, box), 1, -2, 1e-5);
    assert_near(p2_body_angular_velocity(world, box), 1, 1e-5);
}

/* The centre of mass is at (11, 0), which is not the body's origin. */
static p2_body_id add_lopsided_disc(p2_world_t *world) {
    no_gravity(world);
    p2_body_id body = add_body(world, P2_BODY_DYNAMIC, 10, 0);
    add_shape(world, body, p2_circle(p2_vec2(1, 0), 1));
    set_mass(world, body, 2);
    return body;
}

static void a_push_at_a_point_turns_about_the_centre_of_mass(p2_world_t *world, int as_force) {
    p2_body_id disc = add_lopsided_disc(world);
    if (as_force) {
        assert_ok(p2_body_apply_force_at(world, disc, p2_vec2(0, 4 / DT), p2_point(11.5, 0)));
        step(world, 1);
    } else {
        assert_ok(p2_body_apply_impulse_at(world, disc, p2_vec2(0, 4), p2_point(11.5, 0)));
        assert_vec(p2_body_velocity_at(world, disc, p2_point(11, 1)), -2, 2, 1e-5);
    }
    assert_vec(p2_body_velocity(world, disc), 0, 2, 1e-5);
    assert_near(p2_body_angular_velocity(world, disc), 2, 1e-5);
}

static void a_free_body_spins_about_its_centre_of_mass(p2_world_t *world) {
    p2_body_id disc = add_lopsided_disc(world);
    assert_ok(p2_body_apply_angular_impulse(world, disc, P2_PI));
    step(world, 60);
    assert_near(p2_body_angle(world, disc), PI, 1e-3);
    assert_point(p2_body_position(world, disc), 12, 0, 1e-3);
}

static void the_angle_counts_whole_turns_at_any_spin(p2_world_t *world, int variant) {
    const float spins[] = {-20, 300, 5000};
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    assert_ok(p2_body_set_angular_velocity(world, ball, spins[variant]));
    step(world, 60);
    double angle = p2_body_angle(world, ball);
    assert_percent(angle, spins[variant], 0.05);
    p2_rot_t rotation = p2_body_transform(world, ball).rotation;
    assert_vec(p2_vec2(rotation.c, rotation.s), cos(angle), sin(angle), 1e-3);
}

static void damping_is_exponential_at_any_step(p2_world_t *world, int variant) {
    int steps = variant ? 240 : 10;
    no_gravity(world);
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    EDIT_BODY(world, ball, edited.velocity.x = 10, edited.angular_velocity = 10, edited.linear_damping = 2,
              edited.angular_damping = 0.5f);
    for (int i = 0; i < steps; i++) assert_ok(p2_world_step(world, 1.0f / steps));
    assert_percent(p2_body_velocity(world, ball).x, 10 * exp(-2), 0.1);
    assert_percent(p2_body_angular_velocity(world, ball), 10 * exp(-0.5), 0.1);
}

static void gravity_is_scaled_for_each_body(p2_world_t *world, int variant) {
    float scale = 1.5f * (variant - 1);
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    EDIT_BODY(world, ball, edited.gravity_scale = scale);
    step(world, 60);
    assert_vec(p2_body_velocity(world, ball), 0, -GRAVITY * scale, 1e-3);
}

static void locks_hold_against_gravity_impulses_and_contacts(p2_world_t *world, int variant) {
    const uint32_t locks[] = {P2_BODY_LOCK_X, P2_BODY_LOCK_Y, P2_BODY_LOCK_ROTATION};
    EDIT_WORLD(world, edited.gravity.x = 3);
    p2_body_id box = add_crate(world, 0, 0);
    add_body_flags(world, box, locks[variant]);
    launch(world, add_ball(world, -1.5, 1.2, 0.5), 20, -20);
    launch(world, box, 1, -1);
    assert_ok(p2_body_apply_impulse_at(world, box, p2_vec2(1, -1), p2_point(0.5, 0.5)));
    step(world, 30);
    const double moved[] = {p2_body_position(world, box).x, p2_body_position(world, box).y, p2_body_angle(world, box)};
    for (int i = 0; i < 3; i++) assert_int_equal(moved[i] == 0, i == variant);
}

static void a_bead_on_a_locked_axis_takes_only_that_part_of_a_blow(p2_world_t *world) {
    no_gravity(world);
    p2_body_id bead = add_ball(world, 0, 0, 0.5);
    add_body_flags(world, bead, P2_BODY_LOCK_Y);
    p2_body_id ball = add_ball(world, -1, 1, 0.5);
    set_material(world, ball, 0, 0);
    launch(world, ball, 3, -3);
    step(world, 15);
    assert_percent(p2_body_velocity(world, bead).x + p2_body_velocity(world, ball).x, 3, 0.1);
    assert_percent(p2_body_velocity(world, bead).x, 2, 3);
}

static void the_lower_speed_cap_wins(p2_world_t *world, int own_cap_is_lower) {
    EDIT_WORLD(world, edited.max_speed = own_cap_is_lower ? 50 : 5);
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    EDIT_BODY(world, ball, edited.max_speed = own_cap_is_lower ? 5 : 50);
    launch(world, ball, 30, -40);
    assert_vec(p2_body_velocity(world, ball), 3, -4, 1e-4);
    assert_ok(p2_body_apply_impulse(world, ball, p2_vec2(0, -1e6f)));
    assert_near(p2_length(p2_body_velocity(world, ball)), 5, 1e-4);
    step(world, 60);
    assert_near(p2_body_velocity(world, ball).y, -5, 1e-3);
    assert_percent(p2_body_position(world, ball).y, -5, 0.5);
}

static void only_dynamic_bodies_feel_forces(p2_world_t *world, int type) {
    p2_body_id box = add_box(world, type, 0, 0, 1, 1);
    launch(world, box, 2, 0);
    assert_ok(p2_body_set_angular_velocity(world, box, 1));
    assert_ok(p2_body_apply_impulse_at(world, box, p2_vec2(0, 50), p2_point(1, 0)));
    assert_ok(p2_body_apply_force(world, box, p2_vec2(0, 50)));
    step(world, 60);
    double seconds_moved = type == P2_BODY_KINEMATIC ? 1 : 0;
    assert_point(p2_body_position(world, box), 2 * seconds_moved, 0, 1e-4);
    assert_near(p2_body_angle(world, box), seconds_moved, 1e-4);
    assert_near(mass_of(world, box).mass, 0, 0);
}

static void a_kinematic_body_reaches_its_target_the_short_way_and_stops(p2_world_t *world, int variant) {
    const float durations[] = {DT, 0.5f, 0.51f, 0.001f};
    p2_body_id lift = add_box(world, P2_BODY_KINEMATIC, 0, 0, 1, 1);
    assert_ok(p2_body_set_target(world, lift, p2_point(0.2, 0.1), 2 * P2_PI - 0.25f, durations[variant]));
    if (variant == 1) assert_vec(p2_body_velocity(world, lift), 0.4, 0.2, 1e-5);
    step(world, 40);
    assert_point(p2_body_position(world, lift), 0.2, 0.1, 1e-5);
    assert_near(p2_body_angle(world, lift), -0.25, 1e-4);
    assert_vec(p2_body_velocity(world, lift), 0, 0, 0);
}

static void setting_a_velocity_cancels_a_target(p2_world_t *world) {
    p2_body_id lift = add_box(world, P2_BODY_KINEMATIC, 0, 0, 1, 1);
    assert_ok(p2_body_set_target(world, lift, p2_point(1, 0), 0, 0.25f));
    launch(world, lift, 0, 1);
    step(world, 60);
    assert_point(p2_body_position(world, lift), 0, 1, 1e-4);
}

static void a_body_with_no_shapes_keeps_turning(p2_world_t *world, int dynamic) {
    no_gravity(world);
    p2_body_id axle = add_body(world, dynamic ? P2_BODY_DYNAMIC : P2_BODY_KINEMATIC, 0, 0);
    assert_ok(p2_body_set_angular_velocity(world, axle, 1));
    step(world, 120);
    assert_near(p2_body_angle(world, axle), 2, 1e-4);
}

/* Two crates on a slider turn as one, and have 8.7 J. */
static void a_body_that_loses_its_last_shape_does_not_drive_its_joint(p2_world_t *world) {
    no_gravity(world);
    p2_body_id hub = add_crate(world, 0, 0), crate = add_crate(world, 2, 0);
    EDIT_BODY(world, hub, edited.angular_velocity = 2);
    EDIT_BODY(world, crate, edited.angular_velocity = 2, edited.velocity = p2_vec2(0, 4));
    add_joint(world, joint_at_body(world, P2_JOINT_PRISMATIC, hub, crate));
    double before = kinetic_energy(world, hub) + kinetic_energy(world, crate);
    assert_ok(p2_shape_destroy(world, shape_of(world, hub)));
    step(world, 180);
    assert_below(kinetic_energy(world, hub) + kinetic_energy(world, crate), before);
}

static void a_creeping_kinematic_body_keeps_going(p2_world_t *world) {
    p2_body_id glacier = add_box(world, P2_BODY_KINEMATIC, 0, 0, 1, 1);
    launch(world, glacier, 0.01, 0);
    step(world, 300);
    assert_point(p2_body_position(world, glacier), 0.05, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(euler_falls_half_a_substep_ahead_of_the_parabola, 3),
        VARIANT_TEST(verlet_is_exact_on_a_parabola_near_and_far, 2),
        VARIANT_TEST(a_force_acts_for_one_step, 2),
        VARIANT_TEST(a_push_at_a_point_turns_about_the_centre_of_mass, 2),
        WORLD_TEST(a_free_body_spins_about_its_centre_of_mass),
        VARIANT_TEST(the_angle_counts_whole_turns_at_any_spin, 3),
        VARIANT_TEST(damping_is_exponential_at_any_step, 2),
        VARIANT_TEST(gravity_is_scaled_for_each_body, 3),
        VARIANT_TEST(locks_hold_against_gravity_impulses_and_contacts, 3),
        WORLD_TEST(a_bead_on_a_locked_axis_takes_only_that_part_of_a_blow),
        VARIANT_TEST(the_lower_speed_cap_wins, 2),
        VARIANT_TEST(only_dynamic_bodies_feel_forces, 2),
        VARIANT_TEST(a_kinematic_body_reaches_its_target_the_short_way_and_stops, 4),
        WORLD_TEST(setting_a_velocity_cancels_a_target),
        VARIANT_TEST(a_body_with_no_shapes_keeps_turning, 2),
        WORLD_TEST(a_body_that_loses_its_last_shape_does_not_drive_its_joint),
        WORLD_TEST(a_creeping_kinematic_body_keeps_going),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
