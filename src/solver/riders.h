/* A joint that begins a step open, as when a game winds in a rope, is closed by moving its patch with no velocity. The
 * lanes would not see that, and the patch would rise through the heap that it holds. So each body of the heap is moved
 * as what holds it up was, by the mean that its supports' forces weigh. */
#ifndef P2_SOLVER_RIDERS_H
#define P2_SOLVER_RIDERS_H

#include "solver/direct.h"

/* Before the patch's position correction. The group has `count` bodies. */
void p2_note_places(const p2_solver_context_t *context, uint32_t count);
/* After it. */
void p2_carry_riders(const p2_solver_context_t *context, uint32_t count, const p2_direct_input_t *direct,
                     const p2_batches_t *contacts);

#endif
