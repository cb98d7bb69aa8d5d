/* Debug drawing. */
#include "body/search.h"
#include "debug/debug.h"
#include "joint/kind.h"

enum {
    KNOWN_FLAGS = 2 * P2_DRAW_ISLANDS - 1,
    CONTACT_FLAGS = P2_DRAW_CONTACTS | P2_DRAW_NORMALS | P2_DRAW_PENETRATION | P2_DRAW_IMPULSES
};

#define ROWS(X)                                                                                                        \
    X(flags, (P2_DRAW_SHAPES | P2_DRAW_JOINTS | P2_DRAW_SLEEP), P2_NOT_SAVED, P2_BITS(KNOWN_FLAGS))                    \
    X(view, ({{-1e30, -1e30}, {1e30, 1e30}}), P2_NOT_SAVED, P2_ANY_VALUE)                                              \
    X(normal_length, (0.3f), P2_NOT_SAVED, P2_RANGE(0, P2_MAX_EXTENT))                                                 \
    X(force_length, (0.01f), P2_NOT_SAVED, P2_RANGE(0, P2_MAX_EXTENT))                                                 \
    X(piece, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)                                                                       \
    X(line, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)                                                                        \
    X(point, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)                                                                       \
    X(context, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)

P2_DEFINE_DEF(p2_draw, ROWS);

typedef struct {
    const p2_world_t *world;
    const p2_draw_t *draw;
    p2_aabb_t view;
} canvas_t;

static void line(const p2_draw_t *draw, p2_point_t from, p2_point_t to, uint32_t color) {
    if (draw->line) draw->line(draw->context, from, to, color);
}

static void dot(const p2_draw_t *draw, p2_point_t point, uint32_t color) {
    if (draw->point) draw->point(draw->context, point, color);
}

static void draw_aabb(const canvas_t *canvas, p2_aabb_t aabb, uint32_t color) {
    p2_bounds_t b = p2_aabb_bounds(&canvas->world->units, aabb);
    p2_point_t corners[] = {b.lower, {b.upper.x, b.lower.y}, b.upper, {b.lower.x, b.upper.y}};
    for (size_t i = 0; i < 4; i++) line(canvas->draw, corners[i], corners[(i + 1) % 4], color);
}

static uint32_t solver_color(const p2_bodies_t *bodies, uint32_t body) {
    if (!p2_bits_has(&bodies->awake, body)) return P2_COLOR_ASLEEP;
    return p2_hold_of(&bodies->all.at[body]) ? P2_COLOR_DIRECT : P2_COLOR_DYNAMIC;
}

static void draw_island_edge(const canvas_t *canvas, uint32_t a, uint32_t b) {
    const p2_world_t *world = canvas->world;
    const p2_body_t *bodies = world->bodies.all.at;
    if (!(canvas->draw->flags & P2_DRAW_ISLANDS) || !(bodies[a].state & bodies[b].state & P2_IS_DYNAMIC) ||
        ((bodies[a].state | bodies[b].state) & P2_IS_DISABLED))
        return;
    line(canvas->draw, p2_center_of(&world->scene, a), p2_center_of(&world->scene, b),
         solver_color(&world->bodies, p2_hold_of(&bodies[a]) ? b : a));
}

static uint32_t color_of(const canvas_t *canvas, const p2_collider_t *collider) {
    if ((canvas->draw->flags & P2_DRAW_ISLANDS) && p2_is_of_dynamic_type(collider))
        return solver_color(&canvas->world->bodies, collider->body);
    if (collider->traits & P2_COLLIDER_FIELD) return P2_COLOR_FIELD;
    if (collider->traits & P2_COLLIDER_SENSOR) return P2_COLOR_SENSOR;
    if (collider->traits & P2_COLLIDER_ONE_WAY) return P2_COLOR_ONE_WAY;
    if (!(collider->traits & P2_COLLIDER_MOBILE)) return P2_COLOR_STATIC;
    if ((canvas->draw->flags & P2_DRAW_SLEEP) && !p2_bits_has(&canvas->world->bodies.awake, collider->body))
        return P2_COLOR_ASLEEP;
    return p2_is_of_dynamic_type(collider) ? P2_COLOR_DYNAMIC : P2_COLOR_KINEMATIC;
}

