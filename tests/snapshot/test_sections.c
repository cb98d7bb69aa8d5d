/* Sections that are unknown, missing, repeated, misplaced or damaged. */
#include "saves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const tags[] = {"WRLD", "BODY", "JOIN", "PAIR", "ISLE", "pcs1", "con1", "slv1"};

static bytes_t save_of(const char *scene) {
    host_t *host = host_playing(scene, 20);
    bytes_t save = save_world(host->world);
    host_close(host);
    return save;
}

static void insert_section(bytes_t *save, size_t at, const char *tag, uint8_t words) {
    uint8_t section[SECTION_HEADER_SIZE + 8 * WORD] = {0};
    memcpy(section, tag, SECTION_TAG_SIZE);
    section[SECTION_TAG_SIZE] = words * WORD;
    memset(section + SECTION_HEADER_SIZE, 0xFF, words * WORD);
    splice(save, at, 0, section, SECTION_HEADER_SIZE + words * WORD);
}

static void assert_damaged(bytes_t save, const char *before, const char *tag, const char *after) {
    char cause[80];
    (void)snprintf(cause, sizeof cause, "%s%s%s", before, tag, after);
    assert_refused(save, P2_ERROR_DAMAGED, cause);
}

static uint64_t hash_of(bytes_t save) {
    host_t *host = open_save(save);
    uint64_t hash = p2_world_hash(host->world);
    host_close(host);
    return hash;
}

TEST(the_sections_are_as_documented) {
    bytes_t save = save_of("joints");
    size_t at = SAVE_HEADER_SIZE;
    for (int32_t i = 0; i < COUNT_OF(tags); i++, at += section_size(save.data + at))
        assert_memory_equal(save.data + at, tags[i], SECTION_TAG_SIZE);
    assert_int_equal(at, save.size - SAVE_CHECKSUM_SIZE);
    free(save.data);
}

TEST(unknown_caches_change_nothing_wherever_they_are) {
    bytes_t save = save_of("everything");
    for (int32_t i = 0; i < COUNT_OF(tags); i++) insert_section(&save, tag_at(save, tags[i]), "new1", (uint8_t)i);
    insert_section(&save, save.size - SAVE_CHECKSUM_SIZE, "slv9", 3);
    assert_int_equal(hash_of(save), hash_of(save_of("everything")));
}

TEST(an_unknown_required_section_is_named) {
    bytes_t save = save_of("joints");
    insert_section(&save, tag_at(save, "pcs1"), "WIND", 2);
    assert_refused(save, P2_ERROR_NEWER_FORMAT, "section WIND");
}

TEST(a_tag_is_text_that_begins_with_a_letter) {
    static const char *const wrong[] = {"\0\0\0\0", "1abc", "ab\ncd", "ABC\xE9", "abc "};
    for (int32_t i = 0; i < COUNT_OF(wrong); i++) {
        bytes_t save = save_of("joints");
        insert_section(&save, SAVE_HEADER_SIZE, wrong[i], 0);
        assert_refused(save, P2_ERROR_DAMAGED, "a section has no tag");
    }
}

TEST(a_missing_section_is_named) {
    for (int32_t i = 0; i < COUNT_OF(tags) - SAVE_CACHE_COUNT; i++) {
        bytes_t save = save_of("joints");
        remove_section(&save, tags[i]);
        assert_damaged(save, "section ", tags[i], " is missing");
    }
}

TEST(a_repeated_section_is_named) {
    for (int32_t i = 0; i < COUNT_OF(tags); i++) {
        bytes_t save = save_of("joints");
        size_t at = tag_at(save, tags[i]);
        splice(&save, at, 0, save.data + at, section_size(save.data + at));
        assert_damaged(save, "section ", tags[i], " appears twice");
    }
}

