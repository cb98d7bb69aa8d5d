/* The prismatic joint: perp(axis) . span = 0 and a fixed angle, with the limit, motor and spring on C = axis . span. */
#include "joint/axis_lanes.h"

typedef struct {
    joint_lanes joint;
    vec axis;
    vf angle; /* both as the step began */
} prismatic_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    prismatic_lanes *prismatic = P2_EXTENDED(prismatic_lanes, j);
    prepare_drive(&j->drive, in, in->strength.max_motor_force);
    prismatic->axis = world_axis(in);
    prismatic->angle = wrapped_relative_angle(in);
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const prismatic_lanes *prismatic = P2_EXTENDED(prismatic_lanes, j);
    pose_lanes pose = P2_KERNEL(p2_find_pose)(j, pass, motion);
    row_lanes angle = {angular_jacobian(), add(prismatic->angle, pose.delta_angle), zero()};
    j->impulse = solve_axis(j, pass, &pose, motion->free, prismatic->axis, angle);
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_drive_coordinate(frame->joint, p2_hold_on_axis(frame, to), frame->joint->max_motor_force, to);
    to->held[to->held_count++] = p2_angle_between(p2_wrapped(frame->angle_b - frame->angle_a), 1);
}

const p2_joint_kind_t P2_KERNEL(p2_prismatic_joint) = {
    .drives = P2_JOINT_DRIVES,
    .motor_cap = P2_FORCE_CAP,
    .check = p2_check_joint_axis,
    .fit = p2_fit_held_angle,
    .measure = p2_measure_along_axis,
    .path = p2_path_between_centers,
    .equations = P2_NO_LANES(equations),
    .slides = true,
    .prepare = prepare,
    .solve = solve,
};