static bool draw_part(void *context, p2_part_t part) {
    const canvas_t *canvas = context;
    const p2_shapes_t *shapes = &canvas->world->shapes;
    const p2_collider_t *collider = &shapes->colliders.at[p2_part_collider(shapes, part)];
    p2_transform_t transform = p2_transform_of(&canvas->world->scene, collider->body);
    if (part.cell != P2_NONE)
        transform.position =
            p2_point_add(transform.position,
                         p2_rotate(transform.rotation, p2_cell_corner(p2_map_of(shapes, part.collider), part.cell)));
    p2_hull_t hull;
    p2_collider_hull(shapes, collider, &hull);
    canvas->draw->piece(canvas->draw->context, p2_shape_id_of(&canvas->world->shapes, collider->shape), transform,
                        hull.points, (int32_t)hull.count, hull.radius, color_of(canvas, collider));
    return true;
}

static bool is_in_view(const canvas_t *canvas, uint32_t collider) {
    const p2_broad_t *broad = &canvas->world->broad;
    const p2_shapes_t *shapes = &canvas->world->shapes;
    return p2_broad_has(broad, collider) && p2_aabbs_overlap(broad->proxies.at[collider].aabb, canvas->view) &&
           !(shapes->all.at[shapes->colliders.at[collider].shape].flags & P2_SHAPE_BROKEN);
}

/* In the order of indices, so that what overlaps does not flicker. */
static void draw_shapes(canvas_t *canvas) {
    const p2_world_t *world = canvas->world;
    P2_EACH_BIT(collider, &world->shapes.collider_slots.used) {
        if (!is_in_view(canvas, collider)) continue;
        if (!(world->shapes.colliders.at[collider].traits & P2_COLLIDER_MAP))
            draw_part(canvas, (p2_part_t){collider, P2_NONE});
        else p2_search_cells(&world->scene, collider, p2_aabb_bounds(&world->units, canvas->view), draw_part, canvas);
    }
}

static void draw_joint(const canvas_t *canvas, const p2_joint_t *joint) {
    const p2_world_t *world = canvas->world;
    if (joint->flags & P2_JOINT_BROKEN) return;
    draw_island_edge(canvas, joint->bodies[0], joint->bodies[1]);
    if (!(canvas->draw->flags & P2_DRAW_JOINTS)) return;
    p2_joint_pose_t pose = p2_joint_pose(joint, &world->bodies, &world->units);
    p2_joint_path_t lines = p2_joint_kind(joint->type)->path(&pose);
    const p2_point_t *path = lines.points;
    for (size_t i = 0; i + 1 < P2_LENGTH(lines.points); i++)
        if (path[i].x != path[i + 1].x || path[i].y != path[i + 1].y)
            line(canvas->draw, path[i], path[i + 1], P2_COLOR_JOINT);
    dot(canvas->draw, pose.a.point, P2_COLOR_JOINT);
    dot(canvas->draw, pose.b.point, P2_COLOR_JOINT);
}

