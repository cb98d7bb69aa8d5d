#include "rigs.h"

#include "level.h"

static const float plank_radius = 0.1f;
static const float plank_damping = 2; /* Or a bridge would swing for ever. */

/* A null `a` is the world. */
static p2_status_t hinge(p2_world_t *world, p2_body_id a, p2_body_id b, p2_point_t point) {
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_REVOLUTE;
    def.body_a = a;
    def.body_b = b;
    p2_status_t status = p2_joint_def_anchor_at(&def, world, point, point);
    return status == P2_OK ? p2_joint_create(world, &def, NULL) : status;
}

p2_status_t rig_seesaw(p2_world_t *world, p2_body_id plank) {
    p2_mass_t mass = {0};
    p2_body_get_mass(world, plank, &mass, sizeof mass);
    return hinge(world, (p2_body_id){0}, plank, p2_transform_to_world(p2_body_transform(world, plank), mass.center));
}

static p2_status_t add_plank(p2_world_t *world, p2_point_t from, p2_point_t to, const p2_shape_def_t *def,
                             p2_body_id *plank) {
    p2_body_def_t body = p2_body_def();
    body.type = P2_BODY_DYNAMIC;
    body.position = from;
    body.linear_damping = plank_damping;
    p2_geometry_t capsule = p2_capsule(p2_vec2(0, 0), p2_point_sub(to, from), plank_radius);
    p2_status_t status = p2_body_create(world, &body, plank);
    return status == P2_OK ? p2_shape_create(world, *plank, def, &capsule, NULL) : status;
}

p2_status_t rig_bridge(p2_world_t *world, const p2_point_t *points, int32_t count, p2_shape_def_t def) {
    const int32_t last = count - 1;
    def.category = def.user_data = ROLE_BRIDGE;
    p2_body_id previous = {0};
    for (int32_t i = 0; i < last; i++) {
        /* The end planks are set into the banks. */
        def.mask = i == 0 || i == last - 1 ? ~(uint64_t)ROLE_TERRAIN : UINT64_MAX;
        p2_body_id plank;
        p2_status_t status = add_plank(world, points[i], points[i + 1], &def, &plank);
        if (status == P2_OK) status = hinge(world, previous, plank, points[i]);
        if (status != P2_OK) return status;
        previous = plank;
    }
    return hinge(world, (p2_body_id){0}, previous, points[last]);
}
