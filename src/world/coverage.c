#include "world/coverage.h"

#include "world/edit.h"

enum { LEAST_CASTS = 1024, CASTS_PER_COLLIDER = 16, BORDER = 2 };

static void paint(p2_coverage_t *coverage, p2_bounds_t bounds) {
    p2_box_t box = p2_pixels_under(coverage, p2_point_sub(bounds.lower, coverage->corner),
                                   p2_point_sub(bounds.upper, bounds.lower), 0);
    for (int32_t row = box.min_y; row < box.max_y; row++)
        for (int32_t column = box.min_x; column < box.max_x; column++) coverage->covered[row + 1][column + 1] = 1;
}

/* With sums, a box of any size takes four look-ups. */
static void accumulate(p2_coverage_t *coverage) {
    for (size_t row = 1; row <= P2_COVERAGE_SIDE; row++)
        for (size_t column = 1, sum = 0; column <= P2_COVERAGE_SIDE; column++) {
            sum += coverage->covered[row][column];
            coverage->covered[row][column] = (uint16_t)(sum + coverage->covered[row - 1][column]);
        }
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
    coverage->scale =
        p2_vec2((float)(inner / (bounds.upper.x - bounds.lower.x)), (float)(inner / (bounds.upper.y - bounds.lower.y)));
    coverage->corner = p2_point_add(bounds.lower, p2_vec2(-BORDER / coverage->scale.x, -BORDER / coverage->scale.y));
    memset(coverage->covered, 0, sizeof coverage->covered);
    P2_EACH_BIT(collider, &world->shapes.collider_slots.used) {
        if (p2_broad_has(broad, collider))
            paint(coverage,
                  p2_bounds_grown(p2_part_bounds(world, (p2_part_t){collider, P2_NONE}), world->units.quantum / 8));
    }
    accumulate(coverage);
    return true;
}
