/* Prints a group's timings side by side. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include "runner/options.h"
#include "runner/timing.h"

enum { MAX_SCENES = 16 };

/* Two scenes of a group, whose times on one engine are compared. */
typedef struct {
    const char *scene, *base;
    double size; /* of the scene over its base, where the time is taken per body */
} scene_ratio;

typedef struct {
    const char *name;
    const scene *scenes;
    const scene_ratio *ratios; /* optional; ends with a row whose scene is null */
    bool has_mean;             /* the scenes are alike enough to average */
    timed_run runs[MAX_SCENES][MAX_ENGINES];
} group;

void print_group(const group *g, const options *o);

#endif
