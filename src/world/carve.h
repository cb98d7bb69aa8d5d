/* Carving a body. A plan cuts its shapes, and finds what comes apart, in an arena. The world changes only once the plan
 * is whole and has its room. */
#ifndef P2_WORLD_CARVE_H
#define P2_WORLD_CARVE_H

#include "shape/compound.h"
#include "world/world.h"

/* Lists the new bodies in the arena. */
bool p2_carve(p2_world_t *world, uint32_t body, const p2_geometry_t *cutter, p2_transform_t transform,
              p2_arena_t *arena, p2_indices_t *made, p2_error_t *error);

enum { P2_BEFORE_CUT = 1, P2_AFTER_CUT = 2 };

/* A shape that is not cut, one that is, or a fragment of one. */
typedef struct {
    const p2_cut_t *cut;
    const p2_fragment_t *fragment;
    p2_compound_t compound; /* see p2_carve_compound */
    uint32_t when;          /* P2_BEFORE_CUT and P2_AFTER_CUT: when it exists */
    bool is_sensor;
    uint32_t destination; /* 0 for the body itself, and from 1 for the new ones */
} p2_carve_node_t;

typedef struct {
    uint32_t edge;
    uint32_t destination; /* P2_NONE if its anchor is cut away */
} p2_joint_move_t;

typedef struct {
    const p2_world_t *world;
    uint32_t body;
    p2_cutter_t cutter;
    P2_ARRAY(p2_cut_t) cuts; /* of the shapes near the cutter and, if anything comes apart, of all the rest */
    P2_ARRAY(p2_carve_node_t) nodes;
    P2_ARRAY(p2_joint_move_t) joints;
    uint32_t new_body_count;
    bool is_empty; /* nothing solid is left */
} p2_carve_plan_t;

/* carve_plan.c. Takes the first two fields, and the cutter's arena and error. */
bool p2_plan_carve(p2_carve_plan_t *plan, const p2_geometry_t *cutter, p2_transform_t transform);
/* carve_components.c. Fills the nodes from the cuts, and the last two fields. False for lack of memory. */
bool p2_find_components(p2_carve_plan_t *plan);
/* A node's convex pieces. They are listed when first asked for: a crater in one large outline needs none. */
const p2_compound_t *p2_carve_compound(const p2_carve_plan_t *plan, uint32_t node);

#endif
