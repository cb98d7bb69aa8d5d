/* Joints into batches, through the passes, and back. A batch holds one type of joint, whose kind has the rows, or
 * bare point constraints. */
#include "joint/point_lanes.h"
#include "solver/softening_lanes.h"

enum { HUB_JOINTS = 3 }; /* one more than a link of a chain has */

P2_VIEW_2(mean_load, p2_joint_cache_t, vec, mean_force, vf, mean_torque);

#define SIZE_OF_KIND(type, name) [type] = JOINT_BATCH_SIZE,
static const p2_batching_t BATCHING = {LANES,
                                       P2_JOINT_VARIANTS,
                                       HUB_JOINTS,
                                       0,
                                       {P2_JOINT_KINDS(SIZE_OF_KIND)[P2_POINT_VARIANT] = offsetof(joint_lanes, drive)}};

/* Null for bare point constraints. */
P2_INLINE const p2_joint_kind_t *kind_of(const p2_solver_context_t *context, const p2_batch_t *batch) {
    return batch->variant == P2_POINT_VARIANT ? NULL : context->joint_kinds[batch->variant];
}

typedef struct {
    offsets a, b;
} body_offsets;

P2_INLINE body_offsets load_anchors(const p2_solver_context_t *context, joint_lanes *j, joint_inputs *in) {
    index_pair index = fetch_at(joint_bodies, context->joints, in->joint.at).bodies;
    joint_anchors anchors = fetch_at(joint_anchors, context->joints, in->joint.at);
    body_offsets body = {offsets_of(index.a, sizeof(p2_body_t)), offsets_of(index.b, sizeof(p2_body_t))};
    body_pose pose_a = fetch_at(body_pose, context->bodies, body.a.at),
              pose_b = fetch_at(body_pose, context->bodies, body.b.at);
    j->r_a = vec_add(rotate(pose_a.rotation, anchors.anchor_a), pose_a.to_origin);
    j->r_b = vec_add(rotate(pose_b.rotation, anchors.anchor_b), pose_b.to_origin);
    in->rotation_a = pose_a.rotation;

    in->center_a = fetch_at(position_lanes, &context->bodies->position, body.a.at);
    in->center_b = fetch_at(position_lanes, &context->bodies->position, body.b.at);
    vm grounded = less_i(index.a, splat_i(P2_GROUND + 1));
    if (any(grounded))
        in->center_a = view_select(position_lanes, grounded,
                                   fetch_at(position_lanes, &context->joints->position_a, in->joint.at), in->center_a);
    j->offset = offset_between(in->center_a, in->center_b, in->quantum);
    return body;
}

P2_INLINE void load_settings(const p2_solver_context_t *context, const body_offsets *body, joint_inputs *in) {
    in->angle_a = fetch_at(body_angle, context->bodies, body->a.at).angle;
    in->angle_b = fetch_at(body_angle, context->bodies, body->b.at).angle;
    in->frame = fetch_at(joint_frame, context->joints, in->joint.at);
    in->range = fetch_at(joint_range, context->joints, in->joint.at);
    in->spring = fetch_at(joint_spring, context->joints, in->joint.at);
    in->strength = fetch_at(joint_strength, context->joints, in->joint.at);
}

P2_INLINE void prepare_breaking(const p2_solver_context_t *context, p2_batch_t *batch, const joint_inputs *in,
                                const uint32_t *index) {
    joint_lanes *j = batch->data;
    j->break_force = or_unlimited(in->strength.break_force), j->break_torque = or_unlimited(in->strength.break_torque);
    j->broken = zero(), j->breaking_load = j->impulse;
    vm breakable = greater(vmax(in->strength.break_force, in->strength.break_torque), zero());
    if (!any(breakable)) return;
    batch->needs |= P2_NEEDS_BREAK_CHECK;
    mean_load mean = gather(mean_load, context->joint_caches, index);
    j->mean_load = (spatial){mean.mean_force, mean.mean_torque};
}

P2_INLINE spatial_pair last_load(const p2_solver_context_t *context, const uint32_t *joint) {
    load_on_b on_b = fetch_at(load_on_b, &context->joints->load, joint);
    return (spatial_pair){{fetch_at(load_on_a, &context->joints->load, joint).force_a, on_b.torque_a},
                          {on_b.force_b, on_b.torque_b}};
}

