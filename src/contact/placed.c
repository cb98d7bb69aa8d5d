#include "contact/placed.h"

#include "body/bounds.h"
#include "contact/buried.h"
#include "narrowphase/distance.h"

static bool is_between_internal_edges(const p2_scene_t *scene, const p2_placed_part_t *side, p2_witness_t witness) {
    uint32_t internal = p2_collider_at(scene, side->part.collider)->traits >> P2_INTERNAL_EDGE_SHIFT;
    const p2_hull_t *hull = side->hull;
    p2_vec2_t core = p2_mul_add(witness.point, witness.outward, -hull->radius);
    for (uint32_t i = 0; internal && i < hull->count; i++)
        if ((internal >> i & internal >> p2_before(i, hull->count) & 1) &&
            p2_norm(p2_sub(core, hull->points[i])) <= p2_metres(scene, P2_FLUSH))
            return true;
    return false;
}

/* Many pieces may fan out from one corner of an outline. The two that have its edges hold it, and the others would only
 * repeat their contacts. One that has sunk further may be all that faces the way out. */
static bool is_redundant(const p2_placed_pair_t *pair, p2_witness_t a, p2_witness_t b) {
    const p2_scene_t *scene = pair->rules->scene;
    return p2_dot(p2_sub(b.point, a.point), a.outward) > -p2_metres(scene, P2_MAX_MARGIN) &&
           (is_between_internal_edges(scene, &pair->sides[0], a) ||
            is_between_internal_edges(scene, &pair->sides[1], b));
}

p2_fit_t p2_fit_to_surfaces(const p2_placed_pair_t *pair, const p2_witness_t witnesses[2]) {
    p2_fit_t fit = {.verdict = P2_FIT_DROPPED};
    if (is_redundant(pair, witnesses[0], witnesses[1])) return fit;
    p2_hull_t neighbors[2][P2_MAX_NEIGHBORS];
    p2_surface_t surfaces[2] = {{.neighbors = neighbors[0]}, {.neighbors = neighbors[1]}};
    bool is_ghost = false, is_solid = true;
    for (uint32_t side = 0; side < 2; side++) {
        surfaces[side].sidedness =
            p2_sidedness_of(pair->rules->scene, pair->sides[side].part, pair->sides[side].motion);
        is_solid = is_solid && p2_is_solid_toward(surfaces[side].sidedness, witnesses[side].outward);
        const p2_witness_t *witness = &witnesses[side];
        const p2_hull_t *other = pair->sides[1 - side].hull;
        p2_gather_surface(pair, side, witness->point, &surfaces[side]);
        is_ghost = is_ghost || p2_surface_hides(&surfaces[side], witness->outward, witness->point, other);
        if (!p2_is_zero(surfaces[side].sidedness.one_way))
            fit.depth_beside = p2_depth_in_neighbors(&surfaces[side], other);
    }
    is_ghost = is_ghost || (is_solid && p2_is_on_far_side(&surfaces[1], witnesses[1].outward, &surfaces[0]) &&
                            p2_separation(surfaces[0].hull, surfaces[1].hull).distance < 0);
    if (!is_ghost) fit.verdict = is_solid ? P2_FIT_KEPT : P2_FIT_DROPPED;
    else if (p2_collide_surfaces(&surfaces[0], &surfaces[1], &fit.moved) &&
             !is_redundant(pair, p2_witness_on(&fit.moved, 0), p2_witness_on(&fit.moved, 1)))
        fit.verdict = P2_FIT_MOVED;
    for (uint32_t side = 0; fit.verdict != P2_FIT_DROPPED && side < 2; side++)
        if (p2_is_on_far_surface(pair, surfaces, side, is_ghost ? p2_witness_on(&fit.moved, side) : witnesses[side]))
            fit.verdict = P2_FIT_DROPPED;
    for (uint32_t side = 0; is_ghost && side < 2; side++) p2_lead_out(pair, surfaces, side, &fit);
    return fit;
}

p2_one_way_t p2_check_one_way(const p2_scene_t *scene, const p2_pair_t *pair, float separation, float max_depth) {
    bool is_b = p2_collider_of_part(scene, p2_part_b(pair))->traits & P2_COLLIDER_ONE_WAY;
    if (!is_b && !(p2_collider_at(scene, pair->a)->traits & P2_COLLIDER_ONE_WAY)) return P2_ONE_WAY_HOLDS;
    float margin = p2_metres(scene, P2_MAX_MARGIN);
    if (separation < -max_depth - margin) return P2_ONE_WAY_IS_ENTERED;
    bool is_dropping = p2_body_at(scene, is_b ? pair->body_a : pair->body_b)->state & P2_IS_DROPPING;
    return is_dropping && separation < margin ? P2_ONE_WAY_IS_DROPPED_THROUGH : P2_ONE_WAY_HOLDS;
}

void p2_add_surface_material(const p2_shapes_t *shapes, const p2_pair_t *pair, p2_contact_manifold_t *manifold) {
    const p2_material_t *a = &shapes->colliders.at[pair->a].material,
                        *b = &shapes->colliders.at[p2_part_collider(shapes, p2_part_b(pair))].material;
    manifold->surface_speed = a->surface_speed + b->surface_speed;
    manifold->rolling_coefficient =
        p2_max(a->rolling_resistance, b->rolling_resistance) * p2_rolling_radius(shapes, pair);
}

p2_contact_manifold_t p2_make_manifold(const p2_shapes_t *shapes, const p2_pair_t *pair, const p2_hull_manifold_t *m,
                                       p2_vec2_t center_a, p2_vec2_t center_b) {
    p2_vec2_t n = m->normal, r_a = p2_sub(m->point, center_a),
              r_b = p2_sub(p2_mul_add(m->point, n, m->separation), center_b);
    p2_contact_manifold_t manifold = {n,
                                      m->separation,
                                      m->second_separation,
                                      p2_cross(r_a, n),
                                      p2_cross(r_b, n),
                                      p2_dot(r_a, n),
                                      p2_dot(r_b, n),
                                      m->span,
                                      .friction = pair->friction,
                                      .restitution = pair->restitution};
    p2_add_surface_material(shapes, pair, &manifold);
    return manifold;
}
