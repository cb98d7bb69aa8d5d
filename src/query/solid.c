#include "query/solid.h"

#include <float.h>

#define MIN_TOLERANCE 2e-5f /* metres: a float's rounding at 300 m */

/* Each hull is placed from its body's origin, through two roundings of the sum of the two distances; and a level's own
 * floats are good to MIN_TOLERANCE. */
float p2_rounding_tolerance(const p2_query_t *query, p2_part_t part, const p2_hull_t *hull) {
    const p2_scene_t *scene = &query->world->scene;
    p2_vec2_t offset =
        p2_point_sub(p2_transform_of(scene, p2_collider_at(scene, part.collider)->body).position, query->origin);
    float distances = fabsf(offset.x) + fabsf(offset.y) + fabsf(hull->points[0].x) + fabsf(hull->points[0].y);
    return p2_metres(scene, MIN_TOLERANCE) + 2 * FLT_EPSILON * distances;
}

float p2_place_part(const p2_query_t *query, p2_part_t part, p2_hull_t *hull) {
    p2_hull_of(&query->world->scene, part, query->origin, hull);
    return p2_rounding_tolerance(query, part, hull);
}

typedef struct {
    const p2_solid_t *solid;
    p2_part_fn *visit;
    void *context;
} relay_t;

static bool belongs(void *context, uint32_t collider) {
    const p2_solid_t *solid = ((const relay_t *)context)->solid;
    const p2_world_t *world = solid->query->world;
    const p2_collider_t *record = p2_collider_at(&world->scene, collider);
    if (solid->shape != P2_NONE) return record->shape == solid->shape;
    return record->body == solid->body && p2_filter_finds(world, &solid->query->filter, record);
}

static bool pass_on(void *context, p2_part_t part) {
    const relay_t *relay = context;
    return relay->visit(relay->context, part);
}

void p2_search_solid(const p2_solid_t *solid, const p2_hull_t *around, float margin, p2_part_fn *visit, void *context) {
    const p2_scene_t *scene = &solid->query->world->scene;
    relay_t relay = {solid, visit, context};
    uint32_t where = p2_body_at(scene, solid->body)->state & P2_IS_MOBILE ? P2_IN_MOBILE : P2_IN_STATIC;
    p2_search_t search = {scene, where, belongs, pass_on, &relay, 1, NULL};
    p2_search_bounds(&search, p2_bounds_grown(p2_hull_bounds(around, solid->query->origin), margin));
}

typedef struct {
    const p2_query_t *query;
    p2_hull_t point_hull, probe; /* where it strikes, and the probe just before */
    bool is_within;
} arrival_t;

static bool test_arrival(void *context, p2_part_t part) {
    arrival_t *arrival = context;
    p2_hull_t hull;
    float tolerance = p2_place_part(arrival->query, part, &hull);
    /* A probe with any size also touches the neighbours, give or take its own rounding and theirs. */
    float depth = p2_is_ray_at_edges(&arrival->probe, &hull) ? 0 : 2 * tolerance;
    arrival->is_within = p2_separation(&arrival->point_hull, &hull).distance <= tolerance &&
                         p2_separation(&arrival->probe, &hull).distance < -depth;
    return !arrival->is_within;
}

bool p2_arrives_from_within(const p2_query_t *query, p2_part_t part, const p2_impact_t *impact) {
    arrival_t arrival;
    arrival.query = query, arrival.is_within = false;
    /* A ray's impact at a corner is 2 tolerances late, and as much again puts it clearly before. */
    float tolerance = p2_place_part(query, part, &arrival.point_hull);
    float fraction = impact->fraction - 4 * tolerance / p2_norm(query->translation);
    p2_hull_set_circle(&arrival.point_hull, impact->separation.point, 0);
    p2_hull_place(&arrival.probe, &query->probe, (p2_frame_t){p2_scale(query->translation, fraction), {1, 0}});
    p2_solid_t solid = p2_solid_of(query, part);
    p2_search_solid(&solid, &arrival.point_hull, tolerance, test_arrival, &arrival);
    return arrival.is_within;
}
