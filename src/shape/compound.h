/* A shape, or what a cut leaves of one, as a list of convex pieces with their bounds, in its body's frame. */
#ifndef P2_SHAPE_COMPOUND_H
#define P2_SHAPE_COMPOUND_H

#include "shape/cut.h"

/* Its points may be in the pool, and so last only until that grows. */
typedef struct {
    const p2_vec2_t *points;
    uint32_t count;
    p2_bounds_t bounds; /* with the radius */
} p2_convex_t;

typedef struct {
    P2_ARRAY(p2_convex_t) pieces;
    uint32_t map; /* a tile map's collider, whose cells stand for the pieces, or P2_NONE */
    float radius;
    float sag; /* how far a round shape's fragment may fall short of it */
    p2_bounds_t bounds;
} p2_compound_t;

/* Of the fragment or, if that is null, of the cut's whole shape. Test the arena afterwards. */
p2_compound_t p2_compound_of(const p2_shapes_t *shapes, const p2_cut_t *cut, const p2_fragment_t *fragment,
                             p2_arena_t *arena);
/* Sets `hull` to the first piece from `*next` on that may meet the bounds, and moves `*next` past it. False at the end.
 * The bounds may shrink between calls. */
bool p2_next_piece(const p2_shapes_t *shapes, const p2_compound_t *compound, p2_bounds_t bounds, uint32_t *next,
                   p2_hull_t *hull);

#endif
