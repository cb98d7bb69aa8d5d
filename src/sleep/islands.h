/* Islands: awake dynamic bodies joined by contacts and joints. They decide what may sleep, what needs the direct
 * solver, and what can be solved apart.
 *
 * An island persists from step to step in its bodies, which carry its key and its hold on the direct solver, and so are
 * copied and saved with them. While the key stays the same, so does what was decided about it. Members are listed by
 * union-find when a step needs them: that is one pass over the constraints, which lists that were merged and split as
 * contacts came and went would need too. */
#ifndef P2_SLEEP_ISLANDS_H
#define P2_SLEEP_ISLANDS_H

#include "body/graph.h"
#include "core/sets.h"

/* A blow is worth the direct solver only while few bodies are struck at once: in a collapse nobody sees one rebound,
 * and all would feel the cost. An island of more is large. */
enum { P2_MAX_STRUCK_BODIES = 64 };

typedef struct {
    uint32_t first_body; /* in the store */
    uint32_t body_count, contact_count, joint_count;
    uint32_t inner_contact_count; /* between two of its bodies */
    uint32_t key;                 /* a hash of its constraints' sides */
    uint32_t hold;                /* the greatest of its bodies' */
    float rest_time;              /* the least of its bodies'; 0 if a moving kinematic body drives it */
    bool any_at_rest;
    bool is_edited; /* since the last step */
    /* Sums over its bodies after the solve, if it is slow. */
    float square_speed, net_rim_speed;
    p2_vec2_t net_velocity;
    float move_dot; /* this step's moves dotted with the last one's */
} p2_island_t;

typedef struct {
    const uint32_t *island_of; /* by awake index; a kinematic body is an island of its own */
    p2_island_t *all;          /* null until they are measured */
    uint32_t count;
} p2_islands_t;

P2_INLINE bool p2_island_can_sleep(const p2_island_t *island, float sleep_time) {
    return island->rest_time > 0 && island->rest_time >= sleep_time;
}

P2_INLINE bool p2_island_has_constraints(const p2_island_t *island) {
    return island->contact_count + island->joint_count > 0;
}

/* Since it was last remembered. */
P2_INLINE bool p2_island_has_changed(const p2_island_t *island, const p2_bodies_t *bodies) {
    return island->is_edited || bodies->details.at[island->first_body].island_key != island->key;
}

/* Test `arena->failed` after each. */
p2_islands_t p2_find_islands(const p2_graph_t *graph, p2_arena_t *arena);
void p2_measure_islands(p2_islands_t *islands, const p2_graph_t *graph, const p2_bodies_t *bodies, p2_arena_t *arena);
/* Leaves the keys of measured islands with their first bodies, and marks the bodies of large ones. */
void p2_remember_islands(const p2_islands_t *islands, p2_indices_t awake, p2_bodies_t *bodies);

#endif
