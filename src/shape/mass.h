/* Mass properties, summed in double so that parts far from the origin lose nothing. */
#ifndef P2_SHAPE_MASS_H
#define P2_SHAPE_MASS_H

#include "shape/hull.h"

/* Starts as all zero. */
typedef struct {
    double mass;
    p2_point_t center;
    double inertia; /* about the centre */
} p2_mass_sum_t;

void p2_mass_add_hull(p2_mass_sum_t *sum, const p2_hull_t *hull, float density);
/* A part with a negative mass and inertia is taken away. Some mass must be left. */
void p2_mass_add(p2_mass_sum_t *sum, p2_mass_sum_t part);

#endif
