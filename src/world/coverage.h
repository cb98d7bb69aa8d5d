/* A coarse picture of where the world's colliders are, made for one large batch of casts. Most short casts fall on
 * blank pixels, and then need no search. */
#ifndef P2_WORLD_COVERAGE_H
#define P2_WORLD_COVERAGE_H

#include "world/world.h"

#include <p2d/query.h>

enum { P2_COVERAGE_SIDE = 127, P2_SIFTED_CASTS = 128 };

typedef struct {
    p2_point_t corner;
    p2_vec2_t scale;
    uint16_t covered[P2_COVERAGE_SIDE + 1][P2_COVERAGE_SIDE + 1]; /* pixels below and left of each corner */
} p2_coverage_t;

/* Returns false if there are too many colliders, or too few casts, for the picture to pay. */
bool p2_paint_coverage(p2_coverage_t *coverage, const p2_world_t *world, uint32_t cast_count);

/* Lists those of up to P2_SIFTED_CASTS rays that may hit something. Returns how many. */
uint32_t p2_sift_casts(const p2_coverage_t *coverage, const p2_ray_t *rays, uint32_t count, uint32_t *kept);

#endif
