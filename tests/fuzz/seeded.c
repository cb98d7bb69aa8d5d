/* Drives a fuzz target without libFuzzer, so that any compiler can run it.
 *
 *     fuzz_TARGET COUNT [FILE...]    runs that many seeded inputs, after replaying the files */
#include "input.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_INPUT_SIZE = 4096 };

static void replay(const char *path) {
    uint8_t bytes[MAX_INPUT_SIZE];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    REQUIRE(fclose(file) == 0);
    (void)fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(bytes, size);
}

static void run_seed(uint64_t seed) {
    uint8_t bytes[MAX_INPUT_SIZE / 2];
    random_t random = {seed};
    size_t size = (size_t)random_below(&random, COUNT_OF(bytes));
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_bits(&random);
    LLVMFuzzerTestOneInput(bytes, size);
}

int main(int argc, char **argv) {
    REQUIRE(argc >= 2);
    for (int i = 2; i < argc; i++) replay(argv[i]);
    uint64_t count = strtoull(argv[1], NULL, 10);
    for (uint64_t seed = 0; seed < count; seed++) run_seed(seed);
    return EXIT_SUCCESS;
}
