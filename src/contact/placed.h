/* A pair of parts at any poses, and the rules that make a manifold of their hulls into a contact between their bodies:
 * one-way and one-sided faces, and ghost collisions. The step's narrow phase and continuous collision share them. */
#ifndef P2_CONTACT_PLACED_H
#define P2_CONTACT_PLACED_H

#include "contact/neighbors.h"

/* Of a manifold that was collided at the poses that the pair has. */
P2_INLINE p2_witness_t p2_witness_on(const p2_hull_manifold_t *m, uint32_t side) {
    return side ? (p2_witness_t){p2_neg(m->normal), p2_mul_add(m->point, m->normal, m->separation)}
                : (p2_witness_t){m->normal, m->point};
}

/* Checks a manifold against the surfaces that the parts belong to. */
p2_fit_t p2_fit_to_surfaces(const p2_placed_pair_t *pair, const p2_witness_t witnesses[2]);

P2_INLINE float p2_separation_from_all(float separation, float depth_beside) {
    return depth_beside > 0 ? p2_min(separation, -depth_beside) : separation;
}

/* What a one-way part does with a contact. */
typedef enum { P2_ONE_WAY_HOLDS, P2_ONE_WAY_IS_ENTERED, P2_ONE_WAY_IS_DROPPED_THROUGH } p2_one_way_t;

/* `separation` is from the part or its neighbours. `max_depth` is how far past the margin a body that came from the
 * solid side may have got. */
p2_one_way_t p2_check_one_way(const p2_scene_t *scene, const p2_pair_t *pair, float separation, float max_depth);

/* The manifold's Jacobian terms, for centres of mass in its frame, with the pair's material and no forces. */
p2_contact_manifold_t p2_make_manifold(const p2_shapes_t *shapes, const p2_pair_t *pair, const p2_hull_manifold_t *m,
                                       p2_vec2_t center_a, p2_vec2_t center_b);
void p2_add_surface_material(const p2_shapes_t *shapes, const p2_pair_t *pair, p2_contact_manifold_t *manifold);

#endif
