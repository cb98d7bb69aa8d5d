/* Fields of gravity, against Kepler's and Galileo's figures. */
#include "zones.h"

/* A circle at r needs v^2 = a r, whatever the law. */
static void an_orbit_holds_for_ten_laps(p2_world_t *world, int variant) {
    const double falloffs[] = {2, 0, 1.3, -1}, falloff = falloffs[variant % 4], r = 15;
    const float steps[] = {1.0f / 20, DT, 1.0f / 240}, dt = steps[variant / 4];
    add_zone(world, disc(100), planet(10, falloff));
    p2_body_id moon = add_ball(world, r, 0, 0.5);
    double speed = sqrt(GRAVITY * pow(10 / r, falloff) * r);
    launch(world, moon, 0, speed);
    if (variant % 3 == 1) EDIT_WORLD(world, edited.integrator = P2_INTEGRATOR_VERLET);
    for (int i = 0; i < (int)(20 * PI * r / speed / (double)dt); i++) {
        assert_ok(p2_world_step(world, dt));
        assert_percent(radius_of(world, moon), r, 0.5);
    }
    assert_point(p2_body_position(world, moon), r, 0, 0.15 * r);
}

static void an_ellipse_keeps_its_energy(p2_world_t *world) {
    add_zone(world, disc(100), planet(10, 2));
    p2_body_id comet = add_ball(world, 30, 0, 0.2);
    launch(world, comet, 0, 3);
    for (int lap = 0; lap < 10; lap++) {
        double farthest = 0;
        for (int i = 0; i < 900; i++) step(world, 1), farthest = max_or_nan(farthest, radius_of(world, comet));
        assert_percent(farthest, 30, 0.5); /* a lap is 14.2 s */
    }
}

static void an_orbit_goes_along_with_its_planet(p2_world_t *world) {
    p2_body_id sun = add_body(world, P2_BODY_KINEMATIC, 0, 0), moon = add_ball(world, 10, 0, 0.5);
    add_field(world, sun, disc(50), planet(10, 2));
    launch(world, sun, 30, 0), launch(world, moon, 30, 10);
    for (int i = 0; i < 1200; i++) {
        step(world, 1);
        assert_percent(distance_between(p2_body_position(world, sun), p2_body_position(world, moon)), 10, 0.5);
    }
}

static void crates_stack_and_sleep_all_round_a_planet(p2_world_t *world) {
    add_circle(world, P2_BODY_STATIC, 0, 0, 10);
    add_zone(world, disc(40), planet(10, 2));
    p2_body_id crates[24];
    for (int i = 0; i < COUNT_OF(crates); i++) {
        int pile = i / 2;
        double angle = pile * PI / 6, r = 10.6 + 1.1 * (i % 2);
        crates[i] = add_crate(world, 0, 0);
        assert_ok(p2_body_set_pose(world, crates[i], p2_point(r * cos(angle), r * sin(angle)), (float)angle));
    }
    step_until_asleep(world);
    for (int i = 0; i < COUNT_OF(crates); i++) assert_near(radius_of(world, crates[i]), 10.5 + i % 2, 0.02);
}

static void fields_add_up_and_turn_with_their_body(p2_world_t *world) {
    p2_field_def_t push = p2_field_def();
    push.acceleration = p2_vec2(3, 0);
    p2_body_id turned = add_body(world, P2_BODY_STATIC, 0, 0), crate = add_crate(world, 0, 0);
    assert_ok(p2_body_set_pose(world, turned, ORIGIN, (float)PI / 2));
    add_zone(world, p2_box(90, 90), push), add_field(world, turned, disc(40), push);
    EDIT_BODY(world, crate, edited.gravity_scale = 2);
    step(world, 60);
    assert_vec(p2_body_velocity(world, crate), 6, 2 * (3 - GRAVITY), 1e-3);
}

static void it_acts_by_the_share_that_is_inside_and_let_in(p2_world_t *world) {
    p2_field_def_t weightless = p2_field_def();
    weightless.flags = P2_FIELD_REPLACES_GRAVITY;
    p2_shape_id zone = add_zone(world, p2_box(20, 90), weightless);
    EDIT_SHAPE(world, zone, edited.mask = 1);
    p2_body_id astride = add_crate(world, 10.25, 0), unseen = add_crate(world, 0, 0), shielded = add_crate(world, 5, 0);
    EDIT_SHAPE(world, shape_of(world, unseen), edited.category = 2);
    p2_shape_id shield = add_shape(world, shielded, disc(2));
    EDIT_SHAPE(world, shield, edited.category = 2);
    step(world, 60);
    assert_vec(p2_body_velocity(world, astride), 0, -0.75 * GRAVITY, 1e-3);
    assert_vec(p2_body_velocity(world, unseen), 0, -GRAVITY, 1e-3);
    assert_vec(p2_body_velocity(world, shielded), 0, 0, 1e-6);
}

