/* The world: every store, and what ties them together. No layer below this one sees it. */
#ifndef P2_WORLD_WORLD_H
#define P2_WORLD_WORLD_H

#include "body/graph.h"
#include "contact/rules.h"
#include "core/tuner.h"
#include "event/store.h"
#include "joint/store.h"
#include "sleep/store.h"
#include "world/characters.h"
#include "world/def.h"

#include <p2d/debug.h>
#include <stdatomic.h>

typedef struct {
    uint64_t step_count;
    double pending;      /* real seconds that p2_world_advance has not yet used */
    float horizon;       /* the seconds of motion that moving AABBs cover */
    float usual_dt;      /* the step that sets the lane solver's stiffness; 0 before the first */
    float interpolation; /* of the last step, for drawing */
} p2_clock_t;

/* The bodies that copies and loads have moved. They are listed until the frame after the next begins. */
typedef struct {
    p2_bits_t bodies;
    bool is_recent; /* no frame has begun since */
} p2_restored_t;

struct p2_world {
    /* The host's side, which copying and loading leave alone. */
    p2_heap_t heap;
    p2_arena_t arena, staging;
    p2_thread_pool_t *threads;
    atomic_uint callback_depth, *callbacks; /* reached through the pointer, since const calls count too */
    p2_awake_map_t awake_map;
    uint32_t expected_pairs; /* how many new ones to make room for */
    uint32_t grouping_pause; /* steps until islands are worth grouping again */
    uint32_t steps_untrimmed;
    uint32_t pool_left; /* units, by the last trim; or 0 if none was due */
    p2_tuner_t tuner;
    bool stepping;
    p2_stats_t stats;
    p2_restored_t restored;
    p2_scene_t scene; /* these two are views of the stores below */
    p2_pair_rules_t rules;

    p2_world_def_t def; /* some fields are the host's, and the saved ones are the simulation's */
    p2_units_t units;

    /* The simulation. All from here on is listed in state.c. */
    p2_clock_t clock;
    p2_shapes_t shapes;
    p2_broad_t broad;
    p2_bodies_t bodies;
    p2_contacts_t contacts;
    p2_joints_t joints;
    p2_sleeping_t sleeping;
    p2_characters_t characters;
    p2_events_t events;
};

/* While a callback runs, changes to the world are refused. */
P2_INLINE void p2_enter_callbacks(const p2_world_t *world) { atomic_fetch_add(world->callbacks, 1); }
P2_INLINE void p2_leave_callbacks(const p2_world_t *world) { atomic_fetch_sub(world->callbacks, 1); }

/* The def has been checked. */
p2_world_t *p2_world_new(const p2_world_def_t *def, p2_error_t *error);
void p2_world_free(p2_world_t *world);
bool p2_world_configure(p2_world_t *world, const p2_world_def_t *def, p2_error_t *error);

/* After each step. Now and then it gives back the memory that only a spike needed. */
void p2_world_trim(p2_world_t *world);
/* Works out what follows from the def. */
void p2_world_derive(p2_world_t *world);

/* Room for indices below `end`, in every array that has them. */
bool p2_world_reserve_colliders(p2_world_t *world, uint32_t end, uint32_t more_static, uint32_t more_mobile);

/* Frames that sum to a step may round under. */
P2_INLINE bool p2_is_a_step(const p2_world_t *world, double seconds) {
    return seconds >= (double)world->def.fixed_step * (1 - 1e-5);
}

#endif
