#include "runner/tables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const timing *result_of(const group *g, int row, int column) { return &g->runs[row][column].result; }

static bool column_ran(const group *g, int column) {
    for (int row = 0; g->scenes[row].name; row++)
        if (result_of(g, row, column)->done) return true;
    return false;
}

static void print_cell(const timing *t) {
    if (!t->done) {
        printf(" | %11s %8s %6s", "-", "-", "-");
        return;
    }
    printf(" | %11.4g%c%8.3g", t->mean_ms, t->plausible ? ' ' : '*', t->slowest_ms);
    if (t->peak_bytes > 0) printf(" %6.1f", t->peak_bytes / (1024 * 1024));
    else printf(" %6s", "-");
}

/* How many times as long as the first engine this one took, or 0 where there is no fair answer. */
static double speedup(const group *g, int row, int column) {
    const timing *ours = result_of(g, row, 0);
    const timing *theirs = result_of(g, row, column);
    return ours->plausible && theirs->done ? theirs->mean_ms / ours->mean_ms : 0;
}

static void print_times(const group *g, const options *o) {
    printf("\n%-15s", g->name);
    for (int column = 0; column < o->engine_count; column++)
        if (column_ran(g, column))
            printf(" | %8s ms %8s %6s%s", o->engines[column]->name, "slowest", "MiB", column ? "    ratio" : "");
    for (int row = 0; g->scenes[row].name; row++) {
        if (!result_of(g, row, 0)->done) continue;
        printf("\n%-15s", g->scenes[row].name);
        for (int column = 0; column < o->engine_count; column++) {
            if (!column_ran(g, column)) continue;
            print_cell(result_of(g, row, column));
            if (speedup(g, row, column) > 0 && column) printf(" %7.2fx", speedup(g, row, column));
            else if (column) printf(" %8s", "-");
        }
    }
    puts("");
}

static void print_implausible(const group *g, const options *o, int column) {
    for (int row = 0; g->scenes[row].name; row++) {
        const scene *c = &g->scenes[row];
        const timing *t = result_of(g, row, column);
        if (!t->done || t->plausible) continue;
        printf("* %s on %s ended at %g, outside [%g, %g]\n", c->name, o->engines[column]->name, t->outcome, c->low,
               c->high);
    }
}

static void print_mean(const group *g, const options *o, int column) {
    double log_speedups = 0;
    double log_memory = 0;
    int count = 0;
    int worst = 0;
    for (int row = 0; g->scenes[row].name; row++) {
        if (speedup(g, row, column) == 0) continue;
        log_speedups += log(speedup(g, row, column));
        log_memory += log(result_of(g, row, 0)->peak_bytes / result_of(g, row, column)->peak_bytes);
        if (count++ == 0 || speedup(g, row, column) < speedup(g, worst, column)) worst = row;
    }
    if (count < 2) return;
    printf("%s against %s in %d scenes: geometric mean %.2fx, worst %.2fx (%s)", o->engines[0]->name,
           o->engines[column]->name, count, exp(log_speedups / count), speedup(g, worst, column),
           g->scenes[worst].name);
    if (isfinite(log_memory)) printf(", memory %.2f", exp(log_memory / count));
    puts("");
}

static const timing *result_named(const group *g, const char *name, int column) {
    int row = 0;
    while (strcmp(g->scenes[row].name, name) != 0) row++;
    return result_of(g, row, column);
}

static void print_ratio(const group *g, const options *o, const scene_ratio *r) {
    if (!result_named(g, r->scene, 0)->done || !result_named(g, r->base, 0)->done) return;
    printf("%s over %s%s:", r->scene, r->base, r->size == 1 ? "" : ", per body");
    for (int column = 0; column < o->engine_count; column++) {
        const timing *t = result_named(g, r->scene, column);
        const timing *base = result_named(g, r->base, column);
        if (t->done && base->done) printf("  %s %.3g", o->engines[column]->name, t->mean_ms / base->mean_ms / r->size);
    }
    puts("");
}

static void print_phases(const group *g, int column) {
    printf("\n%-15s", "p2d ms in");
    for (int i = 0; i < PHASES; i++) printf(" %8s", phase_names[i]);
    for (int row = 0; g->scenes[row].name; row++) {
        const timing *t = result_of(g, row, column);
        if (!t->done || g->scenes[row].no_step) continue;
        printf("\n%-15s", g->scenes[row].name);
        for (int i = 0; i < PHASES; i++) printf(" %8.4f", t->phase_ms[i]);
    }
    puts("");
}

void print_group(const group *g, const options *o) {
    if (!column_ran(g, 0)) return;
    print_times(g, o);
    for (int column = 0; column < o->engine_count; column++) print_implausible(g, o, column);
    for (int column = 1; g->has_mean && column < o->engine_count; column++) print_mean(g, o, column);
    for (const scene_ratio *r = g->ratios; r && r->scene; r++) print_ratio(g, o, r);
    for (int column = 0; o->phases && column < o->engine_count; column++)
        if (o->engines[column] == &p2d_engine) print_phases(g, column);
}
