/* Random bodies thrown about closed rooms neither leave nor gain energy. The environment variable P2D_ROOMS sets how
 * many seeds are run. */
#include "room.h"

enum { USUAL_COUNT = 3000, STEPS = 60 };

#define MAX_GAIN 0.02

/* Returns whether it kept to both. */
static bool run_room(long seed) {
    room_t room = random_room((uint64_t)seed);
    double start = room_energy(&room), gain = 0;
    int leaks = 0;
    while (room.step_count < STEPS && !leaks) {
        step_room(&room);
        leaks = count_leaks(&room);
        if (room.motion != ROOM_SHAKEN) gain = max_or_nan(gain, room_energy(&room) / start - 1);
    }
    close_world(room.world);
    if (!leaks && gain <= MAX_GAIN) return true;
    print_error("seed %ld (%s): %d out after step %d, energy +%.3g%%\n", seed, room.description, leaks, room.step_count,
                100 * gain);
    return false;
}

TEST(nothing_leaks_and_energy_does_not_rise) {
    int failures = 0;
    for (long seed = 0, count = seed_count("P2D_ROOMS", USUAL_COUNT); seed < count; seed++) failures += !run_room(seed);
    assert_int_equal(failures, 0);
}

/* In each, a sharp sliver slides fast round a chain of over 20 links, or round a moving room that is drawn with fewer.
 */
TEST(a_sliver_does_not_work_its_way_under_a_bend) {
    static const long seeds[] = {12132, 18876, 29058, 18798, 25024, 26858};
    for (int i = 0; i < COUNT_OF(seeds); i++) assert_true(run_room(seeds[i]));
}

/* A spinning box is knocked into a one-way wall with which it had no contact. */
TEST(a_one_way_wall_holds_what_is_knocked_into_it) { assert_true(run_room(96266)); }

/* A much heavier body runs over a sliver, which must not be put back so far that it is jammed in a wall. */
TEST(a_heavy_body_does_not_carry_a_sliver_into_a_wall) {
    static const long seeds[] = {6014, 6495, 7715, 11047, 15524};
    for (int i = 0; i < COUNT_OF(seeds); i++) assert_true(run_room(seeds[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_leaks_and_energy_does_not_rise),
                                       cmocka_unit_test(a_sliver_does_not_work_its_way_under_a_bend),
                                       cmocka_unit_test(a_one_way_wall_holds_what_is_knocked_into_it),
                                       cmocka_unit_test(a_heavy_body_does_not_carry_a_sliver_into_a_wall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
