/* A hashed grid of moving AABBs, rebuilt by counting sort. AABBs of like size share a level, and each is kept
 * once, under the cell of its lower left corner. Cells that are neighbours in a row have neighbouring buckets,
 * so a search reads a few short runs of entries, a vector at a time. */
#ifndef P2_BROADPHASE_GRID_H
#define P2_BROADPHASE_GRID_H

#include "broadphase/proxy.h"
#include "core/bits.h"
#include "core/thread_pool.h"
#include "math/simd.h"

enum { P2_GRID_LEVELS = 32 };

/* Entries are stored by column: four for the AABB, four for the old AABB, and the item. */
enum { P2_MIN_X, P2_MIN_Y, P2_MAX_X, P2_MAX_Y, P2_OLD, P2_ITEM = 8, P2_GRID_COLUMNS };

typedef struct {
    p2_aabb_t corners;     /* around the entries' lower left corners; cells count from its own */
    int32_t width, height; /* of the largest entry */
    uint32_t shift;        /* a cell is 2^shift quanta */
    uint32_t row_step;     /* buckets from one row to the next */
    uint32_t bucket_mask;  /* 0 for a level so small that it is one bucket */
    uint32_t first_bucket;
    uint32_t begin, end; /* of its entries */
} p2_level_t;

typedef struct {
    P2_ARRAY(int32_t) columns;
    P2_ARRAY(uint32_t) starts; /* each bucket's first entry */
    P2_ARRAY(uint32_t) workspace;
    struct {
        uint32_t count, column_length;
        uint32_t level_count, fullest_level;
        p2_aabb_t bounds;
        p2_level_t levels[P2_GRID_LEVELS];
    } state;
} p2_grid_t;

P2_INLINE int32_t *p2_grid_column(const p2_grid_t *grid, uint32_t column) {
    return grid->columns.at + (size_t)column * grid->state.column_length;
}

P2_INLINE uint32_t p2_grid_item(const p2_grid_t *grid, uint32_t entry) {
    return (uint32_t)p2_grid_column(grid, P2_ITEM)[entry];
}

P2_INLINE p2_aabb_t p2_grid_aabb(const p2_grid_t *grid, uint32_t entry, uint32_t first_column) {
    const int32_t *at = p2_grid_column(grid, first_column) + entry;
    size_t step = grid->state.column_length;
    return (p2_aabb_t){at[0], at[step], at[2 * step], at[3 * step]};
}

typedef struct {
    /* Copies the AABBs of a range of entries from their items' proxies. */
    void (*fill)(const p2_grid_t *grid, const p2_proxy_t *proxies, uint32_t begin, uint32_t end);
    /* Visits entries, not items. */
    bool (*query)(const p2_grid_t *grid, p2_aabb_t aabb, p2_visit_fn *visit, void *context);
    /* Over a range of entries. */
    bool (*find_new_pairs)(const p2_grid_t *grid, const p2_proxy_t *proxies, uint32_t begin, uint32_t end,
                           const p2_new_pair_search_t *wanted);
} p2_grid_kernels_t;

/* A row has few entries to test, so sixteen lanes are no faster than eight. */
#define p2_grid_kernels_avx512 p2_grid_kernels_avx2
P2_DECLARE_KERNELS(p2_grid_kernels_t, p2_grid_kernels)

bool p2_grid_reserve(p2_heap_t *heap, p2_grid_t *grid, uint32_t count);
/* Replaces the contents. The finest cells are 2^`min_shift` quanta, or are chosen by size if that is 0. */
void p2_grid_build(p2_grid_t *grid, p2_simd_t simd, p2_thread_pool_t *threads, const p2_proxy_t *proxies,
                   p2_indices_t items, uint32_t min_shift);
/* `places` has a hint of each item's entry, which may be wrong. */
void p2_grid_remove(p2_grid_t *grid, uint32_t *places, uint32_t item);
bool p2_grid_query(const p2_grid_t *grid, p2_simd_t simd, p2_aabb_t aabb, p2_visit_fn *visit, void *context);
bool p2_grid_cast(const p2_grid_t *grid, p2_simd_t simd, const p2_aabb_cast_t *cast);
/* Visits each occupied cell that overlaps `view`. */
void p2_grid_each_cell(const p2_grid_t *grid, p2_aabb_t view, void (*visit)(void *context, p2_aabb_t aabb),
                       void *context);

#endif
