#include "core/pacer.h"

/* A round is a stretch with the favourite, and then a short trial of each way, the favourite first. Sharing everything
 * is usually right, and timing is noisy: so that way gets long stretches, and the benefit of the doubt. */
enum { TRIAL_STEPS = 3, ALL_TRIALS = TRIAL_STEPS * P2_SHARING_WAYS, SHORT_STRETCH = 48, LONG_STRETCH = 384 };
#define DOUBT 1.06f

p2_sharing_t p2_pacer_choice(const p2_pacer_t *pacer) {
    uint32_t trial = pacer->step > SHORT_STRETCH ? (uint32_t)(pacer->step - SHORT_STRETCH) / TRIAL_STEPS : 0;
    return (p2_sharing_t)((pacer->favorite + trial) % P2_SHARING_WAYS);
}

void p2_pacer_record(p2_pacer_t *pacer, float cost) {
    p2_sharing_t way = p2_pacer_choice(pacer);
    int32_t trial_step = pacer->step++ - SHORT_STRETCH;
    if (trial_step < 0) return;
    cost *= way == P2_SHARE_ALL ? 1 : DOUBT;
    pacer->costs[way] = trial_step % TRIAL_STEPS ? p2_min(pacer->costs[way], cost) : cost;
    if (trial_step + 1 < ALL_TRIALS) return;
    for (uint32_t other = 0; other < P2_SHARING_WAYS; other++)
        if (pacer->costs[other] < pacer->costs[pacer->favorite]) pacer->favorite = other;
    pacer->step = pacer->favorite == P2_SHARE_ALL ? SHORT_STRETCH - LONG_STRETCH : 0;
}
