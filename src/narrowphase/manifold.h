/* The step's manifold, for one pair of hulls in one frame. */
#ifndef P2_NARROWPHASE_MANIFOLD_H
#define P2_NARROWPHASE_MANIFOLD_H

#include "shape/hull.h"

/* Metres by which a face of a must beat one of b to be the reference face, so that ground gives the normal. With less,
 * rounding flips the reference between steps; with more, a worse axis is kept. */
#define P2_FACE_BIAS 0.0002f

/* The first point is the deeper. A lone point has a span of 0 and a second separation of P2_HUGE. */
typedef struct {
    p2_vec2_t normal; /* from a to b */
    p2_vec2_t point;  /* on a's surface */
    float span;       /* from there to the second point, along perp(normal) */
    float separation, second_separation;
} p2_hull_manifold_t;

/* At any separation. */
p2_hull_manifold_t p2_collide_hulls(const p2_hull_t *a, const p2_hull_t *b, float face_bias);
/* As users see it. The hulls are measured from `origin`. */
p2_manifold_t p2_manifold(const p2_hull_t *a, const p2_hull_t *b, p2_point_t origin);

#endif
