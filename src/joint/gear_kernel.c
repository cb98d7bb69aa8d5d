/* The gear joint: C = angle_b - ratio angle_a - reference = 0. */
#include "joint/drive_lanes.h"

static void check(const p2_joint_def_t *def, p2_error_t *error) {
    p2_check_float(error, "the size of ratio", fabsf(def->ratio), P2_MIN_RATIO, P2_MAX_RATIO);
}

static void fit(p2_joint_def_t *def, const p2_joint_rest_t *rest) {
    def->reference_angle = (float)(rest->angle_b - (double)def->ratio * rest->angle_a);
}

static p2_coordinate_t measure(const p2_joint_pose_t *pose) { return p2_geared_angle(pose, pose->joint->ratio); }

typedef struct {
    joint_lanes joint;
    vf ratio;
    vf value; /* of C, as the step began */
} gear_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    gear_lanes *gear = P2_EXTENDED(gear_lanes, j);
    prepare_drive(&j->drive, in, zero());
    lock_unless_driven(&j->drive, in, zero());
    gear->ratio = in->frame.ratio;
    gear->value = relative_angle(in, in->frame.ratio);
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const gear_lanes *gear = P2_EXTENDED(gear_lanes, j);
    pose_lanes pose = find_pose(j, pass, motion);
    jacobian angles = {{zero(), zero()}, gear->ratio, splat(1)};
    j->impulse = solve_row(j, pass, motion->free,
                           (row_lanes){angles, add(gear->value, jacobian_times(angles, pose.delta)), zero()});
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    double ratio = (double)frame->joint->ratio;
    to->held[to->held_count++] = p2_angle_between(frame->angle_b - ratio * frame->angle_a, ratio);
}

const p2_joint_kind_t P2_KERNEL(p2_gear_joint) = {
    .check = P2_NO_LANES(check),
    .fit = P2_NO_LANES(fit),
    .is_angular = true,
    .has_no_anchors = true,
    .measure = P2_NO_LANES(measure),
    .path = p2_path_between_centers,
    .reacts_on_world = true,
    .needs_direct_solver = true,
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .solve = solve,
};
