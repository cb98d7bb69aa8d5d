/* Where everything is: a view of the bodies, their shapes and the broad phase. A function that takes one only reads
 * them; what it changes is a separate parameter. */
#ifndef P2_BODY_SCENE_H
#define P2_BODY_SCENE_H

#include "body/store.h"
#include "broadphase/broadphase.h"

typedef struct {
    const p2_bodies_t *bodies;
    const p2_shapes_t *shapes;
    const p2_broad_t *broad;
    const p2_units_t *units;
} p2_scene_t;

P2_INLINE float p2_metres(const p2_scene_t *scene, float metres) { return metres * scene->units->metre; }

P2_INLINE const p2_body_t *p2_body_at(const p2_scene_t *scene, uint32_t body) { return &scene->bodies->all.at[body]; }

P2_INLINE const p2_collider_t *p2_collider_at(const p2_scene_t *scene, uint32_t collider) {
    return &scene->shapes->colliders.at[collider];
}

P2_INLINE p2_transform_t p2_transform_of(const p2_scene_t *scene, uint32_t body) {
    return p2_bodies_transform(scene->bodies, scene->units, body);
}

/* The centre of mass. */
P2_INLINE p2_point_t p2_center_of(const p2_scene_t *scene, uint32_t body) {
    return p2_position_point(scene->units, p2_body_at(scene, body)->position);
}

/* The part, measured from `origin` in the world's axes. */
void p2_hull_of(const p2_scene_t *scene, p2_part_t part, p2_point_t origin, p2_hull_t *hull);
/* Adds the body's colliders to a set. */
void p2_add_colliders(const p2_scene_t *scene, uint32_t body, p2_bits_t *colliders);
/* Exact bounds, with no margin. */
p2_bounds_t p2_part_bounds(const p2_scene_t *scene, p2_part_t part);
p2_bounds_t p2_bounds_of_shape(const p2_scene_t *scene, uint32_t shape);
/* The fat AABB of a collider that is not moving. */
p2_aabb_t p2_resting_aabb(const p2_scene_t *scene, uint32_t collider);
/* The edge of a chain or outline that is met at this point of the world and with this outward normal, or -1. */
int32_t p2_edge_met(const p2_scene_t *scene, uint32_t collider, p2_point_t point, p2_vec2_t outward);

#endif
