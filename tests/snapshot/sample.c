#include "sample.h"

void sample_settings(p2_world_def_t *def) {
    def->gravity = p2_vec2(0, -SAMPLE_GRAVITY);
    def->length_unit = 2;
    def->substeps = 5;
    def->integrator = P2_INTEGRATOR_VERLET;
    def->max_speed = 321;
    def->allowed_penetration = 0.003f;
    def->correction_rate = 0.4f;
    def->max_correction_speed = 2.5f;
    def->bounce_threshold = 0.7f;
    def->hit_threshold = 1.5f;
    def->sleep_speed = 0.06f;
    def->sleep_time = 0.3f;
    def->friction_rule = P2_MIX_AVERAGE;
    def->restitution_rule = P2_MIX_MIN;
    def->fixed_step = SAMPLE_STEP;
    def->max_steps = 9;
    def->max_pairs = 54321;
}

p2_character_def_t sample_character(void) {
    return (p2_character_def_t){sizeof(p2_character_def_t), 0.75f, {0, 1}, 0.25f, 0.125f, 0.02f, 77, .mass = 0};
}

p2_body_def_t sample_body(int32_t index) {
    static const uint32_t flags[SAMPLE_STILL_COUNT] = {P2_BODY_BULLET | P2_BODY_CUSTOM_CENTER,
                                                       P2_BODY_LOCK_ROTATION,
                                                       P2_BODY_LOCK_X,
                                                       P2_BODY_LOCK_Y,
                                                       P2_BODY_NO_SLEEP | P2_BODY_SLEEP_EVENTS,
                                                       0,
                                                       P2_BODY_DISABLED,
                                                       0};
    float n = (float)index;
    p2_body_def_t def = p2_body_def();
    def.type = index == P2_GEOMETRY_TILES   ? P2_BODY_STATIC
               : index == P2_GEOMETRY_CHAIN ? P2_BODY_KINEMATIC
                                            : P2_BODY_DYNAMIC;
    def.flags = flags[index];
    def.user_data = SAMPLE_STILL + (uint64_t)index;
    def.position = p2_point(1e7 + 10.125 * index, -5e6 - 0.001);
    def.angle = index == P2_GEOMETRY_TILES ? 0 : 2.5f * n - 1;
    if (def.type != P2_BODY_STATIC && !(def.flags & P2_BODY_DISABLED)) {
        def.velocity = p2_vec2(def.flags & P2_BODY_LOCK_X ? 0 : 1 + n, def.flags & P2_BODY_LOCK_Y ? 0 : -2);
        def.angular_velocity = def.flags & P2_BODY_LOCK_ROTATION ? 0 : 0.5f - n;
    }
    def.linear_damping = 0.1f + n;
    def.angular_damping = 0.2f + n;
    def.gravity_scale = n - 2;
    def.max_speed = 50 + n;
    def.mass = index % 2 == 0 ? 0 : 3 + n;
    def.inertia = index % 3 == 0 ? 4 + n : 0;
    if (def.flags & P2_BODY_CUSTOM_CENTER) def.center = p2_vec2(0.25f, -0.5f);
    return def;
}

/* The user data is the body's id, which shows that ids keep their meaning. */
p2_shape_def_t sample_material(int32_t index, p2_body_id body) {
    float n = (float)index;
    p2_shape_def_t def = p2_shape_def();
    def.flags = index < 5 ? 1U << index : 0;
    def.user_data = body.bits;
    def.category = 0x8000000000000000U >> index;
    def.mask = UINT64_MAX - (uint64_t)index;
    def.group = index - 4;
    def.density = 1.5f + n;
    def.friction = 0.1f * n;
    def.restitution = 0.125f * n;
    def.rolling_resistance = 0.01f * n;
    def.surface_speed = 3 - n;
    if (index == P2_GEOMETRY_SEGMENT) def.one_way = p2_vec2(-1, 0);
    return def;
}

