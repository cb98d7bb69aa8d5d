/* Bodies that other engines have left asleep in mid-air. */
#include "scene.h"

enum { SHRINK_PEDESTAL, REMOVE_PEDESTAL, REVERSE_GRAVITY, LIFT_TOP_BOX, WAYS_TO_UNSETTLE };

static void what_loses_its_support_moves_in_the_next_step(p2_world_t *world, int way) {
    p2_body_id pedestal = add_box(world, P2_BODY_STATIC, 0, -1, 4, 2);
    p2_body_id boxes[3];
    for (int i = 0; i < 3; i++) boxes[i] = add_crate(world, 0, 0.5 + i);
    step_until_asleep(world);

    if (way == SHRINK_PEDESTAL) reshape(world, pedestal, p2_box(4, 1));
    if (way == REMOVE_PEDESTAL) teleport(world, pedestal, 50, -1);
    if (way == REVERSE_GRAVITY) EDIT_WORLD(world, edited.gravity.y *= -1);
    if (way == LIFT_TOP_BOX) teleport(world, boxes[2], 0, 10);
    step(world, 1);

    double free_fall = (way == REVERSE_GRAVITY ? GRAVITY : -GRAVITY) * DT;
    for (int i = way == LIFT_TOP_BOX ? 2 : 0; i < 3; i++)
        assert_percent(p2_body_velocity(world, boxes[i]).y, free_fall, 20);
}

typedef struct hanging_t {
    p2_body_id anchor;
    p2_body_id ball;
    p2_joint_id rod;
} hanging_t;

static hanging_t hang_ball_asleep(p2_world_t *world) {
    p2_body_id anchor = add_body(world, P2_BODY_KINEMATIC, 0, 0);
    p2_body_id ball = add_ball(world, 0, -2, 0.25);
    p2_joint_id rod = add_joint(world, joint_between(world, P2_JOINT_DISTANCE, anchor, ball, ORIGIN, p2_point(0, -2)));
    step_until_asleep(world);
    return (hanging_t){anchor, ball, rod};
}

static void a_moving_anchor_wakes_what_hangs_from_it(p2_world_t *world) {
    hanging_t hanging = hang_ball_asleep(world);
    launch(world, hanging.anchor, 1, 0);
    for (int i = 1; i <= 300; i++) {
        step(world, 1);
        assert_near(distance_between(p2_point(i / 60.0, 0), p2_body_position(world, hanging.ball)), 2, 0.02);
    }
}

static void destroying_a_joint_wakes_what_it_held(p2_world_t *world) {
    hanging_t hanging = hang_ball_asleep(world);
    assert_ok(p2_joint_destroy(world, hanging.rod));
    step(world, 60);
    assert_point(p2_body_position(world, hanging.ball), 0, -7, 0.05);
}

static double jump_apex(p2_world_t *world, p2_body_id player) {
    teleport(world, player, 0, -2);
    launch(world, player, 0, 9);
    while (p2_body_velocity(world, player).y > 0) step(world, 1);
    return p2_body_position(world, player).y;
}

static void a_sleeper_drops_through_a_platform_and_jumps_back_freely(p2_world_t *world) {
    p2_body_id player = add_crate(world, 0, 0);
    double free_apex = jump_apex(world, player);

    p2_body_id platform = add_box(world, P2_BODY_STATIC, 0, -0.1, 6, 0.2);
    EDIT_SHAPE(world, shape_of(world, platform), edited.one_way = p2_vec2(0, 1));
    step_until_asleep(world);
    assert_near(p2_body_position(world, player).y, 0.5, 0.01);

    assert_ok(p2_body_drop_through(world, player));
    step(world, 1);
    assert_percent(p2_body_velocity(world, player).y, -GRAVITY * DT, 1);
    step(world, 40);
    assert_below(p2_body_position(world, player).y, -1.5);

    assert_near(jump_apex(world, player), free_apex, 1e-4);
    step_until_asleep(world);
    assert_near(p2_body_position(world, player).y, 0.5, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(what_loses_its_support_moves_in_the_next_step, WAYS_TO_UNSETTLE),
        WORLD_TEST(a_moving_anchor_wakes_what_hangs_from_it),
        WORLD_TEST(destroying_a_joint_wakes_what_it_held),
        WORLD_TEST(a_sleeper_drops_through_a_platform_and_jumps_back_freely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
