/* Colliders' points, loaded one collider a lane. */
#ifndef P2_NARROWPHASE_HULL_LANES_H
#define P2_NARROWPHASE_HULL_LANES_H

#include "math/gather.h"
#include "shape/collider.h"
#include "shape/hull.h"
#include "shape/pool.h"

P2_VIEW_3(collider_head, p2_collider_t, vec, first_point, vf, radius, vf, thickness);
P2_VIEW_3(collider_points, p2_collider_t, vi, points, vi, count, vi, body);
P2_VIEW_2(point_pair, p2_pool_unit_t, vec, first, vec, second);

/* Lanes with fewer points than `max_count` repeat their first, which also closes every outline at `max_count`. */
typedef struct {
    vec points[P2_MAX_POLYGON_POINTS + 1];
    vf count, radius;
    uint32_t max_count;
} hull_lanes;

/* The offset is in two parts. `far` cancels against a point that is far from its body's origin, and only then is
 * `near` added, so none of it is rounded away. */
typedef struct {
    vec rotation, far, near;
} frame_lanes;

P2_INLINE vec place_point(const frame_lanes *frame, vec local) {
    return vec_add(vec_add(rotate(frame->rotation, local), frame->far), frame->near);
}

static inline void load_hull(hull_lanes *hull, const p2_pool_unit_t *pool, collider_head head, collider_points list,
                             const frame_lanes *frame) {
    vec first = place_point(frame, head.first_point);
    vf count = to_float(list.count);
    uint32_t max_count = 1;
    for (uint32_t i = 0; any(greater(count, splat((float)p2_max_u(i, 1)))); i += 2) {
        vm has_even = greater(count, splat((float)i)), has_odd = greater(count, splat((float)(i + 1)));
        uint32_t units[LANES];
        store_i(units, select_i(has_even, add_i(list.points, splat_i((int32_t)i / 2)), list.points));
        point_pair two = gather(point_pair, pool, units);
        hull->points[i] = vec_select(has_even, place_point(frame, two.first), first);
        hull->points[i + 1] = vec_select(has_odd, place_point(frame, two.second), first);
        max_count = i + 1 + any(has_odd);
    }
    hull->points[0] = hull->points[max_count] = first;
    hull->count = count;
    hull->radius = head.radius;
    hull->max_count = max_count;
}

#endif
