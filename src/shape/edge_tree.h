/* A tree of AABBs over an outline's edges, in their own order, which keeps neighbours together. Its nodes are in
 * preorder, and each halves its range of leaves. */
#ifndef P2_SHAPE_EDGE_TREE_H
#define P2_SHAPE_EDGE_TREE_H

#include "math/vector.h"

#include <p2d/geometry.h>

typedef struct {
    p2_vec2_t lower, upper;
} p2_edge_node_t;

uint32_t p2_edge_node_count(const p2_geometry_t *outline);
void p2_build_edge_tree(const p2_geometry_t *outline, p2_edge_node_t *nodes);
uint32_t p2_nearest_edge(const p2_geometry_t *outline, const p2_edge_node_t *nodes, p2_vec2_t point);
/* The index of the point at which the edge ends. */
uint32_t p2_edge_end(const p2_geometry_t *outline, uint32_t edge);

P2_INLINE p2_vec2_t p2_nearest_on_segment(p2_vec2_t from, p2_vec2_t to, p2_vec2_t point) {
    p2_vec2_t run = p2_sub(to, from);
    return p2_mul_add(from, run, p2_clamp(p2_dot(p2_sub(point, from), run) / p2_max(p2_dot(run, run), FLT_MIN), 0, 1));
}

#endif
