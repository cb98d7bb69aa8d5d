/* A small artillery game: the keys and each frame. */
#include "render.h"
#include "window.h"

#include <stdio.h>
#include <stdlib.h>

static void restart(game_t *game) {
    game_t fresh;
    if (!game_start(&fresh, SDL_GetTicks())) return;
    game_end(game);
    *game = fresh;
}

static input_t held_keys(void) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    return (input_t){.turn = held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT],
                     .charge = held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]};
}

static const char *headline(const game_t *game) {
    if (game->phase != OVER) return game->player == 0 ? "Red's turn" : "Blue's turn";
    if (game->gunners[0].health > 0) return "Red wins!";
    return game->gunners[1].health > 0 ? "Blue wins!" : "A draw";
}

static frame_result_t frame(void *context, window_t *window, float seconds) {
    game_t *game = context;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) return FRAME_QUIT;
        switch (window_pressed_key(&event)) {
        case SDLK_ESCAPE: return FRAME_QUIT;
        case SDLK_SPACE: game_fire(game); break;
        case SDLK_r: restart(game); break;
        default: break;
        }
    }
    if (game_advance(game, seconds, held_keys()) != P2_OK) return FRAME_FAILED;
    const gunner_t *gunner = &game->gunners[game->player];
    (void)snprintf(window->title, sizeof window->title,
                   "%s - %.0f degrees, %.1f m/s, wind %+.0f m/s - arrows aim, Space fires, R restarts, Esc quits",
                   headline(game), (double)(gunner->angle * 180 / P2_PI), (double)gunner->power, (double)game->wind);
    render_game(window->renderer, game);
    return FRAME_DRAWN;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        (void)fprintf(stderr, "%s takes no arguments\n", argv[0]);
        return EXIT_FAILURE;
    }
    game_t game;
    if (!game_start(&game, (uint32_t)SDL_GetPerformanceCounter())) return EXIT_FAILURE;
    bool played = window_run(SCREEN_WIDTH, SCREEN_HEIGHT, frame, &game);
    game_end(&game);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
