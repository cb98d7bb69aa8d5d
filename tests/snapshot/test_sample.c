/* Every release must open format1.p2d whole. What is expected comes from sample.c, from what 1.0 read from the file,
 * and from mechanics, never from a hash, so the solver is free to change. */
#include "sample.h"
#include "saves.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

/* Offsets in the file: of the chain's and the outline's lists of pieces, and of the hanger's joint's break_force. */
enum { CHAIN_PIECES_AT = 1532 * WORD, OUTLINE_PIECES_AT = 1655 * WORD, BREAK_FORCE_AT = 1851 * WORD };

static bytes_t read_sample(void) {
    enum { SIZE = 9824 };
    bytes_t sample = {malloc(SIZE), SIZE};
    FILE *file = fopen("format1.p2d", "rb");
    if (!sample.data || !file) abort();
    assert_int_equal(fread(sample.data, 1, SIZE, file), SIZE);
    assert_int_equal(fclose(file), 0);
    return sample;
}

/* Unlike open_save(), this leaves the checksum as it is. */
static stage_t *load_sample(bytes_t save) {
    p2_world_def_t def = p2_world_def();
    host_t *host = host_open(&def);
    assert_ok(p2_world_load(host->world, save.data, save.size));
    free(save.data);
    return &host->stage;
}

static bytes_t sealed(bytes_t save) {
    seal_save(save.data, save.size);
    return save;
}

static bytes_t saved_again(uint32_t outdated) {
    stage_t *stage = load_sample(read_sample());
    bytes_t save = save_world(stage->world);
    host_close(stage->context);
    outdate_caches(save.data, save.size, outdated);
    return sealed(save);
}

/* As if 1.0 had cut the outline into one piece fewer. Its body is disabled, so its pieces have only indices. */
static bytes_t with_recut_outline(void) {
    bytes_t save = read_sample();
    assert_int_equal(word_at(save, OUTLINE_PIECES_AT), 3);
    set_word(save, OUTLINE_PIECES_AT, 2);
    splice(&save, OUTLINE_PIECES_AT + WORD, WORD, NULL, 0);
    return sealed(save);
}

static bytes_t with_recut_chain(void) {
    bytes_t save = read_sample();
    assert_int_equal(word_at(save, CHAIN_PIECES_AT), 4);
    recut(&save, CHAIN_PIECES_AT, true);
    return sealed(save);
}

static int open_sample(void **state) { return *state = load_sample(read_sample()), 0; }
static int open_saved_again(void **state) { return *state = load_sample(saved_again(0)), 0; }
static int open_without_caches(void **state) { return *state = load_sample(saved_again(NO_CACHES)), 0; }
static int open_recut_outline(void **state) { return *state = load_sample(with_recut_outline()), 0; }
static int open_recut_chain(void **state) { return *state = load_sample(with_recut_chain()), 0; }

static int close_sample(void **state) {
    host_close(((stage_t *)*state)->context);
    return 0;
}

static void run_sample(const stage_t *stage, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) assert_ok(p2_world_step(stage->world, SAMPLE_STEP));
}

static void settings_and_clock(void **state) {
    stage_t *stage = *state;
    p2_world_def_t def;
    assert_ok(p2_world_get_def(stage->world, &def, sizeof def));
    p2_world_def_t expected = def;
    sample_settings(&expected);
    assert_memory_equal(&def, &expected, sizeof def);
    assert_int_equal(stats_of(stage->world).step_count, SAMPLE_STEPS);
    assert_int_equal(stats_of(stage->world).bodies, SAMPLE_STILL - 1 + SAMPLE_STILL_COUNT);

    int32_t steps = 0;
    assert_ok(p2_world_advance(stage->world, SAMPLE_STEP - SAMPLE_TIME_LEFT_OVER - 0.001f, &steps));
    assert_int_equal(steps, 0);
    assert_ok(p2_world_advance(stage->world, 0.002f, &steps));
    assert_int_equal(steps, 1);
}

static p2_body_id still_body(const stage_t *stage, int32_t index) { return find_body(stage, SAMPLE_STILL + index); }

static void bodies(void **state) {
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
    }
}

