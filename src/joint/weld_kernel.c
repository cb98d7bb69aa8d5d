/* The weld joint: a point constraint, and C = angle_b - angle_a - reference = 0 unless springs let them flex. */
#include "joint/point_lanes.h"

static void prepare(joint_lanes *j, const joint_inputs *in) {
    prepare_drive(&j->drive, in, zero());
    lock_unless_driven(&j->drive, in, zero());
    P2_EXTENDED(driven_point_lanes, j)->start_angle = wrapped_relative_angle(in);
    joint_linear_spring linear = fetch_at(joint_linear_spring, in->joints, in->joint.at);
    P2_EXTENDED(driven_point_lanes, j)->linear =
        spring_of(in->pass, linear.linear_hertz, linear.linear_damping_ratio, greater(linear.linear_hertz, zero()));
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_hold_point(frame, to);
    p2_drive_coordinate(frame->joint, p2_angle_between(p2_wrapped(frame->angle_b - frame->angle_a), 1), 0, to);
    p2_lock_unless_driven(frame->joint, 0, to);
}

const p2_joint_kind_t P2_KERNEL(p2_weld_joint) = {
    .drives = P2_JOINT_SPRING,
    .is_angular = true,
    .fit = p2_fit_held_angle,
    .measure = p2_measure_angle,
    .path = p2_path_between_centers,
    .needs_direct_solver = true,
    .is_solid_unless_driven = true,
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .update = P2_KERNEL(p2_update_driven_point),
    .solve = P2_KERNEL(p2_solve_driven_point),
};
