/* Whether a slow island would stay put. One that drifts, is driven or is at the top of its roll is slow too. */
#ifndef P2_SLEEP_SETTLING_H
#define P2_SLEEP_SETTLING_H

#include "body/integrate.h"
#include "contact/store.h"
#include "joint/store.h"
#include "sleep/islands.h"

/* An island is watched from this share of `sleep_time` on. Until then, what slowed it may still be at work. */
#define P2_WATCHED_FROM 0.5f

P2_INLINE bool p2_island_is_watched(const p2_island_t *island, float sleep_time) {
    return p2_island_can_sleep(island, P2_WATCHED_FROM * sleep_time);
}

typedef struct {
    const p2_islands_t *islands; /* measured before the solve */
    const p2_graph_t *graph;     /* that they were found in */
    const p2_joints_t *joints;
    const p2_contacts_t *contacts;
    const uint32_t *manifold_of; /* by the index of a contact constraint */
    const p2_units_t *units;
    float dt, sleep_time, sleep_speed;
    uint32_t *parents;        /* room for one more than there are awake bodies */
    p2_spatial_t *last_moves; /* by awake index */
} p2_settling_input_t;

/* Before the solve: takes the last two fields from the arena. False for lack of memory. */
bool p2_prepare_settling(p2_settling_input_t *input, const p2_bodies_t *bodies, p2_arena_t *arena);

/* After the solve: sets the rest time of each island that must stay awake to 0, and leaves what it saw with the
 * islands' first bodies. */
void p2_judge_settling(const p2_settling_input_t *input, p2_bodies_t *bodies);

#endif
