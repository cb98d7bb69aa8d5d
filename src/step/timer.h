/* Timing a step's phases, for the statistics. */
#ifndef P2_STEP_TIMER_H
#define P2_STEP_TIMER_H

#include "core/os.h"
#include "world/world.h"

typedef struct {
    bool times_phases;
    uint64_t lap_start; /* nanoseconds */
} p2_step_timer_t;

/* Returns the milliseconds since the last lap, and starts the next. */
float p2_read_lap(p2_step_timer_t *timer);
/* Adds a lap to the phase and to the whole step, if phases are timed. */
void p2_lap(p2_step_timer_t *timer, p2_stats_t *stats, float *phase_ms);
bool p2_is_worth_timing(const p2_world_t *world);
/* For a step whose phases were not timed: they keep the shares that they last had. */
void p2_share_out_time(p2_stats_t *stats, float ms, const p2_stats_t *last);

#endif
