/* A character pushes with a limited force, steadily, at every rate and in every unit. */
#include "player.h"

/* Friction holds back 6 N a kilogram, so a push of 100 N keeps up to 16 kg going. */
static void crates_keep_pace_and_never_outrun_it(rig_t *rig, int variant) {
    static const double masses[] = {0.05, 2, 9};
    int count = variant / BUILDS % 2 ? 3 : 1;
    ground(rig);
    for (int i = 0; i < count; i++) block(rig, 1.5 + 1.1 * i, 0.5, 1, 1, masses[variant / BUILDS / 2] / count);
    player_t player = add_player(rig, 0, 0, variant);
    player.stick.x = 2.5;
    for (int i = steps_in(rig, 2.5); i > 0; i--) play(rig, &player, rig->dt), assert_below(top_speed(rig), 2.5 * 1.1);
    play(rig, &player, 1);
    assert_percent(player.slowest, 2.5, 1);
    assert_percent(player.fastest, 2.5, 1);
    assert_between(position_of(rig, rig->bodies[0]).x - position_of(rig, player.body).x - 0.5 - HALF_WIDTH, -0.005,
                   2 * SKIN);
    assert_true(player_state(rig, &player).flags & P2_CHARACTER_WALL);
}

static void a_crate_gains_speed_by_the_push_less_its_friction(rig_t *rig, int variant) {
    double mass = variant & 2 ? 12 : 6;
    ground(rig);
    p2_body_id crate = block(rig, 0.5 + HALF_WIDTH + SKIN, 0.5, 1, 1, mass);
    player_t player = add_player(rig, 0, 0, variant & CAPSULE);
    player.stick.x = 20;
    play(rig, &player, 1);
    assert_percent(velocity_of(rig, crate).x, PUSH_FORCE / mass - FRICTION * GRAVITY, 2);
}

static void a_crate_that_friction_holds_does_not_creep(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id crate = block(rig, 1, 0.5, 1, 1, variant & MASSIVE ? 300 : 18);
    player_t player = add_player(rig, 0, 0, variant);
    player.stick.x = 2;
    play(rig, &player, 2);
    double x = position_of(rig, crate).x;
    play(rig, &player, 3);
    assert_near(position_of(rig, crate).x, x, 0.002);
    assert_below(player.longest_move, 1e-3);
}

static void it_stops_with_a_crate_that_meets_a_wall(rig_t *rig, int variant) {
    ground(rig), block(rig, 8.05, 3, 0.1, 6, FIXED);
    p2_body_id crate = block(rig, 1, 0.5, 1, 1, 1);
    player_t player = add_player(rig, 0, 0, variant);
    player.stick.x = variant < BUILDS ? 4 : 12;
    play(rig, &player, 3);
    assert_near(position_of(rig, crate).x, 7.5, 0.01);
    assert_between(position_of(rig, player.body).x, 7 - HALF_WIDTH - 2 * SKIN, 7 - HALF_WIDTH + 0.01);
}

static void it_pushes_up_and_down_slopes(rig_t *rig, int variant) {
    double angle = (variant < BUILDS ? 20 : -20) * DEGREE, c = cos(angle), s = sin(angle);
    add_path(rig, (p2_point_t[]){{-5 * c, -5 * s}, {40 * c, 40 * s}}, 2);
    p2_body_id crate = block(rig, 2 * c - 0.5 * s, 2 * s + 0.5 * c, 1, 1, 3);
    EDIT_BODY(rig->world, crate, edited.angle = (float)angle);
    player_t player = add_player(rig, 0, 0.2, variant);
    player.stick.x = 2;
    play(rig, &player, 2.5), play(rig, &player, 1);
    assert_percent(player.slowest, 2, 2);
    assert_int_equal(player.steps_in_air, 0);
    assert_near(p2_body_angle(rig->world, crate), angle, 0.01);
}

/* A push through the centre of mass would never turn it. */
static void it_turns_a_turnstile(rig_t *rig, int variant) {
    no_gravity(rig->world);
    hinge(rig, NO_BODY, block(rig, 0, 0, 0.1, 4, 5), ORIGIN);
    player_t player = add_top_down_player(rig, -2, 0.5, variant);
    player.stick.x = 2;
    play(rig, &player, 3);
    assert_above(position_of(rig, player.body).x, 2);
}

/* 100 N brings 1 kg to 5 m/s in 0.06 s. */
static void a_light_crate_on_its_head_does_not_end_a_jump(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id crate = block(rig, 0, HEIGHT + 0.3, 0.5, 0.5, 1);
    player_t player = add_player(rig, 0, 0, variant);
    play(rig, &player, 1);
    player.jump = 5;
    double highest = 0;
    for (int i = steps_in(rig, 1); i > 0; i--) {
        play(rig, &player, rig->dt);
        highest = fmax(highest, player.highest);
        assert_below(velocity_of(rig, crate).y, 5.05);
    }
    assert_percent(highest, 25 / (2 * GRAVITY), 15);
}

static void a_fixed_dynamic_ceiling_ends_a_jump(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id beam = block(rig, 0, HEIGHT + 0.3, 4, 0.2, 5);
    add_joint(rig->world,
              joint_def(rig, P2_JOINT_WELD, NO_BODY, beam, p2_point(0, HEIGHT + 0.3), p2_point(0, HEIGHT + 0.3)));
    player_t player = add_player(rig, 0, 0, variant);
    play(rig, &player, 0.2);
    player.jump = 8;
    play(rig, &player, 0.1 + sqrt(2 * 0.2 / GRAVITY) + 2 * rig->dt);
    assert_below(player.highest, 0.205);
    assert_true(player_state(rig, &player).flags & P2_CHARACTER_GROUNDED);
}

