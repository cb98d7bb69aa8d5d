/* Plays the level that comes with the game, without a display. */
#define SDL_MAIN_HANDLED
#include "autopilot.h"
#include "check.h"
#include "keys.h"
#include "render.h"

#include <math.h>
#include <string.h>

enum { PATIENCE = 60 * GAME_STEPS_PER_SECOND };

static void fail_on_message(const char *message) { fail_msg("%s", message); }

static int start_game(void **state) {
    game_t *game = *state = test_malloc(sizeof *game);
    return game_start(game, PLATFORMER_LEVEL, fail_on_message) ? 0 : -1;
}

static int end_game(void **state) {
    game_end(*state);
    test_free(*state);
    return 0;
}

static const float step_seconds = 1.0f / GAME_STEPS_PER_SECOND;
static const double full_jump = 12.0 * 12 / (2 * 30); /* v^2 / 2g */

static void advance(game_t *game, float seconds, control_fn *control, void *context) {
    assert_int_equal(game_advance(game, seconds, control, context), P2_OK);
}

static input_t same_input(void *input, const game_t *game) {
    (void)game;
    return *(input_t *)input;
}

static void hold(game_t *game, input_t input, int steps) {
    for (int i = 0; i < steps; i++) advance(game, step_seconds, same_input, &input);
}

static void put_player(game_t *game, double column, double row) {
    assert_int_equal(p2_body_set_pose(game->level->world, game->player, p2_point(column, -row), 0), P2_OK);
    hold(game, (input_t){0}, 5);
}

static void test_the_script_reaches_the_goal_with_every_coin(void **state) {
    game_t *game = *state;
    autopilot_t pilot = {0};
    uint64_t stood_on = 0;
    while (!game->won && game->steps < PATIENCE) {
        advance(game, step_seconds, autopilot_control, &pilot);
        if (game_is_grounded(game)) stood_on |= p2_shape_user_data(game->level->world, game->motion.ground_shape);
    }
    if (!game->won) fail_msg("stuck on leg %d at %.2f, %.2f", pilot.leg, game_feet(game).x, -game_feet(game).y);
    assert_int_equal(game->falls, 0);
    assert_true(game->coins > 0);
    assert_int_equal(game->coins, game->level->coin_count);
    assert_int_equal(stood_on, ROLE_TERRAIN | ROLE_CRATE | ROLE_PLATFORM | ROLE_SEESAW | ROLE_BRIDGE);
    assert_int_equal(game->cells_dug, 2 * 3 + 3 * 2); /* The shaft and the tunnel. */
    assert_int_equal(p2_world_validate(game->level->world), P2_OK);
}

typedef struct ending_t {
    uint64_t poses; /* A digest of where the player was before each step. */
    int steps;
    int coins;
} ending_t;

typedef struct recorder_t {
    autopilot_t pilot;
    ending_t ending;
} recorder_t;

static input_t record(void *context, const game_t *game) {
    recorder_t *recorder = context;
    p2_point_t feet = game_feet(game);
    uint64_t bits[2];
    memcpy(bits, &feet, sizeof bits);
    if (!game->won)
        recorder->ending = (ending_t){(recorder->ending.poses * 31 + bits[0]) * 31 + bits[1], game->steps, game->coins};
    return autopilot_control(&recorder->pilot, game);
}

static ending_t play_at(int frames_per_second) {
    game_t game;
    assert_true(game_start(&game, PLATFORMER_LEVEL, fail_on_message));
    recorder_t recorder = {0};
    int frames = 0;
    for (; !game.won && game.steps < PATIENCE; frames++)
        advance(&game, 1 / (float)frames_per_second, record, &recorder);
    assert_true(game.won);
    assert_near((double)frames / frames_per_second, (double)game.steps / GAME_STEPS_PER_SECOND, step_seconds);
    game_end(&game);
    return recorder.ending;
}

static void test_a_run_is_the_same_at_any_frame_rate(void **state) {
    (void)state;
    const ending_t expected = play_at(60);
    const int rates[] = {30, 144, 13};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        ending_t ending = play_at(rates[i]);
        assert_int_equal(ending.steps, expected.steps);
        assert_int_equal(ending.coins, expected.coins);
        assert_int_equal(ending.poses, expected.poses);
    }
}

