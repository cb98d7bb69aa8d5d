/* Bad ids, pointers and arguments, and calls made from inside a callback. */
#include "refusal.h"

#include <string.h>

enum { NULL_ID, STALE, OTHER_KIND, NEVER_ISSUED, BAD_IDS };

typedef struct objects_t {
    p2_body_id body;
    p2_shape_id shape;
    p2_joint_id joint;
} objects_t;

static objects_t add_objects(p2_world_t *world) {
    p2_body_id body = add_crate(world, 1, 2);
    return (objects_t){body, shape_of(world, body),
                       add_joint(world, joint_at_body(world, P2_JOINT_TARGET, NO_BODY, body))};
}

/* Live objects take over the slots of the stale ones. */
static objects_t bad_ids(p2_world_t *world, int kind) {
    objects_t stale = add_objects(world);
    assert_ok(p2_body_destroy(world, stale.body));
    objects_t live = add_objects(world);
    if (kind == NULL_ID) return (objects_t){{0}, {0}, {0}};
    if (kind == STALE) return stale;
    if (kind == OTHER_KIND) return (objects_t){{live.shape.bits}, {live.joint.bits}, {live.body.bits}};
    p2_world_t *larger = open_world();
    for (int i = 0; i < 1000; i++) live = add_objects(larger);
    close_world(larger);
    return live;
}

/* Judges one call, whose text starts with the function's name. */
#define REFUSE(call) (expect_refusal(world), check_refusal(world, call, expected, CALL_SITE(#call)))

static void try_body_changes(p2_world_t *world, p2_body_id body, refusal_t expected) {
    p2_body_def_t def = p2_body_def();
    p2_geometry_t box = p2_box(1, 1);
    p2_vec2_t push = {1, 0};
    REFUSE(p2_body_destroy(world, body));
    REFUSE(p2_body_set_def(world, body, &def));
    REFUSE(p2_body_set_pose(world, body, ORIGIN, 0));
    REFUSE(p2_body_set_velocity(world, body, push));
    REFUSE(p2_body_set_angular_velocity(world, body, 1));
    REFUSE(p2_body_set_awake(world, body, true));
    REFUSE(p2_body_set_target(world, body, ORIGIN, 0, 1));
    REFUSE(p2_body_apply_force(world, body, push));
    REFUSE(p2_body_apply_force_at(world, body, push, ORIGIN));
    REFUSE(p2_body_apply_torque(world, body, 1));
    REFUSE(p2_body_apply_impulse(world, body, push));
    REFUSE(p2_body_apply_impulse_at(world, body, push, ORIGIN));
    REFUSE(p2_body_apply_angular_impulse(world, body, 1));
    REFUSE(p2_body_drop_through(world, body));
    REFUSE(p2_body_carve(world, body, &box, p2_transform(ORIGIN, 0), NULL, 0, &(int32_t){0}));
    REFUSE(p2_shape_create(world, body, NULL, &box, NULL));
    REFUSE(p2_world_write_bodies(world, &(p2_body_state_t){.body = body}, sizeof(p2_body_state_t), 1, P2_WRITE_POSE));
}

static void try_shape_changes(p2_world_t *world, p2_shape_id shape, refusal_t expected) {
    p2_shape_def_t def = p2_shape_def();
    p2_geometry_t box = p2_box(1, 1);
    REFUSE(p2_shape_destroy(world, shape));
    REFUSE(p2_shape_set_def(world, shape, &def));
    REFUSE(p2_shape_set_geometry(world, shape, &box));
    REFUSE(p2_shape_set_body(world, shape, NO_BODY));
    if (expected.status == P2_ERROR_INVALID_ID) expected.field = "chain";
    REFUSE(p2_chain_set_material(world, shape, 0, 1, &def));
}

static void try_joint_changes(p2_world_t *world, p2_joint_id joint, refusal_t expected) {
    p2_joint_def_t def = p2_joint_def();
    REFUSE(p2_joint_destroy(world, joint));
    REFUSE(p2_joint_set_def(world, joint, &def));
    REFUSE(p2_joint_set_motor_speed(world, joint, 1));
    REFUSE(p2_joint_set_target(world, joint, ORIGIN));
}

