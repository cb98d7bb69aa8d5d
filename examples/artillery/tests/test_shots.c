/* Scripted shots, without a display. Each expected value comes from mechanics. */
#include "check.h"
#include "game.h"

#include <math.h>

static const double gravity = 9.8;
static const double drag = AIR_DRAG;
static const double shore_height = 12.4;

static int start_game(void **state) {
    game_t *game = *state = test_malloc(sizeof *game);
    return game_start(game, 1) ? 0 : -1;
}

static int end_game(void **state) {
    game_end(*state);
    test_free(*state);
    return 0;
}

static void run(game_t *game, int steps) {
    for (int i = 0; i < steps; i++) assert_int_equal(game_advance(game, 1.0f / 60, (input_t){0}), P2_OK);
}

static void finish_turn(game_t *game) {
    for (int i = 0; i < 1200 && (game->phase == FLYING || game->phase == SETTLING); i++) run(game, 1);
    assert_true(game->phase == AIMING || game->phase == OVER);
}

/* Under linear drag, a speed of 1 relative to the terminal velocity carries a shell so far. */
static double carry(double seconds) { return (1 - exp(-drag * seconds)) / drag; }

/* Solves for the shot that is at the target after `seconds`. */
static void fire_at(game_t *game, p2_point_t target, double seconds) {
    p2_point_t from = p2_body_position(game->level.world, game->level.tanks[game->player]);
    double wind = game->wind;
    double fall = -gravity / drag;
    double x = wind + (target.x - from.x - wind * seconds) / carry(seconds);
    double y = fall + (target.y - from.y - fall * seconds) / carry(seconds);
    game->gunners[game->player].angle = (float)atan2(y, x);
    game->gunners[game->player].power = (float)hypot(x, y);
    game_fire(game);
}

static p2_body_id body_at(const game_t *game, double x, double y) {
    p2_hit_t hit;
    int32_t count;
    p2_world_overlap_point(game->level.world, p2_point(x, y), NULL, &hit, sizeof hit, 1, &count);
    assert_int_equal(count, 1);
    return hit.body;
}

/* The part of a body's area that is under the height `top`. */
static double area_under(const game_t *game, p2_body_id body, float top) {
    p2_shape_id shapes[16];
    int32_t shape_count;
    p2_body_shapes(game->level.world, body, shapes, 16, &shape_count);
    assert_in_range(shape_count, 1, 16);
    p2_geometry_t window = p2_box(200, 2 * top);
    double area = 0;
    for (int32_t i = 0; i < shape_count; i++) {
        p2_geometry_t shape, arrays[64], parts[64];
        int32_t count;
        p2_shape_get_geometry(game->level.world, shapes[i], &shape, sizeof shape, arrays, sizeof arrays, NULL);
        assert_int_equal(p2_geometry_clip(P2_CLIP_INTERSECTION, &window, &shape,
                                          p2_body_transform(game->level.world, body), parts, sizeof *parts,
                                          sizeof parts, NULL, &count),
                         P2_OK);
        for (p2_mass_t mass; count--; area += (double)mass.mass) p2_geometry_mass(&parts[count], 1, &mass, sizeof mass);
    }
    return area;
}

static double share_under_water(const game_t *game, p2_body_id body) {
    return area_under(game, body, SEA_LEVEL) / area_under(game, body, 100);
}

static void test_a_crater_in_flat_ground_is_half_a_disc(void **state) {
    game_t *game = *state;
    p2_body_id shore = body_at(game, -30, 5);
    double before = area_under(game, shore, 100);
    fire_at(game, p2_point(-30, shore_height + 0.2), 2);
    finish_turn(game);
    assert_near(game->burst.x, -30, 0.05);
    assert_near(game->burst.y, shore_height, 0.01);
    /* 32 chords hold 0.64% less than their circle. */
    double half_disc = (double)(P2_PI * CRATER_RADIUS * CRATER_RADIUS) / 2;
    assert_near(before - area_under(game, shore, 100), 0.9936 * half_disc, 0.04);
    assert_int_equal(p2_body_type(game->level.world, shore), P2_BODY_STATIC);
}

static void test_wind_carries_a_shell(void **state) {
    game_t *game = *state;
    fire_at(game, p2_point(0, 30), 3);
    level_set_wind(&game->level, 10);
    run(game, 180);
    p2_point_t shell = p2_body_position(game->level.world, game->shell);
    assert_near(shell.x, 10 * (3 - carry(3)), 0.02);
    assert_near(shell.y, 30, 0.05);
}

static void test_a_pane_takes_its_strength_from_a_shell(void **state) {
    game_t *game = *state;
    p2_body_id pane = body_at(game, -19, 14);
    double whole = area_under(game, pane, 100);
    fire_at(game, p2_point(-19, 14.4), 0.2);
    double speed = p2_body_velocity(game->level.world, game->shell).x;
    run(game, 24);
    assert_int_equal(game->phase, FLYING);
    /* Friction acts along the pane, so only the blow and the air slow the shell across it. */
    double loss = (double)(GLASS_STRENGTH / SHELL_MASS) * exp(-drag * 0.2);
    assert_near(p2_body_velocity(game->level.world, game->shell).x, speed * exp(-drag * 0.4) - loss, 0.05);
    assert_between(area_under(game, pane, 100), 0.1, whole / 3);
}

