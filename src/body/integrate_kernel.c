/* Bodies into solver bodies, through the sub-steps, and back. */
#include "body/jacobian_lanes.h"

/* Of a body's thickness: the least that its middle is from a wall, unless it is squeezed. */
#define MIDDLE_CLEARANCE (0.5f - P2_SQUEEZED)

/* Bodies. Nearer, a record has not arrived when it is read; farther, it may have been evicted. */
enum { PREFETCH_AHEAD = 16 };
/* State that a step clears, with the forces. */
enum { CLEARED_BY_STEP = P2_IS_AS_GIVEN | P2_HOLD_BITS | P2_WAS_CRUSHED };

/* The bound is just under FLT_MAX. */
P2_INLINE vm is_finite(vf a) { return less(vabs(a), splat(3e38f)); }

P2_INLINE vm is_all_finite(spatial s) {
    return mask_and(mask_and(is_finite(s.linear.x), is_finite(s.linear.y)), is_finite(s.angular));
}

P2_INLINE vf speed_cap(const p2_solver_settings_t *settings, vf own) {
    return vselect(greater(own, zero()), vmin(own, splat(settings->max_speed)), splat(settings->max_speed));
}

/* The first test leaves 1% for rounding. Components within 1e18 have finite squares, and 1e-20 guards the division in
 * lanes that are not selected. */
P2_INLINE vec capped(vec v, vf cap) {
    if (every(less(dot(v, v), mul_by(mul(cap, cap), 0.99f)))) return v;
    v = (vec){clamp_abs(v.x, splat(1e18f)), clamp_abs(v.y, splat(1e18f))};
    vf size = length(v);
    return vec_select(greater(size, cap), vec_scale(v, vdiv(cap, vmax(size, splat(1e-20f)))), v);
}

/* 1 - exp(-x), to second order, and never over 1. */
P2_INLINE vf decay(vf x) {
    vf growth = mul_add(x, x, mul_by(x, 0.5f));
    return vdiv(growth, add(splat(1), growth));
}

P2_INLINE vf integrate_velocity(vf velocity, vf delta_velocity, vf damping, float weight) {
    return mul_add(velocity, mul_sub(delta_velocity, damping, velocity), splat(weight));
}

/* Gravity and the applied forces, along each axis that is free. Where it overflows, the body faults. */
P2_INLINE spatial acceleration_of(p2_vec2_t gravity, body_forces forces, body_mass mass) {
    vec inverse = mass.inverse_mass;
    return (spatial){{select_or_zero(greater(inverse.x, zero()),
                                     mul_add(mul_by(forces.gravity_scale, gravity.x), forces.force.x, inverse.x)),
                      select_or_zero(greater(inverse.y, zero()),
                                     mul_add(mul_by(forces.gravity_scale, gravity.y), forces.force.y, inverse.y))},
                     select_or_zero(greater(mass.inverse_inertia, zero()), mul(forces.torque, mass.inverse_inertia))};
}

/* A group's bodies may lie anywhere. Each record is two cache lines. */
P2_INLINE void prefetch_bodies(const p2_body_t *bodies, const uint32_t *index) {
    P2_EACH_LANE(lane) P2_PREFETCH(&bodies[index[lane]].position), P2_PREFETCH(&bodies[index[lane]].local_center);
}