static void every_change_checks_its_id(p2_world_t *world, int kind) {
    objects_t bad = bad_ids(world, kind);
    try_body_changes(world, bad.body, (refusal_t){P2_ERROR_INVALID_ID, "body", NO_VALUE});
    try_shape_changes(world, bad.shape, (refusal_t){P2_ERROR_INVALID_ID, "shape", NO_VALUE});
    try_joint_changes(world, bad.joint, (refusal_t){P2_ERROR_INVALID_ID, "joint", NO_VALUE});
}

typedef union any_out_t {
    p2_body_def_t body;
    p2_shape_def_t shape;
    p2_joint_def_t joint;
    p2_geometry_t geometry;
    p2_mass_t mass;
    p2_joint_state_t state;
} any_out_t;

static void every_read_checks_its_id(p2_world_t *world, int kind) {
    objects_t bad = bad_ids(world, kind);
    assert_false(p2_body_is_valid(world, bad.body));
    assert_false(p2_shape_is_valid(world, bad.shape));
    assert_false(p2_joint_is_valid(world, bad.joint));
    any_out_t out;
    int32_t count = 0;
    refusal_t expected = {P2_ERROR_INVALID_ID, "body", NO_VALUE};
    REFUSE(p2_body_get_def(world, bad.body, &out.body, sizeof out.body));
    REFUSE(p2_body_get_mass(world, bad.body, &out.mass, sizeof out.mass));
    REFUSE(p2_body_shapes(world, bad.body, NULL, 0, &count));
    REFUSE(p2_body_joints(world, bad.body, NULL, 0, &count));
    REFUSE(p2_body_contacts(world, bad.body, NULL, sizeof(p2_contact_t), 0, &count));
    expected.field = "shape";
    REFUSE(p2_shape_get_def(world, bad.shape, &out.shape, sizeof out.shape));
    REFUSE(p2_shape_get_material(world, bad.shape, 0, &out.shape, sizeof out.shape));
    REFUSE(p2_shape_get_geometry(world, bad.shape, &out.geometry, sizeof out.geometry, NULL, 0, NULL));
    expected.field = "sensor";
    REFUSE(p2_sensor_visitors(world, bad.shape, NULL, 0, &count));
    expected.field = "joint";
    REFUSE(p2_joint_get_def(world, bad.joint, &out.joint, sizeof out.joint));
    REFUSE(p2_joint_get_state(world, bad.joint, &out.state, sizeof out.state));
}

#define assert_zero(call, field) (assert_true((call) == 0), assert_logged(world, call, P2_ERROR_INVALID_ID, field))

static void a_plain_getter_reports_a_bad_id_and_returns_zero(p2_world_t *world, int kind) {
    objects_t bad = bad_ids(world, kind);
    assert_zero(p2_body_type(world, bad.body), "body");
    assert_zero(p2_body_user_data(world, bad.body), "body");
    assert_zero(p2_body_position(world, bad.body).y, "body");
    assert_zero(p2_body_angle(world, bad.body), "body");
    assert_zero(p2_body_transform(world, bad.body).rotation.c - 1, "body");
    assert_zero(p2_body_draw_transform(world, bad.body).rotation.c - 1, "body");
    assert_zero(p2_body_velocity(world, bad.body).x, "body");
    assert_zero(p2_body_velocity_at(world, bad.body, ORIGIN).x, "body");
    assert_zero(p2_body_angular_velocity(world, bad.body), "body");
    assert_zero(p2_body_is_awake(world, bad.body), "body");
    assert_zero(p2_shape_body(world, bad.shape).bits, "shape");
    assert_zero(p2_shape_user_data(world, bad.shape), "shape");
    assert_zero(p2_shape_bounds(world, bad.shape).upper.y, "shape");
}

static void a_null_world_is_refused(p2_world_t *world) {
    objects_t live = add_objects(world);
    p2_hit_t hit;
    assert_status(p2_world_step(NULL, DT), P2_ERROR_NULL);
    assert_status(p2_body_create(NULL, NULL, NULL), P2_ERROR_NULL);
    assert_status(p2_shape_destroy(NULL, live.shape), P2_ERROR_NULL);
    assert_status(p2_joint_destroy(NULL, live.joint), P2_ERROR_NULL);
    assert_status(p2_world_nearest(NULL, ORIGIN, 1, NULL, &hit, sizeof hit), P2_ERROR_NULL);
    assert_status(p2_body_def_init(NULL, sizeof(p2_body_def_t)), P2_ERROR_NULL);
    assert_false(p2_body_is_valid(NULL, live.body));
    assert_point(p2_body_position(NULL, live.body), 0, 0, 0);
    assert_int_equal(p2_world_event_count(NULL), 0);
}

