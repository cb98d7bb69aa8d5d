/* The form of a Tiled object, on an object layer or among a tile's collision shapes. */
#ifndef PLATFORMER_FIGURE_H
#define PLATFORMER_FIGURE_H

#include "json.h"

/* In pixels with y down, from the object's position, and already turned by its rotation. */
typedef struct figure_t {
    p2_geometry_type_t type; /* Circle, capsule, polygon (convex or not) or chain. */
    p2_vec2_t *points;
    int count; /* 0 for an object with no size, such as a point. */
    float radius;
} figure_t;

/* Mirrors or quarter-turns a figure, and then shifts it by some pixels. The result has y up. */
typedef struct placement_t {
    p2_mat22_t axes;
    p2_vec2_t shift;
} placement_t;

/* Returns false, with a message, for the kinds of object that are skipped. */
bool figure_read(loader_t *loader, const cJSON *object, figure_t *figure);
figure_t figure_rectangle(loader_t *loader, p2_vec2_t size);
/* The figure in metres. One that libp2d would not accept refuses the map. */
p2_geometry_t figure_geometry(loader_t *loader, const figure_t *figure, placement_t placement);

#endif
