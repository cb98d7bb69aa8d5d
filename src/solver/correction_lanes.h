/* Position correction in lanes: removes the overlap that no load explains, and adds no speed. */
#ifndef P2_SOLVER_CORRECTION_LANES_H
#define P2_SOLVER_CORRECTION_LANES_H

#include "solver/contact_rows_lanes.h"

/* Metres that a load may explain in a body of any size, since sag does not go by size, and correcting sag keeps a pile
 * awake. The figure is found by trial: with half of it, piles of 3 cm boxes take a third longer to sleep, and with
 * twice it, three times as many heaps of slivers stay tangled. */
#define ORDINARY_SAG 0.01f

P2_VIEW_4(crowding_lanes, p2_crowding_t, vf, shares, vf, max_depth, vf, padding, vf, more_padding);

/* How much of the contact's inverse mass is each body's, in the lanes that count. */
P2_INLINE two inverse_mass_shares(const contact_t *c, vm counts) {
    vf a = add(c->bodies.inverse_mass.a.linear.x, c->bodies.inverse_mass.a.linear.y),
       b = add(c->bodies.inverse_mass.b.linear.x, c->bodies.inverse_mass.b.linear.y);
    vf scale = select_or_zero(counts, inverse_or_zero(add(a, b)));
    return (two){mul(a, scale), mul(b, scale)};
}

/* The depth at which the bias makes up for the softness of the present impulses. */
P2_INLINE two sag_of(const contact_t *c, const p2_pass_t *pass, bool has_second) {
    two load = coupled(c, (two){c->first.impulse, c->second.impulse}, has_second);
    two sag = {mul(vmax(load.first, zero()), inverse_or_zero(mul(c->first.mass, neg(c->minus_bias_rate)))), zero()};
    if (has_second)
        sag.second = mul(vmax(load.second, zero()), inverse_or_zero(mul(c->second.mass, neg(c->minus_bias_rate))));
    return (two){mul_by(sag.first, pass->softness), mul_by(sag.second, pass->softness)};
}

P2_INLINE vf allowed_depth(const p2_solver_context_t *context, const contact_t *c) {
    return vmin(splat(context->settings->allowed_penetration), vdiv(splat(P2_ALLOWED_SHARE), c->inverse_thickness));
}

/* No load explains an overlap past the share of a thickness at which a manifold is no longer reused. Thin bodies that
 * are left so deep hook behind each other, and the force that locks them would count as a load. */
P2_INLINE vf max_explained_depth(const p2_solver_context_t *context, const contact_t *c) {
    return vmax(vdiv(splat(P2_MARGIN_SHARE), c->inverse_thickness),
                splat(ORDINARY_SAG * context->settings->units.metre));
}

static void mark_overlap(const p2_solver_context_t *context, p2_batch_t *batch, const pending_t *pending) {
    contact_t *c = batch->data;
    two sag = sag_of(c, &context->pass, batch->needs & P2_NEEDS_SECOND_POINT);
    vf allowed = allowed_depth(context, c), deepest = max_explained_depth(context, c);
    two depth = {vmin(add(allowed, sag.first), deepest), vmin(add(allowed, sag.second), deepest)};
    vf lowest = add(pending->separation.first, depth.first);
    if (batch->needs & P2_NEEDS_SECOND_POINT) lowest = vmin(lowest, add(pending->separation.second, depth.second));
    vm deep = less(lowest, zero());
    c->allowance = (two){vselect(deep, depth.first, splat(P2_HUGE)), depth.second};
    if (any(deep)) batch->needs |= P2_NEEDS_POSITION_CORRECTION;
}

/* Position correction is a Jacobi iteration: all overlaps are measured before any body moves. That is steepest descent
 * of the sum of their squares, and so comes to rest even where not all can be removed. In turn, each contact would
 * answer the last one's move, and a jammed crowd would churn for ever. */
static void measure_overlaps(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    p2_crowding_t *crowding = context->solver_bodies.crowding;
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) {
        if (!(batch->needs & P2_NEEDS_POSITION_CORRECTION)) continue;
        contact_t *c = batch->data;
        two separation = separations_after(c, read_deltas(context->solver_bodies.delta_pose, &c->bodies), true);
        vm is_deep = less(c->allowance.first, splat(P2_HUGE));
        c->excess = (two){select_or_zero(is_deep, add(separation.first, c->allowance.first)),
                          select_or_zero(is_deep, add(separation.second, c->allowance.second))};
        vf depth = neg(vmin(c->excess.first, c->excess.second));
        two shares = inverse_mass_shares(c, greater(depth, zero()));
        crowding_lanes a = fetch_at(crowding_lanes, crowding, c->bodies.a),
                       b = fetch_at(crowding_lanes, crowding, c->bodies.b);
        a.shares = add(a.shares, shares.first), a.max_depth = vmax(depth, a.max_depth);
        b.shares = add(b.shares, shares.second), b.max_depth = vmax(depth, b.max_depth);
        scatter_at(crowding_lanes, crowding, c->bodies.a, a);
        scatter_at(crowding_lanes, crowding, c->bodies.b, b);
    }
}

/* A body's contacts share the rate, so that together they cannot overshoot. At the speed limit all of its points slow
 * down alike, so the limit adds no turn. Both scale only the body's own move, and so leave the place of rest alone. */
P2_INLINE spatial scaled_mobility(const p2_solver_context_t *context, spatial inverse_mass, const uint32_t *body) {
    crowding_lanes crowding = fetch_at(crowding_lanes, context->solver_bodies.crowding, body);
    vf share = vmin(vdiv(splat(context->settings->correction_rate), vmax(crowding.shares, splat(1))),
                    vdiv(splat(context->settings->max_correction), vmax(crowding.max_depth, splat(1e-20f))));
    return (spatial){vec_scale(inverse_mass.linear, share), mul(inverse_mass.angular, share)};
}

static void correct_positions(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    p2_padded_t *delta_pose = context->solver_bodies.delta_pose;
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) {
        if (!(batch->needs & P2_NEEDS_POSITION_CORRECTION)) continue;
        const contact_t *c = batch->data;
        spatial_pair mobility = {scaled_mobility(context, c->bodies.inverse_mass.a, c->bodies.a),
                                 scaled_mobility(context, c->bodies.inverse_mass.b, c->bodies.b)};
        two surplus = {mul(c->first.mass, c->excess.first), mul(c->second.mass, c->excess.second)};
        spatial_pair shift = impulse_of(c, solve_block(c, (two){zero(), zero()}, surplus), zero(), true);
        write_deltas(delta_pose, &c->bodies, apply_impulse(read_deltas(delta_pose, &c->bodies), &mobility, shift));
    }
}

#endif