#define assert_needs(call, field) assert_refused(world, call, P2_ERROR_NULL, field, NO_VALUE)

static void null_pointers_are_refused_by_name(p2_world_t *world) {
    objects_t live = add_objects(world);
    p2_world_def_t def = world_def_of(world);
    int32_t count = 0;
    assert_needs(p2_world_create(&def, NULL), "world");
    assert_needs(p2_world_set_def(world, NULL), "def");
    assert_needs(p2_world_get_def(world, NULL, sizeof def), "def");
    assert_needs(p2_world_get_stats(world, NULL, sizeof(p2_stats_t)), "stats");
    assert_needs(p2_world_bodies(world, NULL, 1, &count), "bodies");
    assert_needs(p2_world_joints(world, NULL, 0, NULL), "count");
    assert_needs(p2_world_draw(world, NULL), "draw");
    assert_needs(p2_body_set_def(world, live.body, NULL), "def");
    assert_needs(p2_body_get_mass(world, live.body, NULL, sizeof(p2_mass_t)), "mass");
    assert_needs(p2_body_carve(world, live.body, NULL, p2_transform(ORIGIN, 0), NULL, 0, &count), "cutter");
    assert_needs(p2_shape_create(world, live.body, NULL, NULL, NULL), "geometry");
    assert_needs(p2_shape_set_def(world, live.shape, NULL), "def");
    assert_needs(p2_joint_create(world, NULL, NULL), "def");
    assert_needs(p2_joint_def_anchor_at(NULL, world, ORIGIN, ORIGIN), "def");
    assert_needs(p2_world_cast_ray(world, ORIGIN, p2_vec2(1, 0), NULL, NULL, sizeof(p2_hit_t)), "hit");
    assert_needs(p2_world_cast_batch(world, NULL, 1, NULL, &(p2_hit_t){0}, sizeof(p2_hit_t)), "rays");
    assert_needs(p2_world_write_bodies(world, NULL, sizeof(p2_body_state_t), 1, P2_WRITE_POSE), "states");
}

static const float bad_numbers[] = {NAN, INFINITY, -INFINITY, -3e38f};

#define assert_bad(call, field)                                                                                        \
    assert_refused(world, call, isfinite(bad) ? P2_ERROR_OUT_OF_RANGE : P2_ERROR_NOT_FINITE, field, bad)

static void bad_numbers_are_kept_out_of_the_world(p2_world_t *world, int variant) {
    float bad = bad_numbers[variant];
    objects_t live = add_objects(world);
    p2_body_id lift = add_body(world, P2_BODY_KINEMATIC, 0, 0);
    assert_bad(p2_world_step(world, bad), "dt");
    assert_bad(p2_world_advance(world, bad, NULL), "seconds");
    assert_bad(p2_world_begin_advance(world, bad, &(int32_t){0}), "seconds");
    assert_bad(p2_world_explode(world, p2_point(bad, 0), 1, 1, NULL), "center");
    assert_bad(p2_world_explode(world, ORIGIN, bad, 1, NULL), "radius");
    assert_bad(p2_body_set_pose(world, live.body, p2_point(0, bad), 0), "position");
    assert_bad(p2_body_set_pose(world, live.body, ORIGIN, bad), "angle");
    assert_bad(p2_body_set_velocity(world, live.body, p2_vec2(bad, 0)), "velocity");
    assert_bad(p2_body_set_angular_velocity(world, live.body, bad), "angular_velocity");
    assert_bad(p2_body_set_target(world, lift, p2_point(bad, 0), 0, 1), "position");
    assert_bad(p2_body_set_target(world, lift, ORIGIN, 0, bad), "seconds");
    assert_bad(p2_body_apply_force_at(world, live.body, p2_vec2(1, 0), p2_point(bad, 0)), "point");
    assert_bad(p2_body_apply_impulse_at(world, live.body, p2_vec2(1, 0), p2_point(0, bad)), "point");
    assert_bad(p2_joint_set_motor_speed(world, live.joint, bad), "speed");
    assert_bad(p2_joint_set_target(world, live.joint, p2_point(bad, 0)), "target");
    if (isfinite(bad)) return;
    assert_bad(p2_world_explode(world, ORIGIN, 5, bad, NULL), "impulse");
    assert_bad(p2_body_apply_force(world, live.body, p2_vec2(0, bad)), "force");
    assert_bad(p2_body_apply_torque(world, live.body, bad), "torque");
    assert_bad(p2_body_apply_impulse(world, live.body, p2_vec2(bad, 0)), "impulse");
    assert_bad(p2_body_apply_angular_impulse(world, live.body, bad), "impulse");
}

