/* Nothing dynamic moves a character with no mass, yet it forces nothing either. */
#include "player.h"

/* The beam slides up and down only, so it is a wall to what comes from the side. */
static void its_ground_does_not_carry_it_through_a_body(rig_t *rig, int variant) {
    double speed = variant / FIGURES ? 4 : 1;
    p2_body_id platform = add_mover(rig, 0, -0.1, 30, 0.2), beam = block(rig, 3, 1, 3, 0.3, 100);
    p2_joint_def_t def = joint_def(rig, P2_JOINT_PRISMATIC, NO_BODY, beam, p2_point(3, 1), p2_point(3, 1));
    def.axis = p2_vec2(0, 1), def.flags = P2_JOINT_MOTOR;
    add_joint(rig->world, def);
    set_velocity(rig, platform, speed, 0);
    player_t player = add_player(rig, 0, 0, variant & CAPSULE);
    play(rig, &player, 2);
    assert_near(position_of(rig, player.body).x + HALF_WIDTH, 1.5, 2 * SKIN);
}

/* A crate falls 5 m on the far half, which whips the planks up under its feet. */
static void it_does_not_tear_a_bridge(rig_t *rig, int variant) {
    enum { PLANKS = 12 };
    p2_body_id last = NO_BODY;
    p2_point_t end = ORIGIN;
    for (int i = 1; i <= PLANKS; i++) {
        p2_point_t start = end;
        end = p2_point(8.0 * i / PLANKS, -0.6 * sin(PI * i / PLANKS));
        p2_body_id plank = bar(rig, start, end, 0.07, 4);
        hinge(rig, last, plank, start), last = plank;
    }
    hinge(rig, NO_BODY, last, end);
    block(rig, 1.3 + 0.4 * (variant % 4), 10, 0.8, 0.8, 40);
    player_t player = add_player(rig, 5 + 0.5 * floor(variant / 4.0), -0.2, 0);
    for (int i = steps_in(rig, 2); i > 0; i--) play(rig, &player, rig->dt), assert_below(widest_gap(rig), 0.02);
}

/* It falls past a ball that lies against a wall, and grazes it. The ball is left no faster than the fall. */
static void a_jammed_ball_is_not_fired(rig_t *rig, int variant) {
    ground(rig), block(rig, -1, 3, 2, 6, FIXED);
    p2_body_id ball = disc(rig, 0.4, 0.4, 0.4, 20);
    block(rig, 0.85, 1.25, 0.8, 0.8, 30);
    player_t player = add_player(rig, 1.35 + 0.02 * variant, 1.75, CAPSULE);
    for (int i = steps_in(rig, 1.5); i > 0; i--) {
        play(rig, &player, rig->dt);
        assert_below(speed_of(rig, ball), sqrt(2 * GRAVITY * 1.75));
    }
}

/* Seen from above, a bullet of 20 g at 120 m/s grazes it as it walks. */
static void a_bullet_does_not_move_it(rig_t *rig, int variant) {
    no_gravity(rig->world);
    block(rig, 0.7, 0, 0.3, 20, FIXED);
    player_t player = add_top_down_player(rig, 0, 0, CAPSULE);
    p2_shape_id shape;
    p2_geometry_t circle = p2_circle(p2_vec2(0, 0), 0.35f);
    assert_ok(p2_body_shapes(rig->world, player.body, &shape, 1, &(int32_t){0}));
    assert_ok(p2_shape_set_geometry(rig->world, shape, &circle));
    player.stick.y = 5;
    set_velocity(rig, disc(rig, -0.45 - 0.25 * (variant % 8), 0.02 * floor(variant / 8.0) - 0.38, 0.03, 0.02), 120, 0);
    play(rig, &player, 0.15);
    assert_below(player.longest_move, 5 * rig->dt + SKIN);
}

/* Seen from above, it rubs along a car that slides by a wall, and then heads into it by a few degrees. */
static void rubbing_along_a_car_does_not_press_it_into_a_wall(rig_t *rig, int variant) {
    double angle = (1 + variant) * DEGREE;
    no_gravity(rig->world);
    block(rig, 0, -1.4, 60, 1, FIXED);
    p2_body_id car = block(rig, 0, 0, 4, 1.8, 1200);
    set_velocity(rig, car, 2.3, 0);
    player_t player = add_top_down_player(rig, -0.5, 0.92, CAPSULE);
    for (int i = 0; i < steps_in(rig, 1.5); i++) {
        player.stick = i < 20 ? p2_point(-1, -4.8) : p2_point(5 * cos(angle), -5 * sin(angle));
        assert_ok(p2_body_apply_force(rig->world, car, p2_scale(p2_vec2(1500, 400), (float)rig->metre)));
        play(rig, &player, rig->dt);
        assert_above(position_of(rig, car).y, -0.02);
    }
}

/* It jumps at 8 m/s with a rider, under the end of a deck that hangs from a hinge. */
static void its_jump_does_not_shoot_a_rider_out_from_under_a_deck(rig_t *rig, int variant) {
    double x = 0.8 + 0.1 * floor(variant / 4.0);
    ground(rig);
    hinge(rig, NO_BODY, block(rig, x, 3.6, 2, 0.2, 100), p2_point(x, 4.9));
    player_t players[] = {add_player(rig, 0, 0, variant & CAPSULE),
                          add_player(rig, 0, HEIGHT + SKIN, variant % BUILDS)};
    play_together(rig, players, 2, 0.3);
    players[0].jump = 8;
    play_together(rig, players, 2, 0.6);
    assert_below(fmax(players[1].fastest, -players[1].slowest), 8);
}

/* The other has a mass, and rides a deck at 3 m/s toward where it hangs in a jump. */
static void it_is_a_wall_to_one_who_is_carried_at_it(rig_t *rig, int variant) {
    set_velocity(rig, add_mover(rig, 0, -0.1, 2, 0.2), 3, 0);
    player_t players[2] = {add_player(rig, 0, 0, variant | MASSIVE)};
    play(rig, players, 0.2);
    players[1] = add_player(rig, position_of(rig, players[0].body).x + 0.8, 0.1, variant);
    players[1].jump = 4;
    for (int i = steps_in(rig, 0.5); i > 0; i--) {
        play_together(rig, players, 2, rig->dt);
        assert_above(position_of(rig, players[1].body).x - position_of(rig, players[0].body).x, 2 * HALF_WIDTH - SKIN);
    }
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(its_ground_does_not_carry_it_through_a_body, 2 * FIGURES, EVERY_SETTING),
        RIG_TEST(it_does_not_tear_a_bridge, 16, STANDARD | IN_PIXELS),
        RIG_TEST(a_jammed_ball_is_not_fired, 24, STANDARD | IN_PIXELS),
        RIG_TEST(a_bullet_does_not_move_it, 8 * 38, STANDARD),
        RIG_TEST(rubbing_along_a_car_does_not_press_it_into_a_wall, 6, STANDARD | IN_PIXELS),
        RIG_TEST(its_jump_does_not_shoot_a_rider_out_from_under_a_deck, 6 * BUILDS, STANDARD | IN_PIXELS),
        RIG_TEST(it_is_a_wall_to_one_who_is_carried_at_it, FIGURES, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
