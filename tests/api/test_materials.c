/* Friction, restitution, how they mix, rolling resistance and conveyors. */
#include "scene.h"

static void a_sliding_box_stops_where_coulomb_says(p2_world_t *world, int integrator) {
    EDIT_WORLD(world, edited.integrator = integrator);
    add_ground(world);
    p2_body_id box = add_crate(world, 0, 0.5);
    launch(world, box, 6, 0);
    step_until_asleep(world);
    assert_percent(p2_body_position(world, box).x, 36 / (2 * 0.6 * GRAVITY), 1);
}

static void tilt(p2_world_t *world, double slope) {
    no_sleep(world);
    EDIT_WORLD(world, edited.gravity = p2_vec2(GRAVITY * sin(slope), -GRAVITY * cos(slope)));
}

static void a_box_holds_below_the_friction_angle_and_slides_above(p2_world_t *world, int steeper) {
    double slope = atan(steeper ? 0.65 : 0.55);
    tilt(world, slope);
    add_ground(world);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, 0, 0.25, 2, 0.5);
    step(world, 120);
    if (steeper) assert_percent(p2_body_velocity(world, box).x, 2 * GRAVITY * (sin(slope) - 0.6 * cos(slope)), 2);
    else assert_near(p2_body_position(world, box).x, 0, 0.002);
}

static void a_disc_rolls_down_a_slope_at_two_thirds_the_acceleration(p2_world_t *world) {
    tilt(world, 0.3);
    add_ground(world);
    p2_body_id disc = add_ball(world, 0, 0.5, 0.5);
    step(world, 120);
    double speed = 2 * GRAVITY * sin(0.3) * 2 / 3;
    assert_percent(p2_body_velocity(world, disc).x, speed, 1);
    assert_percent(p2_body_angular_velocity(world, disc), -speed / 0.5, 1);
}

static void a_collision_keeps_momentum_and_parts_by_the_restitution(p2_world_t *world, int variant) {
    double restitution = 0.5 * (variant % 3);
    no_gravity(world);
    EDIT_WORLD(world, edited.integrator = variant / 3);
    p2_body_id light = add_ball(world, -2, 0, 0.5);
    p2_body_id heavy = add_crate(world, 0, 0);
    set_mass(world, light, 1);
    set_mass(world, heavy, 3);
    set_material(world, light, 0, restitution);
    launch(world, light, 8, 0);
    step(world, 20);
    assert_vec(p2_body_velocity(world, light), 2 - 6 * restitution, 0, 0.02);
    assert_vec(p2_body_velocity(world, heavy), 2 + 2 * restitution, 0, 0.02);
}

static void nothing_bounces_below_the_threshold(p2_world_t *world, int faster) {
    no_gravity(world);
    EDIT_WORLD(world, edited.bounce_threshold = 2);
    set_material(world, add_ground(world), 0, 1);
    p2_body_id box = add_crate(world, 0, 1);
    launch(world, box, 0, faster ? -2.1 : -1.9);
    step(world, 30);
    assert_vec(p2_body_velocity(world, box), 0, faster ? 2.1 : 0, 0.02);
    assert_near(p2_body_angular_velocity(world, box), 0, 0.02);
}

static p2_body_id rest_unlike_materials(p2_world_t *world) {
    set_material(world, add_ground(world), 0.2, 0.8);
    p2_body_id box = add_crate(world, 0, 0.5);
    set_material(world, box, 0.8, 0.2);
    step(world, 5);
    return box;
}

static void each_rule_mixes_as_named_and_can_change_live(p2_world_t *world) {
    const double mixed[] = {[P2_MIX_GEOMETRIC_MEAN] = 0.4,
                            [P2_MIX_MIN] = 0.2,
                            [P2_MIX_MAX] = 0.8,
                            [P2_MIX_AVERAGE] = 0.5,
                            [P2_MIX_PRODUCT] = 0.16};
    p2_body_id box = rest_unlike_materials(world);
    for (int rule = 0; rule < COUNT_OF(mixed); rule++) {
        int other_rule = (rule + 1) % COUNT_OF(mixed);
        EDIT_WORLD(world, edited.friction_rule = rule, edited.restitution_rule = other_rule);
        step(world, 1);
        assert_near(only_contact(world, box).friction, mixed[rule], 1e-6);
        assert_near(only_contact(world, box).restitution, mixed[other_rule], 1e-6);
    }
}

static void scale_the_mix(void *factor, p2_shape_id a, p2_shape_id b, float *friction, float *restitution) {
    assert_int_not_equal(a.bits, b.bits);
    *friction *= *(float *)factor;
    *restitution *= *(float *)factor;
}

static void a_mix_callback_has_the_last_word_unless_it_is_out_of_range(p2_world_t *world, int variant) {
    float factors[] = {0.5f, -1, NAN};
    EDIT_WORLD(world, edited.mix = scale_the_mix, edited.mix_context = &factors[variant]);
    p2_contact_t contact = only_contact(world, rest_unlike_materials(world));
    assert_near(contact.friction, variant == 0 ? 0.2 : 0.4, 1e-6);
    assert_near(contact.restitution, variant == 0 ? 0.4 : 0.8, 1e-6);
}

