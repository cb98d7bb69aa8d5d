/* Smooth motion lets the direct solver take several sub-steps as one. The answers are still those of mechanics. */
#include "scene.h"

/* The faster it turns, the shorter the strides. Each seat pulls with m w^2 r. */
static void a_carousel_reports_the_pull_of_its_seats(p2_world_t *world, int variant) {
    double spin = 1 << variant;
    no_gravity(world);
    p2_body_id hub = add_ball(world, 0, 0, 1);
    assert_ok(p2_body_set_angular_velocity(world, hub, (float)spin));
    add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, hub));
    p2_joint_id hinge = {0};
    for (int side = -1; side <= 1; side += 2) {
        p2_body_id seat = add_crate(world, 3 * side, 0);
        launch(world, seat, 0, 3 * side * spin);
        hinge = add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, hub, seat));
    }
    step(world, 60);
    assert_int_equal(stats_of(world).boosted_bodies, 3);
    assert_percent(p2_length(state_of(world, hinge).force), 3 * spin * spin, 1);
}

/* Friction stops both in v^2 / 2 mu g. */
static void a_heavy_block_slides_with_its_plank(p2_world_t *world) {
    add_ground(world);
    p2_body_id plank = add_box(world, P2_BODY_DYNAMIC, 0, 0.25, 6, 0.5), block = add_crate(world, 0, 1);
    set_mass(world, block, 3000);
    step(world, 30);
    launch(world, plank, 5, 0), launch(world, block, 5, 0);
    step(world, 90);
    assert_percent(p2_body_position(world, block).x, 25 / (2 * 0.6 * GRAVITY), 1);
    assert_percent(p2_body_position(world, plank).x, 25 / (2 * 0.6 * GRAVITY), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_carousel_reports_the_pull_of_its_seats, 4),
        WORLD_TEST(a_heavy_block_slides_with_its_plank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
