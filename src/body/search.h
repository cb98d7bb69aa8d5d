/* Finding the parts in a region or along a path: the broad phase, with tile maps opened into their cells. */
#ifndef P2_BODY_SEARCH_H
#define P2_BODY_SEARCH_H

#include "body/scene.h"

/* The first returns whether to go on, and the second whether to accept the collider. */
typedef bool p2_part_fn(void *context, p2_part_t part);
typedef bool p2_collider_test_fn(void *context, uint32_t collider);

/* Parts come in no fixed order, and some may be clear of the region. */
typedef struct {
    const p2_scene_t *scene;
    uint32_t where;              /* P2_IN_* */
    p2_collider_test_fn *accept; /* asked once for each collider, before any cells; null accepts all */
    p2_part_fn *visit;
    void *context;
    float limit; /* the fraction of a path that is still wanted: start at 1, and lower it from `visit` */
    const p2_filter_bits_t *ignored; /* some of what `accept` would refuse, or null */
} p2_search_t;

void p2_search_bounds(p2_search_t *search, p2_bounds_t bounds);
void p2_search_path(p2_search_t *search, p2_bounds_t start, p2_vec2_t translation);
/* The static parts along a path, and those of `mobile` (P2_IN_*) in its swept bounds. A mobile collider may leave its
 * fat AABB, so those are found by an exact test of AABBs, which gives the same set in every kind of broad phase. */
void p2_search_sweep(p2_search_t *search, p2_bounds_t start, p2_vec2_t translation, uint32_t mobile);
/* Visits the map's filled cells that may overlap the bounds. Returns false if the visitor stopped. */
bool p2_search_cells(const p2_scene_t *scene, uint32_t map_collider, p2_bounds_t bounds, p2_part_fn *visit,
                     void *context);

#endif
