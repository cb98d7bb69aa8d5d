/* The revolute joint: a point constraint, with the limit, motor and spring on C = angle_b - angle_a - reference. */
#include "joint/point_lanes.h"

static void prepare(joint_lanes *j, const joint_inputs *in) {
    prepare_drive(&j->drive, in, in->strength.max_motor_torque);
    P2_EXTENDED(driven_point_lanes, j)->start_angle = relative_angle(in, splat(1));
    P2_EXTENDED(driven_point_lanes, j)->linear = (spring_lanes){zero(), zero()};
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_hold_point(frame, to);
    p2_drive_coordinate(frame->joint, p2_angle_between(frame->angle_b - frame->angle_a, 1),
                        frame->joint->max_motor_torque, to);
}

const p2_joint_kind_t P2_KERNEL(p2_revolute_joint) = {
    .drives = P2_JOINT_DRIVES,
    .motor_cap = P2_TORQUE_CAP,
    .is_angular = true,
    .measure = p2_measure_angle,
    .path = p2_path_between_centers,
    .is_point_unless_driven = true,
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .update = P2_KERNEL(p2_update_driven_point),
    .solve = P2_KERNEL(p2_solve_driven_point),
};
