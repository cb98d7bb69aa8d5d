/* Ghost collisions: a part that lies flush with others has faces and corners that their union has not. One rule hides
 * them, for tiles, chains, outlines and separate shapes alike. A face is hidden where a neighbour lies against it. A
 * corner is hidden in each direction in which a neighbour that touches it reaches further, which leaves the cone of
 * normals that the union has there. */
#ifndef P2_NARROWPHASE_SURFACE_H
#define P2_NARROWPHASE_SURFACE_H

#include "narrowphase/manifold.h"
#include "shape/part.h"

/* Metres by which surfaces may differ, or lie apart, and still be one. Less leaves ghost collisions where a level's
 * coordinates are rounded, and more hides real steps. */
#define P2_FLUSH 0.001f

enum { P2_MAX_NEIGHBORS = 12 }; /* a tile has 8; one that is left out only hides nothing */

/* One side of a contact, with what lies flush with it there. All are in one frame. */
typedef struct {
    const p2_hull_t *hull;
    p2_sidedness_t sidedness;
    float flush;      /* in the world's units */
    p2_vec2_t travel; /* in the time that a speculative contact looks ahead */
    bool is_ground;   /* it is not dynamic */
    uint32_t neighbor_count;
    p2_hull_t *neighbors;
} p2_surface_t;

/* Whether the union lacks this outward normal where `other` meets it, which is at `point`, now or later. */
bool p2_surface_hides(const p2_surface_t *surface, p2_vec2_t outward, p2_vec2_t point, const p2_hull_t *other);
/* Whether this normal would push `other` away from the side that its middle is on. The least overlap can, where a long
 * point has gone through a segment. A piece of a larger solid goes with the rest, unless the segment is one-sided. */
bool p2_is_on_far_side(const p2_surface_t *surface, p2_vec2_t outward, const p2_surface_t *other);
/* The manifold on the exposed face of either side that parts the two unions soonest. False if no such face meets the
 * other side, so that the contact is a neighbour's. */
bool p2_collide_surfaces(const p2_surface_t *a, const p2_surface_t *b, p2_hull_manifold_t *manifold);

/* Of a one-way surface: how deep `other` is in the parts beside it, but not in those stacked on it. */
float p2_depth_in_neighbors(const p2_surface_t *surface, const p2_hull_t *other);

#endif