static void bad_numbers_are_kept_out_of_queries(p2_world_t *world, int variant) {
    float bad = bad_numbers[variant];
    p2_geometry_t box = p2_box(1, 1);
    p2_transform_t lost = {{bad, 0}, {1, 0}};
    p2_ray_t rays[] = {{{0, 0}, {1, 0}, 0, 0}, {{0, 0}, {1, 0}, bad, 0}};
    p2_hit_t hits[2];
    size_t size = sizeof hits[0];
    int32_t count = 0;
    assert_bad(p2_world_cast_ray(world, lost.position, p2_vec2(1, 0), NULL, hits, size), "origin");
    assert_bad(p2_world_cast_ray(world, ORIGIN, p2_vec2(0, bad), NULL, hits, size), "translation");
    assert_bad(p2_world_cast_shape(world, &box, lost, p2_vec2(1, 0), NULL, hits, size), "transform");
    assert_bad(p2_world_cast_all(world, NULL, lost, p2_vec2(1, 0), NULL, hits, size, 2, &count), "transform");
    assert_bad(p2_world_cast_batch(world, rays, 2, NULL, hits, size), "radius");
    assert_bad(p2_world_overlap_point(world, lost.position, NULL, hits, size, 2, &count), "point");
    assert_bad(p2_world_overlap_bounds(world, (p2_bounds_t){{0, 0}, {1, bad}}, NULL, hits, size, 2, &count), "bounds");
    assert_bad(p2_world_overlap_shape(world, &box, lost, NULL, hits, size, 2, &count), "transform");
    assert_bad(p2_world_nearest(world, ORIGIN, bad, NULL, hits, size), "max_distance");
}

#define assert_out_of_range(call, field, value) assert_refused(world, call, P2_ERROR_OUT_OF_RANGE, field, value)

static void arguments_out_of_range_are_refused(p2_world_t *world) {
    p2_event_t event;
    p2_hit_t hit;
    p2_body_id body;
    int32_t count = 0;
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = 1 << 20;
    assert_out_of_range(p2_world_step(world, -DT), "dt", -DT);
    assert_out_of_range(p2_world_step(world, 9e-7f), "dt", 9e-7);
    assert_out_of_range(p2_world_step(world, 1.01f), "dt", 1.01);
    assert_out_of_range(p2_world_get_event(world, 0, &event, sizeof event), "index", 0);
    assert_out_of_range(p2_world_get_event(world, -1, &event, sizeof event), "index", -1);
    assert_out_of_range(p2_world_bodies(world, &body, -1, &count), "capacity", -1);
    assert_out_of_range(p2_world_cast_batch(world, &(p2_ray_t){0}, -2, NULL, &hit, sizeof hit), "count", -2);
    assert_out_of_range(p2_world_nearest(world, ORIGIN, 1, &filter, &hit, sizeof hit), "flags", 1 << 20);
    assert_out_of_range(p2_world_write_bodies(world, NULL, sizeof(p2_body_state_t), 0, 8), "fields", 8);
    assert_refused(world, p2_world_nearest(world, ORIGIN, 1, NULL, &hit, 0), P2_ERROR_STRUCT_SIZE, "size", 0);
    assert_refused(world, p2_world_nearest(world, ORIGIN, 1, &(p2_query_filter_t){0}, &hit, sizeof hit),
                   P2_ERROR_STRUCT_SIZE, "p2_query_filter_init", 0);
}

static void calls_for_another_type_of_object_are_refused(p2_world_t *world) {
    objects_t live = add_objects(world);
    p2_joint_id weld = add_joint(world, joint_at_body(world, P2_JOINT_WELD, add_crate(world, 0, 0), live.body));
    int32_t count = 0;
    assert_refused(world, p2_body_set_target(world, live.body, ORIGIN, 0, 1), P2_ERROR_WRONG_TYPE, "kinematic",
                   NO_VALUE);
    assert_refused(world, p2_joint_set_target(world, weld, ORIGIN), P2_ERROR_WRONG_TYPE, "body_a", NO_VALUE);
    assert_refused(world, p2_sensor_visitors(world, live.shape, NULL, 0, &count), P2_ERROR_WRONG_TYPE, "sensor",
                   NO_VALUE);
}

