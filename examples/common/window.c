#include "window.h"

#include <stdio.h>
#include <string.h>

static bool loop(SDL_Window *handle, window_t *window, frame_fn *frame, void *context) {
    Uint64 before = SDL_GetPerformanceCounter();
    for (;;) {
        Uint64 now = SDL_GetPerformanceCounter();
        SDL_RenderClear(window->renderer);
        frame_result_t result = frame(context, window, (float)(now - before) / (float)SDL_GetPerformanceFrequency());
        if (result != FRAME_DRAWN) return result == FRAME_QUIT;
        before = now;
        if (strcmp(window->title, SDL_GetWindowTitle(handle)) != 0) SDL_SetWindowTitle(handle, window->title);
        SDL_RenderPresent(window->renderer);
        SDL_Delay(1); /* Spares the processor where there is no vsync. */
    }
}

bool window_run(int width, int height, frame_fn *frame, void *context) {
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    SDL_Window *handle = NULL;
    window_t window = {0};
    bool opened = SDL_Init(SDL_INIT_VIDEO) == 0 &&
                  SDL_CreateWindowAndRenderer(width, height, SDL_WINDOW_RESIZABLE, &handle, &window.renderer) == 0;
    if (opened) SDL_RenderSetLogicalSize(window.renderer, width, height);
    else (void)fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
    bool played = opened && loop(handle, &window, frame, context);
    if (window.renderer) SDL_DestroyRenderer(window.renderer);
    if (handle) SDL_DestroyWindow(handle);
    SDL_Quit();
    return played;
}

SDL_Keycode window_pressed_key(const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN || event->key.repeat) return SDLK_UNKNOWN;
    SDL_Keysym key = event->key.keysym;
    bool is_letter_key = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    return is_letter_key && key.sym > SDLK_DELETE ? SDLK_a + (SDL_Keycode)(key.scancode - SDL_SCANCODE_A) : key.sym;
}
