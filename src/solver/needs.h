/* Whether an island needs the direct solver for what it bears. */
#ifndef P2_SOLVER_NEEDS_H
#define P2_SOLVER_NEEDS_H

#include "solver/choice.h"

/* The forces in a heap that `tumbles` are those of passing knocks, and say nothing of its load. Test `arena->failed`
 * afterwards. */
bool p2_needs_direct_solver(const p2_choice_input_t *input, const p2_island_graph_t *island, bool tumbles,
                            p2_arena_t *arena);

/* Whether a force that is applied to either side could sink the contact in lanes. */
bool p2_is_pressed(const p2_choice_input_t *input, const p2_constraint_t *c);

/* Whether side a is a turning circle that is off its body's centre of mass by over 1% of its radius. Less would send
 * balls to the direct solver for a rounding error, and more would leave some rocking. */
P2_INLINE bool p2_rolls_off_center(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_collider_t *collider = p2_collider_at(input->scene, pair->a);
    if (collider->count != 1) return false;
    const p2_body_t *body = p2_body_at(input->scene, pair->body_a);
    return body->angular_velocity != 0 && p2_norm(p2_sub(*p2_collider_points(input->scene->shapes, collider),
                                                         body->local_center)) > 0.01f * collider->radius;
}
/* Whether two bodies that press on each other turn as one, as a crate does with a space station. A lane contact keeps
 * its normal for a step, and so would brake them. That shows only in an island that touches nothing fixed. */
bool p2_turns_under_load(const p2_choice_input_t *input, const p2_constraint_t *c);

#endif
