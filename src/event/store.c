#include "event/store.h"

bool p2_reserve_events(p2_event_budget_t *budget, uint64_t count, p2_event_room_t *room) {
    budget->total += count;
    *room = (p2_event_room_t){budget->events, count};
    return P2_RESERVE(budget->heap, &budget->events->list, budget->total);
}

p2_event_t *p2_emit(p2_event_room_t *room, p2_event_type_t type) {
    P2_ASSERT(room->left > 0 && room->events->list.count < room->events->list.capacity);
    room->left--;
    p2_event_t *event = &room->events->list.at[room->events->list.count++];
    *event = (p2_event_t){.type = type, .column = -1, .row = -1, .edge_a = -1, .edge_b = -1};
    return event;
}

/* The first whose side a is this shape or a later one. */
static uint32_t first_reported_from(const p2_events_t *events, uint32_t shape) {
    uint32_t low = 0;
    for (uint32_t high = events->reported.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (p2_id_index(events->reported.at[middle].sides.shape_a.bits) < shape) low = middle + 1;
        else high = middle;
    }
    return low;
}

uint32_t p2_list_sensor_overlaps(const p2_events_t *events, const p2_shapes_t *shapes, uint32_t sensor,
                                 p2_shape_id *list, uint32_t capacity) {
    uint32_t count = 0;
    p2_shape_id last = {0};
    for (uint32_t i = first_reported_from(events, sensor); i < events->reported.count; i++) {
        const p2_reported_pair_t *pair = &events->reported.at[i];
        if (p2_id_index(pair->sides.shape_a.bits) != sensor) break;
        if (!pair->is_sensor || p2_shape_index(shapes, pair->sides.shape_a) == P2_NONE ||
            p2_shape_index(shapes, pair->sides.shape_b) == P2_NONE)
            continue;
        if (pair->sides.shape_b.bits == last.bits) continue; /* in another kind of tile */
        last = pair->sides.shape_b;
        if (count < capacity) list[count] = pair->sides.shape_b;
        count++;
    }
    return count;
}
