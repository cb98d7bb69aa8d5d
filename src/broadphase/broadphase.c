#include "broadphase/broadphase.h"

static p2_tree_items_t items_of(const p2_broad_t *broad) {
    return (p2_tree_items_t){broad->proxies.at, broad->places.at, p2_filter_bits_of, broad->shapes};
}

bool p2_broad_reserve(p2_heap_t *heap, p2_broad_t *broad, uint32_t end, uint32_t more_static, uint32_t more_mobile) {
    return P2_EXTEND(heap, &broad->places, end) && P2_EXTEND(heap, &broad->proxies, end) &&
           p2_pages_reserve(heap, &broad->pages, end) && p2_bits_reserve(heap, &broad->statics, end) &&
           p2_bits_reserve(heap, &broad->resting, end) && p2_bits_reserve(heap, &broad->moving, end) &&
           p2_tree_reserve(heap, &broad->static_tree, broad->static_tree.state.count + more_static) &&
           p2_tree_reserve(heap, &broad->resting_tree, broad->state.mobile_count + more_mobile);
}

bool p2_broad_reserve_moving(p2_heap_t *heap, p2_broad_t *broad, uint32_t count) {
    return broad->wants_tree ? p2_tree_reserve(heap, &broad->moving_tree, count)
                             : p2_grid_reserve(heap, &broad->grid, count);
}

void p2_broad_shorten(p2_heap_t *heap, p2_broad_t *broad, uint32_t end) {
    const p2_tree_items_t items = items_of(broad);
    p2_tree_t *trees[] = {&broad->static_tree, &broad->resting_tree, &broad->moving_tree};
    for (size_t i = 0; i < P2_LENGTH(trees); i++) p2_tree_shorten(heap, trees[i], &items, end);
    P2_SHORTEN(heap, &broad->proxies, end), P2_SHORTEN(heap, &broad->places, end);
    P2_TRIM(heap, &broad->grid.columns), P2_TRIM(heap, &broad->grid.starts), P2_TRIM(heap, &broad->grid.workspace);
}

void p2_broad_insert(p2_broad_t *broad, uint32_t item, p2_aabb_t aabb, bool is_static) {
    p2_pages_edit(&broad->pages, item);
    broad->proxies.at[item] = (p2_proxy_t){aabb, aabb};
    p2_bits_add(is_static ? &broad->statics : &broad->resting, item);
    const p2_tree_items_t items = items_of(broad);
    p2_tree_insert(is_static ? &broad->static_tree : &broad->resting_tree, &items, item);
    broad->state.mobile_count += !is_static;
}

void p2_broad_remove(p2_broad_t *broad, uint32_t item) {
    if (!p2_broad_has(broad, item)) return;
    const p2_tree_items_t items = items_of(broad);
    bool is_static = p2_bits_has(&broad->statics, item), resting = p2_bits_has(&broad->resting, item);
    if (is_static || resting) p2_tree_remove(is_static ? &broad->static_tree : &broad->resting_tree, &items, item);
    else if (broad->state.in_tree) p2_tree_remove(&broad->moving_tree, &items, item);
    else p2_grid_remove(&broad->grid, broad->places.at, item);
    p2_bits_remove(is_static ? &broad->statics : resting ? &broad->resting : &broad->moving, item);
    broad->state.mobile_count -= !is_static;
    p2_pages_edit(&broad->pages, item);
    broad->proxies.at[item] = (p2_proxy_t){P2_EMPTY_AABB, P2_EMPTY_AABB};
}

/* Removing an item costs about twice what building does, so past a third of them the rest are built anew. */
void p2_broad_start_moving(p2_broad_t *broad, const p2_bits_t *items) {
    p2_tree_t *tree = &broad->resting_tree;
    uint32_t starting = 0;
    P2_EACH_WORD(i, items) starting += p2_count_bits(p2_bits_word(items, i) & p2_bits_word(&broad->resting, i));
    if (!starting) return;
    bool rebuilds = 3 * starting > tree->state.count;
    const p2_tree_items_t known = items_of(broad);
    P2_EACH_WORD(i, items) {
        uint64_t resting = p2_bits_word(&broad->resting, i), word = p2_bits_word(items, i) & resting;
        p2_bits_set_word(&broad->resting, i, resting & ~word);
        p2_bits_set_word(&broad->moving, i, p2_bits_word(&broad->moving, i) | word);
        for (; word && !rebuilds; word &= word - 1) p2_tree_remove(tree, &known, 64 * i + p2_lowest_bit(word));
    }
    if (rebuilds)
        p2_tree_build(tree, &known,
                      (p2_indices_t){tree->workspace.at, p2_bits_write(&broad->resting, tree->workspace.at)});
}

void p2_broad_stop_moving(p2_broad_t *broad, uint32_t item) {
    if (!p2_bits_has(&broad->moving, item)) return;
    p2_proxy_t *proxy = &broad->proxies.at[item];
    proxy->old = proxy->aabb;
    p2_bits_remove(&broad->moving, item);
    p2_bits_add(&broad->resting, item);
    const p2_tree_items_t items = items_of(broad);
    p2_tree_insert(&broad->resting_tree, &items, item);
}

