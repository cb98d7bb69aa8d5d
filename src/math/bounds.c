#include "math/bounds.h"

p2_bounds_t p2_bounds_enclosing(p2_bounds_t a, p2_bounds_t b) {
    return (p2_bounds_t){{p2_min_d(a.lower.x, b.lower.x), p2_min_d(a.lower.y, b.lower.y)},
                         {p2_max_d(a.upper.x, b.upper.x), p2_max_d(a.upper.y, b.upper.y)}};
}

p2_bounds_t p2_points_bounds(const p2_vec2_t *points, uint32_t count) {
    p2_vec2_t lower = points[0], upper = lower;
    for (uint32_t i = 1; i < count; i++) lower = p2_lower(lower, points[i]), upper = p2_upper(upper, points[i]);
    return (p2_bounds_t){p2_widened(lower), p2_widened(upper)};
}
