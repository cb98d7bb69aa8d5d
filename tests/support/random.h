/* A seeded generator (SplitMix64), so that random scenes are the same everywhere. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <p2d/p2d.h>

typedef struct random_t {
    uint64_t state;
} random_t;

/* From 0 to below `count`. */
int random_below(random_t *random, int count);
float random_between(random_t *random, double low, double high);
/* Each axis within `reach` of zero. */
p2_vec2_t random_vec(random_t *random, double reach);
p2_transform_t random_transform(random_t *random, p2_point_t around, double reach);

enum { RANDOM_POLYGON_POINTS = 7 };

/* Convex geometry of any type, about a metre across. A polygon's corners go to `points`. */
p2_geometry_t random_geometry(random_t *random, p2_vec2_t points[RANDOM_POLYGON_POINTS]);

#endif
