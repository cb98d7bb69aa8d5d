/* A coarse picture of where the world's colliders are, made for one large batch of casts. Most short casts fall on
 * blank pixels, and then need no search. */
#ifndef P2_WORLD_COVERAGE_H
#define P2_WORLD_COVERAGE_H

#include "world/world.h"

#include <p2d/query.h>

enum { P2_COVERAGE_SIDE = 127 };

typedef struct {
    p2_point_t corner;
    p2_vec2_t scale;
    uint16_t covered[P2_COVERAGE_SIDE + 1][P2_COVERAGE_SIDE + 1]; /* pixels below and left of each corner */
} p2_coverage_t;

/* Returns false if there are too many colliders, or too few casts, for the picture to pay. */
bool p2_paint_coverage(p2_coverage_t *coverage, const p2_world_t *world, uint32_t cast_count);

/* The outermost pixels stand for all that is beyond them. */
P2_INLINE int32_t p2_pixel(float at) { return (int32_t)p2_clamp(at, 0, P2_COVERAGE_SIDE - 1); }

/* Under a swept circle that is measured from the corner, upper ends excluded. */
P2_INLINE p2_box_t p2_pixels_under(const p2_coverage_t *coverage, p2_vec2_t start, p2_vec2_t translation,
                                   float radius) {
    p2_vec2_t middle = p2_plus(start, translation, 0.5f), scale = coverage->scale;
    p2_vec2_t half = {fabsf(translation.x) / 2 + radius, fabsf(translation.y) / 2 + radius};
    float rounding = 1e-6f * (fabsf(middle.x) + fabsf(middle.y) + half.x + half.y);
    half = p2_add(half, p2_vec2(rounding, rounding));
    return (p2_box_t){p2_pixel((middle.x - half.x) * scale.x), p2_pixel((middle.y - half.y) * scale.y),
                      p2_pixel((middle.x + half.x) * scale.x) + 1, p2_pixel((middle.y + half.y) * scale.y) + 1};
}

P2_INLINE bool p2_may_hit(const p2_coverage_t *coverage, const p2_ray_t *ray) {
    p2_box_t box =
        p2_pixels_under(coverage, p2_point_sub(ray->origin, coverage->corner), ray->translation, ray->radius);
    const uint16_t *bottom = coverage->covered[box.min_y], *top = coverage->covered[box.max_y];
    return top[box.max_x] - top[box.min_x] != bottom[box.max_x] - bottom[box.min_x];
}

#endif
