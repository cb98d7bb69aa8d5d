/* Joints into the direct solver's rows, and back. */
#include "solver/direct_island.h"

enum { BREAKS_IN_TURN = 4 }; /* in a sub-step; after these, all that are overloaded break together */

P2_INLINE p2_joint_frame_t frame_of(const p2_direct_t *island, const p2_direct_joint_t *joint) {
    const p2_direct_body_t *a = &island->bodies[joint->rows.a], *b = &island->bodies[joint->rows.b];
    return (p2_joint_frame_t){
        joint->record,
        p2_point_on(island, joint->rows.a, joint->r_a),
        p2_point_on(island, joint->rows.b, joint->r_b),
        p2_wide_rotate(a->turn, (p2_wide_t){(double)a->record->rotation.c, (double)a->record->rotation.s}),
        p2_angle_whole(a->record->angle) + a->delta.angle,
        p2_angle_whole(b->record->angle) + b->delta.angle - (double)joint->record->reference_angle,
        a->inverse_mass,
        b->inverse_mass,
        joint->pulley_a,
        joint->pulley_b,
        island->scene->units->quantum};
}

P2_INLINE void find_equations(const p2_joint_frame_t *frame, p2_equations_t *equations) {
    equations->held_count = equations->strand_count = 0;
    equations->may_slacken = equations->has_coordinate = equations->is_limited = equations->pulls =
        equations->only_pushes = false;
    equations->max_motor = equations->max_torque = equations->spring_inverse_mass = 0;
    p2_joint_kind(frame->joint->type)->equations(frame, equations);
}

static bool has_spring(const p2_joint_t *joint, const p2_equations_t *equations) {
    return (joint->flags & P2_JOINT_SPRING) || (equations->pulls && !(joint->flags & P2_JOINT_MOTOR));
}

static uint32_t add_row(p2_direct_t *island, p2_direct_joint_t *joint, p2_row_kind_t kind, double force) {
    p2_add_row(island, &joint->rows, kind, force);
    return island->system.row_count - 1;
}

static void load_anchors(p2_direct_t *island, p2_direct_joint_t *joint) {
    const p2_joint_t *record = joint->record;
    joint->r_a = p2_arm_to(island->bodies[joint->rows.a].record, record->anchor_a);
    joint->r_b = p2_arm_to(island->bodies[joint->rows.b].record, record->anchor_b);
    joint->pulley_a = p2_wide_sub(p2_position_point(island->scene->units, record->position_a), island->origin);
    joint->pulley_b = p2_wide_sub(p2_position_point(island->scene->units, record->position_b), island->origin);
    if (record->bodies[0] == P2_GROUND) island->bodies[joint->rows.a].start = joint->pulley_a;
}

/* k = m omega^2, and c = 2 m zeta omega. The cap on hertz is far past rigid, and only keeps k in range. */
static void set_spring(p2_row_role_t *role, float hertz, float damping_ratio, double inverse_mass, double max_force) {
    double mass = inverse_mass > P2_MIN_INVERSE_MASS ? 1 / inverse_mass : 0,
           omega = P2_TURN * p2_min_d((double)hertz, 1e9);
    role->spring = mass * omega * omega, role->damper = 2 * mass * (double)damping_ratio * omega;
    role->max_force = max_force;
}

P2_INLINE p2_scalar_t offset_by(p2_scalar_t c, double value) { return c.value -= value, c; }

static void place(p2_direct_t *island, const p2_direct_joint_t *joint, const p2_joint_frame_t *frame,
                  const p2_equations_t *e) {
    const p2_joint_t *record = joint->record;
    p2_row_t *rows = island->system.rows;
    p2_row_role_t *roles = island->roles;
    uint32_t at = joint->rows.first;
    for (uint32_t i = 0; i < e->held_count; i++, at++) {
        rows[at].c = e->held[i], roles[at].along = e->may_slacken ? -1 : 0;
        if (e->pulls)
            set_spring(&roles[at], record->spring_hertz, record->spring_damping_ratio,
                       p2_coupling(&e->held[i], &e->held[i], frame->inverse_a, frame->inverse_b), e->max_pull);
        else if (record->linear_hertz > 0)
            set_spring(&roles[at], record->linear_hertz, record->linear_damping_ratio,
                       p2_max_d(frame->inverse_a.x + frame->inverse_b.x, frame->inverse_a.y + frame->inverse_b.y),
                       P2_UNBOUNDED);
    }

    if (e->is_limited) rows[at].c = offset_by(e->coordinate, e->lower), roles[at++].along = 1;
    if (joint->second_limit != P2_NONE)
        rows[at].c = p2_scaled(offset_by(e->coordinate, e->upper), -1), roles[at++].along = -1;
    if (joint->multiplier_rows[P2_MOTOR_MULTIPLIER] != P2_NONE) {
        rows[at].c = e->max_motor > 0 ? e->coordinate : p2_angle_between(0, 1);
        roles[at].speed = (double)record->motor_speed, roles[at].max_force = e->max_motor + e->max_torque;
        roles[at].only_pushes = e->only_pushes, roles[at++].along = e->max_motor > 0;
    }
    if (e->has_coordinate && has_spring(record, e)) {
        rows[at].c = offset_by(e->coordinate, e->rest);
        set_spring(&roles[at], record->spring_hertz, record->spring_damping_ratio,
                   e->spring_inverse_mass > 0 ? e->spring_inverse_mass : p2_coordinate_inverse_mass(frame, e),
                   P2_UNBOUNDED);
        roles[at++].along = 1;
    }
    for (uint32_t i = 0; i < e->strand_count; i++, at++)
        rows[at].c = e->strands[i].across, roles[at].along = -e->strands[i].inverse_length;
}

