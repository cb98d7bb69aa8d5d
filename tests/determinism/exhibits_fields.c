/* A planet with an ocean and moons, a pond of tiles, a fan that moves, and a magnet that falls on a sleeper. */
#include "exhibits.h"

static void add_field(stage_t *stage, const p2_body_def_t *carrier, p2_geometry_t geometry, p2_field_def_t field) {
    p2_shape_def_t sensor = flagged_shape(P2_SHAPE_SENSOR);
    p2_shape_id shape = add_shape(stage, add_body(stage, carrier), &sensor, geometry);
    MUST(stage, p2_shape_set_field(stage->world, shape, &field));
}

static p2_field_def_t water(void) {
    p2_field_def_t field = p2_field_def();
    field.fluid_density = 2.5f, field.drag = 3;
    return field;
}

static void build_planet(stage_t *stage) {
    p2_body_def_t center = body_at(stage, P2_BODY_STATIC, 40, 0);
    p2_field_def_t pull = p2_field_def();
    pull.flags = P2_FIELD_REPLACES_GRAVITY, pull.pull = 12, pull.pull_radius = 3, pull.falloff = 1.7f;
    add_field(stage, &center, p2_circle(p2_vec2(0, 0), 9), pull);
    add_field(stage, &center, p2_circle(p2_vec2(0, 0), 4), water());
    add_solid(stage, &center, NULL, p2_circle(p2_vec2(0, 0), 2));
    for (int32_t kind = 0; kind < KIND_COUNT; kind++) {
        p2_body_def_t moon = body_at(stage, P2_BODY_DYNAMIC, 36 + 1.1f * (float)kind, 4.5f);
        moon.velocity = kind == KIND_CIRCLE ? p2_vec2(50, -60) : p2_vec2(0.5f * (float)kind, 0);
        add_kind(stage, &moon, NULL, kind);
    }
}

static void build_pond(stage_t *stage) {
    static const uint16_t cells[] = {1, 1, 1, 2, 2, 2, 1, 1, 0, 2, 2, 1};
    add_floor(stage, 12);
    p2_body_def_t pond = body_at(stage, P2_BODY_STATIC, 0, 0), fan = body_at(stage, P2_BODY_KINEMATIC, 0, 2);
    pond.user_data = TAG_POND;
    add_field(stage, &pond, p2_tiles(6, 2, 1, 2, cells), water());
    p2_field_def_t wind = p2_field_def();
    wind.flow = p2_vec2(6, 0), wind.drag = 1, wind.acceleration = p2_vec2(0, 4);
    fan.velocity = p2_vec2(4, 0), fan.angular_velocity = 0.5f;
    add_field(stage, &fan, p2_capsule(p2_vec2(-1, 0), p2_vec2(1, 0), 1), wind);
    for (int32_t kind = 0; kind < KIND_COUNT; kind++) drop_kind(stage, 0.5f + 1.1f * (float)kind, 2.4f, kind);
}

static void build_magnet(stage_t *stage) {
    p2_body_def_t at = body_at(stage, P2_BODY_DYNAMIC, 11, 0.25f);
    p2_body_id scrap = add_solid(stage, &at, NULL, p2_box(1, 0.5f));
    MUST(stage, p2_body_set_awake(stage->world, scrap, false));
    at = body_at(stage, P2_BODY_DYNAMIC, 11.2f, 1.5f);
    p2_shape_def_t sensor = flagged_shape(P2_SHAPE_SENSOR);
    p2_shape_id reach =
        add_shape(stage, add_solid(stage, &at, NULL, p2_box(0.6f, 0.3f)), &sensor, p2_circle(p2_vec2(0, 0), 2));
    p2_field_def_t field = p2_field_def();
    field.pull = 6, field.drag = 8;
    MUST(stage, p2_shape_set_field(stage->world, reach, &field));
}

void exhibit_fields(stage_t *stage, int32_t step) {
    if (step == 0) build_planet(stage), build_pond(stage), build_magnet(stage);
    if (step != 30 && step != 55) return;
    p2_field_def_t current = water();
    current.flow = p2_vec2(-2, 0);
    p2_shape_id pond = first_shape(stage, find_body(stage, TAG_POND));
    MUST(stage, p2_shape_set_field(stage->world, pond, step == 30 ? &current : NULL));
}
