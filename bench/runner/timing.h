/* Times one scene on one engine. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "scenes/scene.h"

enum { PHASES = 7 };

extern const char *const phase_names[PHASES];

typedef struct {
    bool done, plausible;
    double mean_ms, slowest_ms;
    double peak_bytes;
    double outcome;
    double phase_ms[PHASES]; /* means; libp2d only */
} timing;

typedef struct {
    const scene *scene;
    sim_setup setup;
    timing result; /* of the fastest repetition */
} timed_run;

/* Registers the run with Google Benchmark. It must last until that has finished. */
void schedule(timed_run *run, const char *group);

#endif