/* A body whose acceleration overflows takes part as one that is fixed. */
P2_INLINE void load_batch(const p2_integration_t *job, uint32_t first) {
    const p2_solver_bodies_t *to = job->solver_bodies;
    const uint32_t *body = to->body + first;
    float h = job->pass->h, weight = job->pass->weight;
    body_motion motion = gather(body_motion, job->bodies, body);
    body_mass mass = gather(body_mass, job->bodies, body);
    body_limits limits = gather(body_limits, job->bodies, body);
    spatial acceleration = acceleration_of(job->settings->gravity, gather(body_forces, job->bodies, body), mass);
    vm dynamic = has_flag(limits.state, P2_IS_DYNAMIC), finite = is_all_finite(acceleration);

    vf cap = speed_cap(job->settings, limits.max_speed);
    vec velocity = capped(motion.velocity, cap);
    spatial change = {capped(vec_scale(acceleration.linear, splat(h)), cap),
                      clamp_abs(mul_by(acceleration.angular, h), splat((float)P2_MAX_SPIN))};
    change = spatial_select(finite, change, spatial_zero());
    spatial damping = spatial_zero();
    if (to->damping) {
        damping.linear.x = damping.linear.y = select_or_zero(dynamic, decay(mul_by(limits.linear_damping, h)));
        damping.angular = select_or_zero(dynamic, decay(mul_by(limits.angular_damping, h)));
        scatter_run(padded_lanes, to->damping + first, (padded_lanes){damping, zero()});
    }
    spatial free = {{integrate_velocity(velocity.x, change.linear.x, damping.linear.x, weight),
                     integrate_velocity(velocity.y, change.linear.y, damping.linear.y, weight)},
                    integrate_velocity(motion.angular_velocity, change.angular, damping.angular, weight)};
    inverse_mass_lanes inverse = {{mass.inverse_mass, mass.inverse_inertia},
                                  select_or_zero(dynamic, vdiv(splat(1), mass.thickness))};
    scatter_run(inverse_mass_lanes, to->inverse_mass + first,
                view_select(inverse_mass_lanes, finite, inverse, view_zero(inverse_mass_lanes)));
    scatter_run(padded_lanes, to->delta_velocity + first, (padded_lanes){change, zero()});
    scatter_run(free_velocity_lanes, to->free_velocity + first,
                (free_velocity_lanes){spatial_select(finite, free, spatial_zero()), zero()});
}

static void load_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_integration_t *job = context;
    const p2_solver_bodies_t *to = job->solver_bodies;
    (void)worker;
    for (uint32_t first = begin; first < end; first += LANES) {
        if (first + PREFETCH_AHEAD + LANES <= end) prefetch_bodies(job->bodies, to->body + first + PREFETCH_AHEAD);
        load_batch(job, first);
    }
    memcpy(to->velocity + begin, to->free_velocity + begin, (end - begin) * sizeof *to->velocity);
    memset(to->delta_pose + begin, 0, (end - begin) * sizeof *to->delta_pose);
}

_Static_assert(sizeof(p2_padded_t) == 16 && sizeof(p2_solver_velocity_t) == 16 && sizeof(p2_free_velocity_t) == 16 &&
                   sizeof(p2_inverse_mass_t) == 16 && !padded_lanes_offset && !velocity_lanes_offset &&
                   !free_velocity_lanes_offset,
               "the arrays of solver bodies line up word for word");

static void integrate(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_integration_t *job = context;
    const p2_solver_bodies_t *bodies = job->solver_bodies;
    const p2_pass_t pass = *job->pass;
    size_t count = 4 * (size_t)(end - begin);
    float *velocity = (float *)(bodies->velocity + begin), *free = (float *)(bodies->free_velocity + begin);
    float *pose = (float *)(bodies->delta_pose + begin);
    const float *change = (float *)(bodies->delta_velocity + begin);
    const float *damping = bodies->damping ? (float *)(bodies->damping + begin) : NULL;
    (void)worker;
    vf h = splat(pass.h);
    if (pass.weight == 1 && pass.warm_start == 1 && !damping) {
        for (size_t i = 0; i < count; i += LANES) {
            vf v = load(velocity + i), next = add(v, load(change + i));
            store(pose + i, mul_add(load(pose + i), v, h));
            store(velocity + i, add(next, sub(v, load(free + i))));
            store(free + i, next);
        }
        return;
    }
    for (size_t i = 0; i < count; i += LANES) {
        vf v = load(velocity + i);
        store(pose + i, mul_add(load(pose + i), v, h));
        if (pass.weight == 0) continue;
        vf next = integrate_velocity(v, load(change + i), damping ? load(damping + i) : zero(), pass.weight);
        store(velocity + i, mul_add(next, sub(v, load(free + i)), splat(pass.warm_start)));
        store(free + i, next);
    }
}

/* All of a body's record that a step changes. */
typedef struct {
    position_lanes center;
    body_pose pose;
    body_angle angle;
    body_motion motion;
    body_deltas deltas;
} outcome_t;

P2_INLINE void advance_axis(vi *whole, vf *remainder, vf step, const p2_units_t *units) {
    vf sum = add(*remainder, step);
    vi quanta = to_int(mul_by(sum, units->per_quantum));
    *whole = add_i(*whole, quanta);
    *remainder = snapped(mul_sub(sum, to_float(quanta), splat(units->quantum)));
}

