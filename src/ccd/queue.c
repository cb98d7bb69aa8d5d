/* Events in the order of time, and then of slots. One that has been replaced stays until it comes up. */
#include "ccd/loop.h"

static bool is_before(p2_toi_event_t a, p2_toi_event_t b) {
    return a.time != b.time ? a.time < b.time : a.slot < b.slot;
}

void p2_schedule(p2_toi_loop_t *loop, p2_toi_body_t *body, double time) {
    p2_toi_event_t event = {time, body->slot, ++body->version};
    if (time > loop->dt || !P2_PUSH(loop->arena, &loop->queue, event)) return;
    p2_toi_event_t *heap = loop->queue.at;
    uint32_t at = loop->queue.count - 1;
    for (; at && is_before(event, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = event;
}

static p2_toi_event_t pop(p2_toi_loop_t *loop) {
    p2_toi_event_t *heap = loop->queue.at, first = heap[0], last = heap[--loop->queue.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < loop->queue.count; at = child, child = 2 * at + 1) {
        child += child + 1 < loop->queue.count && is_before(heap[child + 1], heap[child]);
        if (!is_before(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

p2_toi_body_t *p2_next_event(p2_toi_loop_t *loop, double *time) {
    while (loop->queue.count) {
        p2_toi_event_t event = pop(loop);
        *time = event.time;
        if (loop->bodies.at[event.slot]->version == event.version) return loop->bodies.at[event.slot];
    }
    return NULL;
}
