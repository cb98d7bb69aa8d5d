/* Short ways to carve a body, and to read what is left. */
#ifndef CARVING_CUTS_H
#define CARVING_CUTS_H

#include "scene.h"

#include <stdlib.h>

enum { MAX_PIECES = 64 };

typedef struct pieces_t {
    p2_body_id at[MAX_PIECES];
    int32_t count;
} pieces_t;

static inline pieces_t carve(p2_world_t *world, p2_body_id body, p2_geometry_t cutter, double x, double y) {
    pieces_t pieces;
    assert_ok(
        p2_body_carve(world, body, &cutter, p2_transform(p2_point(x, y), 0), pieces.at, MAX_PIECES, &pieces.count));
    assert_ok(p2_world_validate(world));
    return pieces;
}

static inline pieces_t crater(p2_world_t *world, p2_body_id body, double x, double y, float radius) {
    return carve(world, body, p2_circle(p2_vec2(0, 0), radius), x, y);
}

static inline pieces_t slice(p2_world_t *world, p2_body_id body, p2_vec2_t from, p2_vec2_t to) {
    return carve(world, body, p2_segment(from, to), 0, 0);
}

/* By an upright line. */
static inline pieces_t slice_at(p2_world_t *world, p2_body_id body, float x) {
    return slice(world, body, p2_vec2(x, -1000), p2_vec2(x, 1000));
}

static inline int32_t shape_count(const p2_world_t *world, p2_body_id body) {
    int32_t count;
    assert_ok(p2_body_shapes(world, body, NULL, 0, &count));
    return count;
}

/* Of the shape's geometry, which must be one that a new shape would accept. */
static inline double area_of(const p2_world_t *world, p2_shape_id shape) {
    p2_geometry_t geometry;
    p2_mass_t mass;
    size_t size;
    assert_ok(p2_shape_get_geometry(world, shape, &geometry, sizeof geometry, NULL, 0, &size));
    void *arrays = malloc(size + 1);
    assert_ok(p2_shape_get_geometry(world, shape, &geometry, sizeof geometry, arrays, size, NULL));
    assert_ok(p2_geometry_mass(&geometry, 1, &mass, sizeof mass));
    free(arrays);
    return mass.mass;
}

static inline double hill_height(double x) { return 2 * sin(x / 3) + 0.3 * sin(1.7 * x); }

/* Ground from x = 0, with a point every 10 cm and its base at y = -10. */
static inline p2_shape_id add_hills(p2_world_t *world, p2_body_id body, int count, float metre) {
    p2_vec2_t *points = malloc((size_t)(count + 2) * sizeof *points);
    for (int i = 0; i < count; i++) points[i] = p2_scale(p2_vec2(0.1f * (float)i, (float)hill_height(0.1 * i)), metre);
    points[count] = p2_vec2(points[count - 1].x, -10 * metre), points[count + 1] = p2_vec2(0, -10 * metre);
    p2_shape_id shape = add_shape(world, body, p2_outline(points, count + 2));
    free(points);
    return shape;
}

#endif
