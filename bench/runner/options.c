#include "runner/options.h"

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

void print_usage(void) {
    puts("p2d_bench [OPTION...] [GROUP or SCENE...]     speed; the groups are games, hard, scaling and features\n"
         "p2d_bench --accuracy [OPTION...] [EXPERIMENT...]\n"
         "  --engines=LIST       of p2d, box2d and chipmunk, with commas; the first is compared with the others\n"
         "  --threads=N          for libp2d and Box2D\n"
         "  --simd=SET           auto, scalar, sse2, avx2, avx512, neon or wasm\n"
         "  --broadphase=KIND    grid or quadtree\n"
         "  --phases             add libp2d's time in each phase of the step\n"
         "  --verbose            show Google Benchmark's own report too\n"
         "Google Benchmark's options work too, such as --benchmark_repetitions=N (the fastest run is shown),\n"
         "--benchmark_out=FILE.json and --benchmark_list_tests.");
}

static void accept_if(bool valid, const char *problem, const char *word) {
    if (valid) return;
    (void)fprintf(stderr, "%s: %s (see --help)\n", problem, word);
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

static void parse_setting(options *o, const char *key, char *value) {
    if (strcmp(key, "--engines") == 0) {
        parse_engines(o, value);
    } else if (strcmp(key, "--threads") == 0) {
        char *end = NULL;
        long threads = strtol(value, &end, 10);
        accept_if(!*end && threads >= 1 && threads <= P2_MAX_THREADS, "not a thread count", value);
        o->setup.threads = (int)threads;
    } else if (strcmp(key, "--simd") == 0) {
        o->setup.simd = choice_of(simd_names, value);
        accept_if(p2_simd_is_supported(o->setup.simd), "this machine or build lacks the instruction set", value);
    } else {
        accept_if(strcmp(key, "--broadphase") == 0, "no such option", key);
        o->setup.broadphase = choice_of(broadphase_names, value);
    }
}

static void parse_option(options *o, char *word) {
    char *equals = strchr(word, '=');
    if (equals) {
        *equals = '\0';
        parse_setting(o, word, equals + 1);
    } else if (strcmp(word, "--accuracy") == 0) o->accuracy = true;
    else if (strcmp(word, "--phases") == 0) o->phases = true;
    else if (strcmp(word, "--verbose") == 0) o->verbose = true;
    else accept_if(false, "no such option, or it needs =VALUE", word);
}

options parse_options(int argc, char **argv) {
    options o = {.engine_count = COUNT(installed), .names = argv + 1};
    for (int i = 0; i < COUNT(installed); i++) o.engines[i] = installed[i];
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '-') parse_option(&o, argv[i]);
        else o.names[o.name_count++] = argv[i];
    }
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
