/* A slow island sleeps once it has been still for the watched part of `sleep_time`, or has passed through an
 * equilibrium: its speed has risen and fallen again, as in a swing or in jitter. A drifter's speed does neither, and
 * that of a ball at the top of its roll falls and then rises. Nor does one sleep while it keeps pace with a drive.
 *
 * Speeds are means over the step: under load, the velocity at its end can be far from what a body does. */
#include "sleep/settling.h"

#include "joint/kind.h"

/* Of `sleep_speed`. At the defaults that is half a millimetre a second, under a pixel a minute at 32 to the metre. A
 * body that turns round is that slow for the whole watch only on a slope under 0.03 degrees. */
#define STILL 0.01f
/* The factor that counts as a rise, a fall, or lagging behind a drive. Any would do that is well above rounding. */
#define SIGNIFICANT 2.0f

static p2_island_t *island_at(const p2_settling_input_t *input, uint32_t awake_index) {
    return &input->islands->all[input->islands->island_of[awake_index]];
}

static float speed_of(const p2_settling_input_t *input, const p2_body_t *body) {
    return (p2_norm(body->delta_position) + fabsf(body->delta_angle) * p2_sleep_radius(body, input->units)) / input->dt;
}

bool p2_prepare_settling(p2_settling_input_t *input, const p2_bodies_t *bodies, p2_arena_t *arena) {
    p2_indices_t awake = input->graph->bodies.list;
    input->parents = P2_TAKE(arena, uint32_t, awake.count + 1);
    input->last_moves = P2_TAKE(arena, p2_spatial_t, awake.count);
    for (uint32_t i = 0; input->last_moves && i < awake.count; i++) {
        const p2_body_t *body = &bodies->all.at[awake.at[i]];
        if (p2_island_is_watched(island_at(input, i), input->sleep_time))
            input->last_moves[i] = (p2_spatial_t){body->delta_position, body->delta_angle};
    }
    return input->parents && input->last_moves;
}

/* Two loaded points that do not slip leave no freedom. Friction within 1% of its limit counts as slipping. */
static bool is_locked(const p2_contact_manifold_t *m) {
    return m->force > 0 && m->second_force > 0 && m->surface_speed == 0 &&
           fabsf(m->friction_force) < 0.99f * m->friction * (m->force + m->second_force);
}

/* Union-find, in which the ground comes after the last body. */
static void join_locked(const p2_settling_input_t *input) {
    uint32_t ground = input->graph->bodies.list.count, *parents = input->parents;
    p2_constraints_t contacts = input->graph->contacts;
    for (uint32_t i = 0; i <= ground; i++) parents[i] = i;
    for (const p2_constraint_t *c = contacts.at; c < contacts.at + contacts.count; c++) {
        if (!p2_island_is_watched(island_at(input, p2_dynamic_index(c)), input->sleep_time) ||
            !is_locked(&input->contacts->manifolds.at[input->manifold_of[c->index]]))
            continue;
        p2_unite(parents, p2_dynamic_index(c), p2_both_dynamic(c) ? p2_other_index(c) : ground);
    }
}

/* What is locked to the ground moves only as far as the solver's contacts give, and counts as still. */
static void sum_speeds(const p2_settling_input_t *input, const p2_bodies_t *bodies) {
    p2_indices_t awake = input->graph->bodies.list;
    uint32_t ground = p2_root_of(input->parents, awake.count);
    for (uint32_t i = 0; i < awake.count; i++) {
        p2_island_t *island = island_at(input, i);
        if (!p2_island_is_watched(island, input->sleep_time)) continue;
        const p2_body_t *body = &bodies->all.at[awake.at[i]];
        if (body->rest_time == 0) island->rest_time = 0;
        if (p2_root_of(input->parents, i) == ground) continue;
        float speed = speed_of(input, body), radius = p2_sleep_radius(body, input->units);
        p2_spatial_t last = input->last_moves[i];
        island->move_dot +=
            p2_dot(last.linear, body->delta_position) + last.angular * radius * body->delta_angle * radius;
        island->square_speed += speed * speed;
        island->net_velocity = p2_mul_add(island->net_velocity, body->delta_position, 1 / input->dt);
        island->net_rim_speed += body->delta_angle * radius / input->dt;
    }
}

