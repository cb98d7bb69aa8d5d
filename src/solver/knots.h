/* Mass scaling for nets. A knot turns only as its joints let it. If it is tiny beside their arms, it is lent the
 * rotational inertia of a body that reaches them, and they need no softening. */
#ifndef P2_SOLVER_KNOTS_H
#define P2_SOLVER_KNOTS_H

#include "solver/mass_scaling.h"

/* Once the bodies' joints are counted. Returns whether any knot has changed. */
bool p2_scale_knots(const p2_mass_scaling_t *scaling, const p2_batches_t *joints);

#endif
