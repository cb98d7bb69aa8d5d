/* A character that can go no further does not move at all. */
#include "player.h"

static void assert_still(const rig_t *rig, player_t *player) {
    play(rig, player, 0.5);
    assert_below(player->longest_move, 2e-4);
}

static void in_a_corner_from_which_it_can_walk_out(rig_t *rig, int variant) {
    static const double corners[] = {30, 100, 135, 176};
    double half = corners[variant / BUILDS] * DEGREE / 2, turn = 0.4;
    add_path(rig,
             (p2_point_t[]){{-20 * cos(turn + half), -20 * sin(turn + half)},
                            {0, 0},
                            {-20 * cos(turn - half), -20 * sin(turn - half)}},
             3);
    player_t player = add_top_down_player(rig, -6 * cos(turn), -6 * sin(turn) - HEIGHT / 2, variant);
    player.stick = p2_point(9 * cos(turn + 0.01), 9 * sin(turn + 0.01));
    play(rig, &player, 8);
    assert_still(rig, &player);
    p2_point_t stuck = position_of(rig, player.body);
    player.stick = p2_point(-cos(turn), -sin(turn));
    play(rig, &player, 1);
    assert_near(distance_between(position_of(rig, player.body), stuck), 1, 0.01);
}

static void under_a_sloping_ceiling(rig_t *rig, int variant) {
    static const double slopes[] = {4, 30, 47, 80};
    double reach = 4 / tan(slopes[variant / BUILDS] * DEGREE);
    ground(rig);
    add_path(rig, (p2_point_t[]){{reach, 0}, {0, 4}}, 2);
    player_t player = add_player(rig, -1, 0, variant);
    player.stick.x = 8;
    play(rig, &player, 6);
    assert_still(rig, &player);
    assert_int_equal(player.steps_in_air, 0);
}

/* A bowl of radius 6 m reaches the limit of 50 degrees at x = 4.6 m. */
static void at_the_limit_of_a_slope(rig_t *rig, int variant) {
    int facets = variant & 4 ? 100 : 17;
    p2_point_t points[102] = {{-5, 0}};
    for (int i = 0; i <= facets; i++)
        points[i + 1] = p2_point(6 * sin(1.5 * i / facets), 6 - 6 * cos(1.5 * i / facets));
    add_path(rig, points, facets + 2);
    player_t player = add_player(rig, -1, 0, variant);
    player.stick.x = variant & 8 ? 9 : 1;
    play(rig, &player, 7);
    assert_still(rig, &player);
    assert_int_equal(player.steps_in_air, 0);
    assert_near(position_of(rig, player.body).x, 6 * sin(50 * DEGREE) - HALF_WIDTH, 0.3);
}

static void wedged_between_two_boulders(rig_t *rig, int variant) {
    ground(rig);
    for (int side = -1; side <= 1; side += 2)
        add_body_flags(rig->world, disc(rig, 2.1 * side, 2, 2, 5000), P2_BODY_LOCK_ROTATION);
    player_t player = add_player(rig, 0.1, 4, variant);
    play(rig, &player, 3);
    assert_still(rig, &player);
    assert_int_equal(player.steps_in_air, 0);
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(in_a_corner_from_which_it_can_walk_out, 4 * BUILDS, FEW_SETTINGS | AT_240_HZ),
        RIG_TEST(under_a_sloping_ceiling, 4 * BUILDS, FEW_SETTINGS | AT_240_HZ),
        RIG_TEST(at_the_limit_of_a_slope, 4 * BUILDS, FEW_SETTINGS | AT_240_HZ),
        RIG_TEST(wedged_between_two_boulders, BUILDS, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
