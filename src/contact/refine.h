/* What only some fresh manifolds need: the rules of contact/placed.h, conveyors and rolling resistance. These change
 * the job's manifolds and `manifold_of`. */
#ifndef P2_CONTACT_REFINE_H
#define P2_CONTACT_REFINE_H

#include "contact/collide.h"

/* Of the pair at `index`. All the pairs of its side a are among those from `begin` to `end`. */
void p2_refine_contact(const p2_collide_job_t *job, uint32_t index, uint32_t begin, uint32_t end);
/* A part that the pre-solve callback might disable hides no other. Once that has been asked, this looks for ghost
 * collisions again. */
void p2_refine_after_pre_solve(const p2_collide_job_t *job, uint32_t begin, uint32_t end);

#endif
