/* A game's window and its loop. */
#ifndef EXAMPLES_WINDOW_H
#define EXAMPLES_WINDOW_H

#include <SDL.h>
#include <stdbool.h>

typedef struct window_t {
    SDL_Renderer *renderer;
    char title[160];
} window_t;

typedef enum frame_result_t { FRAME_DRAWN, FRAME_QUIT, FRAME_FAILED } frame_result_t;

/* Reads the events, plays the `seconds` since the last frame, draws, and writes the title. */
typedef frame_result_t frame_fn(void *context, window_t *window, float seconds);

/* Calls `frame` until it quits. Returns false if it fails, or if no window opens. */
bool window_run(int width, int height, frame_fn *frame, void *context);

/* The key that the event presses, or SDLK_UNKNOWN. A layout with no Latin letters gets those of the US one. */
SDL_Keycode window_pressed_key(const SDL_Event *event);

#endif
