/* The step's manifold, for one pair of hulls in one frame. */
#ifndef P2_NARROWPHASE_MANIFOLD_H
#define P2_NARROWPHASE_MANIFOLD_H

#include "shape/hull.h"

/* The hulls are measured from `origin`. */
p2_manifold_t p2_manifold(const p2_hull_t *a, const p2_hull_t *b, p2_point_t origin);

#endif
