#include "sample_file.h"

#include <stdio.h>
#include <stdlib.h>

bytes_t read_sample(void) {
    FILE *file = fopen(sample.path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (size <= 0 || fseek(file, 0, SEEK_SET) != 0) abort();
    bytes_t save = {malloc((size_t)size), (size_t)size};
    if (!save.data) abort();
    assert_int_equal(fread(save.data, 1, save.size, file), save.size);
    assert_int_equal(fclose(file), 0);
    if (sample.size) assert_int_equal(save.size, sample.size);
    return save;
}

bytes_t sealed(bytes_t save) {
    seal_save(save.data, save.size);
    return save;
}

stage_t *load_sample(bytes_t save) {
    p2_world_def_t def = p2_world_def();
    host_t *host = host_open(&def);
    assert_ok(p2_world_load(host->world, save.data, save.size));
    free(save.data);
    return &host->stage;
}

void require_caches(void) {
    bytes_t save = read_sample();
    int32_t count = 0;
    for (int32_t i = 0; i < SAVE_CACHE_COUNT; i++) count += find_section(save.data, save.size, save_caches[i]) != 0;
    free(save.data);
    if (count < SAVE_CACHE_COUNT) skip();
}

static bytes_t saved_again(uint32_t outdated) {
    stage_t *stage = load_sample(read_sample());
    bytes_t save = save_world(stage->world);
    host_close(stage->context);
    outdate_caches(save.data, save.size, outdated);
    return sealed(save);
}

int open_sample(void **state) { return *state = load_sample(read_sample()), 0; }
int open_saved_again(void **state) { return *state = load_sample(saved_again(0)), 0; }
int open_without_caches(void **state) { return *state = load_sample(saved_again(NO_CACHES)), 0; }

int close_sample(void **state) {
    host_close(((stage_t *)*state)->context);
    return 0;
}