p2_geometry_t sample_geometry(int32_t index) {
    static const p2_vec2_t points[] = {{-2, -2}, {2, -2}, {3, 1}, {0, 3}, {-1.5f, 1}, {-0.5f, 0}, {0, 1}, {0.5f, 0}};
    static const int32_t hole_starts[] = {5};
    static const uint16_t cells[] = {1, SAMPLE_SLOPE_KIND, 0, 0, 0, 3};
    p2_geometry_t geometries[] = {p2_circle(p2_vec2(0.1f, 0.2f), 0.3f),
                                  p2_box(1.5f, 0.5f),
                                  p2_capsule(p2_vec2(-1, 0), p2_vec2(1, 0.5f), 0.4f),
                                  p2_segment(p2_vec2(0, -1), p2_vec2(0.25f, 1)),
                                  p2_polygon(points, 5),
                                  p2_chain(points, 4, P2_CHAIN_LOOP | P2_CHAIN_ONE_SIDED),
                                  p2_outline(points, COUNT_OF(points)),
                                  p2_tiles(3, 2, 1, 3, cells)};
    geometries[P2_GEOMETRY_BOX].center = p2_vec2(0.5f, -0.25f);
    geometries[P2_GEOMETRY_BOX].angle = 0.6f;
    geometries[P2_GEOMETRY_BOX].radius = geometries[P2_GEOMETRY_POLYGON].radius = 0.05f;
    geometries[P2_GEOMETRY_OUTLINE].hole_starts = hole_starts;
    geometries[P2_GEOMETRY_OUTLINE].hole_count = 1;
    geometries[P2_GEOMETRY_TILES].size.y = 2;
    geometries[P2_GEOMETRY_TILES].a = p2_vec2(-1, 0);
    return geometries[index];
}

p2_joint_def_t sample_joint(int32_t index, const p2_body_id still[SAMPLE_STILL_COUNT]) {
    enum { ALL = P2_JOINT_LIMIT | P2_JOINT_MOTOR | P2_JOINT_SPRING };
    static const uint32_t flags[] = {
        ALL, ALL | P2_JOINT_COLLIDE, ALL, P2_JOINT_SPRING, ALL, P2_JOINT_MOTOR, P2_JOINT_BROKEN, 0};
    float n = (float)index;
    p2_joint_def_t def = joint_between((p2_joint_type_t)index, flags[index], still[(index + 1) % 5], still[index % 5]);
    def.user_data = 0xFEDCBA9876543210U + (uint64_t)index;
    if (def.type == P2_JOINT_TARGET) {
        def.body_a.bits = 0;
        def.target = p2_point(1e7 + 0.001, -5e6 + 0.002);
    } else def.anchor_a = p2_vec2(0.1f, n);
    if (def.type == P2_JOINT_PULLEY) {
        def.pulley_a = p2_point(1e7 + 0.003, -5e6 + 10);
        def.pulley_b = p2_point(1e7 + 0.004, -5e6 + 11);
    }
    def.anchor_b = p2_vec2(-n, 0.2f);
    def.axis = p2_vec2(0, -1);
    def.reference_angle = 0.3f * n;
    def.length = 9 + n;
    def.ratio = 1.25f + n;
    def.lower = 0.5f + n;
    def.upper = 20 + n;
    def.motor_speed = 3 - n;
    def.max_motor_force = 30 + n;
    def.max_motor_torque = 40 + n;
    def.spring_hertz = 2 + n;
    def.spring_damping_ratio = 0.1f * n;
    def.spring_target = 0.75f * n;
    def.break_force = 1e9f;
    def.break_torque = 2e9f;
    return def;
}

static p2_body_id add_living(stage_t *stage, uint64_t name, p2_body_type_t type, float y, uint32_t shape_flags) {
    p2_body_def_t def = body_at(stage, type, 3 * (float)(name == SAMPLE_SENSOR ? SAMPLE_RESTER : name), y);
    def.user_data = name;
    def.mass = def.inertia = SAMPLE_MASS;
    def.flags = name == SAMPLE_SLEEPER ? P2_BODY_SLEEP_EVENTS : P2_BODY_NO_SLEEP;
    if (name == SAMPLE_PUSHED) def.gravity_scale = 0;
    p2_shape_def_t shape = flagged_shape(shape_flags);
    return add_solid(stage, &def, &shape, p2_box(1, 1));
}

static void hang(stage_t *stage, uint64_t name, float break_force) {
    p2_body_id body = add_living(stage, name, P2_BODY_DYNAMIC, 2, 0);
    p2_joint_def_t def = joint_between(P2_JOINT_REVOLUTE, 0, (p2_body_id){0}, body);
    def.break_force = break_force;
    p2_point_t anchor = p2_point(3.0 * (double)name, 3);
    add_joint(stage, def, anchor, anchor);
}

