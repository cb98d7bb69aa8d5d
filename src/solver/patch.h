/* A patch is the part of an island that the direct solver takes. It is the whole of a small island. In a pile it is the
 * jointed structures, with what touches them: the rest stays in lanes, and the two solvers take turns in each sub-step.
 */
#ifndef P2_SOLVER_PATCH_H
#define P2_SOLVER_PATCH_H

#include "solver/ordering.h"

/* One island, with its constraints between places in its list of bodies. */
typedef struct {
    p2_indices_t bodies;
    p2_constraints_t contacts, joints;
} p2_island_graph_t;

/* What a body brings to the patch. The core brings all its constraints, and so the bodies that it touches. Those bring
 * their contacts with what is not dynamic. */
enum { P2_JOINTS_ZONE = 1 << 0, P2_BORDER_ZONE = 1 << 1, P2_CORE_ZONE = 1 << 2 };
enum { P2_WHOLE_ZONE = P2_JOINTS_ZONE | P2_CORE_ZONE };

typedef struct {
    uint8_t *zones;   /* by place; 0 outside */
    uint32_t *solids; /* by place: the same for bodies that rigid welds make one. Null if there are none */
    bool is_whole;    /* the island is small enough for all of it to be the core */
    bool is_frame;    /* meant to keep its shape, unlike a net, and so worth more work */
} p2_selection_t;

typedef struct {
    p2_selection_t selection;
    p2_pattern_t pattern; /* its ranks are by place in the island, and P2_NONE outside */
    uint32_t *places;     /* by rank */
    uint32_t hold;        /* steps for which it stays direct once nothing calls for that */
} p2_patch_t;

/* A contact within one solid would only fight the welds, so neither solver takes it. */
typedef enum { P2_FOR_LANES, P2_FOR_DIRECT, P2_FOR_NEITHER } p2_assignment_t;

P2_INLINE p2_assignment_t p2_assignment_of(const p2_selection_t *selection, const p2_constraint_t *c, bool is_joint) {
    uint32_t zones = selection->zones[p2_dynamic_index(c)];
    if (is_joint)
        return zones & P2_JOINTS_ZONE && (!p2_both_dynamic(c) || selection->zones[p2_other_index(c)] & P2_JOINTS_ZONE)
                   ? P2_FOR_DIRECT
                   : P2_FOR_LANES;
    if (!p2_both_dynamic(c)) return zones ? P2_FOR_DIRECT : P2_FOR_LANES;
    if (selection->solids && selection->solids[c->body_a] == selection->solids[c->body_b]) return P2_FOR_NEITHER;
    return (zones | selection->zones[p2_other_index(c)]) & P2_CORE_ZONE ? P2_FOR_DIRECT : P2_FOR_LANES;
}

/* Each loop of contacts is a redundancy whose friction Newton's method must sort out. Joints are taken to form a tree.
 */
P2_INLINE uint32_t p2_contact_loops(uint32_t bodies, uint32_t joints, uint32_t inner_contacts) {
    uint32_t spare = bodies - 1 - p2_min_u(joints, bodies - 1);
    return inner_contacts - p2_min_u(spare, inner_contacts);
}

/* The zones gain the border, or lose the core if that touches too much. Null if the joints are too dense to factor, or
 * if `arena->failed`. */
p2_patch_t *p2_make_patch(const p2_island_graph_t *island, p2_selection_t selection, p2_arena_t *arena);

#endif
