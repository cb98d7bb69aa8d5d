/* Every joint type, with each of its limit, motor and spring. */
#include "exhibits.h"

enum { LIMIT = P2_JOINT_LIMIT, MOTOR = P2_JOINT_MOTOR, SPRING = P2_JOINT_SPRING };

typedef struct rig_t {
    p2_joint_type_t type;
    uint32_t flags;
    uint64_t tag;
} rig_t;

static const rig_t rigs[] = {
    {P2_JOINT_DISTANCE, 0, TAG_FRAGILE},
    {P2_JOINT_DISTANCE, LIMIT | P2_JOINT_COLLIDE, 0},
    {P2_JOINT_DISTANCE, LIMIT | MOTOR | SPRING, 0},
    {P2_JOINT_REVOLUTE, 0, TAG_REVOLUTE},
    {P2_JOINT_REVOLUTE, LIMIT | MOTOR | SPRING, 0},
    {P2_JOINT_PRISMATIC, 0, 0},
    {P2_JOINT_PRISMATIC, LIMIT | MOTOR | SPRING, 0},
    {P2_JOINT_WELD, 0, 0},
    {P2_JOINT_WELD, SPRING, 0},
    {P2_JOINT_WHEEL, LIMIT | MOTOR | SPRING, TAG_MOTOR_WHEEL},
    {P2_JOINT_TARGET, 0, TAG_DRAGGED},
    {P2_JOINT_TARGET, MOTOR, 0},
    {P2_JOINT_GEAR, 0, 0},
    {P2_JOINT_PULLEY, 0, 0},
};

static p2_body_id add_spinner(stage_t *stage, float x, float y, uint64_t tag) {
    p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x, y);
    if (tag != 0) def.user_data = tag;
    def.velocity = random_vec2(&stage->random, 2);
    def.angular_velocity = random_between(&stage->random, -4, 4);
    return add_kind(stage, &def, NULL, KIND_BOX);
}

/* Body a swings from the world, so that both sides of the joint under test move. */
static void add_rig(stage_t *stage, const rig_t *rig, float x) {
    p2_body_id a = {0};
    if (rig->tag != TAG_DRAGGED) {
        a = add_spinner(stage, x, 3, 0);
        p2_point_t pivot = stage_point(stage, x, 3.3f);
        add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, (p2_body_id){0}, a), pivot, pivot);
    }
    p2_joint_def_t def = joint_between(rig->type, rig->flags, a, add_spinner(stage, x + 1, 2, rig->tag));
    bool is_apart = rig->type == P2_JOINT_DISTANCE || rig->type == P2_JOINT_PULLEY;
    def.lower = is_apart ? 0.8f : -0.2f;
    def.upper = is_apart ? 1.3f : 0.25f;
    def.axis = p2_vec2(0.6f, 0.8f);
    def.ratio = rig->type == P2_JOINT_GEAR ? -2 : 1.5f;
    def.pulley_a = stage_point(stage, x, 6);
    def.pulley_b = stage_point(stage, x + 1, 6);
    def.motor_speed = 2;
    def.max_motor_force = def.max_motor_torque = rig->flags & MOTOR ? 3 : 0;
    def.spring_hertz = 2;
    def.break_force = rig->tag == TAG_FRAGILE ? 2 : 0;
    p2_point_t point_b = stage_point(stage, x + 0.9f, 2.2f);
    add_joint(stage, def, is_apart ? stage_point(stage, x + 0.1f, 2.8f) : point_b, point_b);
}

/* A chain with a heavy end; or, tied at both ends, a loop through the world. */
static void add_links(stage_t *stage, float x, bool is_bridge) {
    enum { LINKS = 7 };
    p2_body_id previous = {0};
    for (int32_t i = 0; i < LINKS; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x + 0.5f + (float)i, 10);
        if (i == LINKS - 1) def.mass = 40;
        p2_body_id link = add_kind(stage, &def, NULL, KIND_CAPSULE);
        p2_point_t anchor = stage_point(stage, x + (float)i, 10);
        add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, previous, link), anchor, anchor);
        previous = link;
    }
    if (!is_bridge) return;
    p2_joint_def_t rope = joint_between(P2_JOINT_DISTANCE, 0, (p2_body_id){0}, previous);
    add_joint(stage, rope, stage_point(stage, x + LINKS, 11), stage_point(stage, x + LINKS, 10));
    drop_kind(stage, x + 3, 11, KIND_TRIANGLE);
}