/* Whole turns come off in two parts, 2 pi = 6.28125 + 1.93530718e-3, so that the rest stays exact. */
P2_INLINE angle_lanes advance_angle(angle_lanes from, vf turn) {
    vf angle = add(from.rest, turn);
    vf turns = select_or_zero(greater(vabs(angle), splat(P2_PI)), rounded(mul_by(angle, (float)(1 / P2_TURN))));
    return (angle_lanes){snapped(mul_sub(mul_sub(angle, turns, splat(6.28125f)), turns, splat(1.93530718e-3f))),
                         add(from.turns, turns)};
}

P2_INLINE void advance_pose(const p2_integration_t *job, const uint32_t *body, spatial step, outcome_t *to) {
    to->center = gather_centers(job->bodies, body), to->angle = gather(body_angle, job->bodies, body);
    advance_axis(&to->center.x, &to->center.remainder.x, step.linear.x, &job->settings->units);
    advance_axis(&to->center.y, &to->center.remainder.y, step.linear.y, &job->settings->units);
    to->angle.angle = advance_angle(to->angle.angle, step.angular);
    vec rotation = rotation_by(to->angle.angle.rest);
    to->pose = (body_pose){rotation, vec_neg(rotate(rotation, to->angle.local_center))};
}

P2_INLINE vm is_beyond(vi whole, vf offset, const p2_units_t *units) {
    int32_t limit = (int32_t)(P2_MAX_COORDINATE * (double)units->metre * (double)units->per_quantum);
    vi origin = add_i(whole, to_int(mul_by(offset, units->per_quantum)));
    return mask_or(less_i(splat_i(limit), origin), less_i(origin, splat_i(-limit)));
}

/* Time spent slower than the sleep speed. A kinematic body rests only if it is quite still. */
P2_INLINE vf rest_time(const p2_solver_settings_t *settings, vi state, vf so_far, body_motion motion, spatial step) {
    /* As p2_sleep_radius. */
    vf rim = vselect(greater(motion.max_extent, zero()), motion.max_extent, splat(settings->units.metre));
    vf speed = vmax(mul_add(length(motion.velocity), vabs(motion.angular_velocity), rim),
                    mul_by(mul_add(length(step.linear), vabs(step.angular), rim), 1 / settings->dt));
    vm slow = less_equal(speed, select_or_zero(has_flag(state, P2_IS_DYNAMIC), splat(settings->sleep_speed)));
    return select_or_zero(mask_and_not(slow, has_flag(state, P2_NEVER_SLEEPS | P2_HAS_TARGET | P2_IS_CHARACTER)),
                          add(so_far, splat(settings->dt)));
}

static void note(const p2_integration_t *job, const uint32_t *solver_body, uint32_t lanes, uint8_t what) {
    for (; lanes; lanes &= lanes - 1) job->solver_bodies->notes[solver_body[p2_lowest_bit(lanes)]] = what;
}

/* Speculative contacts cover the straight path that a body set out on. An impact can take it off that path, and so can
 * a turn, if it is long and thin. */
P2_INLINE vm left_its_path(const p2_integration_t *job, body_motion start, spatial step, vf inverse_thickness) {
    vf elongation = vmax(sub(mul(start.max_extent, inverse_thickness), splat(1)), zero());
    vf deviation = length(vec_mul_add(step.linear, start.velocity, splat(-job->settings->dt)));
    return greater(mul_add(mul(deviation, inverse_thickness), vabs(step.angular), elongation), splat(MIDDLE_CLEARANCE));
}

/* A faulty body keeps the pose and velocity that it had. */
P2_INLINE void put_back(const p2_body_t *bodies, const uint32_t *body, vm faulty, outcome_t *to) {
    to->center = view_select(position_lanes, faulty, gather_centers(bodies, body), to->center);
    to->pose = view_select(body_pose, faulty, gather(body_pose, bodies, body), to->pose);
    to->angle = view_select(body_angle, faulty, gather(body_angle, bodies, body), to->angle);
    to->motion = view_select(body_motion, faulty, gather(body_motion, bodies, body), to->motion);
    to->deltas = view_select(body_deltas, faulty, view_zero(body_deltas), to->deltas);
}

P2_INLINE void write_outcome(p2_body_t *bodies, const uint32_t *body, const outcome_t *outcome) {
    scatter_member(position_lanes, bodies, position, body, outcome->center);
    scatter(body_pose, bodies, body, outcome->pose);
    scatter(body_motion, bodies, body, outcome->motion);
    scatter(body_angle, bodies, body, outcome->angle);
    scatter(body_deltas, bodies, body, outcome->deltas);
}