static bool keeps_pace(const p2_settling_input_t *input, const p2_joint_t *joint, const p2_bodies_t *bodies) {
    if (!(joint->flags & P2_JOINT_MOTOR) || joint->motor_speed == 0) return false;
    const p2_joint_kind_t *kind = p2_joint_kind(joint->type);
    p2_joint_pose_t pose = p2_joint_pose(joint, bodies, input->units);
    float speed = (kind->motor_cap == P2_TORQUE_CAP ? p2_measure_angle : kind->measure)(&pose).speed;
    return SIGNIFICANT * speed / joint->motor_speed > 1;
}

static void find_driven(const p2_settling_input_t *input, const p2_bodies_t *bodies) {
    p2_constraints_t joints = input->graph->joints, contacts = input->graph->contacts;
    for (const p2_constraint_t *c = joints.at; c < joints.at + joints.count; c++) {
        p2_island_t *island = island_at(input, p2_dynamic_index(c));
        if (p2_island_is_watched(island, input->sleep_time) &&
            keeps_pace(input, &input->joints->all.at[c->index], bodies))
            island->rest_time = 0;
    }
    for (const p2_constraint_t *c = contacts.at; c < contacts.at + contacts.count; c++) {
        p2_island_t *island = island_at(input, p2_dynamic_index(c));
        if (!p2_island_is_watched(island, input->sleep_time)) continue;
        float surface_speed = fabsf(input->contacts->manifolds.at[input->manifold_of[c->index]].surface_speed);
        const p2_body_t *body = &bodies->all.at[input->graph->bodies.list.at[p2_dynamic_index(c)]];
        if (surface_speed > 0 && SIGNIFICANT * speed_of(input, body) > surface_speed) island->rest_time = 0;
    }
}

/* Rise and fall are judged by the net speed, since a pile sways in many modes at once, whose total energy is steady.
 * Independent jitters sum to sqrt(count) times one, hence the division. If the rest time has not grown, a new rest has
 * begun, and what was seen is reset. */
static bool has_settled(const p2_settling_input_t *input, const p2_island_t *island, p2_settling_t *seen) {
    float count = (float)island->body_count, still = STILL * input->sleep_speed;
    float net = (p2_norm(island->net_velocity) + fabsf(island->net_rim_speed)) / sqrtf(count);
    if (island->rest_time <= seen->moving_at || seen->moving_at == 0) *seen = (p2_settling_t){0, -net};
    /* To turn round between two steps, it passed through a speed of 0. Jitter may do so unseen in every step. */
    bool has_turned = island->move_dot < 0;
    if (seen->extreme > (has_turned ? 0 : SIGNIFICANT * net)) return true;
    bool is_still = island->square_speed <= count * still * still;
    bool has_risen = seen->extreme > 0 || has_turned || net > SIGNIFICANT * p2_max(-seen->extreme, still);
    /* A faint tremble may be still in just the steps in which it turns. */
    if (!is_still || has_turned) seen->extreme = p2_max(seen->extreme, has_risen ? net : -net);
    if (!is_still) seen->moving_at = island->rest_time;
    return is_still && island->rest_time - seen->moving_at >= (1 - P2_WATCHED_FROM) * input->sleep_time;
}

void p2_judge_settling(const p2_settling_input_t *input, p2_bodies_t *bodies) {
    join_locked(input);
    sum_speeds(input, bodies);
    find_driven(input, bodies);
    const p2_islands_t *islands = input->islands;
    for (p2_island_t *island = islands->all; island < islands->all + islands->count; island++)
        if (p2_island_is_watched(island, input->sleep_time) &&
            !has_settled(input, island, &bodies->details.at[island->first_body].settling))
            island->rest_time = 0;
}
