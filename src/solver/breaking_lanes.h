/* Shapes that give way, in lanes: a contact's impulse is capped at what is left of its limit, and is nothing after
 * that. */
#ifndef P2_SOLVER_BREAKING_LANES_H
#define P2_SOLVER_BREAKING_LANES_H

#include "solver/contact_rows_lanes.h"

P2_VIEW_4(blow_lanes, p2_blow_t, vf, limit, vf, earlier, vf, present, vf, gave_way);

P2_INLINE bool any_breakable(const p2_solver_context_t *context, const uint32_t *manifold) {
    return context->blows && any(greater(gather(blow_lanes, context->blows, manifold).limit, zero()));
}

typedef enum { NEW_SUBSTEP, SAME_SUBSTEP, BOUNCE } blow_kind_t;

/* The share of this impulse that the contact can give. Each pass replaces the sub-step's impulse, and a bounce adds to
 * the last one's. */
static vf share_before_break(const p2_solver_context_t *context, const p2_batch_t *batch, vf impulse,
                             blow_kind_t kind) {
    contact_t *c = batch->data;
    uint32_t manifold[LANES];
    store_i(manifold, read_constraints(context, batch).index);
    blow_lanes blow = gather(blow_lanes, context->blows, manifold);
    if (kind == NEW_SUBSTEP) {
        vm is_gone = greater(blow.gave_way, zero());
        float fading = p2_blow_fading(context->pass.h * context->pass.weight);
        blow.earlier = vselect(is_gone, blow.limit, add(mul_by(blow.earlier, fading), blow.present));
        /* So that no overlap is corrected. */
        c->first.separation = vselect(is_gone, splat(FAR_APART), c->first.separation);
        c->second.separation = vselect(is_gone, splat(FAR_APART), c->second.separation);
    }
    vf held = kind == BOUNCE ? blow.present : zero(), room = vmax(sub(blow.limit, add(blow.earlier, held)), zero());
    vm gives = mask_and(greater(blow.limit, zero()), greater(impulse, room));
    blow.present = add(held, vselect(gives, room, impulse));
    blow.gave_way = vselect(gives, splat(1), blow.gave_way);
    scatter(blow_lanes, context->blows, manifold, blow);
    return vselect(gives, vdiv(room, vmax(impulse, splat(1e-30f))), splat(1));
}

/* After a pass has chosen its impulses. */
static void cap_impulses(const p2_solver_context_t *context, const p2_batch_t *batch, pending_t *pending) {
    contact_t *c = batch->data;
    vf sum = add(c->first.impulse, c->second.impulse);
    vf share = share_before_break(context, batch, sum, context->pass.repeats ? SAME_SUBSTEP : NEW_SUBSTEP);
    vf cut = sub(splat(1), share);
    pending->change.first = mul_sub(pending->change.first, cut, c->first.impulse);
    if (batch->needs & P2_NEEDS_SECOND_POINT)
        pending->change.second = mul_sub(pending->change.second, cut, c->second.impulse);
    pending->friction_change = mul_sub(pending->friction_change, cut, c->friction_impulse);
    c->total_impulse = mul_sub(c->total_impulse, cut, sum);
    c->first.impulse = mul(c->first.impulse, share), c->second.impulse = mul(c->second.impulse, share);
    c->friction_impulse = mul(c->friction_impulse, share);
}

#endif
