#include "keys.h"

enum { LEFT = 1 << 0, RIGHT = 1 << 1, UP = 1 << 2, DOWN = 1 << 3, SPACE = 1 << 4, SPADE = 1 << 5 };

static unsigned bit_of(SDL_Scancode key) {
    switch (key) {
    case SDL_SCANCODE_LEFT: return LEFT;
    case SDL_SCANCODE_RIGHT: return RIGHT;
    case SDL_SCANCODE_UP: return UP;
    case SDL_SCANCODE_DOWN: return DOWN;
    case SDL_SCANCODE_SPACE: return SPACE;
    case SDL_SCANCODE_X: return SPADE;
    default: return 0;
    }
}

void keys_hear(keys_t *keys, const SDL_Event *event) {
    if (event->type == SDL_KEYUP) keys->held &= ~bit_of(event->key.keysym.scancode);
    if (event->type != SDL_KEYDOWN || event->key.repeat) return;
    keys->held |= bit_of(event->key.keysym.scancode);
    keys->pressed |= bit_of(event->key.keysym.scancode);
}

input_t keys_control(void *context, const game_t *game) {
    (void)game;
    keys_t *keys = context;
    unsigned active = keys->held | keys->pressed;
    input_t input = {.run = (float)((bool)(active & RIGHT) - (bool)(active & LEFT)),
                     .jump = keys->pressed & (SPACE | UP),
                     .rise = active & (SPACE | UP),
                     .down = active & DOWN,
                     .dig = active & SPADE};
    keys->pressed = 0;
    return input;
}