void p2_place_joint(p2_direct_t *island, const p2_direct_joint_t *joint) {
    p2_joint_frame_t frame = frame_of(island, joint);
    p2_equations_t e;
    find_equations(&frame, &e);
    place(island, joint, &frame, &e);
}

/* The rows are in the order that they are placed in. */
void p2_load_direct_joint(p2_direct_t *island, p2_direct_joint_t *joint) {
    load_anchors(island, joint);
    p2_joint_frame_t frame = frame_of(island, joint);
    p2_equations_t e;
    find_equations(&frame, &e);
    const float *forces = joint->cache->multipliers;
    bool springs = has_spring(joint->record, &e);
    memset(joint->multiplier_rows, 0xFF, sizeof joint->multiplier_rows);
    joint->second_limit = P2_NONE, joint->pulls = e.pulls;
    for (uint32_t i = 0; i < e.held_count; i++)
        if (e.pulls) add_row(island, joint, springs ? P2_ROW_SPRING : P2_ROW_MOTOR, 0);
        else if (joint->record->linear_hertz > 0) add_row(island, joint, P2_ROW_SPRING, 0);
        else
            joint->multiplier_rows[i] =
                add_row(island, joint, e.may_slacken ? P2_ROW_LIMIT : P2_ROW_EQUAL, (double)forces[i]);
    double limit = (double)forces[P2_LIMIT_MULTIPLIER];
    if (e.is_limited && e.lower == e.upper)
        joint->multiplier_rows[P2_LIMIT_MULTIPLIER] = add_row(island, joint, P2_ROW_EQUAL, limit);
    else if (e.is_limited) {
        joint->multiplier_rows[P2_LIMIT_MULTIPLIER] = add_row(island, joint, P2_ROW_LIMIT, p2_max_d(limit, 0));
        joint->second_limit = add_row(island, joint, P2_ROW_LIMIT, p2_max_d(-limit, 0));
    }
    if (e.max_motor + e.max_torque > 0)
        joint->multiplier_rows[P2_MOTOR_MULTIPLIER] =
            add_row(island, joint, P2_ROW_MOTOR, (double)forces[P2_MOTOR_MULTIPLIER]);
    if (e.has_coordinate && springs) add_row(island, joint, P2_ROW_SPRING, 0);
    for (uint32_t i = 0; i < e.strand_count; i++) add_row(island, joint, P2_ROW_STRAND, 0);
    island->any_pulls |= e.pulls, island->any_strands |= e.strand_count > 0;
    bool reacts_on_world = p2_joint_kind(joint->record->type)->reacts_on_world;
    island->is_free &= !e.pulls && !reacts_on_world, island->any_gears |= reacts_on_world;
    place(island, joint, &frame, &e);
}

/* On a, and on b. A strand's damper is no part of it. */
static void sum_load(const p2_direct_t *island, const p2_direct_joint_t *joint, p2_triple_t load[2]) {
    load[0] = load[1] = (p2_triple_t){0, 0, 0};
    for (uint32_t i = joint->rows.first; i < joint->rows.first + joint->rows.count; i++) {
        if (island->roles[i].kind == P2_ROW_STRAND) continue;
        double force = island->roles[i].force + (island->roles[i].blow != 0 ? island->roles[i].blow / island->time : 0);
        load[0] = p2_triple_mul_add(load[0], island->system.rows[i].c.a, force);
        load[1] = p2_triple_mul_add(load[1], island->system.rows[i].c.b, force);
    }
}

