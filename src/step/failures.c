#include "step/failures.h"

#include "event/objects.h"
#include "world/edit.h"

/* Faults cannot be counted beforehand, and room for every body's event would nearly always be wasted: so there is room
 * for 16 and a sixteenth of them. Any other stays as it was put back, and faults again in the next step. */
bool p2_reserve_failures(p2_event_budget_t *budget, const p2_bodies_t *bodies, uint32_t awake_count,
                         uint32_t breakable_count, p2_arena_t *arena, p2_failures_t *failures) {
    failures->faulty = p2_bits_empty_like(&bodies->awake, arena);
    return !arena->failed && p2_reserve_events(budget, breakable_count, &failures->break_events) &&
           p2_reserve_events(budget, 16 + awake_count / 16, &failures->fault_events);
}

void p2_break_joint(p2_world_t *world, uint32_t index, p2_failures_t *failures) {
    p2_emit_joint_broken(&failures->break_events, &world->scene, &world->joints, index);
    p2_joint_t *joint = &world->joints.all.at[index];
    joint->flags |= P2_JOINT_BROKEN;
    joint->load = (p2_joint_load_t){0};
    world->joints.caches.at[index] = (p2_joint_cache_t){0};
    p2_refilter_joined(world, index);
    p2_wake_joined(world, index);
}

void p2_break_joints(p2_world_t *world, p2_constraints_t joints, const bool *broken, p2_failures_t *failures) {
    for (uint32_t i = 0; broken && i < joints.count; i++)
        if (broken[joints.at[i].index]) p2_break_joint(world, joints.at[i].index, failures);
}

/* In the order of the bodies' indices, however the solver grouped them. */
static void disable_noted(p2_world_t *world, const p2_motion_t *motion, uint8_t note, p2_reason_t reason,
                          p2_failures_t *failures) {
    if (!p2_any_noted(motion, note)) return;
    p2_collect_noted(motion, note, &failures->faulty);
    P2_EACH_BIT(body, &failures->faulty) {
        p2_bits_remove(&failures->faulty, body);
        if (!failures->fault_events.left) continue;
        p2_disable_body(world, body);
        p2_emit_body_fault(&failures->fault_events, &world->bodies, body, reason);
    }
}

void p2_disable_faulty_bodies(p2_world_t *world, const p2_motion_t *motion, p2_failures_t *failures) {
    disable_noted(world, motion, P2_NOTE_NOT_FINITE, P2_REASON_NOT_FINITE, failures);
    disable_noted(world, motion, P2_NOTE_OUT_OF_RANGE, P2_REASON_OUT_OF_RANGE, failures);
}

bool p2_reserve_blows(const p2_shapes_t *shapes, uint32_t manifold_count, p2_arena_t *arena, p2_failures_t *failures) {
    failures->blows = P2_TAKE_ZEROED(arena, p2_blow_t, manifold_count);
    failures->broken_shapes = p2_bits_empty_like(&shapes->slots.used, arena);
    failures->unreported_shapes = p2_bits_empty_like(&shapes->slots.used, arena);
    return !arena->failed;
}

void p2_break_shapes(p2_world_t *world, const p2_failures_t *failures) {
    P2_EACH_BIT(shape, &failures->broken_shapes) {
        p2_shape_def_t def = p2_shapes_get_def(&world->shapes, shape);
        def.flags |= P2_SHAPE_BROKEN;
        p2_change_shape(world, shape, &def);
    }
}
