#include "core/float_mode.h"
#include "math/position.h"
#include "math/vector.h"

/* The volatile result keeps the arithmetic from drifting past the change of mode. */
#define RETURN_IN_DEFAULT_MODE(type, value)                                                                            \
    uint32_t mode = p2_enter_float_mode();                                                                             \
    volatile type result = (value);                                                                                    \
    p2_leave_float_mode(mode);                                                                                         \
    return result

p2_rot_t p2_rot(float angle) { RETURN_IN_DEFAULT_MODE(p2_rot_t, p2_rotation_by(isfinite(angle) ? angle : 0)); }
float p2_rot_angle(p2_rot_t rotation) { RETURN_IN_DEFAULT_MODE(float, p2_arctangent(rotation.s, rotation.c)); }
p2_transform_t p2_transform(p2_point_t position, float angle) { return (p2_transform_t){position, p2_rot(angle)}; }

p2_point_t p2_transform_to_world(p2_transform_t transform, p2_vec2_t local) {
    RETURN_IN_DEFAULT_MODE(p2_point_t, p2_point_add(transform.position, p2_rotate(transform.rotation, local)));
}

p2_vec2_t p2_transform_to_local(p2_transform_t transform, p2_point_t point) {
    RETURN_IN_DEFAULT_MODE(p2_vec2_t, p2_unrotate(transform.rotation, p2_point_sub(point, transform.position)));
}

p2_vec2_t p2_mat22_apply(p2_mat22_t matrix, p2_vec2_t vector) {
    RETURN_IN_DEFAULT_MODE(p2_vec2_t, p2_mul_add(p2_scale(matrix.x, vector.x), matrix.y, vector.y));
}

p2_mat22_t p2_mat22_multiply(p2_mat22_t a, p2_mat22_t b) {
    return (p2_mat22_t){p2_mat22_apply(a, b.x), p2_mat22_apply(a, b.y)};
}

p2_mat22_t p2_mat22_invert(p2_mat22_t matrix) { RETURN_IN_DEFAULT_MODE(p2_mat22_t, p2_inverse(matrix)); }
float p2_length(p2_vec2_t vector) { RETURN_IN_DEFAULT_MODE(float, (float)p2_wide_norm(vector)); }
p2_vec2_t p2_normalize(p2_vec2_t vector) { RETURN_IN_DEFAULT_MODE(p2_vec2_t, p2_unit_or_zero(vector)); }

bool p2_bounds_overlap(p2_bounds_t a, p2_bounds_t b) { return p2_bounds_intersect(a, b); }

p2_bounds_t p2_bounds_union(p2_bounds_t a, p2_bounds_t b) { return p2_bounds_enclosing(a, b); }
