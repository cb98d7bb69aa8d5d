/* The step, and fixed steps from real time. Both fail only for lack of memory or too many pairs. */
#ifndef P2_STEP_STEP_H
#define P2_STEP_STEP_H

#include "world/world.h"

/* One step as a frame of its own. A `dt` of 0 only clears the events. On failure the world is as it was. */
bool p2_step_once(p2_world_t *world, float dt, p2_error_t *error);
/* Begins a frame, and returns how many steps are due. With no time, it goes on with one that has steps left. */
int32_t p2_add_frame(p2_world_t *world, float seconds);
/* Takes the frame's next step, if one is due. On failure it stays due. */
bool p2_take_due_step(p2_world_t *world, p2_error_t *error);

/* Only for the calls above. A frame is the span of events and of the list of moved bodies. */
void p2_begin_frame(p2_world_t *world);
bool p2_step(p2_world_t *world, float dt, bool begins_frame, p2_error_t *error);

#endif
