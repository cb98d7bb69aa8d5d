/* What the loop hands to the solver, and stores in the world. */
#include "ccd/loop.h"

static p2_constraints_t without_taken(const p2_continuous_t *continuous, p2_constraints_t all, const uint32_t *awake,
                                      p2_arena_t *arena) {
    p2_constraints_t kept = {P2_TAKE(arena, p2_constraint_t, all.count), 0};
    for (const p2_constraint_t *c = all.at; kept.at && c < all.at + all.count; c++) {
        kept.at[kept.count] = *c;
        kept.count += !p2_bits_has(&continuous->taken, awake[p2_dynamic_index(c)]) &&
                      !(p2_both_dynamic(c) && p2_bits_has(&continuous->taken, awake[p2_other_index(c)]));
    }
    return kept;
}

p2_graph_t p2_graph_for_solver(const p2_continuous_t *continuous, const p2_graph_t *graph, p2_arena_t *arena) {
    p2_graph_t rest = *graph;
    if (!continuous->loop) return rest;
    rest.contacts = without_taken(continuous, graph->contacts, graph->bodies.list.at, arena);
    rest.joints = without_taken(continuous, graph->joints, graph->bodies.list.at, arena);
    return rest;
}

void p2_commit_guests(const p2_continuous_t *continuous, p2_bodies_t *bodies) {
    const p2_toi_loop_t *loop = continuous->loop;
    for (uint32_t slot = 0; loop && slot < loop->bodies.count; slot++) {
        const p2_toi_body_t *body = loop->bodies.at[slot];
        if (!body->is_guest || !body->is_sound) continue;
        p2_body_t *record = &bodies->all.at[body->index];
        float spin = record->angular_velocity;
        *record = loop->records[slot];
        /* As for any impulse from outside the lanes. */
        p2_lent_t *lent = &bodies->details.at[body->index].lent;
        if (lent->inertia > 0)
            record->angular_velocity = spin + (record->angular_velocity - spin) / (1 + lent->inertia);
        lent->mass = 0;
    }
}

static p2_contact_load_t load_of(const p2_toi_loop_t *loop, const p2_toi_pair_t *record) {
    bool is_near = record->manifold.separation < P2_HUGE;
    return (p2_contact_load_t){.force = is_near ? p2_sanitized(record->impulse / loop->dt) : 0};
}

void p2_commit_taken(const p2_continuous_t *continuous, p2_bodies_t *bodies, p2_joints_t *joints,
                     p2_contacts_t *contacts, const uint32_t *manifold_of) {
    const p2_toi_loop_t *loop = continuous->loop;
    if (!loop) return;
    for (uint32_t slot = 0; slot < loop->bodies.count; slot++) {
        const p2_toi_body_t *body = loop->bodies.at[slot];
        if (body->is_guest || !body->is_sound) continue;
        bodies->all.at[body->index] = loop->records[slot], bodies->all.at[body->index].rest_time = 0;
        p2_bits_add(&bodies->moved, body->index);
    }
    for (uint32_t i = 0; i < loop->joints.count; i++) {
        const p2_toi_joint_t *joint = loop->joints.at[i];
        joints->all.at[joint->index].load = joint->record.load, joints->caches.at[joint->index] = joint->cache;
    }
    for (uint32_t i = 0; i < loop->pairs.count; i++) {
        const p2_toi_pair_t *record = loop->pairs.at[i];
        if (record->staged == P2_NONE) continue;
        contacts->manifolds.at[manifold_of[record->staged]] = record->manifold;
        contacts->loads.at[manifold_of[record->staged]] = load_of(loop, record);
    }
}

void p2_add_awake_guests(const p2_continuous_t *continuous, p2_bits_t *bodies) {
    const p2_toi_loop_t *loop = continuous->loop;
    for (uint32_t slot = 0; loop && slot < loop->bodies.count; slot++)
        if (loop->bodies.at[slot]->is_guest && !loop->bodies.at[slot]->was_asleep)
            p2_bits_add(bodies, loop->bodies.at[slot]->index);
}

void p2_commit_rest_times(const p2_continuous_t *continuous, p2_bodies_t *bodies) {
    const p2_toi_loop_t *loop = continuous->loop;
    for (uint32_t slot = 0; loop && slot < loop->bodies.count; slot++) {
        const p2_toi_body_t *body = loop->bodies.at[slot];
        if (!body->is_guest && body->is_sound) bodies->all.at[body->index].rest_time = loop->records[slot].rest_time;
    }
}
