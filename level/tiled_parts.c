#include "tiled_parts.h"

#include "properties.h"
#include "text.h"

#include <string.h>

void p2l_refuse_old_json(load_t *load) {
    p2l_refuse(load, P2_ERROR_UNSUPPORTED, "this JSON is older than Tiled 1.2: open it in Tiled and save it again");
}

const char *p2l_tiled_class(load_t *load, const cJSON *json) {
    const char *name = p2l_string(load, json, "class");
    return p2l_keep_text(load, *name ? name : p2l_string(load, json, "type"));
}

static void collect_members(collector_t *collector, const cJSON *owner);
static void collect_value(collector_t *collector, const cJSON *property);

static void collect_list(collector_t *collector, const cJSON *property) {
    bool has_items = cJSON_IsArray(p2l_member(property, "value"));
    const cJSON *items = has_items ? p2l_objects(collector->load, property, "value") : NULL;
    p2l_collect_number(collector, P2_LEVEL_LIST, cJSON_GetArraySize(items));
    int index = 0;
    P2L_EACH(item, items) {
        size_t outer = p2l_enter_index(collector, index++);
        collect_value(collector, item);
        p2l_leave(collector, outer);
    }
}

static void collect_spelled(collector_t *collector, const char *type, const char *text) {
    bool is_bool = strcmp(type, "bool") == 0;
    bool is_number = strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0;
    double number = 0;
    if ((is_bool || is_number) && (!*text || p2l_parse_value(text, &number)))
        p2l_collect_number(collector, is_bool ? P2_LEVEL_BOOL : P2_LEVEL_NUMBER, number);
    else p2l_collect_text(collector, text);
}

/* In XML a class has properties of its own, and a value is text. In JSON both are plain values. */
static void collect_value(collector_t *collector, const cJSON *property) {
    const char *type = p2l_string(collector->load, property, "type");
    const cJSON *value = p2l_member(property, "value");
    if (strcmp(type, "list") == 0) collect_list(collector, property);
    else if (value && !cJSON_IsString(value)) p2l_collect_json(collector, value);
    else if (strcmp(type, "class") == 0) collect_members(collector, property);
    else collect_spelled(collector, type, value ? value->valuestring : "");
}

static void collect_members(collector_t *collector, const cJSON *owner) {
    load_t *load = collector->load;
    const cJSON *list = p2l_member(owner, "properties");
    if (cJSON_IsObject(list) && list->child) p2l_refuse_old_json(load);
    if (cJSON_IsObject(list)) return;
    P2L_EACH(property, p2l_objects(load, owner, "properties")) {
        size_t outer = p2l_enter(collector, p2l_string(load, property, "name"));
        collect_value(collector, property);
        p2l_leave(collector, outer);
    }
}

properties_t p2l_tiled_properties(load_t *load, const cJSON *owner) {
    collector_t collector = {.load = load};
    collect_members(&collector, owner);
    return p2l_collected(&collector);
}

static p2_point_t *take_points(load_t *load, size_t count) {
    if (count > P2_MAX_PATH_POINTS)
        p2l_refuse(load, P2_ERROR_LIMIT, "it has %d points, over the limit of %d", (int)count, P2_MAX_PATH_POINTS);
    return p2l_take(load, &load->level->memory, count, sizeof(p2_point_t));
}

/* XML spells them "0,0 16,8". */
static figure_t spelled_path(load_t *load, p2_level_form_t form, const char *text) {
    size_t count = 0;
    for (const char *at = text; *at; at++) count += *at == ',';
    p2_point_t *points = take_points(load, count);
    const char *at = text + strspn(text, P2L_SPACES);
    for (size_t i = 0; i < count && at; i++) {
        at = p2l_scan_number(at, &points[i].x);
        at = at && *at == ',' ? p2l_scan_number(at + 1, &points[i].y) : NULL;
        if (fabs(points[i].x) > MAX_PIXELS || fabs(points[i].y) > MAX_PIXELS) at = NULL;
    }
    if (!at || *at) p2l_refuse(load, P2_ERROR_DAMAGED, "\"points\" is \"%.40s\", but must be pairs such as 16,8", text);
    return (figure_t){.form = form, .point_count = (int32_t)count, .points = points};
}

static figure_t read_path(load_t *load, const cJSON *object, const char *key, p2_level_form_t form) {
    const cJSON *member = p2l_member(object, key);
    if (cJSON_IsObject(member)) return spelled_path(load, form, p2l_string(load, member, "points"));
    int32_t count = cJSON_GetArraySize(p2l_objects(load, object, key));
    p2_point_t *points = take_points(load, (size_t)count);
    p2_point_t *next = points;
    P2L_EACH(point, member) *next++ = p2l_pair(load, point, "x", "y", 0);
    return (figure_t){.form = form, .point_count = count, .points = points};
}

static bool says(const cJSON *object, const char *key) {
    const cJSON *member = p2l_member(object, key);
    return member && !cJSON_IsFalse(member);
}

figure_t p2l_tiled_figure(load_t *load, const cJSON *object, figure_t base) {
    if (says(object, "polygon")) return read_path(load, object, "polygon", P2_LEVEL_POLYGON);
    if (says(object, "polyline")) return read_path(load, object, "polyline", P2_LEVEL_POLYLINE);
    if (says(object, "point")) return (figure_t){.form = P2_LEVEL_POINT};
    figure_t figure = {.form = base.form};
    if (says(object, "ellipse")) figure.form = P2_LEVEL_ELLIPSE;
    if (says(object, "capsule")) figure.form = P2_LEVEL_CAPSULE;
    if (says(object, "text")) figure.form = P2_LEVEL_TEXT;
    if (figure.form == P2_LEVEL_POLYGON || figure.form == P2_LEVEL_POLYLINE || figure.form == P2_LEVEL_POINT)
        return base;
    figure.size = p2l_pair(load, object, "width", "height", 0);
    if (figure.size.x == 0) figure.size.x = base.size.x;
    if (figure.size.y == 0) figure.size.y = base.size.y;
    return figure;
}