TEST(a_misplaced_section_is_named) {
    for (int32_t i = 0; i + 1 < COUNT_OF(tags); i++) {
        bytes_t save = save_of("joints");
        size_t at = tag_at(save, tags[i]);
        splice(&save, end_of(save, tags[i + 1]), 0, save.data + at, section_size(save.data + at));
        remove_section(&save, tags[i]);
        assert_damaged(save, "section ", tags[i], " comes after");
    }
}

TEST(a_false_length_is_named) {
    for (int32_t i = 0; i < COUNT_OF(tags); i++) {
        for (int32_t lie = 0; lie < 4; lie++) {
            bytes_t save = save_of("joints");
            size_t at = content_at(save, tags[i]);
            int64_t room = (int64_t)(save.size - SAVE_CHECKSUM_SIZE - end_of(save, tags[i]));
            const int64_t changes[] = {room + WORD, (int64_t)1 << 32, INT64_MIN, -1};
            resize_section_at(save.data, save.size, at, changes[lie]);
            assert_damaged(save, "section ", tags[i], lie < 3 ? " is longer than the file" : " is not whole words");
        }
    }
}

TEST(a_section_must_hold_just_its_records) {
    static const uint8_t zero[WORD] = {0};
    for (int32_t i = 0; i < COUNT_OF(tags); i++) {
        bytes_t longer = save_of("everything"), shorter = save_of("everything");
        size_t end = end_of(longer, tags[i]);
        resize_section_at(longer.data, longer.size, end, WORD);
        splice(&longer, end, 0, zero, WORD);
        assert_damaged(longer, "words are left over in ", tags[i], "");
        resize_section_at(shorter.data, shorter.size, end, -WORD);
        splice(&shorter, end - WORD, WORD, NULL, 0);
        assert_damaged(shorter, "", tags[i], "");
    }
}

TEST(a_false_count_is_named) {
    static const char *const counted[] = {"BODY", "JOIN", "PAIR", "ISLE", "pcs1"};
    for (int32_t i = 0; i < COUNT_OF(counted); i++) {
        bytes_t save = save_of("joints");
        set_word(save, content_at(save, counted[i]), 50000);
        assert_damaged(save, "a count in ", counted[i], " is out of range");
    }
    bytes_t save = save_of("joints");
    set_word(save, end_of(save, "JOIN") - WORD, 1); /* of lost joints */
    assert_damaged(save, "a count in ", "JOIN", " is out of range");
}

/* A box on a floor, with a slack rope to it, so that the offsets below are known. */
static bytes_t small_save(int32_t steps) {
    host_t *host = host_open(NULL);
    p2_body_def_t def = body_at(&host->stage, P2_BODY_DYNAMIC, 0, 0.35f);
    p2_body_id box = add_kind(&host->stage, &def, NULL, KIND_BOX);
    add_floor(&host->stage, 2);
    p2_joint_def_t rope = joint_between(P2_JOINT_DISTANCE, P2_JOINT_LIMIT, (p2_body_id){0}, box);
    rope.upper = 10;
    add_joint(&host->stage, rope, p2_point(0, 2), def.position);
    step(host->world, steps);
    bytes_t save = save_world(host->world);
    host_close(host);
    return save;
}

static void assert_word_refused(int32_t steps, const char *tag, size_t index, uint32_t word, const char *cause) {
    bytes_t save = small_save(steps);
    set_word(save, content_at(save, tag) + index * WORD, word);
    assert_refused(save, P2_ERROR_DAMAGED, cause);
}

TEST(a_known_cache_is_not_trusted) {
    enum { PIECE_COUNT = 3, FIRST_INDEX = 4, SECOND_INDEX = 11, REUSABLE = 28, HOLD = 1, MULTIPLIER = 10 };
    assert_word_refused(5, "pcs1", PIECE_COUNT, 0, "too few pieces");
    assert_word_refused(5, "pcs1", PIECE_COUNT, UINT32_MAX, "a count in pcs1");
    assert_word_refused(5, "pcs1", FIRST_INDEX, 64, "a piece's index is wrong");
    assert_word_refused(5, "pcs1", SECOND_INDEX, 0, "a piece's index is wrong");
    assert_word_refused(5, "con1", REUSABLE, 2, "a contact is impossible");
    assert_word_refused(5, "slv1", HOLD, 32, "hold is impossible");
    assert_word_refused(5, "slv1", MULTIPLIER, 0x7FC00000, "not finite");
}

