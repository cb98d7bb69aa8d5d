/* What the contact and joint kernels both do with a batch. */
#ifndef P2_SOLVER_BATCH_LANES_H
#define P2_SOLVER_BATCH_LANES_H

#include "body/jacobian_lanes.h"
#include "solver/context.h"

P2_VIEW_3(constraint_lanes, p2_constraint_t, vi, body_a, vi, body_b, vi, index);

/* Each stage of a constraint waits on the last, so a few batches of a colour go through each stage together. Fewer
 * leave the processor waiting, and more crowd its first cache. */
enum { INTERLEAVED = 6 };

P2_INLINE uint32_t count_interleaved(const p2_solver_context_t *context, uint32_t first, uint32_t end) {
    return p2_min_u(p2_min_u(p2_context_batches(context)[first].color_end - context->first, end) - first, INTERLEAVED);
}

P2_INLINE constraint_lanes read_constraints(const p2_solver_context_t *context, const p2_batch_t *batch) {
    if (batch->end - batch->first == LANES)
        return gather_run(constraint_lanes, context->batches->constraints + batch->first);
    uint32_t index[LANES];
    count_from(index, batch->first, batch->end);
    return gather(constraint_lanes, context->batches->constraints, index);
}

enum { PREFETCH_AHEAD = 24 }; /* constraints: over one batch of the widest lanes */

/* Prefetches for a later batch. The manifolds or joints of one colour lie too far apart for the hardware to predict. */
P2_INLINE void prefetch_records(const p2_solver_context_t *context, const p2_batch_t *batch, const void *records,
                                size_t size) {
    const uint32_t ahead = PREFETCH_AHEAD, end = p2_min_u(batch->end + ahead, context->batches->count);
    for (uint32_t i = batch->first + ahead; i < end; i++) {
        const char *record = (const char *)records + context->batches->constraints[i].index * size;
        P2_PREFETCH(record), P2_PREFETCH(record + size - 1);
        if (size > 2 * (size_t)P2_CACHE_LINE) P2_PREFETCH(record + size / 2);
    }
}

P2_INLINE vi solver_body_offsets(vi index) {
    _Static_assert(sizeof(p2_padded_t) == 1 << 4, "four doublings");
    index = add_i(index, index), index = add_i(index, index), index = add_i(index, index);
    return add_i(index, index);
}

/* Returns the inverse thickness of the thinner dynamic body. */
P2_INLINE vf load_body_pair(const p2_solver_context_t *context, constraint_lanes constraints, body_pair *bodies) {
    store_i(bodies->a, solver_body_offsets(constraints.body_a)),
        store_i(bodies->b, solver_body_offsets(constraints.body_b));
    inverse_mass_lanes a = fetch_at(inverse_mass_lanes, context->solver_bodies.inverse_mass, bodies->a);
    inverse_mass_lanes b = fetch_at(inverse_mass_lanes, context->solver_bodies.inverse_mass, bodies->b);
    bodies->inverse_mass = (spatial_pair){a.value, b.value};
    return vmax(vmax(a.inverse_thickness, b.inverse_thickness), splat(1e-12f));
}

/* What a pass leaves unsolved at a body grows as the square of the count of constraints that pull it about. Past
 * `stable_count`, the bias is weakened to match, or it would overshoot. */
P2_INLINE vf bias_scale_for(vf count, float stable_count) {
    count = vmax(count, splat(stable_count));
    return vdiv(splat(stable_count * stable_count), mul(count, count));
}

P2_INLINE vf blended(vf old, vf now, float share) { return mul_add(old, sub(now, old), splat(share)); }

/* For what outlives the step: never denormal, minus zero, infinite or NaN. */
P2_INLINE vf tidy(vf a) { return clamp_abs(snapped(a), splat(P2_HUGE)); }
P2_INLINE vec vec_tidy(vec a) { return (vec){tidy(a.x), tidy(a.y)}; }

#endif
