/* The stages of clipping and tracing. They work on a grid of integers, where every predicate is exact. */
#ifndef P2_SHAPE_CLIP_PARTS_H
#define P2_SHAPE_CLIP_PARTS_H

#include "core/sort.h"
#include "shape/clip.h"

enum {
    /* Cells from the origin to the grid's border: the most at which every grid point is a float. A cross product of
     * differences is then under 2^52. */
    P2_GRID_REACH = 1 << FLT_MANT_DIG,
    /* The cells by which rounding can part a corner from an edge that it was meant to lie on. Each of the two is
     * rounded as it is turned, as it is moved, and to the grid, by up to sqrt(2) / 2 each time: about 4 in all. */
    P2_GRID_ROUNDING = 4
};

typedef struct {
    int32_t x, y;
} p2_grid_point_t;

P2_INLINE bool p2_grid_same(p2_grid_point_t a, p2_grid_point_t b) { return a.x == b.x && a.y == b.y; }

/* Twice the signed area: positive if `c` is left of the line from `a` to `b`. */
P2_INLINE int64_t p2_grid_turn(p2_grid_point_t a, p2_grid_point_t b, p2_grid_point_t c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* (b - a) . (c - a) */
P2_INLINE int64_t p2_grid_dot(p2_grid_point_t a, p2_grid_point_t b, p2_grid_point_t c) {
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.y - a.y) * (c.y - a.y);
}

/* The square of the distance from `point` to the segment from `a` to `b`. */
double p2_grid_distance2(p2_grid_point_t a, p2_grid_point_t b, p2_grid_point_t point);

/* Rises with the coordinate. */
P2_INLINE uint32_t p2_grid_key(int32_t coordinate) { return (uint32_t)(coordinate + P2_GRID_REACH); }

typedef struct {
    p2_grid_point_t at;
    p2_vec2_t exact; /* in metres, within half a cell of `at` on each axis */
} p2_corner_t;

typedef struct {
    p2_corner_t from, to;
    uint32_t ring, source;
    uint8_t role;
    bool is_reversed; /* its ring is clockwise */
} p2_segment_t;

typedef struct {
    p2_corner_t corner;
    uint32_t degree; /* fragments that end here: over 2 where input meets input */
    uint32_t uses;   /* sides that leave here */
} p2_vertex_t;

/* An edge of the result, with the solid on its left. */
typedef struct {
    uint32_t vertex, source; /* where it starts, and the input edge that it lies along */
    uint32_t next;           /* before simplifying */
    uint32_t before, after;  /* among the sides that are kept */
    uint32_t floor;          /* an earlier side of the solid that is below it; P2_NONE if the solid is above */
    uint32_t loop;
} p2_clip_side_t;

typedef struct {
    uint32_t first, count; /* of its sides */
    uint32_t boundary;     /* the loop that it is a hole of, or itself */
    uint32_t next_hole;    /* from a boundary, through its holes */
} p2_loop_t;

typedef struct {
    p2_grid_point_t lower, upper;
} p2_grid_box_t;

/* A complete binary tree of boxes. Node n has the children 2n and 2n + 1, and leaf k is node `leaves` + k. */
typedef struct {
    p2_grid_box_t *nodes;
    const p2_keyed_t *items; /* the value of each leaf */
    uint32_t leaves;
} p2_box_tree_t;

typedef struct {
    p2_arena_t *arena;
    p2_error_t *error;
    const p2_bounds_t *window; /* that the rings were cropped to, or null */

    uint32_t tests; /* searches find nothing once this passes P2_MAX_CLIP_TESTS */
    float cell;     /* in metres */
    P2_ARRAY(p2_segment_t) segments;
    P2_ARRAY(p2_keyed_t) hot; /* pixels, keyed by x and y */
    p2_vertex_t *vertices;    /* in order of x and then y */
    uint32_t vertex_count;
    p2_box_tree_t tree; /* of the segments, and then of the vertices */
    /* The pieces of the segments, which meet only at their ends or coincide. Each is keyed by its lower vertex, its
     * higher one and its source. Its value is twice its role, plus 1 if it runs from the higher. */
    P2_ARRAY(p2_keyed_t) fragments;
    p2_clip_side_t *sides;
    uint32_t side_count;
    P2_ARRAY(p2_loop_t) loops;
} p2_clipper_t;

P2_INLINE p2_corner_t p2_grid_corner(const p2_clipper_t *clipper, int32_t x, int32_t y) {
    return (p2_corner_t){{x, y}, {(float)x * clipper->cell, (float)y * clipper->cell}};
}

P2_INLINE p2_grid_point_t p2_side_start(const p2_clipper_t *clipper, uint32_t side) {
    return clipper->vertices[clipper->sides[side].vertex].corner.at;
}

/* Each stage returns false for lack of memory, or with a refusal. */

/* clip_tree.c. A search lists the leaves whose boxes come within `margin` of a segment, on each axis. */
typedef struct {
    p2_clipper_t *clipper;
    p2_grid_point_t from, to;
    int32_t margin;
    uint32_t node;
} p2_grid_search_t;

bool p2_index_segments(p2_clipper_t *clipper);
bool p2_index_vertices(p2_clipper_t *clipper);
P2_INLINE p2_grid_search_t p2_grid_search(p2_clipper_t *clipper, p2_grid_point_t from, p2_grid_point_t to,
                                          int32_t margin) {
    return (p2_grid_search_t){clipper, from, to, margin, 1};
}
/* Leaves out the leaves up to and including this one. */
void p2_grid_search_after(p2_grid_search_t *search, uint32_t leaf);
/* Returns false at the end. */
bool p2_grid_search_next(p2_grid_search_t *search, uint32_t *item);
/* Refuses more edges or tests than the limits. */
bool p2_clip_within_limits(p2_clipper_t *clipper, uint32_t edges);

/* clip_grid.c: chooses the cell, and fills the segments. */
bool p2_clip_to_grid(p2_clipper_t *clipper, const p2_clip_input_t *input, float metre);
/* Ends each segment where the next of its ring starts. */
void p2_close_rings(p2_clipper_t *clipper);
/* clip_weld.c: joins rings that only rounding keeps apart. The segments must be indexed. */
bool p2_weld_rings(p2_clipper_t *clipper, bool *has_changed);
/* clip_snap.c. The first indexes the segments, and lists the hot pixels of their crossings. The second fills the
 * vertices and fragments. */
bool p2_find_crossings(p2_clipper_t *clipper);
bool p2_snap_round(p2_clipper_t *clipper);
/* clip_sweep.c: fills the sides and loops. */
bool p2_find_loops(p2_clipper_t *clipper, p2_clip_operation_t operation);
/* clip_simplify.c: drops corners at which at least `min_degree` fragments end. The tolerance is in cells. */
void p2_simplify_loops(p2_clipper_t *clipper, double tolerance, uint32_t min_degree);
/* clip_output.c. `min_width` is in cells: thinner outlines and holes are left out. */
void p2_pin_crowded_corners(p2_clipper_t *clipper);
bool p2_gather_outlines(p2_clipper_t *clipper, double min_width, p2_outlines_t *outlines);

#endif