/* With that bit set, the word after the first body's cache is taken for its lent mass. */
TEST(a_lent_mass_is_not_negative) {
    enum { HOLD = 1, LENT_MASS = 5, HAS_LENT_MASS = 1 << 17 };
    bytes_t save = small_save(5);
    set_word(save, content_at(save, "slv1") + HOLD * WORD, HAS_LENT_MASS);
    set_float(save, content_at(save, "slv1") + LENT_MASS * WORD, -1);
    assert_refused(save, P2_ERROR_DAMAGED, "lent mass is impossible");
}

TEST(the_usual_step_is_within_its_limits) {
    const float wrong[] = {-1e-6f, nextafterf(P2_MAX_STEP, 2)};
    for (int32_t i = 0; i < COUNT_OF(wrong); i++) {
        bytes_t save = small_save(5);
        set_float(save, content_at(save, "slv1"), wrong[i]);
        assert_refused(save, P2_ERROR_DAMAGED, "the usual step is impossible");
    }
    bytes_t save = small_save(5);
    set_float(save, content_at(save, "slv1"), P2_MAX_STEP);
    assert_int_not_equal(hash_of(save), hash_of(small_save(5)));
}

TEST(a_body_in_a_sleeping_island_was_not_stepped) {
    enum { FIRST_STATE = 8, WAS_AWAKE = 1 << 5 };
    assert_word_refused(120, "BODY", FIRST_STATE, WAS_AWAKE, "a body's state is impossible");
}

static void assert_hash_notices(const char *tag, size_t words_from_end) {
    bytes_t save = small_save(5);
    size_t at = end_of(save, tag) - words_from_end * WORD;
    set_word(save, at, word_at(save, at) ^ 1);
    assert_int_not_equal(hash_of(save), hash_of(small_save(5)));
}

TEST(the_hash_notices_the_state_of_the_solver) {
    /* The mean load is followed by a linear spring's two words, and then by the count of lost joints. */
    enum { MEAN_LOAD_WORDS = 3, WORDS_AFTER = 3, REUSABLE_FROM_END = 2 };
    bytes_t save = small_save(5);
    for (size_t i = 1; i <= (end_of(save, "slv1") - content_at(save, "slv1")) / WORD; i++)
        assert_hash_notices("slv1", i);
    for (size_t i = 1; i <= MEAN_LOAD_WORDS; i++) assert_hash_notices("JOIN", WORDS_AFTER + i);
    assert_hash_notices("con1", REUSABLE_FROM_END);
    free(save.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sections_are_as_documented),
        cmocka_unit_test(unknown_caches_change_nothing_wherever_they_are),
        cmocka_unit_test(an_unknown_required_section_is_named),
        cmocka_unit_test(a_tag_is_text_that_begins_with_a_letter),
        cmocka_unit_test(a_missing_section_is_named),
        cmocka_unit_test(a_repeated_section_is_named),
        cmocka_unit_test(a_misplaced_section_is_named),
        cmocka_unit_test(a_false_length_is_named),
        cmocka_unit_test(a_section_must_hold_just_its_records),
        cmocka_unit_test(a_false_count_is_named),
        cmocka_unit_test(a_known_cache_is_not_trusted),
        cmocka_unit_test(a_lent_mass_is_not_negative),
        cmocka_unit_test(the_usual_step_is_within_its_limits),
        cmocka_unit_test(a_body_in_a_sleeping_island_was_not_stepped),
        cmocka_unit_test(the_hash_notices_the_state_of_the_solver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
