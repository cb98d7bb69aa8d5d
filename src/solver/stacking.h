/* How an island's bodies lie on each other, for the choice of solver. */
#ifndef P2_SOLVER_STACKING_H
#define P2_SOLVER_STACKING_H

#include "field/fields.h"
#include "solver/choice.h"

#define P2_UPRIGHT 0.9f /* the least cosine between gravity and a normal in a stack: 26 degrees */

/* At the island's first body. */
P2_INLINE p2_vec2_t p2_island_gravity(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    return p2_gravity_at(input->settings, island->bodies.at[0]);
}

P2_INLINE p2_vec2_t p2_island_down(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    return p2_direction(p2_island_gravity(input, island), p2_vec2(0, 0));
}

P2_INLINE bool p2_is_stacked(const p2_constraint_t *c, const p2_contact_manifold_t *manifold, p2_vec2_t down) {
    return p2_both_dynamic(c) && manifold->span != 0 && fabsf(p2_dot(manifold->normal, down)) >= P2_UPRIGHT;
}

P2_INLINE const p2_contact_manifold_t *p2_staged_manifold(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_collide_job_t *job = input->contacts;
    return p2_manifold_at(job, job->manifold_of[c->index]);
}

#endif
