/* The overlapping pairs among lists of moving AABBs, by divide and conquer, with nothing kept from step to step. */
#ifndef P2_BROADPHASE_INTERSECT_H
#define P2_BROADPHASE_INTERSECT_H

#include "broadphase/proxy.h"

/* An AABB that goes in a straight line from one place to another. Two are apart if the same side parts them at both
 * ends of the way, so a shared velocity adds no pairs. Each end is (min x, min y, -max x, -max y). */
typedef struct {
    float from[4], to[4];
    uint32_t item;
} p2_kinetic_aabb_t;

typedef struct {
    p2_kinetic_aabb_t *at;
    uint32_t count;
} p2_kinetic_aabbs_t;

/* Rounding keeps the order of edges, so it may add a pair but loses none. */
P2_INLINE p2_kinetic_aabb_t p2_kinetic_aabb(p2_aabb_t from, p2_aabb_t to, uint32_t item) {
    return (p2_kinetic_aabb_t){{(float)from.min_x, (float)from.min_y, -(float)from.max_x, -(float)from.max_y},
                               {(float)to.min_x, (float)to.min_y, -(float)to.max_x, -(float)to.max_y},
                               item};
}

/* Both reorder the lists, and return false if the visitor stopped them. The first visits an item of `a` with one of
 * `b`, and the second each pair once. */
bool p2_intersect(p2_kinetic_aabbs_t a, p2_kinetic_aabbs_t b, p2_visit_pair_fn *visit, void *context);
bool p2_intersect_within(p2_kinetic_aabbs_t list, p2_visit_pair_fn *visit, void *context);

#endif
