/* solver/coloring and sleep/islands, on random graphs of constraints. */
#include "unit.h"

#include "sleep/islands.h"

enum { BODIES = 90, MOST_LINKS = 400, VARIANTS = 3 };

/* With a hub, body 0 is in a third of the links, which takes more colours than a word has bits. */
static p2_links_t random_links(random_t *random, p2_link_t *links, uint32_t count, bool has_hub) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = has_hub && i % 3 == 0 ? 0 : (uint32_t)random_below(random, BODIES);
        uint32_t b = (a + 1 + (uint32_t)random_below(random, BODIES - 1)) % BODIES;
        if (i % 5 == 4) b = P2_NONE;
        links[i] = i % 2 == 0 ? (p2_link_t){.a = a, .b = b, .item = i} : (p2_link_t){.a = b, .b = a, .item = i};
    }
    return (p2_links_t){links, count};
}

static void check_color(const p2_coloring_t *coloring, uint32_t color, const uint8_t *variants, uint32_t lanes,
                        uint32_t *next) {
    bool is_used[BODIES] = {0};
    for (uint32_t i = coloring->color_starts[color]; i < coloring->color_starts[color + 1]; i++) {
        p2_batch_t batch = coloring->batches[i];
        assert_int_equal(batch.first, *next);
        assert_in_range(batch.end - batch.first, 1, lanes);
        for (; *next < batch.end; ++*next) {
            assert_int_equal(variants[coloring->items[*next]], batch.variant);
            const uint32_t ends[] = {coloring->a[*next], coloring->b[*next]};
            for (size_t side = 0; side < 2; side++) {
                if (ends[side] == P2_NONE) continue;
                assert_false(is_used[ends[side]]);
                is_used[ends[side]] = true;
            }
        }
    }
}

TEST(no_colour_uses_a_body_twice_and_width_changes_no_order) {
    random_t random = {1};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    for (uint32_t count = 1; count < MOST_LINKS; count += 7) {
        p2_link_t storage[MOST_LINKS];
        uint8_t variants[MOST_LINKS];
        p2_links_t links = random_links(&random, storage, count, count % 2 == 0);
        for (uint32_t i = 0; i < count; i++) variants[i] = (uint8_t)random_below(&random, VARIANTS);
        p2_coloring_t narrow = p2_color(links, variants, VARIANTS, BODIES, 1, &arena);
        for (uint32_t lanes = 4; lanes <= P2_MAX_LANES; lanes *= 2) {
            p2_coloring_t wide = p2_color(links, variants, VARIANTS, BODIES, lanes, &arena);
            assert_memory_equal(wide.items, narrow.items, count * sizeof *wide.items);
            uint32_t next = 0;
            for (uint32_t color = 0; color < wide.color_count; color++)
                check_color(&wide, color, variants, lanes, &next);
            assert_int_equal(next, count);
        }
        bool is_listed[MOST_LINKS] = {0};
        for (uint32_t i = 0; i < count; i++) {
            p2_link_t link = links.at[narrow.items[i]];
            assert_true(narrow.a[i] == link.a && narrow.b[i] == link.b && !is_listed[link.item]);
            is_listed[link.item] = true;
        }
        p2_arena_reset(&arena);
    }
    p2_arena_free(&arena);
}

/* Gives each body the least number that it is connected to. */
static void flood(p2_links_t links, uint32_t labels[BODIES]) {
    for (uint32_t body = 0; body < BODIES; body++) labels[body] = body;
    for (uint32_t pass = 0; pass < BODIES; pass++)
        for (const p2_link_t *link = links.at; link < links.at + links.count; link++)
            if (link->a != P2_NONE && link->b != P2_NONE)
                labels[link->a] = labels[link->b] = p2_min_u(labels[link->a], labels[link->b]);
}

TEST(islands_match_a_flood_fill) {
    random_t random = {2};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    static p2_body_t records[BODIES];
    p2_bodies_t bodies = {.all = {.at = records, .count = BODIES}};
    uint64_t words[] = {UINT64_MAX, (UINT64_C(1) << (BODIES - 64)) - 1};
    p2_bits_t everyone = {.at = words, .count = P2_LENGTH(words)};
    for (uint32_t count = 0; count < 150; count += 3) {
        p2_link_t storage[MOST_LINKS];
        uint32_t labels[BODIES];
        flood(random_links(&random, storage, count, false), labels);
        for (uint32_t body = 0; body < BODIES; body++) records[body].rest_time = random_between(&random, 0, 1);
        p2_solver_input_t input = {.bodies = &bodies,
                                   .awake = p2_bits_list(&everyone, &arena),
                                   .contact_links = {storage, count / 3},
                                   .joint_links = {storage + count / 3, count - count / 3}};
        p2_islands_t islands = p2_find_islands(&input, &arena);
        for (uint32_t body = 0; body < BODIES; body++) {
            float least_rest = INFINITY;
            for (uint32_t other = 0; other < BODIES; other++) {
                assert_int_equal(islands.island_of[body] == islands.island_of[other], labels[body] == labels[other]);
                if (labels[body] == labels[other]) least_rest = fminf(least_rest, records[other].rest_time);
            }
            assert_near(islands.all[islands.island_of[body]].rest_time, least_rest, 0);
        }
    }
    p2_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_colour_uses_a_body_twice_and_width_changes_no_order),
        cmocka_unit_test(islands_match_a_flood_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