P2_INLINE vm has_force(body_forces forces) {
    return mask_not(less_equal(add(add(vabs(forces.force.x), vabs(forces.force.y)), vabs(forces.torque)), zero()));
}

P2_INLINE void clear_forces(p2_body_t *bodies, const uint32_t *body, vm forced, vi state, vm faulty) {
    for (uint32_t lanes = lane_bits(mask_and_not(mask_or(forced, has_flag(state, CLEARED_BY_STEP)), faulty)); lanes;
         lanes &= lanes - 1) {
        p2_body_t *record = &bodies[body[p2_lowest_bit(lanes)]];
        record->force = p2_vec2(0, 0), record->torque = 0;
        record->state &= ~(uint32_t)CLEARED_BY_STEP;
    }
}

P2_INLINE vf sum_of_sizes(spatial v, spatial delta) {
    return add(add(add(vabs(v.linear.x), vabs(v.linear.y)), add(vabs(delta.linear.x), vabs(delta.linear.y))),
               add(vabs(v.angular), vabs(delta.angular)));
}

P2_INLINE void store_batch(const p2_integration_t *job, const uint32_t *solver_body, const uint32_t *body) {
    const p2_solver_settings_t *settings = job->settings;
    spatial v = gather(velocity_lanes, job->solver_bodies->velocity, solver_body).value;
    spatial delta = gather(padded_lanes, job->solver_bodies->delta_pose, solver_body).value;
    body_limits limits = gather(body_limits, job->bodies, body);
    body_forces forces = gather(body_forces, job->bodies, body);
    body_motion start = gather(body_motion, job->bodies, body);
    vf inverse_thickness = gather(inverse_mass_lanes, job->solver_bodies->inverse_mass, solver_body).inverse_thickness;
    vm forced = has_force(forces), overflowed = mask_not(is_finite(sum_of_sizes(v, delta)));
    /* Gravity alone cannot overflow. */
    if (any(forced)) {
        spatial acceleration = acceleration_of(settings->gravity, forces, gather(body_mass, job->bodies, body));
        overflowed = mask_or(overflowed, mask_not(is_all_finite(acceleration)));
    }

    vf cap = speed_cap(settings, limits.max_speed);
    vec velocity = capped(v.linear, cap);
    /* The factor keeps rounding from shortening the step of a body that moves at exactly its cap. */
    spatial step = {capped(delta.linear, mul_by(cap, 1.00001f * settings->dt)),
                    clamp_abs(delta.angular, splat((float)P2_MAX_SPIN * settings->dt))};
    outcome_t to;
    advance_pose(job, body, step, &to);
    to.motion = (body_motion){{snapped(velocity.x), snapped(velocity.y)},
                              snapped(clamp_abs(v.angular, splat((float)P2_MAX_SPIN))),
                              start.max_extent};
    to.deltas = (body_deltas){
        {snapped(step.linear.x), snapped(step.linear.y)},
        snapped(step.angular),
        rest_time(settings, limits.state, gather(body_deltas, job->bodies, body).rest_time, to.motion, step)};
    note(job, solver_body, lane_bits(left_its_path(job, start, step, inverse_thickness)), P2_NOTE_MAY_TUNNEL);

    vm out_of_range = mask_or(is_beyond(to.center.x, to.pose.to_origin.x, &settings->units),
                              is_beyond(to.center.y, to.pose.to_origin.y, &settings->units));
    vm faulty = mask_or(overflowed, out_of_range);
    if (any(faulty)) {
        note(job, solver_body, lane_bits(out_of_range), P2_NOTE_OUT_OF_RANGE);
        note(job, solver_body, lane_bits(overflowed), P2_NOTE_NOT_FINITE);
        put_back(job->bodies, body, faulty, &to);
    }
    write_outcome(job->bodies, body, &to);
    clear_forces(job->bodies, body, forced, limits.state, faulty);
}

static void store_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_integration_t *job = context;
    (void)worker;
    for (uint32_t first = begin; first < end; first += LANES) {
        uint32_t solver_body[LANES], body[LANES];
        count_from(solver_body, first, end);
        read_list(body, job->solver_bodies->body, first, end);
        store_batch(job, solver_body, body);
    }
}

const p2_body_kernels_t P2_KERNEL(p2_body_kernels) = {load_bodies, integrate, store_bodies};