/* Continuous collision takes it at each bounce. */
static void a_ball_bounces_on_a_planet_as_under_gravity(p2_world_t *world) {
    add_circle(world, P2_BODY_STATIC, 0, 0, 10);
    add_zone(world, disc(40), planet(10, 0));
    p2_body_id ball = add_ball(world, -20.05, 0, 0.05);
    set_material(world, ball, 0, 1);
    step(world, 1100);
    double highest = 0;
    for (int i = 0; i < 200; i++) step(world, 1), highest = max_or_nan(highest, radius_of(world, ball));
    assert_near(highest, 20.05, 0.1);
}

static void a_magnet_draws_a_body_to_its_centre(p2_world_t *world) {
    p2_field_def_t magnet = planet(2, 2);
    magnet.drag = 2;
    add_zone(world, disc(10), magnet);
    p2_body_id ball = add_ball(world, 4, 0, 0.3);
    step_until_asleep(world);
    assert_below(radius_of(world, ball), 0.01);
}

static void what_falls_through_the_centre_comes_back_as_far_as_it_began(p2_world_t *world, int variant) {
    add_zone(world, disc(1000), planet(3, variant % 3));
    p2_body_id ball = add_ball(world, 8, 0, variant < 3 ? 0.3 : 0.02);
    step(world, 1800);
    double farthest = 0;
    for (int i = 0; i < 600; i++) step(world, 1), farthest = max_or_nan(farthest, radius_of(world, ball));
    assert_percent(farthest, 8, 5);
}

/* Each feels 10 (5 / 40)^2, and circles their middle at 20 m. */
static void two_planets_circle_each_other(p2_world_t *world) {
    p2_body_id planets[] = {add_ball(world, -20, 0, 5), add_ball(world, 20, 0, 5)};
    for (int i = 0; i < 2; i++) {
        add_field(world, planets[i], disc(200), planet(5, 2));
        launch(world, planets[i], 0, (2 * i - 1) * sqrt(20 * GRAVITY / 64));
    }
    for (int i = 0; i < 100; i++) {
        step(world, 60);
        assert_percent(radius_of(world, planets[0]), 20, 0.5);
    }
}

/* It rights itself at sqrt(g (R - h / 2) / (k^2 + h^2 / 4)) radians a second: from 4 to 110 here. It starts 5 cm off
 * its balance, so that its centre is at most 0.05^2 / 2 R too high. */
static void a_plank_rocks_to_rest_on_a_round_planet(p2_world_t *world, int variant) {
    const double radii[] = {1, 3, 10, 50, 500}, radius = radii[variant % 5], rates[] = {30, 60, 144},
                 rate = rates[variant / 5];
    add_zone(world, disc(2 * radius + 5), planet(radius + 0.25, 0));
    add_circle(world, P2_BODY_STATIC, 0, 0, radius);
    p2_body_id plank = add_box(world, P2_BODY_DYNAMIC, 0.05, radius + 0.25, 2, 0.5);
    for (int i = 0; i < 20 * rate; i++) {
        assert_ok(p2_world_step(world, (float)(1 / rate)));
        assert_below(kinetic_energy(world, plank), GRAVITY * (0.05 * 0.05 / (2 * radius) + 0.001));
    }
    assert_false(p2_body_is_awake(world, plank));
}

/* Without friction the roller's spin cannot matter, so the plank tips as on one that is still. */
static void a_plank_tips_alike_however_a_smooth_roller_spins(p2_world_t *world) {
    p2_body_id planks[3];
    for (int i = 0; i < 3; i++) {
        p2_body_id roller = add_circle(world, P2_BODY_KINEMATIC, 10 * i, 0, 1);
        assert_ok(p2_body_set_angular_velocity(world, roller, 3 * (float)(i - 1)));
        planks[i] = add_box(world, P2_BODY_DYNAMIC, 10 * i + 0.05, 1.1, 4, 0.2);
        set_material(world, planks[i], 0, 0);
        set_material(world, roller, 0, 0);
    }
    step(world, 90);
    double still = p2_body_angle(world, planks[1]);
    assert_below(still, -0.1);
    for (int i = 0; i < 3; i += 2) assert_near(p2_body_angle(world, planks[i]), still, -0.1 * still);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(an_orbit_holds_for_ten_laps, 12),
        WORLD_TEST(an_ellipse_keeps_its_energy),
        WORLD_TEST(an_orbit_goes_along_with_its_planet),
        WORLD_TEST(crates_stack_and_sleep_all_round_a_planet),
        VARIANT_TEST(a_plank_rocks_to_rest_on_a_round_planet, 15),
        WORLD_TEST(a_plank_tips_alike_however_a_smooth_roller_spins),
        WORLD_TEST(fields_add_up_and_turn_with_their_body),
        WORLD_TEST(it_acts_by_the_share_that_is_inside_and_let_in),
        WORLD_TEST(a_ball_bounces_on_a_planet_as_under_gravity),
        WORLD_TEST(a_magnet_draws_a_body_to_its_centre),
        VARIANT_TEST(what_falls_through_the_centre_comes_back_as_far_as_it_began, 6),
        WORLD_TEST(two_planets_circle_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
