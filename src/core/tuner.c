#include "core/tuner.h"

/* A round is a run of steps in the best mode so far, and then a trial of each mode, the best first. */
enum {
    TRIAL_STEPS = 3, /* the fastest counts: with fewer one interruption decides, and more linger in a slow mode */
    ALL_TRIALS = TRIAL_STEPS * P2_SHARING_MODES,
    /* Steps. A shorter run spends more time on trials, and a longer one notices a change later. Sharing everything is
     * usually right, and so gets the long one. */
    SHORT_RUN = 48,
    LONG_RUN = 384
};

/* The factor by which a mode must beat sharing everything. Lower follows timing noise, and higher forgoes a gain. */
#define NOISE_MARGIN 1.06f

p2_sharing_t p2_tuner_choice(const p2_tuner_t *tuner) {
    uint32_t trial = tuner->step > SHORT_RUN ? (uint32_t)(tuner->step - SHORT_RUN) / TRIAL_STEPS : 0;
    return (p2_sharing_t)((tuner->best + trial) % P2_SHARING_MODES);
}

void p2_tuner_record(p2_tuner_t *tuner, float cost) {
    p2_sharing_t mode = p2_tuner_choice(tuner);
    int32_t trial_step = tuner->step++ - SHORT_RUN;
    if (trial_step < 0) return;
    cost *= mode == P2_SHARE_ALL ? 1 : NOISE_MARGIN;
    tuner->costs[mode] = trial_step % TRIAL_STEPS ? p2_min(tuner->costs[mode], cost) : cost;
    if (trial_step + 1 < ALL_TRIALS) return;
    for (uint32_t other = 0; other < P2_SHARING_MODES; other++)
        if (tuner->costs[other] < tuner->costs[tuner->best]) tuner->best = other;
    tuner->step = tuner->best == P2_SHARE_ALL ? SHORT_RUN - LONG_RUN : 0;
}
