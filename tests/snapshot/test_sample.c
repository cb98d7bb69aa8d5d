/* Every release must open format1.p2d whole. What is expected comes from sample.c, from what 1.0 read from the file,
 * and from mechanics, never from a hash, so the solver is free to change. */
#include "sample_checks.h"

const sample_t sample = {.path = "format1.p2d",
                         .size = 9824,
                         .build = sample_build,
                         .world_flags = P2_WORLD_NO_EXTRA_SUBSTEPS,
                         .push_force_scale = 0.5f, /* the same force, in newtons where a metre is 2 units */
                         .next_body = SAMPLE_ID(ID_BODY, 19, 0)};

/* Offsets in the file: of the chain's and the outline's lists of pieces, and of the hanger's joint's break_force. */
enum { CHAIN_PIECES_AT = 1532 * WORD, OUTLINE_PIECES_AT = 1655 * WORD, BREAK_FORCE_AT = 1851 * WORD };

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

static int open_recut_outline(void **state) { return *state = load_sample(with_recut_outline()), 0; }
static int open_recut_chain(void **state) { return *state = load_sample(with_recut_chain()), 0; }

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

#define FORMAT_1_WAYS(name) EVERY_WAY(name), SAMPLE_TEST(name, open_recut_outline), SAMPLE_TEST(name, open_recut_chain)

int main(void) {
    const struct CMUnitTest tests[] = {
        SHARED_CHECKS(FORMAT_1_WAYS),
        FORMAT_1_WAYS(living_bodies),
        WITH_CACHES(contacts),
        cmocka_unit_test(a_breakable_joint_has_borne_its_load_for_long),
        cmocka_unit_test(a_sealed_prefix_is_damaged),
        cmocka_unit_test(lack_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
