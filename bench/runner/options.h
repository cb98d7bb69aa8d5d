/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "sim/engine.h"

enum { MAX_ENGINES = 3 };

typedef struct {
    const engine *engines[MAX_ENGINES]; /* the first is compared with the others */
    int engine_count;
    bool engines_named;
    sim_setup setup; /* but for the engine */
    bool accuracy, phases, verbose;
    char **names; /* of groups, scenes or experiments; none means all */
    int name_count;
} options;

void print_usage(void);
/* Ends the program with a message if an argument is wrong. */
options parse_options(int argc, char **argv);
/* Ends the program with a message unless `known` accepts every name. */
void check_names(const options *o, bool (*known)(const char *name));
bool is_wanted(const options *o, const char *name);
sim_setup setup_for(const options *o, int engine_index);

#endif
