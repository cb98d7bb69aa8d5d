/* Characters with each other, and with what they carry. */
#include "player.h"

/* Whichever was made first. */
static void a_tower_paces_a_lift_that_turns_sharply(rig_t *rig, int variant) {
    p2_body_id lift = add_mover(rig, 0, -0.1, 8, 0.2);
    player_t tower[3];
    for (int i = 0; i < 3; i++) {
        int storey = variant < BUILDS ? i : 2 - i;
        tower[storey] = add_player(rig, 0, storey * (HEIGHT + 2 * SKIN), variant);
    }
    play_together(rig, tower, 3, 0.5);
    for (int leg = 0; leg < 6; leg++) {
        set_velocity(rig, lift, leg % 3 ? -2 : 5, leg % 2 ? -7 : 7);
        tower[0].stick.x = leg % 2 ? -3 : 3;
        play_together(rig, tower, 3, 0.5);
        for (int i = 0; i < 3; i++) {
            p2_point_t deck = position_of(rig, lift);
            assert_point(position_of(rig, tower[i].body), deck.x + (leg % 2 ? 0 : 1.5),
                         deck.y + 0.1 + SKIN + i * (HEIGHT + SKIN), 0.01);
            assert_int_equal(tower[i].steps_in_air, 0);
        }
    }
}

static void a_jump_lifts_a_rider_as_far_as_the_ceiling(rig_t *rig, int variant) {
    double room = variant < BUILDS ? 5 : 0.5;
    ground(rig), block(rig, 0, 2 * HEIGHT + 3 * SKIN + room + 1, 9, 2, FIXED);
    player_t pair[] = {add_player(rig, 0, 0, variant), add_player(rig, 0, HEIGHT + SKIN, variant)};
    play_together(rig, pair, 2, 0.3);
    pair[0].jump = 5;
    play_together(rig, pair, 2, 1.5);
    assert_near(pair[0].highest - SKIN, fmin(room, 25 / (2 * GRAVITY)), room < 1 ? SKIN : 5 * rig->dt);
    assert_near(pair[1].highest - pair[0].highest, HEIGHT + SKIN, SKIN);
}

static void those_spawned_on_one_spot_walk_apart_and_then_block_each_other(rig_t *rig, int variant) {
    bool is_top_down = variant & 4;
    double way = variant & 8 ? 1 : -1;
    player_t players[3];
    if (!is_top_down) ground(rig);
    for (int i = 0; i < 3; i++) players[i] = (is_top_down ? add_top_down_player : add_player)(rig, 0, 0, variant);
    play_together(rig, players, 3, 0.3);
    players[0].stick.x = -2 * way, players[2].stick.x = 2 * way;
    play_together(rig, players, 3, 1);
    for (int i = 0; i < 3; i++)
        assert_point(position_of(rig, players[i].body), players[i].stick.x, is_top_down ? 0 : SKIN, 0.03);
    players[0].stick.x *= -1, players[2].stick.x *= -1;
    play_together(rig, players, 3, 2);
    assert_near(way * (position_of(rig, players[2].body).x - position_of(rig, players[0].body).x), 4 * HALF_WIDTH,
                5 * SKIN);
}

static void a_moving_wall_sweeps_a_row_along(rig_t *rig, int variant) {
    ground(rig);
    p2_body_id wall = add_mover(rig, -2, 1, 1, 2);
    player_t row[] = {add_player(rig, 2, 0, variant), add_player(rig, 0, 0, variant), add_player(rig, 1, 0, variant)};
    set_velocity(rig, wall, 1.5, 0);
    play_together(rig, row, 3, 4);
    assert_near(position_of(rig, row[0].body).x, 4.5 + 5 * HALF_WIDTH, 0.1);
}

/* The one behind has a mass or not, and each jumps once as they run the crate into the wall. */
static void a_queue_behind_a_jammed_crate_neither_merges_nor_flies(rig_t *rig, int variant) {
    ground(rig), block(rig, 0.5, 10, 1, 20, FIXED);
    p2_body_id crate = block(rig, -1, 0.5, 0.6, 1, 10);
    player_t pair[] = {add_player(rig, -3.5, 0, MASSIVE), add_player(rig, -4.5, 0, variant & MASSIVE)};
    pair[0].stick.x = pair[1].stick.x = 5;
    for (int i = 0; i < steps_in(rig, 3); i++) {
        if (i == steps_in(rig, 0.2)) pair[0].jump = 4;
        if (i == steps_in(rig, 0.15 + 0.05 * variant)) pair[1].jump = 4;
        play_together(rig, pair, 2, rig->dt);
        p2_point_t a = position_of(rig, pair[0].body), b = position_of(rig, pair[1].body);
        assert_below(fmin(2 * HALF_WIDTH - fabs(a.x - b.x), HEIGHT - fabs(a.y - b.y)), 0.08);
        assert_below(speed_of(rig, crate), 10);
    }
}

static void a_crowd_presses_into_a_corner_and_keeps_its_spacing(rig_t *rig, int variant) {
    enum { COUNT = 8 };
    add_path(rig, (p2_point_t[]){{-20, -1}, {5, -1}, {5, 20}}, 3);
    player_t crowd[COUNT];
    for (int i = 0; i < COUNT; i++) {
        crowd[i] = add_top_down_player(rig, 1.1 * (i % 4), 2.0 * (i >> 2), CAPSULE | (variant || i % 2 ? MASSIVE : 0));
        crowd[i].stick = p2_point(2, -2);
    }
    play_together(rig, crowd, COUNT, 12), play_together(rig, crowd, COUNT, 1);
    for (int i = 0; i < COUNT; i++) {
        assert_below(crowd[i].longest_move / rig->dt, 0.1);
        for (int j = 0; j < i; j++) {
            p2_point_t a = position_of(rig, crowd[i].body), b = position_of(rig, crowd[j].body);
            assert_above(hypot(a.x - b.x, fmax(fabs(a.y - b.y) - 1, 0)), 2 * HALF_WIDTH - 0.02);
        }
    }
}

