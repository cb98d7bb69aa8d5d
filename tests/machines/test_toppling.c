/* Stacks and towers of unlike blocks, as they are built, knocked and dropped. */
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

enum { STOREYS = 4, MAX_CONTACTS = 32 };

static p2_body_id timber(rig_t *rig, random_t *random, double x, double y, double width, double height) {
    const double densities[] = {0.5, 0.7, 1, 2.5, 7.8};
    return block(rig, x, y + height / 2, width, height, width * height * densities[random_below(random, 5)]);
}

/* Each storey is a plank on two posts. Returns the top plank. */
static p2_body_id tower(rig_t *rig, random_t *random) {
    p2_body_id plank = NO_BODY;
    double y = 0;
    ground(rig);
    for (int storey = 0; storey < STOREYS; storey++) {
        double height = random_between(random, 0.8f, 1.8f), width = random_between(random, 0.15f, 0.4f);
        double depth = random_between(random, 0.12f, 0.3f);
        timber(rig, random, -0.9, y, width, height), timber(rig, random, 0.9, y, width, height);
        plank = timber(rig, random, 0, y + height, 2.5, depth);
        y += height + depth;
    }
    return plank;
}

/* Rigid blocks would not move. The bound is the third of a degree that a player would not see. */
static void a_new_tower_does_not_lurch(rig_t *rig, int seed) {
    random_t random = {(uint64_t)seed};
    p2_body_id top = tower(rig, &random);
    for (int i = steps_in(rig, 1); i > 0; i--) {
        tick(rig);
        assert_near(position_of(rig, top).x, 0, position_of(rig, top).y * DEGREE / 3);
    }
}

/* A blow may sink in, but is out again in four steps; and another may follow it. */
static void a_plank_that_bounces_does_not_sink_into_its_post(rig_t *rig, int seed) {
    random_t random = {(uint64_t)seed};
    rig->material.restitution = 0.2f;
    tower(rig, &random);
    run_for(rig, 1);
    p2_body_id knocked = rig->bodies[random_below(&random, rig->body_count)];
    double sideways = random_between(&random, -3, 3);
    set_velocity(rig, knocked, sideways, random_between(&random, 0, 3));
    for (int i = steps_in(rig, 2), deep_for = 0; i > 0; i--) {
        tick(rig);
        deep_for = deepest_among(rig, MAX_CONTACTS) > 0.02 ? deep_for + 1 : 0;
        assert_in_range(deep_for, 0, 8);
    }
}

int main(void) {
    int count = (int)seed_count("P2D_STACKS", 400);
    const rig_test_t tests[] = {
        RIG_TEST(a_toppling_stack_is_not_thrown, count, STANDARD),
        RIG_TEST(a_new_tower_does_not_lurch, count / 4, STANDARD),
        RIG_TEST(a_plank_that_bounces_does_not_sink_into_its_post, count, STANDARD),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