static void draw_contact(const canvas_t *canvas, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                         const p2_contact_load_t *load) {
    const p2_world_t *world = canvas->world;
    const p2_draw_t *draw = canvas->draw;
    const p2_bits_t *edited = &world->contacts.edited;
    if (p2_bits_has(edited, pair->a) || p2_bits_has(edited, pair->b) || !is_in_view(canvas, pair->a) ||
        !p2_part_exists(&world->shapes, p2_part_b(pair)))
        return;
    draw_island_edge(canvas, pair->body_a, pair->body_b);
    if (!(draw->flags & CONTACT_FLAGS) || !p2_is_touching(&world->scene, manifold, load)) return;
    p2_contact_t contact = p2_describe_contact(&world->scene, pair, manifold, load);
    p2_vec2_t normal = p2_neg(contact.normal); /* out of the ground, where there is one */
    float normal_length = p2_metres(&world->scene, draw->normal_length);
    float force_length = draw->force_length * contact.normal_force / (float)contact.point_count;
    for (int32_t i = 0; i < contact.point_count; i++) {
        p2_point_t at = i ? contact.second_point : contact.point;
        float depth = i ? contact.second_penetration : contact.penetration;
        if (draw->flags & P2_DRAW_IMPULSES)
            line(draw, at, p2_point_add(at, p2_scale(normal, force_length)), P2_COLOR_IMPULSE);
        if (draw->flags & P2_DRAW_NORMALS)
            line(draw, at, p2_point_add(at, p2_scale(normal, normal_length)), P2_COLOR_NORMAL);
        if ((draw->flags & P2_DRAW_PENETRATION) && depth > 0)
            line(draw, p2_point_add(at, p2_scale(normal, -depth / 2)), p2_point_add(at, p2_scale(normal, depth / 2)),
                 P2_COLOR_PENETRATION);
        if (draw->flags & P2_DRAW_CONTACTS) dot(draw, at, P2_COLOR_CONTACT);
    }
}

static void draw_contacts(const canvas_t *canvas) {
    const p2_contacts_t *contacts = &canvas->world->contacts;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        const p2_pair_t *pair = &contacts->pairs.at[i];
        if (pair->contact != P2_NONE)
            draw_contact(canvas, pair, &contacts->manifolds.at[pair->contact], &contacts->loads.at[pair->contact]);
    }
    for (uint32_t i = 0; i < canvas->world->sleeping.contacts.count; i++) {
        const p2_sleeping_contact_t *contact = &canvas->world->sleeping.contacts.at[i];
        if (contact->island != P2_NONE) draw_contact(canvas, &contact->pair, &contact->manifold, &contact->load);
    }
}

static void draw_cell(void *canvas, p2_aabb_t aabb) { draw_aabb(canvas, aabb, P2_COLOR_CELL); }

void p2_world_render(const p2_world_t *world, const p2_draw_t *draw) {
    canvas_t canvas = {world, draw, p2_aabb_around(&world->units, draw->view)};
    if ((draw->flags & P2_DRAW_SHAPES) && draw->piece) draw_shapes(&canvas);
    if (draw->flags & P2_DRAW_CELLS) {
        p2_grid_each_cell(&world->broad.grid, canvas.view, draw_cell, &canvas);
        p2_tree_each_node(&world->broad.moving_tree, canvas.view, draw_cell, &canvas);
    }
    for (uint32_t i = 0; (draw->flags & P2_DRAW_BOUNDS) && i < world->broad.proxies.count; i++)
        if (is_in_view(&canvas, i)) draw_aabb(&canvas, world->broad.proxies.at[i].aabb, P2_COLOR_BOUNDS);
    for (uint32_t i = 0; (draw->flags & (P2_DRAW_JOINTS | P2_DRAW_ISLANDS)) && i < world->joints.slots.end; i++)
        if (p2_slots_has(&world->joints.slots, i)) draw_joint(&canvas, &world->joints.all.at[i]);
    if (draw->flags & (CONTACT_FLAGS | P2_DRAW_ISLANDS)) draw_contacts(&canvas);
    for (uint32_t i = 0; (draw->flags & P2_DRAW_CENTERS) && i < world->bodies.slots.end; i++)
        if (p2_slots_has(&world->bodies.slots, i) && p2_can_move(&world->bodies.all.at[i]))
            dot(draw, p2_center_of(&world->scene, i), P2_COLOR_CENTER);
}
