#include "sample_checks.h"

enum { LIVING_JOINTS = 2, MAX_JOINTS = 64 };

void settings_and_clock(void **state) {
    stage_t *stage = *state;
    p2_world_def_t def;
    assert_ok(p2_world_get_def(stage->world, &def, sizeof def));
    p2_world_def_t expected = def;
    sample_settings(&expected);
    expected.flags = sample.world_flags;
    assert_memory_equal(&def, &expected, sizeof def);
    assert_int_equal(stats_of(stage->world).step_count, SAMPLE_STEPS);
    assert_int_equal(stats_of(stage->world).bodies, SAMPLE_END - 1 + sample.added_bodies - sample.freed);

    int32_t steps = 0;
    assert_ok(p2_world_advance(stage->world, SAMPLE_STEP - SAMPLE_TIME_LEFT_OVER - 0.001f, &steps));
    assert_int_equal(steps, 0);
    assert_ok(p2_world_advance(stage->world, 0.002f, &steps));
    assert_int_equal(steps, 1);
}

static p2_body_id still_body(const stage_t *stage, int32_t index) { return find_body(stage, SAMPLE_STILL + index); }

void bodies(void **state) {
    stage_t *stage = *state;
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_body_def_t expected = sample_body(i);
        p2_body_def_t def;
        assert_ok(p2_body_get_def(stage->world, still_body(stage, i), &def, sizeof def));
        /* A pose is kept at the centre of mass, so the origin's is rounded. */
        assert_near(def.position.x, expected.position.x, 1e-6);
        assert_near(def.position.y, expected.position.y, 1e-6);
        assert_near(def.angle, expected.angle, 1e-6);
        def.position = expected.position;
        def.angle = expected.angle;
        if (!(def.flags & P2_BODY_CUSTOM_CENTER)) def.center = expected.center;
        assert_memory_equal(&def, &expected, sizeof def);
        assert_int_equal(p2_body_is_awake(stage->world, still_body(stage, i)), i < P2_GEOMETRY_OUTLINE);
    }
}

/* The first still body took the slots of the destroyed one, and the rest follow what was added. The floor has two
 * shapes. */
void ids(void **state) {
    enum { JOINT_COUNT = LIVING_JOINTS + SAMPLE_STILL_COUNT };
    static const uint64_t names[] = {11, 1, 2, 3, 4, 8, 9, 10, 5, 6, 7, 12, 13, 14, 15, 16, 17, 18};
    stage_t *stage = *state;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        p2_body_id body = find_body(stage, names[i]);
        bool is_late = names[i] > SAMPLE_STILL;
        assert_int_equal(body.bits, SAMPLE_ID(ID_BODY, i + 1 + is_late * sample.added_bodies, i == 0));
        assert_int_equal(first_shape(stage, body).bits,
                         SAMPLE_ID(ID_SHAPE, i + (i >= 2) + is_late * sample.added_shapes, i == 0));
    }
    assert_int_equal(p2_shape_body(stage->world, (p2_shape_id){SAMPLE_ID(ID_SHAPE, 2, 0)}).bits,
                     SAMPLE_ID(ID_BODY, 2, 0));
    for (int32_t i = 0; i < JOINT_COUNT; i++) {
        int32_t slot = i < LIVING_JOINTS ? i : i + sample.added_joints;
        assert_true(p2_joint_is_valid(stage->world, (p2_joint_id){SAMPLE_ID(ID_JOINT, slot, 0)}));
    }
    assert_int_equal(stats_of(stage->world).shapes, COUNT_OF(names) + 1 + sample.added_shapes - sample.freed);
    assert_int_equal(stats_of(stage->world).joints, JOINT_COUNT + sample.added_joints - sample.freed);
    assert_int_equal(add_body(stage, NULL).bits, sample.next_body);
}

static void check_geometry(const p2_world_t *world, p2_shape_id shape, p2_geometry_t expected) {
    double buffer[64];
    p2_geometry_t found;
    assert_ok(p2_shape_get_geometry(world, shape, &found, sizeof found, buffer, sizeof buffer, NULL));
    assert_memory_equal(&found, &expected, offsetof(p2_geometry_t, points));
    assert_memory_equal(found.points, expected.points, expected.point_count * sizeof *found.points);
    assert_memory_equal(found.hole_starts, expected.hole_starts, expected.hole_count * sizeof *found.hole_starts);
    assert_memory_equal(found.cells, expected.cells, expected.columns * expected.rows * sizeof *found.cells);
}

