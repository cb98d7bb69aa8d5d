/* Counts events by type, over any number of steps. */
#ifndef SUPPORT_TALLY_H
#define SUPPORT_TALLY_H

#include "scene.h"

enum { EVENT_TYPES = P2_EVENT_FORCE + 1 };

typedef struct tally_t {
    int total;
    int count[EVENT_TYPES];
    p2_event_t last[EVENT_TYPES];
    int last_order[EVENT_TYPES]; /* How many events of any type came before `last`. */
} tally_t;

/* Adds the events that the world now holds. */
void tally_events(const p2_world_t *world, tally_t *tally);
tally_t tally_steps(p2_world_t *world, int steps);
/* Steps until an event of the type comes, and fails if that takes ten seconds. */
p2_event_t step_until_event(p2_world_t *world, p2_event_type_t type);
/* Whether the event is about these two shapes, in either order. */
bool names_pair(p2_event_t event, p2_shape_id a, p2_shape_id b);
/* Fails unless the tally holds one sensor begin, and then its end. */
void assert_one_sensor_overlap(tally_t tally);

#endif
