#include "math/checks.h"

bool p2_check_transform(p2_error_t *error, const char *field, p2_transform_t transform, float metre) {
    p2_rot_t r = transform.rotation;
    if (!p2_check_position(error, field, transform.position, metre)) return false;
    /* Tighter refuses a rotation written to a few digits. Looser scales the geometry, by half the tolerance. */
    if (fabsf(r.c * r.c + r.s * r.s - 1) < 1e-3f) return true;
    return p2_refuse(error, isfinite(r.c) && isfinite(r.s) ? P2_ERROR_OUT_OF_RANGE : P2_ERROR_NOT_FINITE,
                     "%s has the rotation (%g, %g), which is not of unit length; use p2_transform", field, (double)r.c,
                     (double)r.s);
}

bool p2_check_bounds(p2_error_t *error, const char *field, p2_bounds_t bounds) {
    p2_check_pair(error, field, bounds.lower.x, bounds.lower.y, DBL_MAX);
    if (!p2_check_pair(error, field, bounds.upper.x, bounds.upper.y, DBL_MAX)) return false;
    return (bounds.lower.x <= bounds.upper.x && bounds.lower.y <= bounds.upper.y) ||
           p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "%s has lower (%g, %g) past upper (%g, %g)", field, bounds.lower.x,
                     bounds.lower.y, bounds.upper.x, bounds.upper.y);
}

static p2_point_t point_within(p2_point_t point, double limit) {
    return p2_point(fmax(fmin(point.x, limit), -limit), fmax(fmin(point.y, limit), -limit));
}

p2_bounds_t p2_bounds_in_range(p2_bounds_t bounds, float metre) {
    double limit = 2 * P2_MAX_COORDINATE * (double)metre;
    return (p2_bounds_t){point_within(bounds.lower, limit), point_within(bounds.upper, limit)};
}
