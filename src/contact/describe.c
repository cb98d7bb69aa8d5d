#include "contact/describe.h"

#include "contact/collide.h"

#define SAME_PLACE(type, field) (offsetof(type, field) - offsetof(type, shape_a) == offsetof(p2_sides_t, field))
#define HAS_SIDES(type)                                                                                                \
    (SAME_PLACE(type, shape_b) && SAME_PLACE(type, body_a) && SAME_PLACE(type, body_b) &&                              \
     SAME_PLACE(type, shape_data_a) && SAME_PLACE(type, shape_data_b) && SAME_PLACE(type, body_data_a) &&              \
     SAME_PLACE(type, body_data_b))
_Static_assert(HAS_SIDES(p2_contact_t) && !offsetof(p2_contact_t, shape_a) && HAS_SIDES(p2_event_t),
               "sides are copied whole");

p2_sides_t p2_sides_of(const p2_scene_t *scene, uint32_t shape_a, uint32_t shape_b) {
    const p2_shape_t *a = &scene->shapes->all.at[shape_a], *b = &scene->shapes->all.at[shape_b];
    return (p2_sides_t){p2_shape_id_of(scene->shapes, shape_a),
                        p2_shape_id_of(scene->shapes, shape_b),
                        p2_body_id_of(scene->bodies, a->body),
                        p2_body_id_of(scene->bodies, b->body),
                        a->user_data,
                        b->user_data,
                        scene->bodies->details.at[a->body].user_data,
                        scene->bodies->details.at[b->body].user_data};
}

static void set_sides(p2_contact_t *contact, const p2_scene_t *scene, uint32_t a, uint32_t b) {
    p2_sides_t sides = p2_sides_of(scene, p2_collider_at(scene, a)->shape, p2_collider_at(scene, b)->shape);
    memcpy(contact, &sides, sizeof sides);
}

/* The point is carried by side a, as if that had moved without turning since the contact was collided. */
p2_contact_t p2_describe_contact(const p2_scene_t *scene, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                                 const p2_contact_load_t *load) {
    p2_point_t center = p2_center_of(scene, pair->body_a);
    p2_vec2_t first = p2_manifold_anchor_a(manifold),
              second = p2_mul_add(first, p2_perp(manifold->normal), manifold->span);
    float separations[] = {manifold->separation, manifold->second_separation},
          radius = p2_rolling_radius(scene->shapes, pair);
    p2_point_t points[] = {p2_point_add(center, p2_mul_add(first, manifold->normal, p2_min(separations[0], 0) / 2)),
                           p2_point_add(center, p2_mul_add(second, manifold->normal, p2_min(separations[1], 0) / 2))};
    bool two = manifold->span != 0 && p2_max(separations[0], separations[1]) <
                                          p2_max(p2_min_separation(manifold), 0) + p2_metres(scene, P2_MIN_MARGIN);
    size_t deeper = manifold->span != 0 && separations[1] < separations[0];
    p2_contact_t contact = {.point = points[deeper],
                            .second_point = two ? points[1 - deeper] : p2_point(0, 0),
                            .normal = manifold->normal,
                            .penetration = -separations[deeper],
                            .second_penetration = two ? -separations[1 - deeper] : 0,
                            .point_count = 1 + two,
                            .normal_force = load ? load->force : 0,
                            .friction_force = load ? manifold->friction_force : 0,
                            .friction = manifold->friction,
                            .restitution = manifold->restitution,
                            .surface_speed = manifold->surface_speed,
                            .rolling_resistance = radius > 0 ? manifold->rolling_coefficient / radius : 0};
    set_sides(&contact, scene, pair->a, pair->b);
    p2_part_locate(scene->shapes, p2_part_b(pair), &contact.column, &contact.row);
    contact.edge_a = p2_edge_met(scene, pair->a, contact.point, contact.normal);
    contact.edge_b = p2_edge_met(scene, pair->b, contact.point, p2_neg(contact.normal));
    return contact;
}

void p2_flip_contact(const p2_scene_t *scene, const p2_pair_t *pair, p2_contact_t *contact) {
    set_sides(contact, scene, pair->b, pair->a);
    contact->normal = p2_neg(contact->normal);
    int32_t edge = contact->edge_a;
    contact->edge_a = contact->edge_b, contact->edge_b = edge;
}
