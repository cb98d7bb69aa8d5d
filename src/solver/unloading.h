/* A pile in lanes is elastic: the force that has stopped a heavy body stays in the warm start, and would throw it back.
 * Between rigid bodies that force ends as the body stops. So it is taken out of the force chain that carries it, as in
 * shock propagation (Guendelman, Bridson and Fedkiw, 2003), and position correction removes the overlap that is left.
 * The same goes for the force that held up a heavy load which has gone, and for any blow on a stack. Only warm starts
 * change, and only downward, so momentum is kept and no energy is added. */
#ifndef P2_SOLVER_UNLOADING_H
#define P2_SOLVER_UNLOADING_H

#include "sleep/islands.h"
#include "solver/mass_scaling.h"

/* Once the constraints are prepared. If it returns true, it has changed manifolds and has used the contacts' batches as
 * scratch, so they must be prepared again. `islands` may be null. */
bool p2_unload_force_chains(const p2_mass_scaling_t *group, const p2_batches_t *contacts,
                            const p2_awake_bodies_t *awake, const p2_islands_t *islands);
/* Once the bodies are stored: sets P2_WAS_CRUSHED, so that the next step looks whether the load has gone. */
void p2_mark_crushed_bodies(const p2_mass_scaling_t *group, const p2_batches_t *contacts);

#endif
