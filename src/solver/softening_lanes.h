/* Softens the joints of bodies whose effective mass is anisotropic; see P2_MAX_ANISOTROPY. Their rows are solved as if
 * such a body were lighter than it is, which under-relaxes them, as mass splitting does.
 *
 * A bare hinge, of which nets are made, is softened only under load. Its spring lacks a torque that would make it
 * conservative, and beside the true one that is h^2 f r / (I P2_STIFFNESS), for a force f on an arm r and an inertia I.
 * Where that would pass 1, the hinge softens by as much, at the same stretch, which only takes energy out. */
#ifndef P2_SOLVER_SOFTENING_LANES_H
#define P2_SOLVER_SOFTENING_LANES_H

#include "joint/point_lanes.h"
#include "solver/batch_lanes.h"

P2_VIEW_1(hinge_softening, p2_joint_cache_t, vf, softening);

P2_INLINE spatial_pair true_inverse_masses(const p2_solver_context_t *context, const joint_lanes *j) {
    return (spatial_pair){fetch_at(inverse_mass_lanes, context->solver_bodies.inverse_mass, j->bodies.a).value,
                          fetch_at(inverse_mass_lanes, context->solver_bodies.inverse_mass, j->bodies.b).value};
}

P2_INLINE spatial isotropic(spatial inverse, vec r) {
    vf lightest = vmax(vmax(inverse.linear.x, inverse.linear.y), mul(inverse.angular, dot(r, r)));
    /* Its own at the limit, and the lightest direction's far past it. */
    vf floor = mul_sub(lightest, vmin(inverse.linear.x, inverse.linear.y), splat(P2_MAX_ANISOTROPY - 1));
    return (spatial){{vmax(inverse.linear.x, floor), vmax(inverse.linear.y, floor)}, inverse.angular};
}

P2_INLINE vf inverse_sum(const spatial_pair *inverse) {
    return add(add(inverse->a.linear.x, inverse->a.linear.y), add(inverse->b.linear.x, inverse->b.linear.y));
}

P2_INLINE spatial_pair pair_difference(spatial_pair a, spatial_pair b) { return pair_add(a, pair_scale(b, splat(-1))); }

P2_INLINE bool any_lighter(spatial_pair inverse, spatial_pair own) {
    spatial_pair added = pair_difference(inverse, own);
    return any(greater(inverse_sum(&added), zero()));
}

/* A body with a locked axis is made isotropic whatever the load. */
P2_INLINE spatial isotropic_if_locked(spatial own, spatial max_inverse) {
    return spatial_select(greater(vmin(own.linear.x, own.linear.y), zero()), own, max_inverse);
}

P2_INLINE vf swing_of(spatial room, vf inverse_inertia, vec r) {
    return select_or_zero(greater(room.linear.x, zero()), mul(inverse_inertia, length(r)));
}

/* Multiplies each hinge's compliance, between its own and that of isotropic masses. Returns the old over the new. */
static inline vf scale_compliance(const p2_solver_context_t *context, p2_batch_t *batch, vf factor) {
    joint_lanes *j = batch->data;
    spatial_pair own = true_inverse_masses(context, j),
                 max_inverse = {isotropic(own.a, j->r_a), isotropic(own.b, j->r_b)};
    spatial_pair min_inverse = {isotropic_if_locked(own.a, max_inverse.a), isotropic_if_locked(own.b, max_inverse.b)};
    spatial_pair room = pair_difference(max_inverse, min_inverse);
    uint32_t index[LANES];
    store_i(index, read_constraints(context, batch).index);

    vf share = gather(hinge_softening, context->joint_caches, index).softening;
    vf lowest = inverse_sum(&min_inverse), range = inverse_sum(&room), before = mul_add(lowest, range, share);
    vf wanted = mul(sub(vmin(mul(before, factor), splat(P2_HUGE)), lowest), inverse_or_zero(range));
    vm changes = mask_and(greater(range, zero()), greater(vabs(sub(factor, splat(1))), zero()));
    share = vselect(changes, clamp(tidy(wanted), zero(), splat(1)), share);
    float shares[LANES];
    store(shares, share);
    for (uint32_t lanes = lane_bits(changes); lanes; lanes &= lanes - 1)
        context->joint_caches[index[p2_lowest_bit(lanes)]].softening = shares[p2_lowest_bit(lanes)];

    j->bodies.inverse_mass = pair_add(min_inverse, pair_scale(room, share));
    if (any_lighter(j->bodies.inverse_mass, own)) batch->needs |= P2_NEEDS_TRUE_MASSES;
    float h = context->settings->usual_dt / (float)context->settings->substeps;
    vf swing = vmax(swing_of(room.a, own.a.angular, j->r_a), swing_of(room.b, own.b.angular, j->r_b));
    j->load_per_force = select_or_zero(less(share, splat(1)), mul_by(swing, h * h / P2_STIFFNESS));
    return vselect(changes, mul(before, inverse_or_zero(mul_add(lowest, range, share))), splat(1));
}

/* Once a step, with the true masses in place. `kind` is null for bare hinges. */
P2_INLINE void limit_anisotropy(const p2_solver_context_t *context, p2_batch_t *batch, const p2_joint_kind_t *kind) {
    joint_lanes *j = batch->data;
    if (kind && kind->only_pulls) return;
    spatial_pair own = j->bodies.inverse_mass;
    spatial_pair max_inverse = {isotropic(own.a, kind && kind->slides ? vec_add(j->offset, j->r_b) : j->r_a),
                                isotropic(own.b, j->r_b)};
    if (!any_lighter(max_inverse, own)) return;
    batch->needs |= kind ? P2_NEEDS_TRUE_MASSES : P2_NEEDS_LOAD_CHECK;
    if (kind) j->bodies.inverse_mass = max_inverse;
    else scale_compliance(context, batch, splat(1 - context->settings->dt / P2_STIFFENING_TIME));
}

/* After a pass has found the hinges' impulses, and before it applies them. */
P2_INLINE void soften_if_overloaded(const p2_solver_context_t *context, const p2_pass_t *pass, p2_batch_t *batch) {
    joint_lanes *j = batch->data;
    vec load = vec_scale(j->impulse.b.linear, mul_by(j->load_per_force, pass->per_h / pass->weight));
    vm overloaded = greater(dot(load, load), splat(1));
    if (!any(overloaded)) return;
    j->impulse = pair_scale(j->impulse, scale_compliance(context, batch, vselect(overloaded, length(load), splat(1))));
    update_point(j, pass, read_deltas(context->solver_bodies.delta_pose, &j->bodies));
}

#endif
