/* Colouring, batching, islands and groups, on random constraint graphs. */
#include "unit.h"

#include "math/simd.h"
#include "solver/batching.h"
#include "solver/groups.h"

enum { BODIES = 90, MAX_CONSTRAINTS = 5000, VARIANTS = 3 };

/* With a hub, body 0 is in a third of the constraints, which takes more colours than a word has bits. */
static p2_constraints_t random_constraints(random_t *random, p2_constraint_t *constraints, uint32_t count,
                                           bool has_hub) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = has_hub && i % 3 == 0 ? 0 : (uint32_t)random_below(random, BODIES);
        uint32_t b = (a + 1 + (uint32_t)random_below(random, BODIES - 1)) % BODIES;
        if (i % 5 == 4) b = P2_NONE;
        constraints[i] = (p2_constraint_t){.body_a = i % 2 ? b : a, .body_b = i % 2 ? a : b, .index = i};
    }
    return (p2_constraints_t){constraints, count};
}

static p2_batches_t batched(p2_constraints_t given, uint32_t lanes, p2_thread_pool_t *threads, p2_arena_t *arena) {
    const p2_batching_t batching = {lanes, VARIANTS, 3, 0, {1, 2, 3}};
    p2_constraints_t constraints = {P2_TAKE(arena, p2_constraint_t, given.count), given.count};
    memcpy(constraints.at, given.at, given.count * sizeof *given.at);
    p2_coloring_t coloring =
        p2_color_constraints(constraints, 0, &batching, BODIES, P2_TAKE(arena, uint32_t, 2 * BODIES + 2));
    p2_measure_coloring(&coloring, &batching);
    p2_batches_t batches = {.constraints = P2_TAKE(arena, p2_constraint_t, constraints.count)};
    batches.starts = P2_TAKE(arena, uint32_t, 2 * coloring.color_count + 1);
    batches.all = P2_TAKE(arena, p2_batch_t, coloring.max_batches);
    batches.data = P2_TAKE(arena, char, coloring.max_bytes);
    batches.tallies = P2_TAKE(arena, uint32_t, p2_worker_count(threads) * p2_tally_length(&coloring, &batching));
    p2_make_batches(&coloring, &batching, NULL, threads, &(p2_body_copies_t){.next_static = BODIES}, &batches);
    assert_in_range(p2_batch_count(&batches), 1, coloring.max_batches);
    const p2_batch_t *last = &batches.all[p2_batch_count(&batches) - 1];
    assert_true((char *)last->data + batching.batch_sizes[last->variant] <= (char *)batches.data + coloring.max_bytes);
    return batches;
}

/* Static sides count as bodies here, since each has a solver body of its own. */
static void check_color(const p2_batches_t *batches, uint32_t color, p2_constraints_t given, uint32_t lanes,
                        uint32_t *next) {
    bool is_used[BODIES + MAX_CONSTRAINTS] = {0};
    uint32_t end = p2_first_batch(batches, color + 1, false);
    for (uint32_t i = p2_first_batch(batches, color, false); i < end; i++) {
        p2_batch_t batch = batches->all[i];
        assert_int_equal(batch.first, *next);
        assert_int_equal(batch.color_end, end);
        assert_in_range(batch.end - batch.first, 1, lanes);
        for (; *next < batch.end; ++*next) {
            p2_constraint_t constraint = batches->constraints[*next];
            assert_int_equal(p2_variant_of(&given.at[constraint.index]), batch.variant);
            assert_false(is_used[constraint.body_a] || is_used[constraint.body_b]);
            is_used[constraint.body_a] = is_used[constraint.body_b] = true;
        }
    }
}

static void check_each_is_batched_once(const p2_batches_t *batches, p2_constraints_t given) {
    bool is_listed[MAX_CONSTRAINTS] = {0};
    for (const p2_constraint_t *c = batches->constraints; c < batches->constraints + given.count; c++) {
        assert_int_equal(p2_min_u(c->body_a, BODIES), p2_min_u(given.at[c->index].body_a, BODIES));
        assert_int_equal(p2_min_u(c->body_b, BODIES), p2_min_u(given.at[c->index].body_b, BODIES));
        assert_false(is_listed[c->index]);
        is_listed[c->index] = true;
    }
}

