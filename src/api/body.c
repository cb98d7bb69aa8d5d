#include "api/call.h"
#include "world/carve.h"
#include "world/edit.h"

p2_status_t p2_body_def_init(p2_body_def_t *def, size_t size) { return p2_init_def(&p2_body_def_table, def, size); }

p2_status_t p2_body_create(p2_world_t *world, const p2_body_def_t *def, p2_body_id *body) {
    P2_CHANGING(world);
    p2_body_def_t own = p2_body_def_defaults;
    if (def) p2_import(&call, "def", &p2_body_def_table, &own, def);
    uint32_t index =
        p2_def_check(&p2_body_def_table, &own, call.metre, error) ? p2_add_body(world, &own, error) : P2_NONE;
    if (body) *body = index != P2_NONE ? p2_body_id_of(&world->bodies, index) : (p2_body_id){0};
    return p2_end(&call);
}

p2_status_t p2_body_destroy(p2_world_t *world, p2_body_id body) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (p2_ok(&call)) p2_remove_body(world, index);
    return p2_end(&call);
}

p2_status_t p2_body_carve(p2_world_t *world, p2_body_id body, const p2_geometry_t *cutter, p2_transform_t transform,
                          p2_body_id *pieces, int32_t capacity, int32_t *count) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    p2_geometry_t own;
    int32_t unwanted;
    if (!count) count = &unwanted;
    *count = 0;
    p2_check_transform(error, "transform", transform, call.metre);
    if (!p2_check_array(&call, "pieces", pieces, capacity, count) ||
        !p2_import_geometry(&call, "cutter", &own, cutter) || !p2_check_not_character(&call, index))
        return p2_end(&call);
    p2_indices_t made = {0};
    p2_carve(world, index, &own, transform, &world->arena, &made, error);
    for (uint32_t i = 0; i < made.count; i++)
        p2_list_id(pieces, capacity, count, p2_body_id_of(&world->bodies, made.at[i]).bits);
    if (p2_ok(&call)) p2_arena_reset(&world->arena);
    else p2_arena_free(&world->arena);
    return p2_end(&call);
}

bool p2_body_is_valid(const p2_world_t *world, p2_body_id body) {
    return world && p2_body_index(&world->bodies, body) != P2_NONE;
}

p2_status_t p2_body_get_def(const p2_world_t *world, p2_body_id body, p2_body_def_t *def, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (!p2_check_out(&call, "def", def, size)) return p2_end(&call);
    p2_body_def_t own = p2_bodies_get_def(&world->bodies, &world->units, index);
    p2_export_def(def, size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_body_set_def(p2_world_t *world, p2_body_id body, const p2_body_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (!p2_ok(&call)) return p2_end(&call);
    p2_body_def_t old = p2_bodies_get_def(&world->bodies, &world->units, index), own = old;
    if (!p2_import(&call, "def", &p2_body_def_table, &own, def)) return p2_end(&call);
    /* A wheel may have turned further than an angle that is passed in can say. */
    p2_body_def_t checked = own;
    if (own.angle == old.angle) checked.angle = 0;
    if (!p2_def_check(&p2_body_def_table, &checked, call.metre, error)) return p2_end(&call);
    p2_change_body(world, index, &own, error);
    return p2_end(&call);
}

p2_status_t p2_body_get_mass(const p2_world_t *world, p2_body_id body, p2_mass_t *mass, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (!p2_check_out(&call, "mass", mass, size)) return p2_end(&call);
    p2_mass_t own = {world->bodies.details.at[index].mass, world->bodies.details.at[index].inertia,
                     world->bodies.all.at[index].local_center};
    p2_copy_out(mass, size, &own, sizeof own);
    return p2_end(&call);
}

/* Reports why there is no such body. */
P2_NOINLINE void refuse_body(const char *name, const p2_world_t *world, p2_body_id body) {
    p2_call_t call;
    p2_begin(&call, name, world, false);
    p2_find_body(&call, "body", body);
    p2_end(&call);
}

/* Declares `index` in a plain getter. */
#define FIND_OR_RETURN(fallback)                                                                                       \
    uint32_t index = p2_body_to_read(world, body);                                                                     \
    if (index == P2_NONE) return refuse_body(__func__, world, body), (fallback)

p2_body_type_t p2_body_type(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN((p2_body_type_t)P2_BODY_STATIC);
    return world->bodies.details.at[index].type;
}

uint64_t p2_body_user_data(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(0u);
    return world->bodies.details.at[index].user_data;
}

P2_NOINLINE p2_point_t origin_in_any_mode(const p2_world_t *world, uint32_t index) {
    uint32_t mode = p2_enter_float_mode();
    p2_point_t origin = p2_transform_of(&world->scene, index).position;
    p2_leave_float_mode(mode);
    return origin;
}

P2_INLINE p2_point_t origin_of(const p2_world_t *world, uint32_t index) {
    return p2_computes_as_default() ? p2_bodies_origin(&world->bodies, &world->units, index)
                                    : origin_in_any_mode(world, index);
}

p2_point_t p2_body_position(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(p2_point(0, 0));
    return origin_of(world, index);
}

float p2_body_angle(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(0.0f);
    const p2_angle_t *angle = &world->bodies.all.at[index].angle;
    if (p2_is_ordinary(angle->rest) && p2_computes_as_default()) return (float)p2_angle_whole(*angle);
    uint32_t mode = p2_enter_float_mode();
    volatile float whole = (float)p2_angle_whole(*(const volatile p2_angle_t *)angle); /* so that it is computed here */
    p2_leave_float_mode(mode);
    return whole;
}

p2_transform_t p2_body_transform(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(((p2_transform_t){{0, 0}, {1, 0}}));
    return (p2_transform_t){origin_of(world, index), world->bodies.all.at[index].rotation};
}

p2_vec2_t p2_body_velocity(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(p2_vec2(0, 0));
    return world->bodies.all.at[index].velocity;
}

float p2_body_angular_velocity(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(0.0f);
    return world->bodies.all.at[index].angular_velocity;
}

bool p2_body_is_awake(const p2_world_t *world, p2_body_id body) {
    FIND_OR_RETURN(false);
    return p2_bits_has(&world->bodies.awake, index);
}

p2_vec2_t p2_body_velocity_at(const p2_world_t *world, p2_body_id body, p2_point_t point) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    p2_vec2_t velocity = {0, 0};
    if (p2_check_position(error, "point", point, call.metre))
        velocity =
            p2_velocity_at(&world->bodies.all.at[index], p2_point_sub(point, p2_center_of(&world->scene, index)));
    p2_end(&call);
    return velocity;
}

p2_status_t p2_body_shapes(const p2_world_t *world, p2_body_id body, p2_shape_id *shapes, int32_t capacity,
                           int32_t *count) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (!p2_check_array(&call, "shapes", shapes, capacity, count)) return p2_end(&call);
    *count = 0;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, index)
        p2_list_id(shapes, capacity, count, p2_shape_id_of(&world->shapes, shape).bits);
    return p2_end(&call);
}

p2_status_t p2_body_joints(const p2_world_t *world, p2_body_id body, p2_joint_id *joints, int32_t capacity,
                           int32_t *count) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (!p2_check_array(&call, "joints", joints, capacity, count)) return p2_end(&call);
    *count = 0;
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, index)
        if (p2_slots_has(&world->joints.slots, edge / 2)) /* a step has joints of its own */
            p2_list_id(joints, capacity, count, p2_joint_id_of(&world->joints, edge / 2).bits);
    return p2_end(&call);
}
