#include "experiments/experiment.h"
#include "runner/accuracy_data.h"
#include "runner/modes.h"
#include "runner/shim.h"

#include <stdio.h>
#include <string.h>

static bool is_experiment(const char *name) {
    for (const experiment *e = experiments; e->name; e++)
        if (strcmp(name, e->name) == 0) return true;
    return false;
}

static void print_heading(const options *o) {
    /* Chipmunk2D's debug build prints a banner with its first world: keep that out of the table. */
    for (int i = 0; i < o->engine_count; i++) sim_destroy(in_space((trial){.setup = setup_for(o, i)}));
    printf("%-18s %6s", "experiment", "limit");
    for (int i = 0; i < o->engine_count; i++) printf(" %10s ", o->engines[i]->name);
    puts("");
}

static bool print_table(const options *o) {
    print_heading(o);
    int met[MAX_ENGINES] = {0};
    int total = 0;
    for (const experiment *e = experiments; e->name; e++) {
        if (!is_wanted(o, e->name)) continue;
        total++;
        printf("%-18s %6g", e->name, e->limit);
        for (int i = 0; i < o->engine_count; i++) {
            double error = run_experiment(e, (trial){.setup = setup_for(o, i)});
            met[i] += error <= e->limit;
            printf(" %10.4g%c", error, error <= e->limit ? ' ' : '*');
        }
        printf("  %s\n", e->unit);
    }
    bool right = true;
    printf("%-25s", "within the limit (not *)");
    for (int i = 0; i < o->engine_count; i++) {
        printf(" %7d/%-2d ", met[i], total);
        if (o->engines[i] == &p2d_engine) right = met[i] == total;
    }
    puts("");
    return right;
}

bool measure_accuracy(const options *o) {
    check_names(o, is_experiment);
    return shim_prints_data() ? print_accuracy_data(o) : print_table(o);
}
