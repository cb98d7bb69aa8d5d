/* The target joint: a spring on C = span, with a cap on its force, and a motor on the angle. With a motor and no
 * spring it only brakes. */
#include "joint/drive_lanes.h"

#define BRAKE_DAMPING 1e8f /* so that damping / (1 + damping) rounds to 1: all the velocity is taken, up to the cap */

typedef struct {
    joint_lanes joint;
    vf max_linear_impulse, max_angular_impulse;
} target_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    target_lanes *target = P2_EXTENDED(target_lanes, j);
    vm motored = has_drive(in, P2_JOINT_MOTOR), brakes = mask_and_not(motored, has_drive(in, P2_JOINT_SPRING));
    vf max_force = in->strength.max_motor_force;
    prepare_spring(&j->drive, in, mask_not(brakes));
    j->drive.spring.damping = vselect(brakes, splat(BRAKE_DAMPING), j->drive.spring.damping);
    j->drive.motor_speed = in->range.motor_speed;
    target->max_linear_impulse = mul_by(vselect(motored, max_force, or_unlimited(max_force)), in->pass->h);
    target->max_angular_impulse = mul_by(in->strength.max_motor_torque, in->pass->h);
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const target_lanes *target = P2_EXTENDED(target_lanes, j);
    pose_lanes pose = P2_KERNEL(p2_find_pose)(j, pass, motion);
    j->motor_impulse = angular_motor_impulse(j, pass, motion->velocity, target->max_angular_impulse);
    spatial_pair motor = impulse_along(angular_jacobian(), j->motor_impulse);
    spatial_pair free = apply_impulse(motion->free, &j->bodies.inverse_mass, motor);
    row_lanes x = row_along(&pose, (vec){splat(1), zero()}), y = row_along(&pose, (vec){zero(), splat(1)});
    vec pull = solve_block(factor_rows(x.jacobian, y.jacobian, &j->bodies.inverse_mass),
                           (vec){spring_velocity_change(pass, &j->drive, jacobian_times(x.jacobian, free), x.value),
                                 spring_velocity_change(pass, &j->drive, jacobian_times(y.jacobian, free), y.value)});
    vf size = length(pull), limit = mul_by(target->max_linear_impulse, pass->weight);
    pull = vec_select(greater(size, limit), vec_scale(pull, vdiv(limit, vmax(size, splat(1e-30f)))), pull);
    j->impulse = pair_add(motor, pair_add(impulse_along(x.jacobian, pull.x), impulse_along(y.jacobian, pull.y)));
}

/* An eigenvector of the anchors' inverse effective mass. Along it and across it, the spring is two separate ones. */
static p2_wide_t principal_axis(const p2_joint_frame_t *frame) {
    p2_scalar_t x = p2_offset_along(&frame->a, &frame->b, (p2_wide_t){1, 0}),
                y = p2_offset_along(&frame->a, &frame->b, (p2_wide_t){0, 1});
    p2_triple_t a = frame->inverse_a, b = frame->inverse_b;
    p2_wide_t doubled = {p2_coupling(&x, &x, a, b) - p2_coupling(&y, &y, a, b), 2 * p2_coupling(&x, &y, a, b)};
    p2_wide_t axis = {p2_wide_length(doubled) + fabs(doubled.x), doubled.x < 0 ? -doubled.y : doubled.y};
    return axis.x > 0 ? p2_wide_scale(axis, 1 / p2_wide_length(axis)) : (p2_wide_t){1, 0};
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    const p2_joint_t *joint = frame->joint;
    p2_wide_t axis = principal_axis(frame);
    to->held[to->held_count++] = p2_offset_along(&frame->a, &frame->b, axis);
    to->held[to->held_count++] = p2_offset_along(&frame->a, &frame->b, p2_wide_perp(axis));
    to->pulls = true;
    to->max_pull =
        (double)((joint->flags & P2_JOINT_MOTOR) || joint->max_motor_force > 0 ? joint->max_motor_force : P2_HUGE);
    to->max_torque = (double)joint->max_motor_torque;
}

const p2_joint_kind_t P2_KERNEL(p2_target_joint) = {
    .drives = P2_JOINT_MOTOR | P2_JOINT_SPRING,
    .motor_cap = P2_ANY_CAP,
    .measure = p2_measure_distance,
    .path = p2_path_between_anchors,
    .equations = P2_NO_LANES(equations),
    .only_pulls = true,
    .prepare = prepare,
    .solve = solve,
};
