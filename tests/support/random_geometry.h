/* Seeded poses and convex geometry. */
#ifndef SUPPORT_RANDOM_GEOMETRY_H
#define SUPPORT_RANDOM_GEOMETRY_H

#include "../determinism/random.h"

#include <p2d/geometry.h>

p2_transform_t random_transform(random_t *random, p2_point_t around, double reach);

enum { RANDOM_POLYGON_POINTS = 7 };

/* Convex geometry of any type, about a metre across. A polygon's corners go to `points`. */
p2_geometry_t random_geometry(random_t *random, p2_vec2_t points[RANDOM_POLYGON_POINTS]);

#endif
