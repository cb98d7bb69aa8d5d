/* Axis-aligned bounds in double. math/position.h has the broad phase's AABBs, in quanta. */
#ifndef P2_MATH_BOUNDS_H
#define P2_MATH_BOUNDS_H

#include "math/vector.h"

#define P2_NO_BOUNDS ((p2_bounds_t){{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}})

p2_bounds_t p2_bounds_enclosing(p2_bounds_t a, p2_bounds_t b);
/* Of one point or more, in their own frame. */
p2_bounds_t p2_points_bounds(const p2_vec2_t *points, uint32_t count);

P2_INLINE bool p2_bounds_intersect(p2_bounds_t a, p2_bounds_t b) {
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y && b.lower.y <= a.upper.y;
}

P2_INLINE bool p2_bounds_contain(p2_bounds_t outer, p2_bounds_t inner) {
    return outer.lower.x <= inner.lower.x && outer.lower.y <= inner.lower.y && inner.upper.x <= outer.upper.x &&
           inner.upper.y <= outer.upper.y;
}

P2_INLINE p2_bounds_t p2_bounds_grown(p2_bounds_t bounds, float margin) {
    return (p2_bounds_t){p2_point_add(bounds.lower, p2_vec2(-margin, -margin)),
                         p2_point_add(bounds.upper, p2_vec2(margin, margin))};
}

P2_INLINE p2_bounds_t p2_bounds_swept(p2_bounds_t bounds, p2_vec2_t translation) {
    return (p2_bounds_t){p2_point_add(bounds.lower, p2_lower(translation, p2_vec2(0, 0))),
                         p2_point_add(bounds.upper, p2_upper(translation, p2_vec2(0, 0)))};
}

#endif
