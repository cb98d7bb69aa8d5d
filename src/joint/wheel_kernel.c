/* The wheel joint: perp(axis) . span = 0, with the limit and spring on C = axis . span, and the motor on the angle. */
#include "joint/axis_lanes.h"

typedef struct {
    joint_lanes joint;
    vec axis; /* as the step began */
    vf max_angular_impulse;
} wheel_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    wheel_lanes *wheel = P2_EXTENDED(wheel_lanes, j);
    prepare_drive(&j->drive, in, zero());
    wheel->axis = world_axis(in);
    wheel->max_angular_impulse = max_motor_impulse(in, in->strength.max_motor_torque);
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const wheel_lanes *wheel = P2_EXTENDED(wheel_lanes, j);
    const row_lanes no_row = {{{zero(), zero()}, zero(), zero()}, zero(), zero()};
    pose_lanes pose = P2_KERNEL(p2_find_pose)(j, pass, motion);
    vf motor_impulse = angular_motor_impulse(j, pass, motion->velocity, wheel->max_angular_impulse);
    spatial_pair motor = impulse_along(angular_jacobian(), motor_impulse);
    spatial_pair free = apply_impulse(motion->free, &j->bodies.inverse_mass, motor);
    j->impulse = pair_add(motor, solve_axis(j, pass, &pose, free, wheel->axis, no_row));
    j->motor_impulse = motor_impulse;
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_drive_coordinate(frame->joint, p2_hold_on_axis(frame, to), 0, to);
    if (frame->joint->flags & P2_JOINT_MOTOR) to->max_torque = (double)frame->joint->max_motor_torque;
}

const p2_joint_kind_t P2_KERNEL(p2_wheel_joint) = {
    .drives = P2_JOINT_DRIVES,
    .motor_cap = P2_TORQUE_CAP,
    .check = p2_check_joint_axis,
    .measure = p2_measure_along_axis,
    .path = p2_path_between_centers,
    .equations = P2_NO_LANES(equations),
    .slides = true,
    .prepare = prepare,
    .solve = solve,
};
