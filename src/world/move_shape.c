/* Moving a shape to another body, with its id, its place in the world and its momentum. */
#include "body/mass.h"
#include "shape/paths.h"
#include "world/edit.h"

/* A rigid motion of some mass. */
typedef struct {
    p2_mass_sum_t mass; /* its centre is in the world */
    p2_wide_t velocity; /* of that centre */
    double spin;
} moving_mass_t;

/* Some of the body's mass, which is given in its frame. */
static moving_mass_t moving_mass_of(const p2_world_t *world, uint32_t body, p2_mass_sum_t sum) {
    const p2_body_t *record = p2_body_at(&world->scene, body);
    p2_vec2_t r = p2_rotate(record->rotation, p2_sub(p2_narrowed(sum.center), record->local_center));
    sum.center = p2_point_add(p2_center_of(&world->scene, body), r);
    return (moving_mass_t){sum, p2_widened(p2_velocity_at(record, r)), (double)record->angular_velocity};
}

/* Only a dynamic body's mass matters. */
static moving_mass_t whole_moving_mass(const p2_world_t *world, uint32_t body) {
    const p2_running_mass_t *running = p2_running_mass(&world->bodies, &world->shapes, body);
    p2_mass_sum_t sum = {0};
    if (running && running->edits_left) sum = running->is_uniform ? sum : running->sum;
    else if (world->bodies.details.at[body].type == P2_BODY_DYNAMIC)
        sum = p2_bodies_sum_mass(&world->bodies, &world->shapes, body, false);
    return moving_mass_of(world, body, sum);
}

/* As a plastic collision: momentum and angular momentum are kept. */
static moving_mass_t joined(moving_mass_t a, moving_mass_t b) {
    double mass = a.mass.mass + b.mass.mass, share = b.mass.mass / mass, reduced = a.mass.mass * share;
    p2_wide_t apart = p2_wide_sub(b.mass.center, a.mass.center), slip = p2_wide_sub(b.velocity, a.velocity);
    double inertia = a.mass.inertia + b.mass.inertia + reduced * p2_wide_dot(apart, apart);
    double angular = a.mass.inertia * a.spin + b.mass.inertia * b.spin + reduced * p2_wide_cross(apart, slip);
    return (moving_mass_t){{mass, p2_wide_mul_add(a.mass.center, apart, share), inertia},
                           p2_wide_mul_add(a.velocity, slip, share),
                           inertia > 0 ? angular / inertia : 0};
}

static void move_as(p2_world_t *world, uint32_t body, moving_mass_t moving) {
    p2_wide_t r = p2_wide_sub(p2_center_of(&world->scene, body), moving.mass.center);
    p2_set_velocity(world, body, p2_wide_mul_add(moving.velocity, p2_wide_perp(r), moving.spin), moving.spin);
}

/* Places the first body's frame in the second's. */
static p2_frame_t frame_between(const p2_world_t *world, uint32_t from, uint32_t to) {
    p2_transform_t a = p2_transform_of(&world->scene, from), b = p2_transform_of(&world->scene, to);
    float angle = world->bodies.all.at[from].angle.rest - world->bodies.all.at[to].angle.rest;
    return (p2_frame_t){p2_unrotate(b.rotation, p2_point_sub(a.position, b.position)),
                        angle == 0 ? (p2_rot_t){1, 0} : p2_rotation_by(angle)};
}

static bool prepare_placed(const p2_world_t *world, p2_frame_t frame, p2_prepared_t *prepared, p2_arena_t *arena,
                           p2_error_t *error) {
    p2_geometry_t *geometry = &prepared->source;
    if (geometry->type == P2_GEOMETRY_TILES)
        return p2_refuse(error, P2_ERROR_WRONG_TYPE, "shape is a tile map, but body has another pose than its own");
    p2_vec2_t *points = P2_TAKE(arena, p2_vec2_t, (size_t)geometry->point_count);
    int32_t *holes = P2_TAKE(arena, int32_t, (size_t)geometry->hole_count); /* the pool's may move */
    if (arena->failed) return p2_refuse_memory(error);
    for (int32_t i = 0; i < geometry->point_count; i++) points[i] = p2_frame_apply(frame, geometry->points[i]);
    p2_copy_bytes(holes, geometry->hole_starts, (size_t)geometry->hole_count * sizeof *holes);
    geometry->points = points, geometry->hole_starts = holes;
    geometry->center = p2_frame_apply(frame, geometry->center);
    geometry->a = p2_frame_apply(frame, geometry->a), geometry->b = p2_frame_apply(frame, geometry->b);
    geometry->angle += p2_arctangent(frame.rotation.s, frame.rotation.c);
    return p2_prepare_geometry(prepared, world->units.metre, arena, error);
}

/* Each axis is held within its limit, which a turn could take it past. A millionth less keeps the float within the
 * double's limit. */
static p2_vec2_t turned(p2_rot_t rotation, p2_vec2_t v, double limit) {
    v = p2_rotate(rotation, v);
    float bound = (float)(limit * (1 - 1e-6));
    return p2_vec2(p2_clamp(v.x, -bound, bound), p2_clamp(v.y, -bound, bound));
}

