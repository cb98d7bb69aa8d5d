#include "solver/handover.h"

typedef struct {
    const p2_solver_context_t *context;
    uint32_t moving_count;
} group_t;

static bool was_direct(group_t group, uint32_t place) {
    return place < group.moving_count && p2_hold_of(&group.context->bodies[group.context->solver_bodies.body[place]]);
}

/* The share of the force that is kept. */
static float share_of(group_t group, const p2_constraint_t *c, float force, float depth) {
    const p2_solver_settings_t *settings = group.context->settings;
    p2_vec2_t inverse = p2_add(group.context->solver_bodies.inverse_mass[c->body_a].value.linear,
                               group.context->solver_bodies.inverse_mass[c->body_b].value.linear);
    float sags = force * p2_mass_per_force(settings) * p2_max(inverse.x, inverse.y);
    float allowed = 1 + p2_max(depth, 0) / (P2_MAX_SAG * settings->units.metre);
    return sags > allowed ? allowed / sags : 1;
}

static void limit_contact(group_t group, const p2_constraint_t *c) {
    p2_contact_manifold_t *m = &group.context->manifolds[c->index];
    p2_scale_warm_start(m, share_of(group, c, m->force + m->second_force, -p2_min_separation(m)));
}

static void limit_joint(group_t group, const p2_constraint_t *c) {
    p2_joint_load_t *load = &group.context->joints[c->index].load;
    float share = share_of(group, c, p2_sanitized(p2_wide_norm(load->force_b)), 0);
    load->force_a = p2_scale(load->force_a, share), load->force_b = p2_scale(load->force_b, share);
    load->torque_a *= share, load->torque_b *= share, load->motor_load *= share;
}

void p2_limit_warm_starts(const p2_solver_context_t *context, uint32_t moving_count, const p2_batches_t *contacts,
                          const p2_batches_t *joints) {
    group_t group = {context, moving_count};
    uint32_t first = 0;
    while (first < moving_count && !was_direct(group, first)) first++;
    if (first == moving_count) return;
    for (const p2_constraint_t *c = contacts->constraints; c < contacts->constraints + contacts->count; c++)
        if (was_direct(group, c->body_a) || was_direct(group, c->body_b)) limit_contact(group, c);
    for (const p2_constraint_t *c = joints->constraints; c < joints->constraints + joints->count; c++)
        if (was_direct(group, c->body_a) || was_direct(group, c->body_b)) limit_joint(group, c);
}