void shapes(void **state) {
    stage_t *stage = *state;
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_shape_id shape = first_shape(stage, still_body(stage, i));
        p2_shape_def_t expected = sample_material(i, still_body(stage, i));
        p2_shape_def_t def;
        assert_ok(p2_shape_get_def(stage->world, shape, &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
        check_geometry(stage->world, shape, sample_geometry(i));
    }
}

static void check_living_shapes(const p2_world_t *world, const p2_world_t *built, p2_body_id body) {
    p2_shape_id shapes[2];
    int32_t count = 0;
    assert_ok(p2_body_shapes(built, body, shapes, COUNT_OF(shapes), &count));
    for (int32_t i = 0; i < count; i++) {
        p2_shape_def_t def, expected;
        p2_geometry_t geometry;
        assert_ok(p2_shape_get_def(world, shapes[i], &def, sizeof def));
        assert_ok(p2_shape_get_def(built, shapes[i], &expected, sizeof expected));
        assert_memory_equal(&def, &expected, sizeof def);
        assert_ok(p2_shape_get_geometry(built, shapes[i], &geometry, sizeof geometry, NULL, 0, NULL));
        check_geometry(world, shapes[i], geometry);
    }
}

/* They are as this release builds them, but for what the solver decides. */
void living_defs(void **state) {
    stage_t *stage = *state;
    host_t *built = sample.build();
    for (uint64_t name = SAMPLE_FLOOR; name < SAMPLE_STILL; name++) {
        p2_body_id body = find_body(stage, name);
        p2_body_def_t def, expected;
        assert_ok(p2_body_get_def(stage->world, body, &def, sizeof def));
        assert_ok(p2_body_get_def(built->world, body, &expected, sizeof expected));
        expected.position = def.position, expected.angle = def.angle;
        expected.velocity = def.velocity, expected.angular_velocity = def.angular_velocity;
        assert_memory_equal(&def, &expected, sizeof def);
        check_living_shapes(stage->world, built->world, body);
    }
    for (uint64_t name = SAMPLE_HANGER; name <= SAMPLE_FALLEN; name++) {
        p2_joint_id joint = only_joint(stage, find_body(stage, name));
        p2_joint_def_t def, expected;
        assert_ok(p2_joint_get_def(stage->world, joint, &def, sizeof def));
        assert_ok(p2_joint_get_def(built->world, joint, &expected, sizeof expected));
        assert_memory_equal(&def, &expected, sizeof def);
    }
    host_close(built);
}

/* The slope fills half of a 1 x 2 cell at the body's origin, and is solid only from above. */
void kinds_of_tile(void **state) {
    stage_t *stage = *state;
    p2_point_t corner = p2_body_position(stage->world, still_body(stage, P2_GEOMETRY_TILES));
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_ONE_WAY;
    p2_hit_t hit;
    p2_point_t above = p2_point_add(corner, p2_vec2(0.25f, 3));
    assert_ok(p2_world_cast_ray(stage->world, above, p2_vec2(0, -5), &filter, &hit, sizeof hit));
    assert_near(hit.point.y, corner.y + 0.5, 1e-4);
    p2_point_t below = p2_point_add(corner, p2_vec2(0.25f, -1));
    assert_ok(p2_world_cast_ray(stage->world, below, p2_vec2(0, 5), &filter, &hit, sizeof hit));
    assert_int_equal(hit.shape.bits, 0);
}

void joints(void **state) {
    stage_t *stage = *state;
    p2_body_id still[SAMPLE_STILL_COUNT];
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) still[i] = still_body(stage, i);
    p2_joint_id listed[MAX_JOINTS];
    int32_t count = 0;
    assert_ok(p2_world_joints(stage->world, listed, MAX_JOINTS, &count));
    assert_int_equal(count, LIVING_JOINTS + sample.added_joints - sample.freed + SAMPLE_STILL_COUNT);
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_joint_def_t expected = sample_joint(i, still);
        p2_joint_def_t def;
        assert_ok(p2_joint_get_def(stage->world, listed[count - SAMPLE_STILL_COUNT + i], &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
    }
}

void joint_loads(void **state) {
    const double weight = SAMPLE_MASS * SAMPLE_GRAVITY;
    stage_t *stage = *state;
    p2_joint_state_t joint;
    assert_ok(
        p2_joint_get_state(stage->world, only_joint(stage, find_body(stage, SAMPLE_HANGER)), &joint, sizeof joint));
    assert_near(joint.force.y, weight, 0.01 * weight);
    assert_ok(
        p2_joint_get_state(stage->world, only_joint(stage, find_body(stage, SAMPLE_FALLEN)), &joint, sizeof joint));
    assert_int_equal(joint.flags, P2_JOINT_BROKEN);
}

void contacts(void **state) {
    const double weight = SAMPLE_MASS * SAMPLE_GRAVITY;
    stage_t *stage = *state;
    for (uint64_t name = SAMPLE_SLEEPER; name <= SAMPLE_RESTER; name++) {
        p2_contact_t contact;
        int32_t count = 0;
        assert_ok(p2_body_contacts(stage->world, find_body(stage, name), &contact, sizeof contact, 1, &count));
        assert_int_equal(count, 1);
        assert_int_equal(contact.body_data_b, SAMPLE_FLOOR);
        assert_int_equal(contact.point_count, 2);
        assert_near(contact.normal.y, -1, 1e-4);
        assert_near(contact.normal_force, weight, 0.01 * weight);
    }
}

void sleep_and_sensor_overlaps(void **state) {
    stage_t *stage = *state;
    for (int32_t i = 0; i < 2; i++) {
        assert_false(p2_body_is_awake(stage->world, find_body(stage, SAMPLE_SLEEPER)));
        assert_true(p2_body_is_awake(stage->world, find_body(stage, SAMPLE_RESTER)));
        p2_shape_id visitor = {0};
        int32_t count = 0;
        assert_ok(
            p2_sensor_visitors(stage->world, first_shape(stage, find_body(stage, SAMPLE_SENSOR)), &visitor, 1, &count));
        assert_int_equal(count, 1);
        assert_int_equal(visitor.bits, first_shape(stage, find_body(stage, SAMPLE_RESTER)).bits);
        run_sample(stage, 1);
    }
}

static bool is_added(uint64_t name) { return name >= SAMPLE_END && name < SAMPLE_END + (uint64_t)sample.added_bodies; }

/* Leaves out the events of what was added. */
static int32_t count_own_events(const p2_world_t *world) {
    int32_t count = 0;
    for (int32_t i = 0; i < p2_world_event_count(world); i++) count += !is_added(event_at(world, i).body_data_b);
    return count;
}

void the_end_that_was_owed_is_the_only_event(void **state) {
    stage_t *stage = *state;
    p2_body_id doomed = {p2_shape_user_data(stage->world, first_shape(stage, find_body(stage, SAMPLE_FLOOR)))};
    assert_false(p2_body_is_valid(stage->world, doomed));
    run_sample(stage, 1);
    p2_event_t end = {0};
    assert_int_equal(count_own_events(stage->world), 1);
    assert_int_equal(count_events(stage->world, P2_EVENT_CONTACT_END, &end), 1);
    assert_int_equal(end.reason, P2_REASON_DESTROYED);
    assert_true(end.body_a.bits == doomed.bits || end.body_b.bits == doomed.bits);
    assert_int_equal(end.body_data_a + end.body_data_b, SAMPLE_FLOOR);
}

void character(void **state) {
    stage_t *stage = *state;
    p2_body_id walker = find_body(stage, SAMPLE_WALKER);
    p2_character_def_t expected = sample_character();
    expected.push_force *= sample.push_force_scale;
    p2_character_def_t def;
    assert_ok(p2_character_get_def(stage->world, walker, &def, sizeof def));
    assert_memory_equal(&def, &expected, sizeof def);

    p2_character_state_t found;
    assert_ok(p2_character_get_state(stage->world, walker, &found, sizeof found));
    assert_int_equal(found.flags, P2_CHARACTER_GROUNDED);
    assert_int_equal(found.ground_body.bits, find_body(stage, SAMPLE_FLOOR).bits);
    run_sample(stage, 10);
    double walked = SAMPLE_WALKING_SPEED * (SAMPLE_STEPS + 10) * (double)SAMPLE_STEP;
    assert_near(p2_body_position(stage->world, walker).x, 3 * SAMPLE_WALKER + walked, 0.02);
}

void pending_changes(void **state) {
    const double gain = SAMPLE_FORCE * (double)SAMPLE_STEP / SAMPLE_MASS;
    stage_t *stage = *state;
    run_sample(stage, 50);
    assert_near(p2_body_velocity(stage->world, find_body(stage, SAMPLE_PUSHED)).x, gain, 1e-5);
    assert_near(p2_body_angular_velocity(stage->world, find_body(stage, SAMPLE_PUSHED)), -gain, 1e-5);
    assert_near(p2_body_position(stage->world, find_body(stage, SAMPLE_DROPPER)).y, 0.5, 0.05);
    assert_near(p2_body_position(stage->world, find_body(stage, SAMPLE_MOVER)).y, 7, 1e-4);
    assert_near(p2_body_angle(stage->world, find_body(stage, SAMPLE_MOVER)), 1, 1e-4);
}
