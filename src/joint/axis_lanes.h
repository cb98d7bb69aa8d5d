/* The line constraint of prismatic and wheel joints: anchor b stays on an axis that turns with body a. */
#ifndef P2_JOINT_AXIS_LANES_H
#define P2_JOINT_AXIS_LANES_H

#include "joint/drive_lanes.h"

/* In the world, as the step begins. */
P2_INLINE vec world_axis(const joint_inputs *in) {
    return rotate(in->rotation_a, direction(in->frame.axis, length(in->frame.axis), (vec){splat(1), zero()}));
}

/* C = n . span, where n turns with a. Its second derivative has a centripetal and a Coriolis term. */
P2_INLINE row_lanes row_along_turning(const pose_lanes *pose, vec n) {
    row_lanes row = row_along(pose, n);
    vf across = jacobian_times(row_along(pose, perp(n)).jacobian, pose->velocity);
    row.jacobian.angular_a = add(row.jacobian.angular_a, cross(pose->span, n));
    row.curvature =
        mul_add(row.curvature, mul(pose->half_step, pose->w_a), mul_sub(add(across, across), pose->w_a, row.value));
    return row;
}

/* A rigid row across the axis, a second rigid row, and the driven one along the axis. That feels the mass which it
 * has while the others hold: the Schur complement. */
P2_INLINE spatial_pair solve_axis(joint_lanes *j, const p2_pass_t *pass, const pose_lanes *pose, spatial_pair free,
                                  vec start_axis, row_lanes second) {
    const spatial_pair *inverse = &j->bodies.inverse_mass;
    vec axis = rotate(pose->turn_a, start_axis);
    row_lanes first = row_along_turning(pose, perp(axis)), driven = row_along_turning(pose, axis);
    block_factors k = factor_rows(first.jacobian, second.jacobian, inverse);
    vec held = solve_block(
        k, (vec){rigid_velocity_change(j, pass, first, free), rigid_velocity_change(j, pass, second, free)});
    vec shared = {coupling(first.jacobian, driven.jacobian, inverse),
                  coupling(second.jacobian, driven.jacobian, inverse)};
    vec reaction = solve_block(k, shared);
    vf inverse_mass = pivot(inverse_effective_mass(driven.jacobian, inverse), dot(shared, reaction));
    vf impulse = drive_impulse(j, pass, inverse_mass, add(row_velocity(driven, free), dot(shared, held)), driven.value);
    held = vec_mul_add(held, reaction, neg(impulse));
    return pair_add(pair_add(impulse_along(first.jacobian, held.x), impulse_along(second.jacobian, held.y)),
                    impulse_along(driven.jacobian, impulse));
}

#endif
