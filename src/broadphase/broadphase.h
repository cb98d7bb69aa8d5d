/* Where every collider's AABB is kept: static ones in one tree; sleeping ones, and those placed since the last
 * step, in another; and moving ones in the grid, or in a third tree. */
#ifndef P2_BROADPHASE_BROADPHASE_H
#define P2_BROADPHASE_BROADPHASE_H

#include "broadphase/grid.h"
#include "broadphase/tree.h"
#include "core/pages.h"

/* Where a search looks. */
enum { P2_IN_STATIC = 1, P2_IN_RESTING = 2, P2_IN_MOVING = 4, P2_IN_MOBILE = 6, P2_IN_ALL = 7 };

typedef struct {
    P2_ARRAY(p2_proxy_t) proxies; /* by collider */
    P2_ARRAY(uint32_t) places;    /* by collider: a hint of its node in a tree, or its entry in the grid */
    const p2_shapes_t *shapes;
    p2_pages_t pages;
    p2_bits_t statics, resting, moving; /* each collider is in one at most */
    p2_tree_t static_tree, resting_tree, moving_tree;
    p2_grid_t grid;
    struct {
        uint32_t mobile_count; /* resting or moving */
        uint32_t max_fast;     /* no more of those are fast */
        bool in_tree;          /* where the moving ones are now */
        bool any_moved;        /* an AABB may differ from its old one */
    } state;
    /* The host's choices. They change no result. */
    p2_simd_t simd;
    bool wants_tree;
    uint32_t cell_shift;
} p2_broad_t;

/* Room for indices below `end`, and for so many more colliders to be added or to change trees. */
bool p2_broad_reserve(p2_heap_t *heap, p2_broad_t *broad, uint32_t end, uint32_t more_static, uint32_t more_mobile);
bool p2_broad_reserve_moving(p2_heap_t *heap, p2_broad_t *broad, uint32_t count);

/* Gives back the room for indices from `end` on, none of which is in use. */
void p2_broad_shorten(p2_heap_t *heap, p2_broad_t *broad, uint32_t end);

P2_INLINE bool p2_broad_has(const p2_broad_t *broad, uint32_t item) {
    return p2_bits_has(&broad->statics, item) || p2_bits_has(&broad->resting, item) ||
           p2_bits_has(&broad->moving, item);
}

void p2_broad_insert(p2_broad_t *broad, uint32_t item, p2_aabb_t aabb, bool is_static);
/* Does nothing if the item is not in it. */
void p2_broad_remove(p2_broad_t *broad, uint32_t item);

/* These two change where an item belongs; p2_broad_rebuild must follow. Starting takes all of `items` that rest. */
void p2_broad_start_moving(p2_broad_t *broad, const p2_bits_t *items);
void p2_broad_stop_moving(p2_broad_t *broad, uint32_t item);
/* Rebuilds the moving items' grid or tree. `items` lists them. */
void p2_broad_rebuild(p2_broad_t *broad, p2_thread_pool_t *threads, p2_indices_t items);

/* A view for searching, with the moving items in a tree, which unlike the grid knows filters. Null for lack of memory.
 */
const p2_broad_t *p2_broad_with_tree(const p2_broad_t *broad, p2_arena_t *arena);

/* These return false if the visitor stopped them. They may still visit items that are `ignored`, which may be null. */
bool p2_broad_query(const p2_broad_t *broad, uint32_t where, p2_aabb_t aabb, const p2_filter_bits_t *ignored,
                    p2_visit_fn *visit, void *context);
bool p2_broad_cast(const p2_broad_t *broad, uint32_t where, const p2_aabb_cast_t *cast,
                   const p2_filter_bits_t *ignored);

/* Whether no item's AABB overlaps this one. */
bool p2_broad_is_clear(const p2_broad_t *broad, uint32_t where, p2_aabb_t aabb);

/* Among the moving items, over a range of numbers below p2_broad_search_size. */
bool p2_broad_find_new_pairs(const p2_broad_t *broad, uint32_t begin, uint32_t end, const p2_new_pair_search_t *wanted);
uint32_t p2_broad_search_size(const p2_broad_t *broad);

void p2_broad_stamp_pages(p2_broad_t *broad);
/* Once a step. */
void p2_broad_rebalance(p2_broad_t *broad);

#endif
