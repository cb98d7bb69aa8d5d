/* core/bits, core/sort, core/crew and core/problem, each against the plainest way to do the same. */
#include "unit.h"

#include "core/bits.h"
#include "core/slots.h"
#include "core/sort.h"
#include "core/thread_pool.h"
#include "core/tuner.h"

#include <stdlib.h>

enum { INDICES = 9000 }; /* Over two blocks of 4,096. */

static void check_members(const p2_bits_t *bits, const bool expected[INDICES], p2_arena_t *arena) {
    p2_indices_t list = p2_bits_list(bits, arena);
    uint32_t count = 0;
    uint32_t next = p2_bits_next(bits, 0);
    for (uint32_t i = 0; i < INDICES; i++) {
        assert_int_equal(p2_bits_has(bits, i), expected[i]);
        if (!expected[i]) continue;
        assert_int_equal(list.at[count++], i);
        assert_int_equal(next, i);
        next = p2_bits_next(bits, i + 1);
    }
    assert_int_equal(next, P2_NONE);
    assert_int_equal(list.count, count);
    assert_int_equal(p2_bits_count(bits), count);
}

TEST(sets_match_arrays_of_flags) {
    random_t random = {1};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_bits_t sets[3] = {0};
    bool flags[3][INDICES];
    for (int32_t sparseness = 1; sparseness < 2 * INDICES; sparseness *= 2) {
        for (int32_t set = 0; set < 3; set++) {
            assert_true(p2_bits_reserve(&heap, &sets[set], INDICES));
            for (uint32_t i = 0; i < INDICES; i++) {
                flags[set][i] = random_below(&random, sparseness) == 0;
                p2_bits_put(&sets[set], i, flags[set][i]);
            }
        }
        p2_bits_t clone = p2_bits_clone(&sets[0], &arena);
        p2_bits_unite(&clone, &sets[1], &sets[2]);
        for (uint32_t i = 0; i < INDICES; i++) flags[0][i] = flags[0][i] || (flags[1][i] && !flags[2][i]);
        check_members(&clone, flags[0], &arena);
        check_members(&sets[1], flags[1], &arena);
    }
    for (int32_t set = 0; set < 3; set++) P2_FREE(&heap, &sets[set]);
    p2_arena_free(&arena);
}

TEST(stocked_sets_come_back_empty) {
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    for (uint32_t round = 0; round < 4; round++) {
        assert_true(p2_bits_stock(&arena, 2, (1 + round / 2) * INDICES));
        for (uint32_t set = 0; set < 6; set++) {
            p2_bits_t bits = p2_bits_empty(INDICES, &arena);
            for (uint32_t i = 0; i < INDICES; i++) assert_false(p2_bits_has(&bits, i));
            for (uint32_t i = set; i < INDICES; i += 7) p2_bits_add(&bits, i);
        }
        p2_arena_reset(&arena);
    }
    p2_arena_free(&arena);
    assert_int_equal(heap.bytes, 0);
}

TEST(slots_hand_out_the_lowest_free_index) {
    random_t random = {2};
    p2_heap_t heap = {0};
    p2_slots_t slots = {0};
    bool used[INDICES + 1] = {0};
    assert_true(p2_bits_reserve(&heap, &slots.used, INDICES + 1));
    for (int32_t round = 0; round < 3 * INDICES; round++) {
        uint32_t index = (uint32_t)random_below(&random, INDICES);
        assert_int_equal(p2_slots_has(&slots, index), used[index]);
        bool gives_back = used[index] && (slots.count == INDICES || round % 2 == 0);
        if (gives_back) {
            p2_slots_free(&slots, index);
        } else {
            for (index = 0; used[index];) index++;
            assert_int_equal(p2_slots_take(&slots), index);
        }
        used[index] = !gives_back;
    }
    P2_FREE(&heap, &slots.used);
}

