#include "runner/accuracy_data.h"

#include "experiments/experiment.h"
#include "runner/shim.h"

#include <stdio.h>

enum { MAX_RUNS = 64 * MAX_ENGINES };

typedef struct {
    const experiment *experiment;
    sim_setup setup;
    bool missed;
} experiment_run;

static void perform(struct shim_state *state, void *context) {
    experiment_run *run = context;
    double error = 0;
    while (shim_next(state)) {
        double start = shim_now();
        error = run_experiment(run->experiment, (trial){.setup = run->setup});
        shim_set_time(state, shim_now() - start);
    }
    run->missed = error > run->experiment->limit;
    shim_set_counter(state, "error", error);
    shim_set_counter(state, "limit", run->experiment->limit);
    shim_set_counter(state, "within_limit", !run->missed);
}

static void schedule_experiment(experiment_run *run) {
    char name[96];
    (void)snprintf(name, sizeof name, "accuracy/%s/%s", run->experiment->name, run->setup.engine->name);
    shim_register(name, 1, perform, run);
}

bool print_accuracy_data(const options *o) {
    experiment_run runs[MAX_RUNS];
    int count = 0;
    for (const experiment *e = experiments; e->name; e++)
        for (int i = 0; is_wanted(o, e->name) && i < o->engine_count; i++) {
            require(count < MAX_RUNS, "there are too many experiments");
            runs[count] = (experiment_run){.experiment = e, .setup = setup_for(o, i)};
            schedule_experiment(&runs[count++]);
        }
    shim_run(false);
    for (int i = 0; i < count; i++)
        if (runs[i].setup.engine == &p2d_engine && runs[i].missed) return false;
    return true;
}
