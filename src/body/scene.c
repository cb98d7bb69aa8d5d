#include "body/scene.h"

#include "body/bounds.h"
#include "shape/paths.h"

void p2_hull_of(const p2_scene_t *scene, p2_part_t part, p2_point_t origin, p2_hull_t *hull) {
    p2_transform_t transform = p2_transform_of(scene, p2_collider_at(scene, part.collider)->body);
    p2_frame_t frame = p2_frame_from(origin, transform);
    p2_part_hull(scene->shapes, part, frame, hull);
    /* The offset's rounding to float matters for a part that is far from its body's origin. */
    p2_vec2_t lost = p2_point_sub(transform.position, p2_point_add(origin, frame.offset));
    for (uint32_t i = 0; !p2_is_zero(lost) && i < hull->count; i++) hull->points[i] = p2_add(hull->points[i], lost);
}

p2_bounds_t p2_part_bounds(const p2_scene_t *scene, p2_part_t part) {
    p2_transform_t transform = p2_transform_of(scene, p2_collider_at(scene, part.collider)->body);
    p2_hull_t hull;
    p2_part_hull(scene->shapes, part, (p2_frame_t){{0, 0}, transform.rotation}, &hull);
    return p2_hull_bounds(&hull, transform.position);
}

p2_aabb_t p2_resting_aabb(const p2_scene_t *scene, uint32_t collider) {
    p2_bounds_t bounds = p2_part_bounds(scene, (p2_part_t){collider, P2_NONE});
    return p2_aabb_around(scene->units, p2_bounds_grown(bounds, p2_metres(scene, P2_MAX_MARGIN / 2)));
}

p2_bounds_t p2_bounds_of_shape(const p2_scene_t *scene, uint32_t shape) {
    p2_bounds_t bounds = p2_part_bounds(scene, (p2_part_t){scene->shapes->all.at[shape].first_collider, P2_NONE});
    P2_EACH_COLLIDER(collider, scene->shapes, shape) {
        if (p2_collider_at(scene, collider)->traits & P2_COLLIDER_PIECE)
            bounds = p2_bounds_enclosing(bounds, p2_part_bounds(scene, (p2_part_t){collider, P2_NONE}));
    }
    return bounds;
}

void p2_add_colliders(const p2_scene_t *scene, uint32_t body, p2_bits_t *colliders) {
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, body) {
        P2_EACH_COLLIDER(collider, scene->shapes, shape) p2_bits_add(colliders, collider);
    }
}

int32_t p2_edge_met(const p2_scene_t *scene, uint32_t collider, p2_point_t point, p2_vec2_t outward) {
    const p2_collider_t *piece = p2_collider_at(scene, collider);
    if (!(piece->traits & P2_COLLIDER_PIECE)) return -1;
    p2_transform_t pose = p2_transform_of(scene, piece->body);
    return p2_edge_of_piece(scene->shapes, collider, p2_unrotate(pose.rotation, p2_point_sub(point, pose.position)),
                            p2_unrotate(pose.rotation, outward));
}
