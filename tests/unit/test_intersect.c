/* Lists of moving AABBs, against testing every pair. */
#include "unit.h"

#include "broadphase/intersect.h"

enum { ITEMS = 300 };

static uint8_t visits[ITEMS][ITEMS];

static bool note_pair(void *context, uint32_t item, uint32_t other) {
    (void)context;
    visits[p2_min_u(item, other)][p2_max_u(item, other)]++;
    return true;
}

/* Side k of one is its least edge, and side k + 2 of the other its greatest, negated. */
static bool stays_beyond(const p2_kinetic_aabb_t *a, const p2_kinetic_aabb_t *b) {
    for (int k = 0; k < 2; k++)
        if (a->from[k] > -b->from[k + 2] && a->to[k] > -b->to[k + 2]) return true;
    return false;
}

static p2_kinetic_aabb_t take_path(random_t *random, int32_t reach, int32_t speed, uint32_t item) {
    int32_t x = random_below(random, reach), y = random_below(random, reach), size = random_below(random, 40);
    int32_t right = 500 + random_below(random, speed), up = random_below(random, speed);
    return p2_kinetic_aabb((p2_aabb_t){x, y, x + size, y + size},
                           (p2_aabb_t){x + right, y + up, x + right + size, y + up + size}, item);
}

static void check_lists(int32_t reach, int32_t speed, uint32_t split) {
    static p2_kinetic_aabb_t paths[ITEMS], work[ITEMS];
    random_t random = {(uint64_t)reach + speed};
    for (uint32_t i = 0; i < ITEMS; i++) paths[i] = work[i] = take_path(&random, reach, speed, i);
    memset(visits, 0, sizeof visits);
    p2_kinetic_aabbs_t first = {work, split}, second = {work + split, ITEMS - split};
    assert_true(split ? p2_intersect(first, second, note_pair, NULL) : p2_intersect_within(second, note_pair, NULL));
    for (uint32_t a = 0; a < ITEMS; a++)
        for (uint32_t b = a; b < ITEMS; b++) {
            bool is_wanted = split ? a < split && b >= split : a != b;
            assert_int_equal(visits[a][b],
                             is_wanted && !stays_beyond(&paths[a], &paths[b]) && !stays_beyond(&paths[b], &paths[a]));
        }
}

TEST(each_pair_that_may_meet_is_visited_once) {
    for (int32_t reach = 1; reach <= 10000; reach *= 10)
        for (int32_t speed = 1; speed <= 1000; speed *= 30)
            for (uint32_t split = 0; split < ITEMS; split = 7 * split + 3) check_lists(reach, speed, split);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_pair_that_may_meet_is_visited_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
