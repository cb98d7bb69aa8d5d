/* Just enough of a thing for the methods that serve great numbers to take over. */
#include "exhibits.h"

static void add_loaded_deck(stage_t *stage) {
    add_floor(stage, 14);
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 6, 0.5f);
    add_solid(stage, &def, NULL, p2_box(13, 1));
    for (int32_t i = 0; i < 20; i++) {
        def = body_at(stage, P2_BODY_DYNAMIC, 0.6f * (float)i, 1.25f);
        add_solid(stage, &def, NULL, p2_box(0.5f, 0.5f));
    }
}

static void add_spoked_wheel(stage_t *stage) {
    enum { SPOKES = 18 };
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 30, 10);
    p2_point_t center = def.position;
    p2_body_id hub = add_solid(stage, &def, NULL, p2_circle(p2_vec2(0, 0), 1));
    add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, (p2_body_id){0}, hub), center, center);
    for (int32_t i = 0; i < SPOKES; i++) {
        p2_vec2_t out = p2_rotate(p2_rot(2 * P2_PI * (float)i / SPOKES), p2_vec2(4, 0));
        def = body_at(stage, P2_BODY_DYNAMIC, 30 + out.x, 10 + out.y);
        def.velocity = p2_vec2(-out.y, out.x);
        p2_body_id weight = add_solid(stage, &def, NULL, p2_circle(p2_vec2(0, 0), 0.2f));
        add_joint(stage, joint_between(P2_JOINT_DISTANCE, 0, hub, weight), center, def.position);
    }
}

/* Split masses, and a body that is built and broken while it flies. */
void exhibit_hubs(stage_t *stage, int32_t step) {
    if (step == 0) {
        add_loaded_deck(stage);
        add_spoked_wheel(stage);
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 60, 10);
        def.user_data = TAG_SHIP, def.angular_velocity = 1;
        add_body(stage, &def);
    }
    p2_body_id ship = find_body(stage, TAG_SHIP);
    for (int32_t i = 0; i < (step ? 1 : 36); i++)
        add_shape(stage, ship, NULL, p2_circle(random_vec2(&stage->random, 5), 0.5f));
    p2_shape_id oldest = first_shape(stage, ship);
    if (step % 2) MUST(stage, p2_shape_destroy(stage->world, oldest));
}

/* A fast flock flies through sparks, which rule each other out. */
void exhibit_cohorts(stage_t *stage, int32_t step) {
    enum { EACH = 150, ROWS = 15 };
    p2_shape_def_t spark = p2_shape_def();
    spark.group = -1;
    for (int32_t i = 0; step == 0 && i < EACH; i++) {
        int32_t column = i / ROWS;
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 2 * (float)column, 2 * (float)(i % ROWS));
        def.velocity = p2_add(p2_vec2(150, 0), random_vec2(&stage->random, 5));
        add_solid(stage, &def, NULL, p2_circle(p2_vec2(0, 0), 0.2f));
        def = body_at(stage, P2_BODY_DYNAMIC, 26, 0.2f * (float)i);
        add_solid(stage, &def, &spark, p2_circle(p2_vec2(0, 0), 0.15f));
    }
}
