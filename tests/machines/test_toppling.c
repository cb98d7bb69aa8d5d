/* Stacks that land on a slope and fall over. Nothing in them has restitution, so their energy can only fall. */
#include "../determinism/random.h"
#include "rig.h"

static void drop_stack(rig_t *rig, random_t *random) {
    double y = random_between(random, 0.6f, 1.5f);
    for (int count = 3 + random_below(random, 6); count > 0; count--) {
        double x = random_between(random, -0.2f, 0.2f), width = random_between(random, 0.6f, 3);
        double height = random_between(random, 0.3f, 1.8f), density = random_between(random, 30, 400);
        block(rig, x, y + height / 2, width, height, width * height * density);
        y += height + 0.01;
    }
}

/* Lanes may give back a third of a blow's speed, and so a ninth of its energy. No blow has more than the stack has
 * lost.
 */
static void a_toppling_stack_is_not_thrown(rig_t *rig, int seed) {
    random_t random = {(uint64_t)seed};
    float slope = random_between(&random, 0.1f, 0.35f);
    assert_ok(p2_body_set_pose(rig->world, ground(rig), p2_point(0, -1.5), slope));
    drop_stack(rig, &random);
    double start = total_energy(rig), least = start;
    for (int i = steps_in(rig, 3); i > 0; i--) {
        tick(rig);
        least = fmin(least, total_energy(rig));
        assert_below(total_energy(rig) - least, (start - least) / 9 + 1);
    }
}

int main(void) {
    const rig_test_t tests[] = {RIG_TEST(a_toppling_stack_is_not_thrown, (int)seed_count("P2D_STACKS", 400), STANDARD)};
    return run_rig_tests(tests, COUNT_OF(tests));
}
