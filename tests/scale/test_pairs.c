/* Many things whose AABBs overlap make few pairs, and lose none that matters. */
#include "tally.h"

enum { SIDE = 24, MANY = SIDE * SIDE };

static p2_point_t place(int i) { return p2_point(i % SIDE, (int)(i / SIDE)); }

/* Each sweeps over ten others in a step. One gains on its neighbour by 1 m/s, and they go on together. */
static void a_flock_pairs_by_relative_motion(p2_world_t *world) {
    p2_body_id birds[MANY];
    no_gravity(world);
    for (int i = 0; i < MANY; i++)
        birds[i] = add_ball(world, place(i).x, place(i).y, 0.1), launch(world, birds[i], 240, 240);
    launch(world, birds[100], 241, 240);
    step(world, 90);
    assert_below(stats_of(world).pairs, 5 * MANY);
    for (int i = 0; i < MANY; i++)
        assert_vec(p2_body_velocity(world, birds[i]), i == 100 || i == 101 ? 240.5 : 240, 240, 0.05);
}

static void a_fast_row_is_stopped_by_what_is_in_its_way(p2_world_t *world, int type) {
    p2_body_id shots[MANY];
    no_gravity(world);
    p2_body_id wall = add_box(world, type, 10, MANY / 2.0, 1, MANY + 2);
    if (type == P2_BODY_DYNAMIC) set_mass(world, wall, 1e5);
    for (int i = 0; i < MANY; i++) shots[i] = add_ball(world, 0, i, 0.1), launch(world, shots[i], 200, 0);
    step(world, 10);
    for (int i = 0; i < MANY; i++) assert_near(p2_body_position(world, shots[i]).x, 9.4, 0.05);
}

/* They meet each other so often that the loop's searches change to a tree, which must have the wall too. */
static void a_volley_from_one_muzzle_is_stopped(p2_world_t *world, int type) {
    p2_body_id shots[MANY];
    no_gravity(world);
    p2_body_id wall = add_box(world, type, 10, 0, 1, 20);
    if (type == P2_BODY_DYNAMIC) set_mass(world, wall, 1e7);
    for (int i = 0; i < MANY; i++) {
        shots[i] = add_ball(world, 0, 0, 0.1), launch(world, shots[i], 200, i * 1e-3);
        EDIT_SHAPE(world, shape_of(world, shots[i]), edited.group = -1);
    }
    step(world, 10);
    for (int i = 0; i < MANY; i++) assert_near(p2_body_position(world, shots[i]).x, 9.4, 0.05);
}

static void lifts_on_one_spot_carry_a_ball(p2_world_t *world) {
    for (int i = 0; i < MANY; i++)
        launch(world, add_box(world, P2_BODY_KINEMATIC, 0, -0.5, 4, 1), 0, i == 300 ? 1 : -1);
    p2_body_id ball = add_ball(world, 0, 1, 0.5);
    step(world, 120);
    assert_int_equal(stats_of(world).pairs, 1);
    assert_point(p2_body_position(world, ball), 0, 2.5, 0.005);
}

/* By group, or by category and mask in volleys that each have a group. They land on a moving plate, which is none of
 * them. */
static void sparks_on_one_spot_pair_only_with_others(p2_world_t *world, int by_group) {
    p2_body_id sparks[MANY];
    p2_body_id plate = add_box(world, P2_BODY_KINEMATIC, 0, -0.5, 20, 1);
    launch(world, plate, 0, 0.1);
    for (int i = 0; i < MANY; i++) {
        sparks[i] = add_ball(world, i * 1e-4, 1, 0.1);
        EDIT_SHAPE(world, shape_of(world, sparks[i]), edited.group = by_group ? -1 : -1 - i / 10, edited.category = 2,
                   edited.mask = by_group ? UINT64_MAX : 1);
    }
    step(world, 60);
    assert_int_equal(stats_of(world).pairs, MANY);
    for (int i = 0; i < MANY; i++) assert_point(p2_body_position(world, sparks[i]), i * 1e-4, 0.2, 0.005);
}

static void a_body_of_many_shapes_is_hit_as_one(p2_world_t *world) {
    no_gravity(world);
    p2_body_id ship = add_body(world, P2_BODY_DYNAMIC, 0, 0), ball = add_ball(world, -3, (SIDE - 1) / 2.0, 1);
    for (int i = 0; i < MANY; i++)
        add_shape(world, ship, p2_circle(p2_vec2((float)place(i).x, (float)place(i).y), 0.6f));
    set_mass(world, ball, mass_of(world, ship).mass);
    launch(world, ship, -2, 0);
    step(world, 90);
    assert_below(stats_of(world).pairs, 10);
    assert_vec(p2_body_velocity(world, ship), -1, 0, 0.01);
    assert_vec(p2_body_velocity(world, ball), -1, 0, 0.01);
}

/* It crosses a solid map 40 m wide, from clear of it to clear of it. */
static void a_sensor_has_one_pair_with_a_tile_map(p2_world_t *world) {
    enum { CELLS = 80 };
    static uint16_t cells[CELLS * CELLS];
    for (int i = 0; i < CELLS * CELLS; i++) cells[i] = 1;
    add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0), p2_tiles(CELLS, CELLS, 0.5f, 1, cells));
    p2_body_id radar = add_circle(world, P2_BODY_KINEMATIC, -12, 20, 10);
    add_shape_flags(world, radar, P2_SHAPE_SENSOR);
    launch(world, radar, 32, 0);
    tally_t tally = {0};
    for (int i = 0; i < 120; i++) {
        step(world, 1), tally_events(world, &tally);
        assert_below(stats_of(world).pairs, 1);
        double x = p2_body_position(world, radar).x;
        if (fabs(fabs(x - 20) - 30) > 0.6)
            assert_int_equal(visitor_count(world, shape_of(world, radar)), fabs(x - 20) < 30);
    }
    assert_one_sensor_overlap(tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_flock_pairs_by_relative_motion),
        VARIANT_TEST(a_fast_row_is_stopped_by_what_is_in_its_way, 3),
        VARIANT_TEST(a_volley_from_one_muzzle_is_stopped, 3),
        WORLD_TEST(lifts_on_one_spot_carry_a_ball),
        VARIANT_TEST(sparks_on_one_spot_pair_only_with_others, 2),
        WORLD_TEST(a_body_of_many_shapes_is_hit_as_one),
        WORLD_TEST(a_sensor_has_one_pair_with_a_tile_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
