/* Convex parts taken as one solid, whose surface is their faces less what they hide of one another. */
#ifndef P2_BODY_SOLID_H
#define P2_BODY_SOLID_H

#include "body/search.h"
#include "narrowphase/distance.h"

/* Asked of a tile map as a whole, and then of each cell. */
typedef bool p2_part_test_fn(void *context, p2_part_t part);

/* Hulls, points and separations are measured from the origin. */
typedef struct {
    const p2_scene_t *scene;
    p2_point_t origin;
    uint32_t collider;      /* one of its own */
    p2_part_test_fn *holds; /* which others belong; if null, those of the same shape */
    void *context;
} p2_solid_t;

/* Only such a part can share a face with another. */
P2_INLINE bool p2_is_sharp_polygon(const p2_hull_t *hull) { return hull->count > 2 && hull->radius == 0; }

/* The widest that rounding can part the part's hull from one that is flush with it. */
float p2_rounding_tolerance(const p2_scene_t *scene, p2_point_t origin, p2_part_t part, const p2_hull_t *hull);
/* Gives the hull, and returns that tolerance. */
float p2_place_part(const p2_solid_t *solid, p2_part_t part, p2_hull_t *hull);

/* Visits the parts within `margin` of the hull's bounds, and perhaps others, in no fixed order. */
void p2_search_solid(const p2_solid_t *solid, const p2_hull_t *around, float margin, p2_part_fn *visit, void *context);

/* For a probe that is a point or circle, the translation out by the point of the surface that is nearest to its centre,
 * which is taken to be inside. For any other, by the face that is nearest to the probe's deepest corner behind it.
 * Returns false, and leaves `exit` as it is, if there is no face within `range`. */
bool p2_find_exit(const p2_solid_t *solid, const p2_hull_t *probe, float range, p2_separation_t *exit);

#endif
