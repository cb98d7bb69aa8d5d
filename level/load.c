#include "load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void p2l_at(load_t *load, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(load->place, sizeof load->place, format, arguments);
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
    bool is_referred = load->file != load->path;
    load->status =
        p2l_report(reporter, status, "p2_level_load: %.500s%s%.500s: %s%s%s", load->path, is_referred ? " needs " : "",
                   is_referred ? load->file : "", load->place, *load->place ? ": " : "", cause);
    longjmp(load->on_refusal, 1);
}

void p2l_warn(load_t *load, const char *what, int64_t count) {
    int32_t i = 0;
    while (i < load->warnings.count && strcmp(load->warnings.at[i].what, what) != 0) i++;
    if (i == load->warnings.count) {
        char *place = memcpy(p2l_take(load, &load->memory, 1, sizeof load->place), load->place, sizeof load->place);
        *P2L_APPEND(load, &load->memory, load->warnings) = (warning_t){what, load->file, place, 0};
    }
    load->warnings.at[i].count += count;
}

void p2l_send_warnings(const load_t *load) {
    for (int32_t i = 0; i < load->warnings.count; i++) {
        const warning_t *warning = &load->warnings.at[i];
        char message[MESSAGE_SIZE];
        (void)snprintf(message, sizeof message, "%.700s: %s: %lld (first: %s)", warning->first_file, warning->what,
                       (long long)warning->count, warning->first_place);
        p2l_make_printable(message);
        if (load->def.warning) load->def.warning(load->def.warning_context, message);
        else p2l_print_line(message);
    }
}

void p2l_spend(load_t *load, int64_t *total, int64_t amount, int64_t limit, const char *what) {
    if (amount > limit - *total)
        p2l_refuse(load, P2_ERROR_LIMIT, "the level passes the limit of %lld %s", (long long)limit, what);
    *total += amount;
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