static void living_bodies(void **state) {
    static const struct {
        uint64_t name;
        p2_point_t position;
        float angle;
        p2_vec2_t velocity;
        float angular_velocity;
        bool is_awake;
    } living[] = {
        {SAMPLE_FLOOR, {0, -0.5}, 0, {0, 0}, 0, false},
        {SAMPLE_SLEEPER, {6, 0.49970308}, 4.76182149e-11f, {0, 0}, 0, false},
        {SAMPLE_RESTER, {9, 0.499690326}, -4.81818405e-11f, {1.23326183e-10f, -3.35276127e-8f}, -2.46652365e-10f, true},
        {SAMPLE_SENSOR, {9, 1}, 0, {0, 0}, 0, false},
        {SAMPLE_HANGER, {15, 1.99969035}, 0, {0, 2.19792128e-7f}, 0, true},
        {SAMPLE_FALLEN,
         {18, 0.499690613},
         -5.92187133e-11f,
         {2.08175893e-10f, -2.70828605e-6f},
         -4.16351786e-10f,
         true},
        {SAMPLE_WALKER, {22.2, 0.539999977}, 0, {1, 0}, 0, true},
        {SAMPLE_DROPPER,
         {24, 3.49969033},
         -4.81818405e-11f,
         {1.23326183e-10f, -3.35276127e-8f},
         -2.46652365e-10f,
         true},
        {SAMPLE_PUSHED, {27, 5}, 0, {0, 0}, 0, true},
        {SAMPLE_MOVER, {30, 5}, 0, {4, 8}, 4, true}};
    _Static_assert(COUNT_OF(living) == SAMPLE_STILL - 1, "each has a row");
    stage_t *stage = *state;
    for (int32_t i = 0; i < COUNT_OF(living); i++) {
        p2_body_id body = find_body(stage, living[i].name);
        p2_body_def_t def;
        assert_ok(p2_body_get_def(stage->world, body, &def, sizeof def));
        assert_near(def.position.x, living[i].position.x, 1e-7);
        assert_near(def.position.y, living[i].position.y, 1e-7);
        assert_near(def.angle, living[i].angle, 0);
        assert_memory_equal(&def.velocity, &living[i].velocity, sizeof def.velocity);
        assert_near(def.angular_velocity, living[i].angular_velocity, 0);
        assert_int_equal(p2_body_is_awake(stage->world, body), living[i].is_awake);
    }
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++)
        assert_int_equal(p2_body_is_awake(stage->world, still_body(stage, i)), i < P2_GEOMETRY_OUTLINE);
}

static uint64_t id_of(uint64_t kind, uint64_t slot, uint64_t generation) {
    return generation << 32 | kind << 24 | slot;
}

/* The first still body took the slots of the destroyed one. The floor has two shapes. */
static void ids(void **state) {
    enum { BODY = 1, SHAPE, JOINT, JOINT_COUNT = 10 };
    static const uint64_t names[] = {11, 1, 2, 3, 4, 8, 9, 10, 5, 6, 7, 12, 13, 14, 15, 16, 17, 18};
    stage_t *stage = *state;
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        p2_body_id body = find_body(stage, names[i]);
        assert_int_equal(body.bits, id_of(BODY, i + 1, i == 0));
        assert_int_equal(first_shape(stage, body).bits, id_of(SHAPE, i < 2 ? i : i + 1, i == 0));
    }
    assert_int_equal(p2_shape_body(stage->world, (p2_shape_id){id_of(SHAPE, 2, 0)}).bits, id_of(BODY, 2, 0));
    for (int32_t i = 0; i < JOINT_COUNT; i++)
        assert_true(p2_joint_is_valid(stage->world, (p2_joint_id){id_of(JOINT, i, 0)}));
    assert_int_equal(stats_of(stage->world).shapes, COUNT_OF(names) + 1);
    assert_int_equal(stats_of(stage->world).joints, JOINT_COUNT);
    assert_int_equal(add_body(stage, NULL).bits, id_of(BODY, COUNT_OF(names) + 1, 0));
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

