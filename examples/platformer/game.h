/* The rules of the game. They need no display. */
#ifndef PLATFORMER_GAME_H
#define PLATFORMER_GAME_H

#include "level.h"

enum { GAME_STEPS_PER_SECOND = 60 };

#define PLAYER_HEIGHT 1.4f
#define PLAYER_RADIUS 0.35f

/* What the player asks of one step. */
typedef struct input_t {
    float run; /* -1 (left) to 1 (right). */
    bool jump; /* The button was pressed since the last step. */
    bool rise; /* It is held. Letting go cuts a jump short. */
    bool down; /* Drops through a one-way platform, or aims the spade at the floor. */
    bool dig;
} input_t;

typedef struct game_t {
    level_t *level;
    p2_body_id player;           /* Its origin is at the feet. */
    p2_character_state_t motion; /* As the last step left it. */
    float facing;                /* -1 or 1. */
    int steps;
    int coins;
    int cells_dug;
    int falls;
    bool won;
} game_t;

/* Asked before each step. */
typedef input_t control_fn(void *context, const game_t *game);

/* Loads a level and puts the player in it. On failure `log` has heard why, and there is nothing to end. */
bool game_start(game_t *game, const char *path, level_log_fn *log);
void game_end(game_t *game);
/* Plays the steps that a frame's real time makes due. The rules count only steps, so the frame rate changes nothing. */
p2_status_t game_advance(game_t *game, float seconds, control_fn *control, void *context);

static inline p2_point_t game_feet(const game_t *game) { return p2_body_position(game->level->world, game->player); }
static inline bool game_is_grounded(const game_t *game) { return game->motion.flags & P2_CHARACTER_GROUNDED; }

#endif
