/* Steps and reads a world, and fails the test if the library refuses. Inline, since some tests link the library's
 * internal build and others its public one. */
#ifndef P2D_TESTS_WORLD_HELPERS_H
#define P2D_TESTS_WORLD_HELPERS_H

#include "check.h"

#include <stdio.h>

#define DT (1.0f / 60)

typedef struct error_log_t {
    int count;
    p2_status_t status; /* Of the last error, as is the message. */
    char message[512];
    uint64_t hash_before; /* The world's, just before a call that should be refused. */
} error_log_t;

/* An error callback whose context is an error_log_t. */
static inline void log_error(void *log, p2_status_t status, const char *message) {
    error_log_t *errors = log;
    errors->count++;
    errors->status = status;
    (void)snprintf(errors->message, sizeof errors->message, "%s", message);
}

static inline void step(p2_world_t *world, int count) {
    for (int i = 0; i < count; i++) assert_ok(p2_world_step(world, DT));
}

static inline p2_stats_t stats_of(const p2_world_t *world) {
    p2_stats_t stats;
    assert_ok(p2_world_get_stats(world, &stats, sizeof stats));
    return stats;
}

static inline p2_event_t event_at(const p2_world_t *world, int index) {
    p2_event_t event;
    assert_ok(p2_world_get_event(world, index, &event, sizeof event));
    assert_in_range(event.type, P2_EVENT_CONTACT_BEGIN, P2_EVENT_FORCE);
    return event;
}

/* How many of the world's events have the type. The last of them goes to `last`, which may be null. */
static inline int count_events(const p2_world_t *world, p2_event_type_t type, p2_event_t *last) {
    int count = 0;
    for (int i = 0; i < p2_world_event_count(world); i++) {
        p2_event_t event = event_at(world, i);
        if (event.type != type) continue;
        count++;
        if (last) *last = event;
    }
    return count;
}

#endif