static void one_bad_entry_stops_a_whole_bulk_write(p2_world_t *world) {
    p2_body_state_t states[] = {{add_crate(world, 0, 0), .position = {5, 5}}, {add_crate(world, 2, 0), .angle = NAN}};
    assert_refused(world, p2_world_write_bodies(world, states, sizeof states[0], 2, P2_WRITE_POSE), P2_ERROR_NOT_FINITE,
                   "angle", NAN);
    assert_point(p2_body_position(world, states[0].body), 0, 0, 0);
}

static void a_struct_that_comes_out_stops_at_the_callers_size(p2_world_t *world) {
    p2_body_id crate = add_crate(world, 0, 0);
    p2_mass_t masses[3];
    memset(masses, 0x7F, sizeof masses);
    const p2_mass_t untouched = masses[2];
    assert_ok(p2_body_get_mass(world, crate, masses, 2 * sizeof masses[0]));
    assert_near(masses[0].mass, 1, 1e-6);
    assert_memory_equal(&masses[1], &(p2_mass_t){0}, sizeof masses[1]);
    assert_memory_equal(&masses[2], &untouched, sizeof untouched);
}

typedef struct intruder_t {
    p2_world_t *world;
    objects_t objects;
    int calls;
} intruder_t;

static void intrude(intruder_t *intruder) {
    p2_world_t *world = intruder->world;
    refusal_t expected = {P2_ERROR_LOCKED, "callback", NO_VALUE};
    p2_world_def_t def = world_def_of(world);
    try_body_changes(world, intruder->objects.body, expected);
    try_shape_changes(world, intruder->objects.shape, expected);
    try_joint_changes(world, intruder->objects.joint, expected);
    REFUSE(p2_body_create(world, NULL, NULL));
    REFUSE(p2_world_step(world, DT));
    REFUSE(p2_world_advance(world, DT, NULL));
    REFUSE(p2_world_begin_advance(world, DT, &(int32_t){0}));
    REFUSE(p2_world_advance_step(world));
    REFUSE(p2_world_set_def(world, &def));
    REFUSE(p2_world_explode(world, ORIGIN, 5, 1, NULL));
    REFUSE(p2_world_destroy(world));
    assert_point(p2_body_position(world, intruder->objects.body), 1, 2, 1e-6);
    assert_int_equal(shapes_at(world, 1, 2.4), 1);
    intruder->calls++;
}

static bool intrude_in_filter(void *intruder, p2_shape_id a, p2_shape_id b) {
    intrude(intruder);
    return a.bits != b.bits;
}

static void intrude_in_pre_solve(void *intruder, p2_contact_t *contact) {
    (void)contact;
    intrude(intruder);
}

static void a_callback_may_read_the_world_but_not_change_it(p2_world_t *world) {
    intruder_t intruder = {world, add_objects(world), 0};
    EDIT_WORLD(world, edited.filter = intrude_in_filter, edited.filter_context = &intruder,
               edited.pre_solve = intrude_in_pre_solve, edited.pre_solve_context = &intruder);
    add_shape_flags(world, add_box(world, P2_BODY_STATIC, 1, 1, 4, 1), P2_SHAPE_FILTER_CALLBACK | P2_SHAPE_PRE_SOLVE);
    step(world, 1);
    assert_int_equal(intruder.calls, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(every_change_checks_its_id, BAD_IDS),
        VARIANT_TEST(every_read_checks_its_id, BAD_IDS),
        VARIANT_TEST(a_plain_getter_reports_a_bad_id_and_returns_zero, BAD_IDS),
        WORLD_TEST(a_null_world_is_refused),
        WORLD_TEST(null_pointers_are_refused_by_name),
        VARIANT_TEST(bad_numbers_are_kept_out_of_the_world, COUNT_OF(bad_numbers)),
        VARIANT_TEST(bad_numbers_are_kept_out_of_queries, COUNT_OF(bad_numbers)),
        WORLD_TEST(arguments_out_of_range_are_refused),
        WORLD_TEST(calls_for_another_type_of_object_are_refused),
        WORLD_TEST(one_bad_entry_stops_a_whole_bulk_write),
        WORLD_TEST(a_struct_that_comes_out_stops_at_the_callers_size),
        WORLD_TEST(a_callback_may_read_the_world_but_not_change_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
