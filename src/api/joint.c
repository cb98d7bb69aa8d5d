#include "api/call.h"
#include "joint/pose.h"
#include "world/edit.h"

p2_status_t p2_joint_def_init(p2_joint_def_t *def, size_t size) { return p2_init_def(&p2_joint_def_table, def, size); }

static bool import_def(p2_call_t *call, p2_joint_def_t *to, const p2_joint_def_t *given, uint32_t *bodies) {
    if (!p2_import(call, "def", &p2_joint_def_table, to, given)) return false;
    bodies[0] = to->body_a.bits ? p2_find_body(call, "body_a", to->body_a) : P2_GROUND;
    bodies[1] = p2_find_body(call, "body_b", to->body_b);
    return p2_ok(call) && (bodies[0] != bodies[1] ||
                           p2_refuse(&call->error, P2_ERROR_INVALID_ID, "body_a and body_b are the same body"));
}

static p2_joint_def_t def_of(const p2_world_t *world, uint32_t index) {
    const p2_joint_t *joint = &world->joints.all.at[index];
    p2_joint_def_t def = p2_joint_to_def(joint, &world->units);
    def.body_a = p2_body_id_of(&world->bodies, joint->bodies[0]);
    def.body_b = p2_body_id_of(&world->bodies, joint->bodies[1]);
    return def;
}

p2_status_t p2_joint_def_anchor_at(p2_joint_def_t *def, const p2_world_t *world, p2_point_t point_a,
                                   p2_point_t point_b) {
    P2_READING(world);
    p2_joint_def_t own = p2_joint_def_defaults;
    uint32_t bodies[2];
    p2_check_position(error, "point_a", point_a, call.metre);
    p2_check_position(error, "point_b", point_b, call.metre);
    if (!import_def(&call, &own, def, bodies)) return p2_end(&call);
    p2_check_position(error, "pulley_a", own.pulley_a, call.metre);
    p2_check_position(error, "pulley_b", own.pulley_b, call.metre);
    if (!p2_check_finite(error, "ratio", own.ratio) || !p2_check_joint_type(error, own.type)) return p2_end(&call);
    p2_joint_fit_def(&own, &world->bodies, &world->units, bodies, point_a, point_b);
    p2_export_def(def, def->struct_size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_joint_create(p2_world_t *world, const p2_joint_def_t *def, p2_joint_id *joint) {
    P2_CHANGING(world);
    p2_joint_def_t own = p2_joint_def_defaults;
    uint32_t bodies[2], index = P2_NONE;
    if (import_def(&call, &own, def, bodies) && p2_check_joint_def(error, &own, call.metre))
        index = p2_add_joint(world, bodies[0], bodies[1], &own, error);
    if (joint) *joint = index != P2_NONE ? p2_joint_id_of(&world->joints, index) : (p2_joint_id){0};
    return p2_end(&call);
}

p2_status_t p2_joint_destroy(p2_world_t *world, p2_joint_id joint) {
    P2_CHANGING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    if (p2_ok(&call)) p2_remove_joint(world, index);
    return p2_end(&call);
}

bool p2_joint_is_valid(const p2_world_t *world, p2_joint_id joint) {
    return world && p2_joint_index(&world->joints, joint) != P2_NONE;
}

uint64_t p2_joint_user_data(const p2_world_t *world, p2_joint_id joint) {
    P2_READING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    return p2_end(&call) ? 0 : world->joints.all.at[index].user_data;
}

p2_status_t p2_joint_get_def(const p2_world_t *world, p2_joint_id joint, p2_joint_def_t *def, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    if (!p2_check_out(&call, "def", def, size)) return p2_end(&call);
    p2_joint_def_t own = def_of(world, index);
    p2_export_def(def, size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_joint_set_def(p2_world_t *world, p2_joint_id joint, const p2_joint_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint), bodies[2];
    p2_joint_def_t old = p2_ok(&call) ? def_of(world, index) : p2_joint_def_defaults, own = old;
    if (!import_def(&call, &own, def, bodies)) return p2_end(&call);
    if (own.type != old.type)
        p2_refuse(error, P2_ERROR_WRONG_TYPE, "type is %u, but it was fixed at %u when the joint was created",
                  (unsigned)own.type, (unsigned)old.type);
    if (own.body_a.bits != old.body_a.bits || own.body_b.bits != old.body_b.bits)
        p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "body_a and body_b were fixed when the joint was created");
    if (p2_check_joint_def(error, &own, call.metre)) p2_change_joint(world, index, &own, error);
    return p2_end(&call);
}

p2_status_t p2_joint_get_state(const p2_world_t *world, p2_joint_id joint, p2_joint_state_t *state, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    if (!p2_check_out(&call, "state", state, size)) return p2_end(&call);
    p2_joint_state_t own = p2_joint_measure(&world->joints.all.at[index], &world->bodies, &world->units);
    p2_copy_out(state, size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_joint_set_motor_speed(p2_world_t *world, p2_joint_id joint, float speed) {
    P2_CHANGING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    if (p2_check_within(error, "speed", speed, P2_MAX_ANGLE)) p2_set_motor_speed(world, index, speed);
    return p2_end(&call);
}

p2_status_t p2_joint_set_target(p2_world_t *world, p2_joint_id joint, p2_point_t target) {
    P2_CHANGING(world);
    uint32_t index = p2_find_joint(&call, "joint", joint);
    if (!p2_check_position(error, "target", target, call.metre)) return p2_end(&call);
    if (world->joints.all.at[index].bodies[0] == P2_GROUND) p2_set_joint_target(world, index, target);
    else p2_refuse(error, P2_ERROR_WRONG_TYPE, "joint has a body_a, and so no target");
    return p2_end(&call);
}