typedef struct {
    uint32_t edge;
    p2_shape_def_t def;
} own_material_t;

typedef P2_ARRAY(own_material_t) own_materials_t;

static bool list_own_materials(const p2_shapes_t *shapes, uint32_t shape, p2_arena_t *arena,
                               own_materials_t *materials) {
    p2_links_t links =
        shapes->all.at[shape].type == P2_GEOMETRY_CHAIN ? p2_chain_links(shapes, shape) : (p2_links_t){0};
    for (uint32_t i = 0; i < links.count; i++) {
        const p2_collider_t *segment = &shapes->colliders.at[links.at[i].collider];
        if (segment->traits & P2_COLLIDER_OWN_MATERIAL)
            (void)P2_PUSH(arena, materials, (own_material_t){links.at[i].edge, p2_material_of(segment)});
    }
    return !arena->failed;
}

static void transform_shape(p2_world_t *world, uint32_t shape, const p2_prepared_t *geometry, own_materials_t materials,
                            p2_rot_t rotation) {
    p2_shapes_t *shapes = &world->shapes;
    p2_shape_def_t def = p2_shapes_get_def(shapes, shape);
    def.one_way = turned(rotation, def.one_way, P2_MAX_DIRECTION);
    p2_shapes_remove_colliders(shapes, shape);
    p2_shapes_add_colliders(shapes, shape, geometry, NULL);
    p2_shapes_set_def(shapes, shape, &def);
    for (uint32_t i = 0; i < materials.count; i++) {
        own_material_t *own = &materials.at[i];
        own->def.one_way = turned(rotation, own->def.one_way, P2_MAX_DIRECTION);
        p2_change_segments(world, shape, own->edge, own->edge + 1, &own->def);
    }
    const p2_field_def_t *old = p2_field_of(shapes, shape);
    if (!old) return;
    p2_field_def_t field = *old;
    field.acceleration = turned(rotation, field.acceleration, P2_MAX_COEFFICIENT * (double)world->units.metre);
    field.flow = turned(rotation, field.flow, P2_MAX_SPEED * (double)world->units.metre);
    p2_shapes_set_field(shapes, shape, &field);
}

void p2_relink_shape(p2_world_t *world, uint32_t shape, uint32_t body) {
    p2_remove_proxies(world, shape);
    p2_bodies_detach(&world->bodies, &world->shapes, shape);
    p2_bodies_attach(&world->bodies, &world->shapes, body, shape);
    P2_EACH_COLLIDER(collider, &world->shapes, shape) p2_shapes_edit_collider(&world->shapes, collider)->body = body;
}

bool p2_move_shape(p2_world_t *world, uint32_t shape, uint32_t body, p2_arena_t *arena, p2_error_t *error) {
    uint32_t from = world->shapes.all.at[shape].body;
    if (from == body) return true;
    uint32_t count = p2_count_colliders(&world->shapes, shape);
    p2_frame_t frame = frame_between(world, from, body);
    bool is_aligned = p2_is_zero(frame.offset) && frame.rotation.c == 1 && frame.rotation.s == 0;
    p2_prepared_t geometry = {p2_shapes_get_geometry(&world->shapes, shape), .collider_count = count};
    geometry.hull.count = p2_first_collider(&world->shapes, shape)->count;
    own_materials_t materials = {0};
    if (!list_own_materials(&world->shapes, shape, arena, &materials)) return p2_refuse_memory(error);
    if ((!is_aligned && !prepare_placed(world, frame, &geometry, arena, error)) ||
        !p2_reserve_geometry(world, body, &geometry, count, error))
        return false;

    p2_mass_sum_t moved = {0};
    p2_shapes_add_mass(&world->shapes, shape, world->shapes.all.at[shape].density, &moved);
    moving_mass_t transferred = moving_mass_of(world, from, moved);
    moving_mass_t rest = whole_moving_mass(world, from), own = whole_moving_mass(world, body);
    if (world->bodies.details.at[body].first_shape == P2_NONE) own = transferred;
    else if (transferred.mass.mass > 0) own = joined(own, transferred);
    p2_count_mass_out(&world->bodies, &world->shapes, shape);
    p2_relink_shape(world, shape, body);
    if (!is_aligned) transform_shape(world, shape, &geometry, materials, frame.rotation);
    p2_consider_running_mass(&world->bodies, &world->shapes, body);
    p2_count_mass_in(&world->bodies, &world->shapes, &world->units, shape);
    p2_after_shapes_change(world, from, true), p2_after_shapes_change(world, body, true);
    /* Even if it was only just placed, each point of what is left keeps its velocity. */
    if (world->bodies.details.at[from].type == P2_BODY_DYNAMIC) move_as(world, from, rest);
    if (world->bodies.details.at[body].type == P2_BODY_DYNAMIC) move_as(world, body, own);
    p2_insert_proxies(world, shape, true);
    return true;
}
