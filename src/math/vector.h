/* Scalar maths, beyond what the public header has. */
#ifndef P2_MATH_VECTOR_H
#define P2_MATH_VECTOR_H

#include "core/common.h"

#include <float.h>
#include <math.h>
#include <p2d/math.h>

#define P2_TURN 6.283185307179586
#define P2_HUGE 1e30f /* stands for infinity, but makes no NaN when subtracted or multiplied by zero */
/* A shorter vector has no direction. Its square is well above the denormals, and it is far under P2_MIN_EXTENT. */
#define P2_MIN_LENGTH 1e-12f

P2_INLINE p2_vec2_t p2_neg(p2_vec2_t v) { return p2_vec2(-v.x, -v.y); }
P2_INLINE p2_vec2_t p2_mul_add(p2_vec2_t a, p2_vec2_t b, float factor) { return p2_add(a, p2_scale(b, factor)); }
P2_INLINE float p2_norm(p2_vec2_t v) { return sqrtf(p2_dot(v, v)); }
P2_INLINE p2_point_t p2_widened(p2_vec2_t v) { return p2_point((double)v.x, (double)v.y); }
P2_INLINE p2_vec2_t p2_narrowed(p2_point_t p) { return p2_vec2((float)p.x, (float)p.y); }
P2_INLINE bool p2_is_zero(p2_vec2_t v) { return v.x == 0 && v.y == 0; }
P2_INLINE bool p2_same(p2_vec2_t a, p2_vec2_t b) { return a.x == b.x && a.y == b.y; }
P2_INLINE p2_vec2_t p2_lower(p2_vec2_t a, p2_vec2_t b) { return p2_vec2(p2_min(a.x, b.x), p2_min(a.y, b.y)); }
P2_INLINE p2_vec2_t p2_upper(p2_vec2_t a, p2_vec2_t b) { return p2_vec2(p2_max(a.x, b.x), p2_max(a.y, b.y)); }

/* The unit vector along `v`, or `fallback` if `v` is too short to have a direction. */
P2_INLINE p2_vec2_t p2_direction(p2_vec2_t v, p2_vec2_t fallback) {
    float size = p2_norm(v);
    return size > P2_MIN_LENGTH ? p2_vec2(v.x / size, v.y / size) : fallback;
}

/* Of an anticlockwise polygon's edge. */
P2_INLINE p2_vec2_t p2_outward(p2_vec2_t from, p2_vec2_t to) {
    return p2_direction(p2_vec2(to.y - from.y, from.x - to.x), p2_vec2(0, 1));
}

/* Places one frame in a nearby one, where floats are enough. */
typedef struct {
    p2_vec2_t offset;
    p2_rot_t rotation;
} p2_frame_t;

P2_INLINE p2_vec2_t p2_frame_apply(p2_frame_t frame, p2_vec2_t local) {
    return p2_add(frame.offset, p2_rotate(frame.rotation, local));
}

P2_INLINE p2_rot_t p2_rot_mul(p2_rot_t a, p2_rot_t b) {
    return (p2_rot_t){a.c * b.c - a.s * b.s, a.s * b.c + a.c * b.s};
}

#define P2_SAME_FRAME                                                                                                  \
    {                                                                                                                  \
        {0, 0}, { 1, 0 }                                                                                               \
    }

P2_INLINE p2_frame_t p2_frame_inverse(p2_frame_t frame) {
    return (p2_frame_t){p2_neg(p2_unrotate(frame.rotation, frame.offset)), {frame.rotation.c, -frame.rotation.s}};
}

/* The transform as seen from `origin`, in the world's axes. */
P2_INLINE p2_frame_t p2_frame_from(p2_point_t origin, p2_transform_t transform) {
    return (p2_frame_t){p2_point_sub(transform.position, origin), transform.rotation};
}

/* An angle as whole turns and a rest within half a turn, so that it stays precise however far it goes. */
typedef struct {
    float rest, turns;
} p2_angle_t;

p2_angle_t p2_angle_split(double angle);
P2_INLINE double p2_angle_whole(p2_angle_t angle) { return (double)angle.rest + P2_TURN * (double)angle.turns; }

/* Our own trigonometry: libm's differs between platforms. */
p2_rot_t p2_rotation_by(float angle);
float p2_arctangent(float y, float x);

/* In double, where the square of a float cannot overflow. */
P2_INLINE double p2_wide_norm(p2_vec2_t v) { return sqrt((double)v.x * (double)v.x + (double)v.y * (double)v.y); }
P2_INLINE float p2_distance_between(p2_point_t from, p2_point_t to) {
    return (float)p2_wide_norm(p2_point_sub(to, from));
}

/* Both work in double, where products of floats cannot overflow, and give zero where there is no answer. */
p2_mat22_t p2_inverse(p2_mat22_t m);
p2_vec2_t p2_unit_or_zero(p2_vec2_t v);

#endif
