/* What a solve did to the awake bodies, beyond what their records say: for continuous collision and faults. */
#ifndef P2_BODY_MOTION_H
#define P2_BODY_MOTION_H

#include "body/store.h"

/* Of a body's thickness: the depth in a wall from which the backstop looks at it, a fifth of the way to its middle. */
#define P2_SQUEEZED 0.1f

/* A body has one note at most. */
enum {
    P2_NOTE_MAY_TUNNEL = 1, /* it left its predicted path, so its speculative contacts may not have held it */
    P2_NOTE_NOT_FINITE = 2, /* these two are faults: it was put back where it began */
    P2_NOTE_OUT_OF_RANGE = 4
};

typedef struct {
    p2_indices_t bodies; /* the awake ones, in the solver's order */
    uint8_t *notes;      /* beside them, and padded with zeros to a multiple of 8 */
} p2_motion_t;

/* Whether any body has one of these notes. */
bool p2_any_noted(const p2_motion_t *motion, uint8_t notes);
/* Adds the bodies that have one of them. */
void p2_collect_noted(const p2_motion_t *motion, uint8_t notes, p2_bits_t *bodies);

#endif
