/* Pairs of colliders whose AABBs overlap, and the contacts that some of them have. */
#ifndef P2_CONTACT_STORE_H
#define P2_CONTACT_STORE_H

#include "body/store.h"
#include "core/sort.h"

enum { P2_PAIR_LIMIT = 30000000 }; /* the most that max_pairs may be set to */

/* Pairs of one kind are collided together. */
enum { P2_CIRCLES, P2_CIRCLE_HULL, P2_HULL_CIRCLE, P2_SMALL_HULLS, P2_HULLS, P2_PAIR_KINDS };

enum {
    P2_PAIR_KIND_BITS = 7,
    P2_PAIR_SENSOR = 1 << 3,
    P2_PAIR_REPORTS = 1 << 4, /* contact or hit events */
    P2_PAIR_PRE_SOLVE = 1 << 5,
    P2_PAIR_SURFACE_RULES = 1 << 6, /* a side is one-way or one-sided, resists rolling or is a conveyor */
    P2_PAIR_GHOST_PRONE = 1 << 7,   /* a side may lie flush with other parts */
    P2_PAIR_B_DYNAMIC = 1 << 8,     /* a always is, unless the pair is a sensor's */
    P2_PAIR_FILLER = 1 << 9,
    P2_PAIR_STALE = 1 << 10,     /* a side was edited or put back: the contact is good only for a warm start */
    P2_PAIR_WALKER = 1 << 11,    /* a side is a character with a mass */
    P2_PAIR_BREAKABLE = 1 << 12, /* a side may give way; such a pair reports too */
    P2_PAIR_ROCKS = 1 << 13      /* one side has faces, and the other is a circle that is large, or not dynamic */
};

enum { P2_PAIR_REFINED = P2_PAIR_SURFACE_RULES | P2_PAIR_GHOST_PRONE | P2_PAIR_ROCKS };
enum { P2_PAIR_NOT_REUSED = P2_PAIR_STALE | P2_PAIR_PRE_SOLVE | P2_PAIR_WALKER | P2_PAIR_ROCKS }; /* its manifold */

/* Two colliders, sorted by a, b and cell. Kernels read this and the next record through the views of contact_lanes.h.
 */
typedef struct {
    uint32_t a, b, cell; /* the cell is b's */
    uint32_t contact;    /* the index of its manifold and load, or P2_NONE */
    float friction, restitution;
    uint32_t body_a, body_b;
    uint32_t flags;
} p2_pair_t;

typedef struct {
    p2_pair_t *at;
    uint32_t count;
} p2_pairs_t;

/* A contact's manifold as the solver wants it: as Jacobian terms, so linear in the bodies' motion. With n the normal,
 * t = perp(n), and r from a centre of mass to the first point, rn = cross(r, n) and rt = cross(r, t). It stays in use
 * while the bodies barely move. */
typedef struct {
    p2_vec2_t normal;                    /* from a to b */
    float separation, second_separation; /* the latter is P2_HUGE where there is one point */
    float rn_a, rn_b, rt_a, rt_b;
    float span;                                /* from the first point to the second along t; 0 for one point */
    float force, second_force, friction_force; /* of the last sub-step, for the warm start */
    float slide, turn_a, turn_b;               /* since it was collided */
    float rolling_torque;
    float friction, restitution, surface_speed;
    float rolling_coefficient; /* rolling resistance times radius */
} p2_contact_manifold_t;

/* What the solver found at a contact. */
typedef struct {
    float force;       /* along the normal, averaged over the step */
    uint32_t reusable; /* 1 if the manifold will do for another step, else 0 */
} p2_contact_load_t;

typedef struct {
    P2_ARRAY(p2_pair_t) pairs;
    P2_ARRAY(p2_contact_manifold_t) manifolds; /* with some that no pair names any more */
    P2_ARRAY(p2_contact_load_t) loads;         /* beside the manifolds */
    struct {
        uint32_t in_use;
        uint32_t in_order; /* the first so many were stored in the order of their pairs */
    } order;
    /* Colliders, since the last step. Each set is within the one before. */
    p2_bits_t move_buffer; /* all its pairs must be found again */
    p2_bits_t edited;      /* and filtered, mixed and collided again */
    p2_bits_t replaced;    /* and have nothing to do with the old ones */
} p2_contacts_t;

/* A step's own list may have fillers. With the ground on both sides, they do nothing. */
P2_INLINE p2_pair_t p2_filler_pair(uint32_t a) {
    return (p2_pair_t){a, P2_NONE, P2_NONE, P2_NONE, .flags = P2_PAIR_FILLER};
}

/* Whether enough are unused, or out of the pairs' order, to be worth storing all afresh: a sixth, and 32 so that a
 * small world seldom does. Doing so sooner copies more, and later misses the cache more. It changes no result. */
P2_INLINE bool p2_manifolds_are_fragmented(const p2_contacts_t *contacts) {
    uint32_t count = contacts->manifolds.count;
    return count - p2_min_u(contacts->order.in_use, contacts->order.in_order) > count / 6 + 32;
}

/* The contact, or 0 for P2_NONE. By a mask, since a branch here is hard to predict. */
P2_INLINE uint32_t p2_or_first(uint32_t contact) { return contact & ((contact >> 31) - 1); }