static void repair(stage_t *stage, p2_joint_id joint) {
    p2_joint_def_t def = p2_joint_def();
    MUST(stage, p2_joint_get_def(stage->world, joint, &def, sizeof def));
    def.flags = SPRING;
    def.break_force = 0;
    MUST(stage, p2_joint_set_def(stage->world, joint, &def));
}

void exhibit_joints(stage_t *stage, int32_t step) {
    p2_world_t *world = stage->world;
    if (step == 0) {
        add_floor(stage, 60);
        for (int32_t i = 0; i < COUNT_OF(rigs); i++) add_rig(stage, &rigs[i], 2 + 4 * (float)i);
        add_links(stage, 8, false);
        add_links(stage, 20, true);
    }
    if (step % 10 == 5) {
        p2_point_t target = stage_point(stage, 43, 2 + (float)step / 20);
        MUST(stage, p2_joint_set_target(world, only_joint(stage, find_body(stage, TAG_DRAGGED)), target));
    }
    if (step == 20)
        MUST(stage, p2_joint_set_motor_speed(world, only_joint(stage, find_body(stage, TAG_MOTOR_WHEEL)), -6));
    if (step == 30) MUST(stage, p2_joint_destroy(world, only_joint(stage, find_body(stage, TAG_REVOLUTE))));
    if (step == 40) repair(stage, only_joint(stage, find_body(stage, TAG_FRAGILE)));
}

/* Knots of many sizes, of which the smallest are lent inertia. */
void exhibit_net(stage_t *stage, int32_t step) {
    enum { SIDE = 10 };
    if (step != 0) return;
    p2_body_id knots[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        int32_t row = i / SIDE;
        float x = 0.5f * (float)(i % SIDE), y = -0.5f * (float)row;
        p2_body_def_t def = body_at(stage, row ? P2_BODY_DYNAMIC : P2_BODY_STATIC, x, y);
        if (row) def.mass = 1, def.velocity = p2_vec2((float)row, 0);
        knots[i] = add_solid(stage, &def, NULL, p2_circle(p2_vec2(0, 0), 0.02f + 0.03f * (float)(i % 7)));
        p2_point_t above = stage_point(stage, x, y + 0.25f), beside = stage_point(stage, x - 0.25f, y);
        if (row) add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, knots[i - SIDE], knots[i]), above, above);
        if (row && i % SIDE)
            add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, knots[i - 1], knots[i]), beside, beside);
    }
}

/* Two rows of blocks on sprung welds, among rigid ones. The heavy end of one row is for the direct solver. */
void exhibit_jelly(stage_t *stage, int32_t step) {
    enum { LENGTH = 9 };
    if (step != 0) return;
    add_floor(stage, 20);
    p2_body_id last = {0};
    for (int32_t i = 0; i < 2 * LENGTH; i++) {
        float x = 0.8f * (float)i + (i < LENGTH ? 0 : 3.0f);
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, x, 0.9f);
        def.velocity = random_vec2(&stage->random, 2);
        if (i == 2 * LENGTH - 1) def.mass = 200;
        p2_body_id block = add_kind(stage, &def, NULL, KIND_BOX);
        p2_joint_def_t weld =
            joint_between(P2_JOINT_WELD, i % 2 ? P2_JOINT_SPRING : 0, i % LENGTH ? last : (p2_body_id){0}, block);
        weld.spring_hertz = 4;
        weld.linear_hertz = 3 * (float)(i % 4);
        weld.linear_damping_ratio = 0.4f * (float)(i % 3);
        add_joint(stage, weld, stage_point(stage, x - 0.4f, 0.9f), stage_point(stage, x - 0.4f, 0.9f));
        last = block;
    }
}
