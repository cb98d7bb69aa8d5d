/* Each field of each struct that goes in is checked, by every call that takes the struct. */
#include "refusal.h"

#include <string.h>

typedef enum { FLOAT, DOUBLE, INTEGER } field_type_t;

/* A field, and a value on each side of its range. NO_VALUE marks a side that is open. */
typedef struct field_t {
    const char *name;
    size_t offset;
    field_type_t type;
    double too_low;
    double too_high;
} field_t;

#define TYPE_OF(value) _Generic(value, float : FLOAT, double : DOUBLE, default : INTEGER)
#define FIELD(type, name, low, high)                                                                                   \
    { #name, offsetof(type, name), TYPE_OF(((type){0}).name), low, high }
#define WORLD(name, low, high) FIELD(p2_world_def_t, name, low, high)
#define BODY(name, low, high) FIELD(p2_body_def_t, name, low, high)
#define SHAPE(name, low, high) FIELD(p2_shape_def_t, name, low, high)
#define JOINT(name, low, high) FIELD(p2_joint_def_t, name, low, high)
#define GEOMETRY(name, low, high) FIELD(p2_geometry_t, name, low, high)

enum { UNKNOWN_FLAG = 1 << 20 };

/* Makes each call that takes the def, expecting the refusal. */
typedef void submit_fn(p2_world_t *world, const void *def, refusal_t expected);

typedef union any_def_t {
    p2_world_def_t world;
    p2_body_def_t body;
    p2_shape_def_t shape;
    p2_joint_def_t joint;
    p2_geometry_t geometry;
} any_def_t;

static any_def_t spoil(any_def_t def, const field_t *field, double value) {
    char *at = (char *)&def + field->offset;
    if (field->type == FLOAT) memcpy(at, &(float){(float)value}, sizeof(float));
    if (field->type == DOUBLE) memcpy(at, &value, sizeof value);
    if (field->type == INTEGER) memcpy(at, &(int32_t){(int32_t)value}, sizeof(int32_t));
    return def;
}

static void try_fields(p2_world_t *world, any_def_t good, submit_fn *submit, const field_t *fields, int count) {
    for (const field_t *field = fields; field < fields + count; field++) {
        char name[64] = {0};
        memcpy(name, field->name, strcspn(field->name, "."));
        const double values[] = {field->too_low, field->too_high, NAN, INFINITY, -INFINITY};
        for (int i = 0; i < (field->type == INTEGER ? 2 : COUNT_OF(values)); i++) {
            if (values[i] == NO_VALUE) continue;
            any_def_t bad = spoil(good, field, values[i]);
            submit(world, &bad, (refusal_t){i < 2 ? P2_ERROR_OUT_OF_RANGE : P2_ERROR_NOT_FINITE, name, values[i]});
        }
    }
    any_def_t unsized = good;
    unsized.body.struct_size = 0;
    submit(world, &unsized, (refusal_t){P2_ERROR_STRUCT_SIZE, "_init", 0});
}

static p2_body_id first_body(const p2_world_t *world) {
    p2_body_id body;
    int32_t count = 0;
    assert_ok(p2_world_bodies(world, &body, 1, &count));
    return body;
}

#define assert_refused_as(world, call, expected)                                                                       \
    assert_refused(world, call, (expected).status, (expected).field, (expected).value)

static void submit_world(p2_world_t *world, const void *def, refusal_t expected) {
    assert_refused_as(world, p2_world_set_def(world, def), expected);
    p2_world_t *created = world;
    if (expected.status == P2_ERROR_STRUCT_SIZE) return; /* Its callback cannot be read, so it would print. */
    assert_refused_as(world, p2_world_create(def, &created), expected);
    assert_null(created);
}

static void world_defs_are_checked(p2_world_t *world) {
    static const field_t fields[] = {
        WORLD(flags, NO_VALUE, UNKNOWN_FLAG),
        WORLD(gravity.y, NO_VALUE, NO_VALUE),
        WORLD(length_unit, 0.0009, 10001),
        WORLD(substeps, 0, P2_MAX_SUBSTEPS + 1),
        WORLD(integrator, NO_VALUE, 2),
        WORLD(broadphase, NO_VALUE, 2),
        WORLD(simd, NO_VALUE, 7),
        WORLD(thread_count, 0, P2_MAX_THREADS + 1),
        WORLD(cell_size, -1, NO_VALUE),
        WORLD(max_speed, -1, 100100),
        WORLD(allowed_penetration, -0.5, NO_VALUE),
        WORLD(correction_rate, -0.5, 1.01),
        WORLD(max_correction_speed, -1, NO_VALUE),
        WORLD(bounce_threshold, -1, NO_VALUE),
        WORLD(hit_threshold, -1, NO_VALUE),
        WORLD(sleep_speed, -1, NO_VALUE),
        WORLD(sleep_time, -1, NO_VALUE),
        WORLD(friction_rule, NO_VALUE, 5),
        WORLD(restitution_rule, NO_VALUE, 5),
        WORLD(fixed_step, 0, 1.01),
        WORLD(max_steps, 0, 1001),
        WORLD(max_pairs, -1, 30000001),
    };
    try_fields(world, (any_def_t){.world = world_def_of(world)}, submit_world, fields, COUNT_OF(fields));
}

static void *start_no_task(void *context, p2_task_fn *task, void *argument) {
    (void)task;
    (void)argument;
    return context;
}

static void world_settings_that_cannot_work_are_refused(p2_world_t *world) {
    p2_world_def_t def = world_def_of(world);
    def.simd = p2_simd_is_supported(P2_SIMD_NEON) ? P2_SIMD_SSE2 : P2_SIMD_NEON;
    submit_world(world, &def, (refusal_t){P2_ERROR_UNSUPPORTED, "simd", def.simd});
    def = world_def_of(world);
    def.start_task = start_no_task;
    submit_world(world, &def, (refusal_t){P2_ERROR_NULL, "finish_task", NO_VALUE});
    def = world_def_of(world);
    def.length_unit = 2;
    assert_refused(world, p2_world_set_def(world, &def), P2_ERROR_OUT_OF_RANGE, "length_unit", 2);
}

static void submit_body(p2_world_t *world, const void *def, refusal_t expected) {
    assert_refused_as(world, p2_body_create(world, def, NULL), expected);
    assert_refused_as(world, p2_body_set_def(world, first_body(world), def), expected);
}

static void body_defs_are_checked(p2_world_t *world) {
    static const field_t fields[] = {
        BODY(type, NO_VALUE, 3),
        BODY(flags, NO_VALUE, UNKNOWN_FLAG),
        BODY(angle, -1.1e7, 1.1e7),
        BODY(position.x, -1.61e7, 1.61e7),
        BODY(position.y, -1.61e7, 1.61e7),
        BODY(velocity.x, -100100, 100100),
        BODY(velocity.y, -100100, 100100),
        BODY(angular_velocity, -10010, 10010),
        BODY(linear_damping, -1, 1.1e6),
        BODY(angular_damping, -1, 1.1e6),
        BODY(gravity_scale, -1.1e6, 1.1e6),
        BODY(max_speed, -1, 100100),
        BODY(mass, -1, 1.1e15),
        BODY(inertia, -1, NO_VALUE),
        BODY(center.y, -100100, 100100),
    };
    p2_body_def_t good = body_def_of(world, add_crate(world, 0, 0));
    good.flags = P2_BODY_CUSTOM_CENTER;
    try_fields(world, (any_def_t){.body = good}, submit_body, fields, COUNT_OF(fields));
}

static void values_at_the_limits_are_accepted(p2_world_t *world) {
    EDIT_WORLD(world, edited.max_speed = P2_MAX_SPEED, edited.substeps = P2_MAX_SUBSTEPS, edited.correction_rate = 1);
    p2_body_id body = add_ball(world, P2_MAX_COORDINATE, -P2_MAX_COORDINATE, P2_MIN_EXTENT);
    add_shape(world, body, p2_circle(p2_vec2(0, 0), P2_MAX_EXTENT));
    EDIT_BODY(world, body, edited.angle = P2_MAX_ANGLE, edited.velocity = p2_vec2(-P2_MAX_SPEED, P2_MAX_SPEED),
              edited.angular_velocity = -P2_MAX_SPIN, edited.mass = P2_MAX_MASS);
    assert_ok(p2_world_step(world, P2_MIN_STEP));
    assert_ok(p2_world_step(world, P2_MAX_STEP));
    assert_int_equal(p2_world_event_count(world), 0);
    assert_percent(p2_length(p2_body_velocity(world, body)), P2_MAX_SPEED, 0.1);
}

static void submit_shape(p2_world_t *world, const void *def, refusal_t expected) {
    p2_geometry_t box = p2_box(1, 1);
    assert_refused_as(world, p2_shape_create(world, first_body(world), def, &box, NULL), expected);
    assert_refused_as(world, p2_shape_set_def(world, shape_of(world, first_body(world)), def), expected);
}

static void shape_defs_are_checked(p2_world_t *world) {
    static const field_t fields[] = {
        SHAPE(flags, NO_VALUE, UNKNOWN_FLAG),   SHAPE(density, -1, 1.1e15),
        SHAPE(friction, -0.1, 1.1e6),           SHAPE(restitution, -0.1, 10.1),
        SHAPE(rolling_resistance, -0.1, 1.1e6), SHAPE(surface_speed, -100100, 100100),
        SHAPE(one_way.y, NO_VALUE, NO_VALUE),   SHAPE(break_impulse, -1, NO_VALUE),
        SHAPE(force_threshold, -1, NO_VALUE),
    };
    add_crate(world, 0, 0);
    try_fields(world, (any_def_t){.shape = p2_shape_def()}, submit_shape, fields, COUNT_OF(fields));
}

static void submit_geometry(p2_world_t *world, const void *geometry, refusal_t expected) {
    p2_transform_t here = p2_transform(ORIGIN, 0);
    p2_hit_t hit;
    assert_refused_as(world, p2_shape_create(world, first_body(world), NULL, geometry, NULL), expected);
    assert_refused_as(world, p2_shape_set_geometry(world, shape_of(world, first_body(world)), geometry), expected);
    assert_refused_as(world, p2_world_cast_shape(world, geometry, here, p2_vec2(1, 0), NULL, &hit, sizeof hit),
                      expected);
    assert_refused_as(world, p2_body_carve(world, first_body(world), geometry, here, NULL, 0, &(int32_t){0}), expected);
    assert_status(p2_geometry_check(geometry, NULL, 0), expected.status);
}

static void geometry_is_checked(p2_world_t *world) {
    static const field_t circle[] = {GEOMETRY(type, NO_VALUE, 8), GEOMETRY(radius, 9e-5, 100100),
                                     GEOMETRY(center.x, -100100, 100100)};
    static const field_t box[] = {GEOMETRY(size.x, -1, 300000), GEOMETRY(size.y, 0, 300000),
                                  GEOMETRY(radius, -1, 100100), GEOMETRY(angle, -1.1e7, 1.1e7)};
    static const field_t capsule[] = {GEOMETRY(a.x, -100100, 100100), GEOMETRY(b.y, -100100, 100100),
                                      GEOMETRY(radius, -1, 100100)};
    add_crate(world, 0, 0);
    try_fields(world, (any_def_t){.geometry = p2_circle(p2_vec2(0, 0), 1)}, submit_geometry, circle, COUNT_OF(circle));
    try_fields(world, (any_def_t){.geometry = p2_box(1, 1)}, submit_geometry, box, COUNT_OF(box));
    try_fields(world, (any_def_t){.geometry = p2_capsule(p2_vec2(0, 0), p2_vec2(1, 0), 1)}, submit_geometry, capsule,
               COUNT_OF(capsule));
}

static void bad_polygons_are_refused_by_name(p2_world_t *world) {
    static const struct {
        p2_vec2_t points[5];
        refusal_t expected;
    } cases[] = {
        {{{0, 0}, {2, 0}, {2, 2}, {1, 1.9f}, {0, 2}}, {P2_ERROR_CONCAVE, "points", NO_VALUE}},
        {{{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}}, {P2_ERROR_CONCAVE, "points", NO_VALUE}},
        {{{0, 0}, {1, 1}, {2, 2}, {3, 3}, {3, 3}}, {P2_ERROR_COLLINEAR, "points", NO_VALUE}},
        {{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}}, {P2_ERROR_COLLINEAR, "points", NO_VALUE}},
        {{{0, 0}, {2, 0}, {2, 2}, {1, NAN}, {0, 2}}, {P2_ERROR_NOT_FINITE, "points", NAN}},
        {{{0, 0}, {2, 0}, {2, 2}, {1, 2e5f}, {0, 2}}, {P2_ERROR_OUT_OF_RANGE, "points", 2e5}},
    };
    add_crate(world, 0, 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        p2_geometry_t polygon = p2_polygon(cases[i].points, 5);
        submit_geometry(world, &polygon, cases[i].expected);
    }
    p2_geometry_t polygon = p2_polygon(NULL, 3);
    submit_geometry(world, &polygon, (refusal_t){P2_ERROR_NULL, "points", NO_VALUE});
    polygon = p2_polygon(cases[0].points, -3);
    submit_geometry(world, &polygon, (refusal_t){P2_ERROR_OUT_OF_RANGE, "point_count", -3});
}

