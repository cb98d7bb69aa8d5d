/* Distances (distance.c) and casts (cast.c) between two hulls in one frame, one pair at a time. */
#ifndef P2_NARROWPHASE_DISTANCE_H
#define P2_NARROWPHASE_DISTANCE_H

#include "shape/hull.h"

#define P2_BARELY_INSIDE (-1e-30f) /* a distance of which only the sign matters */

typedef struct {
    float distance;   /* negative by the depth of an overlap */
    p2_vec2_t normal; /* unit, out of the target */
    p2_vec2_t point;  /* on the target's surface */
} p2_separation_t;

p2_separation_t p2_separation(const p2_hull_t *probe, const p2_hull_t *target);
/* The same for an axis-aligned box of any size. False, with no answer, unless it has area and overlaps the target's
 * core. */
bool p2_penetration_of_box(p2_vec2_t lower, p2_vec2_t upper, const p2_hull_t *target, p2_separation_t *separation);

typedef struct {
    float fraction;
    p2_separation_t separation; /* its distance is negative if the cast starts inside, and else 0 */
} p2_impact_t;

/* Moves the probe by up to `limit` times the translation. A probe that starts on the surface hits only if it
 * moves inward. */
bool p2_cast(const p2_hull_t *probe, p2_vec2_t translation, float limit, const p2_hull_t *target, p2_impact_t *impact);

P2_INLINE bool p2_is_ray_at_edges(const p2_hull_t *probe, const p2_hull_t *target) {
    return probe->count == 1 && probe->radius + target->radius == 0 && target->count > 1;
}

/* As p2_cast, where p2_is_ray_at_edges holds. A ray that passes within `tolerance` of a corner hits it, so that none
 * slips between two hulls that rounding has parted. */
bool p2_cast_ray(p2_vec2_t origin, p2_vec2_t translation, float limit, float tolerance, const p2_hull_t *target,
                 p2_impact_t *impact);

#endif
