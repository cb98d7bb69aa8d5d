/* A small platformer: the command line, the keys and each frame. */
#include "autopilot.h"
#include "keys.h"
#include "options.h"
#include "render.h"
#include "window.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct app_t {
    const char *path;
    bool is_demo;
    game_t game;
    autopilot_t pilot;
    keys_t keys;
} app_t;

static void print_error(const char *message) { (void)fprintf(stderr, "%s\n", message); }

static bool check_map(const char *path) {
    level_t *level = level_load(path, print_error);
    if (!level) return false;
    p2_stats_t stats;
    p2_world_get_stats(level->world, &stats, sizeof stats);
    printf("tile layers: %d, shapes: %d, platforms: %d, coins: %d, player: %s, hash: %016" PRIx64 "\n",
           level_tile_layers(level), stats.shapes, level->platform_count, level->coin_count,
           level->has_start ? "yes" : "no", p2_world_hash(level->world));
    level_free(level);
    return true;
}

/* Reads the map again, so that edits show at once. If it is now refused, the old game goes on. */
static void restart(app_t *app) {
    game_t fresh;
    if (!game_start(&fresh, app->path, print_error)) return;
    game_end(&app->game);
    app->game = fresh;
    app->pilot = (autopilot_t){0};
}

/* Returns false when the player quits. */
static bool handle_events(app_t *app) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        SDL_Keycode key = window_pressed_key(&event);
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        if (key == SDLK_r) restart(app);
        keys_hear(&app->keys, &event);
    }
    return true;
}

static p2_status_t advance(app_t *app, float seconds) {
    if (app->is_demo) return game_advance(&app->game, seconds, autopilot_control, &app->pilot);
    return game_advance(&app->game, seconds, keys_control, &app->keys);
}

static frame_result_t frame(void *context, window_t *window, float seconds) {
    app_t *app = context;
    if (!handle_events(app)) return FRAME_QUIT;
    if (advance(app, seconds) != P2_OK) return FRAME_FAILED;
    (void)snprintf(window->title, sizeof window->title, "%s%d of %d coins - " KEYS,
                   app->game.won ? "You made it! " : "", app->game.coins, app->game.level->coin_count);
    render_game(window->renderer, &app->game);
    return FRAME_DRAWN;
}

static bool play(app_t *app) {
    if (!game_start(&app->game, app->path, print_error)) return false;
    bool played = window_run(SCREEN_WIDTH, SCREEN_HEIGHT, frame, app);
    game_end(&app->game);
    return played;
}

int main(int argc, char **argv) {
    options_t options = parse_options(argc, argv);
    app_t app = {.path = options.path, .is_demo = options.is_demo};
    return (options.is_check ? check_map(options.path) : play(&app)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
