/* Decides what is solid, what is a sensor and what is left to the game. docs/level-files.md gives the rules. */
#ifndef P2L_CONVENTIONS_H
#define P2L_CONVENTIONS_H

#include "load.h"

/* Gives a choice to each object that is to be built, and to each usage of a tile. */
void p2l_choose(load_t *load);
/* Applies what one of a tile's collision shapes says of itself. Returns false if it is not to be built. */
bool p2l_choose_collider(load_t *load, const collider_t *collider, float body_angle, p2_shape_def_t *def);

#endif
