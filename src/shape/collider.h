/* A collider: one convex piece of a shape, which is what a step sees. A tile map has one collider for its whole
 * extent, and one for each kind of tile, which stands in for any cell of that kind. */
#ifndef P2_SHAPE_COLLIDER_H
#define P2_SHAPE_COLLIDER_H

#include "math/vector.h"

/* Bits of a collider's `traits`. The public flags have a word of their own, in its shape. */
enum {
    /* These follow from the shape's def. */
    P2_COLLIDER_SENSOR = 1 << 0,
    P2_COLLIDER_CONTACT_EVENTS = 1 << 1,
    P2_COLLIDER_HIT_EVENTS = 1 << 2, /* or force events */
    P2_COLLIDER_FILTER_CALLBACK = 1 << 3,
    P2_COLLIDER_PRE_SOLVE = 1 << 4,
    P2_COLLIDER_FIELD = 1 << 5, /* a sensor that carries one */
    P2_COLLIDER_BREAKABLE = 1 << 6,
    P2_COLLIDER_FILTERED = 1 << 7, /* its filter is not the default one, or it is broken */
    P2_TRAITS_FROM_DEF = 0xFF,

    /* From its material. */
    P2_COLLIDER_ONE_WAY = 1 << 8,
    P2_COLLIDER_SURFACE = 1 << 9,       /* has rolling resistance or a surface speed */
    P2_COLLIDER_OWN_MATERIAL = 1 << 10, /* a kind of tile, or a segment, that does not follow its shape */

    /* From its body. */
    P2_COLLIDER_DYNAMIC = 1 << 11,
    P2_COLLIDER_KINEMATIC = 1 << 12,
    P2_COLLIDER_MOBILE = P2_COLLIDER_DYNAMIC | P2_COLLIDER_KINEMATIC,
    P2_COLLIDER_COMPOUND = 1 << 18,  /* the body is mobile, and has other shapes */
    P2_COLLIDER_CHARACTER = 1 << 19, /* of a character with a mass: it is dynamic, but meets only what is too */
    P2_TRAITS_FROM_BODY = P2_COLLIDER_MOBILE | P2_COLLIDER_COMPOUND | P2_COLLIDER_CHARACTER,

    /* From its geometry. */
    P2_COLLIDER_ONE_SIDED = 1 << 13, /* a segment that is solid from its left only */
    P2_COLLIDER_PIECE = 1 << 14,     /* of a chain or outline */
    P2_COLLIDER_MAP = 1 << 15,       /* a tile map's extent */
    P2_COLLIDER_KIND = 1 << 16,      /* a kind of tile, which is never in the broad phase */
    P2_COLLIDER_FULL = 1 << 17,      /* a kind that fills its cell */
    P2_INTERNAL_EDGE_SHIFT = 23,     /* the bit this far up, plus i, says that edge i is internal */
    P2_COLLIDER_INTERNAL_EDGES = 0xFF << P2_INTERNAL_EDGE_SHIFT,

    P2_COLLIDER_SIDED = P2_COLLIDER_ONE_WAY | P2_COLLIDER_ONE_SIDED
};

typedef struct {
    float friction, restitution, surface_speed, rolling_resistance;
} p2_material_t;

/* Kernels read it through the views of narrowphase/hull_lanes.h, which assert this order. */
typedef struct {
    p2_vec2_t first_point;
    float radius, thickness;
    uint32_t points; /* a block of the pool; a circle's one point is not there */
    uint32_t count, body, shape;
    p2_material_t material;
    uint32_t next; /* of the same shape */
    uint32_t traits;
    p2_vec2_t one_way;
} p2_collider_t;

/* By the body's public type: a character with a mass is dynamic only to the step. */
P2_INLINE bool p2_is_of_dynamic_type(const p2_collider_t *collider) {
    return (collider->traits & (P2_COLLIDER_DYNAMIC | P2_COLLIDER_CHARACTER)) == P2_COLLIDER_DYNAMIC;
}

/* Whether it may share a face with other colliders of its body or, if that is static, of any static body. */
P2_INLINE bool p2_may_lie_flush(const p2_collider_t *collider) {
    return !(collider->traits & P2_COLLIDER_MOBILE) || (collider->traits & (P2_COLLIDER_PIECE | P2_COLLIDER_COMPOUND));
}

#endif
