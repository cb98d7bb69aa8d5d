#include "broadphase/grid.h"

enum {
    SIZE_CLASSES = 32,
    ONE_BUCKET = 32,      /* entries that are quicker to scan than to look up */
    BUCKETS_PER_ITEM = 4, /* at most: a level has the power of two at or above twice its entries */
    MAX_PARTS = 4,        /* measured in parallel: each more takes a table on the stack, and a serial merge */
    GRAIN = 1024          /* items to a thread: fewer cost more to hand over, and more balance worse */
};

/* Padded, so that a vector can be read at any entry. */
static uint32_t column_length(uint32_t count) { return (count / P2_MAX_LANES + 2) * P2_MAX_LANES; }

bool p2_grid_reserve(p2_heap_t *heap, p2_grid_t *grid, uint32_t count) {
    return P2_RESERVE(heap, &grid->columns, P2_GRID_COLUMNS * column_length(count)) &&
           P2_RESERVE(heap, &grid->starts, BUCKETS_PER_ITEM * count + 2) && P2_RESERVE(heap, &grid->workspace, count);
}

typedef struct {
    p2_aabb_t corners;
    int32_t width, height;
    uint32_t count, level;
} size_class_t;

/* About the longer side's width in bits. A float's exponent gives that faster than older processors' bit scan. */
P2_INLINE uint32_t size_class_of(p2_aabb_t aabb) {
    float size = (float)((aabb.max_x - aabb.min_x) | (aabb.max_y - aabb.min_y) | 1);
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return p2_min_u((bits >> 23) - 126, SIZE_CLASSES - 1);
}

/* Threads measure a few parts of the items, which are then summed. */
typedef struct {
    p2_grid_t *grid;
    const p2_proxy_t *proxies;
    p2_indices_t items;
    p2_simd_t simd;
    uint32_t part_size;
    size_class_t classes[MAX_PARTS][SIZE_CLASSES];
} build_t;

P2_INLINE void widen_class(size_class_t *class, p2_aabb_t corners, int32_t width, int32_t height) {
    class->corners = p2_aabb_union(class->corners, corners);
    class->width = p2_max_i(class->width, width), class->height = p2_max_i(class->height, height);
}

static void measure_part(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    build_t *build = context;
    size_class_t *classes = build->classes[begin / build->part_size];
    const p2_proxy_t *proxies = build->proxies;
    (void)worker;
    for (uint32_t i = 0; i < SIZE_CLASSES; i++) classes[i] = (size_class_t){.corners = P2_EMPTY_AABB};
    const uint32_t *items = build->items.at;
    for (uint32_t i = begin, *class_of = build->grid->workspace.at; i < end; i++) {
        p2_aabb_t aabb = proxies[items[i]].aabb;
        class_of[i] = size_class_of(aabb);
        size_class_t *class = &classes[class_of[i]];
        p2_aabb_t corner = {aabb.min_x, aabb.min_y, aabb.min_x, aabb.min_y}, span = class->corners;
        int32_t width = aabb.max_x - aabb.min_x, height = aabb.max_y - aabb.min_y;
        /* Most AABBs change no extreme, so test before writing. */
        if (aabb.min_x < span.min_x || aabb.min_y < span.min_y || aabb.min_x > span.max_x || aabb.min_y > span.max_y ||
            width > class->width || height > class->height)
            widen_class(class, corner, width, height);
        class->count++;
    }
}

static void measure_items(build_t *build, p2_thread_pool_t *threads) {
    uint32_t count = build->items.count;
    build->part_size = p2_max_u(p2_divide_up(count, p2_min_u(p2_worker_count(threads), MAX_PARTS)), GRAIN);
    p2_parallel_for(threads, measure_part, build, count, build->part_size);
    for (uint32_t part = 1; part < p2_divide_up(count, build->part_size); part++)
        for (uint32_t i = 0; i < SIZE_CLASSES; i++) {
            const size_class_t *class = &build->classes[part][i];
            widen_class(&build->classes[0][i], class->corners, class->width, class->height);
            build->classes[0][i].count += class->count;
        }
}

/* Every level adds to the cost of every search, so smaller AABBs join a level unless they would crowd its cells. Up to
 * 4^halvings of them can share a cell, and so each weighs that much against the members. The 12 keeps the shift in
 * range. */
static bool may_join(const p2_level_t *level, uint32_t class_shift, uint32_t count, uint32_t min_shift) {
    uint32_t members = level->end - level->begin, halvings = level->shift - class_shift;
    if (level->shift <= min_shift || members + count <= ONE_BUCKET) return true;
    return members > ONE_BUCKET && (halvings <= 1 || (halvings < 12 && count <= 4 * members >> 2 * halvings));
}

static void choose_levels(p2_grid_t *grid, size_class_t *classes, uint32_t min_shift) {
    p2_level_t *level = NULL;
    grid->state.level_count = 0;
    for (uint32_t shift = SIZE_CLASSES; shift-- > 0;) {
        size_class_t *class = &classes[shift];
        if (!class->count) continue;
        if (!level || !may_join(level, shift, class->count, min_shift)) {
            uint32_t begin = level ? level->end : 0;
            level = &grid->state.levels[grid->state.level_count++];
            *level = (p2_level_t){P2_EMPTY_AABB, .shift = p2_max_u(shift, min_shift), .begin = begin, .end = begin};
        }
        level->corners = p2_aabb_union(level->corners, class->corners);
        level->width = p2_max_i(level->width, class->width);
        level->height = p2_max_i(level->height, class->height);
        level->end += class->count;
        class->level = grid->state.level_count - 1;
    }
}

