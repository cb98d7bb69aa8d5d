/* World positions as whole quanta plus a small float. They are as precise far away as at the origin, like
 * doubles, yet fit the 32-bit lanes of a kernel. A quantum is the least power of two that is at least 1/64 of a metre,
 * so that P2_MAX_COORDINATE fits in P2_MAX_QUANTA. */
#ifndef P2_MATH_POSITION_H
#define P2_MATH_POSITION_H

#include "math/bounds.h"

/* Positions and AABBs stay within this many quanta, just under 2^30, so that differences fit in 32 bits. */
#define P2_MAX_QUANTA 1073000000

typedef struct {
    float metre; /* in the world's units */
    float quantum, per_quantum;
} p2_units_t;

typedef struct {
    int32_t x, y;
    p2_vec2_t remainder;
} p2_position_t;

/* In quanta, edges included. */
typedef struct {
    int32_t min_x, min_y, max_x, max_y;
} p2_aabb_t;

#define P2_EMPTY_AABB ((p2_aabb_t){INT32_MAX, INT32_MAX, -INT32_MAX, -INT32_MAX})

P2_INLINE p2_units_t p2_units(float metre) {
    float quantum = 1.0f / 65536; /* under 1/64 of the least length unit, 0.001 */
    while (quantum * 64 < metre) quantum *= 2;
    return (p2_units_t){metre, quantum, 1 / quantum};
}

/* Rounds down, and stops at the edge of the range. */
P2_INLINE int32_t p2_to_quanta(const p2_units_t *units, double coordinate) {
    double quanta = coordinate * (double)units->per_quantum;
    if (!(fabs(quanta) < P2_MAX_QUANTA)) return quanta > 0 ? P2_MAX_QUANTA : -P2_MAX_QUANTA;
    int32_t whole = (int32_t)quanta;
    return whole - (quanta < whole);
}

P2_INLINE p2_point_t p2_quanta_point(const p2_units_t *units, int32_t x, int32_t y) {
    return p2_point(x * (double)units->quantum, y * (double)units->quantum);
}

p2_position_t p2_position(const p2_units_t *units, p2_point_t point);

P2_INLINE p2_point_t p2_position_point(const p2_units_t *units, p2_position_t position) {
    return p2_point_add(p2_quanta_point(units, position.x, position.y), position.remainder);
}

/* Modulo 256 turns, within which a float holds it to a hundredth of a degree. */
P2_INLINE float p2_fine_angle(double angle) { return (float)fmod(angle, 256 * P2_TURN); }

p2_aabb_t p2_aabb_around(const p2_units_t *units, p2_bounds_t bounds);

P2_INLINE p2_bounds_t p2_aabb_bounds(const p2_units_t *units, p2_aabb_t aabb) {
    return (p2_bounds_t){p2_quanta_point(units, aabb.min_x, aabb.min_y),
                         p2_quanta_point(units, aabb.max_x, aabb.max_y)};
}

P2_INLINE bool p2_aabb_is_empty(p2_aabb_t aabb) { return aabb.min_x > aabb.max_x; }

P2_INLINE bool p2_aabbs_overlap(p2_aabb_t a, p2_aabb_t b) {
    return (a.min_x <= b.max_x) & (b.min_x <= a.max_x) & (a.min_y <= b.max_y) & (b.min_y <= a.max_y);
}

P2_INLINE bool p2_aabb_contains(p2_aabb_t outer, p2_aabb_t inner) {
    return (outer.min_x <= inner.min_x) & (outer.min_y <= inner.min_y) & (inner.max_x <= outer.max_x) &
           (inner.max_y <= outer.max_y);
}

P2_INLINE p2_aabb_t p2_aabb_union(p2_aabb_t a, p2_aabb_t b) {
    return (p2_aabb_t){p2_min_i(a.min_x, b.min_x), p2_min_i(a.min_y, b.min_y), p2_max_i(a.max_x, b.max_x),
                       p2_max_i(a.max_y, b.max_y)};
}

#endif
