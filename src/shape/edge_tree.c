#include "shape/edge_tree.h"

/* Smaller leaves take more memory, and larger ones longer to scan. */
enum { LEAF_EDGES = 16, MAX_HEIGHT = 13 };
_Static_assert(LEAF_EDGES << (MAX_HEIGHT - 1) >= P2_MAX_PATH_POINTS, "a search's stack holds a path from the root");

typedef struct {
    uint32_t node, first_leaf, leaf_count;
} range_t;

static range_t root_of(const p2_geometry_t *outline) {
    return (range_t){0, 0, p2_divide_up((uint32_t)outline->point_count, LEAF_EDGES)};
}

static range_t left_of(range_t range) { return (range_t){range.node + 1, range.first_leaf, range.leaf_count / 2}; }

static range_t right_of(range_t range) {
    uint32_t half = range.leaf_count / 2;
    return (range_t){range.node + 2 * half, range.first_leaf + half, range.leaf_count - half};
}

uint32_t p2_edge_node_count(const p2_geometry_t *outline) { return 2 * root_of(outline).leaf_count - 1; }

uint32_t p2_edge_end(const p2_geometry_t *outline, uint32_t edge) {
    int32_t low = 0;
    for (int32_t high = outline->hole_count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (outline->hole_starts[middle] <= (int32_t)edge) low = middle + 1;
        else high = middle;
    }
    int32_t end = low < outline->hole_count ? outline->hole_starts[low] : outline->point_count;
    return (int32_t)edge + 1 < end ? edge + 1 : low ? (uint32_t)outline->hole_starts[low - 1] : 0;
}

static uint32_t leaf_end(const p2_geometry_t *outline, range_t leaf) {
    return p2_min_u((leaf.first_leaf + 1) * LEAF_EDGES, (uint32_t)outline->point_count);
}

/* NOLINTNEXTLINE(misc-no-recursion): to MAX_HEIGHT */
static p2_edge_node_t build(const p2_geometry_t *outline, p2_edge_node_t *nodes, range_t range) {
    p2_edge_node_t box = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
    if (range.leaf_count > 1) {
        p2_edge_node_t left = build(outline, nodes, left_of(range)), right = build(outline, nodes, right_of(range));
        return nodes[range.node] =
                   (p2_edge_node_t){p2_lower(left.lower, right.lower), p2_upper(left.upper, right.upper)};
    }
    for (uint32_t i = range.first_leaf * LEAF_EDGES; i < leaf_end(outline, range); i++) {
        p2_vec2_t from = outline->points[i], to = outline->points[p2_edge_end(outline, i)];
        box = (p2_edge_node_t){p2_lower(box.lower, p2_lower(from, to)), p2_upper(box.upper, p2_upper(from, to))};
    }
    return nodes[range.node] = box;
}

void p2_build_edge_tree(const p2_geometry_t *outline, p2_edge_node_t *nodes) {
    build(outline, nodes, root_of(outline));
}

static float distance2(p2_vec2_t a, p2_vec2_t b) { return p2_dot(p2_sub(a, b), p2_sub(a, b)); }

static float distance2_to(p2_edge_node_t box, p2_vec2_t point) {
    return distance2(point, p2_lower(p2_upper(point, box.lower), box.upper));
}

/* The nearer child first. An edge with no length is never the answer. */
uint32_t p2_nearest_edge(const p2_geometry_t *outline, const p2_edge_node_t *nodes, p2_vec2_t point) {
    range_t stack[MAX_HEIGHT] = {root_of(outline)};
    uint32_t nearest = 0;
    float best = FLT_MAX;
    for (uint32_t depth = 1; depth;) {
        range_t range = stack[--depth];
        if (distance2_to(nodes[range.node], point) >= best) continue;
        if (range.leaf_count > 1) {
            const range_t children[] = {left_of(range), right_of(range)};
            bool is_right_nearer =
                distance2_to(nodes[children[1].node], point) < distance2_to(nodes[children[0].node], point);
            stack[depth++] = children[!is_right_nearer], stack[depth++] = children[is_right_nearer];
            continue;
        }
        for (uint32_t i = range.first_leaf * LEAF_EDGES; i < leaf_end(outline, range); i++) {
            p2_vec2_t from = outline->points[i], to = outline->points[p2_edge_end(outline, i)];
            float own = distance2(point, p2_nearest_on_segment(from, to, point));
            if (own < best && !p2_same(from, to)) best = own, nearest = i;
        }
    }
    return nearest;
}