static void prepare_batch(const p2_solver_context_t *context, p2_batch_t *batch) {
    const p2_solver_bodies_t *bodies = &context->solver_bodies;
    joint_lanes *j = batch->data;
    prefetch_records(context, batch, context->joints, sizeof *context->joints);
    constraint_lanes constraints = read_constraints(context, batch);
    joint_inputs in;
    in.pass = &context->pass, in.quantum = context->settings->units.quantum, in.joints = context->joints;
    in.joint = offsets_of(constraints.index, sizeof *context->joints);
    load_body_pair(context, constraints, &j->bodies);
    body_offsets body = load_anchors(context, j, &in);
    j->bias_scale = bias_scale_for(vmax(fetch_at(free_velocity_lanes, bodies->free_velocity, j->bodies.a).joint_count,
                                        fetch_at(free_velocity_lanes, bodies->free_velocity, j->bodies.b).joint_count),
                                   P2_STABLE_JOINTS);

    vf time = splat(context->pass.h * context->pass.weight);
    j->impulse = pair_scale(last_load(context, in.joint.at), time);
    write_velocities(bodies->velocity, &j->bodies,
                     apply_impulse(read_velocities(bodies->velocity, &j->bodies), &j->bodies.inverse_mass, j->impulse));

    const p2_joint_kind_t *kind = kind_of(context, batch);
    limit_anisotropy(batch, kind);
    if (!kind) return;
    load_settings(context, &body, &in);
    load_on_a on_a = fetch_at(load_on_a, &context->joints->load, in.joint.at);
    j->motor_impulse = mul(on_a.motor_load, time), j->drive.limit_bias = on_a.limit_bias;
    kind->prepare(j, &in);
    uint32_t index[LANES];
    store_i(index, constraints.index);
    prepare_breaking(context, batch, &in, index);
}

static void prepare(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    P2_EACH_BATCH(batch, data, begin, end) prepare_batch(data, batch);
}

/* A joint that is asked for too much gives nothing, from that pass on. */
static void break_if_overloaded(joint_lanes *j, const p2_pass_t *pass) {
    spatial_pair load = pair_scale(j->impulse, splat(pass->per_h / pass->weight));
    vf on_a = length(load.a.linear), on_b = length(load.b.linear), share = splat(p2_load_share(pass->h * pass->weight));
    /* A pulley's two sides differ, and the larger counts. */
    vec force = vec_scale(load.b.linear, vmax(mul(on_a, inverse_or_zero(on_b)), splat(1)));
    vf torque = sub(load.b.angular, cross(j->current_r_b, load.b.linear));
    if (!pass->repeats) j->last_mean_load = j->mean_load;
    spatial last = j->last_mean_load;
    j->mean_load = (spatial){vec_mul_add(last.linear, vec_sub(force, last.linear), share),
                             mul_add(last.angular, sub(torque, last.angular), share)};
    vm was_broken = greater(j->broken, zero());
    vm broken =
        mask_or(was_broken, mask_or(greater(vmin(length(j->mean_load.linear), splat(P2_HUGE)), j->break_force),
                                    greater(vmin(vabs(j->mean_load.angular), splat(P2_HUGE)), j->break_torque)));
    j->breaking_load = pair_select(was_broken, j->breaking_load, load);
    j->broken = select_or_zero(broken, splat(1));
    j->impulse = pair_select(broken, (spatial_pair){spatial_zero(), spatial_zero()}, j->impulse);
}

static void update_batches(const p2_solver_context_t *context, const p2_batch_t *batches, uint32_t count) {
    const p2_padded_t *delta_pose = context->solver_bodies.delta_pose;
    for (const p2_batch_t *batch = batches; batch < batches + count; batch++) {
        const p2_joint_kind_t *kind = kind_of(context, batch);
        joint_lanes *j = batch->data;
        if (!kind) update_point(j, &context->pass, read_deltas(delta_pose, &j->bodies));
        else if (kind->update) kind->update(j, &context->pass, delta_pose);
    }
}

