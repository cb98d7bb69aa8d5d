/* Exhibits of bodies in contact. */
#include "exhibits.h"

void exhibit_pairs(stage_t *stage, int32_t step) {
    if (step != 0) return;
    add_floor(stage, 76);
    float x = 1;
    for (int32_t lower = 0; lower < KIND_COUNT; lower++) {
        for (int32_t upper = lower; upper < KIND_COUNT; upper++) {
            drop_kind(stage, x, 0.55f, lower);
            drop_kind(stage, x + 0.1f, 1.6f, upper);
            x += 2;
        }
    }
}

static void build_sleepers(stage_t *stage) {
    add_floor(stage, 14);
    for (int32_t stack = 0; stack < 3; stack++) {
        for (int32_t level = 0; level < 3; level++) {
            p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 1 + 3 * (float)stack, 0.35f + 0.7f * (float)level);
            def.flags = P2_BODY_SLEEP_EVENTS;
            if (level == 0 && stack == 0) def.user_data = TAG_STACK_BASE;
            add_kind(stage, &def, NULL, KIND_BOX);
        }
    }
    p2_body_def_t napper = body_at(stage, P2_BODY_DYNAMIC, 12, 3);
    napper.user_data = TAG_NAPPER;
    napper.flags = P2_BODY_SLEEP_EVENTS;
    add_kind(stage, &napper, NULL, KIND_CAPSULE);

    p2_body_def_t paddle = body_at(stage, P2_BODY_KINEMATIC, 8.5f, 1);
    paddle.user_data = TAG_PADDLE;
    add_solid(stage, &paddle, NULL, p2_box(0.2f, 1));
}

/* Each stack falls asleep, and is then woken another way. */
void exhibit_sleep(stage_t *stage, int32_t step) {
    p2_world_t *world = stage->world;
    if (step == 0) build_sleepers(stage);
    if (step == 5 || step == 50) MUST(stage, p2_body_set_awake(world, find_body(stage, TAG_NAPPER), step == 50));
    if (step == 35) drop_kind(stage, 4.1f, 3, KIND_CIRCLE);
    if (step == 42)
        MUST(stage, p2_body_set_target(world, find_body(stage, TAG_PADDLE), stage_point(stage, 7, 1), 0.3f, 0.2f));
    if (step == 46) MUST(stage, p2_body_destroy(world, find_body(stage, TAG_STACK_BASE)));
}

static void build_range(stage_t *stage) {
    static const p2_vec2_t walls[] = {{0, 0}, {20, 0}, {20, 10}, {0, 10}};
    p2_body_def_t room = body_at(stage, P2_BODY_STATIC, 0, 0);
    p2_body_id body = add_body(stage, &room);
    for (int32_t i = 0; i < COUNT_OF(walls); i++)
        add_shape(stage, body, NULL, p2_segment(walls[i], walls[(i + 1) % COUNT_OF(walls)]));
    for (int32_t i = 0; i < 3; i++) {
        p2_body_def_t plank = body_at(stage, P2_BODY_DYNAMIC, 10 + 2 * (float)i, 3);
        add_solid(stage, &plank, NULL, p2_box(0.1f, 6));
    }
}

void exhibit_fast(stage_t *stage, int32_t step) {
    if (step == 0) build_range(stage);
    if (step % 4 != 0 || step >= 4 * KIND_COUNT) return;
    p2_body_def_t shot = body_at(stage, P2_BODY_DYNAMIC, 2, 4);
    shot.flags = step % 8 == 0 ? P2_BODY_BULLET : 0;
    shot.velocity = p2_add(p2_vec2(150, 0), random_vec2(&stage->random, 60));
    shot.angular_velocity = random_between(&stage->random, -80, 80);
    p2_shape_def_t material = flagged_shape(P2_SHAPE_HIT_EVENTS);
    material.restitution = 0.5f;
    add_kind(stage, &shot, &material, step / 4);
}

/* Shots rattle among plates and sensors, some of them moving, while a press crushes a crate against the floor. */
void exhibit_ricochets(stage_t *stage, int32_t step) {
    if (step != 0) return;
    build_range(stage);
    for (int32_t i = 0; i < 36; i++) {
        p2_body_def_t def = body_at(stage, i % 3 ? P2_BODY_STATIC : P2_BODY_KINEMATIC, 1 + (float)(i % 9),
                                    1.5f + 1.5f * (float)(i - i % 9) / 9);
        def.angle = random_between(&stage->random, 0, 3);
        def.angular_velocity = i % 3 ? 0 : 4;
        p2_shape_def_t shape = flagged_shape(i % 4 ? P2_SHAPE_SENSOR : 0);
        add_solid(stage, &def, &shape, p2_box(0.8f, 0.04f));
    }
    for (int32_t i = 0; i < 24; i++) {
        p2_body_def_t shot = body_at(stage, P2_BODY_DYNAMIC, 0.5f + 0.4f * (float)i, 0.8f);
        shot.flags = i % 2 ? P2_BODY_BULLET : 0;
        shot.velocity = random_vec2(&stage->random, 200);
        p2_shape_def_t material = flagged_shape(P2_SHAPE_HIT_EVENTS);
        material.restitution = 0.9f;
        add_solid(stage, &shot, &material, i % 3 ? p2_circle(p2_vec2(0, 0), 0.06f) : p2_box(0.2f, 0.1f));
    }
    p2_body_def_t press = body_at(stage, P2_BODY_KINEMATIC, 12, 1.5f);
    press.velocity.y = -3;
    add_solid(stage, &press, NULL, p2_box(3, 1));
    drop_kind(stage, 12, 0.5f, KIND_BOX);
}

