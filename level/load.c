#include "load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void p2l_at(load_t *load, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(load->place.part, sizeof load->place.part, format, arguments);
    va_end(arguments);
}

void p2l_at_item(load_t *load, const item_t *item) {
    const p2_level_item_t *info = &item->info;
    if (info->kind == P2_LEVEL_TILE) p2l_at(load, "tile %d of \"%.80s\"", info->number, info->name);
    else if (info->kind == P2_LEVEL_LAYER) p2l_at(load, "layer \"%.80s\"", info->name);
    else if (*info->name) p2l_at(load, "layer \"%.80s\", object \"%.80s\"", item->parent->info.name, info->name);
    else p2l_at(load, "layer \"%.80s\", object %d", item->parent->info.name, info->number);
}

void p2l_at_tile(load_t *load, const item_t *layer, const item_t *tile) {
    p2l_at(load, "layer \"%.80s\", tile %d of \"%.80s\"", layer->info.name, tile->info.number, tile->info.name);
}

void p2l_refuse(load_t *load, p2_status_t status, const char *format, ...) {
    char cause[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reporter_t reporter = {load->world_def.error, load->world_def.error_context};
    bool is_referred = load->place.file != load->path;
    load->status =
        p2l_report(reporter, status, "p2_level_load: %.500s%s%.500s: %s%s%s", load->path, is_referred ? " needs " : "",
                   is_referred ? load->place.file : "", load->place.part, *load->place.part ? ": " : "", cause);
    longjmp(load->on_refusal, 1);
}

void p2l_warn(load_t *load, const char *what, int64_t count) {
    int32_t i = 0;
    while (i < load->warnings.count && strcmp(load->warnings.at[i].what, what) != 0) i++;
    if (i == load->warnings.count) *P2L_APPEND(load, &load->memory, load->warnings) = (warning_t){what, 0, load->place};
    load->warnings.at[i].count += count;
}

void p2l_send_warnings(const load_t *load) {
    for (int32_t i = 0; i < load->warnings.count; i++) {
        const warning_t *warning = &load->warnings.at[i];
        char message[MESSAGE_SIZE];
        (void)snprintf(message, sizeof message, "%.700s: %s: %lld (first: %s)", warning->first.file, warning->what,
                       (long long)warning->count, warning->first.part);
        p2l_make_printable(message);
        if (load->def.warning) load->def.warning(load->def.warning_context, message);
        else p2l_print_line(message);
    }
}

void p2l_spend(load_t *load, total_t total, int64_t amount) {
    static const struct {
        int64_t most;
        const char *of;
    } limits[TOTAL_COUNT] = {
        [TOTAL_BYTES] = {P2_LEVEL_MAX_BYTES, "bytes in its files"},
        [TOTAL_ITEMS] = {P2_LEVEL_MAX_ITEMS, "objects, tiles and layers"},
        [TOTAL_PROPERTIES] = {P2_LEVEL_MAX_PROPERTIES, "properties"},
        [TOTAL_LAYER_CELLS] = {P2_LEVEL_MAX_CELLS, "cells in its layers"},
        [TOTAL_MAP_CELLS] = {P2_LEVEL_MAX_CELLS, "cells in its tile maps"},
        [TOTAL_USAGES] = {P2_LEVEL_MAX_ITEMS, "different tiles in its layers"},
        [TOTAL_KINDS] = {P2_LEVEL_MAX_ITEMS, "different tiles in its tile maps"},
        [TOTAL_SHAPES] = {P2_LEVEL_MAX_ITEMS, "shapes"},
        [TOTAL_POINTS] = {P2_LEVEL_MAX_POINTS, "points"},
    };
    if (amount > limits[total].most - load->totals[total])
        p2l_refuse(load, P2_ERROR_LIMIT, "the level passes the limit of %lld %s", (long long)limits[total].most,
                   limits[total].of);
    load->totals[total] += amount;
}

void *p2l_take(load_t *load, arena_t *arena, size_t count, size_t size) {
    void *bytes = count <= SIZE_MAX / size ? p2l_arena_take(arena, count * size) : NULL;
    if (!bytes) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    return bytes;
}

const char *p2l_keep_text(load_t *load, const char *text) {
    size_t length = strlen(text);
    return length ? memcpy(p2l_take(load, &load->level->memory, length + 1, 1), text, length) : "";
}

void *p2l_grow(load_t *load, arena_t *arena, void *array, int32_t count, int32_t *capacity, size_t size) {
    if (count < *capacity) return array;
    int32_t grown = count ? 2 * count : 1;
    void *larger = p2l_take(load, arena, (size_t)grown, size);
    if (count) memcpy(larger, array, (size_t)count * size);
    *capacity = grown;
    return larger;
}
