/* What a character expects of a dynamic body that is not its ground. */
#ifndef P2_CHARACTER_LOOSE_H
#define P2_CHARACTER_LOOSE_H

#include "character/obstacle.h"

/* Sets the travel, `strikes` and `is_missile` of an obstacle whose hull is still where the step found it. */
void p2_predict_loose_body(const p2_mover_t *mover, p2_obstacle_t *obstacle);

#endif
