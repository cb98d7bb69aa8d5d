#include "broadphase/grid.h"

typedef struct {
    const p2_grid_t *grid;
    uint32_t item;
    p2_visit_fn *visit;
    void *context;
} relay_t;

static uint32_t item_of(const p2_grid_t *grid, uint32_t entry) {
    return (uint32_t)p2_grid_column(grid, P2_ITEM)[entry];
}

static bool blank_if_found(void *context, uint32_t entry) {
    const relay_t *relay = context;
    if (item_of(relay->grid, entry) != relay->item) return true;
    const int32_t empty[] = {INT32_MAX, INT32_MAX, -INT32_MAX, -INT32_MAX};
    for (uint32_t column = 0; column < P2_ITEM; column++)
        p2_grid_column(relay->grid, column)[entry] = empty[column % 4];
    return false;
}

void p2_grid_remove(p2_grid_t *grid, p2_simd_t simd, uint32_t item, p2_box_t box) {
    p2_box_t corner = {box.min_x, box.min_y, box.min_x, box.min_y};
    bool missed = p2_grid_kernels(simd)->query(grid, corner, blank_if_found, &(relay_t){.grid = grid, .item = item});
    P2_ASSERT(!missed);
}

static bool relay_item(void *context, uint32_t entry) {
    const relay_t *relay = context;
    return relay->visit(relay->context, item_of(relay->grid, entry));
}

bool p2_grid_query(const p2_grid_t *grid, p2_simd_t simd, p2_box_t box, p2_visit_fn *visit, void *context) {
    return !grid->state.count ||
           p2_grid_kernels(simd)->query(grid, box, relay_item, &(relay_t){grid, 0, visit, context});
}

/* A sweep goes stretch by stretch. An entry is visited in the stretch where the sweep enters it, so only once. */
typedef struct {
    const p2_grid_t *grid;
    const p2_sweep_t *sweep;
    float from, to;
    uint32_t seen;
} stretch_t;

static bool visit_if_entered(void *context, uint32_t entry) {
    stretch_t *stretch = context;
    float enter, leave;
    p2_sweep_clip(stretch->sweep, p2_grid_box(stretch->grid, entry, P2_MIN_X), &enter, &leave);
    stretch->seen++;
    if (enter > leave || enter < stretch->from || enter >= stretch->to) return true;
    return stretch->sweep->visit(stretch->sweep->context, item_of(stretch->grid, entry));
}

static int32_t quanta_at(int32_t origin, float offset) {
    int64_t quanta = origin + (int64_t)offset;
    return (int32_t)(quanta < -P2_MAX_QUANTA ? -P2_MAX_QUANTA : quanta > P2_MAX_QUANTA ? P2_MAX_QUANTA : quanta);
}

static p2_box_t box_of_stretch(const p2_sweep_t *sweep, float from, float to) {
    p2_vec2_t start = p2_scale(sweep->translation, from), end = p2_scale(sweep->translation, to);
    float slack = 2 + 2e-5f * (fabsf(end.x) + fabsf(end.y));
    p2_vec2_t lower = p2_add(sweep->lower, p2_lower(start, end)), upper = p2_add(sweep->upper, p2_upper(start, end));
    return (p2_box_t){quanta_at(sweep->x, lower.x - slack), quanta_at(sweep->y, lower.y - slack),
                      quanta_at(sweep->x, upper.x + slack), quanta_at(sweep->y, upper.y + slack)};
}

bool p2_grid_sweep(const p2_grid_t *grid, p2_simd_t simd, const p2_sweep_t *sweep) {
    if (!grid->state.count) return true;
    stretch_t stretch = {.grid = grid, .sweep = sweep};
    float leave;
    p2_sweep_clip(sweep, grid->state.bounds, &stretch.from, &leave);
    float two_cells = 2 * (float)(1u << grid->state.levels[grid->state.fullest_level].shift);
    float shortest = p2_max(two_cells * p2_min(fabsf(sweep->inverse.x), fabsf(sweep->inverse.y)), 1e-4f);
    /* Strides double through empty space, and halve in a crowd. */
    for (float stride = shortest; stretch.from <= p2_min(leave, sweep->limit * P2_SWEEP_SLACK);) {
        stretch.to = stretch.from + stride;
        stretch.seen = 0;
        p2_box_t box = box_of_stretch(sweep, stretch.from, p2_min(stretch.to, leave));
        if (!p2_grid_kernels(simd)->query(grid, box, visit_if_entered, &stretch)) return false;
        stride = stretch.seen < 4 ? 2 * stride : stretch.seen > 16 ? p2_max(stride / 2, shortest) : stride;
        stretch.from = stretch.to;
    }
    return true;
}

void p2_grid_each_cell(const p2_grid_t *grid, p2_box_t view, void (*visit)(void *context, p2_box_t box),
                       void *context) {
    for (uint32_t i = 0; i < grid->state.level_count; i++) {
        const p2_level_t *level = &grid->state.levels[i];
        p2_box_t last = P2_EMPTY_BOX;
        for (uint32_t entry = level->begin; entry < level->end; entry++) {
            p2_box_t box = p2_grid_box(grid, entry, P2_MIN_X);
            if (p2_box_is_empty(box)) continue;
            int32_t side = 1 << p2_min_u(level->shift, 29);
            int32_t x = box.min_x - (box.min_x - level->corners.min_x) % side;
            int32_t y = box.min_y - (box.min_y - level->corners.min_y) % side;
            p2_box_t cell = {x, y, x + side, y + side};
            if ((x != last.min_x || y != last.min_y) && p2_boxes_overlap(cell, view)) visit(context, cell);
            last = cell;
        }
    }
}
