/* Short ways to make fields. */
#ifndef FIELDS_ZONES_H
#define FIELDS_ZONES_H

#include "tally.h"

static inline p2_shape_id add_field(p2_world_t *world, p2_body_id body, p2_geometry_t geometry, p2_field_def_t field) {
    p2_shape_def_t def = p2_shape_def();
    def.flags = P2_SHAPE_SENSOR;
    p2_shape_id sensor;
    assert_ok(p2_shape_create(world, body, &def, &geometry, &sensor));
    assert_ok(p2_shape_set_field(world, sensor, &field));
    return sensor;
}

/* On a static body at the origin. */
static inline p2_shape_id add_zone(p2_world_t *world, p2_geometry_t geometry, p2_field_def_t field) {
    return add_field(world, add_body(world, P2_BODY_STATIC, 0, 0), geometry, field);
}

static inline p2_geometry_t disc(double radius) { return p2_circle(p2_vec2(0, 0), (float)radius); }

static inline p2_field_def_t fluid(double density, double drag) {
    p2_field_def_t field = p2_field_def();
    field.fluid_density = (float)density, field.drag = (float)drag;
    return field;
}

/* GRAVITY at `radius`, in place of the world's. */
static inline p2_field_def_t planet(double radius, double falloff) {
    p2_field_def_t field = p2_field_def();
    field.flags = P2_FIELD_REPLACES_GRAVITY;
    field.pull = (float)GRAVITY, field.pull_radius = (float)radius, field.falloff = (float)falloff;
    return field;
}

/* With its surface at y = 0. */
static inline p2_shape_id add_lake(p2_world_t *world, p2_field_def_t field) {
    return add_field(world, add_body(world, P2_BODY_STATIC, 0, -10), p2_box(200, 20), field);
}

static inline double radius_of(const p2_world_t *world, p2_body_id body) {
    return distance_between(p2_body_position(world, body), ORIGIN);
}

#endif
