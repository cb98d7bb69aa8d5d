/* The rules: two tanks take turns. Nothing here knows of SDL. */
#ifndef ARTILLERY_GAME_H
#define ARTILLERY_GAME_H

#include "wreck.h"

enum { FULL_HEALTH = 100, PAUSE_STEPS = 120 };
#define MIN_POWER 8.0f
#define MAX_POWER 40.0f

typedef enum phase_t { AIMING, FLYING, SETTLING, OVER } phase_t;

typedef struct gunner_t {
    float angle; /* Radians, anticlockwise from the right. */
    float power; /* The shell's speed. */
    int health;
} gunner_t;

/* `turn` and `charge` are -1, 0 or 1. */
typedef struct input_t {
    int turn;
    int charge;
} input_t;

typedef struct game_t {
    level_t level;
    gunner_t gunners[2];
    phase_t phase;
    int player;
    uint32_t dice;
    float wind;
    p2_body_id shell;
    int pause;        /* Steps since the shot ended. */
    bool has_burst;   /* Whether it ended in a crater, */
    p2_point_t burst; /* and where. */
} game_t;

/* The seed chooses the winds. The first turn is calm. */
bool game_start(game_t *game, uint32_t seed);
void game_end(game_t *game);
/* Does nothing unless a player is aiming. */
void game_fire(game_t *game);
p2_status_t game_advance(game_t *game, float seconds, input_t input);

#endif
