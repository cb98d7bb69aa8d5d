/** @file
 * Small maths types. They pass by value and never grow. The exported functions give the same bits
 * on every platform; the inline ones are plain arithmetic, compiled with your program's flags. */
#ifndef P2D_MATH_H
#define P2D_MATH_H

#include <p2d/base.h>

#define P2_PI 3.14159265358979323846f /**< Half a turn, in radians. */

/** A direction, an offset, or a position in a body's frame. */
typedef struct p2_vec2_t {
    float x; /**< Rightward. */
    float y; /**< Upward. */
} p2_vec2_t;

/** A position in the world. */
typedef struct p2_point_t {
    double x; /**< Rightward. */
    double y; /**< Upward. */
} p2_point_t;

/** An anticlockwise rotation, of unit length. */
typedef struct p2_rot_t {
    float c; /**< Cosine. */
    float s; /**< Sine. */
} p2_rot_t;

/** A 2x2 matrix, by columns. */
typedef struct p2_mat22_t {
    p2_vec2_t x; /**< First column. */
    p2_vec2_t y; /**< Second column. */
} p2_mat22_t;

/** Places a frame in the world: rotate, then move. */
typedef struct p2_transform_t {
    p2_point_t position; /**< Of the frame's origin. */
    p2_rot_t rotation;   /**< About that origin. */
} p2_transform_t;

/** An axis-aligned box in the world. */
typedef struct p2_bounds_t {
    p2_point_t lower; /**< Least x and y. */
    p2_point_t upper; /**< Greatest x and y. */
} p2_bounds_t;

/** The rotation by `angle` radians. An angle that is not finite gives no rotation. */
P2_API p2_rot_t p2_rot(float angle);
/** A rotation's angle, from -pi to pi. It need not be of unit length, so this is also atan2. */
P2_API float p2_rot_angle(p2_rot_t rotation);
/** The transform of a frame at `position`, turned by `angle` radians. */
P2_API p2_transform_t p2_transform(p2_point_t position, float angle);
/** Where a point of the frame is in the world. */
P2_API p2_point_t p2_transform_to_world(p2_transform_t transform, p2_vec2_t local);
/** Where a point of the world is in the frame. */
P2_API p2_vec2_t p2_transform_to_local(p2_transform_t transform, p2_point_t point);
/** The matrix times the vector. */
P2_API p2_vec2_t p2_mat22_apply(p2_mat22_t matrix, p2_vec2_t vector);
/** The product of two matrices. */
P2_API p2_mat22_t p2_mat22_multiply(p2_mat22_t a, p2_mat22_t b);
/** The inverse, or all zeros for a singular matrix. */
P2_API p2_mat22_t p2_mat22_invert(p2_mat22_t matrix);
/** The length of a vector. */
P2_API float p2_length(p2_vec2_t vector);
/** The vector scaled to length 1. Zero stays zero. */
P2_API p2_vec2_t p2_normalize(p2_vec2_t vector);
/** Whether two boxes share a point. */
P2_API bool p2_bounds_overlap(p2_bounds_t a, p2_bounds_t b);
/** The smallest box that holds both. */
P2_API p2_bounds_t p2_bounds_union(p2_bounds_t a, p2_bounds_t b);

/** The vector (x, y). */
static inline p2_vec2_t p2_vec2(float x, float y) {
    p2_vec2_t vector = {x, y};
    return vector;
}

/** The point (x, y). */
static inline p2_point_t p2_point(double x, double y) {
    p2_point_t point = {x, y};
    return point;
}

/** a + b. */
static inline p2_vec2_t p2_add(p2_vec2_t a, p2_vec2_t b) { return p2_vec2(a.x + b.x, a.y + b.y); }
/** a - b. */
static inline p2_vec2_t p2_sub(p2_vec2_t a, p2_vec2_t b) { return p2_vec2(a.x - b.x, a.y - b.y); }
/** The vector times a number. */
static inline p2_vec2_t p2_scale(p2_vec2_t v, float factor) { return p2_vec2(v.x * factor, v.y * factor); }
/** The dot product. */
static inline float p2_dot(p2_vec2_t a, p2_vec2_t b) { return a.x * b.x + a.y * b.y; }
/** The cross product: positive when b is anticlockwise from a. */
static inline float p2_cross(p2_vec2_t a, p2_vec2_t b) { return a.x * b.y - a.y * b.x; }
/** The vector turned a quarter turn anticlockwise. */
static inline p2_vec2_t p2_perp(p2_vec2_t v) { return p2_vec2(-v.y, v.x); }

/** The vector turned by the rotation. */
static inline p2_vec2_t p2_rotate(p2_rot_t r, p2_vec2_t v) {
    return p2_vec2(r.c * v.x - r.s * v.y, r.s * v.x + r.c * v.y);
}

/** The vector turned back by the rotation. */
static inline p2_vec2_t p2_unrotate(p2_rot_t r, p2_vec2_t v) {
    return p2_vec2(r.c * v.x + r.s * v.y, r.c * v.y - r.s * v.x);
}

/** The point moved by the offset. */
static inline p2_point_t p2_point_add(p2_point_t point, p2_vec2_t offset) {
    return p2_point(point.x + (double)offset.x, point.y + (double)offset.y);
}

/** The offset from b to a, subtracted in double and then narrowed. */
static inline p2_vec2_t p2_point_sub(p2_point_t a, p2_point_t b) {
    return p2_vec2((float)(a.x - b.x), (float)(a.y - b.y));
}

#endif
