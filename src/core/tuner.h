/* Chooses how much of a step to share among threads. Where cores are far apart, passing data between them can cost
 * more than it saves, and only timing can tell. The choice never changes a result. */
#ifndef P2_CORE_TUNER_H
#define P2_CORE_TUNER_H

#include "core/common.h"

/* The solver's passes are the first to stop paying, as threads meet after each colour of a large group. */
typedef enum { P2_SHARE_ALL, P2_SHARE_ALL_BUT_SOLVER, P2_SHARE_NOTHING, P2_SHARING_MODES } p2_sharing_t;

/* Starts as all zero. */
typedef struct {
    int32_t step; /* within a round; a long one starts below zero */
    uint32_t best;
    float costs[P2_SHARING_MODES]; /* the least in this round */
} p2_tuner_t;

p2_sharing_t p2_tuner_choice(const p2_tuner_t *tuner);
/* What the step with that choice cost, for each unit of work. */
void p2_tuner_record(p2_tuner_t *tuner, float cost);

#endif