static void submit_joint(p2_world_t *world, const void *def, refusal_t expected) {
    p2_joint_id joint;
    int32_t count = 0;
    assert_ok(p2_world_joints(world, &joint, 1, &count));
    assert_refused_as(world, p2_joint_create(world, def, NULL), expected);
    assert_refused_as(world, p2_joint_set_def(world, joint, def), expected);
}

static p2_joint_def_t add_plain_joint(p2_world_t *world, p2_joint_type_t type) {
    p2_body_id a = add_crate(world, 0, 0);
    p2_joint_def_t def = joint_between(world, type, a, add_crate(world, 2, 0), ORIGIN, p2_point(2, 0));
    add_joint(world, def);
    return def;
}

static void joint_defs_are_checked(p2_world_t *world) {
    static const field_t fields[] = {
        JOINT(flags, NO_VALUE, UNKNOWN_FLAG),
        JOINT(target.x, -1.61e7, 1.61e7),
        JOINT(pulley_a.x, -1.61e7, 1.61e7),
        JOINT(pulley_b.y, -1.61e7, 1.61e7),
        JOINT(anchor_a.x, -100100, 100100),
        JOINT(anchor_b.y, -100100, 100100),
        JOINT(axis.x, NO_VALUE, NO_VALUE),
        JOINT(reference_angle, NO_VALUE, NO_VALUE),
        JOINT(length, -1, NO_VALUE),
        JOINT(ratio, 0, 1001),
        JOINT(lower, NO_VALUE, NO_VALUE),
        JOINT(upper, NO_VALUE, NO_VALUE),
        JOINT(motor_speed, NO_VALUE, NO_VALUE),
        JOINT(max_motor_force, -1, NO_VALUE),
        JOINT(max_motor_torque, -1, NO_VALUE),
        JOINT(spring_hertz, -1, NO_VALUE),
        JOINT(spring_damping_ratio, -1, NO_VALUE),
        JOINT(spring_target, NO_VALUE, NO_VALUE),
        JOINT(break_force, -1, NO_VALUE),
        JOINT(break_torque, -1, NO_VALUE),
        JOINT(linear_hertz, -1, NO_VALUE),
        JOINT(linear_damping_ratio, -1, 1.1e6),
    };
    try_fields(world, (any_def_t){.joint = add_plain_joint(world, P2_JOINT_PULLEY)}, submit_joint, fields,
               COUNT_OF(fields));
}

