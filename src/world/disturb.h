/* Which sleeping bodies an edit to another's shape wakes: those that may have rested on what goes, and those that are
 * in the way of what comes. A sensor wakes nobody, unless it carries a field. */
#ifndef P2_WORLD_DISTURB_H
#define P2_WORLD_DISTURB_H

#include "world/world.h"

/* While the shape is in the broad phase. */
void p2_wake_supported(p2_world_t *world, uint32_t shape);
void p2_wake_on_collider(p2_world_t *world, uint32_t collider);
void p2_wake_overlapped(p2_world_t *world, uint32_t shape);
/* Before and after the kind of tile changes. */
void p2_wake_on_kind(p2_world_t *world, uint32_t map, uint32_t kind);

/* A sleeper's collider, or a point of it, and how far that was from a shape. */
typedef struct {
    uint32_t collider;
    bool is_point;
    p2_vec2_t point; /* from its body's centre of mass */
    float distance;
} p2_distance_sample_t;

typedef struct {
    P2_ARRAY(p2_distance_sample_t) samples;
    p2_bits_t colliders; /* that have any */
} p2_survey_t;

/* For a change of geometry, in place of p2_wake_supported and p2_wake_overlapped. This call changes nothing, and is
 * false for lack of memory. It takes the colliders that will go, or null for all. */
bool p2_survey_sleepers(p2_world_t *world, uint32_t shape, const p2_indices_t *colliders, p2_arena_t *arena,
                        p2_survey_t *survey);
/* Just before the change. */
void p2_detach_sleepers(p2_world_t *world, uint32_t shape, const p2_survey_t *survey);
/* After it: wakes those that were clear of the shape, and are now in its way. */
void p2_wake_newly_overlapped(p2_world_t *world, uint32_t shape, const p2_survey_t *survey);
/* Last: wakes those for which the shape is not where it was. The others' contacts pass to its new pieces. */
void p2_wake_unsettled(p2_world_t *world, uint32_t shape, const p2_survey_t *survey);

#endif
