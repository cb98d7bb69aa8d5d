#include "broadphase/grid.h"
#include "math/position_lanes.h"

P2_INLINE void store_aabb(const p2_grid_t *grid, uint32_t first_column, uint32_t entry, aabb_lanes aabb) {
    store_i(p2_grid_column(grid, first_column + P2_MIN_X) + entry, aabb.min_x);
    store_i(p2_grid_column(grid, first_column + P2_MIN_Y) + entry, aabb.min_y);
    store_i(p2_grid_column(grid, first_column + P2_MAX_X) + entry, aabb.max_x);
    store_i(p2_grid_column(grid, first_column + P2_MAX_Y) + entry, aabb.max_y);
}

static void fill(const p2_grid_t *grid, const p2_proxy_t *proxies, uint32_t begin, uint32_t end) {
    const uint32_t *items = (const uint32_t *)p2_grid_column(grid, P2_ITEM);
    for (uint32_t entry = begin; entry < end; entry += LANES) {
        store_aabb(grid, 0, entry, gather_member(aabb_lanes, proxies, aabb, items + entry));
        store_aabb(grid, P2_OLD, entry, gather_member(aabb_lanes, proxies, old, items + entry));
    }
}

typedef struct {
    const int32_t *columns;
    size_t column_length;
    p2_aabb_t aabb, old;
    bool only_new; /* leave out entries whose old AABB overlaps `old` */
    p2_visit_fn *visit;
    void *context;
} search_t;

P2_INLINE vi read(const search_t *search, uint32_t column, uint32_t entry) {
    return load_i(search->columns + column * search->column_length + entry);
}

P2_INLINE vm apart(const search_t *search, uint32_t first_column, uint32_t entry, p2_aabb_t aabb) {
    vm in_x = mask_or(less_i(splat_i(aabb.max_x), read(search, first_column + P2_MIN_X, entry)),
                      less_i(read(search, first_column + P2_MAX_X, entry), splat_i(aabb.min_x)));
    vm in_y = mask_or(less_i(splat_i(aabb.max_y), read(search, first_column + P2_MIN_Y, entry)),
                      less_i(read(search, first_column + P2_MAX_Y, entry), splat_i(aabb.min_y)));
    return mask_or(in_x, in_y);
}

/* Rows may share buckets, so an entry counts only in the row from `bottom` to `top` that its corner is in. */
P2_INLINE bool scan(const search_t *search, uint32_t begin, uint32_t end, int32_t bottom, int32_t top) {
    p2_aabb_t aabb = search->aabb;
    aabb.max_y = p2_min_i(aabb.max_y, top);
    uint32_t entry = begin;
    do {
        vm missed = mask_or(apart(search, 0, entry, aabb), less_i(read(search, P2_MIN_Y, entry), splat_i(bottom)));
        uint32_t hits = ~lane_bits(missed) & lanes_before(entry, end);
        if (search->only_new) hits &= lane_bits(apart(search, P2_OLD, entry, search->old));
        for (; hits; hits &= hits - 1)
            if (!search->visit(search->context, entry + p2_lowest_bit(hits))) return false;
        entry += LANES;
    } while (entry < end);
    return true;
}

/* The cell of `coordinate` less `reach`, kept within the level's cells. */
P2_INLINE uint32_t cell_at(int32_t coordinate, int32_t reach, int32_t low, int32_t high, uint32_t shift) {
    return (uint32_t)p2_max_i(p2_max_i(p2_min_i(coordinate, high), low) - low - reach, 0) >> shift;
}

