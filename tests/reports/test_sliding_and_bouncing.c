/* Faults in contacts that users of other engines have met. */
#include "scene.h"

/* Returns where the box ends up. The slope that it slides down is the same for every `last_height`. */
static p2_transform_t slide_over_bend(p2_world_t *world, float last_height) {
    const p2_vec2_t points[] = {{-10, 0}, {0, 0}, {10, -1}, {20, last_height}};
    p2_body_id hill = add_body(world, P2_BODY_STATIC, 0, 0);
    add_shape(world, hill, p2_chain(points, COUNT_OF(points), 0));
    set_material(world, hill, 0, 0);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, -5, 0.1, 2, 0.2);
    launch(world, box, 3, 0);
    while (p2_body_position(world, box).x < 5) {
        step(world, 1);
        assert_above(p2_body_velocity(world, box).x, 2.97);
    }
    return p2_body_transform(world, box);
}

static void a_box_does_not_catch_on_a_bend_in_a_chain(p2_world_t *world, int variant) {
    p2_world_t *other = open_world();
    p2_transform_t expected = slide_over_bend(other, -3);
    close_world(other);
    p2_transform_t end = slide_over_bend(world, (float)(variant - 2));
    assert_point(end.position, expected.position.x, expected.position.y, 1e-4);
    assert_near(end.rotation.s, expected.rotation.s, 1e-4);
}

static void a_slab_that_was_once_dynamic_stops_a_fast_ball(p2_world_t *world, int was_dynamic) {
    p2_body_id slab = add_box(world, was_dynamic ? P2_BODY_DYNAMIC : P2_BODY_STATIC, 58.85, 69.18, 20, 2.12);
    EDIT_BODY(world, slab, edited.type = P2_BODY_STATIC);
    p2_body_id ball = add_ball(world, 58.92, 77.54, 0.3);
    set_material(world, ball, 0, 0.9);
    launch(world, ball, 104.87, -281.07);
    step(world, 4);
    assert_vec(p2_body_velocity(world, ball), 104.87, 0.9 * 281.07, 2);
    assert_above(p2_body_position(world, ball).y, 70.54);
}

static void an_elastic_ball_neither_gains_nor_loses_height(p2_world_t *world) {
    add_ground(world);
    p2_body_id ball = add_ball(world, 0, 10.5, 0.5);
    set_material(world, ball, 0.6, 1);
    int peaks = 0;
    for (int i = 0; i < 60 * 150 && peaks < 50; i++) {
        bool was_rising = p2_body_velocity(world, ball).y > 0;
        step(world, 1);
        if (!was_rising || p2_body_velocity(world, ball).y > 0) continue;
        assert_near(p2_body_position(world, ball).y, 10.5, 0.1);
        peaks++;
    }
    assert_int_equal(peaks, 50);
}

static void a_slow_glancing_ball_bounces_when_the_threshold_is_zero(p2_world_t *world) {
    no_gravity(world);
    EDIT_WORLD(world, edited.bounce_threshold = 0);
    add_ground(world);
    p2_body_id ball = add_ball(world, 0, 0.3, 0.1);
    set_material(world, ball, 0, 1);
    launch(world, ball, 5, -0.5);
    step(world, 60);
    assert_percent(p2_body_velocity(world, ball).x, 5, 1);
    assert_percent(p2_body_velocity(world, ball).y, 0.5, 1);
}

static void a_contact_reports_the_weight_and_takes_new_friction_at_once(p2_world_t *world) {
    set_material(world, add_ground(world), 1, 0);
    p2_body_id box = add_crate(world, 0, 0.5);
    set_mass(world, box, 10);
    step(world, 20);
    assert_percent(only_contact(world, box).normal_force, 100, 1);
    step_until_asleep(world);
    assert_percent(only_contact(world, box).normal_force, 100, 1);

    launch(world, box, 10, 0);
    step(world, 10);
    set_material(world, box, 0.04, 0);
    double before = p2_body_velocity(world, box).x;
    step(world, 1);
    assert_percent(before - p2_body_velocity(world, box).x, sqrt(0.04) * GRAVITY * DT, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_box_does_not_catch_on_a_bend_in_a_chain, 2),
        VARIANT_TEST(a_slab_that_was_once_dynamic_stops_a_fast_ball, 2),
        WORLD_TEST(an_elastic_ball_neither_gains_nor_loses_height),
        WORLD_TEST(a_slow_glancing_ball_bounces_when_the_threshold_is_zero),
        WORLD_TEST(a_contact_reports_the_weight_and_takes_new_friction_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