TEST(no_colour_uses_a_body_twice_and_lanes_and_threads_change_no_order) {
    random_t random = {1};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_thread_pool_t *threads = p2_thread_pool_create(&heap, &(p2_world_def_t){.thread_count = 3}, &(p2_error_t){0});
    p2_thread_pool_open(threads);
    for (uint32_t count = 1; count < MAX_CONSTRAINTS; count += 7 + count / 8) {
        p2_constraints_t given =
            random_constraints(&random, P2_TAKE(&arena, p2_constraint_t, count), count, count % 2 == 0);
        for (uint32_t i = 0; i < count; i++) given.at[i].key = (uint32_t)random_below(&random, VARIANTS);
        p2_batches_t narrow = batched(given, 1, NULL, &arena);
        check_each_is_batched_once(&narrow, given);
        for (uint32_t lanes = 4; lanes <= P2_MAX_LANES; lanes *= 2) {
            p2_batches_t wide = batched(given, lanes, threads, &arena);
            assert_memory_equal(wide.constraints, narrow.constraints, count * sizeof *wide.constraints);
            uint32_t next = 0;
            for (uint32_t color = 0; color < wide.color_count; color++) check_color(&wide, color, given, lanes, &next);
            assert_int_equal(next, count);
        }
        p2_arena_reset(&arena);
    }
    p2_thread_pool_close(threads);
    p2_thread_pool_destroy(&heap, threads);
    p2_arena_free(&arena);
}

/* A star of three, and a chain of two that is no hub's. */
TEST(a_hubs_constraints_repeat_except_the_last) {
    const struct {
        uint32_t a, b, color;
        bool repeats;
    } cases[] = {{0, 1, 0, true}, {0, 2, 1, true}, {0, P2_NONE, 2, false}, {4, 5, 0, false}, {5, 6, 1, false}};
    p2_constraint_t constraints[P2_LENGTH(cases)];
    for (size_t i = 0; i < P2_LENGTH(cases); i++)
        constraints[i] = (p2_constraint_t){.body_a = cases[i].a, .body_b = cases[i].b};
    uint32_t scratch[2 * 8];
    p2_color_constraints((p2_constraints_t){constraints, P2_LENGTH(cases)}, 0, &(p2_batching_t){4, 1, 3, 0, {1}}, 7,
                         scratch);
    for (size_t i = 0; i < P2_LENGTH(cases); i++) {
        assert_int_equal(p2_color_of(&constraints[i]), cases[i].color);
        assert_int_equal((constraints[i].key & P2_KEY_REPEATS) != 0, cases[i].repeats);
    }
}

/* Gives each body the lowest number that it is connected to. */
static void flood(p2_constraints_t constraints, uint32_t labels[BODIES]) {
    for (uint32_t body = 0; body < BODIES; body++) labels[body] = body;
    for (uint32_t pass = 0; pass < BODIES; pass++)
        for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++)
            if (p2_both_dynamic(c))
                labels[c->body_a] = labels[c->body_b] = p2_min_u(labels[c->body_a], labels[c->body_b]);
}

TEST(islands_match_a_flood_fill) {
    random_t random = {2};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    static p2_body_t records[BODIES];
    uint64_t dirty[3] = {0};
    p2_bodies_t bodies = {.all = {.at = records, .count = BODIES}, .dirty = {.at = dirty, .count = P2_LENGTH(dirty)}};
    uint64_t words[] = {3, UINT64_MAX, (UINT64_C(1) << (BODIES - 64)) - 1};
    p2_bits_t everyone = {.at = words, .count = P2_LENGTH(words)};
    for (uint32_t count = 0; count < 150; count += 3) {
        p2_constraint_t storage[MAX_CONSTRAINTS];
        uint32_t labels[BODIES];
        flood(random_constraints(&random, storage, count, false), labels);
        for (uint32_t body = 0; body < BODIES; body++) records[body].rest_time = random_between(&random, 0, 1);
        p2_graph_t graph = {.bodies.list = p2_bits_list(&everyone, &arena),
                            .contacts = {storage, count / 3},
                            .joints = {storage + count / 3, count - count / 3}};
        p2_islands_t islands = p2_find_islands(&graph, &arena);
        p2_measure_islands(&islands, &graph, &bodies, &arena);
        for (uint32_t body = 0; body < BODIES; body++) {
            double min_rest_time = INFINITY;
            for (uint32_t other = 0; other < BODIES; other++) {
                assert_int_equal(islands.island_of[body] == islands.island_of[other], labels[body] == labels[other]);
                if (labels[body] == labels[other]) min_rest_time = min_or_nan(min_rest_time, records[other].rest_time);
            }
            assert_near(islands.all[islands.island_of[body]].rest_time, min_rest_time, 0);
        }
    }
    p2_arena_free(&arena);
}

