/* The game that the peers play: two balls that roll and hop into a stack of crates. All its state is in the world. */
#ifndef ROLLBACK_MATCH_H
#define ROLLBACK_MATCH_H

#include <p2d/p2d.h>

enum { PLAYERS = 2 };

typedef uint8_t buttons_t;
enum { BUTTON_LEFT = 1 << 0, BUTTON_RIGHT = 1 << 1, BUTTON_HOP = 1 << 2 };

typedef struct match_t {
    p2_world_t *world;
    p2_body_id balls[PLAYERS]; /* Ids survive a copy, so a rollback leaves them alone. */
} match_t;

/* Ends the program unless libp2d accepted a call. */
void require(p2_status_t status);

match_t match_create(const p2_world_def_t *def);
void match_step(const match_t *match, const buttons_t buttons[PLAYERS]);

#endif
