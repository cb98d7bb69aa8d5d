/* Characters in a rig, driven before each step as the manual shows. All is in metres. */
#ifndef P2D_TESTS_PLAYER_H
#define P2D_TESTS_PLAYER_H

#include "rig.h"

#define SKIN 0.01
#define HALF_WIDTH 0.3
#define HEIGHT 1.6
#define HERO_MASS 80.0
#define PUSH_FORCE 100.0
#define FRICTION 0.6

/* Bits of a test's variant. */
enum { CAPSULE = 1, MASSIVE = 2, FIGURES = 2, BUILDS = 4 };

typedef struct {
    p2_body_id body;  /* its origin is at its feet */
    p2_point_t stick; /* from the side, only x counts */
    double jump;      /* a speed, for the next step */
    bool is_top_down;
    bool coasts; /* it passes the state's velocity back, and ignores the stick */

    /* Since the last call of play(). */
    int steps_in_air;
    double slowest, fastest; /* along x */
    double longest_move, highest;
} player_t;

player_t add_player(rig_t *rig, double x, double feet, int variant);
player_t add_top_down_player(rig_t *rig, double x, double feet, int variant);
p2_character_state_t player_state(const rig_t *rig, const player_t *player);
void play_together(const rig_t *rig, player_t *players, int count, double seconds);
void play(const rig_t *rig, player_t *player, double seconds);

p2_body_id add_mover(rig_t *rig, double x, double y, double width, double height);
/* A static chain, solid from its left. */
void add_path(const rig_t *rig, const p2_point_t *points, int count);

#endif