static void joint_defs_that_contradict_themselves_are_refused(p2_world_t *world) {
    const p2_joint_def_t good = add_plain_joint(world, P2_JOINT_PRISMATIC);
    p2_joint_def_t def = good;
    use_limit(&def, 3, 2);
    submit_joint(world, &def, (refusal_t){P2_ERROR_OUT_OF_RANGE, "lower", 3});
    def = good;
    def.axis = p2_vec2(0, 0);
    submit_joint(world, &def, (refusal_t){P2_ERROR_OUT_OF_RANGE, "axis", 0});
    def = good;
    def.body_b = def.body_a;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_INVALID_ID, "body_b", NO_VALUE);
    def.body_b = NO_BODY;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_INVALID_ID, "body_b", NO_VALUE);
    def = good;
    def.type = JOINT_TYPES;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "type", JOINT_TYPES);
    def.type = P2_JOINT_WELD;
    def.flags = P2_JOINT_MOTOR;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "flags", P2_JOINT_MOTOR);
}

static void a_joints_type_and_bodies_are_fixed(p2_world_t *world) {
    const p2_joint_def_t good = joint_at_body(world, P2_JOINT_WELD, NO_BODY, add_crate(world, 0, 0));
    p2_joint_id joint = add_joint(world, good);
    p2_joint_def_t def = good;
    def.type = P2_JOINT_REVOLUTE;
    assert_refused(world, p2_joint_set_def(world, joint, &def), P2_ERROR_WRONG_TYPE, "type", NO_VALUE);
    def = good;
    def.body_b = add_crate(world, 5, 0);
    assert_refused(world, p2_joint_set_def(world, joint, &def), P2_ERROR_OUT_OF_RANGE, "body_b", NO_VALUE);
}