static void it_drops_through_a_hanging_platform(rig_t *rig, int variant) {
    ground(rig);
    rig->material.one_way = p2_vec2(0, 1);
    p2_body_id deck = block(rig, 0, 2, 4, 0.2, 50);
    rig->material = p2_shape_def();
    for (int x = -2; x <= 2; x += 4) rod(rig, NO_BODY, deck, p2_point(x, 5), p2_point(x, 2));
    player_t player = add_player(rig, 0, 2.1, variant);
    play(rig, &player, variant < BUILDS ? 0.2 : 2);
    assert_ok(p2_body_drop_through(rig->world, player.body));
    play(rig, &player, 1.5);
    assert_near(position_of(rig, player.body).y, SKIN, 0.003);
}

static void it_carries_a_sword_or_a_lantern_up_stairs(rig_t *rig, int variant) {
    ground(rig);
    for (int i = 0; i < 6; i++) block(rig, 12 + 0.5 * i, 0.1 + 0.2 * i, 20, 0.2, FIXED);
    player_t player = add_player(rig, 0, 0, variant);
    p2_point_t hand = {0.25, 1.2};
    bool is_sword = variant < BUILDS;
    p2_joint_id joint = is_sword ? add_joint(rig->world, joint_def(rig, P2_JOINT_WELD, player.body,
                                                                   block(rig, 0.5, 1.2, 0.6, 0.1, 2), hand, hand))
                                 : rod(rig, player.body, disc(rig, 0.25, 0.7, 0.1, 1), hand, p2_point(0.25, 0.7));
    play(rig, &player, 0.1);
    player.stick.x = 3;
    play(rig, &player, 3);
    assert_percent(position_of(rig, player.body).x, 9, 5);
    assert_near(position_of(rig, player.body).y, 1.2 + SKIN, 0.003);
    assert_int_equal(player.steps_in_air, 0);
    assert_near(gap_in(rig, joint), is_sword ? 0 : 0.5, 0.005);
}

/* The rope is 0.7 m long, and the player starts gently. A jerk of 0.25 m in a step would throw it over its anchor. */
static void a_step_up_does_not_fling_what_hangs_from_it(rig_t *rig, int variant) {
    ground(rig);
    block(rig, 7, 0, 10, 0.5, FIXED);
    player_t player = add_player(rig, 0, SKIN, variant);
    p2_body_id lantern = block(rig, 0, 0.8, 0.2, 0.2, 1);
    p2_joint_def_t rope = joint_def(rig, P2_JOINT_DISTANCE, player.body, lantern, p2_point(0, 1.5), p2_point(0, 0.8));
    rope.flags = P2_JOINT_LIMIT;
    add_joint(rig->world, rope);
    for (int i = 1; i <= 40; i++) {
        player.stick.x = fmin(0.05 * i, 1);
        play(rig, &player, 0.1);
        assert_below(position_of(rig, lantern).y, 1.5);
    }
    assert_near(position_of(rig, player.body).y, 0.25 + SKIN, SKIN);
}

/* Over a step of 0.25 m and down again. Neither jumps, so the rider stays on the bearer's head. */
static void a_rider_is_carried_up_and_down_a_step(rig_t *rig, int variant) {
    ground(rig);
    block(rig, 3, 0, 2, 0.5, FIXED);
    player_t pair[] = {add_player(rig, 0, SKIN, variant % BUILDS),
                       add_player(rig, 0, HEIGHT + 2 * SKIN, variant / BUILDS ? MASSIVE : 0)};
    play_together(rig, pair, 2, 0.3);
    for (int i = 1; i <= 50; i++) {
        pair[0].stick.x = fmin(0.1 * i, 1.2);
        play_together(rig, pair, 2, 0.1);
        assert_near(position_of(rig, pair[1].body).y - position_of(rig, pair[0].body).y, HEIGHT + SKIN, 0.05);
    }
    assert_near(position_of(rig, pair[0].body).y, SKIN, SKIN);
    assert_true(position_of(rig, pair[0].body).x > 4.5);
}

int main(void) {
    static const rig_test_t tests[] = {
        RIG_TEST(a_queue_behind_a_jammed_crate_neither_merges_nor_flies, 12, EVERY_SETTING),
        RIG_TEST(a_crowd_presses_into_a_corner_and_keeps_its_spacing, 2, EVERY_SETTING),
        RIG_TEST(it_drops_through_a_hanging_platform, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(a_tower_paces_a_lift_that_turns_sharply, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(a_rider_is_carried_up_and_down_a_step, 2 * BUILDS, FEW_SETTINGS),
        RIG_TEST(a_jump_lifts_a_rider_as_far_as_the_ceiling, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(those_spawned_on_one_spot_walk_apart_and_then_block_each_other, 4 * BUILDS, EVERY_SETTING),
        RIG_TEST(a_moving_wall_sweeps_a_row_along, BUILDS, EVERY_SETTING),
        RIG_TEST(it_carries_a_sword_or_a_lantern_up_stairs, 2 * BUILDS, EVERY_SETTING),
        RIG_TEST(a_step_up_does_not_fling_what_hangs_from_it, BUILDS, EVERY_SETTING),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
