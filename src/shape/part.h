/* A part: a collider, or one cell of a tile map's collider. It is the convex thing that a contact or a query meets. */
#ifndef P2_SHAPE_PART_H
#define P2_SHAPE_PART_H

#include "shape/tiles.h"

typedef struct {
    uint32_t collider;
    uint32_t cell; /* row times columns plus column, or P2_NONE */
} p2_part_t;

/* Breaks ties, so that no result depends on the order of a search. */
P2_INLINE bool p2_part_before(p2_part_t a, p2_part_t b) {
    return a.collider != b.collider ? a.collider < b.collider : a.cell < b.cell;
}

/* The collider that has the part's points and material. A cell must not be empty. */
P2_INLINE uint32_t p2_part_collider(const p2_shapes_t *shapes, p2_part_t part) {
    if (part.cell == P2_NONE) return part.collider;
    const p2_map_t *map = p2_map_of(shapes, part.collider);
    return p2_kind_collider(map, p2_tile_kind(map, part.cell));
}

/* Whether the indices still name something, after any edits. */
bool p2_part_exists(const p2_shapes_t *shapes, p2_part_t part);
/* With its body's frame at `frame`. */
void p2_part_hull(const p2_shapes_t *shapes, p2_part_t part, p2_frame_t frame, p2_hull_t *hull);
/* Whether the face with this outward normal, in the body's frame, lies against another piece of its shape. */
bool p2_part_edge_is_internal(const p2_shapes_t *shapes, p2_part_t part, p2_vec2_t normal);
/* Both are -1 unless the part is a cell. */
void p2_part_locate(const p2_shapes_t *shapes, p2_part_t part, int32_t *column, int32_t *row);

/* The directions from which a part is solid. Each is a unit vector, or zero where it does not apply. */
typedef struct {
    p2_vec2_t front;   /* of a one-sided segment */
    p2_vec2_t one_way; /* of a one-way shape */
} p2_sidedness_t;

/* With its body at this rotation. */
p2_sidedness_t p2_part_sidedness(const p2_shapes_t *shapes, p2_part_t part, p2_rot_t rotation);

/* A one-way shape is solid within 72 degrees of its direction. Wider makes its sides walls, and narrower lets bodies
 * fall through its slopes. */
#define P2_ONE_WAY_COSINE 0.3f
/* A one-sided segment is solid round to its ends, and 0.6 degrees past them for rounding. */
#define P2_ONE_SIDED_COSINE (-0.01f)

/* Shared by contacts, casts and characters, so that they agree. */
P2_INLINE bool p2_is_solid_toward(p2_sidedness_t sidedness, p2_vec2_t outward) {
    return p2_dot(sidedness.front, outward) >= P2_ONE_SIDED_COSINE &&
           (p2_is_zero(sidedness.one_way) || p2_dot(sidedness.one_way, outward) >= P2_ONE_WAY_COSINE);
}

#endif