static void a_def_from_a_later_release_is_taken_only_if_its_new_fields_are_zero(p2_world_t *world) {
    struct {
        p2_body_def_t def;
        uint64_t added;
    } later = {p2_body_def(), 0};
    later.def.struct_size = sizeof later;
    assert_ok(p2_body_create(world, &later.def, NULL));
    later.added = 1;
    assert_refused(world, p2_body_create(world, &later.def, NULL), P2_ERROR_STRUCT_SIZE, "struct_size", sizeof later);
}

/* Each of these would otherwise be taken for something else, or do nothing. */
static void mix_ups_are_refused(p2_world_t *world) {
    p2_body_def_t body = p2_body_def();
    body.flags = P2_BODY_DYNAMIC;
    assert_refused(world, p2_body_create(world, &body, NULL), P2_ERROR_OUT_OF_RANGE, "flags", P2_BODY_DYNAMIC);
    const p2_joint_def_t revolute = joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, add_crate(world, 0, 0));
    p2_joint_def_t def = revolute;
    def.flags = P2_JOINT_REVOLUTE;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "flags", P2_JOINT_REVOLUTE);
    def.flags = P2_JOINT_MOTOR, def.max_motor_force = 10;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "max_motor_torque", NO_VALUE);
    def.type = P2_JOINT_PRISMATIC, def.max_motor_force = 0, def.max_motor_torque = 10;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "max_motor_force", NO_VALUE);
    def = revolute;
    def.type = P2_JOINT_DISTANCE, def.spring_target = 2;
    assert_refused(world, p2_joint_create(world, &def, NULL), P2_ERROR_OUT_OF_RANGE, "spring_target", 2);

    p2_body_id hero = add_box(world, P2_BODY_KINEMATIC, 5, 0, 1, 1);
    assert_ok(p2_character_set_def(world, hero, NULL));
    assert_refused(world, p2_body_set_velocity(world, hero, p2_vec2(1, 0)), P2_ERROR_WRONG_TYPE, "character", NO_VALUE);
    assert_refused(world, p2_body_set_angular_velocity(world, hero, 1), P2_ERROR_WRONG_TYPE, "character", NO_VALUE);
    const p2_body_state_t state = {.body = hero, .velocity = {1, 0}};
    assert_refused(world, p2_world_write_bodies(world, &state, sizeof state, 1, P2_WRITE_VELOCITY), P2_ERROR_WRONG_TYPE,
                   "character", NO_VALUE);
    assert_refused(world, p2_world_write_bodies(world, &state, sizeof(void *), 1, P2_WRITE_POSE), P2_ERROR_STRUCT_SIZE,
                   "size", sizeof(void *));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(world_defs_are_checked),
        WORLD_TEST(world_settings_that_cannot_work_are_refused),
        WORLD_TEST(body_defs_are_checked),
        WORLD_TEST(values_at_the_limits_are_accepted),
        WORLD_TEST(shape_defs_are_checked),
        WORLD_TEST(geometry_is_checked),
        WORLD_TEST(bad_polygons_are_refused_by_name),
        WORLD_TEST(joint_defs_are_checked),
        WORLD_TEST(joint_defs_that_contradict_themselves_are_refused),
        WORLD_TEST(a_joints_type_and_bodies_are_fixed),
        WORLD_TEST(a_def_from_a_later_release_is_taken_only_if_its_new_fields_are_zero),
        WORLD_TEST(mix_ups_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
