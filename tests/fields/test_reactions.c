/* What a dynamic body feels of the field that it carries. */
#include "zones.h"

static p2_field_def_t magnet(double pull) {
    p2_field_def_t field = p2_field_def();
    field.pull = (float)pull;
    return field;
}

static p2_vec2_t momentum_of(const p2_world_t *world, p2_body_id body) {
    return p2_scale(p2_body_velocity(world, body), mass_of(world, body).mass);
}

static double angular_momentum_of(const p2_world_t *world, p2_body_id body) {
    p2_vec2_t r = p2_point_sub(p2_body_position(world, body), ORIGIN);
    return mass_of(world, body).inertia * p2_body_angular_velocity(world, body) + p2_cross(r, momentum_of(world, body));
}

static void a_magnet_on_a_rope_bears_what_it_holds(p2_world_t *world) {
    p2_body_id head = add_crate(world, 0, 0), load = add_crate(world, 0, -1.05);
    set_mass(world, load, 3);
    add_field(world, head, disc(3), magnet(30));
    p2_joint_def_t def = joint_between(world, P2_JOINT_DISTANCE, NO_BODY, head, p2_point(0, 4), ORIGIN);
    def.flags = P2_JOINT_LIMIT;
    p2_joint_id rope = add_joint(world, def);
    step_until_asleep(world);
    assert_point(p2_body_position(world, load), 0, -1, 0.01);
    assert_percent(state_of(world, rope).force.y, 4 * GRAVITY, 1);
}

/* By a pull, by a uniform acceleration that passes the ship's centre, and by a current. The ship starts asleep. */
static void a_ship_and_what_its_beam_moves_keep_their_momenta(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_field_def_t beam = magnet(variant == 0);
    if (variant == 1) beam.acceleration = p2_vec2(-1, 0);
    if (variant == 2) beam.drag = 1, beam.flow = p2_vec2(-2, 0);
    p2_body_id ship = add_box(world, P2_BODY_DYNAMIC, 0, 0, 4, 4);
    add_field(world, ship, disc(50), beam);
    step_until_asleep(world);
    p2_body_id ore = add_crate(world, 8, 1);
    launch(world, ore, -0.5, 0);
    step(world, 60);
    double gained = p2_length(p2_sub(momentum_of(world, ore), p2_vec2(-0.5f, 0)));
    assert_above(gained, 0.5);
    assert_vec(p2_add(momentum_of(world, ship), momentum_of(world, ore)), -0.5, 0, 0.01 * gained);
    assert_near(angular_momentum_of(world, ship) + angular_momentum_of(world, ore), 0.5, 0.02 * gained);
}

static void a_tank_weighs_what_floats_in_it(p2_world_t *world) {
    p2_body_id tank = add_box(world, P2_BODY_DYNAMIC, 0, -3, 10, 1);
    p2_geometry_t water = p2_box(10, 3);
    water.center = p2_vec2(0, 1.5f);
    add_field(world, tank, water, fluid(2, 4));
    p2_joint_id stand = add_joint(world, joint_at_body(world, P2_JOINT_WELD, NO_BODY, tank));
    no_sleep(world);
    add_box(world, P2_BODY_DYNAMIC, 2, 0, 2, 0.5);
    step(world, 600);
    assert_percent(state_of(world, stand).force.y, 11 * GRAVITY, 0.5);
}

static void a_light_carrier_is_not_thrown_by_its_own_drag(p2_world_t *world) {
    no_gravity(world);
    p2_body_id drone = add_ball(world, 0, 0, 0.1), rock = add_box(world, P2_BODY_DYNAMIC, 5, 0, 4, 4);
    add_field(world, drone, disc(100), fluid(0, 20));
    launch(world, rock, 1, 0);
    for (int i = 0; i < 120; i++) {
        step(world, 1);
        assert_below(kinetic_energy(world, drone) + kinetic_energy(world, rock), 8);
    }
}

static void a_field_can_do_without_a_reaction(p2_world_t *world) {
    no_gravity(world);
    p2_field_def_t field = magnet(2);
    field.flags = P2_FIELD_NO_REACTION;
    p2_body_id player = add_crate(world, 0, 0), coin = add_crate(world, 8, 0);
    add_field(world, player, disc(20), field);
    step(world, 60);
    assert_vec(p2_body_velocity(world, coin), -2, 0, 0.01);
    assert_point(p2_body_position(world, player), 0, 0, 0);
}

static void a_magnet_with_drag_does_not_drive_itself(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id head = add_box(world, P2_BODY_DYNAMIC, 0, 1.9, 1.5, 0.4);
    p2_body_id load = add_box(world, P2_BODY_DYNAMIC, 0.3, 0.5, 4, 1);
    p2_field_def_t field = magnet(60);
    field.drag = 2.0f * (float)(1 + variant);
    add_field(world, head, disc(3), field);
    step(world, 600);
    /* The pull passes 240 N for under 0.1 s before they meet. Drag on what it adds within a step has no reaction. */
    assert_vec(p2_add(momentum_of(world, head), momentum_of(world, load)), 0, 0, 24 * field.drag / 120);
}

