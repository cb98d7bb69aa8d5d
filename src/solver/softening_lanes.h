/* Softens the joints of bodies whose effective mass is anisotropic; see P2_MAX_ANISOTROPY. Their rows are solved as if
 * such a body were lighter than it is, which under-relaxes them, as mass splitting does. */
#ifndef P2_SOLVER_SOFTENING_LANES_H
#define P2_SOLVER_SOFTENING_LANES_H

#include "joint/rows_lanes.h"
#include "solver/batch_lanes.h"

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

P2_INLINE vf vec_sum(vec a) { return add(a.x, a.y); }

/* Once a step, with the true masses in place. `kind` is null for bare hinges. */
P2_INLINE void limit_anisotropy(p2_batch_t *batch, const p2_joint_kind_t *kind) {
    joint_lanes *j = batch->data;
    if (kind && kind->only_pulls) return;
    spatial_pair own = j->bodies.inverse_mass;
    spatial_pair max_inverse = {isotropic(own.a, kind && kind->slides ? vec_add(j->offset, j->r_b) : j->r_a),
                                isotropic(own.b, j->r_b)};
    vf added =
        add(vec_sum(vec_sub(max_inverse.a.linear, own.a.linear)), vec_sum(vec_sub(max_inverse.b.linear, own.b.linear)));
    if (any(greater(added, zero()))) batch->needs |= P2_NEEDS_TRUE_MASSES;
    j->bodies.inverse_mass = max_inverse;
}

#endif
