#include "stage.h"

enum { MAX_SEARCHED_BODIES = 512 };

void stage_begin_call(stage_t *stage) {
    if (stage->before_call) stage->before_call(stage);
}

bool stage_end_call(stage_t *stage, p2_status_t status, const char *text) {
    if (status == P2_OK) return true;
    if (stage->wants_retry && stage->wants_retry(stage, status)) return false;
    if (!stage->refused) stage->refused = text;
    return true;
}

p2_point_t stage_point(const stage_t *stage, float x, float y) { return p2_point_add(stage->origin, p2_vec2(x, y)); }

p2_body_def_t body_at(stage_t *stage, p2_body_type_t type, float x, float y) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = stage_point(stage, x, y);
    def.user_data = ((uint64_t)random_bits(&stage->random) << 32) | 0xFFFFU;
    return def;
}

p2_shape_def_t flagged_shape(uint32_t flags) {
    p2_shape_def_t def = p2_shape_def();
    def.flags = flags;
    def.user_data = 0xABCD00000000U + flags;
    return def;
}

p2_body_id add_body(stage_t *stage, const p2_body_def_t *def) {
    p2_body_id body = {0};
    MUST(stage, p2_body_create(stage->world, def, &body));
    return body;
}

p2_shape_id add_shape(stage_t *stage, p2_body_id body, const p2_shape_def_t *def, p2_geometry_t geometry) {
    p2_shape_id shape = {0};
    MUST(stage, p2_shape_create(stage->world, body, def, &geometry, &shape));
    return shape;
}

p2_body_id add_solid(stage_t *stage, const p2_body_def_t *body, const p2_shape_def_t *shape, p2_geometry_t geometry) {
    p2_body_id id = add_body(stage, body);
    add_shape(stage, id, shape, geometry);
    return id;
}

static p2_geometry_t regular_polygon(p2_vec2_t *points, int32_t count, float reach, float rounding) {
    for (int32_t i = 0; i < count; i++)
        points[i] = p2_rotate(p2_rot(2 * P2_PI * (float)i / (float)count), p2_vec2(reach - rounding, 0));
    p2_geometry_t polygon = p2_polygon(points, count);
    polygon.radius = rounding;
    return polygon;
}

static p2_geometry_t geometry_of_kind(int32_t kind, p2_vec2_t *points) {
    p2_geometry_t rounded_box = p2_box(0.5f, 0.4f);
    rounded_box.radius = 0.1f;
    switch (kind) {
    case KIND_CIRCLE: return p2_circle(p2_vec2(0, 0), 0.4f);
    case KIND_BOX: return p2_box(0.7f, 0.7f);
    case KIND_CAPSULE: return p2_capsule(p2_vec2(-0.25f, 0), p2_vec2(0.25f, 0), 0.25f);
    case KIND_ROUNDED_BOX: return rounded_box;
    case KIND_TRIANGLE: return regular_polygon(points, 3, 0.5f, 0);
    case KIND_ROUNDED_HEXAGON: return regular_polygon(points, 6, 0.45f, 0.05f);
    case KIND_MANY_SIDED: return regular_polygon(points, 21, 0.45f, 0);
    default: return p2_segment(p2_vec2(-0.5f, 0), p2_vec2(0.5f, 0));
    }
}

p2_body_id add_kind(stage_t *stage, const p2_body_def_t *body, const p2_shape_def_t *shape, int32_t kind) {
    p2_vec2_t points[P2_MAX_POLYGON_POINTS];
    return add_solid(stage, body, shape, geometry_of_kind(kind, points));
}

p2_body_id drop_kind(stage_t *stage, float x, float y, int32_t kind) {
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x, y);
    def.angle = random_between(&stage->random, -0.4f, 0.4f);
    def.velocity = random_vec2(&stage->random, 0.5f);
    return add_kind(stage, &def, NULL, kind);
}

p2_body_id add_floor(stage_t *stage, float width) {
    p2_body_def_t def = body_at(stage, P2_BODY_STATIC, (width - 1) / 2, -0.5f);
    return add_solid(stage, &def, NULL, p2_box(width + 1, 1));
}

p2_joint_def_t joint_between(p2_joint_type_t type, uint32_t flags, p2_body_id a, p2_body_id b) {
    p2_joint_def_t def = p2_joint_def();
    def.type = type;
    def.flags = flags;
    def.body_a = a;
    def.body_b = b;
    def.user_data = 0x101700000000U + type;
    return def;
}

p2_joint_id add_joint(stage_t *stage, p2_joint_def_t def, p2_point_t point_a, p2_point_t point_b) {
    p2_joint_id joint = {0};
    MUST(stage, p2_joint_def_anchor_at(&def, stage->world, point_a, point_b));
    MUST(stage, p2_joint_create(stage->world, &def, &joint));
    return joint;
}

p2_body_id find_body(const stage_t *stage, uint64_t tag) {
    p2_body_id bodies[MAX_SEARCHED_BODIES];
    int32_t count = 0;
    p2_world_bodies(stage->world, bodies, MAX_SEARCHED_BODIES, &count);
    for (int32_t i = 0; i < count && i < MAX_SEARCHED_BODIES; i++)
        if (p2_body_user_data(stage->world, bodies[i]) == tag) return bodies[i];
    return (p2_body_id){0};
}

p2_shape_id first_shape(stage_t *stage, p2_body_id body) {
    p2_shape_id shape = {0};
    int32_t count = 0;
    MUST(stage, p2_body_shapes(stage->world, body, &shape, 1, &count));
    return shape;
}

p2_joint_id only_joint(stage_t *stage, p2_body_id body) {
    p2_joint_id joint = {0};
    int32_t count = 0;
    MUST(stage, p2_body_joints(stage->world, body, &joint, 1, &count));
    return joint;
}

void toggle_body_flags(stage_t *stage, p2_body_id body, uint32_t flags) {
    p2_body_def_t def = p2_body_def();
    MUST(stage, p2_body_get_def(stage->world, body, &def, sizeof def));
    def.flags ^= flags;
    MUST(stage, p2_body_set_def(stage->world, body, &def));
}
