/* Workloads that are timed. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "sim/parts.h"

typedef struct {
    const char *name;
    sim_def world;
    int steps;
    void (*build)(sim *s);
    void (*before_step)(sim *s, int step); /* optional, and timed */
    /* A time counts only if this figure ends within [low, high]: a fast wrong answer is no result. */
    double (*outcome)(const sim *s);
    double low, high;
    unsigned needs; /* CAN_* */
    bool no_step;   /* `before_step` alone is timed, and the world stands still */
} scene;

/* Each table ends with a row whose name is null. */
extern const scene game_scenes[], hard_scenes[], cliff_scenes[], machine_scenes[], scaling_scenes[], feature_scenes[],
    call_scenes[];

#endif