P2_INLINE bool search_level(const search_t *search, const p2_level_t *level, const uint32_t *all_starts) {
    if (!level->bucket_mask) return scan(search, level->begin, level->end, -INT32_MAX, INT32_MAX);
    p2_aabb_t aabb = search->aabb, span = level->corners;
    uint32_t shift = level->shift, mask = level->bucket_mask;
    uint32_t left = cell_at(aabb.min_x, level->width, span.min_x, span.max_x, shift);
    uint32_t low = cell_at(aabb.min_y, level->height, span.min_y, span.max_y, shift);
    uint32_t across = cell_at(aabb.max_x, 0, span.min_x, span.max_x, shift) - left + 1;
    uint32_t rows = cell_at(aabb.max_y, 0, span.min_y, span.max_y, shift) - low + 1;
    /* A wide search is quicker as one scan. A row's set-up is counted as 8 entries, which changes only speed. */
    if ((uint64_t)rows * (across + 8) > level->end - level->begin)
        return scan(search, level->begin, level->end, -INT32_MAX, INT32_MAX);

    const uint32_t *starts = all_starts + level->first_bucket;
    for (uint32_t row = low; row < low + rows; row++) {
        uint32_t first = (row * level->row_step + left) & mask, end = first + across;
        int32_t bottom = span.min_y + (int32_t)(row << shift);
        int32_t top = bottom + (int32_t)p2_min_u((1u << shift) - 1, (uint32_t)(span.max_y - bottom));
        if (end > mask + 1) {
            if (!scan(search, starts[0], starts[end & mask], bottom, top)) return false;
            end = mask + 1;
        }
        if (!scan(search, starts[first], starts[end], bottom, top)) return false;
    }
    return true;
}

P2_INLINE bool search_levels(const p2_grid_t *grid, const search_t *search) {
    for (uint32_t i = 0; i < grid->state.level_count; i++)
        if (!search_level(search, &grid->state.levels[i], grid->starts.at)) return false;
    return true;
}

static bool query(const p2_grid_t *grid, p2_aabb_t aabb, p2_visit_fn *visit, void *context) {
    return search_levels(grid,
                         &(search_t){grid->columns.at, grid->state.column_length, aabb, aabb, false, visit, context});
}

typedef struct {
    const int32_t *items;
    uint32_t item;
    p2_visit_pair_fn *found;
    void *context;
} pairing_t;

static bool report_pair(void *context, uint32_t entry) {
    const pairing_t *pairing = context;
    return pairing->found(pairing->context, pairing->item, (uint32_t)pairing->items[entry]);
}

P2_INLINE uint32_t changed_lanes(const search_t *search, uint32_t entry) {
    uint32_t changed = 0;
    for (uint32_t column = 0; column < P2_OLD; column++) {
        vi now = read(search, column, entry), before = read(search, P2_OLD + column, entry);
        changed |= lane_bits(mask_or(less_i(now, before), less_i(before, now)));
    }
    return changed;
}

static bool find_new_pairs(const p2_grid_t *grid, const p2_proxy_t *proxies, uint32_t begin, uint32_t end,
                           const p2_new_pair_search_t *wanted) {
    pairing_t pairing = {p2_grid_column(grid, P2_ITEM), 0, wanted->found, wanted->context};
    search_t search = {grid->columns.at, grid->state.column_length, .only_new = true, report_pair, &pairing};
    for (uint32_t first = begin; first < end; first += LANES)
        for (uint32_t lanes = changed_lanes(&search, first) & lanes_before(first, end); lanes; lanes &= lanes - 1) {
            uint32_t entry = first + p2_lowest_bit(lanes);
            pairing.item = (uint32_t)pairing.items[entry];
            if (wanted->except && p2_bits_has(wanted->except, pairing.item)) continue;
            P2_PREFETCH(&proxies[pairing.item]); /* for the visitors */
            search.aabb = p2_grid_aabb(grid, entry, 0);
            search.old = p2_grid_aabb(grid, entry, P2_OLD);
            if (!search_levels(grid, &search) || !wanted->moved(wanted->context, pairing.item)) return false;
        }
    return true;
}

const p2_grid_kernels_t P2_KERNEL(p2_grid_kernels) = {fill, query, find_new_pairs};
