/* The distance joint: C = |span|. It is rigid at `length` unless a limit, motor or spring frees it. */
#include "joint/drive_lanes.h"

static void check(const p2_joint_def_t *def, p2_error_t *error) {
    if (def->flags & P2_JOINT_LIMIT) p2_check_float(error, "upper", def->upper, 0, P2_MAX_LIMIT);
    if (def->spring_target != 0)
        p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "spring_target is %g, but a distance joint's spring rests at length",
                  (double)def->spring_target);
}

/* So that a limit makes a rope that is just taut. */
static void fit(p2_joint_def_t *def, const p2_joint_rest_t *rest) {
    if (def->upper == 0 || def->upper == rest->old_length) def->upper = def->length;
}

/* Quanta, so 4 to 8 mm: where a motor that reels in stops. At 0 the row has no direction, and would throw its load to
 * and fro through the other anchor. A load that hangs by this swings at 50 rad/s, which sub-steps follow. */
#define SHORTEST 0.25f

static void prepare(joint_lanes *j, const joint_inputs *in) {
    prepare_drive(&j->drive, in, in->strength.max_motor_force);
    lock_unless_driven(&j->drive, in, in->range.length);
    vm reels_in = mask_and(has_drive(in, P2_JOINT_MOTOR), less(in->range.motor_speed, zero()));
    vf shortest = vmin(splat(SHORTEST * in->quantum), j->drive.upper);
    j->drive.lower = vselect(reels_in, vmax(j->drive.lower, shortest), j->drive.lower);
    j->drive.rest = in->range.length;
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    pose_lanes pose = find_pose(j, pass, motion);
    vf size = length(pose.span);
    vec n = direction(pose.span, size, (vec){splat(1), zero()});
    row_lanes row = row_along(&pose, n);
    vf across = jacobian_times(row_along(&pose, perp(n)).jacobian, pose.velocity);
    row.curvature = add(row.curvature, length_curvature(&pose, across, size));
    j->impulse = solve_row(j, pass, motion->free, row);
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_length_t length = p2_length_between(&frame->a, &frame->b, (p2_wide_t){1, 0});
    p2_drive_coordinate(frame->joint, length.along, frame->joint->max_motor_force, to);
    p2_lock_unless_driven(frame->joint, frame->joint->length, to);
    if ((frame->joint->flags & P2_JOINT_MOTOR) && frame->joint->motor_speed < 0) {
        if (!to->is_limited) to->is_limited = true, to->lower = 0, to->upper = P2_MAX_LIMIT;
        to->lower = p2_max_d(to->lower, p2_min_d((double)(SHORTEST * frame->quantum), to->upper));
    }
    to->rest = (double)frame->joint->length;
    to->strands[to->strand_count++] = (p2_strand_t){length.across, length.inverse_length};
}

const p2_joint_kind_t P2_KERNEL(p2_distance_joint) = {
    .drives = P2_JOINT_DRIVES,
    .motor_cap = P2_FORCE_CAP,
    .rests_at_length = true,
    .check = P2_NO_LANES(check),
    .fit = P2_NO_LANES(fit),
    .measure = p2_measure_distance,
    .path = p2_path_between_anchors,
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .solve = solve,
};
