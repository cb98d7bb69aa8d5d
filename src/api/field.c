#include "api/call.h"
#include "world/edit.h"

p2_status_t p2_field_def_init(p2_field_def_t *def, size_t size) { return p2_init_def(&p2_field_def_table, def, size); }

p2_status_t p2_shape_set_field(p2_world_t *world, p2_shape_id sensor, const p2_field_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "sensor", sensor);
    p2_field_def_t own = p2_field_def_defaults;
    if (def && p2_import(&call, "def", &p2_field_def_table, &own, def) && p2_check_field(&own, call.metre, error) &&
        !(world->shapes.all.at[index].flags & P2_SHAPE_SENSOR))
        p2_refuse(error, P2_ERROR_WRONG_TYPE, "sensor is a shape, but lacks P2_SHAPE_SENSOR");
    own.struct_size = sizeof own;
    if (p2_ok(&call)) p2_change_field(world, index, def ? &own : NULL, error);
    return p2_end(&call);
}

p2_status_t p2_shape_get_field(const p2_world_t *world, p2_shape_id sensor, p2_field_def_t *def, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "sensor", sensor);
    if (!p2_check_out(&call, "def", def, size)) return p2_end(&call);
    const p2_field_def_t *own = p2_field_of(&world->shapes, index);
    p2_export_def(def, size, own ? own : &p2_field_def_defaults, sizeof *own);
    return p2_end(&call);
}