/* The block is too heavy to lift, and falls asleep first. */
static void what_sleeps_in_a_field_still_bears_on_its_carrier(p2_world_t *world) {
    add_ground(world);
    p2_body_id block = add_crate(world, 0, 0.5), head = add_crate(world, 0, 3);
    set_mass(world, block, 10);
    add_field(world, head, disc(5), magnet(5));
    add_body_flags(world, head, P2_BODY_NO_SLEEP);
    p2_joint_id mount = add_joint(world, joint_at_body(world, P2_JOINT_WELD, NO_BODY, head));
    step(world, 120);
    assert_false(p2_body_is_awake(world, block));
    assert_percent(state_of(world, mount).force.y, GRAVITY + 50, 0.1);
}

/* The magnet holds itself to a ceiling, by a block that lies on top of that. */
static void a_sleeping_magnet_falls_when_it_loses_its_hold(p2_world_t *world, int variant) {
    add_box(world, P2_BODY_STATIC, 0, 5, 10, 1);
    p2_body_id head = add_crate(world, 0, 4), block = add_box(world, P2_BODY_DYNAMIC, 0, 6.5, 2, 2);
    p2_shape_id sensor = add_field(world, head, disc(6), magnet(10));
    step_until_asleep(world);
    assert_near(p2_body_position(world, head).y, 4, 0.01);
    if (variant == 0) assert_ok(p2_body_destroy(world, block));
    if (variant == 1) teleport(world, block, 100, 0);
    if (variant == 2) assert_ok(p2_shape_set_field(world, sensor, NULL));
    step(world, 60);
    assert_near(p2_body_position(world, head).y, 4 - GRAVITY / 2, 0.05);
}

/* The ship is within the bounds of the other's field, but outside its circle. */
static void a_field_that_misses_the_carrier_is_no_reaction(p2_world_t *world) {
    no_gravity(world);
    p2_body_id ship = add_ball(world, 0, 0, 0.5), other = add_ball(world, 4, 4, 0.5);
    add_field(world, ship, disc(20), magnet(1));
    add_field(world, other, disc(4), magnet(1));
    step(world, 30);
    assert_percent(p2_length(p2_body_velocity(world, other)), 0.5, 1);
    assert_vec(p2_add(momentum_of(world, ship), momentum_of(world, other)), 0, 0, 1e-4);
}

static void a_light_fan_blows_as_hard_as_any(p2_world_t *world) {
    no_gravity(world);
    p2_body_id fan = add_ball(world, 0, 0, 0.1), crate = add_crate(world, 5, 0);
    p2_field_def_t wind = fluid(0, 2);
    wind.flow = p2_vec2(5, 0);
    add_field(world, fan, disc(50), wind);
    add_joint(world, joint_at_body(world, P2_JOINT_WELD, NO_BODY, fan));
    step(world, 60);
    assert_percent(p2_body_velocity(world, crate).x, 5 * (1 - exp(-2)), 1);
}

/* The pulls, of 1 and 2 m/s^2 on 1 and 3 kg, would be 1 N and 6 N. */
static void two_pulls_that_disagree_act_as_their_mean(p2_world_t *world) {
    no_gravity(world);
    p2_body_id light = add_crate(world, 0, 0), heavy = add_crate(world, 10, 0);
    set_mass(world, heavy, 3);
    add_field(world, light, disc(30), magnet(2)), add_field(world, heavy, disc(30), magnet(1));
    step(world, 60);
    assert_vec(momentum_of(world, light), 3.5, 0, 1e-3);
    assert_vec(momentum_of(world, heavy), -3.5, 0, 1e-3);
}

/* The boat is in the tank's water, and the tank is in the boat's pull, which has a reaction of its own. */
static void a_magnet_that_floats_in_a_tank_is_borne_in_full(p2_world_t *world) {
    no_sleep(world);
    p2_body_id tank = add_box(world, P2_BODY_DYNAMIC, 0, -3, 10, 1), boat = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 1);
    p2_geometry_t water = p2_box(10, 3);
    water.center = p2_vec2(0, 1.5f);
    add_field(world, tank, water, fluid(2, 4)), add_field(world, boat, disc(20), magnet(0.1));
    p2_joint_id stand = add_joint(world, joint_at_body(world, P2_JOINT_WELD, NO_BODY, tank));
    step(world, 600);
    assert_percent(state_of(world, stand).force.y, 12 * GRAVITY, 0.5);
}

