/* Scaling and mirroring geometry about the origin of its frame. */
#ifndef P2_SHAPE_SCALE_H
#define P2_SHAPE_SCALE_H

#include "shape/geometry.h"

/* Checks the geometry before and after. The factors are finite. The arrays of `scaled` are in the arena, and the fields
 * that its type does not use have their defaults. */
bool p2_scale_geometry(const p2_geometry_t *geometry, p2_vec2_t scale, p2_arena_t *arena, p2_geometry_t *scaled,
                       p2_error_t *error);

#endif
