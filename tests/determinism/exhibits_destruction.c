/* Exhibits of bodies that are carved, and of shapes that give way. */
#include "exhibits.h"
#include "scenes.h"

enum { MAX_PIECES = 8 };

/* What comes apart falls, and is tagged as a piece. */
static void carve(stage_t *stage, uint64_t tag, p2_geometry_t cutter, float x, float y) {
    p2_body_id body = find_body(stage, tag), pieces[MAX_PIECES];
    p2_transform_t pose = p2_transform(stage_point(stage, x, y), 0);
    int32_t count = 0;
    MUST(stage, p2_body_carve(stage->world, body, &cutter, pose, pieces, MAX_PIECES, &count));
    for (int32_t i = 0; i < count && i < MAX_PIECES; i++) {
        p2_body_def_t def = p2_body_def();
        MUST(stage, p2_body_get_def(stage->world, pieces[i], &def, sizeof def));
        def.type = P2_BODY_DYNAMIC;
        def.user_data = TAG_PIECE;
        MUST(stage, p2_body_set_def(stage->world, pieces[i], &def));
        stage->shown |= SHOWS_PIECES;
    }
}

static p2_body_id add_tagged(stage_t *stage, uint64_t tag, float x, float y, p2_geometry_t geometry) {
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x, y);
    p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    def.user_data = tag;
    return add_solid(stage, &def, &shape, geometry);
}

static void hinge(stage_t *stage, p2_body_id a, p2_body_id b, float x, float y) {
    p2_point_t at = stage_point(stage, x, y);
    add_joint(stage, joint_between(P2_JOINT_REVOLUTE, P2_JOINT_LOSS_EVENT, a, b), at, at);
}

/* Rippled ground from x = 0 to 30. Its top is near y = 0, but for a spire that is 2 m high at x = 25. */
static p2_body_id add_terrain(stage_t *stage) {
    enum { SIDE = 151 };
    p2_vec2_t points[2 * SIDE];
    for (int32_t i = 0; i < SIDE; i++) {
        float x = 0.2f * (float)i, ripple = 0.03f * p2_rot(1.3f * (float)i).s;
        points[i] = p2_vec2(x, ripple - 3);
        points[2 * SIDE - 1 - i] = p2_vec2(x, ripple + (i > 122 && i < 128 ? 2.0f : 0));
    }
    p2_body_def_t def = body_at(stage, P2_BODY_STATIC, 0, 0);
    def.user_data = TAG_TERRAIN;
    return add_solid(stage, &def, NULL, p2_outline(points, COUNT_OF(points)));
}

static void build_craters(stage_t *stage) {
    p2_world_def_t world = p2_world_def();
    MUST(stage, p2_world_get_def(stage->world, &world, sizeof world));
    world.sleep_time = 0.1f;
    MUST(stage, p2_world_set_def(stage->world, &world));
    p2_body_id terrain = add_terrain(stage);
    for (int32_t i = 0; i < 6; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 2 + 3 * (float)i, 0.23f);
        p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
        def.flags = P2_BODY_SLEEP_EVENTS;
        def.user_data = TAG_FIRST_SLEEPER + (uint64_t)i;
        add_solid(stage, &def, &shape, p2_box(2, 0.4f));
    }
    hinge(stage, terrain, add_tagged(stage, TAG_PIECE, 26, 1.8f, p2_box(1, 0.1f)), 25.3f, 1.8f);
    hinge(stage, terrain, add_tagged(stage, TAG_PIECE, 21, 0.5f, p2_box(0.1f, 0.8f)), 21, -0.2f);
}

/* The outline is large enough to be patched in place. Craters open under sleepers and beside them, caves grow into each
 * other, a post loses its footing, and the spire is cut off with the sign that hangs on it. */
void exhibit_craters(stage_t *stage, int32_t step) {
    if (step == 0) build_craters(stage);
    p2_geometry_t blast = p2_circle(p2_vec2(0, 0), random_between(&stage->random, 0.3f, 0.6f));
    float x = random_between(&stage->random, 1, 18);
    if (step % 4 == 3) carve(stage, TAG_TERRAIN, blast, x, step < 20 || step % 8 == 3 ? -1.2f : -0.1f);
    if (step == 24) carve(stage, TAG_TERRAIN, p2_circle(p2_vec2(0, 0), 1.3f), 8, 0);
    if (step == 20) carve(stage, TAG_TERRAIN, p2_capsule(p2_vec2(-1, -0.2f), p2_vec2(1, 0.2f), 0.1f), 25, 0.7f);
    if (step == 30) carve(stage, TAG_TERRAIN, blast, 21, -0.2f);
}

