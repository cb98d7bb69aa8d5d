/* The entry points that read a level. */
#include "api.h"
#include "properties.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* One call's checks. The first refusal stands. */
typedef struct call_t {
    const char *function;
    const p2_level_t *level;
    p2_status_t status;
} call_t;

#define REFUSE(call, error, format, ...)                                                                               \
    ((call)->status = p2l_report((call)->level ? (call)->level->reporter : (reporter_t){0}, error, "%s: " format,      \
                                 (call)->function, __VA_ARGS__),                                                       \
     false)

static bool is_given(call_t *call, const char *name, const void *pointer) {
    return pointer || REFUSE(call, P2_ERROR_NULL, "%s is null", name);
}

static bool is_size(call_t *call, size_t size) {
    return is_struct_size(size) || REFUSE(call, P2_ERROR_STRUCT_SIZE, "size is %d: pass sizeof the struct", (int)size);
}

static bool is_list(call_t *call, const char *name, const void *array, int32_t capacity, int32_t *count) {
    if (!is_given(call, "level", call->level) || !is_given(call, "count", count)) return false;
    *count = 0;
    if (capacity < 0) return REFUSE(call, P2_ERROR_OUT_OF_RANGE, "capacity is %d", capacity);
    return capacity == 0 || is_given(call, name, array);
}

static const item_t *item_of(call_t *call, p2_level_id id) {
    if (!is_given(call, "level", call->level)) return NULL;
    int32_t index = (int32_t)(id.bits & ID_INDEX_MASK);
    const item_t *item = index < call->level->items.count ? call->level->items.at[index] : NULL;
    if (item && item->info.id.bits == id.bits) return item;
    (void)REFUSE(call, P2_ERROR_INVALID_ID, "id %llu names no item of this level", (unsigned long long)id.bits);
    return NULL;
}

static void copy_out(void *array, int32_t index, size_t size, const void *value, size_t own_size) {
    unsigned char *element = (unsigned char *)array + (size_t)index * size;
    memset(element, 0, size);
    memcpy(element, value, size < own_size ? size : own_size);
}

static bool has_name(const p2_level_item_t *info, const char *name) {
    return !name || p2l_compare_names(info->name, name) == 0 || p2l_compare_names(info->class_name, name) == 0;
}

p2_status_t p2_level_items(const p2_level_t *level, p2_level_kind_t kind, const char *name, p2_level_item_t *items,
                           size_t size, int32_t capacity, int32_t *count) {
    call_t call = {__func__, level, P2_OK};
    if (!is_list(&call, "items", items, capacity, count) || (capacity && !is_size(&call, size))) return call.status;
    if (kind > P2_LEVEL_MAP && !REFUSE(&call, P2_ERROR_OUT_OF_RANGE, "kind is %u", kind)) return call.status;
    for (int32_t i = 0; i < level->items.count; i++) {
        const p2_level_item_t *info = &level->items.at[i]->info;
        if (info->kind != kind || !has_name(info, name)) continue;
        if (*count < capacity) copy_out(items, *count, size, info, sizeof *info);
        ++*count;
    }
    return P2_OK;
}

static bool clear_item(call_t *call, p2_level_item_t *item, size_t size) {
    if (!is_given(call, "item", item) || !is_size(call, size)) return false;
    copy_out(item, 0, size, &(p2_level_item_t){.name = "", .class_name = "", .text = "", .image = ""}, sizeof *item);
    return true;
}

p2_status_t p2_level_get_item(const p2_level_t *level, p2_level_id id, p2_level_item_t *item, size_t size) {
    call_t call = {__func__, level, P2_OK};
    const item_t *found = clear_item(&call, item, size) ? item_of(&call, id) : NULL;
    if (found) copy_out(item, 0, size, &found->info, sizeof *item);
    return call.status;
}

static const source_t *source_of(const p2_level_t *level, p2_shape_id shape) {
    source_t key = {.shape = shape};
    size_t count = (size_t)level->sources.count;
    return count ? bsearch(&key, level->sources.at, count, sizeof key, compare_sources) : NULL;
}

