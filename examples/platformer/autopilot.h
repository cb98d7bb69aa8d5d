/* Scripted input for the level that comes with the game. It steers by where the player is, never by the clock. */
#ifndef PLATFORMER_AUTOPILOT_H
#define PLATFORMER_AUTOPILOT_H

#include "game.h"

typedef struct autopilot_t {
    int leg; /* Of the route. Start at 0. */
} autopilot_t;

/* The control_fn of an autopilot_t. */
input_t autopilot_control(void *context, const game_t *game);

#endif