void p2_broad_rebuild(p2_broad_t *broad, p2_thread_pool_t *threads, p2_indices_t items) {
    const p2_indices_t none = {0};
    broad->state.in_tree = broad->wants_tree;
    const p2_tree_items_t known = items_of(broad);
    p2_tree_build(&broad->moving_tree, &known, broad->wants_tree ? items : none);
    p2_grid_build(&broad->grid, broad->simd, threads, broad->proxies.at, broad->wants_tree ? none : items,
                  broad->cell_shift);
}

const p2_broad_t *p2_broad_with_tree(const p2_broad_t *broad, p2_arena_t *arena) {
    p2_indices_t moving = p2_bits_list(&broad->moving, arena);
    p2_broad_t *view = P2_TAKE(arena, p2_broad_t, 1);
    p2_tree_t tree = {.nodes.at = P2_TAKE(arena, p2_node_t, moving.count), .workspace.at = moving.at};
    p2_tree_items_t items = items_of(broad);
    items.places = P2_TAKE(arena, uint32_t, broad->proxies.count);
    if (arena->failed) return NULL;
    p2_tree_build(&tree, &items, moving);
    *view = *broad;
    view->moving_tree = tree, view->state.in_tree = true;
    return view;
}

P2_INLINE uint32_t occupied(const p2_broad_t *broad) {
    return (broad->static_tree.state.count ? P2_IN_STATIC : 0u) |
           (broad->resting_tree.state.count ? P2_IN_RESTING : 0u) | P2_IN_MOVING;
}

bool p2_broad_query(const p2_broad_t *broad, uint32_t where, p2_aabb_t aabb, const p2_filter_bits_t *ignored,
                    p2_visit_fn *visit, void *context) {
    where &= occupied(broad);
    if ((where & P2_IN_STATIC) && !p2_tree_query(&broad->static_tree, aabb, ignored, visit, context)) return false;
    if ((where & P2_IN_RESTING) && !p2_tree_query(&broad->resting_tree, aabb, ignored, visit, context)) return false;
    if (!(where & P2_IN_MOVING)) return true;
    return broad->state.in_tree ? p2_tree_query(&broad->moving_tree, aabb, ignored, visit, context)
                                : p2_grid_query(&broad->grid, broad->simd, aabb, visit, context);
}

static bool stop(void *context, uint32_t item) { return (void)context, (void)item, false; }

bool p2_broad_is_clear(const p2_broad_t *broad, uint32_t where, p2_aabb_t aabb) {
    return p2_broad_query(broad, where, aabb, NULL, stop, NULL);
}

bool p2_broad_cast(const p2_broad_t *broad, uint32_t where, const p2_aabb_cast_t *cast,
                   const p2_filter_bits_t *ignored) {
    where &= occupied(broad);
    if ((where & P2_IN_STATIC) && !p2_tree_cast(&broad->static_tree, cast, ignored)) return false;
    if ((where & P2_IN_RESTING) && !p2_tree_cast(&broad->resting_tree, cast, ignored)) return false;
    if (!(where & P2_IN_MOVING)) return true;
    return broad->state.in_tree ? p2_tree_cast(&broad->moving_tree, cast, ignored)
                                : p2_grid_cast(&broad->grid, broad->simd, cast);
}

typedef struct {
    const p2_proxy_t *proxies;
    uint32_t item;
    p2_visit_pair_fn *found;
    void *context;
} pairing_t;

static bool report_if_new(void *context, uint32_t other) {
    const pairing_t *pairing = context;
    return p2_aabbs_overlap(pairing->proxies[pairing->item].old, pairing->proxies[other].old) ||
           pairing->found(pairing->context, pairing->item, other);
}

uint32_t p2_broad_search_size(const p2_broad_t *broad) {
    return !broad->state.any_moved ? 0 : broad->state.in_tree ? broad->proxies.count : broad->grid.state.count;
}

bool p2_broad_find_new_pairs(const p2_broad_t *broad, uint32_t begin, uint32_t end,
                             const p2_new_pair_search_t *wanted) {
    if (!broad->state.in_tree)
        return p2_grid_kernels(broad->simd)->find_new_pairs(&broad->grid, broad->proxies.at, begin, end, wanted);
    for (uint32_t item = begin; item < end; item++) {
        const p2_proxy_t *proxy = &broad->proxies.at[item];
        if (!p2_bits_has(&broad->moving, item) || !p2_proxy_moved(proxy) ||
            (wanted->except && p2_bits_has(wanted->except, item)))
            continue;
        pairing_t pairing = {broad->proxies.at, item, wanted->found, wanted->context};
        if (!p2_tree_query(&broad->moving_tree, proxy->aabb, NULL, report_if_new, &pairing) ||
            !wanted->moved(wanted->context, item))
            return false;
    }
    return true;
}

void p2_broad_stamp_pages(p2_broad_t *broad) {
    P2_EACH_BIT(page, &broad->pages.edited) {
        uint32_t first = page * P2_PAGE_ITEMS;
        bool still =
            !((p2_bits_word(&broad->resting, first / 64) | p2_bits_word(&broad->moving, first / 64)) >> first % 64 &
              ((1u << P2_PAGE_ITEMS) - 1));
        p2_pages_set_stamp(&broad->pages, page, still ? P2_PAGE_STAMP(1, &broad->proxies, page) : 0);
    }
}

void p2_broad_rebalance(p2_broad_t *broad) {
    const p2_tree_items_t items = items_of(broad);
    p2_tree_rebalance(&broad->static_tree, &items);
    p2_tree_rebalance(&broad->resting_tree, &items);
}
