#include "broadphase/grid.h"

typedef struct {
    const p2_grid_t *grid;
    p2_visit_fn *visit;
    void *context;
} relay_t;

static bool relay_item(void *context, uint32_t entry) {
    const relay_t *relay = context;
    return relay->visit(relay->context, p2_grid_item(relay->grid, entry));
}

bool p2_grid_query(const p2_grid_t *grid, p2_simd_t simd, p2_aabb_t aabb, p2_visit_fn *visit, void *context) {
    return !grid->state.count || p2_grid_kernels(simd)->query(grid, aabb, relay_item, &(relay_t){grid, visit, context});
}

/* A cast queries one interval of its path at a time. An entry is visited only in the one where it is entered. */
typedef struct {
    const p2_grid_t *grid;
    const p2_aabb_cast_t *cast;
    float from, to;
    uint32_t seen;
} interval_t;

static bool visit_if_entered(void *context, uint32_t entry) {
    interval_t *interval = context;
    float enter, leave;
    p2_aabb_cast_clip(interval->cast, p2_grid_aabb(interval->grid, entry, P2_MIN_X), &enter, &leave);
    interval->seen++;
    if (enter > leave || enter < interval->from || enter >= interval->to) return true;
    return interval->cast->visit(interval->cast->context, p2_grid_item(interval->grid, entry));
}

static int32_t quanta_at(int32_t origin, float offset) {
    int64_t quanta = origin + (int64_t)offset;
    return (int32_t)(quanta < -P2_MAX_QUANTA ? -P2_MAX_QUANTA : quanta > P2_MAX_QUANTA ? P2_MAX_QUANTA : quanta);
}

static p2_aabb_t aabb_of_interval(const p2_aabb_cast_t *cast, float from, float to) {
    p2_vec2_t start = p2_scale(cast->translation, from), end = p2_scale(cast->translation, to);
    /* In quanta: 2 for truncation and rounding, and twice the share that P2_CAST_SLACK adds. */
    float slack = 2 + 2e-5f * (fabsf(end.x) + fabsf(end.y));
    p2_vec2_t lower = p2_add(cast->lower, p2_lower(start, end)), upper = p2_add(cast->upper, p2_upper(start, end));
    return (p2_aabb_t){quanta_at(cast->x, lower.x - slack), quanta_at(cast->y, lower.y - slack),
                       quanta_at(cast->x, upper.x + slack), quanta_at(cast->y, upper.y + slack)};
}

bool p2_grid_cast(const p2_grid_t *grid, p2_simd_t simd, const p2_aabb_cast_t *cast) {
    if (!grid->state.count) return true;
    interval_t interval = {.grid = grid, .cast = cast};
    float leave;
    p2_aabb_cast_clip(cast, grid->state.bounds, &interval.from, &leave);
    float two_cells = 2 * (float)(1u << grid->state.levels[grid->state.fullest_level].shift);
    /* The floor bounds a cast to 10,000 intervals. */
    float shortest = p2_max(two_cells * p2_min(fabsf(cast->inverse.x), fabsf(cast->inverse.y)), 1e-4f);
    /* Steps double in empty space, where each query is overhead, and halve in a crowd, where a hit is likely soon. */
    for (float step = shortest; interval.from <= p2_min(leave, cast->limit * P2_CAST_SLACK);) {
        interval.to = interval.from + step;
        interval.seen = 0;
        p2_aabb_t aabb = aabb_of_interval(cast, interval.from, p2_min(interval.to, leave));
        if (!p2_grid_kernels(simd)->query(grid, aabb, visit_if_entered, &interval)) return false;
        step = interval.seen < 4 ? 2 * step : interval.seen > 16 ? p2_max(step / 2, shortest) : step;
        interval.from = interval.to;
    }
    return true;
}

void p2_grid_each_cell(const p2_grid_t *grid, p2_aabb_t view, void (*visit)(void *context, p2_aabb_t aabb),
                       void *context) {
    for (uint32_t i = 0; i < grid->state.level_count; i++) {
        const p2_level_t *level = &grid->state.levels[i];
        p2_aabb_t last = P2_EMPTY_AABB;
        for (uint32_t entry = level->begin; entry < level->end; entry++) {
            p2_aabb_t aabb = p2_grid_aabb(grid, entry, P2_MIN_X);
            if (p2_aabb_is_empty(aabb)) continue;
            int32_t side = 1 << p2_min_u(level->shift, 29);
            int32_t x = aabb.min_x - (aabb.min_x - level->corners.min_x) % side;
            int32_t y = aabb.min_y - (aabb.min_y - level->corners.min_y) % side;
            p2_aabb_t cell = {x, y, x + side, y + side};
            if ((x != last.min_x || y != last.min_y) && p2_aabbs_overlap(cell, view)) visit(context, cell);
            last = cell;
        }
    }
}
