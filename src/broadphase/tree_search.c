/* Searches test all of a node's ways at once, in the lanes that every machine has. */
#include "broadphase/tree.h"
#include "math/lanes.h"

enum { CACHED_ITEMS = 1024 }; /* a tree this small needs no prefetching */
enum { STACK_SIZE = (P2_TREE_WAYS - 1) * P2_TREE_MAX_HEIGHT + P2_TREE_WAYS };

/* NOLINTNEXTLINE(performance-no-int-to-ptr): the line may be past the array's end. */
P2_INLINE void prefetch_line(uintptr_t at, uintptr_t line) { P2_PREFETCH((void *)(at + line * P2_CACHE_LINE)); }

/* A built tree has each node's descendants right after it. The lowest nodes are the ones that miss the cache, so
 * fetching a node's next four with it saves a level of waiting. */
P2_INLINE const p2_node_t *fetch(const p2_tree_t *tree, uint32_t index) {
    uintptr_t at = (uintptr_t)&tree->nodes.at[index];
    if (tree->state.count > CACHED_ITEMS) {
        prefetch_line(at, 1), prefetch_line(at, 2), prefetch_line(at, 3);
        prefetch_line(at, 4), prefetch_line(at, 5), prefetch_line(at, 6), prefetch_line(at, 7);
    }
    return &tree->nodes.at[index];
}

P2_INLINE uint32_t overlapping_ways(const p2_node_t *node, p2_aabb_t aabb) {
    uint32_t apart = 0;
    for (uint32_t way = 0; way < P2_TREE_WAYS; way += LANES) {
        vm in_x = mask_or(less_i(splat_i(aabb.max_x), load_i(node->min_x + way)),
                          less_i(load_i(node->max_x + way), splat_i(aabb.min_x)));
        vm in_y = mask_or(less_i(splat_i(aabb.max_y), load_i(node->min_y + way)),
                          less_i(load_i(node->max_y + way), splat_i(aabb.min_y)));
        apart |= lane_bits(mask_or(in_x, in_y)) << way;
    }
    return apart ^ ((1u << P2_TREE_WAYS) - 1);
}

bool p2_tree_query(const p2_tree_t *tree, p2_aabb_t aabb, const p2_filter_bits_t *ignored, p2_visit_fn *visit,
                   void *context) {
    uint32_t stack[STACK_SIZE], depth = tree->state.count > 0;
    stack[0] = tree->state.root;
    while (depth) {
        const p2_node_t *node = fetch(tree, stack[--depth]);
        if (ignored && p2_ignores(ignored, &node->bits)) continue;
        for (uint32_t ways = overlapping_ways(node, aabb); ways; ways &= ways - 1) {
            uint32_t child = node->child[p2_lowest_bit(ways)];
            if (!(child & P2_LEAF)) stack[depth++] = child;
            else if (!visit(context, child & ~P2_LEAF)) return false;
        }
    }
    return true;
}

void p2_tree_each_node(const p2_tree_t *tree, p2_aabb_t view, void (*visit)(void *context, p2_aabb_t aabb),
                       void *context) {
    uint32_t stack[STACK_SIZE], depth = tree->state.count > 0;
    stack[0] = tree->state.root;
    while (depth) {
        const p2_node_t *node = &tree->nodes.at[stack[--depth]];
        for (uint32_t ways = overlapping_ways(node, view); ways; ways &= ways - 1) {
            uint32_t way = p2_lowest_bit(ways);
            if (node->child[way] & P2_LEAF) continue;
            visit(context, p2_node_aabb(node, way));
            stack[depth++] = node->child[way];
        }
    }
}

P2_INLINE vf slab_fraction(const int32_t *edges, int32_t origin, float side, float inverse) {
    return mul_by(sub(to_float(sub_i(load_i(edges), splat_i(origin))), splat(side)), inverse);
}

/* p2_aabb_cast_clip, for each way. */
P2_INLINE uint32_t ways_hit(const p2_node_t *node, const p2_aabb_cast_t *cast, float *entries) {
    uint32_t met = 0;
    for (uint32_t way = 0; way < P2_TREE_WAYS; way += LANES) {
        vf x1 = slab_fraction(node->min_x + way, cast->x, cast->upper.x, cast->inverse.x);
        vf x2 = slab_fraction(node->max_x + way, cast->x, cast->lower.x, cast->inverse.x);
        vf y1 = slab_fraction(node->min_y + way, cast->y, cast->upper.y, cast->inverse.y);
        vf y2 = slab_fraction(node->max_y + way, cast->y, cast->lower.y, cast->inverse.y);
        vf enter = vmax(vmax(vmin(x1, x2), vmin(y1, y2)), zero());
        vf leave = mul_by(vmin(vmin(vmax(x1, x2), vmax(y1, y2)), splat(cast->limit)), P2_CAST_SLACK);
        store(entries + way, enter);
        met |= lane_bits(
                   mask_and_not(less_equal(enter, leave), less_i(load_i(node->max_x + way), load_i(node->min_x + way))))
               << way;
    }
    return met;
}

typedef struct {
    uint32_t child;
    float entry;
} pending_t;

/* Stacks the ways so that the nearest is on top. Returns the new depth. */
P2_INLINE uint32_t stack_in_order(const p2_tree_t *tree, const p2_node_t *node, uint32_t ways, const float *entries,
                                  pending_t *stack, uint32_t depth) {
    for (uint32_t floor = depth; ways; ways &= ways - 1) {
        uint32_t way = p2_lowest_bit(ways), at = depth++, child = node->child[way];
        P2_PREFETCH(&tree->nodes.at[child & P2_LEAF ? 0 : child]);
        P2_PREFETCH(tree->nodes.at[child & P2_LEAF ? 0 : child].child);
        for (; at > floor && stack[at - 1].entry < entries[way]; at--) stack[at] = stack[at - 1];
        stack[at] = (pending_t){child, entries[way]};
    }
    return depth;
}

/* Nearer children are visited first, so that an early hit rules out the rest. */
bool p2_tree_cast(const p2_tree_t *tree, const p2_aabb_cast_t *cast, const p2_filter_bits_t *ignored) {
    pending_t stack[STACK_SIZE];
    uint32_t depth = tree->state.count > 0;
    stack[0] = (pending_t){tree->state.root, 0};
    while (depth) {
        uint32_t child = stack[--depth].child;
        if (stack[depth].entry > cast->limit * P2_CAST_SLACK) continue;
        /* Most nodes have one way on, which needs no stack. */
        while (!(child & P2_LEAF)) {
            const p2_node_t *node = fetch(tree, child);
            float entries[P2_TREE_WAYS];
            uint32_t ways = ignored && p2_ignores(ignored, &node->bits) ? 0 : ways_hit(node, cast, entries);
            if (ways & (ways - 1))
                depth = stack_in_order(tree, node, ways, entries, stack, depth) - 1, child = stack[depth].child;
            else child = ways ? node->child[p2_lowest_bit(ways)] : P2_NONE;
        }
        if (child != P2_NONE && !cast->visit(cast->context, child & ~P2_LEAF)) return false;
    }
    return true;
}
