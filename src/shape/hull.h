/* The one convex form that all geometry comes down to: a few points, grown by a radius. */
#ifndef P2_SHAPE_HULL_H
#define P2_SHAPE_HULL_H

#include "core/error.h"
#include "math/bounds.h"

#include <p2d/geometry.h>

/* The cosine, of 0.8 degrees, within which a normal is a face's own. Tighter loses a face to rounding, and looser takes
 * a corner's normal for a face's. */
#define P2_ALIGNED 0.9999f

/* One point is a circle, two are a capsule or segment, and more run anticlockwise. */
typedef struct {
    uint32_t count;
    float radius;
    p2_vec2_t points[P2_MAX_POLYGON_POINTS];
} p2_hull_t;

P2_INLINE uint32_t p2_after(uint32_t index, uint32_t count) { return index + 1 < count ? index + 1 : 0; }

P2_INLINE void p2_hull_set_circle(p2_hull_t *hull, p2_vec2_t center, float radius) {
    hull->count = 1;
    hull->radius = radius;
    hull->points[0] = center;
}

P2_INLINE void p2_hull_copy(p2_hull_t *to, const p2_hull_t *from) {
    to->count = from->count, to->radius = from->radius;
    for (uint32_t i = 0; i < from->count; i++) to->points[i] = from->points[i];
}

void p2_hull_set_box(p2_hull_t *hull, p2_vec2_t lower, p2_vec2_t upper);
/* `to` may be `from`. */
void p2_hull_place(p2_hull_t *to, const p2_hull_t *from, p2_frame_t frame);
/* The bounds of a hull that is measured from `origin`. */
p2_bounds_t p2_hull_bounds(const p2_hull_t *hull, p2_point_t origin);
/* How far the surface extends along a unit direction. */
float p2_hull_support(const p2_hull_t *hull, p2_vec2_t direction);
/* The greatest distance of the points, without the radius, from `center`. */
float p2_hull_max_extent(const p2_hull_t *hull, p2_vec2_t center);
/* The least width. */
float p2_hull_thickness(const p2_hull_t *hull);

/* Writes as many corners of the convex hull as fit, and returns their number, giving up just past `max_count`.
 * Points within rounding error of an edge are not corners, so under 3 means that all lie on a line. */
uint32_t p2_quickhull(const p2_vec2_t *points, uint32_t count, p2_vec2_t *corners, uint32_t capacity,
                      uint32_t max_count);

/* Cleans a convex polygon of either winding. Refuses one that is concave, flat or has too many corners. */
bool p2_hull_from_polygon(p2_hull_t *hull, const p2_vec2_t *points, uint32_t count, p2_error_t *error);

P2_INLINE uint32_t p2_support_vertex(const p2_hull_t *hull, p2_vec2_t direction) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < hull->count; i++)
        if (p2_dot(hull->points[i], direction) > p2_dot(hull->points[best], direction)) best = i;
    return best;
}

P2_INLINE p2_vec2_t p2_hull_middle(const p2_hull_t *hull) {
    p2_vec2_t sum = {0, 0};
    for (uint32_t i = 0; i < hull->count; i++) sum = p2_add(sum, hull->points[i]);
    return p2_scale(sum, 1 / (float)hull->count);
}

P2_INLINE uint32_t p2_before(uint32_t index, uint32_t count) { return (index ? index : count) - 1; }

P2_INLINE p2_vec2_t p2_face_normal(const p2_hull_t *hull, uint32_t face) {
    return p2_outward(hull->points[face], hull->points[p2_after(face, hull->count)]);
}

/* To within a quarter of a degree. */
bool p2_has_face(const p2_hull_t *hull, p2_vec2_t normal);

#endif
