/* A step's constraint graph: the awake bodies, and the contacts and joints between them. */
#ifndef P2_BODY_GRAPH_H
#define P2_BODY_GRAPH_H

#include "body/store.h"
#include "core/resources.h"

/* An awake index is a dynamic body's place in the list of awake ones, a kinematic one's place with this bit, or P2_NONE
 * for any other body. So of two, the smaller is the dynamic one. */
#define P2_KINEMATIC_BIT 0x80000000u

P2_INLINE bool p2_is_dynamic_index(uint32_t awake_index) { return !(awake_index & P2_KINEMATIC_BIT); }

/* By body: the awake index plus 1, so that it is all zero between steps, and a step costs nothing for the rest. */
typedef P2_ARRAY(uint32_t) p2_awake_map_t;

typedef struct {
    p2_indices_t list;
    const uint32_t *map;
    uint32_t any_state; /* the bits that any of them has */
    float max_rest_time;
    bool any_damping, any_force;
} p2_awake_bodies_t;

P2_INLINE uint32_t p2_awake_index(const uint32_t *map, uint32_t body) { return map[body] - 1; }

/* A power of two, so that a key comes apart by shifts and masks. */
enum { P2_MAX_VARIANTS = 16 };

/* A contact or a joint. One of its bodies at least is dynamic. */
typedef struct {
    uint32_t body_a, body_b; /* by the numbering of the list that it is in: awake indices, in the graph */
    uint32_t index;          /* of the pair or the joint */
    uint32_t key;            /* the order of solving: by colour, then whether it repeats, then variant */
} p2_constraint_t;

/* Those of one variant are solved by the same code. One that repeats is solved again on the way back through the
 * colours. */
enum { P2_KEY_REPEATS = P2_MAX_VARIANTS, P2_KEY_COLOR = 2 * P2_KEY_REPEATS };

P2_INLINE uint32_t p2_variant_of(const p2_constraint_t *c) { return c->key % P2_MAX_VARIANTS; }
P2_INLINE uint32_t p2_color_of(const p2_constraint_t *c) { return c->key / P2_KEY_COLOR; }

typedef struct {
    p2_constraint_t *at;
    uint32_t count;
} p2_constraints_t;

P2_INLINE uint32_t p2_dynamic_index(const p2_constraint_t *c) { return p2_min_u(c->body_a, c->body_b); }
P2_INLINE uint32_t p2_other_index(const p2_constraint_t *c) { return p2_max_u(c->body_a, c->body_b); }
P2_INLINE bool p2_both_dynamic(const p2_constraint_t *c) { return p2_is_dynamic_index(c->body_a | c->body_b); }

/* Only a dynamic body has a place in a group or island. Without a branch, which would be hard to predict. */
P2_INLINE uint32_t p2_place_of(uint32_t awake_index, const uint32_t *places) {
    uint32_t dynamic = 0u - p2_is_dynamic_index(awake_index);
    return (places[awake_index & dynamic] & dynamic) | (awake_index & ~dynamic);
}

P2_INLINE p2_constraint_t p2_renumbered(const p2_constraint_t *c, const uint32_t *places) {
    return (p2_constraint_t){p2_place_of(c->body_a, places), p2_place_of(c->body_b, places), c->index, c->key};
}

typedef struct {
    p2_awake_bodies_t bodies;
    p2_constraints_t contacts, joints;
} p2_graph_t;

/* Lists the members of `awake`, and enters them in `map` until p2_clear_awake_map. False for lack of memory. */
bool p2_list_awake_bodies(const p2_bodies_t *bodies, const p2_bits_t *awake, const p2_resources_t *resources,
                          p2_awake_map_t *map, p2_awake_bodies_t *result);
void p2_clear_awake_map(p2_awake_map_t *map, p2_indices_t awake);

#endif
