/* Outlines from other things: from the union, difference or intersection of rings, and from a bitmap. */
#ifndef P2_SHAPE_CLIP_H
#define P2_SHAPE_CLIP_H

#include "core/arena.h"
#include "core/def_table.h"
#include "shape/hull.h"

#include <p2d/clip.h>

/* A ring's role is a sum of these. An operand is all that its boundaries wind round, less all that its holes do,
 * so it may be many pieces that share edges. */
enum { P2_RING_HOLE = 1, P2_RING_SECOND = 2, P2_RING_ROLES = 4 };

/* Of finite points, in either winding. It may cross itself, or enclose nothing. */
typedef struct {
    const p2_vec2_t *points;
    uint32_t count, role;
} p2_ring_t;

typedef struct {
    P2_ARRAY(p2_ring_t) rings; /* where corners nearly coincide, that of the earlier ring stays */
    p2_transform_t transform;  /* of the second operand */
    p2_clip_operation_t operation;
    const p2_bounds_t *window; /* if not null, all outside it is cropped away; its borders are on the grid */
} p2_clip_input_t;

typedef struct {
    p2_geometry_t geometry;
    /* For each point, the input edge along which the edge from it begins: the lowest, if several. Input edges are
     * numbered as the points that they leave, through all the rings. */
    const uint32_t *sources;
} p2_clipped_t;

typedef struct {
    p2_clipped_t *at; /* in order of their leftmost corners */
    uint32_t count;
} p2_outlines_t;

P2_DECLARE_DEF(p2_bitmap_def);

/* Of the grid on which coordinates up to `reach` are clipped: a power of two. */
float p2_clip_cell(double reach);
/* Positive if it runs anticlockwise. */
double p2_ring_area(const p2_ring_t *ring);
/* The boundary is ring 0, and the holes follow. */
p2_ring_t p2_outline_ring(const p2_geometry_t *outline, uint32_t index);
/* Curves become so many chords to a turn. It has no points for lack of memory. */
p2_ring_t p2_hull_ring(const p2_hull_t *hull, uint32_t chords, p2_arena_t *arena);

/* Checks a solid geometry, and adds its rings, which may point into it. `role` is 0 or P2_RING_SECOND. */
bool p2_clip_add_operand(p2_clip_input_t *input, const p2_geometry_t *geometry, uint32_t role, float metre,
                         p2_arena_t *arena, p2_error_t *error);

/* The outlines of both are in the arena. They refuse as past a limit, out of range or out of memory. */
bool p2_clip(const p2_clip_input_t *input, float metre, p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error);
bool p2_trace(const uint8_t *pixels, const p2_bitmap_def_t *bitmap, p2_arena_t *arena, p2_outlines_t *outlines,
              p2_error_t *error);

#endif
