/* A face that rocks on a circle. Their point of contact travels by the radius times the turn, so one that is held still
 * for a step lags. The torque that rights the body then comes late, and feeds the rocking. */
#ifndef P2_CONTACT_ROCKING_H
#define P2_CONTACT_ROCKING_H

#include "contact/collide.h"

/* Where a face touches, gives the new manifold of a P2_PAIR_ROCKS pair two points, about the path of the true one. */
void p2_widen_for_rocking(const p2_collide_job_t *job, const p2_pair_t *pair, p2_contact_manifold_t *manifold);

#endif
