/* The pulley joint: C = |anchor_a - pulley_a| + ratio |anchor_b - pulley_b| <= length. */
#include "joint/drive_lanes.h"

static void check(const p2_joint_def_t *def, p2_error_t *error) {
    p2_check_float(error, "ratio", def->ratio, P2_MIN_RATIO, P2_MAX_RATIO);
    if (!def->body_a.bits) p2_refuse(error, P2_ERROR_INVALID_ID, "body_a is null, but a pulley needs two bodies");
}

static void fit(p2_joint_def_t *def, const p2_joint_rest_t *rest) {
    def->length = p2_distance_between(def->pulley_a, rest->point_a) +
                  def->ratio * p2_distance_between(def->pulley_b, rest->point_b);
}

static p2_joint_path_t path(const p2_joint_pose_t *pose) {
    return (p2_joint_path_t){{pose->a.point, p2_position_point(pose->units, pose->joint->position_a),
                              p2_position_point(pose->units, pose->joint->position_b), pose->b.point}};
}

static p2_coordinate_t measure(const p2_joint_pose_t *pose) {
    p2_joint_path_t rope = path(pose);
    p2_coordinate_t side_a =
        p2_add_length((p2_coordinate_t){0}, p2_point_sub(pose->a.point, rope.points[1]), pose->a.velocity, 1);
    return p2_add_length(side_a, p2_point_sub(pose->b.point, rope.points[2]), pose->b.velocity, pose->joint->ratio);
}

typedef struct {
    joint_lanes joint;
    vec from_pulley_a, from_pulley_b; /* to each centre of mass, as the step began */
    vf ratio;
} pulley_lanes;

static void prepare(joint_lanes *j, const joint_inputs *in) {
    pulley_lanes *pulley = P2_EXTENDED(pulley_lanes, j);
    prepare_drive(&j->drive, in, zero());
    j->drive.upper = in->range.length;
    pulley->from_pulley_a =
        offset_between(fetch_at(position_lanes, &in->joints->position_a, in->joint.at), in->center_a, in->quantum);
    pulley->from_pulley_b =
        offset_between(fetch_at(position_lanes, &in->joints->position_b, in->joint.at), in->center_b, in->quantum);
    pulley->ratio = in->frame.ratio;
}

/* One side of the rope, as a row in which only that body moves, in b's place. */
P2_INLINE row_lanes rope_side(const pose_lanes *pose, vec from_pulley, vec r, spatial delta, spatial velocity) {
    vec rope = vec_add(vec_add(from_pulley, r), delta.linear);
    vf size = length(rope);
    vec n = direction(rope, size, (vec){zero(), zero()});
    vf across = cross(n, vec_mul_add(velocity.linear, perp(r), velocity.angular));
    return (row_lanes){{n, zero(), cross(r, n)}, size, length_curvature(pose, across, size)};
}

P2_INLINE spatial_pair alone(spatial body) { return (spatial_pair){spatial_zero(), body}; }

static void solve(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    const pulley_lanes *pulley = P2_EXTENDED(pulley_lanes, j);
    pose_lanes pose = P2_KERNEL(p2_find_pose)(j, pass, motion);
    row_lanes a = rope_side(&pose, pulley->from_pulley_a, pose.r_a, pose.delta.a, pose.velocity.a);
    row_lanes b = rope_side(&pose, pulley->from_pulley_b, pose.r_b, pose.delta.b, pose.velocity.b);
    spatial_pair mass_a = alone(j->bodies.inverse_mass.a), mass_b = alone(j->bodies.inverse_mass.b);
    vf ratio = pulley->ratio;
    vf inverse_mass = mul_add(inverse_effective_mass(a.jacobian, &mass_a), mul(ratio, ratio),
                              inverse_effective_mass(b.jacobian, &mass_b));
    vf velocity = mul_add(row_velocity(a, alone(motion->free.a)), ratio, row_velocity(b, alone(motion->free.b)));
    vf impulse = drive_impulse(j, pass, inverse_mass, velocity, mul_add(a.value, ratio, b.value));
    j->impulse =
        (spatial_pair){impulse_along(a.jacobian, neg(impulse)).b, impulse_along(b.jacobian, mul(impulse, ratio)).b};
}

/* Once one side has run out, its length has a cusp, and the rope's row would draw that body on through its pulley. What
 * stops the other then is that neither side alone can be longer than the rope. */
static void hold_within(p2_scalar_t side, double ratio, float length, bool is_a, p2_equations_t *to) {
    p2_scalar_t *spare = &to->held[to->held_count++];
    *(is_a ? &side.b : &side.a) = (p2_triple_t){0, 0, 0};
    *spare = p2_scaled(side, -ratio), spare->value += (double)length;
    to->may_slacken = true;
}

static void equations(const p2_joint_frame_t *frame, p2_equations_t *to) {
    const p2_body_point_t pulley_a = {.center = frame->pulley_a}, pulley_b = {.center = frame->pulley_b};
    const p2_wide_t none = {0, 0};
    double ratio = (double)frame->joint->ratio;
    p2_length_t a = p2_length_between(&frame->a, &pulley_a, none), b = p2_length_between(&pulley_b, &frame->b, none);
    hold_within(a.along, 1, frame->joint->length, true, to);
    hold_within(b.along, ratio, frame->joint->length, false, to);
    p2_scalar_t rope = p2_scaled(b.along, ratio);
    rope.a = a.along.a, rope.bend_a = a.along.bend_a, rope.value += a.along.value, rope.curvature += a.along.curvature;
    a.across.b = b.across.a = (p2_triple_t){0, 0, 0};
    p2_drive_coordinate(frame->joint, rope, 0, to);
    to->is_limited = true, to->lower = -(double)NO_LIMIT, to->upper = (double)frame->joint->length;
    to->strands[to->strand_count++] = (p2_strand_t){a.across, a.inverse_length};
    to->strands[to->strand_count++] = (p2_strand_t){b.across, ratio * b.inverse_length};
}

const p2_joint_kind_t P2_KERNEL(p2_pulley_joint) = {
    .has_pulleys = true,
    .check = P2_NO_LANES(check),
    .fit = P2_NO_LANES(fit),
    .measure = P2_NO_LANES(measure),
    .path = P2_NO_LANES(path),
    .reacts_on_world = true,
    .needs_direct_solver = true,
    .equations = P2_NO_LANES(equations),
    .prepare = prepare,
    .solve = solve,
};