static void shapes(void **state) {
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
static void living_defs(void **state) {
    stage_t *stage = *state;
    host_t *built = sample_build();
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
static void kinds_of_tile(void **state) {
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

static void joints(void **state) {
    enum { LIVING_JOINTS = 2 };
    stage_t *stage = *state;
    p2_body_id still[SAMPLE_STILL_COUNT];
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) still[i] = still_body(stage, i);
    p2_joint_id ids[LIVING_JOINTS + SAMPLE_STILL_COUNT];
    int32_t count = 0;
    assert_ok(p2_world_joints(stage->world, ids, COUNT_OF(ids), &count));
    assert_int_equal(count, COUNT_OF(ids));
    for (int32_t i = 0; i < SAMPLE_STILL_COUNT; i++) {
        p2_joint_def_t expected = sample_joint(i, still);
        p2_joint_def_t def;
        assert_ok(p2_joint_get_def(stage->world, ids[LIVING_JOINTS + i], &def, sizeof def));
        assert_memory_equal(&def, &expected, sizeof def);
    }
}

static void joint_loads(void **state) {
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

static void contacts(void **state) {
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

static void sleep_and_sensor_overlaps(void **state) {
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

static void the_end_that_was_owed_is_the_only_event(void **state) {
    stage_t *stage = *state;
    p2_body_id doomed = {p2_shape_user_data(stage->world, first_shape(stage, find_body(stage, SAMPLE_FLOOR)))};
    assert_false(p2_body_is_valid(stage->world, doomed));
    run_sample(stage, 1);
    p2_event_t end = {0};
    assert_int_equal(p2_world_event_count(stage->world), 1);
    assert_int_equal(count_events(stage->world, P2_EVENT_CONTACT_END, &end), 1);
    assert_int_equal(end.reason, P2_REASON_DESTROYED);
    assert_true(end.body_a.bits == doomed.bits || end.body_b.bits == doomed.bits);
    assert_int_equal(end.body_data_a + end.body_data_b, SAMPLE_FLOOR);
}

static void character(void **state) {
    stage_t *stage = *state;
    p2_body_id walker = find_body(stage, SAMPLE_WALKER);
    p2_character_def_t expected = sample_character();
    expected.push_force /= 2; /* the same force, in newtons where a metre is 2 units */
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

static void pending_changes(void **state) {
    const double gain = SAMPLE_FORCE * (double)SAMPLE_STEP / SAMPLE_MASS;
    stage_t *stage = *state;
    run_sample(stage, 50);
    assert_near(p2_body_velocity(stage->world, find_body(stage, SAMPLE_PUSHED)).x, gain, 1e-5);
    assert_near(p2_body_angular_velocity(stage->world, find_body(stage, SAMPLE_PUSHED)), -gain, 1e-5);
    assert_near(p2_body_position(stage->world, find_body(stage, SAMPLE_DROPPER)).y, 0.5, 0.05);
    assert_near(p2_body_position(stage->world, find_body(stage, SAMPLE_MOVER)).y, 7, 1e-4);
    assert_near(p2_body_angle(stage->world, find_body(stage, SAMPLE_MOVER)), 1, 1e-4);
}

/* In so short a step, a mean that began from zero would stay far below either limit. */
TEST(a_breakable_joint_has_borne_its_load_for_long) {
    for (int32_t holds = 0; holds < 2; holds++) {
        bytes_t save = read_sample();
        set_float(save, BREAK_FORCE_AT, (holds ? 1.2f : 0.8f) * SAMPLE_MASS * SAMPLE_GRAVITY);
        stage_t *stage = load_sample(sealed(save));
        assert_ok(p2_world_step(stage->world, 0.001f));
        p2_joint_state_t joint;
        assert_ok(
            p2_joint_get_state(stage->world, only_joint(stage, find_body(stage, SAMPLE_HANGER)), &joint, sizeof joint));
        assert_int_equal(joint.flags, holds ? 0 : P2_JOINT_BROKEN);
        host_close(stage->context);
    }
}

TEST(a_sealed_prefix_is_damaged) {
    for (size_t size = SAVE_HEADER_SIZE + SAVE_CHECKSUM_SIZE;; size += WORD) {
        bytes_t save = read_sample();
        if (size == save.size) {
            splice(&save, size, 0, save.data, WORD);
            assert_refused(save, P2_ERROR_DAMAGED, "words are left over in the file");
            return;
        }
        splice(&save, size, save.size - size, NULL, 0);
        assert_refused(save, P2_ERROR_DAMAGED, "bytes are damaged");
    }
}

TEST(lack_of_memory_loses_nothing) {
    assert_load_survives_lack_of_memory(read_sample());
    assert_load_survives_lack_of_memory(with_recut_chain());
}

static int write_sample(void) {
    char path[32];
    (void)snprintf(path, sizeof path, "format%d.p2d", P2_SAVE_FORMAT);
    host_t *host = sample_build();
    bytes_t saved = save_world(host->world);
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(saved.data, saved.size, 1, file) == 1;
    if (file && fclose(file) != 0) is_written = false;
    free(saved.data);
    host_close(host);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}

#define SAMPLE_TEST(name, open)                                                                                        \
    { #name ", " #open, name, open, close_sample, NULL }
#define EVERY_WAY(name)                                                                                                \
    SAMPLE_TEST(name, open_sample), SAMPLE_TEST(name, open_saved_again), SAMPLE_TEST(name, open_without_caches),       \
        SAMPLE_TEST(name, open_recut_outline), SAMPLE_TEST(name, open_recut_chain)

int main(int argc, char **argv) {
    static const struct option options[] = {{"write", no_argument, NULL, 'w'}, {0}};
    int option = getopt_long(argc, argv, "", options, NULL);
    if (option == '?' || optind < argc) {
        (void)fputs("usage: snapshot_test_sample [--write]\n", stderr);
        return EXIT_FAILURE;
    }
    if (option == 'w') return write_sample();

    const struct CMUnitTest tests[] = {
        EVERY_WAY(settings_and_clock),
        EVERY_WAY(bodies),
        EVERY_WAY(living_bodies),
        EVERY_WAY(living_defs),
        EVERY_WAY(ids),
        EVERY_WAY(shapes),
        EVERY_WAY(kinds_of_tile),
        EVERY_WAY(joints),
        EVERY_WAY(joint_loads),
        EVERY_WAY(sleep_and_sensor_overlaps),
        EVERY_WAY(the_end_that_was_owed_is_the_only_event),
        EVERY_WAY(character),
        EVERY_WAY(pending_changes),
        SAMPLE_TEST(contacts, open_sample),
        SAMPLE_TEST(contacts, open_saved_again),
        cmocka_unit_test(a_breakable_joint_has_borne_its_load_for_long),
        cmocka_unit_test(a_sealed_prefix_is_damaged),
        cmocka_unit_test(lack_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