/* Lobs a shell over the player's pane, at the stem of the nearer stack, and gives the cap time to settle. */
static p2_body_id cut_stack(game_t *game, int player) {
    double mirror = player == 0 ? 1 : -1;
    game->player = player;
    fire_at(game, p2_point(-4.6 * mirror, 9), 2.3);
    while (game->phase == FLYING) run(game, 1);
    p2_body_id cap = body_at(game, -6 * mirror, 17);
    assert_int_equal(p2_body_type(game->level.world, cap), P2_BODY_DYNAMIC);
    assert_int_equal(p2_body_type(game->level.world, body_at(game, -3.5 * mirror, 3)), P2_BODY_STATIC);
    run(game, 3600);
    return cap;
}

/* The crate falls with the cap and may end on or under it, so it is the two together that displace their mass. */
static void test_pumice_floats(void **state) {
    game_t *game = *state;
    p2_body_id crate = body_at(game, -6, 19);
    p2_body_id cap = cut_stack(game, 0);
    assert_near(area_under(game, cap, SEA_LEVEL) + area_under(game, crate, SEA_LEVEL),
                0.4 * area_under(game, cap, 100) + 0.5 * area_under(game, crate, 100), 0.05);
}

static void test_rock_sinks_and_leaves_its_crate_afloat(void **state) {
    game_t *game = *state;
    p2_body_id crate = body_at(game, 6, 19);
    p2_body_id cap = cut_stack(game, 1);
    assert_between(share_under_water(game, cap), 0.9, 1.001);
    assert_false(p2_body_is_awake(game->level.world, cap));
    assert_near(share_under_water(game, crate), 0.5, 0.01);
}

static void test_direct_hits_win_the_match(void **state) {
    game_t *game = *state;
    /* A hit on the turret is 0.65 m from the centre, and costs 50. One on the tracks costs at least 36. */
    for (int turn = 0; turn < 5 && game->phase != OVER; turn++) {
        if (game->player == 0) fire_at(game, p2_body_position(game->level.world, game->level.tanks[1]), 5);
        else fire_at(game, p2_point(0, SEA_LEVEL), 5);
        finish_turn(game);
    }
    assert_int_equal(game->phase, OVER);
    assert_int_equal(game->gunners[0].health, FULL_HEALTH);
    assert_true(game->gunners[1].health <= 0);
}

typedef struct ending_t {
    uint64_t hash;
    double poses; /* Their sum. */
} ending_t;

/* Four turns of 8 s. The odd half step keeps the end of each turn clear of a step's. */
static ending_t play_match(uint32_t seed, int frames_a_second) {
    static const p2_point_t targets[] = {{-4.6, 9}, {4.6, 9}, {-19, 15}, {16, 11}};
    game_t game;
    assert_true(game_start(&game, seed));
    game_advance(&game, 1.0f / 120, (input_t){0});
    for (int turn = 0; turn < 4; turn++) {
        assert_int_equal(game.phase, AIMING);
        fire_at(&game, targets[turn], 2.3);
        for (int i = 0; i < 8 * frames_a_second; i++) game_advance(&game, 1 / (float)frames_a_second, (input_t){0});
    }
    assert_int_equal(p2_world_validate(game.level.world), P2_OK);
    ending_t ending = {.hash = p2_world_hash(game.level.world)};
    p2_body_id bodies[64];
    int32_t count;
    p2_world_bodies(game.level.world, bodies, 64, &count);
    assert_in_range(count, 1, 64);
    for (int32_t i = 0; i < count; i++) {
        p2_point_t at = p2_body_position(game.level.world, bodies[i]);
        ending.poses += at.x + at.y + (double)p2_body_angle(game.level.world, bodies[i]);
    }
    game_end(&game);
    return ending;
}

static void test_a_replay_is_the_same_at_any_frame_rate(void **state) {
    (void)state;
    ending_t ending = play_match(1, 60);
    assert_int_equal(play_match(1, 60).hash, ending.hash);
    assert_int_not_equal(play_match(2, 60).hash, ending.hash);
    /* The hash also covers the time that frames leave over, so across rates the poses are compared. */
    assert_near(play_match(1, 13).poses, ending.poses, 0);
    assert_near(play_match(1, 144).poses, ending.poses, 0);
}

#define SHOT(test) cmocka_unit_test_setup_teardown(test, start_game, end_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOT(test_a_crater_in_flat_ground_is_half_a_disc),
        SHOT(test_wind_carries_a_shell),
        SHOT(test_a_pane_takes_its_strength_from_a_shell),
        SHOT(test_pumice_floats),
        SHOT(test_rock_sinks_and_leaves_its_crate_afloat),
        SHOT(test_direct_hits_win_the_match),
        cmocka_unit_test(test_a_replay_is_the_same_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
