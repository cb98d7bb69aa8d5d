#include "runner/timing.h"

#include "runner/shim.h"
#include "sim/native.h"

#include <math.h>
#include <stdio.h>

const char *const phase_names[PHASES] = {"pairs", "collide", "plan", "solve", "sweep", "events", "bounds"};

static bool has_phases(const timed_run *run) { return run->setup.engine == &p2d_engine && !run->scene->no_step; }

static void add_phases(timing *t, const sim *s, int steps) {
    p2_stats_t stats = native_stats(s);
    const float ms[PHASES] = {stats.pairs_ms, stats.collide_ms, stats.plan_ms,  stats.solve_ms,
                              stats.sweep_ms, stats.events_ms,  stats.bounds_ms};
    for (int i = 0; i < PHASES; i++) t->phase_ms[i] += (double)ms[i] / steps;
}

static double time_step(const scene *c, sim *s, int step) {
    double start = shim_now();
    if (c->before_step) c->before_step(s, step);
    if (!c->no_step) sim_step(s);
    return shim_now() - start;
}

static timing time_scene(struct shim_state *state, const timed_run *run) {
    const scene *c = run->scene;
    restart_uniform();
    sim *s = sim_create(run->setup, c->world);
    c->build(s);
    sim_step(s); /* the first step builds every cache, and is left out */

    timing t = {.done = true};
    for (int step = 0; shim_next(state); step++) {
        double ms = time_step(c, s, step);
        shim_set_time(state, ms);
        t.mean_ms += ms / c->steps;
        t.slowest_ms = fmax(t.slowest_ms, ms);
        t.peak_bytes = fmax(t.peak_bytes, sim_bytes(s));
        if (has_phases(run)) add_phases(&t, s, c->steps);
    }
    t.outcome = c->outcome(s);
    t.plausible = c->low <= t.outcome && t.outcome <= c->high;
    sim_destroy(s);
    return t;
}

static void repeat(struct shim_state *state, void *context) {
    timed_run *run = context;
    timing t = time_scene(state, run);
    if (!run->result.done || t.mean_ms < run->result.mean_ms) run->result = t;

    shim_set_counter(state, "slowest_ms", t.slowest_ms);
    shim_set_counter(state, "peak_bytes", t.peak_bytes);
    shim_set_counter(state, "outcome", t.outcome);
    shim_set_counter(state, "plausible", t.plausible);
    /* Even where they are all 0: the CSV reporter aborts at a counter that the first run lacked. */
    for (int i = 0; i < PHASES; i++) shim_set_counter(state, phase_names[i], t.phase_ms[i]);
}

void schedule(timed_run *run, const char *group) {
    char name[96];
    (void)snprintf(name, sizeof name, "%s/%s/%s", group, run->scene->name, run->setup.engine->name);
    shim_register(name, run->scene->steps, repeat, run);
}
