/* The point constraint of revolute and weld joints: C = span = 0, with a driven row on the angle or without.
 * Its two rows lie along the world's axes, which saves half their terms. */
#ifndef P2_JOINT_POINT_LANES_H
#define P2_JOINT_POINT_LANES_H

#include "joint/drive_lanes.h"

/* K = (m_a + m_b) I + i_a perp(r_a) perp(r_a)^T + i_b perp(r_b) perp(r_b)^T, in inverse masses and inertias.
 * `linear` is the diagonal of the first term. */
P2_INLINE void factor_point(joint_lanes *j, vec linear, vf bias_rate, spatial_pair delta) {
    const spatial_pair *inverse = &j->bodies.inverse_mass;
    vec a = rotate(turn_by(delta.a.angular), j->r_a), b = rotate(turn_by(delta.b.angular), j->r_b);
    vec ia = vec_scale(a, inverse->a.angular), ib = vec_scale(b, inverse->b.angular);
    j->current_r_b = b;
    j->point = (point_lanes){a, vec_scale(span_of(j, a, b, delta), bias_rate),
                             factor_block(mul_add(mul_add(linear.x, ia.y, a.y), ib.y, b.y),
                                          neg(mul_add(mul(ia.x, a.y), ib.x, b.y)),
                                          mul_add(mul_add(linear.y, ia.x, a.x), ib.x, b.x))};
}

P2_INLINE vec linear_inverse_mass(const joint_lanes *j) {
    return vec_add(j->bodies.inverse_mass.a.linear, j->bodies.inverse_mass.b.linear);
}

P2_INLINE void update_point(joint_lanes *j, const p2_pass_t *pass, spatial_pair delta) {
    factor_point(j, linear_inverse_mass(j), mul_by(j->bias_scale, pass->bias_rate), delta);
}

P2_INLINE vec point_impulse(const joint_lanes *j, const p2_pass_t *pass, spatial_pair velocity, spatial_pair free) {
    vec a = j->point.current_r_a, b = j->current_r_b;
    vec circling = vec_sub(vec_scale(b, free.b.angular), vec_scale(a, free.a.angular));
    vec linear =
        vec_add(vec_sub(free.b.linear, free.a.linear), vec_add(j->point.bias, centripetal_of(pass, a, b, velocity)));
    vec excess = {sub(linear.x, circling.y), add(linear.y, circling.x)};
    return solve_block(j->point.factors, vec_scale(excess, splat(-pass->mass_scale)));
}

P2_INLINE spatial_pair impulse_at_point(const joint_lanes *j, vec linear, vf angular) {
    return (spatial_pair){{linear, add(cross(j->point.current_r_a, linear), angular)},
                          {linear, add(cross(j->current_r_b, linear), angular)}};
}

typedef struct {
    joint_lanes joint;
    vf start_angle, angle; /* as the step began, and in this sub-step */
    spring_lanes linear;   /* all zero where the point is rigid */
} driven_point_lanes;

void P2_KERNEL(p2_update_driven_point)(joint_lanes *j, const p2_pass_t *pass, const p2_padded_t *delta_pose);
void P2_KERNEL(p2_solve_driven_point)(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion);

#endif
