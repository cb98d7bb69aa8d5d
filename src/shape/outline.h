/* Cutting an outline with holes into convex pieces. */
#ifndef P2_SHAPE_OUTLINE_H
#define P2_SHAPE_OUTLINE_H

#include "core/arena.h"
#include "core/error.h"
#include "math/bounds.h"

#include <p2d/geometry.h>

enum { P2_PIECE_POINTS = 8 }; /* a collider's traits have 8 bits for internal edges */

/* Convex and anticlockwise, with an area and no repeated point. */
typedef struct {
    p2_vec2_t points[P2_PIECE_POINTS];
    uint32_t count;
    uint32_t internal_edges; /* bit i: all of the edge from point i to the next lies inside the outline */
    uint32_t edge;           /* of a chain, which has segments for pieces: the one that this is */
} p2_piece_t;

/* The caller has checked that the points are finite and in range, and that the holes' starts are in order within them.
 * The pieces are in the arena. Refuses as collinear, self-intersecting or out of memory. */
bool p2_outline_split(const p2_geometry_t *outline, p2_arena_t *arena, p2_piece_t **pieces, uint32_t *count,
                      p2_error_t *error);

#endif
