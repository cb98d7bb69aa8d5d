/* An object's class says what it is in the game. */
#ifndef PLATFORMER_CLASSES_H
#define PLATFORMER_CLASSES_H

#include "level.h"

/* Gives each body and shape its role as it is loaded. */
p2_level_choose_fn classes_choose;

/* Adds what a class needs besides its body: hinges, a platform's path, the start. Returns null, or why it cannot. */
const char *classes_finish(level_t *level, const p2_level_item_t *object);
bool classes_know(const p2_level_item_t *object);

#endif
