#include "ldtk_fields.h"

#include "properties.h"

static void collect_coordinate(collector_t *collector, const char *name, double number) {
    size_t outer = p2l_enter(collector, name);
    p2l_collect_number(collector, P2_LEVEL_NUMBER, number);
    p2l_leave(collector, outer);
}

static void collect_value(collector_t *collector, const cJSON *value, affine_t cells_to_world) {
    if (cJSON_IsArray(value)) {
        p2l_collect_number(collector, P2_LEVEL_LIST, cJSON_GetArraySize(value));
        int index = 0;
        P2L_EACH(element, value) {
            size_t outer = p2l_enter_index(collector, index++);
            collect_value(collector, element, cells_to_world);
            p2l_leave(collector, outer);
        }
    } else if (p2l_member(value, "entityIid")) {
        p2l_collect_text(collector, p2l_string(collector->load, value, "entityIid"));
    } else if (p2l_member(value, "levelIid")) {
        p2l_collect_text(collector, p2l_string(collector->load, value, "levelIid"));
    } else if (p2l_member(value, "cx")) {
        p2_point_t cell = p2l_pair(collector->load, value, "cx", "cy", 0);
        p2_point_t point = affine_point(cells_to_world, cell.x + 0.5, cell.y + 0.5);
        collect_coordinate(collector, "x", point.x);
        collect_coordinate(collector, "y", point.y);
    } else {
        p2l_collect_json(collector, value);
    }
}

properties_t p2l_ldtk_properties(load_t *load, const cJSON *owner, affine_t cells_to_world) {
    collector_t collector = {.load = load};
    P2L_EACH(field, p2l_objects(load, owner, "fieldInstances")) {
        p2l_enter(&collector, p2l_string(load, field, "__identifier"));
        collect_value(&collector, p2l_member(field, "__value"), cells_to_world);
        p2l_leave(&collector, 0);
    }
    p2l_enter(&collector, "neighbours");
    collect_value(&collector, p2l_objects(load, owner, "__neighbours"), cells_to_world);
    p2l_leave(&collector, 0);
    P2L_EACH(tag, p2l_array(load, owner, "__tags")) {
        if (!cJSON_IsString(tag)) p2l_refuse(load, P2_ERROR_DAMAGED, "\"__tags\" must hold only text");
        p2l_enter(&collector, tag->valuestring);
        p2l_collect_number(&collector, P2_LEVEL_BOOL, 1);
        p2l_leave(&collector, 0);
    }
    return p2l_collected(&collector);
}
