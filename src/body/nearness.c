#include "body/nearness.h"

#include "body/search.h"
#include "narrowphase/distance.h"

typedef struct {
    const p2_scene_t *scene;
    uint32_t shape;
    const p2_hull_t *hull;
    p2_point_t origin;
    p2_nearest_part_t nearest;
} query_t;

static bool is_of_shape(void *context, uint32_t collider) {
    const query_t *query = context;
    return p2_collider_at(query->scene, collider)->shape == query->shape;
}

static bool keep_nearest(void *context, p2_part_t part) {
    query_t *query = context;
    p2_hull_t hull;
    p2_hull_of(query->scene, part, query->origin, &hull);
    p2_nearest_part_t found = {p2_separation(query->hull, &hull).distance, part}, *best = &query->nearest;
    if (found.distance < best->distance ||
        (found.distance == best->distance && best->part.collider != P2_NONE && p2_part_before(part, best->part)))
        *best = found;
    return true;
}

p2_nearest_part_t p2_nearest_part(const p2_scene_t *scene, uint32_t shape, const p2_hull_t *hull, p2_point_t origin,
                                  float reach) {
    query_t query = {scene, shape, hull, origin, {reach, {P2_NONE, P2_NONE}}};
    uint32_t where = p2_first_collider(scene->shapes, shape)->traits & P2_COLLIDER_MOBILE ? P2_IN_MOBILE : P2_IN_STATIC;
    p2_search_bounds(&(p2_search_t){scene, where, is_of_shape, keep_nearest, &query, 1, NULL},
                     p2_bounds_grown(p2_hull_bounds(hull, origin), reach));
    return query.nearest;
}

p2_nearest_part_t p2_nearest_part_to(const p2_scene_t *scene, uint32_t shape, uint32_t collider, float reach) {
    p2_point_t origin = p2_center_of(scene, p2_collider_at(scene, collider)->body);
    p2_hull_t hull;
    p2_hull_of(scene, (p2_part_t){collider, P2_NONE}, origin, &hull);
    return p2_nearest_part(scene, shape, &hull, origin, reach);
}
