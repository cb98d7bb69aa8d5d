/* The blow that a contact gives to a shape which may break, as the solvers count it through a step. An impact may fall
 * in two sub-steps, so the last counts in full. Earlier ones fade over P2_BREAK_TIME, as a joint's load does. */
#ifndef P2_CONTACT_BLOW_H
#define P2_CONTACT_BLOW_H

#include "contact/store.h"

#include <p2d/joint.h>

/* Kernels read the first four through a view. All zero where neither side can break. */
typedef struct {
    float limit;             /* the weaker side's `break_impulse` */
    float earlier, present;  /* impulses: before this sub-step, and in it */
    float gave_way;          /* 1 or 0 */
    uint32_t shape, striker; /* that side, and the other's body */
} p2_blow_t;

/* The blow as a step begins. The warm start stands for the last sub-step's impulse. */
p2_blow_t p2_begin_blow(const p2_shapes_t *shapes, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                        float h);

/* Whether this side gave way. Two sides of equal strength both do. */
P2_INLINE bool p2_gave_way(const p2_shapes_t *shapes, uint32_t shape, const p2_blow_t *blow) {
    return blow->gave_way > 0 && shapes->all.at[shape].break_impulse == blow->limit;
}

/* The share of an earlier impulse that still counts after this time. */
P2_INLINE float p2_blow_fading(float seconds) { return p2_max(1 - seconds / (float)P2_BREAK_TIME, 0); }

#endif
