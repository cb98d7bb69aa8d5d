/* A coarse picture of where the world's colliders are, made for one large batch of casts. Most short casts fall on
 * blank pixels, and then need no search. */
#ifndef P2_WORLD_COVERAGE_H
#define P2_WORLD_COVERAGE_H

#include "math/lanes.h"
#include "world/world.h"

#include <p2d/query.h>

enum { P2_COVERAGE_SIDE = 112 };

typedef struct {
    p2_point_t corner;
    p2_vec2_t scale;
    uint16_t covered[P2_COVERAGE_SIDE + 1][P2_COVERAGE_SIDE + 1]; /* pixels below and left of each corner */
} p2_coverage_t;

/* Returns false if there are too many colliders, or too few casts, for the picture to pay. */
bool p2_paint_coverage(p2_coverage_t *coverage, const p2_world_t *world, uint32_t cast_count);

/* Under a swept circle that is measured from the corner, upper ends excluded. The outermost pixels stand for all that
 * is beyond them. */
P2_INLINE p2_box_t p2_pixels_under(const p2_coverage_t *coverage, p2_vec2_t start, p2_vec2_t translation,
                                   float radius) {
    const float starts[] = {start.x, start.y, start.x, start.y},
                moves[] = {translation.x, translation.y, translation.x, translation.y};
    const float scales[] = {coverage->scale.x, coverage->scale.y, coverage->scale.x, coverage->scale.y},
                signs[] = {-1, -1, 1, 1};
    int32_t pixels[4];
    for (size_t i = 0; i < 4; i += LANES) {
        vf sign = load(signs + i), from = load(starts + i);
        vf reach = add(most(mul(load(moves + i), sign), zero()), splat(radius));
        vf edge = plus(from, sign, plus(reach, add(magnitude(from), reach), splat(1e-6f))); /* with room for rounding */
        store(pixels + i, as_float(to_int(clamp(mul(edge, load(scales + i)), zero(), splat(P2_COVERAGE_SIDE - 1)))));
    }
    return (p2_box_t){pixels[0], pixels[1], pixels[2] + 1, pixels[3] + 1};
}

P2_INLINE bool p2_may_hit(const p2_coverage_t *coverage, const p2_ray_t *ray) {
    p2_box_t box =
        p2_pixels_under(coverage, p2_point_sub(ray->origin, coverage->corner), ray->translation, ray->radius);
    const uint16_t *bottom = coverage->covered[box.min_y], *top = coverage->covered[box.max_y];
    return top[box.max_x] - top[box.min_x] != bottom[box.max_x] - bottom[box.min_x];
}

#endif
