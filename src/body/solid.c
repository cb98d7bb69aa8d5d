#include "body/solid.h"

#include <float.h>

#define MIN_TOLERANCE 2e-5f /* metres: a float's rounding at 300 m */

/* Each hull is placed from its body's origin, through two roundings of the sum of the two distances; and a level's own
 * floats are good to MIN_TOLERANCE. */
float p2_rounding_tolerance(const p2_scene_t *scene, p2_point_t origin, p2_part_t part, const p2_hull_t *hull) {
    p2_vec2_t offset =
        p2_point_sub(p2_transform_of(scene, p2_collider_at(scene, part.collider)->body).position, origin);
    float distances = fabsf(offset.x) + fabsf(offset.y) + fabsf(hull->points[0].x) + fabsf(hull->points[0].y);
    return p2_metres(scene, MIN_TOLERANCE) + 2 * FLT_EPSILON * distances;
}

float p2_place_part(const p2_solid_t *solid, p2_part_t part, p2_hull_t *hull) {
    p2_hull_of(solid->scene, part, solid->origin, hull);
    return p2_rounding_tolerance(solid->scene, solid->origin, part, hull);
}

typedef struct {
    const p2_solid_t *solid;
    p2_part_fn *visit;
    void *context;
} relay_t;

static bool belongs(void *context, uint32_t collider) {
    const p2_solid_t *solid = ((const relay_t *)context)->solid;
    if (solid->holds) return solid->holds(solid->context, (p2_part_t){collider, P2_NONE});
    return p2_collider_at(solid->scene, collider)->shape == p2_collider_at(solid->scene, solid->collider)->shape;
}

static bool pass_on(void *context, p2_part_t part) {
    const relay_t *relay = context;
    const p2_solid_t *solid = relay->solid;
    if (part.cell != P2_NONE && solid->holds && !solid->holds(solid->context, part)) return true;
    return relay->visit(relay->context, part);
}

void p2_search_solid(const p2_solid_t *solid, const p2_hull_t *around, float margin, p2_part_fn *visit, void *context) {
    relay_t relay = {solid, visit, context};
    uint32_t where =
        p2_collider_at(solid->scene, solid->collider)->traits & P2_COLLIDER_MOBILE ? P2_IN_MOBILE : P2_IN_STATIC;
    p2_search_t search = {solid->scene, where, belongs, pass_on, &relay, 1, NULL};
    p2_search_bounds(&search, p2_bounds_grown(p2_hull_bounds(around, solid->origin), margin));
}
