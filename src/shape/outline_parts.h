/* The stages of p2_outline_split: rings are cleaned into edges, a sweep checks those and cuts the inside into
 * triangles, and the triangles are improved and joined. No stage makes a new point, so all tests can be exact. */
#ifndef P2_SHAPE_OUTLINE_PARTS_H
#define P2_SHAPE_OUTLINE_PARTS_H

#include "shape/outline.h"

/* 1 if a, b, c turn left, -1 if right, and 0 only if they are exactly on one line. */
int p2_outline_turn(p2_vec2_t a, p2_vec2_t b, p2_vec2_t c);

/* Indices of the caller's points, in an order that has the inside on the left. */
typedef struct {
    uint32_t from, to;
    uint32_t low, high; /* the ends by which the caller knows it, before any snapping */
} p2_outline_edge_t;

typedef struct {
    const p2_vec2_t *points;
    p2_outline_edge_t *at;
    uint32_t count;
} p2_outline_edges_t;

/* Leaves out points and holes that add nothing. With `smooth`, also those that add only rounding error. A spike that is
 * thinner than `spike_width` adds nothing. */
bool p2_outline_clean(const p2_geometry_t *outline, bool smooth, float spike_width, p2_arena_t *arena,
                      p2_outline_edges_t *edges, p2_error_t *error);

/* Merges corners that are within `tolerance` of each other, and bends each edge through those that are as near to it,
 * so that what nearly touches does so exactly. False for lack of memory, or if too many edges overlap. */
bool p2_outline_snap(p2_outline_edges_t *edges, uint32_t point_count, float tolerance, p2_arena_t *arena);

/* A half-edge, or side for short, with its face on the left. Its twin is at index ^ 1. */
typedef struct {
    uint32_t origin;         /* a point's index, or P2_NONE until the sweep gets there */
    uint32_t next, previous; /* around the face, if that is inside */
    bool inside;
} p2_half_edge_t;

typedef struct {
    const p2_vec2_t *points;
    p2_half_edge_t *sides;
    uint32_t count;
} p2_mesh_t;

P2_INLINE p2_vec2_t p2_mesh_origin(const p2_mesh_t *mesh, uint32_t side) {
    return mesh->points[mesh->sides[side].origin];
}

P2_INLINE void p2_mesh_link(p2_mesh_t *mesh, uint32_t side, uint32_t next) {
    mesh->sides[side].next = next;
    mesh->sides[next].previous = side;
}

bool p2_outline_triangulate(const p2_outline_edges_t *edges, p2_arena_t *arena, p2_mesh_t *mesh, p2_error_t *error);

#endif
