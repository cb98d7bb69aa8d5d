/* The events of the last step, and the begins that await their ends.
 *
 * A step cannot fail once it emits, so each emitter first reserves room of its own, and can emit only into that. */
#ifndef P2_EVENT_STORE_H
#define P2_EVENT_STORE_H

#include "contact/describe.h"

/* Two shapes whose begin was reported, and whose end has not been. */
typedef struct {
    p2_sides_t sides;
    int32_t column, row;
    uint32_t is_sensor; /* side a is a sensor that b overlaps; otherwise they touch, and a has the lower index */
    uint32_t kind;      /* of the tiles, where the sensor is a map: each kind begins and ends by itself */
    uint32_t stays;     /* within a step: it is known to go on, and is not among the touching pairs */
    uint32_t has_left;  /* it crossed the sensor within the step of its begin */
} p2_reported_pair_t;

P2_INLINE p2_keyed_t p2_reported_pair_key(const p2_reported_pair_t *pair) {
    return (p2_keyed_t){p2_id_index(pair->sides.shape_a.bits), p2_id_index(pair->sides.shape_b.bits),
                        pair->is_sensor + pair->kind, 0};
}

/* A joint that has gone with a body, and that the next step will report. */
typedef struct {
    p2_joint_id joint;
    uint64_t joint_data;
    p2_body_id bodies[2];
    uint64_t body_data[2];
} p2_lost_joint_t;

typedef struct {
    P2_ARRAY(p2_event_t) list;
    P2_ARRAY(p2_reported_pair_t) reported; /* sorted by key */
    /* Long enough for every joint that asks to be added, since destroying cannot fail. */
    P2_ARRAY(p2_lost_joint_t) lost;
    uint32_t lost_count;
} p2_events_t;

/* What one step has reserved so far. It starts at the count of earlier events that the step will keep. */
typedef struct {
    p2_heap_t *heap;
    p2_events_t *events;
    uint64_t total;
} p2_event_budget_t;

typedef struct {
    p2_events_t *events;
    uint64_t left;
} p2_event_room_t;

/* False for lack of memory. */
bool p2_reserve_events(p2_event_budget_t *budget, uint64_t count, p2_event_room_t *room);
/* An event of the type, and otherwise empty. There must be room left. */
p2_event_t *p2_emit(p2_event_room_t *room, p2_event_type_t type);

/* Lists the shapes that overlap the sensor and still exist, as far as they fit. Returns how many there are. */
uint32_t p2_list_sensor_overlaps(const p2_events_t *events, const p2_shapes_t *shapes, uint32_t sensor,
                                 p2_shape_id *list, uint32_t capacity);

#endif
