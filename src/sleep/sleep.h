/* Putting islands to sleep at the end of a step. One sleeps if it had rested long enough before the step, and has
 * settled after it. */
#ifndef P2_SLEEP_SLEEP_H
#define P2_SLEEP_SLEEP_H

#include "broadphase/broadphase.h"
#include "sleep/islands.h"
#include "sleep/store.h"

/* All zero if no island can sleep in this step. */
typedef struct {
    p2_islands_t islands;
    p2_awake_bodies_t awake;
    float sleep_time;
    uint32_t *sleeps_as; /* by island: room for its index in the store of sleeping ones */
} p2_sleep_plan_t;

/* The islands have been measured. False for lack of memory. */
bool p2_plan_sleep(p2_sleeping_t *sleeping, const p2_islands_t *islands, const p2_awake_bodies_t *awake,
                   float sleep_time, const p2_resources_t *resources, p2_sleep_plan_t *plan);
/* Uses up the plan. Stops the bodies and takes them from `awake` and `was_awake`, moves their proxies among the resting
 * ones and into the move buffer, and moves their contacts to `sleeping`. */
void p2_sleep_islands(p2_sleep_plan_t *plan, const p2_shapes_t *shapes, p2_bodies_t *bodies, p2_broad_t *broad,
                      p2_contacts_t *contacts, p2_sleeping_t *sleeping);

#endif