static void build_slices(stage_t *stage) {
    p2_body_id floor = add_floor(stage, 10), plank = add_tagged(stage, TAG_PLANK, 4, 2, p2_box(6, 0.3f));
    p2_shape_def_t sensor = flagged_shape(P2_SHAPE_SENSOR);
    add_shape(stage, plank, NULL, p2_circle(p2_vec2(2.5f, 0.3f), 0.2f));
    add_shape(stage, plank, &sensor, p2_circle(p2_vec2(1.8f, 0), 0.5f));
    hinge(stage, floor, plank, 1.1f, 2);
    hinge(stage, floor, plank, 6.9f, 2);
    p2_body_id lamp = add_tagged(stage, TAG_LAMP, 3, 1.3f, p2_capsule(p2_vec2(0, -0.3f), p2_vec2(0, 0.3f), 0.2f));
    hinge(stage, plank, lamp, 3, 1.9f);
    for (int32_t i = 0; i < 3; i++) {
        float x = 2.5f + 0.5f * (float)i;
        hinge(stage, lamp, add_tagged(stage, TAG_PIECE, x, 0.6f, p2_circle(p2_vec2(0, 0), 0.1f)), 3, 1);
    }
    p2_body_def_t wheel = body_at(stage, P2_BODY_DYNAMIC, 9, 0.6f);
    wheel.mass = 5;
    wheel.angular_velocity = 3;
    wheel.user_data = TAG_SLICED_WHEEL;
    add_solid(stage, &wheel, NULL, p2_circle(p2_vec2(0, 0), 0.6f));
    drop_kind(stage, 4.5f, 2.6f, KIND_BOX);
}

/* A plank between two hinges is sliced. Joints then go with a body that is destroyed, and one that is carved away. */
void exhibit_slices(stage_t *stage, int32_t step) {
    static const p2_vec2_t zigzag[] = {{0, -1}, {0.2f, -0.2f}, {-0.2f, 0.2f}, {0, 1}};
    if (step == 0) build_slices(stage);
    if (step == 6) carve(stage, TAG_SLICED_WHEEL, p2_chain(zigzag, COUNT_OF(zigzag), 0), 9, 0.6f);
    if (step == 10) carve(stage, TAG_PLANK, p2_segment(p2_vec2(-0.1f, -1), p2_vec2(0.1f, 1)), 5, 2);
    if (step == 24) MUST(stage, p2_body_destroy(stage->world, find_body(stage, TAG_LAMP)));
    if (step == 40) carve(stage, TAG_PLANK, p2_box(20, 20), 0, 0);
}

static p2_shape_def_t brittle(float break_impulse, float force_threshold) {
    p2_shape_def_t def = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    def.break_impulse = break_impulse;
    def.force_threshold = force_threshold;
    return def;
}

static void shoot(stage_t *stage, float x, float y, float mass, p2_vec2_t velocity) {
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x, y);
    def.mass = mass;
    def.velocity = velocity;
    add_solid(stage, &def, NULL, p2_circle(p2_vec2(0, 0), 0.15f));
}

static void build_breaking(stage_t *stage) {
    p2_shape_def_t glass = brittle(30, 0), block = brittle(4, 12), shelf = brittle(20, 100);
    add_floor(stage, 20);
    for (int32_t i = 0; i < 4; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_STATIC, 2 + 0.4f * (float)i, 1.5f);
        if (i == 0) def.user_data = TAG_PANE;
        add_solid(stage, &def, &glass, p2_box(0.05f, 3));
    }
    for (int32_t i = 0; i < 16; i++) {
        int32_t row = i / 4;
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 8 + 0.7f * (float)(i % 4), 0.35f + 0.7f * (float)row);
        add_kind(stage, &def, &block, KIND_BOX);
    }
    /* A heavy weight that is welded to a light foot takes its blow to the direct solver. */
    p2_body_def_t ledge = body_at(stage, P2_BODY_STATIC, 16, 1), weight = body_at(stage, P2_BODY_DYNAMIC, 16, 2);
    add_solid(stage, &ledge, &shelf, p2_box(2, 0.1f));
    weight.mass = 400;
    p2_body_id foot = add_tagged(stage, TAG_PIECE, 16, 1.17f, p2_box(0.6f, 0.2f));
    p2_joint_def_t weld = joint_between(P2_JOINT_WELD, 0, foot, add_kind(stage, &weight, NULL, KIND_BOX));
    add_joint(stage, weld, weight.position, weight.position);
}

/* Shots break panes and blocks. What is broken stays in the world, and one pane is mended to break again. */
void exhibit_breaking(stage_t *stage, int32_t step) {
    if (step == 0) build_breaking(stage);
    if (step == 2 || step == 26) shoot(stage, 0, 2, 1, p2_vec2(100, 0));
    if (step == 12) shoot(stage, 6, 1.1f, 3, p2_vec2(25, 0));
    if (step == 30) shoot(stage, 10, 3.2f, 60, p2_vec2(0, -0.5f));
    if (step != 20) return;
    p2_shape_def_t glass = brittle(50, 200);
    p2_shape_id pane = first_shape(stage, find_body(stage, TAG_PANE));
    MUST(stage, p2_shape_set_def(stage->world, pane, &glass));
}
