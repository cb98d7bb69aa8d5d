/* What the grid and the tree are asked, and how they answer. */
#ifndef P2_BROADPHASE_PROXY_H
#define P2_BROADPHASE_PROXY_H

#include "math/position.h"

#include "core/bits.h"

/* A collider's fat AABB is larger than it needs, so that it seldom changes. Two colliders whose `old` AABBs overlap
 * were found as a pair before. */
typedef struct {
    p2_aabb_t aabb, old;
} p2_proxy_t;

P2_INLINE bool p2_proxy_moved(const p2_proxy_t *proxy) {
    return memcmp(&proxy->aabb, &proxy->old, sizeof(p2_aabb_t)) != 0;
}

/* Returns whether to go on. */
typedef bool p2_visit_fn(void *context, uint32_t item);
typedef bool p2_visit_pair_fn(void *context, uint32_t item, uint32_t other);

/* For each item whose AABB changed, but those in `except`: `found` gets each pair of items that overlap now but did not
 * before, and then `moved` gets the item. */
typedef struct {
    const p2_bits_t *except; /* may be null */
    p2_visit_fn *moved;
    p2_visit_pair_fn *found;
    void *context;
} p2_new_pair_search_t;

/* A moving AABB, in quanta from the whole quantum (x, y). */
typedef struct {
    int32_t x, y;
    p2_vec2_t lower, upper; /* of the AABB at the start */
    p2_vec2_t translation, inverse;
    float limit; /* the fraction beyond which nothing is wanted: the visitor may lower it */
    p2_visit_fn *visit;
    void *context;
} p2_aabb_cast_t;

/* Stretches a fraction by about 80 FLT_EPSILON, for the slab test's rounding. Less may lose a hit, and more only adds
 * candidates. */
#define P2_CAST_SLACK 1.00001f

P2_INLINE float p2_safe_inverse(float x) { return fabsf(x) > 1e-20f ? 1 / x : 1e20f; }

P2_INLINE p2_aabb_cast_t p2_aabb_cast(const p2_units_t *units, p2_bounds_t start, p2_vec2_t translation,
                                      p2_visit_fn *visit, void *context) {
    p2_position_t position = p2_position(units, start.lower);
    p2_vec2_t lower = p2_scale(position.remainder, units->per_quantum),
              quanta = p2_scale(translation, units->per_quantum);
    p2_vec2_t upper = p2_mul_add(lower, p2_point_sub(start.upper, start.lower), units->per_quantum);
    p2_vec2_t inverse = {p2_safe_inverse(quanta.x), p2_safe_inverse(quanta.y)};
    return (p2_aabb_cast_t){position.x, position.y, lower, upper, quanta, inverse, 1, visit, context};
}

/* The fractions between which the cast overlaps the AABB. It misses if `enter` ends up past `leave`. */
P2_INLINE void p2_aabb_cast_clip(const p2_aabb_cast_t *cast, p2_aabb_t aabb, float *enter, float *leave) {
    float x1 = ((float)(aabb.min_x - cast->x) - cast->upper.x) * cast->inverse.x;
    float x2 = ((float)(aabb.max_x - cast->x) - cast->lower.x) * cast->inverse.x;
    float y1 = ((float)(aabb.min_y - cast->y) - cast->upper.y) * cast->inverse.y;
    float y2 = ((float)(aabb.max_y - cast->y) - cast->lower.y) * cast->inverse.y;
    *enter = p2_max(p2_max(p2_min(x1, x2), p2_min(y1, y2)), 0);
    *leave = p2_min(p2_min(p2_max(x1, x2), p2_max(y1, y2)), cast->limit) * P2_CAST_SLACK;
}

#endif
