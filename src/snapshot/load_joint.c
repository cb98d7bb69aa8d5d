#include "event/objects.h"
#include "joint/pose.h"
#include "snapshot/loading.h"

static bool is_valid_joint(const p2_world_t *world, const p2_joint_t *joint) {
    uint32_t a = joint->bodies[0], b = joint->bodies[1];
    return p2_slots_has(&world->bodies.slots, a) && p2_slots_has(&world->bodies.slots, b) && a != b && b != P2_GROUND &&
           (joint->leverage == 0 || p2_within(joint->leverage, 1, 2 * (double)P2_HUGE)) &&
           p2_is_valid_position(world, joint->position_a) && p2_is_valid_position(world, joint->position_b);
}

/* Format 1 has no mean loads. A joint is taken to have borne its last load steadily. */
static void infer_mean_load(p2_world_t *world, uint32_t index) {
    const p2_joint_t *joint = &world->joints.all.at[index];
    if (!p2_joint_is_breakable(joint)) return;
    p2_joint_state_t state = p2_joint_measure(joint, &world->bodies, &world->units);
    world->joints.caches.at[index].mean_force = state.force;
    world->joints.caches.at[index].mean_torque = p2_sanitized((double)state.torque);
}

static bool load_joint(p2_loader_t *loader, uint32_t index) {
    p2_stream_t *stream = loader->sections[P2_SECTION_JOINTS];
    p2_world_t *world = loader->world;
    p2_saved_joint_t saved = {.def = p2_joint_def_defaults};
    p2_stream_record(stream, P2_RECORD_JOINT, &saved);
    if (!p2_require(loader, is_valid_joint(world, &saved.joint), "a joint's state is impossible")) return false;
    saved.def.body_a = p2_body_id_of(&world->bodies, saved.joint.bodies[0]);
    if (stream->format == 1) p2_check_flags(loader->error, "flags", saved.def.flags, P2_JOINT_LOSS_EVENT - 1);
    if (!p2_check_joint_def(loader->error, &saved.def, world->units.metre)) return false;
    p2_slots_claim(&world->joints.slots, index);
    p2_joints_link(&world->joints, &world->bodies, index, saved.joint.bodies[0], saved.joint.bodies[1]);
    p2_joint_t *joint = &world->joints.all.at[index];
    p2_joint_configure(joint, &world->units, &saved.def);
    joint->position_a = saved.joint.position_a, joint->position_b = saved.joint.position_b;
    joint->load = saved.joint.load, joint->leverage = saved.joint.leverage;
    world->joints.caches.at[index] = saved.cache;
    if (stream->format == 1) infer_mean_load(world, index);
    /* The def's world points come from those positions, and must be in range too. */
    p2_joint_def_t def = p2_joint_to_def(joint, &world->units);
    return p2_def_check(&p2_joint_def_table, &def, world->units.metre, loader->error);
}

static bool load_lost_joints(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_JOINTS];
    p2_world_t *world = loader->world;
    uint32_t count = p2_get_count(stream, sizeof(p2_lost_joint_t) / 4, INT32_MAX), flags = 0;
    if (!P2_EXTEND(&world->heap, &world->events.lost, count)) return false;
    for (uint32_t i = 0; i < count; i++) p2_stream_record(stream, P2_RECORD_LOST_JOINT, &world->events.lost.at[i]);
    world->events.lost_count = count;
    P2_EACH_BIT(joint, &world->joints.slots.used) flags |= world->joints.all.at[joint].flags;
    return p2_reserve_lost_joints(&world->heap, &world->events, flags, world->joints.slots.count);
}

bool p2_load_joints(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_JOINTS];
    p2_joints_t *joints = &loader->world->joints;
    uint32_t end = p2_get_count(stream, 2, P2_MAX_OBJECTS);
    if (!p2_joints_reserve(&loader->world->heap, joints, end)) return p2_refuse_memory(loader->error);
    for (uint32_t i = 0; i < end; i++) {
        joints->all.at[i].generation = p2_get(stream);
        if (p2_get(stream) && !load_joint(loader, i)) return false;
    }
    joints->slots.end = end;
    if (stream->format > 1 && !load_lost_joints(loader)) return p2_refuse_memory(loader->error);
    return !loader->error->status;
}
