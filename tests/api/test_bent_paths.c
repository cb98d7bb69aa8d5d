/* A bounce or a blow bends a body's path within a step. What counts is the path, not the line between its ends. */
#include "random_geometry.h"
#include "tally.h"

/* It starts at (-2, 2) and meets the ground at the origin, halfway through the step. */
static p2_body_id ricochet(p2_world_t *world, double restitution) {
    no_gravity(world);
    set_material(world, add_ground(world), 0, restitution);
    p2_body_id ball = add_ball(world, -2, 2.05, 0.05);
    set_material(world, ball, 0, restitution);
    add_body_flags(world, ball, P2_BODY_BULLET);
    launch(world, ball, 4 / DT, -4 / DT);
    return ball;
}

static p2_body_id add_obstacle(p2_world_t *world, p2_body_type_t type, double x, double y, double width,
                               double height) {
    p2_body_id obstacle = add_box(world, type, x, y, width, height);
    set_material(world, obstacle, 0, 0);
    return obstacle;
}

/* The obstacle lies halfway between the path's ends. */
static void a_ricochet_passes_under_an_obstacle(p2_world_t *world, int variant) {
    double restitution = 0.5 * (variant % 3);
    p2_body_id ball = ricochet(world, restitution);
    add_obstacle(world, variant / 3, 0, 1.05 + restitution, 0.3, 0.3);
    step(world, 1);
    assert_point(p2_body_position(world, ball), 2, 0.05 + 2 * restitution, 0.01);
    assert_vec(p2_body_velocity(world, ball), 4 / DT, 4 * restitution / DT, 0.01);
}

/* It ends on the surface, to within the overlap that is allowed. */
static void a_dead_impact_keeps_the_travel_along_the_surface(p2_world_t *world, int variant) {
    no_gravity(world);
    set_material(world, add_ground(world), 0, 0);
    p2_body_id ball = add_ball(world, 0, 1 + 0.17 * variant, 0.02);
    launch(world, ball, 2 / DT, -7 / DT);
    step(world, 1);
    assert_point(p2_body_position(world, ball), 2, 0.02, 0.002);
}

/* The plate is above the way out, and neither the way in nor the line between the ends comes near it. */
static void a_ricochet_hits_what_is_on_its_way_out(p2_world_t *world, int type) {
    p2_body_id ball = ricochet(world, 1);
    add_obstacle(world, type, 1, 1.05, 1, 0.02);
    step(world, 1);
    assert_between(p2_body_position(world, ball).y, 0, 1);
}

/* The target is on the ball's first path, but under the floor, which is thin. */
static void what_is_behind_a_wall_is_not_hit(p2_world_t *world, int variant) {
    no_gravity(world);
    double restitution = 0.5 * (variant % 3);
    add_obstacle(world, P2_BODY_STATIC, 0, -0.05, 20, 0.1);
    p2_body_id target = add_circle(world, variant / 3, 1.2, -0.3, 0.15), ball = add_ball(world, -1, 0.3, 0.05);
    set_material(world, ball, 0, restitution);
    launch(world, ball, 4 / DT, -1 / DT);
    step(world, 1);
    assert_point(p2_body_position(world, ball), 3, 0.05 + 0.75 * restitution, 0.01);
    assert_vec(p2_body_velocity(world, target), 0, 0, 1e-6);
}

/* The ball would reach both within one sub-step. The farther one is slanted. */
static void the_nearer_of_two_plates_is_the_one_that_is_hit(p2_world_t *world, int variant) {
    no_gravity(world);
    for (int i = 0; i < 2; i++) {
        bool is_nearer = i == variant % 2;
        p2_body_id plate =
            add_obstacle(world, variant < 2 ? P2_BODY_STATIC : P2_BODY_DYNAMIC, is_nearer ? 2.1 : 2.4, 0, 0.02, 0.4);
        assert_ok(p2_body_set_pose(world, plate, p2_body_position(world, plate), is_nearer ? 0 : 0.7f));
        if (variant >= 2) set_mass(world, plate, 1e4);
    }
    p2_body_id ball = add_ball(world, 0, 0, 0.05);
    set_material(world, ball, 0, 1);
    add_body_flags(world, ball, P2_BODY_BULLET);
    launch(world, ball, 4 / DT, 0);
    step(world, 1);
    assert_point(p2_body_position(world, ball), 2 * 2.04 - 4, 0, 0.01);
}

static void a_sensor_sees_a_ball_dip_into_it_and_bounce_out(p2_world_t *world, int type) {
    ricochet(world, 1);
    add_shape_flags(world, add_box(world, type, 0, 0.5, 4, 0.02), P2_SHAPE_SENSOR);
    assert_one_sensor_overlap(tally_steps(world, 5));
}

static void a_sensor_sees_a_ricochet_on_its_way_out(p2_world_t *world, int type) {
    p2_body_id ball = ricochet(world, 1);
    add_shape_flags(world, add_box(world, type, 1, 1.05, 0.02, 0.5), P2_SHAPE_SENSOR);
    assert_one_sensor_overlap(tally_steps(world, 5));
    assert_point(p2_body_position(world, ball), 18, 18.05, 0.05);
}

static void a_sensor_between_the_ends_of_a_ricochet_sees_nothing(p2_world_t *world, int type) {
    ricochet(world, 1);
    add_shape_flags(world, add_box(world, type, 0, 2.05, 0.3, 0.3), P2_SHAPE_SENSOR);
    assert_int_equal(tally_steps(world, 5).total, 0);
}

