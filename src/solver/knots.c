#include "solver/knots.h"

#include "core/sets.h"
#include "field/fields.h"

/* Each knot gains m r^2 / 4, and a square of n of them, 2 r apart, has 2 n m r^2 / 3 for each. From this count on, that
 * adds under 1% to the net's inertia. The direct solver takes smaller nets. */
enum { MIN_KNOTS = 49 };

/* By solver body: union-find over the joints, at each root the count of bodies, and the square of the longest arm. */
typedef struct {
    uint32_t *parents, *sizes;
    float *square_arms;
} nets_t;

static void note_arm(const p2_mass_scaling_t *scaling, nets_t nets, uint32_t place, uint32_t body, p2_vec2_t anchor) {
    if (place >= scaling->count) return;
    p2_vec2_t r = p2_sub(anchor, scaling->context->bodies[body].local_center);
    nets.square_arms[place] = p2_max(p2_dot(r, r), nets.square_arms[place]);
}

/* In the array of displacements, which is zero until the first pass. */
static nets_t find_nets(const p2_mass_scaling_t *scaling, const p2_batches_t *joints) {
    const p2_solver_context_t *context = scaling->context;
    uint32_t count = scaling->count, *parents = (uint32_t *)(void *)context->solver_bodies.delta_pose;
    nets_t nets = {parents, parents + count, (float *)(void *)(parents + 2 * (size_t)count)};
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
    for (const p2_constraint_t *c = joints->constraints; c < joints->constraints + joints->count; c++) {
        if (c->body_a < count && c->body_b < count) p2_unite(parents, c->body_a, c->body_b);
        const p2_joint_t *joint = &context->joints[c->index];
        const p2_joint_kind_t *kind = context->joint_kinds[joint->type];
        if (kind->only_pulls || kind->slides) continue;
        note_arm(scaling, nets, c->body_a, joint->bodies[0], joint->anchor_a);
        note_arm(scaling, nets, c->body_b, joint->bodies[1], joint->anchor_b);
    }
    for (uint32_t i = 0; i < count; i++) nets.sizes[p2_root_of(parents, i)]++;
    return nets;
}

/* To a percent within P2_MAX_ANISOTROPY, if it is a percent past, so that rounding decides nothing. */
static bool scale_knot(const p2_mass_scaling_t *scaling, uint32_t place, float square_arm) {
    const p2_solver_context_t *context = scaling->context;
    const p2_spatial_t *inverse = &context->solver_bodies.inverse_mass[place].value;
    float limit = P2_MAX_ANISOTROPY * p2_min(inverse->linear.x, inverse->linear.y), own = square_arm * inverse->angular;
    if (!(limit > 0 && own > 1.01f * limit)) return false;
    float share = 0.99f * limit / own;
    p2_scale_solver_body(context, place, 1, share);
    uint32_t body = context->solver_bodies.body[place];
    p2_lent_t *lent = &scaling->bodies->details.at[body].lent;
    lent->inertia = p2_min(1 / share - 1, P2_HUGE), scaling->bodies->all.at[body].state |= P2_HAS_LENT_MASS;
    p2_visitor_t *visitor = p2_visitor_of(context->settings, body);
    if (visitor) visitor->lent = *lent;
    return true;
}

bool p2_scale_knots(const p2_mass_scaling_t *scaling, const p2_batches_t *joints) {
    if (joints->count + 1 < MIN_KNOTS) return false;
    bool any = false;
    nets_t nets = find_nets(scaling, joints);
    for (uint32_t place = 0; place < scaling->count; place++)
        if (scaling->context->solver_bodies.free_velocity[place].joint_count >= 2 && !p2_is_in_patch(scaling, place) &&
            nets.sizes[p2_root_of(nets.parents, place)] >= MIN_KNOTS)
            any |= scale_knot(scaling, place, nets.square_arms[place]);
    memset(nets.parents, 0, 3 * sizeof *nets.parents * scaling->count);
    return any;
}