/* Up four stairs of 25 cm. */
static void what_is_welded_on_climbs_stairs_with_it(rig_t *rig, int variant) {
    ground(rig);
    for (int i = 0; i < 4; i++) block(rig, 12 + i, 0.125 + 0.25 * i, 20, 0.25, FIXED);
    player_t player = add_player(rig, 0, SKIN, variant);
    p2_body_id sword = block(rig, 0.7, 1.2, 0.6, 0.1, 1);
    p2_joint_id grip = add_joint(
        rig->world, joint_def(rig, P2_JOINT_WELD, player.body, sword, p2_point(0.4, 1.2), p2_point(0.4, 1.2)));
    player.stick.x = 3;
    for (int i = steps_in(rig, 2); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(gap_in(rig, grip), SKIN);
    }
    assert_near(position_of(rig, player.body).y, 1, 2 * SKIN);
}

/* Each has one shape. */
static double depth_between(const rig_t *rig, p2_body_id a, p2_body_id b) {
    p2_body_id bodies[] = {a, b};
    p2_geometry_t geometries[2];
    for (int i = 0; i < 2; i++) {
        p2_shape_id shape;
        int32_t count;
        assert_ok(p2_body_shapes(rig->world, bodies[i], &shape, 1, &count));
        assert_ok(p2_shape_get_geometry(rig->world, shape, &geometries[i], sizeof geometries[i], NULL, 0, NULL));
    }
    p2_manifold_t manifold;
    assert_ok(p2_collide(&geometries[0], p2_body_transform(rig->world, a), &geometries[1],
                         p2_body_transform(rig->world, b), &manifold, sizeof manifold));
    return manifold.penetration / rig->metre;
}

/* A plank leans over as the character walks into it, and comes down on its side or its head. It starts 2 cm in, as one
 * does that has turned faster than was foreseen. */
static void a_plank_does_not_fall_through_it(rig_t *rig, int variant) {
    ground(rig);
    player_t player = add_player(rig, 0, SKIN, variant % BUILDS);
    int lean = variant / BUILDS;
    p2_point_t foot = {1.1 + 0.1 * lean, 0.05}, tip = {HALF_WIDTH + 0.03, 1.1};
    p2_body_id plank = bar(rig, foot, tip, 0.05, 30);
    player.stick.x = 1;
    for (int i = steps_in(rig, 1); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(depth_between(rig, player.body, plank), 0.03);
    }
}

/* It starts 2 m under the ground, and comes out beside or under a crate. */
static void leaping_out_of_the_ground_throws_nothing(rig_t *rig, int variant) {
    block(rig, 0, -4, 30, 8, FIXED);
    player_t player = add_player(rig, 0, -2, variant % BUILDS);
    int place = variant / BUILDS;
    p2_body_id crate = block(rig, 0.1 + 0.15 * place, 0.15, 0.3, 0.3, 1);
    for (int i = steps_in(rig, 1); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(speed_of(rig, crate), sqrt(2 * GRAVITY * HEIGHT));
    }
    assert_above(position_of(rig, player.body).y, 0);
}

/* It runs into a stack of light crates and jumps as they tip. A wall gives no height, whichever way it leans. */
static void tipping_crates_do_not_speed_a_jump(rig_t *rig, int variant) {
    ground(rig);
    for (int i = 0; i < 13; i++) block(rig, i % 2 * 0.45, 0.2 + floor(i / 2.0) * 0.4, 0.4, 0.4, 2);
    player_t player = add_player(rig, -3, 0, variant & CAPSULE);
    player.stick.x = 3;
    play(rig, &player, 0.7 + 0.05 * floor(variant / 2.0));
    player.jump = 5;
    for (int i = steps_in(rig, 0.4); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(player_state(rig, &player).velocity.y / rig->metre, 5.001);
    }
}

/* A platform of 6 t drifts up at 2 m/s, and meets it as it falls. It weighs nothing. */
static void landing_does_not_stop_what_rises(rig_t *rig, int variant) {
    no_gravity(rig->world);
    p2_body_id platform = block(rig, 0, -1, 12, 2, 6000);
    set_velocity(rig, platform, 0, 2);
    player_t player = add_player(rig, 0, 0.05 + 0.073 * floor(variant / 2.0), variant & CAPSULE);
    play(rig, &player, 1);
    assert_percent(velocity_of(rig, platform).y, 2, 0.1);
    assert_near(position_of(rig, player.body).y, 2 + SKIN, SKIN);
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(crates_keep_pace_and_never_outrun_it, 6 * BUILDS, EVERY_SETTING),
        RIG_TEST(a_crate_gains_speed_by_the_push_less_its_friction, 4, EVERY_SETTING),
        RIG_TEST(a_crate_that_friction_holds_does_not_creep, BUILDS, EVERY_SETTING),
        RIG_TEST(it_stops_with_a_crate_that_meets_a_wall, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(it_pushes_up_and_down_slopes, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(it_turns_a_turnstile, BUILDS, EVERY_SETTING),
        RIG_TEST(a_light_crate_on_its_head_does_not_end_a_jump, BUILDS, EVERY_SETTING),
        RIG_TEST(what_is_welded_on_climbs_stairs_with_it, BUILDS, FEW_SETTINGS),
        RIG_TEST(a_plank_does_not_fall_through_it, 4 * BUILDS, FEW_SETTINGS),
        RIG_TEST(leaping_out_of_the_ground_throws_nothing, 3 * BUILDS, FEW_SETTINGS),
        RIG_TEST(tipping_crates_do_not_speed_a_jump, 6 * FIGURES, FEW_SETTINGS),
        RIG_TEST(landing_does_not_stop_what_rises, 6 * FIGURES, EVERY_SETTING),
        RIG_TEST(a_fixed_dynamic_ceiling_ends_a_jump, BUILDS, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
