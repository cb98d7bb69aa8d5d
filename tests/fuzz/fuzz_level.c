/* Loads any bytes as a level, beside the files that tests/level_files/maps refers to. Bytes that are neither XML nor
 * JSON, as the seeded driver's are, are instead edits to one of those maps. */
#include "allocator.h"
#include "input.h"

#include <p2d/level.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MAP_SIZE = 16384, MAX_ITEMS = 16 };

static size_t edit_map(input_t *input, char *text) {
    static const char *const maps[] = {"shapes.tmj",  "shapes_csv.tmx", "shapes_zstd.tmx", "shapes_infinite.tmj",
                                       "sprites.tmx", "sprites.tmj",    "rooms.ldtk"};
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", MAPS, maps[take_below(input, COUNT_OF(maps))]);
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(text, 1, MAX_MAP_SIZE, file);
    REQUIRE(fclose(file) == 0);
    /* Edits go to numbers, since a broken syntax stops at the parser. */
    for (int32_t edits = 1 + take_below(input, 8); edits > 0; edits--) {
        size_t at = take_word(input) % size;
        while (at + 1 < size && (text[at] < '0' || text[at] > '9')) at++;
        text[at] = "0123456789901e-."[take_below(input, 16)];
    }
    return size;
}

static void write_map(const char *path, const uint8_t *data, size_t size) {
    static char text[MAX_MAP_SIZE];
    const void *bytes = data;
    if (size && data[0] != '<' && data[0] != '{') {
        size = edit_map(&(input_t){.data = data, .size = size}, text);
        bytes = text;
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void hear_warning(void *context, const char *message) {
    (void)context;
    REQUIRE(strstr(message, "(first: ") && !strchr(message, '\n'));
}

static void read_items(const p2_level_t *level, const p2_world_t *world, p2_level_kind_t kind) {
    p2_level_item_t items[MAX_ITEMS], found;
    p2_level_property_t properties[MAX_ITEMS];
    p2_point_t points[MAX_ITEMS];
    int32_t count = 0, length = 0;
    REQUIRE(p2_level_items(level, kind, NULL, items, sizeof *items, MAX_ITEMS, &count) == P2_OK);
    for (const p2_level_item_t *item = items; item < items + (count < MAX_ITEMS ? count : MAX_ITEMS); item++) {
        REQUIRE(p2_body_is_valid(world, item->body) == p2_shape_is_valid(world, item->shape));
        REQUIRE(p2_level_find_item(level, world, item->shape, 0, 0, &found, sizeof found) == P2_OK);
        REQUIRE(kind != P2_LEVEL_OBJECT || !item->shape.bits || found.id.bits == item->id.bits);
        REQUIRE(p2_level_points(level, item->id, points, MAX_ITEMS, &length) == P2_OK);
        REQUIRE(p2_level_properties(level, item->id, properties, sizeof *properties, MAX_ITEMS, &length) == P2_OK);
        for (int32_t i = 0; i < length && i < MAX_ITEMS; i++)
            REQUIRE(p2_level_text(level, item->id, properties[i].name, NULL));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/input_%ld", MAPS, (long)getpid());
    write_map(path, data, size);

    allocator_t allocator = {.budget = 32 << 20};
    p2_world_def_t world_def = p2_world_def();
    world_def.error = fuzz_hear_error;
    world_def.simd = P2_SIMD_SCALAR;
    allocator_install(&allocator, &world_def);
    p2_world_t *world = NULL;
    REQUIRE(p2_world_create(&world_def, &world) == P2_OK);
    uint64_t hash = p2_world_hash(world);
    p2_level_def_t def = p2_level_def();
    def.warning = hear_warning;
    p2_level_t *level = NULL;
    if (p2_level_load(world, path, &def, &level) == P2_OK) {
        for (p2_level_kind_t kind = 0; kind <= P2_LEVEL_MAP; kind++) read_items(level, world, kind);
        p2_world_step(world, 1.0f / 60);
        allocator.budget = 0;
        REQUIRE(p2_world_validate(world) == P2_OK);
    } else {
        REQUIRE(!level && p2_world_hash(world) == hash);
    }
    p2_level_destroy(level);
    p2_world_destroy(world);
    REQUIRE(allocator_is_settled(&allocator) && remove(path) == 0);
    return 0;
}