static void add_living_part(stage_t *stage) {
    p2_body_id doomed = add_living(stage, 0, P2_BODY_DYNAMIC, 0.5f, P2_SHAPE_CONTACT_EVENTS);
    p2_body_def_t def = body_at(stage, P2_BODY_STATIC, 0, -0.5f);
    def.user_data = SAMPLE_FLOOR;
    p2_shape_def_t material = p2_shape_def();
    material.user_data = doomed.bits;
    p2_body_id floor = add_solid(stage, &def, &material, p2_box(100, 1));
    material.one_way = p2_vec2(0, 1);
    add_shape(stage, floor, &material,
              p2_segment(p2_vec2(3 * SAMPLE_DROPPER - 1, 3.5f), p2_vec2(3 * SAMPLE_DROPPER + 1, 3.5f)));

    add_living(stage, SAMPLE_SLEEPER, P2_BODY_DYNAMIC, 0.5f, 0);
    add_living(stage, SAMPLE_RESTER, P2_BODY_DYNAMIC, 0.5f, P2_SHAPE_CONTACT_EVENTS);
    add_living(stage, SAMPLE_SENSOR, P2_BODY_STATIC, 1, P2_SHAPE_SENSOR);
    add_living(stage, SAMPLE_DROPPER, P2_BODY_DYNAMIC, 3.5f, 0);
    add_living(stage, SAMPLE_PUSHED, P2_BODY_DYNAMIC, 5, 0);
    add_living(stage, SAMPLE_MOVER, P2_BODY_KINEMATIC, 5, 0);
    hang(stage, SAMPLE_HANGER, 0);
    hang(stage, SAMPLE_FALLEN, 1);

    p2_body_id walker = add_living(stage, SAMPLE_WALKER, P2_BODY_KINEMATIC, 0.55f, 0);
    p2_character_def_t character = sample_character();
    assert_ok(p2_character_set_def(stage->world, walker, &character));
    assert_ok(p2_character_set_velocity(stage->world, walker, p2_vec2(SAMPLE_WALKING_SPEED, -1)));
}

static void add_still_part(stage_t *stage) {
    static const p2_vec2_t slope[] = {{0, 0}, {1, 0}, {1, 2}};
    p2_body_id still[SAMPLE_STILL_COUNT];
    p2_shape_id shape = {0};
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_body_def_t def = sample_body(i);
        still[i] = add_body(stage, &def);
        p2_shape_def_t material = sample_material(i, still[i]);
        shape = add_shape(stage, still[i], &material, sample_geometry(i));
    }
    p2_geometry_t piece = p2_polygon(slope, COUNT_OF(slope));
    p2_shape_def_t one_way = p2_shape_def();
    one_way.one_way = p2_vec2(0, 1);
    assert_ok(p2_tiles_set_kind(stage->world, shape, SAMPLE_SLOPE_KIND, &one_way, &piece));
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_joint_def_t def = sample_joint(i, still);
        assert_ok(p2_joint_create(stage->world, &def, NULL));
    }
}

host_t *sample_begin(uint32_t world_flags) {
    p2_world_def_t def = p2_world_def();
    sample_settings(&def);
    def.flags = world_flags;
    host_t *host = host_open(&def);
    add_living_part(&host->stage);
    return host;
}

void run_sample(const stage_t *stage, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) assert_ok(p2_world_step(stage->world, SAMPLE_STEP));
}

void sample_finish(stage_t *stage) {
    p2_world_t *world = stage->world;
    assert_ok(p2_world_advance(world, SAMPLE_STEP + SAMPLE_TIME_LEFT_OVER, NULL));

    assert_ok(p2_body_destroy(world, find_body(stage, 0)));
    assert_ok(p2_body_drop_through(world, find_body(stage, SAMPLE_DROPPER)));
    assert_ok(p2_body_apply_force(world, find_body(stage, SAMPLE_PUSHED), p2_vec2(SAMPLE_FORCE, 0)));
    assert_ok(p2_body_apply_torque(world, find_body(stage, SAMPLE_PUSHED), -SAMPLE_FORCE));
    assert_ok(p2_body_set_target(world, find_body(stage, SAMPLE_MOVER), p2_point(31, 7), 1, 0.25f));
    add_still_part(stage);
}

host_t *sample_build(void) {
    host_t *host = sample_begin(P2_WORLD_NO_EXTRA_SUBSTEPS);
    run_sample(&host->stage, SAMPLE_STEPS - 1);
    sample_finish(&host->stage);
    return host;
}
