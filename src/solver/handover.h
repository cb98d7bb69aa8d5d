/* A lane constraint's warm start is a spring that is already compressed. The direct solver's forces have no sag behind
 * them, and after a blow, or in a frame that is braced against itself, may be thousands of times what lanes would bear.
 * Taken over as they are, they would release that spring's energy. */
#ifndef P2_SOLVER_HANDOVER_H
#define P2_SOLVER_HANDOVER_H

#include "solver/context.h"

/* Once the bodies are loaded. Where a side was with the direct solver, cuts the warm start to what the depth explains,
 * and P2_MAX_SAG more. */
void p2_limit_warm_starts(const p2_solver_context_t *context, uint32_t moving_count, const p2_batches_t *contacts,
                          const p2_batches_t *joints);

#endif
