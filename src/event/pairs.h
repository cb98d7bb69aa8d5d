/* Events between shapes. This step's touching pairs are set against those that were reported: all ends come first,
 * then breaks and forces, and then the begins and hits, each in the order of the shapes' indices. */
#ifndef P2_EVENT_PAIRS_H
#define P2_EVENT_PAIRS_H

#include "event/store.h"
#include "event/touching.h"

/* False for lack of memory. */
bool p2_reserve_pair_events(p2_event_budget_t *budget, const p2_touching_t *touching, const p2_shapes_t *shapes,
                            p2_event_room_t *room);

/* What the step looked at. A reported pair of which it saw nothing goes on. */
typedef struct {
    const p2_bits_t *awake;       /* bodies */
    const p2_bits_t *edited;      /* colliders, since the last step; null if nothing was edited or fell asleep */
    p2_bits_t *unreported_breaks; /* shapes; each is taken out as it is reported */
    float dt;
} p2_step_scope_t;

/* Uses up `touching`, and updates the reported pairs. `hit_speed` is the threshold of a hit. */
void p2_emit_pair_events(p2_event_room_t *room, p2_touching_t *touching, const p2_pair_rules_t *rules,
                         p2_step_scope_t scope, float hit_speed);

#endif