p2_status_t p2_level_find_item(const p2_level_t *level, const p2_world_t *world, p2_shape_id shape, int32_t column,
                               int32_t row, p2_level_item_t *item, size_t size) {
    call_t call = {__func__, level, P2_OK};
    if (!clear_item(&call, item, size) || !is_given(&call, "level", level) || !is_given(&call, "world", world))
        return call.status;
    const source_t *source = source_of(level, shape);
    if (!source) return P2_OK;
    int32_t kind = source->tiles && p2_shape_is_valid(world, shape) ? p2_tiles_cell(world, shape, column, row) : 0;
    const item_t *found = kind >= 1 && kind <= source->kind_count ? source->tiles[kind - 1] : source->item;
    if (!found) return P2_OK;
    p2_level_item_t info = found->info;
    if (source->layer) {
        info.layer = source->layer->info.id;
        info.map = source->layer->info.map;
    }
    copy_out(item, 0, size, &info, sizeof info);
    return P2_OK;
}

static const property_t *property_of(call_t call, p2_level_id id, const char *name) {
    const item_t *item = item_of(&call, id);
    return item && is_given(&call, "name", name) ? p2l_find_property(item->properties, PROPERTY_SOURCES, name) : NULL;
}

double p2_level_number(const p2_level_t *level, p2_level_id id, const char *name, double fallback) {
    const property_t *property = property_of((call_t){__func__, level, P2_OK}, id, name);
    return property && property->is_number ? property->number : fallback;
}

const char *p2_level_text(const p2_level_t *level, p2_level_id id, const char *name, const char *fallback) {
    const property_t *property = property_of((call_t){__func__, level, P2_OK}, id, name);
    return property ? property->text : fallback;
}

p2_level_id p2_level_reference(const p2_level_t *level, p2_level_id id, const char *name) {
    const property_t *property = property_of((call_t){__func__, level, P2_OK}, id, name);
    for (int32_t i = 0; property && i < level->items.count; i++) {
        const p2_level_item_t *info = &level->items.at[i]->info;
        bool is_meant = property->type == P2_LEVEL_NUMBER ? property->number != 0 && property->number == info->number
                                                          : *info->name && strcmp(property->text, info->name) == 0;
        if (info->kind == P2_LEVEL_OBJECT && is_meant) return info->id;
    }
    return (p2_level_id){0};
}

p2_status_t p2_level_properties(const p2_level_t *level, p2_level_id id, p2_level_property_t *properties, size_t size,
                                int32_t capacity, int32_t *count) {
    call_t call = {__func__, level, P2_OK};
    bool is_valid = is_list(&call, "properties", properties, capacity, count) && (!capacity || is_size(&call, size));
    const item_t *item = is_valid ? item_of(&call, id) : NULL;
    for (int source = 0; item && source < PROPERTY_SOURCES; source++) {
        for (int32_t i = 0; i < item->properties[source].count; i++) {
            const property_t *own = &item->properties[source].at[i];
            if (p2l_find_property(item->properties, source, own->name)) continue;
            p2_level_property_t property = {own->number, own->type, 0, own->name, own->text};
            if (*count < capacity) copy_out(properties, *count, size, &property, sizeof property);
            ++*count;
        }
    }
    return call.status;
}

p2_status_t p2_level_points(const p2_level_t *level, p2_level_id id, p2_point_t *points, int32_t capacity,
                            int32_t *count) {
    call_t call = {__func__, level, P2_OK};
    const item_t *item = is_list(&call, "points", points, capacity, count) ? item_of(&call, id) : NULL;
    if (!item) return call.status;
    *count = item->figure.point_count;
    fenv_t callers_mode = enter_default_float_mode();
    for (int32_t i = 0; i < *count && i < capacity; i++)
        points[i] = affine_point(item->to_world, item->figure.points[i].x, item->figure.points[i].y);
    (void)fesetenv(&callers_mode);
    return P2_OK;
}

p2_status_t p2_level_bodies(const p2_level_t *level, p2_body_id *bodies, int32_t capacity, int32_t *count) {
    call_t call = {__func__, level, P2_OK};
    if (!is_list(&call, "bodies", bodies, capacity, count)) return call.status;
    *count = level->bodies.count;
    for (int32_t i = 0; i < *count && i < capacity; i++) bodies[i] = level->bodies.at[i];
    return P2_OK;
}
