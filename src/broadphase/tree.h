/* A four-way AABB tree. It inserts and removes as an R-tree does, and is rebuilt only when many items come at once. */
#ifndef P2_BROADPHASE_TREE_H
#define P2_BROADPHASE_TREE_H

#include "broadphase/filter_bits.h"
#include "broadphase/proxy.h"
#include "core/bits.h"

#define P2_LEAF 0x80000000u /* marks a child that is an item, not a node */

enum { P2_TREE_WAYS = 4, P2_TREE_MAX_HEIGHT = 48 };

/* Children fill the first ways. The rest have P2_NONE and an empty AABB. */
typedef struct {
    int32_t min_x[P2_TREE_WAYS], min_y[P2_TREE_WAYS], max_x[P2_TREE_WAYS], max_y[P2_TREE_WAYS];
    uint32_t child[P2_TREE_WAYS];
    uint32_t parent;
    p2_filter_bits_t bits; /* of all the items under it */
} p2_node_t;

typedef struct {
    P2_ARRAY(p2_node_t) nodes;
    P2_ARRAY(uint32_t) workspace; /* for rebuilding, so that no change allocates */
    struct {
        uint32_t root, count;
        uint32_t free_nodes; /* the first one's index plus 1, or 0 */
        uint32_t height;     /* an upper bound */
        uint32_t insertions; /* since it was last rebalanced */
        uint32_t filler;
        uint64_t history; /* a hash of every change: trees with the same history are the same */
    } state;
} p2_tree_t;

P2_INLINE p2_aabb_t p2_node_aabb(const p2_node_t *node, uint32_t way) {
    return (p2_aabb_t){node->min_x[way], node->min_y[way], node->max_x[way], node->max_y[way]};
}

/* What a tree knows of its items. While one is in the tree, its AABB and its filter bits must not change. */
typedef struct {
    const p2_proxy_t *proxies;
    uint32_t *places; /* the node that each is in. These are only hints, so trees can share them and a copy omit them */
    p2_filter_bits_t (*bits_of)(const void *owner, uint32_t item);
    const void *owner;
} p2_tree_items_t;

/* Room for this many items in all. */
bool p2_tree_reserve(p2_heap_t *heap, p2_tree_t *tree, uint32_t count);
/* Gives back the room for more than that. */
void p2_tree_shorten(p2_heap_t *heap, p2_tree_t *tree, const p2_tree_items_t *items, uint32_t count);
void p2_tree_insert(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t item);
void p2_tree_remove(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t item);
/* Replaces the contents. */
void p2_tree_build(p2_tree_t *tree, const p2_tree_items_t *items, p2_indices_t members);
/* Rebuilds if over an eighth of the items have come since the last call, so the cost is in proportion to theirs. */
void p2_tree_rebalance(p2_tree_t *tree, const p2_tree_items_t *items);

/* These return false if the visitor stopped them. They may still visit items that are `ignored`, which may be null,
 * and which the visitor may widen. */
bool p2_tree_query(const p2_tree_t *tree, p2_aabb_t aabb, const p2_filter_bits_t *ignored, p2_visit_fn *visit,
                   void *context);
bool p2_tree_cast(const p2_tree_t *tree, const p2_aabb_cast_t *cast, const p2_filter_bits_t *ignored);
/* Visits the AABB of every inner node that overlaps `view`. */
void p2_tree_each_node(const p2_tree_t *tree, p2_aabb_t view, void (*visit)(void *context, p2_aabb_t aabb),
                       void *context);

#endif