/* A torque of c m g r against a rolling disc's 3/2 m r^2 slows it by 2/3 c g, whatever its size. */
static void rolling_resistance_slows_a_disc_to_rest(p2_world_t *world, int variant) {
    double radius = variant ? 2 : 0.25;
    p2_body_id ground = add_ground(world);
    p2_body_id disc = add_ball(world, 0, radius, radius);
    EDIT_SHAPE(world, shape_of(world, variant ? ground : disc), edited.rolling_resistance = 0.15f);
    EDIT_BODY(world, disc, edited.velocity.x = 3, edited.angular_velocity = -3 / radius);
    step(world, 60);
    assert_percent(p2_body_velocity(world, disc).x, 2, 2);
    step_until_asleep(world);
    assert_percent(p2_body_position(world, disc).x, 4.5, 3);
}

/* The normal impulses add up to the weight's however they come, so bounces brake it as much as rolling would. The
 * smaller disc is fast enough for the time-of-impact loop. */
static void rolling_resistance_acts_in_bounces(p2_world_t *world, int variant) {
    double radius = variant % 2 ? 0.02 : 0.5;
    add_box(world, P2_BODY_STATIC, 0, -0.5, 200, 1);
    p2_body_id disc = add_ball(world, 0, 2 + radius, radius);
    EDIT_SHAPE(world, shape_of(world, disc), edited.rolling_resistance = 0.05f,
               edited.restitution = variant < 2 ? 0 : 0.7f);
    EDIT_BODY(world, disc, edited.velocity.x = 4, edited.angular_velocity = -4 / radius);
    step(world, 360);
    assert_percent(p2_body_velocity(world, disc).x, 4 - 2 / 3.0 * 0.05 * GRAVITY * 6, 1);
}

static void a_belt_runs_clockwise_and_keeps_its_load_awake(p2_world_t *world, int variant) {
    float side = variant % 2 ? -1 : 1;
    EDIT_WORLD(world, edited.gravity.y *= side);
    p2_body_id belt = add_box(world, P2_BODY_STATIC, 0, 0, 100, 1);
    p2_body_id load = add_crate(world, 0, side);
    step_until_asleep(world);
    EDIT_SHAPE(world, shape_of(world, variant < 2 ? belt : load), edited.surface_speed = 3);
    step(world, 15);
    assert_percent(p2_body_velocity(world, load).x, side * 0.6 * GRAVITY / 4, 3);
    step(world, 120);
    assert_vec(p2_body_velocity(world, load), side * 3, 0, 0.01);
}

/* Slow, the solver bounces it; fast, continuous collision does. */
static void a_bumper_returns_more_than_it_gets(p2_world_t *world, int variant) {
    double speed = variant % 2 ? 80 : 2, restitution = variant < 2 ? 1.5 : 4;
    no_gravity(world), set_material(world, add_circle(world, P2_BODY_STATIC, 0, 0, 1), 0, restitution);
    p2_body_id ball = add_ball(world, -2, 0, 0.25);
    launch(world, ball, speed, 0);
    step(world, 30);
    assert_percent(p2_body_velocity(world, ball).x, -restitution * speed, 0.1);
}

static void a_ball_between_bumpers_stays_there_and_one_at_rest_stays_so(p2_world_t *world) {
    set_material(world, add_ground(world), 0, 3);
    set_material(world, add_box(world, P2_BODY_STATIC, 0, 2.5, 4, 1), 0, 3);
    p2_body_id trapped = add_ball(world, 0, 1, 0.25), resting = add_crate(world, 9, 0.5);
    for (int i = 0; i < 300; i++) {
        step(world, 1);
        assert_between(p2_body_position(world, trapped).y, 0, 2);
    }
    assert_false(p2_body_is_awake(world, resting));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_sliding_box_stops_where_coulomb_says, 2),
        VARIANT_TEST(a_box_holds_below_the_friction_angle_and_slides_above, 2),
        WORLD_TEST(a_disc_rolls_down_a_slope_at_two_thirds_the_acceleration),
        VARIANT_TEST(a_collision_keeps_momentum_and_parts_by_the_restitution, 6),
        VARIANT_TEST(nothing_bounces_below_the_threshold, 2),
        WORLD_TEST(each_rule_mixes_as_named_and_can_change_live),
        VARIANT_TEST(a_mix_callback_has_the_last_word_unless_it_is_out_of_range, 3),
        VARIANT_TEST(rolling_resistance_slows_a_disc_to_rest, 2),
        VARIANT_TEST(rolling_resistance_acts_in_bounces, 4),
        VARIANT_TEST(a_belt_runs_clockwise_and_keeps_its_load_awake, 4),
        VARIANT_TEST(a_bumper_returns_more_than_it_gets, 4),
        WORLD_TEST(a_ball_between_bumpers_stays_there_and_one_at_rest_stays_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
