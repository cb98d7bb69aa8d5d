/* The keyboard, as the game's steps see it. A frame may have no step, so a press is kept until one comes. */
#ifndef PLATFORMER_KEYS_H
#define PLATFORMER_KEYS_H

#include "game.h"

#include <SDL.h>

/* A bit for each key. Start at zero. */
typedef struct keys_t {
    unsigned held;
    unsigned pressed; /* Since the last step. */
} keys_t;

void keys_hear(keys_t *keys, const SDL_Event *event);
/* The control_fn of a keys_t. */
input_t keys_control(void *context, const game_t *game);

#endif
