/* Continuous collision. Before the solve, a time-of-impact loop takes the bodies that the solver's contacts would get
 * wrong, and moves them through the whole step, from one event to the next. docs/continuous.md has the method. */
#ifndef P2_CCD_CONTINUOUS_H
#define P2_CCD_CONTINUOUS_H

#include "body/integrate.h"
#include "event/touching.h"
#include "joint/store.h"
#include "sleep/store.h"

/* All of these must last until the step ends. */
typedef struct {
    const p2_pair_rules_t *rules;
    const p2_solver_settings_t *settings;
    const p2_joints_t *joints;
    const p2_sleeping_t *sleeping;
    const p2_bits_t *awake;
    const p2_graph_t *graph;
    const p2_staged_contacts_t *contacts;
} p2_continuous_input_t;

typedef struct p2_toi_loop p2_toi_loop_t;

/* All zero if no body is taken. */
typedef struct {
    p2_toi_loop_t *loop;
    p2_bits_t taken;
    uint32_t taken_count;
    p2_touching_pair_t *touched; /* the contacts and sensor entries of taken bodies */
    uint32_t touched_count;
    bool has_broken_shapes;
    p2_indices_t broken_joints;
    p2_indices_t woken; /* bodies that slept, and have been moved or given a velocity */
} p2_continuous_t;

P2_INLINE bool p2_was_taken(const p2_continuous_t *continuous, uint32_t body) {
    return continuous->loop && p2_bits_has(&continuous->taken, body);
}

/* Changes nothing in the world, but may ask the user's callbacks. False for lack of memory. */
bool p2_solve_continuous(const p2_continuous_input_t *input, const p2_resources_t *resources, p2_continuous_t *result);
/* The graph without the taken bodies' constraints, for the solver. Test `arena->failed` afterwards. */
p2_graph_t p2_graph_for_solver(const p2_continuous_t *continuous, const p2_graph_t *graph, p2_arena_t *arena);

/* Before the solve: the velocities that the loop has left its guests with. */
void p2_commit_guests(const p2_continuous_t *continuous, p2_bodies_t *bodies);
/* After it: the taken bodies, their joints, and the contacts that the step began with. `manifold_of` is by staged pair.
 * Their rest times are zero until p2_commit_rest_times. */
void p2_commit_taken(const p2_continuous_t *continuous, p2_bodies_t *bodies, p2_joints_t *joints,
                     p2_contacts_t *contacts, const uint32_t *manifold_of);
/* Adds the awake guests to the set, for the backstop: their contacts were found for their old velocities. */
void p2_add_awake_guests(const p2_continuous_t *continuous, p2_bits_t *bodies);
/* Call it after islands have gone to sleep. A taken body's island lacks its constraints, and so must stay awake. */
void p2_commit_rest_times(const p2_continuous_t *continuous, p2_bodies_t *bodies);

#endif