void exhibit_bounces(stage_t *stage, int32_t step) {
    if (step != 0) return;
    add_floor(stage, 30);
    p2_body_def_t belt = body_at(stage, P2_BODY_STATIC, 4, 0.1f);
    p2_shape_def_t rubber = p2_shape_def();
    rubber.surface_speed = 1.5f;
    add_solid(stage, &belt, &rubber, p2_box(8, 0.2f));
    for (int32_t i = 0; i < 11; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 1 + 1.5f * (float)i, 1.2f);
        def.velocity = p2_vec2(random_between(&stage->random, 0, 2), -3);
        p2_shape_def_t material = flagged_shape(P2_SHAPE_HIT_EVENTS);
        material.restitution = (float)i / 10;
        material.friction = random_between(&stage->random, 0, 1);
        material.rolling_resistance = i % 2 == 0 ? 0.2f : 0;
        add_kind(stage, &def, &material, i % 3);
    }
}

void exhibit_heavy(stage_t *stage, int32_t step) {
    if (step != 0) return;
    add_floor(stage, 8);
    for (int32_t stack = 0; stack < 2; stack++) {
        for (int32_t level = 0; level < 3; level++) {
            p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 2 + 3 * (float)stack, 0.35f + 0.71f * (float)level);
            def.flags = P2_BODY_NO_SLEEP;
            if (level == 2) def.mass = stack == 0 ? 50 : 500;
            add_kind(stage, &def, NULL, KIND_BOX);
        }
    }
}

/* Numbers that flush-to-zero would change, both passed in and reached by decay. */
void exhibit_denormals(stage_t *stage, int32_t step) {
    static const p2_vec2_t velocities[] = {{1e-40f, -3e-39f}, {2e-38f, 1e-30f}, {1e-20f, 1e-22f}, {1, -1}};
    if (step == 1) {
        p2_body_id body = find_body(stage, TAG_FIRST_CHURNED);
        MUST(stage, p2_body_apply_impulse_at(stage->world, body, velocities[0], p2_point(0.5, 1e-310)));
        MUST(stage, p2_body_apply_force(stage->world, body, velocities[0]));
        MUST(stage, p2_body_apply_torque(stage->world, body, 1e-41f));
    }
    for (int32_t i = 0; step == 0 && i < 2 * COUNT_OF(velocities); i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 0, 2 * (float)i);
        def.user_data = TAG_FIRST_CHURNED + (uint64_t)i;
        def.flags = P2_BODY_NO_SLEEP;
        def.gravity_scale = i == 1 ? 1e-39f : 0;
        def.angle = 1e-39f;
        def.velocity = velocities[i / 2];
        def.angular_velocity = velocities[i / 2].x;
        def.linear_damping = def.angular_damping = i % 2 == 0 ? 0 : 400;
        add_solid(stage, &def, NULL, p2_circle(velocities[0], 0.4f));
    }
}

/* Enough bodies, contacts and joints that every phase of a step is shared among threads. */
void exhibit_crowd(stage_t *stage, int32_t step) {
    enum { COLUMNS = 100, ROWS = 32 };
    if (step == 4) MUST(stage, p2_world_explode(stage->world, stage_point(stage, 35, 10), 12, 25, NULL));
    if (step != 0) return;
    add_floor(stage, 75);
    p2_body_id previous = {0};
    for (int32_t i = 0; i < COLUMNS * ROWS; i++) {
        int32_t column = i % COLUMNS;
        int32_t row = i / COLUMNS;
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 0.72f * (float)column, 0.36f + 0.7f * (float)row);
        def.velocity = random_vec2(&stage->random, 1);
        p2_shape_def_t shape = flagged_shape(i % 5 == 0 ? P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS : 0);
        shape.restitution = i % 7 == 0 ? 0.5f : 0;
        p2_body_id body = add_kind(stage, &def, &shape, i % 11 == 0 ? i % SOLID_KIND_COUNT : i % 3);
        if (row % 4 == 3 && column > 0)
            add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, previous, body), def.position, def.position);
        previous = body;
    }
}
