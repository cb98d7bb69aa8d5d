/* What joint types build their rows from, one joint a lane. A pass takes a joint's last impulse out of the velocities,
 * and solves for the whole of the new one at the present anchors. */
#ifndef P2_JOINT_ROWS_LANES_H
#define P2_JOINT_ROWS_LANES_H

#include "body/jacobian_lanes.h"
#include "joint/kind.h"

typedef struct {
    vi a, b;
} index_pair;

#define HOLDS_index_pair(member) _Generic(&(member), uint32_t(*)[2] : true, default : false)

P2_VIEW_2(joint_anchors, p2_joint_t, vec, anchor_a, vec, anchor_b);
P2_VIEW_3(joint_frame, p2_joint_t, vec, axis, vf, reference_angle, vf, ratio);
P2_VIEW_4(joint_range, p2_joint_t, vf, lower, vf, upper, vf, motor_speed, vf, length);
P2_VIEW_4(joint_spring, p2_joint_t, vf, spring_hertz, vf, spring_damping_ratio, vf, spring_target, vi, flags);
P2_VIEW_4(joint_strength, p2_joint_t, vf, max_motor_force, vf, max_motor_torque, vf, break_force, vf, break_torque);
P2_VIEW_1(joint_bodies, p2_joint_t, index_pair, bodies);
P2_VIEW_2(joint_linear_spring, p2_joint_t, vf, linear_hertz, vf, linear_damping_ratio);
P2_VIEW_1(joint_leverage, p2_joint_t, vf, leverage);
P2_VIEW_3(load_on_b, p2_joint_load_t, vec, force_b, vf, torque_a, vf, torque_b);
P2_VIEW_3(load_on_a, p2_joint_load_t, vec, force_a, vf, motor_load, vf, limit_bias);

typedef struct {
    vf stiffness, damping; /* (omega h)^2, and 2 zeta omega h */
} spring_lanes;

/* The limit, motor and spring on one coordinate. What is off is zero, or has no limit. */
typedef struct {
    vf lower, upper;
    vf motor_speed, max_motor_impulse;
    spring_lanes spring;
    vf rest;
    vf limit_bias, last_limit_bias;
} drive_lanes;

/* The inverse effective mass of two rows, as L D L^T. A row that cannot move gets no impulse. */
typedef struct {
    vf first_mass, second_mass, shared;
} block_factors;

/* A point constraint, as it is in this sub-step. */
typedef struct {
    vec current_r_a;
    vec bias;
    block_factors factors;
} point_lanes;

typedef struct p2_joint_lanes {
    body_pair bodies;
    spatial_pair impulse;
    vec current_r_b;   /* as it is in this sub-step */
    point_lanes point; /* for the types that have one */
    vf bias_scale;     /* under 1 on a body with many joints */

    vec r_a, r_b; /* from each centre of mass to its anchor, as the step began */
    vec offset;   /* to b's centre of mass from a's, or from the target, as the step began */
    /* A batch of bare point constraints ends here. */
    drive_lanes drive;
    vf motor_impulse;
    vf break_force, break_torque;
    vf broken; /* 1 or 0 */
    spatial_pair breaking_load;
    spatial mean_load, last_mean_load; /* the torque is about anchor b */
} joint_lanes;

/* A type may keep a few more lanes, in a struct that begins with a joint_lanes. The pulley needs the most. */
enum { JOINT_BATCH_SIZE = sizeof(joint_lanes) + 5 * sizeof(vf) };
#define P2_EXTENDED(type, j)                                                                                           \
    ((void)sizeof(char[sizeof(type) <= JOINT_BATCH_SIZE ? 1 : -1]),                                                    \
     (type *)(j)) /* NOLINT(bugprone-macro-parentheses) */

/* The records, for `prepare`. */
typedef struct p2_joint_inputs {
    const p2_pass_t *pass;
    float quantum;
    const p2_joint_t *joints;
    offsets joint;
    position_lanes center_a, center_b;
    vec rotation_a;
    angle_lanes angle_a, angle_b;
    joint_frame frame;
    joint_range range;
    joint_spring spring;
    joint_strength strength;
} joint_inputs;

/* The bodies, for `solve`. */
typedef struct p2_joint_motion {
    const p2_padded_t *delta_pose;
    spatial_pair velocity;
    spatial_pair free; /* the velocity without this joint's impulse */
} joint_motion;

/* b's angle less `ratio` times a's and the reference angle, counting whole turns. */
P2_INLINE vf relative_angle(const joint_inputs *in, vf ratio) {
    vf rest = sub(mul_sub(in->angle_b.rest, ratio, in->angle_a.rest), in->frame.reference_angle);
    return mul_add(rest, mul_sub(in->angle_b.turns, ratio, in->angle_a.turns), splat((float)P2_TURN));
}

/* An angle that is held fixed is held modulo a turn, so that a teleport need not count turns. */
P2_INLINE vf wrapped_relative_angle(const joint_inputs *in) {
    vf rest = sub(sub(in->angle_b.rest, in->angle_a.rest), in->frame.reference_angle);
    return mul_add(rest, neg(rounded(mul_by(rest, (float)(1 / P2_TURN)))), splat((float)P2_TURN));
}

/* The short series holds within pi / 4, and few bodies turn further in a step. */
P2_INLINE vec turn_by(vf angle) {
    return every(less(vabs(angle), splat(0.78f))) ? small_rotation_by(angle) : rotation_by(angle);
}

