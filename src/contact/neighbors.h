/* The parts that lie flush with each side of a pair, at any poses. */
#ifndef P2_CONTACT_NEIGHBORS_H
#define P2_CONTACT_NEIGHBORS_H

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

P2_INLINE const p2_collider_t *p2_collider_of_part(const p2_scene_t *scene, p2_part_t part) {
    return p2_collider_at(scene, p2_part_collider(scene->shapes, part));
}

p2_sidedness_t p2_sidedness_of(const p2_scene_t *scene, p2_part_t part, p2_frame_t motion);
/* Whether the collider is of one solid with that side, and the filters and callbacks let it meet the other. */
bool p2_is_of_solid(const p2_placed_pair_t *pair, uint32_t side, uint32_t collider);
/* Fills in all of the surface but its sidedness, with the neighbours near the other side and near the point. */
void p2_gather_surface(const p2_placed_pair_t *pair, uint32_t side, p2_vec2_t point, p2_surface_t *surface);

#endif
