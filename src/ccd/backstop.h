/* The solver's contacts are soft, and a pile or a press can overpower them. After the solve, no body that was squeezed
 * or flung has the middle of a shape past a static, kinematic or much heavier surface: it is put back in front, where
 * its contact pushes the right way. */
#ifndef P2_CCD_BACKSTOP_H
#define P2_CCD_BACKSTOP_H

#include "ccd/continuous.h"

typedef struct {
    const p2_pair_rules_t *rules; /* of which no callback is asked */
    const p2_awake_bodies_t *awake;
    const p2_continuous_t *continuous;
    const p2_motion_t *motion;
    float dt;
    p2_constraints_t contacts; /* the graph's */
    const uint32_t *manifold_of;
    const p2_bits_t *broken; /* shapes that gave way in this step; it has no words if none can */
    /* Empty sets of bodies: for those that may have left their paths, that are clear of a large one, and that are put
     * back. */
    p2_bits_t strays, cleared, moved;
} p2_backstop_t;

/* Changes the poses and velocities of those that it puts back, and marks their pairs as stale. Returns how many bodies
 * it looked at. */
uint32_t p2_hold_back(p2_backstop_t *backstop, p2_bodies_t *bodies, p2_contacts_t *contacts);

#endif
