/* The joint that a character has, for one step, with what it stands on or pushes: a motor on C = axis . span, with the
 * axis fixed in the world. It pulls only if `lower` is negative. */
#include "joint/drive_lanes.h"

typedef struct {
    joint_lanes joint;
    vec axis;
    vf min_impulse;
} character_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    character_lanes *character = P2_EXTENDED(character_lanes, j);
    j->drive.motor_speed = in->range.motor_speed;
    j->drive.max_motor_impulse = max_motor_impulse(in, in->strength.max_motor_force);
    character->axis = in->frame.axis;
    character->min_impulse = select_or_zero(less(in->range.lower, zero()), neg(j->drive.max_motor_impulse));
}

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const character_lanes *character = P2_EXTENDED(character_lanes, j);
    jacobian row = {character->axis, cross(j->r_a, character->axis), cross(j->r_b, character->axis)};
    vf mass = inverse_or_zero(inverse_effective_mass(row, &j->bodies.inverse_mass));
    j->motor_impulse =
        clamp(mul(mass, sub(j->drive.motor_speed, jacobian_times(row, motion->free))),
              mul_by(character->min_impulse, pass->weight), mul_by(j->drive.max_motor_impulse, pass->weight));
    j->impulse = impulse_along(row, j->motor_impulse), j->current_r_b = j->r_b;
}

/* The point does not turn with either body: a ball rolls on under a foot. */
static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    const p2_joint_t *joint = frame->joint;
    p2_body_point_t a = {.r = p2_widened(joint->arms[0])}, b = {.r = p2_widened(joint->arms[1])};
    p2_scalar_t row = p2_offset_along(&a, &b, p2_widened(joint->axis));
    row.value = row.bend_a = row.bend_b = 0;
    p2_drive_coordinate(joint, row, joint->max_motor_force, to);
    to->only_pushes = !(joint->lower < 0);
}

const p2_joint_kind_t P2_KERNEL(p2_character_joint) = {
    .drives = P2_JOINT_MOTOR,
    .motor_cap = P2_FORCE_CAP,
    .measure = p2_measure_distance,
    .path = p2_path_between_anchors,
    .equations = P2_NO_LANES(equations),
    .reacts_on_world = true,
    .only_pulls = true,
    .prepare = prepare,
    .solve = solve,
};
