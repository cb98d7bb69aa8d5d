/* The area that one hull has inside another. */
#ifndef P2_FIELD_SUBMERGED_H
#define P2_FIELD_SUBMERGED_H

#include "math/wide.h"
#include "shape/hull.h"

/* An area, and the integral of position over it. */
typedef struct {
    double area;
    p2_wide_t moment;
} p2_area_t;

P2_INLINE p2_area_t p2_area_sum(p2_area_t a, p2_area_t b) {
    return (p2_area_t){a.area + b.area, p2_wide_add(a.moment, b.moment)};
}

p2_area_t p2_hull_area(const p2_hull_t *hull);
/* Exact for the hull, with its rounding. The zone's rounding is followed to within 1% of the smaller one's size. */
p2_area_t p2_submerged_area(const p2_hull_t *hull, const p2_hull_t *zone);
/* Negative outside. */
float p2_depth_in_zone(const p2_hull_t *zone, p2_vec2_t point);

#endif
