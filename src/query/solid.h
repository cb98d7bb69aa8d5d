/* Convex parts taken as one solid, whose surface is their faces less what they hide of one another. */
#ifndef P2_QUERY_SOLID_H
#define P2_QUERY_SOLID_H

#include "narrowphase/distance.h"
#include "query/query.h"

/* Hulls, points and separations are measured from the query's origin. */
typedef struct {
    const p2_query_t *query;
    uint32_t body;
    uint32_t shape; /* or P2_NONE, for all of the body that the query's filter finds */
} p2_solid_t;

P2_INLINE p2_solid_t p2_solid_of(const p2_query_t *query, p2_part_t part) {
    const p2_collider_t *collider = p2_collider_at(&query->world->scene, part.collider);
    return (p2_solid_t){query, collider->body, collider->shape};
}

/* Only such a part can share a face with another. */
P2_INLINE bool p2_is_sharp_polygon(const p2_hull_t *hull) { return hull->count > 2 && hull->radius == 0; }

/* The widest that rounding can part the part's hull from one that is flush with it. */
float p2_rounding_tolerance(const p2_query_t *query, p2_part_t part, const p2_hull_t *hull);
/* Gives the hull, and returns that tolerance. */
float p2_place_part(const p2_query_t *query, p2_part_t part, p2_hull_t *hull);

/* Visits the parts within `margin` of the hull's bounds, and perhaps others, in no fixed order. */
void p2_search_solid(const p2_solid_t *solid, const p2_hull_t *around, float margin, p2_part_fn *visit, void *context);

/* Whether a cast comes to this impact from inside a neighbour of the part, and so meets no surface. */
bool p2_arrives_from_within(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact);

/* For a probe that is a point or circle, the translation out by the point of the surface that is nearest to its centre,
 * which is taken to be inside. For any other, by the face that is nearest to the probe's deepest corner behind it.
 * Leaves `exit` as it is if there is no face within `range`. */
void p2_find_exit(const p2_solid_t *solid, float range, p2_separation_t *exit);

/* The shortest translation found that takes the probe clear of the whole shape, given its separation from one part.
 * That is returned as it is if the two do not touch. */
p2_separation_t p2_minimum_translation(const p2_query_t *query, p2_part_t part, p2_separation_t separation);

#endif
