/* Exhibits of events, and of a game changing the world between steps. */
#include "exhibits.h"

static void build_sensors(stage_t *stage) {
    add_floor(stage, 12);
    p2_shape_def_t sensor = flagged_shape(P2_SHAPE_SENSOR);
    p2_body_def_t zone = body_at(stage, P2_BODY_STATIC, 4, 0.5f);
    zone.user_data = TAG_SENSOR;
    add_solid(stage, &zone, &sensor, p2_box(8, 1));

    p2_body_def_t probe = body_at(stage, P2_BODY_KINEMATIC, 0, 0.6f);
    probe.velocity = p2_vec2(8, 0);
    add_kind(stage, &probe, &sensor, KIND_CIRCLE);

    p2_body_def_t visitor = body_at(stage, P2_BODY_DYNAMIC, 7.5f, 0.5f);
    visitor.user_data = TAG_VISITOR;
    add_shape(stage, add_kind(stage, &visitor, NULL, KIND_BOX), &sensor, p2_circle(p2_vec2(0, 0), 1));
    for (int32_t kind = 0; kind < 5; kind++) drop_kind(stage, 1 + 1.2f * (float)kind, 1.6f, kind);
}

void exhibit_sensors(stage_t *stage, int32_t step) {
    if (step == 0) build_sensors(stage);
    if (step == 20 || step == 25) toggle_body_flags(stage, find_body(stage, TAG_VISITOR), P2_BODY_DISABLED);
    if (step == 45) MUST(stage, p2_shape_destroy(stage->world, first_shape(stage, find_body(stage, TAG_SENSOR))));
}

/* Many events in the same step, from bodies that lie in another order than their ids. */
void exhibit_events(stage_t *stage, int32_t step) {
    enum { BODIES = 13 };
    if (step != 0) return;
    add_floor(stage, 10);
    for (int32_t i = 0; i < BODIES; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 0.69f * (float)(i * 5 % BODIES), 0.8f);
        uint32_t callbacks = (i % 4 == 1 ? P2_SHAPE_FILTER_CALLBACK : 0) | (i % 4 == 2 ? P2_SHAPE_PRE_SOLVE : 0);
        p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS | callbacks);
        shape.restitution = 0.4f;
        shape.group = i % 3 - 1;
        add_kind(stage, &def, &shape, i % 2);
    }
    p2_body_def_t runaway = body_at(stage, P2_BODY_DYNAMIC, 0, 50);
    runaway.position.x = P2_MAX_COORDINATE - 10;
    runaway.velocity = p2_vec2(60, 0);
    add_kind(stage, &runaway, NULL, KIND_CIRCLE);
}

/* Each step replaces one body, so that ids are reused in an irregular order. */
void exhibit_churn(stage_t *stage, int32_t step) {
    enum { SLOTS = 14 };
    if (step == 0) add_floor(stage, 8);
    int32_t slot = random_below(&stage->random, SLOTS);
    p2_body_id old = find_body(stage, TAG_FIRST_CHURNED + (uint64_t)slot);
    if (old.bits != 0) MUST(stage, p2_body_destroy(stage->world, old));
    if (step % 5 == 4) return;

    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 0.5f * (float)slot, 0.6f + (float)(step % 2));
    def.user_data = TAG_FIRST_CHURNED + (uint64_t)slot;
    p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    p2_body_id body = add_kind(stage, &def, &shape, step % SOLID_KIND_COUNT);
    if (step % 3 == 0) add_shape(stage, body, &shape, p2_circle(p2_vec2(0.3f, 0.3f), 0.2f));
    p2_body_id neighbour = find_body(stage, def.user_data + 1);
    if (neighbour.bits != 0)
        add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, neighbour, body), def.position, def.position);
}

static void build_edited(stage_t *stage) {
    static const uint32_t locks[] = {P2_BODY_LOCK_ROTATION, P2_BODY_LOCK_X, P2_BODY_LOCK_Y, P2_BODY_CUSTOM_CENTER};
    p2_body_def_t ledge = body_at(stage, P2_BODY_STATIC, 5, -0.5f);
    ledge.user_data = TAG_LEDGE;
    add_solid(stage, &ledge, NULL, p2_box(20, 1));
    for (int32_t i = 0; i < COUNT_OF(locks); i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 1 + (float)i, 0.6f);
        def.flags = locks[i];
        def.center = p2_vec2(0.1f, -0.1f);
        def.linear_damping = def.angular_damping = 0.3f;
        def.max_speed = 4;
        if (i == 0) def.user_data = TAG_SHIFTER;
        if (i == 3) def.user_data = TAG_PUSHED;
        p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
        add_kind(stage, &def, &shape, i);
    }
}

static void push(stage_t *stage, p2_body_id body, int32_t step) {
    p2_world_t *world = stage->world;
    p2_vec2_t amount = random_vec2(&stage->random, 1);
    p2_point_t point = p2_point_add(p2_body_position(world, body), p2_vec2(0.2f, 0.1f));
    if (step % 2 == 0) MUST(stage, p2_body_apply_force_at(world, body, p2_scale(amount, 20), point));
    if (step % 3 == 0) MUST(stage, p2_body_apply_torque(world, body, amount.x));
    if (step % 7 == 0) MUST(stage, p2_body_apply_impulse_at(world, body, amount, point));
    if (step == 31) MUST(stage, p2_body_set_pose(world, body, stage_point(stage, 2.2f, 1.3f), 7));
    if (step == 33) MUST(stage, p2_world_explode(world, stage_point(stage, 2.5f, 0), 3, 1, NULL));
}

static void change_type(stage_t *stage, p2_body_id body) {
    p2_body_def_t def = p2_body_def();
    MUST(stage, p2_body_get_def(stage->world, body, &def, sizeof def));
    def.type = (def.type + 1) % 3;
    MUST(stage, p2_body_set_def(stage->world, body, &def));
}

static void change_filter(stage_t *stage, p2_shape_id shape) {
    p2_shape_def_t def = p2_shape_def();
    MUST(stage, p2_shape_get_def(stage->world, shape, &def, sizeof def));
    def.mask = ~def.mask;
    def.density += 1;
    MUST(stage, p2_shape_set_def(stage->world, shape, &def));
}

void exhibit_edits(stage_t *stage, int32_t step) {
    if (step == 0) build_edited(stage);
    p2_body_id shifter = find_body(stage, TAG_SHIFTER);
    push(stage, find_body(stage, TAG_PUSHED), step);
    if (step % 8 == 7) change_type(stage, shifter);
    if (step == 26 || step == 28) change_filter(stage, first_shape(stage, shifter));
    if (step == 38) {
        p2_geometry_t plank = p2_box(1.5f, 0.4f);
        MUST(stage, p2_shape_set_geometry(stage->world, first_shape(stage, shifter), &plank));
    }
    if (step == 52) {
        p2_body_id pushed = find_body(stage, TAG_PUSHED);
        p2_shape_id part = add_shape(stage, shifter, NULL, p2_box(0.3f, 0.2f));
        MUST(stage, p2_shape_set_body(stage->world, part, pushed));
    }
    if (step == 44)
        MUST(stage, p2_body_set_pose(stage->world, find_body(stage, TAG_LEDGE), stage_point(stage, 5, -0.6f), 0.05f));
}
