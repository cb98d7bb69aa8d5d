/* Finding what is near a segment of the grid, within a limit on the work. */
#include "shape/clip_parts.h"

#include <stdlib.h>

bool p2_clip_within_limits(p2_clipper_t *clipper, uint32_t edges) {
    if (edges > P2_MAX_CLIP_EDGES) return p2_refuse(clipper->error, P2_ERROR_LIMIT, "the edges pass P2_MAX_CLIP_EDGES");
    return clipper->tests <= P2_MAX_CLIP_TESTS ||
           p2_refuse(clipper->error, P2_ERROR_LIMIT, "the edges are so crowded that they pass P2_MAX_CLIP_TESTS");
}

double p2_grid_distance2(p2_grid_point_t a, p2_grid_point_t b, p2_grid_point_t point) {
    int64_t along = p2_grid_dot(a, b, point), length2 = p2_grid_dot(a, b, b);
    if (along <= 0) return (double)p2_grid_dot(a, point, point);
    if (along >= length2) return (double)p2_grid_dot(b, point, point);
    double across = (double)p2_grid_turn(a, b, point);
    return across * across / (double)length2;
}

static p2_grid_box_t enclosing(p2_grid_box_t a, p2_grid_box_t b) {
    return (p2_grid_box_t){{p2_min_i(a.lower.x, b.lower.x), p2_min_i(a.lower.y, b.lower.y)},
                           {p2_max_i(a.upper.x, b.upper.x), p2_max_i(a.upper.y, b.upper.y)}};
}

static p2_grid_box_t box_about(p2_grid_point_t a, p2_grid_point_t b) {
    return enclosing((p2_grid_box_t){a, a}, (p2_grid_box_t){b, b});
}

/* The low 16 bits of each, in turn. */
static uint32_t interleave(uint32_t x, uint32_t y) {
    uint64_t both = (uint64_t)(x & 0xFFFF) << 32 | (y & 0xFFFF);
    both = (both | both << 8) & 0x00FF00FF00FF00FFu;
    both = (both | both << 4) & 0x0F0F0F0F0F0F0F0Fu;
    both = (both | both << 2) & 0x3333333333333333u;
    both = (both | both << 1) & 0x5555555555555555u;
    return (uint32_t)(both >> 31 | both);
}

typedef p2_grid_box_t box_fn(const p2_clipper_t *clipper, uint32_t item);

/* The leaves are in Morton order of their middles, which keeps neighbours together. */
static bool build_tree(p2_clipper_t *clipper, uint32_t count, box_fn *box_of) {
    const p2_grid_box_t empty = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    uint32_t leaves = 1u << p2_bit_width(count);
    p2_grid_box_t *nodes = P2_TAKE(clipper->arena, p2_grid_box_t, 2 * leaves);
    p2_keyed_t *items = P2_TAKE(clipper->arena, p2_keyed_t, count);
    if (!nodes || !items) return false;
    for (uint32_t i = 0; i < count; i++) {
        p2_grid_box_t box = box_of(clipper, i);
        uint32_t x = p2_grid_key((box.lower.x + box.upper.x) / 2), y = p2_grid_key((box.lower.y + box.upper.y) / 2);
        items[i] = (p2_keyed_t){interleave(x >> 16, y >> 16), interleave(x, y), 0, i};
    }
    items = p2_sort_in(clipper->arena, items, count);
    if (!items) return false;
    for (uint32_t i = 0; i < leaves; i++) nodes[leaves + i] = i < count ? box_of(clipper, items[i].value) : empty;
    for (uint32_t node = leaves; --node;) nodes[node] = enclosing(nodes[2 * node], nodes[2 * node + 1]);
    clipper->tree = (p2_box_tree_t){nodes, items, leaves};
    return true;
}

static p2_grid_box_t segment_box(const p2_clipper_t *clipper, uint32_t item) {
    return box_about(clipper->segments.at[item].from.at, clipper->segments.at[item].to.at);
}

static p2_grid_box_t vertex_box(const p2_clipper_t *clipper, uint32_t item) {
    return (p2_grid_box_t){clipper->vertices[item].corner.at, clipper->vertices[item].corner.at};
}

bool p2_index_segments(p2_clipper_t *clipper) { return build_tree(clipper, clipper->segments.count, segment_box); }
bool p2_index_vertices(p2_clipper_t *clipper) { return build_tree(clipper, clipper->vertex_count, vertex_box); }

/* The node that follows this one's subtree, or 0. */
P2_INLINE uint32_t skip(uint32_t node) {
    uint32_t next = (node + 1) >> p2_lowest_bit(node + 1);
    return next == 1 ? 0 : next;
}

/* The separating axis test along the segment's normal, with lengths doubled to keep the box's middle whole. */
P2_INLINE bool line_meets(const p2_grid_search_t *search, const p2_grid_box_t *box) {
    int64_t dx = search->to.x - search->from.x, dy = search->to.y - search->from.y;
    int32_t x = box->lower.x + box->upper.x - 2 * search->from.x, y = box->lower.y + box->upper.y - 2 * search->from.y;
    int32_t width = box->upper.x - box->lower.x + 2 * search->margin;
    int32_t height = box->upper.y - box->lower.y + 2 * search->margin;
    return llabs(dx * y - dy * x) <= llabs(dx) * height + llabs(dy) * width;
}

void p2_grid_search_after(p2_grid_search_t *search, uint32_t leaf) {
    search->node = skip(search->clipper->tree.leaves + leaf);
}

bool p2_grid_search_next(p2_grid_search_t *search, uint32_t *item) {
    const p2_box_tree_t *tree = &search->clipper->tree;
    p2_grid_box_t reach = box_about(search->from, search->to);
    int32_t left = reach.lower.x - search->margin, right = reach.upper.x + search->margin;
    int32_t bottom = reach.lower.y - search->margin, top = reach.upper.y + search->margin;
    uint32_t node = search->node, tests = search->clipper->tests;
    bool found = false;
    for (; node && !found && tests <= P2_MAX_CLIP_TESTS; tests++) {
        const p2_grid_box_t *box = &tree->nodes[node];
        bool meets =
            ((box->lower.x <= right) & (box->upper.x >= left) & (box->lower.y <= top) & (box->upper.y >= bottom)) &&
            line_meets(search, box);
        found = meets && node >= tree->leaves;
        if (found) *item = tree->items[node - tree->leaves].value;
        node = meets && !found ? 2 * node : skip(node);
    }
    search->node = node, search->clipper->tests = tests;
    return found;
}
