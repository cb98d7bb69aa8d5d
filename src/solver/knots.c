#include "solver/knots.h"

#include "core/sets.h"
#include "field/fields.h"

/* Each knot gains m r^2 / 4, and a square of n of them, 2 r apart, has 2 n m r^2 / 3 for each. From this count on, that
 * adds under 1% to the net's inertia. The direct solver takes smaller nets. */
enum { MIN_KNOTS = 49 };

/* By solver body: union-find over the joints, and at each root the count of bodies. */
typedef struct {
    uint32_t *parents, *sizes;
} nets_t;

/* In the array of displacements, which is zero until the first pass. */
static nets_t find_nets(const p2_mass_scaling_t *scaling, const p2_batches_t *joints) {
    uint32_t count = scaling->count, *parents = (uint32_t *)(void *)scaling->context->solver_bodies.delta_pose;
    nets_t nets = {parents, parents + count};
    for (uint32_t i = 0; i < count; i++) parents[i] = i, nets.sizes[i] = 0;
    for (const p2_constraint_t *c = joints->constraints; c < joints->constraints + joints->count; c++)
        if (c->body_a < count && c->body_b < count) p2_unite(parents, c->body_a, c->body_b);
    for (uint32_t i = 0; i < count; i++) nets.sizes[p2_root_of(parents, i)]++;
    return nets;
}

/* To a percent within P2_MAX_ANISOTROPY, if it is a percent past, so that rounding decides nothing. */
static bool scale_knot(const p2_mass_scaling_t *scaling, nets_t nets, uint32_t place, p2_vec2_t anchor) {
    const p2_solver_context_t *context = scaling->context;
    const p2_solver_bodies_t *bodies = &context->solver_bodies;
    if (place >= scaling->count || p2_is_in_patch(scaling, place) || bodies->free_velocity[place].joint_count < 2 ||
        nets.sizes[p2_root_of(nets.parents, place)] < MIN_KNOTS)
        return false;
    p2_body_t *body = &scaling->bodies->all.at[bodies->body[place]];
    p2_vec2_t r = p2_sub(anchor, body->local_center);
    float limit = P2_MAX_ANISOTROPY * p2_min(body->inverse_mass.x, body->inverse_mass.y);
    if (!(limit > 0 && p2_dot(r, r) * body->inverse_inertia > 1.01f * limit)) return false;
    const p2_spatial_t *inverse = &bodies->inverse_mass[place].value;
    float share = 0.99f * P2_MAX_ANISOTROPY * inverse->linear.x / (p2_dot(r, r) * inverse->angular);
    if (!(share < 1)) return false;
    p2_scale_solver_body(context, place, 1, share);
    p2_lent_t *lent = &scaling->bodies->details.at[bodies->body[place]].lent;
    lent->inertia = p2_min((1 + lent->inertia) / share - 1, P2_HUGE), body->state |= P2_HAS_LENT_MASS;
    p2_visitor_t *visitor = p2_visitor_of(context->settings, bodies->body[place]);
    if (visitor) visitor->lent = *lent;
    return true;
}

bool p2_scale_knots(const p2_mass_scaling_t *scaling, const p2_batches_t *joints) {
    bool any = false;
    nets_t nets = {NULL, NULL};
    for (const p2_batch_t *batch = joints->all; batch < joints->all + p2_batch_count(joints); batch++) {
        if (!(batch->needs & P2_NEEDS_TRUE_MASSES)) continue;
        if (!nets.parents) nets = find_nets(scaling, joints);
        for (const p2_constraint_t *c = joints->constraints + batch->first; c < joints->constraints + batch->end; c++) {
            const p2_joint_t *joint = &scaling->context->joints[c->index];
            const p2_joint_kind_t *kind = scaling->context->joint_kinds[joint->type];
            if (kind->only_pulls || kind->slides) continue;
            any |= scale_knot(scaling, nets, c->body_a, joint->anchor_a);
            any |= scale_knot(scaling, nets, c->body_b, joint->anchor_b);
        }
    }
    if (nets.parents) memset(nets.parents, 0, 2 * sizeof *nets.parents * scaling->count);
    return any;
}
