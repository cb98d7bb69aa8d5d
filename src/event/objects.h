/* Events about one body or joint. */
#ifndef P2_EVENT_OBJECTS_H
#define P2_EVENT_OBJECTS_H

#include "body/graph.h"
#include "event/store.h"
#include "joint/store.h"

/* `awake_set` has the members of `awake`. False for lack of memory. */
bool p2_reserve_sleep_events(p2_event_budget_t *budget, const p2_bodies_t *bodies, const p2_bits_t *awake_set,
                             const p2_awake_bodies_t *awake, p2_event_room_t *room);
/* For the bodies that are in just one of the two sets of awake ones. */
void p2_emit_sleep_events(p2_event_room_t *room, const p2_bodies_t *bodies, const p2_bits_t *before,
                          const p2_bits_t *after);

/* With the load that broke it still in its record. */
void p2_emit_joint_broken(p2_event_room_t *room, const p2_scene_t *scene, const p2_joints_t *joints, uint32_t index);
void p2_emit_body_fault(p2_event_room_t *room, const p2_bodies_t *bodies, uint32_t body, p2_reason_t reason);

/* Call before a joint gains `flags`, with the count of all joints. False for lack of memory. */
bool p2_reserve_lost_joints(p2_heap_t *heap, p2_events_t *events, uint32_t flags, uint32_t joint_count);
void p2_note_lost_joint(p2_events_t *events, const p2_bodies_t *bodies, const p2_joints_t *joints, uint32_t index);
/* Sorts those from `first` on by their ids: a body lists its joints in another order once it is loaded. */
void p2_order_lost_joints(p2_events_t *events, uint32_t first);
void p2_emit_lost_joints(p2_event_room_t *room);

#endif
