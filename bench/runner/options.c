#include "runner/options.h"

#include <getopt.h>
#include <p2d/p2d.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

static const engine *const installed[] = {
    &p2d_engine,
#ifdef BENCH_WITH_BOX2D
    &box2d_engine,
#endif
#ifdef BENCH_WITH_CHIPMUNK
    &chipmunk_engine,
#endif
};

/* In the order of their values. */
static const char *const simd_names[] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon", "wasm", NULL};
static const char *const broadphase_names[] = {"grid", "quadtree", NULL};

enum { ENGINES = 1, THREADS, SIMD, BROADPHASE, ACCURACY, PHASES, VERBOSE };

/* Google Benchmark has already taken its own options, and --help. */
static const struct option long_options[] = {
    {"engines", required_argument, NULL, ENGINES}, {"threads", required_argument, NULL, THREADS},
    {"simd", required_argument, NULL, SIMD},       {"broadphase", required_argument, NULL, BROADPHASE},
    {"accuracy", no_argument, NULL, ACCURACY},     {"phases", no_argument, NULL, PHASES},
    {"verbose", no_argument, NULL, VERBOSE},       {0},
};

void print_usage(void) {
    puts("p2d_bench [OPTION...] [GROUP or SCENE...]     speed; the groups are games, hard, cliffs, machines,\n"
         "                                              scaling, features and calls\n"
         "p2d_bench --accuracy [OPTION...] [EXPERIMENT...]\n"
         "  --engines=LIST       of p2d, box2d and chipmunk, with commas; the first is compared with the others\n"
         "  --threads=N          for libp2d and Box2D\n"
         "  --simd=SET           auto, scalar, sse2, avx2, avx512, neon or wasm\n"
         "  --broadphase=KIND    grid or quadtree\n"
         "  --phases             add libp2d's time in each phase of the step\n"
         "  --verbose            show Google Benchmark's own report too\n"
         "Google Benchmark's options work too, such as --benchmark_repetitions=N (the fastest run is shown),\n"
         "--benchmark_format=json or csv (in place of the tables), --benchmark_out=FILE.json and\n"
         "--benchmark_list_tests.");
}

static void accept_if(bool valid, const char *error, const char *word) {
    if (valid) return;
    (void)fprintf(stderr, "%s: %s (see --help)\n", error, word);
    exit(2);
}

static uint32_t choice_of(const char *const *names, const char *word) {
    uint32_t index = 0;
    while (names[index] && strcmp(names[index], word) != 0) index++;
    accept_if(names[index] != NULL, "no such choice", word);
    return index;
}

static void parse_engines(options *o, char *list) {
    o->engines_named = true;
    o->engine_count = 0;
    for (char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        const engine *found = NULL;
        for (int i = 0; i < COUNT(installed); i++)
            if (strcmp(installed[i]->name, name) == 0) found = installed[i];
        accept_if(found != NULL, "this build has no such engine", name);
        accept_if(o->engine_count < MAX_ENGINES, "too many engines", name);
        o->engines[o->engine_count++] = found;
    }
    accept_if(o->engine_count > 0, "no engine is named", "--engines");
}

static int parse_threads(const char *word) {
    char *end = NULL;
    long threads = strtol(word, &end, 10);
    accept_if(!*end && threads >= 1 && threads <= P2_MAX_THREADS, "not a thread count", word);
    return (int)threads;
}

static uint32_t parse_simd(const char *word) {
    uint32_t simd = choice_of(simd_names, word);
    accept_if(p2_simd_is_supported(simd), "this machine or build lacks the instruction set", word);
    return simd;
}

static void take_option(options *o, int option, char *value) {
    switch (option) {
    case ENGINES: parse_engines(o, value); break;
    case THREADS: o->setup.threads = parse_threads(value); break;
    case SIMD: o->setup.simd = parse_simd(value); break;
    case BROADPHASE: o->setup.broadphase = choice_of(broadphase_names, value); break;
    case ACCURACY: o->accuracy = true; break;
    case PHASES: o->phases = true; break;
    case VERBOSE: o->verbose = true; break;
    default: /* getopt_long has named the cause. */ (void)fputs("See --help.\n", stderr); exit(2);
    }
}

options parse_options(int argc, char **argv) {
    options o = {.engine_count = COUNT(installed)};
    for (int i = 0; i < COUNT(installed); i++) o.engines[i] = installed[i];
    int option;
    while ((option = getopt_long(argc, argv, "", long_options, NULL)) != -1) take_option(&o, option, optarg);
    o.names = argv + optind;
    o.name_count = argc - optind;
    return o;
}

void check_names(const options *o, bool (*known)(const char *name)) {
    for (int i = 0; i < o->name_count; i++) accept_if(known(o->names[i]), "no such name", o->names[i]);
}

bool is_wanted(const options *o, const char *name) {
    for (int i = 0; i < o->name_count; i++)
        if (strcmp(o->names[i], name) == 0) return true;
    return o->name_count == 0;
}

sim_setup setup_for(const options *o, int engine_index) {
    sim_setup setup = o->setup;
    setup.engine = o->engines[engine_index];
    return setup;
}