static void send_key(keys_t *keys, SDL_EventType type, SDL_Scancode key) {
    keys_hear(keys, &(SDL_Event){.key = {.type = type, .keysym.scancode = key}});
}

static void test_a_tap_between_steps_is_one_jump(void **state) {
    game_t *game = *state;
    put_player(game, 3, 16);
    keys_t keys = {0};
    send_key(&keys, SDL_KEYDOWN, SDL_SCANCODE_SPACE);
    send_key(&keys, SDL_KEYUP, SDL_SCANCODE_SPACE);
    advance(game, 0.6f * step_seconds, keys_control, &keys);
    assert_true(game_is_grounded(game));
    advance(game, 0.6f * step_seconds, keys_control, &keys);
    assert_false(game_is_grounded(game));

    int steps_aloft = 0;
    for (int step = 0; step < 2 * GAME_STEPS_PER_SECOND; step++) {
        advance(game, step_seconds, keys_control, &keys);
        steps_aloft += !game_is_grounded(game);
    }
    assert_near(steps_aloft * (double)step_seconds, 12.0 / 60 + sqrt(2 * 1.2 / 30), 0.05); /* Up at 2g, down at g. */
}

static double height_of_a_jump_to_the_right(game_t *game) {
    double start = game_feet(game).y;
    double highest = start;
    for (int step = 0; step < 2 * GAME_STEPS_PER_SECOND; step++) {
        hold(game, (input_t){.run = 1, .jump = step == 0, .rise = true}, 1);
        highest = max_or_nan(highest, game_feet(game).y);
    }
    return highest - start;
}

static void test_leaning_on_a_crate_does_not_cut_a_jump(void **state) {
    game_t *game = *state;
    put_player(game, 18, 16);
    hold(game, (input_t){.run = 1}, 3 * GAME_STEPS_PER_SECOND);
    assert_near(game_feet(game).x, 25 - PLAYER_RADIUS, 0.05);
    assert_near(height_of_a_jump_to_the_right(game), full_jump, 0.15);
}

static void test_the_cliff_is_too_high_without_the_crate(void **state) {
    game_t *game = *state;
    put_player(game, 24, 16);
    assert_near(height_of_a_jump_to_the_right(game), full_jump, 0.15);
    assert_near(game_feet(game).x, 26 - PLAYER_RADIUS, 0.02);
    assert_near(game_feet(game).y, -16, 0.02);
}

/* The top of whatever has this role, in a column of the map. */
static p2_hit_t top_of(const game_t *game, role_t role, double column) {
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = role;
    p2_hit_t hit;
    assert_int_equal(
        p2_world_cast_ray(game->level->world, p2_point(column, 0), p2_vec2(0, -20), &filter, &hit, sizeof hit), P2_OK);
    assert_true(hit.shape.bits);
    return hit;
}

static void stand_on(game_t *game, role_t role, double column) {
    put_player(game, column, -top_of(game, role, column).point.y - 0.05);
    hold(game, (input_t){0}, 3 * GAME_STEPS_PER_SECOND);
    assert_int_equal(p2_shape_user_data(game->level->world, game->motion.ground_shape), role);
}

static void test_the_seesaw_tips_to_the_side_of_the_player(void **state) {
    game_t *game = *state;
    const double ground = -13;
    hold(game, (input_t){0}, 3 * GAME_STEPS_PER_SECOND);
    assert_true(top_of(game, ROLE_SEESAW, 98.7).point.y > ground + 1.5);
    stand_on(game, ROLE_SEESAW, 97);
    assert_true(top_of(game, ROLE_SEESAW, 98.7).point.y < ground + 0.35);
    stand_on(game, ROLE_SEESAW, 95);
    assert_true(top_of(game, ROLE_SEESAW, 98.7).point.y > ground + 1.5);
}

static void test_the_bridge_sags_under_the_player_and_recovers(void **state) {
    game_t *game = *state;
    const double near_side = 80.5;
    const double far_side = 83.5;
    hold(game, (input_t){0}, 3 * GAME_STEPS_PER_SECOND);
    double empty = top_of(game, ROLE_BRIDGE, near_side).point.y;
    stand_on(game, ROLE_BRIDGE, near_side);
    assert_true(top_of(game, ROLE_BRIDGE, near_side).point.y < empty - 0.08);
    assert_true(top_of(game, ROLE_BRIDGE, far_side).point.y > empty + 0.08); /* It does not stretch. */
    put_player(game, 3, 16);
    hold(game, (input_t){0}, 5 * GAME_STEPS_PER_SECOND);
    assert_near(top_of(game, ROLE_BRIDGE, near_side).point.y, empty, 0.02);
}

