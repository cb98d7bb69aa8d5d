/* A pair of parts at any poses, and the rules that make a manifold of their hulls into a contact between their bodies:
 * one-way and one-sided faces, and ghost collisions. The step's narrow phase and continuous collision share them. */
#ifndef P2_CONTACT_PLACED_H
#define P2_CONTACT_PLACED_H

#include "contact/rules.h"
#include "narrowphase/surface.h"

typedef struct {
    p2_part_t part;
    p2_frame_t motion;     /* from where the scene has it to where it is now */
    const p2_hull_t *hull; /* where it is now */
    bool is_alone;         /* it is known to have no neighbour that matters */
    p2_vec2_t travel;      /* over which its speculative contact looks ahead */
} p2_placed_part_t;

/* Whether the user's callbacks let this neighbour of one side collide with the other. Asked only if it has any. */
typedef bool p2_admits_fn(void *context, uint32_t side, p2_part_t neighbor);

/* Measured from `origin`, in the world's axes. */
typedef struct {
    const p2_pair_rules_t *rules;
    p2_point_t origin;
    p2_placed_part_t sides[2];
    p2_admits_fn *admits;
    void *context;
    bool any_gave_way; /* in this step, so that `admits` is asked about every neighbour */
} p2_placed_pair_t;

/* Where the manifold touches each side's hull. They differ if it was collided at another time. */
typedef struct {
    p2_vec2_t outward, point;
} p2_witness_t;

typedef struct {
    enum { P2_FIT_DROPPED, P2_FIT_KEPT, P2_FIT_MOVED } verdict;
    p2_hull_manifold_t moved; /* to the face that it belongs on */
    bool leads_out;           /* it is on no face, but on the middle of a buried side */
    float depth_beside;       /* in the neighbours of a one-way side */
} p2_fit_t;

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
