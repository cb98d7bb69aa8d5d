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

/* A spring's stiffness is omega^2 times its effective mass, which changes as a body with an anchor off its centre
 * turns. A stiffness that followed that would pump energy, as a child does on a swing. So the mass is 1 / (leverage w),
 * where w is the sum of the inverse masses, and the leverage follows the true one at the rate at which a swing dies:
 * zeta omega, and half the bodies' damping. By Mathieu's equation, what is left of the variation pumps less than that
 * takes. With no damping the stiffness is constant. */
static void finish_step(p2_joint_t *joint, const p2_bodies_t *bodies, const p2_units_t *units, float dt) {
    if (!(joint->flags & P2_JOINT_SPRING)) return;
    const p2_body_t *a = &bodies->all.at[joint->bodies[0]], *b = &bodies->all.at[joint->bodies[1]];
    bool has_arm = (a->inverse_inertia > 0 && !p2_same(joint->anchor_a, a->local_center)) ||
                   (b->inverse_inertia > 0 && !p2_same(joint->anchor_b, b->local_center));
    if (!has_arm || ((a->state | b->state) & (P2_LOCKS_X | P2_LOCKS_Y))) {
        joint->leverage = 0;
        return;
    }
    p2_joint_pose_t pose = p2_joint_pose(joint, bodies, units);
    p2_vec2_t n = p2_direction(p2_point_sub(pose.b.point, pose.a.point), p2_vec2(1, 0));
    double arm_a = (double)p2_cross(pose.a.r, n), arm_b = (double)p2_cross(pose.b.r, n);
    double turning = (double)a->inverse_inertia * arm_a * arm_a + (double)b->inverse_inertia * arm_b * arm_b;
    float now = 1 + p2_sanitized(turning / (double)(a->inverse_mass.x + b->inverse_mass.x));
    float drag = (a->linear_damping + a->angular_damping + b->linear_damping + b->angular_damping) / 2;
    double share =
        (P2_TURN * (double)joint->spring_hertz * (double)joint->spring_damping_ratio + (double)drag) * (double)dt;
    joint->leverage =
        joint->leverage > 0 && share < 1 ? p2_max(joint->leverage + (now - joint->leverage) * (float)share, 1) : now;
}

typedef struct {
    joint_lanes joint;
    vf leverage, hertz, damping_ratio;
} distance_lanes;

/* A lower limit of 0 is none: as a row it would stop a body that passes close by the other anchor. */
static void prepare(joint_lanes *j, const joint_inputs *in) {
    prepare_drive(&j->drive, in, in->strength.max_motor_force);
    lock_unless_driven(&j->drive, in, in->range.length);
    vm is_rope = mask_and(less_equal(j->drive.lower, zero()), greater(j->drive.upper, zero()));
    j->drive.lower = vselect(is_rope, splat(-NO_LIMIT), j->drive.lower);
    vm reels_in = mask_and(has_drive(in, P2_JOINT_MOTOR), less(in->range.motor_speed, zero()));
    vf shortest = vmin(splat(SHORTEST * in->quantum), j->drive.upper);
    j->drive.lower = vselect(reels_in, vmax(j->drive.lower, shortest), j->drive.lower);
    j->drive.rest = in->range.length;
    distance_lanes *own = P2_EXTENDED(distance_lanes, j);
    own->leverage =
        select_or_zero(has_drive(in, P2_JOINT_SPRING), fetch_at(joint_leverage, in->joints, in->joint.at).leverage);
    own->hertz = in->spring.spring_hertz, own->damping_ratio = in->spring.spring_damping_ratio;
}

/* The drive goes by the row's present mass. On that, the same stiffness and damper have another frequency and ratio. */
static void fit_spring(joint_lanes *j, const p2_pass_t *pass, jacobian row) {
    const distance_lanes *own = P2_EXTENDED(distance_lanes, j);
    const spatial_pair *inverse = &j->bodies.inverse_mass;
    vm on = greater(own->leverage, zero());
    vf held = mul(own->leverage, add(inverse->a.linear.x, inverse->b.linear.x));
    vf scale = vsqrt(mul(inverse_effective_mass(row, inverse), inverse_or_zero(held)));
    spring_lanes fitted = spring_of(pass, mul(own->hertz, scale), mul(own->damping_ratio, scale), on);
    j->drive.spring = (spring_lanes){vselect(on, fitted.stiffness, j->drive.spring.stiffness),
                                     vselect(on, fitted.damping, j->drive.spring.damping)};
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    pose_lanes pose = find_pose(j, pass, motion);
    vf size = length(pose.span);
    vec n = direction(pose.span, size, (vec){splat(1), zero()});
    row_lanes row = row_along(&pose, n);
    vf across = jacobian_times(row_along(&pose, perp(n)).jacobian, pose.velocity);
    row.curvature = add(row.curvature, length_curvature(&pose, across, size));
    if (any(greater(P2_EXTENDED(distance_lanes, j)->leverage, zero()))) fit_spring(j, pass, row.jacobian);
    j->impulse = solve_row(j, pass, motion->free, row);
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    p2_length_t length = p2_length_between(&frame->a, &frame->b, (p2_wide_t){1, 0});
    p2_drive_coordinate(frame->joint, length.along, frame->joint->max_motor_force, to);
    p2_lock_unless_driven(frame->joint, frame->joint->length, to);
    if (to->lower <= 0 && to->upper > 0) to->lower = -(double)NO_LIMIT;
    if ((frame->joint->flags & P2_JOINT_MOTOR) && frame->joint->motor_speed < 0) {
        if (!to->is_limited) to->is_limited = true, to->lower = 0, to->upper = P2_MAX_LIMIT;
        to->lower = p2_max_d(to->lower, p2_min_d((double)(SHORTEST * frame->quantum), to->upper));
    }
    to->rest = (double)frame->joint->length;
    to->spring_inverse_mass = (double)frame->joint->leverage * (frame->inverse_a.x + frame->inverse_b.x);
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
    .finish_step = P2_NO_LANES(finish_step),
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .solve = solve,
};