static void test_rock_cannot_be_dug(void **state) {
    game_t *game = *state;
    hold(game, (input_t){.down = true, .dig = true}, GAME_STEPS_PER_SECOND);
    assert_int_equal(game->cells_dug, 0);
    assert_near(game_feet(game).y, game->level->start.y, 0.02);
}

static void test_a_fall_returns_the_player_to_the_start(void **state) {
    game_t *game = *state;
    put_player(game, 37, 16);
    hold(game, (input_t){0}, 2 * GAME_STEPS_PER_SECOND);
    assert_int_equal(game->falls, 1);
    assert_near(p2_length(p2_point_sub(game_feet(game), game->level->start)), 0, 0.02);
}

static uint32_t color_at(const SDL_Surface *screen, int x, int y) {
    return ((const uint32_t *)screen->pixels)[y * screen->pitch / 4 + x] & 0xFFFFFF;
}

static SDL_Surface *photograph(const game_t *game) {
    SDL_Surface *screen = SDL_CreateRGBSurfaceWithFormat(0, SCREEN_WIDTH, SCREEN_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(screen);
    assert_non_null(renderer);
    render_game(renderer, game);
    SDL_RenderPresent(renderer);
    SDL_DestroyRenderer(renderer);
    return screen;
}

static void test_the_view_is_centred_on_the_player(void **state) {
    game_t *game = *state;
    put_player(game, 59, 7);
    SDL_Surface *screen = photograph(game);
    assert_int_equal(color_at(screen, SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2 - 20), COLOR_PLAYER);
    assert_int_equal(color_at(screen, SCREEN_WIDTH / 2 + 20, SCREEN_HEIGHT / 2 + 20), COLOR_DIRT);
    assert_int_equal(color_at(screen, SCREEN_WIDTH / 2 + 100, SCREEN_HEIGHT / 2 + 20), COLOR_ROCK);
    assert_int_equal(color_at(screen, SCREEN_WIDTH / 2, SCREEN_HEIGHT / 4), COLOR_SKY);
    SDL_FreeSurface(screen);
}

static int leftmost(const game_t *game, uint32_t color) {
    SDL_Surface *screen = photograph(game);
    int left = SCREEN_WIDTH;
    for (int y = 0; y < SCREEN_HEIGHT; y++)
        for (int x = 0; x < left; x++)
            if (color_at(screen, x, y) == color) left = x;
    SDL_FreeSurface(screen);
    return left;
}

/* Half a step at 7 m/s is over two pixels, and at the ferry's top speed over one. */
static void test_a_frame_without_a_step_still_shows_motion(void **state) {
    game_t *game = *state;
    input_t input = {.run = 1};
    hold(game, input, 20);
    int player = leftmost(game, COLOR_PLAYER);
    advance(game, step_seconds / 2, same_input, &input);
    assert_int_equal(game->steps, 20);
    assert_in_range(leftmost(game, COLOR_PLAYER) - player, 2, 3);

    put_player(game, 30, 13);
    hold(game, (input_t){0}, 50);
    int ferry = leftmost(game, COLOR_METAL);
    advance(game, 0.49f * step_seconds, same_input, &input);
    assert_int_equal(game->steps, 75);
    assert_in_range(leftmost(game, COLOR_METAL) - ferry, 1, 2);
}

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, start_game, end_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(test_the_script_reaches_the_goal_with_every_coin),
        cmocka_unit_test(test_a_run_is_the_same_at_any_frame_rate),
        GAME_TEST(test_a_tap_between_steps_is_one_jump),
        GAME_TEST(test_leaning_on_a_crate_does_not_cut_a_jump),
        GAME_TEST(test_the_cliff_is_too_high_without_the_crate),
        GAME_TEST(test_the_seesaw_tips_to_the_side_of_the_player),
        GAME_TEST(test_the_bridge_sags_under_the_player_and_recovers),
        GAME_TEST(test_rock_cannot_be_dug),
        GAME_TEST(test_a_fall_returns_the_player_to_the_start),
        GAME_TEST(test_the_view_is_centred_on_the_player),
        GAME_TEST(test_a_frame_without_a_step_still_shows_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