/* The second bounce is off the ceiling, at (1, 1). */
static void a_sensor_follows_a_second_bounce(p2_world_t *world, int on_path) {
    p2_body_id ball = ricochet(world, 1);
    set_material(world, add_box(world, P2_BODY_STATIC, 2.5, 1.15, 4, 0.1), 0, 1);
    add_sensor(world, on_path ? 1.5 : 1, on_path ? 0.55 : 0.2, 0.02, 0.2);
    tally_t tally = tally_steps(world, 1);
    assert_point(p2_body_position(world, ball), 2, 0.05, 0.01);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_BEGIN], on_path);
}

/* A ball that is at rest when the step begins is sent 3 m within it. The sensor is either's. */
static void a_sensor_sees_a_ball_that_a_blow_sends_through_it(p2_world_t *world, int rides) {
    no_gravity(world);
    p2_body_id cue = add_ball(world, -1.2, 0, 0.1), ball = add_ball(world, 0, 0, 0.1);
    set_material(world, cue, 0, 1);
    launch(world, cue, 4 / DT, 0);
    if (rides) {
        p2_shape_def_t def = p2_shape_def();
        def.flags = P2_SHAPE_SENSOR, def.density = 0, def.mask = 2;
        p2_geometry_t feeler = p2_circle(p2_vec2(0, 0.5f), 0.1f);
        assert_ok(p2_shape_create(world, ball, &def, &feeler, NULL));
        EDIT_SHAPE(world, shape_of(world, add_box(world, P2_BODY_STATIC, 2, 0.5, 0.02, 0.2)), edited.category = 2);
        add_body_flags(world, cue, P2_BODY_BULLET);
    } else add_sensor(world, 2, 0, 0.02, 0.2);
    tally_t tally = tally_steps(world, 1);
    assert_point(p2_body_position(world, ball), 3, 0, 0.01);
    step(world, 1);
    tally_events(world, &tally);
    assert_one_sensor_overlap(tally);
}

static void none_of_a_volley_slips_past_a_sensor(p2_world_t *world) {
    enum { PELLETS = 300 };
    no_gravity(world);
    set_material(world, add_box(world, P2_BODY_STATIC, 0, -0.5, 4000, 1), 0, 1);
    for (int i = 0; i < PELLETS; i++) {
        p2_body_id pellet = add_ball(world, 6 * i - 2, 2.05, 0.05);
        set_material(world, pellet, 0, 1);
        launch(world, pellet, 4 / DT, -4 / DT);
        add_sensor(world, 6 * i + 1.5, 1.55, 0.02, 0.2);
    }
    tally_t tally = tally_steps(world, 5);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_BEGIN], PELLETS);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_END], PELLETS);
}

/* Returns where a shot among random plates is after DT, and counts its hits. */
static p2_point_t shoot_among_plates(uint64_t seed, int steps, int *hits) {
    p2_world_t *world;
    assert_ok(p2_world_create(NULL, &world));
    no_gravity(world);
    random_t random = {seed};
    for (int i = 0; i < 14; i++) {
        p2_rot_t side = p2_rot(random_between(&random, 0, 6.28f));
        float distance = random_between(&random, 1.2f, 4);
        p2_body_id plate = add_obstacle(world, P2_BODY_STATIC, distance * side.c, distance * side.s, 1.2, 0.05);
        assert_ok(p2_body_set_pose(world, plate, p2_body_position(world, plate), random_between(&random, 0, 3.14f)));
    }
    p2_body_id ball = add_ball(world, 0, 0, 0.04);
    set_material(world, ball, 0, 0.5 * (double)(seed % 3));
    add_shape_flags(world, ball, P2_SHAPE_HIT_EVENTS);
    launch(world, ball, random_between(&random, 100, 400), 0);
    tally_t tally = {0};
    for (int i = 0; i < steps; i++) {
        assert_ok(p2_world_step(world, (float)DT / (float)steps));
        tally_events(world, &tally);
    }
    *hits = tally.count[P2_EVENT_HIT];
    p2_point_t end = p2_body_position(world, ball);
    assert_finite(end.x + end.y);
    p2_world_destroy(world);
    return end;
}

/* In the short steps the ball moves under its own width. The few that differ graze a corner or hit a crevice. */
static void a_shot_among_plates_ends_where_a_hundred_short_steps_do(void **state) {
    (void)state;
    int bounced = 0, astray = 0;
    for (uint64_t seed = 0; seed < 900; seed++) {
        int hits;
        p2_point_t end = shoot_among_plates(seed, 1, &hits), expected = shoot_among_plates(seed, 100, &hits);
        bounced += hits > 0;
        astray += distance_between(end, expected) > 0.15;
    }
    assert_between(bounced, 250, 900);
    assert_between(astray, 0, 0.02 * bounced);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_ricochet_passes_under_an_obstacle, 9),
        VARIANT_TEST(a_dead_impact_keeps_the_travel_along_the_surface, 6),
        VARIANT_TEST(a_ricochet_hits_what_is_on_its_way_out, 3),
        VARIANT_TEST(what_is_behind_a_wall_is_not_hit, 9),
        VARIANT_TEST(the_nearer_of_two_plates_is_the_one_that_is_hit, 4),
        VARIANT_TEST(a_sensor_sees_a_ball_dip_into_it_and_bounce_out, 3),
        VARIANT_TEST(a_sensor_sees_a_ricochet_on_its_way_out, 3),
        VARIANT_TEST(a_sensor_between_the_ends_of_a_ricochet_sees_nothing, 3),
        VARIANT_TEST(a_sensor_follows_a_second_bounce, 2),
        VARIANT_TEST(a_sensor_sees_a_ball_that_a_blow_sends_through_it, 2),
        WORLD_TEST(none_of_a_volley_slips_past_a_sensor),
        cmocka_unit_test(a_shot_among_plates_ends_where_a_hundred_short_steps_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
