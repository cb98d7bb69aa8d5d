#include "properties.h"

#include "document.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t p2l_enter(collector_t *collector, const char *part) {
    size_t before = collector->length;
    size_t start = before + (before > 0);
    size_t length = strlen(part);
    if (start + length > P2_LEVEL_MAX_NAME)
        p2l_refuse(collector->load, P2_ERROR_LIMIT, "the name of property \"%.40s\" passes the limit of %d bytes", part,
                   P2_LEVEL_MAX_NAME);
    collector->name[before] = '.';
    memcpy(collector->name + start, part, length + 1);
    collector->length = start + length;
    return before;
}

size_t p2l_enter_index(collector_t *collector, int index) {
    char part[16];
    (void)snprintf(part, sizeof part, "%d", index);
    return p2l_enter(collector, part);
}

void p2l_leave(collector_t *collector, size_t length) {
    collector->length = length;
    collector->name[length] = 0;
}

static property_t *add(collector_t *collector, p2_level_value_t type, const char *text) {
    load_t *load = collector->load;
    p2l_spend(load, TOTAL_PROPERTIES, 1);
    property_t *property = P2L_APPEND(load, &load->level->memory, collector->list);
    property->name = p2l_keep_text(load, collector->name);
    property->text = p2l_keep_text(load, text);
    property->type = type;
    property->order = collector->list.count;
    return property;
}

void p2l_collect_text(collector_t *collector, const char *text) {
    property_t *property = add(collector, P2_LEVEL_STRING, text);
    property->is_number = p2l_parse_value(text, &property->number);
}

void p2l_collect_number(collector_t *collector, p2_level_value_t type, double number) {
    if (!isfinite(number))
        p2l_refuse(collector->load, P2_ERROR_DAMAGED, "property \"%s\" must be a finite number", collector->name);
    char text[32];
    p2l_format_number(number, text);
    property_t *property = add(collector, type, type != P2_LEVEL_BOOL ? text : number != 0 ? "true" : "false");
    property->number = number;
    property->is_number = true;
}

void p2l_collect_json(collector_t *collector, const cJSON *value) {
    if (cJSON_IsString(value)) p2l_collect_text(collector, value->valuestring);
    if (cJSON_IsNumber(value)) p2l_collect_number(collector, P2_LEVEL_NUMBER, value->valuedouble);
    if (cJSON_IsBool(value)) p2l_collect_number(collector, P2_LEVEL_BOOL, cJSON_IsTrue(value));
    if (cJSON_IsArray(value)) p2l_collect_number(collector, P2_LEVEL_LIST, cJSON_GetArraySize(value));
    int index = 0;
    P2L_EACH(inner, value) {
        size_t outer = inner->string ? p2l_enter(collector, inner->string) : p2l_enter_index(collector, index++);
        p2l_collect_json(collector, inner);
        p2l_leave(collector, outer);
    }
}

static int by_spelling(const property_t *property, const char *name) {
    int order = p2l_compare_names(property->name, name);
    return order ? order : strcmp(property->name, name);
}

static int by_name(const void *a, const void *b) {
    const property_t *first = a, *second = b;
    int order = by_spelling(first, second->name);
    return order ? order : first->order - second->order;
}

properties_t p2l_collected(const collector_t *collector) {
    if (collector->list.count) qsort(collector->list.at, (size_t)collector->list.count, sizeof(property_t), by_name);
    return (properties_t){collector->list.at, collector->list.count};
}

static const property_t *find(properties_t properties, const char *name) {
    int32_t low = 0;
    for (int32_t high = properties.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (by_spelling(&properties.at[middle], name) < 0) low = middle + 1;
        else high = middle;
    }
    if (low < properties.count && p2l_compare_names(properties.at[low].name, name) == 0) return &properties.at[low];
    return low > 0 && p2l_compare_names(properties.at[low - 1].name, name) == 0 ? &properties.at[low - 1] : NULL;
}

const property_t *p2l_find_property(const properties_t *sources, int count, const char *name) {
    const property_t *found = NULL;
    for (int i = 0; i < count && !found; i++) found = find(sources[i], name);
    return found;
}