P2_INLINE void solve_batch(const p2_solver_context_t *context, const p2_pass_t *pass, const p2_batch_t *batch,
                           joint_motion *motion) {
    const p2_joint_kind_t *kind = kind_of(context, batch);
    joint_lanes *j = batch->data;
    motion->delta_pose = context->solver_bodies.delta_pose;
    spatial_pair undone = pair_scale(j->impulse, splat(-pass->warm_start));
    motion->free = apply_impulse(motion->velocity, &j->bodies.inverse_mass, undone);
    if (kind) kind->solve(j, &context->pass, motion);
    else j->impulse = impulse_at_point(j, point_impulse(j, pass, motion->velocity, motion->free), zero());
    if (batch->needs & P2_NEEDS_BREAK_CHECK) break_if_overloaded(j, &context->pass);
    if (!(batch->needs & P2_NEEDS_TRUE_MASSES)) {
        motion->velocity = apply_impulse(motion->free, &j->bodies.inverse_mass, j->impulse);
        return;
    }
    spatial_pair inverse = true_inverse_masses(context, j);
    motion->velocity = apply_impulse(apply_impulse(motion->velocity, &inverse, undone), &inverse, j->impulse);
}

static void solve(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    const p2_pass_t pass = context->pass;
    p2_solver_velocity_t *velocities = context->solver_bodies.velocity;
    joint_motion motions[INTERLEAVED];
    (void)worker;
    for (uint32_t first = begin, count; first < end; first += count) {
        p2_batch_t *batches = p2_context_batches(context) + first;
        count = count_interleaved(context, first, end);
        if (!pass.repeats) update_batches(context, batches, count);
        for (uint32_t i = 0; i < count; i++)
            motions[i].velocity = read_velocities(velocities, &((joint_lanes *)batches[i].data)->bodies);
        for (uint32_t i = 0; i < count; i++) solve_batch(context, &pass, &batches[i], &motions[i]);
        for (uint32_t i = 0; i < count; i++)
            write_velocities(velocities, &((joint_lanes *)batches[i].data)->bodies, motions[i].velocity);
    }
}

static void store_mean_loads(const p2_solver_context_t *context, const joint_lanes *j, const uint32_t *joint) {
    float x[LANES], y[LANES], torque[LANES];
    store(x, tidy(j->mean_load.linear.x)), store(y, tidy(j->mean_load.linear.y)),
        store(torque, tidy(j->mean_load.angular));
    P2_EACH_LANE(lane) {
        size_t index = joint[lane] / sizeof *context->joints;
        if (!p2_joint_is_breakable(&context->joints[index])) continue;
        context->joint_caches[index].mean_force = p2_vec2(x[lane], y[lane]),
        context->joint_caches[index].mean_torque = torque[lane];
    }
}

static void store_batch(const p2_solver_context_t *context, const p2_batch_t *batch) {
    const p2_joint_kind_t *kind = kind_of(context, batch);
    const joint_lanes *j = batch->data;
    prefetch_records(context, batch, context->joints, sizeof *context->joints);
    const offsets joint = offsets_of(read_constraints(context, batch).index, sizeof *context->joints);
    vf per_time = splat(context->pass.per_h / context->pass.weight), motor_load = zero(), limit_bias = zero();
    spatial_pair load = pair_scale(j->impulse, per_time);
    float share = p2_share_of_forces(context->settings);
    if (share < 1)
        load = pair_add(pair_scale(load, splat(share)), pair_scale(last_load(context, joint.at), splat(1 - share)));

    if (kind) {
        vm broken = greater(j->broken, zero());
        load = pair_select(broken, j->breaking_load, load);
        motor_load = mul(j->motor_impulse, per_time), limit_bias = j->drive.limit_bias;
        for (uint32_t lanes = lane_bits(broken); lanes; lanes &= lanes - 1)
            context->broken_joints[joint.at[p2_lowest_bit(lanes)] / sizeof *context->joints] = true;
    }
    scatter_at(
        load_on_b, &context->joints->load, joint.at,
        (load_on_b){vec_tidy(load.b.linear), .torque_a = tidy(load.a.angular), .torque_b = tidy(load.b.angular)});
    scatter_at(load_on_a, &context->joints->load, joint.at,
               (load_on_a){vec_tidy(load.a.linear), .motor_load = tidy(motor_load), .limit_bias = tidy(limit_bias)});
    if (batch->needs & P2_NEEDS_BREAK_CHECK) store_mean_loads(context, j, joint.at);
}

static void store_joints(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    P2_EACH_BATCH(batch, data, begin, end) store_batch(data, batch);
}

const p2_joint_kernels_t P2_KERNEL(p2_joint_kernels) = {&BATCHING, prepare, solve, store_joints};
