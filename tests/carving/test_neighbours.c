/* A carve among what it does not cut: tile maps, chains, round neighbours and sensors. */
#include "cuts.h"
#include "tally.h"

static p2_shape_id add_post(p2_world_t *world, p2_body_id body, float x, float foot) {
    p2_geometry_t post = p2_box(1, 6);
    post.center = p2_vec2(x, foot + 3);
    return add_shape(world, body, post);
}

/* The stump is a fifth of the top. The joint's anchor is in the ground, 35 m away. */
static void a_stump_and_a_joint_stay_with_their_ground(p2_world_t *world, int is_map) {
    static const p2_vec2_t line[] = {{50, 2}, {25, 2}, {0, 2}};
    uint16_t cells[100];
    for (int i = 0; i < 100; i++) cells[i] = 1;
    p2_body_id level = add_body(world, P2_BODY_STATIC, 0, 0);
    p2_shape_id ground = add_shape(world, level, is_map ? p2_tiles(50, 2, 1, 1, cells) : p2_chain(line, 3, 0));
    add_post(world, level, 10, 2);
    p2_joint_id joint = add_joint(world, joint_between(world, P2_JOINT_REVOLUTE, level, add_ball(world, 45, 3, 0.5),
                                                       p2_point(45, 1.5), p2_point(45, 1.5)));
    pieces_t pieces = slice(world, level, p2_vec2(8, 3), p2_vec2(12, 3));
    assert_int_equal(pieces.count, 1);
    assert_near(area_of(world, shape_of(world, pieces.at[0])), 5, 1e-3);
    assert_int_equal(shape_count(world, level), 2);
    assert_true(p2_shape_body(world, ground).bits == level.bits);
    assert_true(joint_def_of(world, joint).body_a.bits == level.bits);
}

static void tangent_circles_that_are_shaved_stay_together(p2_world_t *world) {
    for (int i = 0; i < 50; i++) {
        p2_vec2_t along = p2_vec2((float)cos(0.0123 * i), (float)sin(0.0123 * i)),
                  aside = p2_scale(p2_perp(along), 2.7f);
        p2_body_id pair = add_body(world, P2_BODY_DYNAMIC, 0, 0);
        add_shape(world, pair, p2_circle(p2_scale(along, 3), 3));
        add_shape(world, pair, p2_circle(p2_scale(along, -3), 3));
        p2_geometry_t cutter = p2_capsule(p2_add(aside, p2_scale(along, -9)), p2_add(aside, p2_scale(along, 9)), 0.45f);
        assert_int_equal(carve(world, pair, cutter, 0, 0).count, 0);
        assert_ok(p2_body_destroy(world, pair));
    }
}

static void a_sleeping_sensor_notices_only_a_crater_that_empties_it(p2_world_t *world) {
    p2_body_id ground = add_body(world, P2_BODY_STATIC, 0, 0);
    add_hills(world, ground, 1000, 1);
    double x = 4.5 * PI, y = hill_height(x);
    p2_body_id probe = add_box(world, P2_BODY_DYNAMIC, x, y - 3, 1, 1);
    add_shape_flags(world, probe, P2_SHAPE_SENSOR);
    EDIT_BODY(world, probe, edited.gravity_scale = 0);
    step_until_event(world, P2_EVENT_SENSOR_BEGIN);
    step_until_asleep(world);
    for (int is_near = 0; is_near < 2; is_near++) {
        tally_t tally = {0};
        crater(world, ground, is_near ? x : 90, is_near ? y - 3 : hill_height(90), 2);
        step(world, 1);
        tally_events(world, &tally);
        assert_int_equal(tally.count[P2_EVENT_SENSOR_END], is_near);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_stump_and_a_joint_stay_with_their_ground, 2),
        WORLD_TEST(tangent_circles_that_are_shaved_stay_together),
        WORLD_TEST(a_sleeping_sensor_notices_only_a_crater_that_empties_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
