
#include "event/objects.h"
#include "world/edit.h"

void p2_wake_joined(p2_world_t *world, uint32_t joint) {
    const uint32_t *bodies = world->joints.all.at[joint].bodies;
    p2_wake(world, bodies[0]);
    p2_wake(world, bodies[1]);
    p2_bits_add(&world->joints.active, joint);
}

/* Either body's pairs include those between the two. A static one may have a whole level's shapes. */
void p2_refilter_joined(p2_world_t *world, uint32_t joint) {
    const uint32_t *bodies = world->joints.all.at[joint].bodies;
    if (bodies[0] == P2_GROUND) return;
    p2_refilter_body(world, bodies[world->bodies.details.at[bodies[1]].type != P2_BODY_STATIC]);
}

uint32_t p2_add_joint(p2_world_t *world, uint32_t body_a, uint32_t body_b, const p2_joint_def_t *def,
                      p2_error_t *error) {
    p2_joints_t *joints = &world->joints;
    if (!p2_check_room(error, "joints", joints->slots.count, 1)) return P2_NONE;
    if (!p2_joints_reserve(&world->heap, joints, joints->slots.count + 1) ||
        !p2_reserve_lost_joints(&world->heap, &world->events, def->flags, joints->slots.count + 1))
        return p2_refuse_memory(error), P2_NONE;
    uint32_t joint = p2_slots_take(&joints->slots);
    p2_joints_link(joints, &world->bodies, joint, body_a, body_b);
    p2_joint_configure(&joints->all.at[joint], &world->units, def);
    p2_wake_joined(world, joint);
    if (p2_joint_filters_collision(&joints->all.at[joint])) p2_refilter_joined(world, joint);
    return joint;
}

void p2_remove_joint(p2_world_t *world, uint32_t joint) {
    p2_wake_joined(world, joint);
    if (p2_joint_filters_collision(&world->joints.all.at[joint])) p2_refilter_joined(world, joint);
    p2_joints_unlink(&world->joints, &world->bodies, joint);
    world->joints.all.at[joint].generation++;
    p2_slots_free(&world->joints.slots, joint);
}

void p2_lose_joint(p2_world_t *world, uint32_t joint) {
    p2_note_lost_joint(&world->events, &world->bodies, &world->joints, joint);
    p2_remove_joint(world, joint);
}

/* Its load was for another mass, so it starts cold. */
void p2_move_joint(p2_world_t *world, uint32_t edge, uint32_t body) {
    uint32_t joint = edge / 2;
    p2_joint_t *record = &world->joints.all.at[joint];
    p2_joint_def_t def = p2_joint_to_def(record, &world->units);
    uint32_t body_a = edge % 2 ? record->bodies[0] : body, body_b = edge % 2 ? body : record->bodies[1];
    p2_refilter_joined(world, joint);
    p2_joints_unlink(&world->joints, &world->bodies, joint);
    p2_joints_link(&world->joints, &world->bodies, joint, body_a, body_b);
    p2_joint_configure(record, &world->units, &def);
    p2_wake_joined(world, joint);
}

bool p2_change_joint(p2_world_t *world, uint32_t joint, const p2_joint_def_t *def, p2_error_t *error) {
    uint32_t new_flags = def->flags & ~world->joints.all.at[joint].flags;
    if (!p2_reserve_lost_joints(&world->heap, &world->events, new_flags, world->joints.slots.count))
        return p2_refuse_memory(error);
    p2_joint_t *record = &world->joints.all.at[joint];
    bool filtered = p2_joint_filters_collision(record);
    p2_joint_t old = *record;
    p2_joint_configure(record, &world->units, def);
    if (memcmp(&old, record, offsetof(p2_joint_t, user_data)) == 0) return true;
    if (!p2_same(old.anchor_a, record->anchor_a) || !p2_same(old.anchor_b, record->anchor_b)) record->leverage = 0;
    p2_wake_joined(world, joint);
    if (filtered != p2_joint_filters_collision(record)) p2_refilter_joined(world, joint);
    return true;
}

void p2_set_motor_speed(p2_world_t *world, uint32_t joint, float speed) {
    if (speed == world->joints.all.at[joint].motor_speed) return;
    world->joints.all.at[joint].motor_speed = speed;
    p2_wake_joined(world, joint);
}

void p2_set_joint_target(p2_world_t *world, uint32_t joint, p2_point_t target) {
    p2_joint_t *record = &world->joints.all.at[joint];
    p2_position_t position = p2_position(&world->units, target), old = record->position_a;
    if (position.x == old.x && position.y == old.y && p2_same(position.remainder, old.remainder)) return;
    record->position_a = position;
    p2_wake_joined(world, joint);
}