/* As it would be after this pass. A pulley's two sides differ, and the larger counts. */
static p2_triple_t mean_load(const p2_direct_t *island, const p2_direct_joint_t *joint) {
    p2_triple_t load[2];
    sum_load(island, joint, load);
    p2_triple_t now = load[1];
    now.angle -= p2_wide_cross(p2_wide_rotate(island->bodies[joint->rows.b].turn, joint->r_b), p2_linear(now));
    double on_a = p2_wide_length(p2_linear(load[0])), on_b = p2_wide_length(p2_linear(now));
    if (on_a > on_b && on_b > 0) now.x *= on_a / on_b, now.y *= on_a / on_b;
    const p2_joint_cache_t *cache = joint->cache;
    p2_triple_t mean = {(double)cache->mean_force.x, (double)cache->mean_force.y, (double)cache->mean_torque};
    return p2_triple_mul_add(mean, p2_triple_mul_add(now, mean, -1), (double)p2_load_share((float)island->time));
}

static double overload(const p2_direct_t *island, const p2_direct_joint_t *joint) {
    const p2_joint_t *record = joint->record;
    if (joint->is_broken || !p2_joint_is_breakable(record)) return 0;
    p2_triple_t mean = mean_load(island, joint);
    return p2_max_d(record->break_force > 0 ? p2_wide_length(p2_linear(mean)) / (double)record->break_force : 0,
                    record->break_torque > 0 ? fabs(mean.angle) / (double)record->break_torque : 0);
}

static float blended(float old, double now, double share) {
    return p2_sanitize((double)old + (now - (double)old) * share);
}

static void store_load(const p2_direct_t *island, const p2_direct_joint_t *joint, double share) {
    p2_triple_t load[2];
    sum_load(island, joint, load);
    p2_joint_load_t *to = &joint->record->load;
    uint32_t motor = joint->multiplier_rows[P2_MOTOR_MULTIPLIER];
    *to = (p2_joint_load_t){{blended(to->force_b.x, load[1].x, share), blended(to->force_b.y, load[1].y, share)},
                            blended(to->torque_a, -load[0].angle, share),
                            blended(to->torque_b, load[1].angle, share),
                            {blended(to->force_a.x, -load[0].x, share), blended(to->force_a.y, -load[0].y, share)},
                            .motor_load =
                                blended(to->motor_load, motor != P2_NONE ? island->roles[motor].force : 0, share)};
}

/* Its record keeps the load that broke it, for the event. */
static void break_joint(p2_direct_t *island, p2_direct_joint_t *joint) {
    store_load(island, joint, 1);
    joint->is_broken = island->context->broken_joints[joint->index] = true;
    for (uint32_t i = joint->rows.first; i < joint->rows.first + joint->rows.count; i++)
        island->roles[i].is_off = true, island->roles[i].force = 0;
}

bool p2_break_overloaded(p2_direct_t *island, uint32_t breaks) {
    bool all = breaks >= BREAKS_IN_TURN;
    p2_direct_joint_t *worst = NULL;
    double max_ratio = 1;
    for (p2_direct_joint_t *joint = island->joints; joint < island->joints + island->joint_count; joint++) {
        double ratio = overload(island, joint);
        if (ratio > max_ratio) worst = joint, max_ratio = ratio;
        if (all && ratio > 1) break_joint(island, joint);
    }
    if (worst && !all) break_joint(island, worst);
    return worst;
}

void p2_average_loads(p2_direct_t *island) {
    for (p2_direct_joint_t *joint = island->joints; joint < island->joints + island->joint_count; joint++) {
        if (!p2_joint_is_breakable(joint->record)) continue;
        p2_triple_t mean = mean_load(island, joint);
        joint->cache->mean_force = p2_vec2(p2_sanitized(mean.x), p2_sanitized(mean.y)),
        joint->cache->mean_torque = p2_sanitized(mean.angle);
    }
}

void p2_store_direct_joint(const p2_direct_t *island, const p2_direct_joint_t *joint, double share) {
    if (joint->is_broken) return;
    store_load(island, joint, share);
    for (uint32_t multiplier = 0; multiplier < P2_JOINT_MULTIPLIERS; multiplier++) {
        if (joint->multiplier_rows[multiplier] == P2_NONE && joint->cache->multipliers[multiplier] == 0) continue;
        double force =
            joint->multiplier_rows[multiplier] != P2_NONE ? island->roles[joint->multiplier_rows[multiplier]].force : 0;
        if (multiplier == P2_LIMIT_MULTIPLIER && joint->second_limit != P2_NONE)
            force -= island->roles[joint->second_limit].force;
        joint->cache->multipliers[multiplier] = blended(joint->cache->multipliers[multiplier], force, share);
    }
}