/* The ghost falls through the planet's middle again and again, where the pull changes much within a step. */
static void a_pass_through_the_centre_keeps_momentum(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id carrier = add_ball(world, 0, 0, 3), ghost = add_crate(world, 0.5 + 0.2 * variant, 0.1);
    EDIT_SHAPE(world, shape_of(world, carrier), edited.group = -1);
    EDIT_SHAPE(world, shape_of(world, ghost), edited.group = -1);
    add_field(world, carrier, disc(1000), planet(1.5, 2));
    for (int i = 0; i < 600; i++) {
        step(world, 1);
        assert_vec(p2_add(momentum_of(world, carrier), momentum_of(world, ghost)), 0, 0, 0.01);
    }
}

/* With G = 1. */
static p2_body_id add_planet(p2_world_t *world, double x, double radius, double mass) {
    p2_body_id body = add_ball(world, x, 0, radius);
    set_mass(world, body, mass);
    p2_field_def_t field = planet(radius, 2);
    field.pull = (float)(mass / (radius * radius));
    add_field(world, body, disc(100), field);
    return body;
}

static void planets_that_touch_keep_their_angular_momentum(p2_world_t *world) {
    const double spin = 0.4;
    no_gravity(world);
    p2_body_id a = add_planet(world, -1.5, 4, 300), b = add_planet(world, 4.5, 2, 100);
    EDIT_BODY(world, a, edited.velocity.y = -1.5 * spin, edited.angular_velocity = spin);
    EDIT_BODY(world, b, edited.velocity.y = 4.5 * spin, edited.angular_velocity = spin);
    double before = angular_momentum_of(world, a) + angular_momentum_of(world, b);
    step(world, 900);
    assert_percent(angular_momentum_of(world, a) + angular_momentum_of(world, b), before, 0.5);
}

/* No field holds the crates to the ends of the cradle, only its spin. */
static void a_spinning_station_keeps_its_angular_momentum(p2_world_t *world) {
    const double spin = 1;
    no_gravity(world);
    p2_body_id bodies[] = {add_body(world, P2_BODY_DYNAMIC, 0, 0), add_crate(world, -4, 0), add_crate(world, 4, 0)};
    double before = 0, after = 0;
    for (int i = 1; i < 3; i++) {
        p2_geometry_t floor = p2_box(1, 4);
        floor.center.x = i == 1 ? -5 : 5;
        add_shape(world, bodies[0], floor);
    }
    for (int i = 0; i < 3; i++) {
        double x = p2_body_position(world, bodies[i]).x;
        EDIT_BODY(world, bodies[i], edited.velocity = p2_vec2(0, spin * x), edited.angular_velocity = spin);
        before += angular_momentum_of(world, bodies[i]);
    }
    step(world, 1800);
    for (int i = 0; i < 3; i++) after += angular_momentum_of(world, bodies[i]);
    assert_percent(after, before, 0.5);
}

/* The older of the two is the contact's side a. */
static void a_ship_comes_to_rest_on_a_dynamic_planet(p2_world_t *world, int is_ship_older) {
    no_gravity(world);
    if (!is_ship_older) add_planet(world, 0, 4, 150);
    p2_body_id ship = add_box(world, P2_BODY_DYNAMIC, 0.02, 4.2, 0.6, 0.4);
    if (is_ship_older) add_planet(world, 0, 4, 150);
    step(world, 600);
    assert_false(p2_body_is_awake(world, ship));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_magnet_on_a_rope_bears_what_it_holds),
        VARIANT_TEST(a_ship_and_what_its_beam_moves_keep_their_momenta, 3),
        WORLD_TEST(a_tank_weighs_what_floats_in_it),
        WORLD_TEST(a_light_carrier_is_not_thrown_by_its_own_drag),
        WORLD_TEST(a_field_can_do_without_a_reaction),
        VARIANT_TEST(a_magnet_with_drag_does_not_drive_itself, 3),
        WORLD_TEST(what_sleeps_in_a_field_still_bears_on_its_carrier),
        VARIANT_TEST(a_sleeping_magnet_falls_when_it_loses_its_hold, 3),
        WORLD_TEST(a_field_that_misses_the_carrier_is_no_reaction),
        WORLD_TEST(a_light_fan_blows_as_hard_as_any),
        WORLD_TEST(two_pulls_that_disagree_act_as_their_mean),
        WORLD_TEST(a_magnet_that_floats_in_a_tank_is_borne_in_full),
        VARIANT_TEST(a_pass_through_the_centre_keeps_momentum, 3),
        WORLD_TEST(planets_that_touch_keep_their_angular_momentum),
        WORLD_TEST(a_spinning_station_keeps_its_angular_momentum),
        VARIANT_TEST(a_ship_comes_to_rest_on_a_dynamic_planet, 2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