P2_INLINE p2_keyed_t p2_pair_key(const p2_pair_t *pair) {
    return (p2_keyed_t){pair->a, pair->b, pair->cell, pair->contact};
}
P2_INLINE p2_part_t p2_part_a(const p2_pair_t *pair) { return (p2_part_t){pair->a, P2_NONE}; }
P2_INLINE p2_part_t p2_part_b(const p2_pair_t *pair) { return (p2_part_t){pair->b, pair->cell}; }
P2_INLINE float p2_min_separation(const p2_contact_manifold_t *manifold) {
    return p2_min(manifold->separation, manifold->second_separation);
}

/* From a's centre of mass to the first point. */
P2_INLINE p2_vec2_t p2_manifold_anchor_a(const p2_contact_manifold_t *manifold) {
    return p2_mul_add(p2_scale(manifold->normal, manifold->rt_a), p2_perp(manifold->normal), -manifold->rn_a);
}

/* How fast the separation at the first or second point grows. */
P2_INLINE float p2_normal_velocity(const p2_contact_manifold_t *manifold, const p2_body_t *a, const p2_body_t *b,
                                   bool second) {
    float span = second ? manifold->span : 0;
    return p2_dot(manifold->normal, p2_sub(b->velocity, a->velocity)) + b->angular_velocity * (manifold->rn_b - span) -
           a->angular_velocity * (manifold->rn_a - span);
}

P2_INLINE void p2_copy_material(p2_contact_manifold_t *to, const p2_contact_manifold_t *from) {
    to->friction = from->friction, to->restitution = from->restitution;
    to->surface_speed = from->surface_speed, to->rolling_coefficient = from->rolling_coefficient;
}

P2_INLINE p2_vec2_t p2_force_on_b(const p2_contact_manifold_t *m) {
    return p2_mul_add(p2_scale(m->normal, m->force + m->second_force), p2_perp(m->normal), m->friction_force);
}

P2_INLINE void p2_scale_warm_start(p2_contact_manifold_t *m, float share) {
    m->force *= share, m->second_force *= share, m->friction_force *= share, m->rolling_torque *= share;
}

/* Of the thinner dynamic body. */
P2_INLINE float p2_pair_thickness(const p2_bodies_t *bodies, const p2_pair_t *pair) {
    float thickness = bodies->all.at[pair->body_a].thickness;
    return pair->flags & P2_PAIR_B_DYNAMIC ? p2_min(thickness, bodies->all.at[pair->body_b].thickness) : thickness;
}

/* A warm start is dropped once the normal has turned by 60 degrees. With a larger cosine, a contact that rounds a
 * corner would lose its load; with a smaller one, a new face would be given the old one's. */
#define P2_WARM_START_COSINE 0.5f
#define P2_MIN_SPAN 1e-12f /* only guards the division by a span */

/* Gives a manifold that has no forces those of `old`, along the same line, so far as its normal is alike. */
void p2_warm_start_from(p2_contact_manifold_t *manifold, const p2_contact_manifold_t *old);

/* Kernels may read the first manifold and load even when there are none. */
bool p2_reserve_manifolds(p2_heap_t *heap, p2_contacts_t *contacts, uint32_t count);
/* Whether the first collider is side a. That is the more mobile and the simpler one, so that everything a dynamic
 * collider may slide over is listed together. */
bool p2_comes_first(const p2_shapes_t *shapes, uint32_t collider, uint32_t other);
/* A sensor has one pair with the whole of a solid map, since one cell is enough for an overlap. */
P2_INLINE bool p2_pairs_by_cell(const p2_collider_t *a, const p2_collider_t *b) {
    return (b->traits & P2_COLLIDER_MAP) && !(a->traits & ~b->traits & P2_COLLIDER_SENSOR);
}

P2_INLINE bool p2_pair_has_sides(const p2_shapes_t *shapes, const p2_pair_t *pair) {
    bool may_be_whole_map = (pair->flags & P2_PAIR_SENSOR) && pair->cell == P2_NONE;
    return p2_part_exists(shapes, p2_part_a(pair)) && (may_be_whole_map ? p2_slots_has(&shapes->collider_slots, pair->b)
                                                                        : p2_part_exists(shapes, p2_part_b(pair)));
}

/* Whether the two are on different bodies, of types that meet, and pass each other's filters. */
bool p2_colliders_may_pair(const p2_shapes_t *shapes, uint32_t a, uint32_t b);
/* Its `contact` is the key's value. */
p2_pair_t p2_make_pair(const p2_shapes_t *shapes, p2_keyed_t key, p2_mix_rule_t friction, p2_mix_rule_t restitution);
/* The index of the first pair that is not before (a, b). Pairs are `stride` bytes apart. */
uint32_t p2_first_pair_from(const p2_pair_t *pairs, size_t stride, uint32_t count, uint32_t a, uint32_t b);

/* The index of the pair with this key, or P2_NONE. The list may have fillers. */
uint32_t p2_find_pair(const p2_pair_t *pairs, uint32_t count, p2_keyed_t key);

P2_INLINE float p2_rolling_radius(const p2_shapes_t *shapes, const p2_pair_t *pair) {
    float radius = shapes->colliders.at[pair->a].radius;
    return pair->flags & P2_PAIR_B_DYNAMIC ? p2_max(radius, shapes->colliders.at[pair->b].radius) : radius;
}

#endif
