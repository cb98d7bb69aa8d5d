/* Solving a step. Planning takes all the memory and changes nothing; running cannot fail. */
#ifndef P2_SOLVER_SOLVER_H
#define P2_SOLVER_SOLVER_H

#include "solver/bounce.h"

enum { P2_MOST_EFFORT = 5 };

typedef struct {
    p2_solver_settings_t settings;
    p2_simd_t simd;
    p2_crew_t *crew;
    p2_bodies_t *bodies;
    p2_joints_t *joints;
    p2_contacts_t *contacts;
    p2_indices_t awake;     /* links name bodies by their number in this list */
    const uint8_t *efforts; /* by that number: how many times its sub-steps are doubled; null for none */
    p2_links_t contact_links, joint_links;
    uint32_t *sources; /* by pair: its touch now, which planning changes to where it will be stored */
    bool any_damping, any_bouncy;
} p2_solver_input_t;

/* All the islands with one effort. Their slots are the bodies, then copies of kinematic bodies. */
typedef struct {
    uint32_t first_slot, body_count, slot_count;
    uint32_t first_touch;
    p2_coloring_t contacts, joints;
    void *contact_batches, *joint_batches;
    p2_bounces_t bounces;
} p2_group_t;

typedef struct {
    p2_solver_input_t input;
    p2_slot_arrays_t slots;
    uint32_t moving_slots; /* those after stand for static bodies */
    p2_group_t groups[P2_MOST_EFFORT + 1];
} p2_solver_t;

/* From `solver->input`. Test `arena->failed` afterwards. */
void p2_solver_plan(p2_solver_t *solver, p2_arena_t *arena);
/* Moves the bodies, and stores the touches and the joints' loads. Leaves notes on the slots. */
void p2_solver_run(const p2_solver_t *solver);

#endif
