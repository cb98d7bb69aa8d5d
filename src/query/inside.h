/* Queries that begin inside a shape of many parts. */
#ifndef P2_QUERY_INSIDE_H
#define P2_QUERY_INSIDE_H

#include "body/solid.h"
#include "query/query.h"

/* The part's shape, from the query's origin. */
P2_INLINE p2_solid_t p2_solid_of(const p2_query_t *query, p2_part_t part) {
    return (p2_solid_t){&query->world->scene, query->origin, part.collider, NULL, NULL};
}

/* Whether a cast comes to this impact from inside a neighbour of the part, and so meets no surface. */
bool p2_arrives_from_within(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact);

/* The shortest translation found that takes the probe clear of the whole shape, given its separation from one part.
 * That is returned as it is if the two do not touch. */
p2_separation_t p2_minimum_translation(const p2_query_t *query, p2_part_t part, p2_separation_t separation);

#endif
