/* Google Benchmark, from C. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct shim_state;

/* Reads and removes the --benchmark_* arguments. On --help it calls `help`, lists its own, and ends the program. */
void shim_initialize(int *argc, char **argv, void (*help)(void));
/* `run` is called once for each repetition, and must loop while shim_next() says so. */
void shim_register(const char *name, int iterations, void (*run)(struct shim_state *state, void *context),
                   void *context);
/* Whether --benchmark_format asks for JSON or CSV. Nothing else may then go to stdout. */
bool shim_prints_data(void);
/* Runs all that is registered. Unless it prints data or is `verbose`, it shows only a dot for each run, on stderr. */
void shim_run(bool verbose);

bool shim_next(struct shim_state *state);
/* Milliseconds on a steady clock. */
double shim_now(void);
/* Says how long this iteration took, in milliseconds. */
void shim_set_time(struct shim_state *state, double ms);
void shim_set_counter(struct shim_state *state, const char *name, double value);

#ifdef __cplusplus
}
#endif

#endif
