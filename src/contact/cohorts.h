/* Cohorts: many moving colliders that would waste a search on each other, and so search together. Those of one body,
 * of one filter that rules itself out, or of kinematic solids have no pairs among them. Fast ones have only the pairs
 * that their relative motion allows, however far their swept AABBs overlap. */
#ifndef P2_CONTACT_COHORTS_H
#define P2_CONTACT_COHORTS_H

#include "body/scene.h"
#include "broadphase/intersect.h"

enum { P2_MAX_COHORTS = 32 };

typedef struct {
    p2_bits_t members;
    uint32_t model; /* a member whose filter they all have, or P2_NONE */
} p2_cohort_t;

typedef struct {
    p2_cohort_t *at;
    uint32_t count;
    p2_kinetic_aabbs_t fast; /* if there are any, they are the first cohort */
} p2_cohorts_t;

/* The fast ones decide which pairs there are, and follow from the simulation's state alone. The other cohorts change
 * only the speed. Test `arena->failed` afterwards. */
p2_cohorts_t p2_find_cohorts(const p2_scene_t *scene, float horizon, p2_arena_t *arena);
/* The moving colliders within the bounds that are no members, and may pair with one. Test the arena afterwards. */
p2_kinetic_aabbs_t p2_list_non_members(const p2_scene_t *scene, const p2_cohort_t *cohort, p2_aabb_t bounds,
                                       p2_arena_t *arena);
/* Adds the fast ones to a move buffer. Their pairs hold for one step's velocities only. */
void p2_buffer_fast_colliders(const p2_cohorts_t *cohorts, p2_bits_t *move_buffer);

#endif
