/* How near one shape is to a hull, whatever pieces or cells it has. */
#ifndef P2_BODY_NEARNESS_H
#define P2_BODY_NEARNESS_H

#include "body/scene.h"

typedef struct {
    float distance; /* negative by the depth of an overlap */
    p2_part_t part;
} p2_nearest_part_t;

/* The hull is measured from `origin`. With nothing nearer than `reach`, that is the distance, and the part has no
 * collider. */
p2_nearest_part_t p2_nearest_part(const p2_scene_t *scene, uint32_t shape, const p2_hull_t *hull, p2_point_t origin,
                                  float reach);
/* Likewise, to a collider that is no tile map. */
p2_nearest_part_t p2_nearest_part_to(const p2_scene_t *scene, uint32_t shape, uint32_t collider, float reach);

#endif
