/* The loader. An input picks a real save and lists edits to it. The lengths and checksum are then corrected, so
 * that the edits reach the parser. What loads must be sound, and must stay so as it is played. */
#include "allocator.h"
#include "calls.h"
#include "moments.h"
#include "seal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SAVE_SIZE = 1 << 17, MAX_EDITS = 12, MAX_SPLICE = 256, MEMORY_BUDGET = 256 << 20 };

typedef struct save_t {
    uint8_t bytes[MAX_SAVE_SIZE];
    size_t size;
} save_t;

static p2_world_t *open_world(allocator_t *allocator) {
    p2_world_def_t def = scene_world_def();
    def.error = fuzz_hear_error;
    def.simd = P2_SIMD_SCALAR;
    allocator_install(allocator, &def);
    p2_world_t *world = NULL;
    REQUIRE(p2_world_create(&def, &world) == P2_OK);
    return world;
}

/* After the moments come the samples of the formats. */
enum { FORMAT_1 = MOMENT_COUNT, FORMAT_2, ORIGINAL_COUNT };

static const save_t *original(int32_t moment) {
    static const uint8_t format1[] = {
#include "format1.inc"
    };
    static const uint8_t format2[] = {
#include "format2.inc"
    };
    _Static_assert(sizeof format2 <= MAX_SAVE_SIZE, "the sample fits");
    static save_t saves[ORIGINAL_COUNT];
    save_t *save = &saves[moment];
    if (moment == FORMAT_1) memcpy(save->bytes, format1, save->size = sizeof format1);
    if (moment == FORMAT_2) memcpy(save->bytes, format2, save->size = sizeof format2);
    if (save->size == 0)
        REQUIRE(p2_world_save(moment_world(moment), save->bytes, sizeof save->bytes, &save->size) == P2_OK);
    return save;
}

static size_t take_offset(input_t *input, const save_t *save) {
    size_t low = take_byte(input);
    return (low + 256 * (size_t)take_byte(input)) * 4 % (save->size - 3) / 4 * 4;
}

static uint32_t take_replacement(input_t *input, const save_t *save, uint32_t word) {
    float number = 0;
    switch (take_below(input, 6)) {
    case 0: return word + (uint32_t)take_below(input, 5) - 2;
    case 1: return word ^ (1U << take_below(input, 32));
    case 2: return (uint32_t)take_below(input, 40) - 2;
    case 3: return take_word(input);
    case 4: memcpy(&word, save->bytes + take_offset(input, save), sizeof word); return word;
    default:
        number = take_float(input, 4);
        memcpy(&word, &number, sizeof word);
        return word;
    }
}

static void edit(input_t *input, save_t *save) {
    size_t at = take_offset(input, save);
    if (!take_chance(input, 16)) {
        uint32_t word = 0;
        memcpy(&word, save->bytes + at, sizeof word);
        word = take_replacement(input, save, word);
        memcpy(save->bytes + at, &word, sizeof word);
        return;
    }
    /* Repeats a run of bytes, or cuts it out. */
    size_t length = take_byte(input);
    if (at + length >= save->size || save->size < 2 * MAX_SPLICE || save->size + length > MAX_SAVE_SIZE) return;
    bool repeats = take_chance(input, 2);
    size_t from = repeats ? at : at + length;
    size_t to = repeats ? at + length : at;
    resize_section_at(save->bytes, save->size, at, (int64_t)to - (int64_t)from);
    memmove(save->bytes + to, save->bytes + from, save->size - from);
    save->size = save->size - from + to;
}

static void play(p2_world_t *world, input_t *input) {
    require_healthy(world);
    for (int32_t step = 0; step < 3; step++) {
        make_query(world, input);
        p2_status_t status = step == 1 ? p2_world_advance(world, 0.02f, NULL) : p2_world_step(world, 1.0f / 60);
        REQUIRE(status == P2_OK || status == P2_ERROR_LIMIT || status == P2_ERROR_OUT_OF_MEMORY);
        if (input->size > 0) make_change(world, input);
    }
    require_healthy(world);
    p2_body_id body;
    int32_t count = 0;
    while (p2_world_bodies(world, &body, 1, &count) == P2_OK && count > 0)
        REQUIRE(p2_body_destroy(world, body) == P2_OK);
    p2_world_step(world, 1.0f / 60);
    require_healthy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static save_t save;
    input_t input = {data, size, false};
    const save_t *start = original(take_chance(&input, 4) ? FORMAT_1 + take_below(&input, ORIGINAL_COUNT - FORMAT_1)
                                                          : take_below(&input, MOMENT_COUNT));
    save.size = start->size;
    memcpy(save.bytes, start->bytes, start->size);
    if (take_chance(&input, 4)) outdate_caches(save.bytes, save.size, take_byte(&input));
    int32_t edits = 1 + take_below(&input, take_chance(&input, 4) ? MAX_EDITS : 2);
    for (int32_t i = 0; i < edits; i++) edit(&input, &save);
    seal_save(save.bytes, save.size);

    allocator_t allocator = {.budget = MEMORY_BUDGET};
    p2_world_t *world = open_world(&allocator);
    REQUIRE(p2_body_create(world, NULL, NULL) == P2_OK);
    uint64_t hash = p2_world_hash(world);

    /* A block of the exact size lets AddressSanitizer see a read past the end. */
    void *bytes = malloc(save.size);
    REQUIRE(bytes);
    memcpy(bytes, save.bytes, save.size);
    p2_status_t status = p2_world_load(world, bytes, save.size);
    free(bytes);
    if (status == P2_OK) play(world, &input);
    else REQUIRE(p2_world_hash(world) == hash);

    p2_world_destroy(world);
    REQUIRE(allocator_is_settled(&allocator));
    return 0;
}