/* Values count up, so comparing them last makes qsort stable. */
static int compare_keyed(const void *left, const void *right) {
    uint32_t a[4];
    uint32_t b[4];
    memcpy(a, left, sizeof a);
    memcpy(b, right, sizeof b);
    for (int32_t i = 0; i < 4; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

TEST(sorting_matches_a_stable_qsort) {
    enum { MOST = 700 };
    static const uint32_t masks[] = {0, 3, 0x300, 0x80000001, UINT32_MAX};
    static p2_keyed_t items[MOST], spare[MOST], expected[MOST];
    random_t random = {3};
    for (uint32_t count = 0; count < MOST; count += 1 + count / 50) {
        uint32_t varying[3];
        for (int32_t word = 0; word < 3; word++) varying[word] = masks[random_below(&random, P2_LENGTH(masks))];
        for (uint32_t i = 0; i < count; i++) {
            items[i].first = random_bits(&random) & varying[0];
            items[i].second = random_bits(&random) & varying[1];
            items[i].third = random_bits(&random) & varying[2];
            items[i].value = i;
        }
        memcpy(expected, items, sizeof items);
        qsort(expected, count, sizeof *expected, compare_keyed);
        assert_memory_equal(p2_sort(items, spare, count), expected, count * sizeof *items);
    }
}

enum { WORKERS = 4, MAX_ITEMS = 500 };

typedef struct tally_t {
    uint32_t grain;
    uint32_t visits[MAX_ITEMS];
    uint32_t misaligned[WORKERS];
} tally_t;

static void visit(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    tally_t *tally = context;
    tally->misaligned[worker] += begin % tally->grain;
    for (uint32_t i = begin; i < end; i++) tally->visits[i]++;
}

TEST(a_crew_visits_each_item_once) {
    p2_heap_t heap = {0};
    p2_error_t error = {0};
    p2_thread_pool_t *threads = p2_thread_pool_create(&heap, &(p2_world_def_t){.thread_count = WORKERS}, &error);
    assert_int_equal(p2_worker_count(threads), WORKERS);
    p2_thread_pool_open(threads);
    for (uint32_t count = 0; count < MAX_ITEMS; count++) {
        tally_t tally = {.grain = 1 + count % 23};
        p2_parallel_for(count % 10 == 0 ? NULL : threads, visit, &tally, count, tally.grain);
        for (uint32_t i = 0; i < MAX_ITEMS; i++) assert_int_equal(tally.visits[i], i < count);
        for (uint32_t i = 0; i < WORKERS; i++) assert_int_equal(tally.misaligned[i], 0);
    }
    p2_thread_pool_close(threads);
    p2_thread_pool_destroy(&heap, threads);
    assert_int_equal(heap.bytes, 0);
}

TEST(a_problem_keeps_its_first_cause) {
    p2_error_t error = {0};
    assert_true(p2_check_range(&error, "mass", 1, 0, 1));
    assert_false(p2_check_pair(&error, "velocity", 0, NAN, 1));
    assert_false(p2_check_range(&error, "mass", 2, 0, 1));
    assert_false(p2_check_flags(&error, "flags", 1, 1));
    assert_int_equal(error.status, P2_ERROR_NOT_FINITE);
    assert_non_null(strstr(error.text, "velocity"));
}

static uint32_t steps_with(p2_tuner_t *tuner, p2_sharing_t wanted, const float *costs) {
    uint32_t count = 0;
    for (int step = 0; step < 5000; step++) {
        p2_sharing_t way = p2_tuner_choice(tuner);
        count += way == wanted;
        p2_tuner_record(tuner, costs[way]);
    }
    return count;
}

TEST(a_pacer_follows_the_cheapest_way_and_shares_when_in_doubt) {
    p2_tuner_t tuner = {0};
    assert_in_range(steps_with(&tuner, P2_SHARE_ALL, (float[]){1, 1.3f, 1.6f}), 4900, 5000);
    assert_in_range(steps_with(&tuner, P2_SHARE_NOTHING, (float[]){2, 1.5f, 1}), 4000, 5000);
    assert_in_range(steps_with(&tuner, P2_SHARE_ALL_BUT_SOLVER, (float[]){2, 1, 1.5f}), 4000, 5000);
    assert_in_range(steps_with(&tuner, P2_SHARE_ALL, (float[]){1, 0.98f, 0.98f}), 4800, 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pacer_follows_the_cheapest_way_and_shares_when_in_doubt),
        cmocka_unit_test(sets_match_arrays_of_flags),
        cmocka_unit_test(stocked_sets_come_back_empty),
        cmocka_unit_test(slots_hand_out_the_lowest_free_index),
        cmocka_unit_test(sorting_matches_a_stable_qsort),
        cmocka_unit_test(a_crew_visits_each_item_once),
        cmocka_unit_test(a_problem_keeps_its_first_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