/* A bit for each of six bodies whose island has changed. The islands are then remembered. */
static uint32_t changed_bodies(p2_bodies_t *bodies, p2_constraints_t contacts, p2_constraints_t joints) {
    uint32_t awake[] = {0, 1, 2, 3, 4, 5}, changed = 0;
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_graph_t graph = {.bodies.list = {awake, P2_LENGTH(awake)}, .contacts = contacts, .joints = joints};
    p2_islands_t islands = p2_find_islands(&graph, &arena);
    p2_measure_islands(&islands, &graph, bodies, &arena);
    for (uint32_t i = 0; i < P2_LENGTH(awake); i++)
        changed |= (uint32_t)p2_island_has_changed(&islands.all[islands.island_of[i]], bodies) << i;
    p2_remember_islands(&islands, graph.bodies.list, bodies);
    p2_arena_free(&arena);
    return changed;
}

TEST(an_islands_key_changes_with_its_constraints_and_not_otherwise) {
    enum { FIRST = 0x07, SECOND = 0x38 }; /* two islands of three */
    static p2_body_t records[6];
    static p2_body_details_t details[6];
    uint64_t dirty[2] = {0};
    p2_bodies_t bodies = {.all = {.at = records}, .details = {.at = details}, .dirty = {.at = dirty, .count = 2}};
    p2_constraint_t c[] = {{0, 1, 0, 0}, {1, 2, 1, 0},       {3, 4, 2, 0},       {4, 5, 3, 0},
                           {0, 2, 4, 0}, {P2_NONE, 4, 5, 0}, {P2_NONE, 4, 6, 0}, {1, P2_NONE, 7, 0}};
    const p2_constraints_t none = {c, 0}, all = {c, P2_LENGTH(c)};
    assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 4}, none), FIRST | SECOND);

    /* A contact within an island, one with the ground, the same again, and one with the ground as its b. */
    const uint32_t gains[] = {FIRST, SECOND, SECOND, FIRST};
    for (uint32_t i = 0; i < P2_LENGTH(gains); i++) {
        assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 4 + i}, none), 0);
        assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 5 + i}, none), gains[i]);
    }

    p2_constraint_t reversed[P2_LENGTH(c)];
    for (uint32_t i = 0; i < all.count; i++) reversed[i] = c[all.count - 1 - i], reversed[i].index = 20 + i;
    records[1].rest_time = 1;
    assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){reversed, all.count}, none), 0);

    c[7].body_a = 2; /* another body has the ground */
    assert_int_equal(changed_bodies(&bodies, all, none), FIRST);
    assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 7}, (p2_constraints_t){c + 7, 1}), FIRST);
    assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 7}, none), FIRST);
    p2_bits_add(&bodies.dirty, 5);
    assert_int_equal(changed_bodies(&bodies, (p2_constraints_t){c, 7}, none), SECOND);
}

/* Body 0 is kinematic, the next 2,000 are one island, and the rest are islands of ten, of which every third has a
 * patch. */
TEST(groups_keep_islands_whole_and_patches_apart) {
    enum { LARGE = 2000, SMALL = 10, COUNT = 1 + LARGE + 300 * SMALL, ISLANDS = 302 };
    static uint32_t island_of[COUNT], awake[COUNT], map[COUNT], sizes[ISLANDS];
    static p2_patch_t patches[ISLANDS], *choices[ISLANDS];
    for (uint32_t i = 0; i < COUNT; i++) {
        island_of[i] = i > LARGE ? 2 + (i - LARGE - 1) / SMALL : i > 0;
        awake[i] = i, map[i] = (i ? i : P2_KINEMATIC_BIT) + 1;
    }
    for (uint32_t i = 2; i < ISLANDS; i += 3) choices[i] = &patches[i];
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};

    p2_grouping_t grouping = p2_group_islands(&(p2_islands_t){island_of, NULL, ISLANDS}, choices,
                                              &(p2_awake_bodies_t){.list = {awake, COUNT}, .map = map}, &arena);
    assert_int_equal(grouping.count, 1 + 100 + 4); /* the 2,000 small islands' bodies in lanes fill four */
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t group = grouping.group_of[i];
        assert_int_equal(group == 0, i <= LARGE);
        assert_ptr_equal(grouping.patches[group], choices[island_of[i]]);
        if (i && island_of[i] == island_of[i - 1]) assert_int_equal(group, grouping.group_of[i - 1]);
        if (group) assert_in_range(++sizes[group], 1, P2_FULL_GROUP + SMALL);
    }
    p2_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_colour_uses_a_body_twice_and_lanes_and_threads_change_no_order),
        cmocka_unit_test(a_hubs_constraints_repeat_except_the_last),
        cmocka_unit_test(islands_match_a_flood_fill),
        cmocka_unit_test(an_islands_key_changes_with_its_constraints_and_not_otherwise),
        cmocka_unit_test(groups_keep_islands_whole_and_patches_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
