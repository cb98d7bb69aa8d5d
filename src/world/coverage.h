/* A coarse picture of where the world's colliders are, made for one large batch of casts. Most short casts fall on
 * blank pixels, and then need no search. */
#ifndef P2_WORLD_COVERAGE_H
#define P2_WORLD_COVERAGE_H

#include "world/world.h"

#include <p2d/query.h>

enum { P2_COVERAGE_SIDE = 256 };

typedef struct {
    p2_point_t corner, scale;
    uint64_t rows[P2_COVERAGE_SIDE][P2_COVERAGE_SIDE / 64];
} p2_coverage_t;

/* Returns false if there are too many colliders, or too few casts, for the picture to pay. */
bool p2_paint_coverage(p2_coverage_t *coverage, const p2_world_t *world, uint32_t cast_count);

P2_INLINE int32_t p2_pixel(double at) {
    return at > 0 ? at < P2_COVERAGE_SIDE - 1 ? (int32_t)at : P2_COVERAGE_SIDE - 1 : 0;
}

/* The outermost pixels stand for all that is beyond them. */
P2_INLINE p2_box_t p2_pixels_under(const p2_coverage_t *coverage, p2_bounds_t bounds) {
    p2_point_t corner = coverage->corner, scale = coverage->scale;
    return (p2_box_t){p2_pixel((bounds.lower.x - corner.x) * scale.x), p2_pixel((bounds.lower.y - corner.y) * scale.y),
                      p2_pixel((bounds.upper.x - corner.x) * scale.x), p2_pixel((bounds.upper.y - corner.y) * scale.y)};
}

/* The bits of one word of a row that lie from `first` to `last`. */
P2_INLINE uint64_t p2_pixel_span(int32_t word, int32_t first, int32_t last) {
    return UINT64_MAX << p2_max_i(first - 64 * word, 0) & UINT64_MAX >> p2_max_i(64 * word + 63 - last, 0);
}

P2_INLINE bool p2_may_hit(const p2_coverage_t *coverage, const p2_ray_t *ray) {
    p2_bounds_t start = p2_bounds_grown((p2_bounds_t){ray->origin, ray->origin}, ray->radius);
    p2_box_t pixels = p2_pixels_under(coverage, p2_bounds_swept(start, ray->translation));
    uint64_t covered = 0;
    for (int32_t word = pixels.min_x / 64; word <= pixels.max_x / 64 && !covered; word++) {
        uint64_t column = 0;
        for (int32_t row = pixels.min_y; row <= pixels.max_y; row++) column |= coverage->rows[row][word];
        covered = column & p2_pixel_span(word, pixels.min_x, pixels.max_x);
    }
    return covered != 0;
}

#endif
