/* What a chain or outline keeps beside its colliders: its points, and an index of its edges. An edge is numbered as the
 * point that it begins at. */
#ifndef P2_SHAPE_PATHS_H
#define P2_SHAPE_PATHS_H

#include "shape/store.h"

/* Maps a chain's edge to its collider. Both rise along the chain. An edge too short to be a segment has no link. */
typedef struct {
    uint32_t edge, collider;
} p2_link_t;

typedef struct {
    const p2_link_t *at;
    uint32_t count;
} p2_links_t;

p2_links_t p2_chain_links(const p2_shapes_t *shapes, uint32_t chain);
/* The number of links before this edge. */
uint32_t p2_links_before(p2_links_t links, uint32_t edge);
/* While the chain's colliders are added, in order. */
void p2_chain_add_link(p2_shapes_t *shapes, uint32_t chain, p2_link_t link);
/* A collider record that keeps the chain's own material, since every segment may have overridden it. */
const p2_collider_t *p2_chain_prototype(const p2_shapes_t *shapes, uint32_t chain);
p2_collider_t *p2_edit_chain_prototype(p2_shapes_t *shapes, uint32_t chain);
/* A null `def` takes the chain's. */
void p2_set_segment_material(p2_shapes_t *shapes, uint32_t collider, const p2_shape_def_t *def);

/* Of a collider that is a piece: the edge that is met at this point, with this outward normal, which may be zero. */
int32_t p2_edge_of_piece(const p2_shapes_t *shapes, uint32_t collider, p2_vec2_t point, p2_vec2_t outward);

#endif
