#include "core/pacer.h"

/* A round begins with a short trial of each way, the favourite first. The rest of it goes to the winner. */
enum { TRIAL_STEPS = 3, ALL_TRIALS = TRIAL_STEPS * P2_SHARING_WAYS, ROUND_STEPS = 96 };

p2_sharing_t p2_pacer_choice(const p2_pacer_t *pacer) {
    uint32_t trial = pacer->step < ALL_TRIALS ? pacer->step / TRIAL_STEPS : 0;
    return (p2_sharing_t)((pacer->favorite + trial) % P2_SHARING_WAYS);
}

void p2_pacer_record(p2_pacer_t *pacer, float cost) {
    float *least = &pacer->costs[p2_pacer_choice(pacer)];
    if (pacer->step < ALL_TRIALS) *least = pacer->step % TRIAL_STEPS ? p2_min(*least, cost) : cost;
    pacer->step = (pacer->step + 1) % ROUND_STEPS;
    for (uint32_t way = 0; pacer->step == ALL_TRIALS && way < P2_SHARING_WAYS; way++)
        if (pacer->costs[way] < pacer->costs[pacer->favorite]) pacer->favorite = way;
}
