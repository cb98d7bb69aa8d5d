#include "query/inside.h"

typedef struct {
    p2_solid_t solid;
    p2_hull_t point_hull, probe; /* where it strikes, and the probe just before */
    bool is_within;
} arrival_t;

static bool test_arrival(void *context, p2_part_t part) {
    arrival_t *arrival = context;
    p2_hull_t hull;
    float tolerance = p2_place_part(&arrival->solid, part, &hull);
    /* A probe with any size also touches the neighbours, give or take its own rounding and theirs. */
    float depth = p2_is_ray_at_edges(&arrival->probe, &hull) ? 0 : 2 * tolerance;
    arrival->is_within = p2_separation(&arrival->point_hull, &hull).distance <= tolerance &&
                         p2_separation(&arrival->probe, &hull).distance < -depth;
    return !arrival->is_within;
}

bool p2_arrives_from_within(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact) {
    arrival_t arrival;
    arrival.solid = p2_solid_of(query, part), arrival.is_within = false;
    /* A ray's impact at a corner is 2 tolerances late, and as much again puts it clearly before. */
    float tolerance = p2_place_part(&arrival.solid, part, &arrival.point_hull);
    float fraction = impact->fraction - 4 * tolerance / p2_norm(query->translation);
    p2_hull_set_circle(&arrival.point_hull, impact->separation.point, 0);
    p2_hull_place(&arrival.probe, &query->probe, (p2_frame_t){p2_scale(query->translation, fraction), {1, 0}});
    p2_search_solid(&arrival.solid, &arrival.point_hull, tolerance, test_arrival, &arrival);
    return arrival.is_within;
}
