/* Whether an island needs the direct solver for a blow, which lanes would partly give back. */
#ifndef P2_SOLVER_STRUCK_H
#define P2_SOLVER_STRUCK_H

#include "solver/choice.h"

/* Whether a blow is about to land on a body at rest, hard enough that what lanes would give back counts as a
 * bounce, or on several faces of one body. */
bool p2_is_struck(const p2_choice_input_t *input, const p2_island_graph_t *island);

P2_INLINE bool p2_have_same_sides(const p2_constraint_t *a, const p2_constraint_t *b) {
    return a->body_a == b->body_a && a->body_b == b->body_b;
}

/* Whether it is a face that closes within the step, at a speed that counts as a blow. Lanes solve the two points of one
 * contact together, but take two contacts in turn, and the body comes away spinning. */
bool p2_is_flat_blow(const p2_choice_input_t *input, const p2_constraint_t *c);

#endif
