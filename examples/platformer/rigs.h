/* Things on hinges. Nothing drives them: the weight of what stands on them does. */
#ifndef PLATFORMER_RIGS_H
#define PLATFORMER_RIGS_H

#include <p2d/p2d.h>

/* Pins a body to the world at its centre of mass, so that it balances. */
p2_status_t rig_seesaw(p2_world_t *world, p2_body_id plank);
/* Hangs a plank from each point to the next, and pins the two ends. */
p2_status_t rig_bridge(p2_world_t *world, const p2_point_t *points, int32_t count, p2_shape_def_t def);

#endif
