/* Random hulls, and the slowest, plainest way to measure between them. */
#ifndef P2D_TESTS_HULLS_H
#define P2D_TESTS_HULLS_H

#include "unit.h"

#include "shape/hull.h"

/* A circle, segment, capsule or polygon, rounded or not, about 1 across and within `reach` of the origin. */
p2_hull_t random_hull(random_t *random, float reach);
p2_hull_t point_hull(p2_vec2_t point);
p2_hull_t moved_hull(const p2_hull_t *hull, p2_vec2_t offset);

/* The gap between the hulls' shadows on a unit axis that points from a to b. */
double gap_along(const p2_hull_t *a, const p2_hull_t *b, double x, double y);
/* The distance, or minus the depth: the widest such gap over every axis that could give it. */
double reference_distance(const p2_hull_t *a, const p2_hull_t *b);

#endif
