#include "step/timer.h"

#define SHORT_STEP_MS 0.025f /* a hundred times what timing the phases takes */
enum { TIMING_PERIOD = 16 }; /* short steps between timed ones; a longer period leaves the shares staler */

float p2_read_lap(p2_step_timer_t *timer) {
    uint64_t now = p2_nanoseconds(), start = timer->lap_start;
    timer->lap_start = now;
    return (float)(int64_t)(now - start) * 1e-6f;
}

void p2_lap(p2_step_timer_t *timer, p2_stats_t *stats, float *phase_ms) {
    if (!timer->times_phases) return;
    float ms = p2_read_lap(timer);
    *phase_ms += ms, stats->step_ms += ms;
}

/* Reading the clock after each phase would be a tenth of a step of a few bodies. */
bool p2_is_worth_timing(const p2_world_t *world) {
    float last = world->stats.step_ms;
    return !(last > 0 && last < SHORT_STEP_MS) || world->clock.step_count % TIMING_PERIOD == 0;
}

void p2_share_out_time(p2_stats_t *stats, float ms, const p2_stats_t *last) {
    float scale = ms / last->step_ms;
    stats->step_ms = ms, stats->pairs_ms = scale * last->pairs_ms, stats->collide_ms = scale * last->collide_ms;
    stats->plan_ms = scale * last->plan_ms, stats->solve_ms = scale * last->solve_ms;
    stats->sweep_ms = scale * last->sweep_ms, stats->events_ms = scale * last->events_ms;
    stats->bounds_ms = scale * last->bounds_ms;
}
