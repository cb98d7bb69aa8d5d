#include "event/objects.h"

#include "joint/pose.h"

static p2_event_t *emit_for_body(p2_event_room_t *room, p2_event_type_t type, const p2_bodies_t *bodies,
                                 uint32_t body) {
    p2_event_t *event = p2_emit(room, type);
    event->body_a = p2_body_id_of(bodies, body);
    event->body_data_a = bodies->details.at[body].user_data;
    return event;
}

/* An awake body may both wake and sleep in one step. Any other that was awake has been put to sleep by an edit. */
bool p2_reserve_sleep_events(p2_event_budget_t *budget, const p2_bodies_t *bodies, const p2_bits_t *awake_set,
                             const p2_awake_bodies_t *awake, p2_event_room_t *room) {
    uint32_t count = awake->any_state & P2_REPORTS_SLEEP ? 2 * awake->list.count : 0;
    P2_EACH_WORD(i, &bodies->was_awake) {
        uint64_t slept = p2_bits_word(&bodies->was_awake, i) & ~p2_bits_word(awake_set, i);
        if (slept) count += p2_count_bits(slept);
    }
    return p2_reserve_events(budget, count, room);
}

void p2_emit_sleep_events(p2_event_room_t *room, const p2_bodies_t *bodies, const p2_bits_t *before,
                          const p2_bits_t *after) {
    if (!room->left) return;
    P2_EACH_WORD_OF_EITHER(word, before, after)
    for (uint64_t changed = p2_bits_word(before, word) ^ p2_bits_word(after, word); changed; changed &= changed - 1) {
        uint32_t body = 64 * word + p2_lowest_bit(changed);
        if (bodies->all.at[body].state & P2_REPORTS_SLEEP)
            emit_for_body(room, p2_bits_has(after, body) ? P2_EVENT_BODY_WOKE : P2_EVENT_BODY_SLEPT, bodies, body);
    }
}

static p2_lost_joint_t name_joint(const p2_bodies_t *bodies, const p2_joints_t *joints, uint32_t index) {
    const p2_joint_t *joint = &joints->all.at[index];
    uint32_t a = joint->bodies[0], b = joint->bodies[1];
    return (p2_lost_joint_t){p2_joint_id_of(joints, index),
                             joint->user_data,
                             {p2_body_id_of(bodies, a), p2_body_id_of(bodies, b)},
                             {bodies->details.at[a].user_data, bodies->details.at[b].user_data}};
}

static p2_event_t *emit_for_joint(p2_event_room_t *room, p2_event_type_t type, p2_lost_joint_t names) {
    p2_event_t *event = p2_emit(room, type);
    event->joint = names.joint, event->joint_data = names.joint_data;
    event->body_a = names.bodies[0], event->body_data_a = names.body_data[0];
    event->body_b = names.bodies[1], event->body_data_b = names.body_data[1];
    return event;
}

void p2_emit_joint_broken(p2_event_room_t *room, const p2_scene_t *scene, const p2_joints_t *joints, uint32_t index) {
    const p2_joint_t *joint = &joints->all.at[index];
    p2_joint_state_t state = p2_joint_measure(joint, scene->bodies, scene->units);
    p2_event_t *event = emit_for_joint(room, P2_EVENT_JOINT_BROKEN, name_joint(scene->bodies, joints, index));
    event->point = state.anchor_b;
    event->force = p2_min(p2_max(p2_norm(state.force), p2_norm(joint->load.force_a)), P2_HUGE);
    event->torque = p2_min(fabsf(state.torque), P2_HUGE);
}

void p2_emit_body_fault(p2_event_room_t *room, const p2_bodies_t *bodies, uint32_t body, p2_reason_t reason) {
    emit_for_body(room, P2_EVENT_BODY_FAULT, bodies, body)->reason = reason;
}

bool p2_reserve_lost_joints(p2_heap_t *heap, p2_events_t *events, uint32_t flags, uint32_t joint_count) {
    return !(flags & P2_JOINT_LOSS_EVENT) || P2_EXTEND(heap, &events->lost, events->lost_count + joint_count);
}

void p2_note_lost_joint(p2_events_t *events, const p2_bodies_t *bodies, const p2_joints_t *joints, uint32_t index) {
    if (!(joints->all.at[index].flags & P2_JOINT_LOSS_EVENT)) return;
    P2_ASSERT(events->lost_count < events->lost.count);
    events->lost.at[events->lost_count++] = name_joint(bodies, joints, index);
}

/* Shell's sort, which needs no memory. */
void p2_order_lost_joints(p2_events_t *events, uint32_t first) {
    p2_lost_joint_t *lost = events->lost.at;
    for (uint32_t gap = events->lost_count - first; gap > 1;) {
        gap = gap / 3 + 1;
        for (uint32_t i = first + gap; i < events->lost_count; i++) {
            p2_lost_joint_t held = lost[i];
            uint32_t at = i;
            for (; at >= first + gap && lost[at - gap].joint.bits > held.joint.bits; at -= gap)
                lost[at] = lost[at - gap];
            lost[at] = held;
        }
    }
}

void p2_emit_lost_joints(p2_event_room_t *room) {
    p2_events_t *events = room->events;
    for (uint32_t i = 0; i < events->lost_count; i++)
        emit_for_joint(room, P2_EVENT_JOINT_LOST, events->lost.at[i])->reason = P2_REASON_DESTROYED;
    events->lost_count = 0;
}
