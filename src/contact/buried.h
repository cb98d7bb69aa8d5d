/* The way out for a dynamic part that is deep in a solid of many parts. `side` is the solid's. */
#ifndef P2_CONTACT_BURIED_H
#define P2_CONTACT_BURIED_H

#include "contact/neighbors.h"

/* If the other side's middle is in this part, makes the fit lead to the solid's nearest surface. */
void p2_lead_out(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side, p2_fit_t *fit);
/* Whether a contact at this witness pushes the other side away from the surface that its middle is nearest. */
bool p2_is_on_far_surface(const p2_placed_pair_t *pair, const p2_surface_t surfaces[2], uint32_t side, p2_witness_t on);

#endif
