#include "world/coverage.h"

enum { LEAST_CASTS = 256, CASTS_PER_COLLIDER = 16, BORDER = 2 };

static void paint(p2_coverage_t *coverage, p2_bounds_t bounds) {
    p2_box_t pixels = p2_pixels_under(coverage, bounds);
    for (int32_t row = pixels.min_y; row <= pixels.max_y; row++)
        for (int32_t word = pixels.min_x / 64; word <= pixels.max_x / 64; word++)
            coverage->rows[row][word] |= p2_pixel_span(word, pixels.min_x, pixels.max_x);
}

bool p2_paint_coverage(p2_coverage_t *coverage, const p2_world_t *world, uint32_t cast_count) {
    const p2_broad_t *broad = &world->broad;
    if (cast_count < LEAST_CASTS || world->shapes.collider_slots.count > cast_count / CASTS_PER_COLLIDER) return false;
    p2_box_t all = P2_EMPTY_BOX;
    P2_EACH_BIT(collider, &world->shapes.collider_slots.used) {
        if (p2_broad_has(broad, collider)) all = p2_box_union(all, broad->proxies.at[collider].box);
    }
    if (p2_box_is_empty(all)) return false;
    p2_bounds_t bounds = p2_bounds_grown(p2_box_bounds(&world->units, all), world->units.quantum);
    const double inner = P2_COVERAGE_SIDE - 2 * BORDER;
    coverage->scale = p2_point(inner / (bounds.upper.x - bounds.lower.x), inner / (bounds.upper.y - bounds.lower.y));
    coverage->corner =
        p2_point(bounds.lower.x - BORDER / coverage->scale.x, bounds.lower.y - BORDER / coverage->scale.y);
    memset(coverage->rows, 0, sizeof coverage->rows);
    P2_EACH_BIT(collider, &world->shapes.collider_slots.used) {
        if (p2_broad_has(broad, collider))
            paint(coverage, p2_box_bounds(&world->units, broad->proxies.at[collider].box));
    }
    return true;
}
