/* Vectors in double, for the direct solver. */
#ifndef P2_MATH_WIDE_H
#define P2_MATH_WIDE_H

#include "math/vector.h"

typedef p2_point_t p2_wide_t;

P2_INLINE p2_wide_t p2_wide_add(p2_wide_t a, p2_wide_t b) { return (p2_wide_t){a.x + b.x, a.y + b.y}; }
P2_INLINE p2_wide_t p2_wide_sub(p2_wide_t a, p2_wide_t b) { return (p2_wide_t){a.x - b.x, a.y - b.y}; }
P2_INLINE p2_wide_t p2_wide_scale(p2_wide_t a, double factor) { return (p2_wide_t){a.x * factor, a.y * factor}; }
P2_INLINE p2_wide_t p2_wide_perp(p2_wide_t a) { return (p2_wide_t){-a.y, a.x}; }
P2_INLINE double p2_wide_dot(p2_wide_t a, p2_wide_t b) { return a.x * b.x + a.y * b.y; }
P2_INLINE double p2_wide_cross(p2_wide_t a, p2_wide_t b) { return a.x * b.y - a.y * b.x; }
P2_INLINE double p2_wide_length(p2_wide_t a) { return sqrt(p2_wide_dot(a, a)); }

P2_INLINE p2_wide_t p2_wide_mul_add(p2_wide_t a, p2_wide_t b, double factor) {
    return (p2_wide_t){a.x + b.x * factor, a.y + b.y * factor};
}

/* A rotation is its cosine and sine. */
P2_INLINE p2_wide_t p2_wide_rotate(p2_wide_t rotation, p2_wide_t a) {
    return (p2_wide_t){rotation.x * a.x - rotation.y * a.y, rotation.y * a.x + rotation.x * a.y};
}

P2_INLINE p2_wide_t p2_widened_rotation(p2_rot_t rotation) {
    return (p2_wide_t){(double)rotation.c, (double)rotation.s};
}

P2_INLINE p2_wide_t p2_wide_to_world(p2_transform_t transform, p2_wide_t local) {
    return p2_wide_add(transform.position, p2_wide_rotate(p2_widened_rotation(transform.rotation), local));
}

/* Within half a turn of zero. */
P2_INLINE double p2_wrapped(double angle) {
    return fabs(angle) <= P2_TURN / 2 ? angle : angle - P2_TURN * floor(angle / P2_TURN + 0.5);
}

/* The series are good to 1e-13 up to 0.2 rad. A larger angle is halved until it is under that. */
P2_INLINE p2_wide_t p2_wide_rotation(double angle) {
    int halvings = 0;
    for (angle = p2_wrapped(angle); fabs(angle) > 0.2 && halvings < 4; halvings++) angle /= 2;
    double x = angle * angle;
    p2_wide_t rotation = {1 - x * (1.0 / 2 - x * (1.0 / 24 - x * (1.0 / 720 - x * (1.0 / 40320)))),
                          angle * (1 - x * (1.0 / 6 - x * (1.0 / 120 - x * (1.0 / 5040 - x * (1.0 / 362880)))))};
    while (halvings--) rotation = p2_wide_rotate(rotation, rotation);
    return rotation;
}

/* For what outlives a step: never denormal, minus zero, infinite or NaN. The threshold is that of snapped(). */
P2_INLINE float p2_sanitize(double x) {
    return fabs(x) > 1e-18 ? (float)p2_clamp_d(x, -(double)P2_HUGE, (double)P2_HUGE) : 0;
}
float p2_sanitized(double x); /* the same, not inlined, for size */

/* A velocity, displacement, impulse or mass: along x and y, and about the centre of mass. */
typedef struct {
    double x, y, angle;
} p2_triple_t;

P2_INLINE p2_wide_t p2_linear(p2_triple_t t) { return (p2_wide_t){t.x, t.y}; }
P2_INLINE double p2_triple_dot(p2_triple_t a, p2_triple_t b) { return a.x * b.x + a.y * b.y + a.angle * b.angle; }
P2_INLINE p2_triple_t p2_triple_times(p2_triple_t a, p2_triple_t b) {
    return (p2_triple_t){a.x * b.x, a.y * b.y, a.angle * b.angle};
}

P2_INLINE p2_triple_t p2_triple_mul_add(p2_triple_t a, p2_triple_t b, double factor) {
    return (p2_triple_t){a.x + b.x * factor, a.y + b.y * factor, a.angle + b.angle * factor};
}

#endif
