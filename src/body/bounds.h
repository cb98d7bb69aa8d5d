/* Keeping each moving collider's fat AABB around it, and around where the next step should take it. */
#ifndef P2_BODY_BOUNDS_H
#define P2_BODY_BOUNDS_H

#include "body/store.h"
#include "broadphase/proxy.h"
#include "math/simd.h"

/* The speculative margin is a tenth of the thinner body, within these metres. Each AABB allows for half of it. A
 * narrower margin lets resting contacts come and go, and lose their warm start; a wider one solves contacts that never
 * close. */
#define P2_MIN_MARGIN 0.005f
#define P2_MAX_MARGIN 0.02f
#define P2_MARGIN_SHARE 0.1f

/* A collider is fast once its travel in a step, times this, is over its fat AABB's half perimeter. Its sweep then more
 * than doubles the area in which it finds pairs. */
#define P2_FAST_RATIO 3.0f

typedef struct {
    const p2_bodies_t *bodies;
    const p2_shapes_t *shapes;
    p2_proxy_t *proxies;
    const uint32_t *colliders;
    p2_units_t units;
    float horizon;    /* seconds of motion to cover */
    bool pairs_found; /* with the present AABBs, so they become the old ones */
} p2_bounds_job_t;

typedef struct {
    /* Over a range of the job's colliders. Returns whether any AABB changed, and adds at least the fast ones to `fast`.
     */
    bool (*update)(const p2_bounds_job_t *job, uint32_t begin, uint32_t end, uint32_t *fast);
} p2_bounds_kernels_t;

P2_DECLARE_KERNELS(p2_bounds_kernels_t, p2_bounds_kernels)

#endif
