/* Scalar functions C of two bodies' poses, with their derivatives, in double. The direct solver builds its rows from
 * these. */
#ifndef P2_BODY_COORDINATE_H
#define P2_BODY_COORDINATE_H

#include "math/wide.h"

/* A point on one of the two bodies. Positions are measured from anywhere near. */
typedef struct {
    p2_wide_t center, r; /* the centre of mass, and the point from there */
    p2_triple_t velocity;
} p2_body_point_t;

typedef struct {
    p2_triple_t a, b; /* the Jacobian: dC/dt = a . v_a + b . v_b */
    double value;
    double curvature;      /* d2C/dt2 if neither body accelerates */
    double bend_a, bend_b; /* d2C/d(angle)2 for each; times a force, and negated, it is the geometric stiffness */
} p2_scalar_t;

P2_INLINE p2_wide_t p2_point_position(const p2_body_point_t *p) { return p2_wide_add(p->center, p->r); }

P2_INLINE p2_wide_t p2_point_velocity(const p2_body_point_t *p) {
    return p2_wide_mul_add(p2_linear(p->velocity), p2_wide_perp(p->r), p->velocity.angle);
}

P2_INLINE p2_wide_t p2_span(const p2_body_point_t *a, const p2_body_point_t *b) {
    return p2_wide_sub(p2_point_position(b), p2_point_position(a));
}

/* The same body's point that is at `position`. */
P2_INLINE p2_body_point_t p2_point_at(const p2_body_point_t *p, p2_wide_t position) {
    return (p2_body_point_t){p->center, p2_wide_sub(position, p->center), p->velocity};
}

/* C = n . (b - a), for a fixed n. */
P2_INLINE p2_scalar_t p2_offset_along(const p2_body_point_t *a, const p2_body_point_t *b, p2_wide_t n) {
    double bend_a = p2_wide_dot(a->r, n), bend_b = -p2_wide_dot(b->r, n), w_a = a->velocity.angle,
           w_b = b->velocity.angle;
    return (p2_scalar_t){{-n.x, -n.y, -p2_wide_cross(a->r, n)},
                         {n.x, n.y, p2_wide_cross(b->r, n)},
                         p2_wide_dot(p2_span(a, b), n),
                         bend_a * w_a * w_a + bend_b * w_b * w_b,
                         bend_a,
                         bend_b};
}

/* Likewise, for an n that turns with a. That adds a Coriolis term, 2 w_a perp(n) . v, with v the velocity of b over a.
 */
P2_INLINE p2_scalar_t p2_offset_along_turning(const p2_body_point_t *a, const p2_body_point_t *b, p2_wide_t n) {
    p2_body_point_t under = p2_point_at(a, p2_point_position(b));
    p2_scalar_t c = p2_offset_along(&under, b, n);
    c.value = p2_wide_dot(p2_span(a, b), n);
    c.curvature +=
        2 * a->velocity.angle * p2_wide_cross(n, p2_wide_sub(p2_point_velocity(b), p2_point_velocity(&under)));
    c.bend_a = -c.bend_a;
    return c;
}

/* C = |b - a|. Crossed at the speed v, it has the further curvature v^2 / C. */
typedef struct {
    p2_scalar_t along, across;
    double inverse_length; /* 0 where the points coincide, and the direction is `fallback` */
} p2_length_t;

P2_INLINE p2_length_t p2_length_between(const p2_body_point_t *a, const p2_body_point_t *b, p2_wide_t fallback) {
    p2_wide_t span = p2_span(a, b);
    /* The threshold only guards the division: it is far below the least P2_MIN_EXTENT in any unit. */
    double length = p2_wide_length(span), inverse = length > 1e-12 ? 1 / length : 0;
    p2_wide_t n = inverse > 0 ? p2_wide_scale(span, inverse) : fallback;
    p2_length_t result = {p2_offset_along(a, b, n), p2_offset_along(a, b, p2_wide_perp(n)), inverse};
    double speed = p2_wide_cross(n, p2_wide_sub(p2_point_velocity(b), p2_point_velocity(a)));
    result.along.curvature += speed * speed * inverse;
    return result;
}

/* C = angle_b - ratio angle_a. */
P2_INLINE p2_scalar_t p2_angle_between(double value, double ratio) {
    return (p2_scalar_t){{0, 0, -ratio}, {0, 0, 1}, .value = value};
}

P2_INLINE p2_scalar_t p2_scaled(p2_scalar_t c, double factor) {
    const p2_triple_t zero = {0, 0, 0};
    return (p2_scalar_t){p2_triple_mul_add(zero, c.a, factor),
                         p2_triple_mul_add(zero, c.b, factor),
                         c.value * factor,
                         c.curvature * factor,
                         c.bend_a * factor,
                         c.bend_b * factor};
}

/* With the two bodies' places exchanged. */
P2_INLINE p2_scalar_t p2_exchanged(p2_scalar_t c) {
    return (p2_scalar_t){c.b, c.a, c.value, c.curvature, c.bend_b, c.bend_a};
}

/* J1 M^-1 J2^T. */
P2_INLINE double p2_coupling(const p2_scalar_t *first, const p2_scalar_t *second, p2_triple_t inverse_a,
                             p2_triple_t inverse_b) {
    return p2_triple_dot(p2_triple_times(first->a, inverse_a), second->a) +
           p2_triple_dot(p2_triple_times(first->b, inverse_b), second->b);
}

#endif