/* From anchor a to anchor b. */
P2_INLINE vec span_of(const joint_lanes *j, vec r_a, vec r_b, spatial_pair delta) {
    return vec_add(vec_add(j->offset, vec_sub(r_b, r_a)), vec_sub(delta.b.linear, delta.a.linear));
}

/* The curvature terms are of second order in the turn, so they count at most half a radian in a sub-step. */
P2_INLINE vf capped_angular_velocity(const p2_pass_t *pass, vf w) { return clamp_abs(w, splat(0.5f * pass->per_h)); }

P2_INLINE vf half_step_of(const p2_pass_t *pass) { return splat(pass->moves ? pass->h / 2 : 0); }

/* What the anchors' circling adds to the span's mean velocity over the coming sub-step: -w^2 r h / 2 for each. */
P2_INLINE vec centripetal_of(const p2_pass_t *pass, vec r_a, vec r_b, spatial_pair velocity) {
    vf w_a = capped_angular_velocity(pass, velocity.a.angular), w_b = capped_angular_velocity(pass, velocity.b.angular);
    return vec_scale(vec_sub(vec_scale(r_a, mul(w_a, w_a)), vec_scale(r_b, mul(w_b, w_b))), half_step_of(pass));
}

/* Where the anchors are in this pass. */
typedef struct {
    vec r_a, r_b, span;
    vec turn_a; /* a's rotation since the step began */
    vec centripetal;
    vf delta_angle; /* b's less a's, since the step began */
    vf w_a, half_step;
    spatial_pair delta, velocity;
} pose_lanes;

P2_INLINE pose_lanes find_pose(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    spatial_pair delta = read_deltas(motion->delta_pose, &j->bodies);
    pose_lanes pose = {.turn_a = rotation_by(delta.a.angular), .delta = delta, .velocity = motion->velocity};
    pose.r_a = rotate(pose.turn_a, j->r_a);
    pose.r_b = j->current_r_b = rotate(rotation_by(delta.b.angular), j->r_b);
    pose.span = span_of(j, pose.r_a, pose.r_b, delta);
    pose.delta_angle = sub(delta.b.angular, delta.a.angular);
    pose.half_step = half_step_of(pass);
    pose.w_a = capped_angular_velocity(pass, motion->velocity.a.angular);
    pose.centripetal = centripetal_of(pass, pose.r_a, pose.r_b, motion->velocity);
    return pose;
}

/* One copy of that, for the types whose rows cost far more than the call. */
pose_lanes P2_KERNEL(p2_find_pose)(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion);

/* A scalar constraint: J, the coordinate C, and (dJ/dt) v h / 2, which curvature adds to J v over a sub-step. */
typedef struct {
    jacobian jacobian;
    vf value, curvature;
} row_lanes;

/* C = n . span, for a fixed n. */
P2_INLINE row_lanes row_along(const pose_lanes *pose, vec n) {
    return (row_lanes){{n, cross(pose->r_a, n), cross(pose->r_b, n)}, dot(pose->span, n), dot(pose->centripetal, n)};
}

P2_INLINE jacobian angular_jacobian(void) { return (jacobian){{zero(), zero()}, splat(1), splat(1)}; }

/* A length that is crossed at `speed` has the second derivative speed^2 / length. The cap is that of
 * capped_angular_velocity: a quarter of a radian in half a sub-step. */
P2_INLINE vf length_curvature(const pose_lanes *pose, vf speed, vf size) {
    vf travel = mul(vabs(speed), pose->half_step);
    return mul(vabs(speed), vmin(vdiv(travel, vmax(size, splat(1e-12f))), splat(0.25f)));
}

P2_INLINE vf row_velocity(row_lanes row, spatial_pair v) { return add(jacobian_times(row.jacobian, v), row.curvature); }

/* The change of velocity that a rigid row asks for: -mass_scale (J v + bias_rate C). */
P2_INLINE vf rigid_velocity_change(const joint_lanes *j, const p2_pass_t *pass, row_lanes row, spatial_pair free) {
    return mul(neg(mul_add(row_velocity(row, free), row.value, mul_by(j->bias_scale, pass->bias_rate))),
               splat(pass->mass_scale));
}

/* What is left of a diagonal after elimination. The floor, some hundred times a float's rounding, keeps that from
 * deciding it. */
P2_INLINE vf pivot(vf diagonal, vf eliminated) { return vmax(sub(diagonal, eliminated), mul_by(diagonal, 1e-5f)); }

/* Of the matrix [k11 k12; k12 k22]. */
P2_INLINE block_factors factor_block(vf k11, vf k12, vf k22) {
    vf first_mass = inverse_or_zero(k11), shared = mul(k12, first_mass);
    return (block_factors){first_mass, inverse_or_zero(pivot(k22, mul(shared, k12))), shared};
}

P2_INLINE block_factors factor_rows(jacobian first, jacobian second, const spatial_pair *inverse_mass) {
    return factor_block(coupling(first, first, inverse_mass), coupling(first, second, inverse_mass),
                        coupling(second, second, inverse_mass));
}

/* The two impulses that change the rows' velocities by `change`. */
P2_INLINE vec solve_block(block_factors k, vec change) {
    vf second = mul(mul_sub(change.y, k.shared, change.x), k.second_mass);
    return (vec){mul_sub(mul(change.x, k.first_mass), k.shared, second), second};
}

#endif