/* Rows follow one another where they all fit. Otherwise they are spread by the golden ratio, and may overlap. */
static uint32_t choose_buckets(p2_grid_t *grid) {
    uint32_t buckets = 0, max_entries = 0;
    grid->state.bounds = P2_EMPTY_AABB;
    for (uint32_t i = 0; i < grid->state.level_count; i++) {
        p2_level_t *level = &grid->state.levels[i];
        p2_aabb_t span = level->corners;
        uint32_t count = level->end - level->begin, columns = ((uint32_t)(span.max_x - span.min_x) >> level->shift) + 1;
        uint64_t cells = (uint64_t)columns * (((uint32_t)(span.max_y - span.min_y) >> level->shift) + 1);
        uint32_t room = 1u << p2_bit_width(2 * count - 1);
        level->bucket_mask = count > ONE_BUCKET ? room - 1 : 0;
        level->row_step = cells <= room ? columns : (uint32_t)((uint64_t)room * 2654435769u >> 32) | 1;
        level->first_bucket = buckets;
        buckets += !level->bucket_mask ? 1 : cells <= room ? (uint32_t)cells : room;
        span.max_x =
            (int32_t)p2_min_u((uint32_t)(span.max_x + P2_MAX_QUANTA) + (uint32_t)level->width, 2u * P2_MAX_QUANTA) -
            P2_MAX_QUANTA;
        span.max_y =
            (int32_t)p2_min_u((uint32_t)(span.max_y + P2_MAX_QUANTA) + (uint32_t)level->height, 2u * P2_MAX_QUANTA) -
            P2_MAX_QUANTA;
        grid->state.bounds = p2_aabb_union(grid->state.bounds, span);
        if (count > max_entries) max_entries = count, grid->state.fullest_level = i;
    }
    return buckets;
}

/* Replaces each item's class with its bucket. */
static void find_buckets(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const build_t *build = context;
    const p2_proxy_t *proxies = build->proxies;
    const p2_level_t *levels = build->grid->state.levels;
    const uint32_t *items = build->items.at;
    uint32_t *buckets = build->grid->workspace.at;
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        p2_aabb_t aabb = proxies[items[i]].aabb;
        const p2_level_t *level = &levels[build->classes[0][buckets[i]].level];
        uint32_t column = (uint32_t)(aabb.min_x - level->corners.min_x) >> level->shift;
        uint32_t row = (uint32_t)(aabb.min_y - level->corners.min_y) >> level->shift;
        buckets[i] = level->first_bucket + ((row * level->row_step + column) & level->bucket_mask);
    }
}

static void sort_into_buckets(p2_grid_t *grid, p2_indices_t items) {
    /* Counted two places up, the sums become starts as the items are written one place up. */
    uint32_t *starts = grid->starts.at;
    const uint32_t *buckets = grid->workspace.at;
    memset(starts, 0, grid->starts.count * sizeof *starts);
    for (uint32_t i = 0; i < items.count; i++) starts[buckets[i] + 2]++;
    for (uint32_t i = 2, total = 0, count = grid->starts.count; i < count; i++) starts[i] = total += starts[i];
    int32_t *entries = p2_grid_column(grid, P2_ITEM);
    for (uint32_t i = 0; i < items.count; i++) entries[starts[buckets[i] + 1]++] = (int32_t)items.at[i];
    for (uint32_t i = items.count; i < grid->state.column_length; i++) entries[i] = (int32_t)items.at[0];
}

static void fill_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const build_t *build = context;
    (void)worker;
    p2_grid_kernels(build->simd)->fill(build->grid, build->proxies, begin, end);
}

void p2_grid_build(p2_grid_t *grid, p2_simd_t simd, p2_thread_pool_t *threads, const p2_proxy_t *proxies,
                   p2_indices_t items, uint32_t min_shift) {
    grid->state.count = items.count;
    grid->state.level_count = grid->columns.count = grid->starts.count = 0;
    if (!items.count) return;
    build_t build;
    build.grid = grid, build.proxies = proxies, build.items = items, build.simd = simd;
    measure_items(&build, threads);
    choose_levels(grid, build.classes[0], min_shift);
    grid->state.column_length = column_length(items.count);
    grid->columns.count = P2_GRID_COLUMNS * grid->state.column_length;
    grid->starts.count = choose_buckets(grid) + 2;
    p2_parallel_for(threads, find_buckets, &build, items.count, GRAIN);
    sort_into_buckets(grid, items);
    p2_parallel_for(threads, fill_range, &build, grid->state.column_length, GRAIN);
}

/* A build leaves the hints wrong. The first removal after it puts them right, for less than the build cost. */
static uint32_t entry_of(const p2_grid_t *grid, uint32_t *places, uint32_t item) {
    if (places[item] < grid->state.count && p2_grid_item(grid, places[item]) == item) return places[item];
    for (uint32_t entry = 0; entry < grid->state.count; entry++)
        if (p2_grid_column(grid, P2_MIN_X)[entry] != INT32_MAX) places[p2_grid_item(grid, entry)] = entry;
    P2_ASSERT(p2_grid_item(grid, places[item]) == item);
    return places[item];
}

void p2_grid_remove(p2_grid_t *grid, uint32_t *places, uint32_t item) {
    const int32_t empty[] = {INT32_MAX, INT32_MAX, -INT32_MAX, -INT32_MAX};
    uint32_t entry = entry_of(grid, places, item);
    for (uint32_t column = 0; column < P2_ITEM; column++) p2_grid_column(grid, column)[entry] = empty[column % 4];
}
