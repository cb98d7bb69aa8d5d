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

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(its_ground_does_not_carry_it_through_a_body, 2 * FIGURES, EVERY_SETTING),
        RIG_TEST(it_does_not_tear_a_bridge, 16, STANDARD | IN_PIXELS),
        RIG_TEST(a_jammed_ball_is_not_fired, 24, STANDARD | IN_PIXELS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
