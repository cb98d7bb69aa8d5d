/* Restored worlds that in other engines have drifted from the original, for want of hidden solver state. */
#include "tally.h"

#include <stdlib.h>

enum { COLUMNS = 5, ROWS = 6, LAST_STEP = 360 };

static void build_pusher_and_block(p2_world_t *world) {
    add_ground(world);
    launch(world, add_box(world, P2_BODY_KINEMATIC, -3, 1.5, 1, 3), 2, 0);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            add_shape_flags(world, add_crate(world, column, 0.5 + row), P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS);
}

static void assert_same_bodies(const p2_world_t *world, const p2_world_t *expected) {
    p2_body_id bodies[COLUMNS * ROWS + 2];
    int32_t count = 0;
    assert_ok(p2_world_bodies(expected, bodies, COUNT_OF(bodies), &count));
    assert_int_equal(count, COUNT_OF(bodies));
    for (int i = 0; i < count; i++) {
        p2_body_def_t a = body_def_of(world, bodies[i]);
        p2_body_def_t b = body_def_of(expected, bodies[i]);
        assert_memory_equal(&a, &b, sizeof a);
    }
}

static void assert_same_events(const p2_world_t *world, const p2_world_t *expected) {
    assert_int_equal(p2_world_event_count(world), p2_world_event_count(expected));
    for (int i = 0; i < p2_world_event_count(expected); i++) {
        p2_event_t a = event_at(world, i);
        p2_event_t b = event_at(expected, i);
        assert_memory_equal(&a, &b, sizeof a);
    }
}

static void restore_through_bytes(p2_world_t *to, const p2_world_t *from) {
    size_t size = 0;
    (void)p2_world_save(from, NULL, 0, &size);
    void *bytes = malloc(size);
    assert_ok(p2_world_save(from, bytes, size, &size));
    assert_ok(p2_world_load(to, bytes, size));
    free(bytes);
}

enum { SAVE_LATER = 1, IN_PLACE = 2, THROUGH_BYTES = 4, VARIANTS = 8 };

static void a_restored_world_repeats_every_bit(p2_world_t *original, int variant) {
    int saved_at = (variant & SAVE_LATER) ? 120 : 90;
    build_pusher_and_block(original);
    step(original, saved_at);

    p2_world_t *restored = open_world();
    if (variant & IN_PLACE) {
        build_pusher_and_block(restored);
        step(restored, 200);
    }
    if (variant & THROUGH_BYTES) restore_through_bytes(restored, original);
    else assert_ok(p2_world_copy(restored, original));

    int events = 0;
    for (int i = saved_at; i < LAST_STEP; i++) {
        events += tally_steps(original, 1).total;
        step(restored, 1);
        assert_same_bodies(restored, original);
        assert_same_events(restored, original);
        assert_int_equal(p2_world_hash(restored), p2_world_hash(original));
    }
    assert_true(events > 0);
    close_world(restored);
}

int main(void) {
    const struct CMUnitTest tests[] = {VARIANT_TEST(a_restored_world_repeats_every_bit, VARIANTS)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
