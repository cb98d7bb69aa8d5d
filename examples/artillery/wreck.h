/* What a shell does to the level. */
#ifndef ARTILLERY_WRECK_H
#define ARTILLERY_WRECK_H

#include "level.h"

#define CRATER_RADIUS 2.0f

/* Carves all but tanks and bedrock, lets go of land that is cut free, and pushes away what is loose. */
void wreck_crater(p2_world_t *world, p2_point_t center);
/* Turns a pane that has given way into shards. */
void wreck_pane(p2_world_t *world, p2_shape_id pane);

#endif
