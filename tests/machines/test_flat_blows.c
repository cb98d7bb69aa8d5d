/* Blows with no restitution: on several flush faces at once, on stacks, and by a ball. */
#include "scene.h"

/* A column of unit blocks, centred on its origin. */
static p2_body_id add_blocks(p2_world_t *world, p2_body_type_t type, double x, int count) {
    p2_body_id body = add_body(world, type, x, 0);
    p2_geometry_t block = p2_box(1, 1);
    for (int i = 0; i < count; i++) block.center.y = (float)i - (float)(count - 1) / 2, add_shape(world, body, block);
    return body;
}

static void assert_moves_at(const p2_world_t *world, p2_body_id body, double speed, double tolerance) {
    assert_vec(p2_body_velocity(world, body), speed, 0, tolerance);
    assert_near(p2_body_angular_velocity(world, body), 0, tolerance);
}

static void a_box_stops_at_a_wall_of_blocks(p2_world_t *world, int variant) {
    double speed = 3 << variant;
    no_gravity(world);
    add_blocks(world, P2_BODY_STATIC, 4.7, 20);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, 0, 0.3, 6, 6);
    launch(world, box, speed, 0);
    step(world, 40);
    assert_moves_at(world, box, 0, speed / 1000);
}

static void two_ships_of_blocks_go_on_together(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id a = add_blocks(world, P2_BODY_DYNAMIC, 0, 3 << variant),
               b = add_blocks(world, P2_BODY_DYNAMIC, 3, 3 << variant);
    launch(world, a, 20, 0);
    step(world, 20);
    assert_moves_at(world, a, 10, 0.02);
    assert_moves_at(world, b, 10, 0.02);
}

static void a_box_with_others_behind_it_stops_as_dead(p2_world_t *world, int variant) {
    double speed = 2 + 2 * (variant % 8);
    no_gravity(world);
    add_blocks(world, P2_BODY_STATIC, 1.1 + 0.013 * variant, 20);
    p2_body_id box = add_box(world, P2_BODY_DYNAMIC, 0, 0.037 * variant, 1, 3);
    launch(world, box, speed, 0);
    for (int i = 0; i < 2 + variant % 3; i++)
        launch(world, add_box(world, P2_BODY_DYNAMIC, -0.7 - 0.4 * i, 0.037 * variant, 0.4, 0.4), speed, 0);
    step(world, 40);
    assert_moves_at(world, box, 0, speed / 1000);
}

/* They fall 0.3 to 2.3 m, each up to 1 cm above the next. With no restitution, none rises by as much as a bounce. */
static void a_stack_that_is_dropped_whole_does_not_rebound(p2_world_t *world, int variant) {
    add_ground(world);
    p2_body_id top = NO_BODY;
    for (int i = 0; i < 2 + variant % 4; i++)
        top = add_box(world, P2_BODY_DYNAMIC, 0, 0.8 + 0.087 * variant + i * (1 + 0.005 * (variant % 3)), 2, 1);
    for (int i = 0; i < 60; i++) {
        step(world, 1);
        assert_below(p2_body_velocity(world, top).y, 0.1);
    }
}

/* The lift starts up, stops from going down, or turns round. The stack takes its new speed, and no more. */
static void a_lift_that_jerks_does_not_throw_its_stack(p2_world_t *world, int variant) {
    double before = -1.5 * (variant % 3), after = before + 3;
    p2_body_id lift = add_box(world, P2_BODY_KINEMATIC, 0, -0.5, 4, 1), top = NO_BODY;
    for (int i = 0; i < 2 + variant / 3; i++) top = add_box(world, P2_BODY_DYNAMIC, 0, 0.25 + 0.5 * i, 0.5, 0.5);
    launch(world, lift, 0, before);
    step(world, 120);
    launch(world, lift, 0, after);
    for (int i = 0; i < 30; i++) {
        step(world, 1);
        assert_below(p2_body_velocity(world, top).y, after + 0.1);
    }
}

/* Friction can at most make it roll, which a disc does at two thirds of its speed, whenever in the step it lands. */
static void a_ball_that_lands_dead_rolls_on(p2_world_t *world, int variant) {
    add_ground(world);
    p2_body_id ball = add_circle(world, P2_BODY_DYNAMIC, 0, 0.3 + (2 + variant / 64.0) * 10 / 60, 0.3);
    launch(world, ball, 10, -10);
    step(world, 5);
    assert_percent(p2_body_velocity(world, ball).x, 10 * 2 / 3.0, 1);
}

static void rolling_resistance_adds_no_energy_to_a_landing(p2_world_t *world, int variant) {
    p2_shape_def_t material = p2_shape_def();
    material.rolling_resistance = 0.1f;
    no_gravity(world), add_ground(world);
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC, def.position = p2_point(0, 0.3 + (2 + variant / 64.0) * 12 / 60);
    def.velocity = p2_vec2(1.5f, -12), def.angular_velocity = -43;
    p2_body_id ball;
    p2_geometry_t circle = p2_circle(p2_vec2(0, 0), 0.3f);
    assert_ok(p2_body_create(world, &def, &ball));
    assert_ok(p2_shape_create(world, ball, &material, &circle, NULL));
    double before = INFINITY;
    for (int i = 0; i < 5; i++) {
        step(world, 1);
        double energy = kinetic_energy(world, ball);
        assert_below(energy, 1.001 * before);
        before = energy;
    }
}

/* The heights differ by a fifth of the last step's fall, so that it lands at each part of a step. */
static void a_cart_on_plain_axles_lands_dead(p2_world_t *world, int variant) {
    double y = 2 + 0.02 * (variant % 5);
    add_ground(world);
    p2_body_id frame = add_box(world, P2_BODY_DYNAMIC, 0, y + 0.4, 1.2, 0.3);
    set_mass(world, frame, variant / 5 ? 120 : 20);
    for (int side = -1; side < 2; side += 2) {
        p2_body_id wheel = add_ball(world, 0.7 * side, y, 0.3);
        set_mass(world, wheel, 10);
        add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, frame, wheel));
    }
    for (int i = 0; i < 90; i++) {
        step(world, 1);
        assert_below(p2_body_velocity(world, frame).y, world_def_of(world).bounce_threshold);
    }
    assert_near(p2_body_position(world, frame).y, 0.7, 0.005);
}

/* A slab pivots on one corner, on a block at rest, and slaps down on its whole face, which must stop it dead. */
static void a_slab_that_slaps_down_on_a_block_stays_down(p2_world_t *world, int variant) {
    double tilt = 0.01 + 0.005 * variant, spin = 3;
    add_ground(world);
    p2_body_id block = add_box(world, P2_BODY_DYNAMIC, 0, 0.5, 4, 1);
    step(world, 10);
    p2_vec2_t r = p2_rotate(p2_rot(tilt), p2_vec2(1.5f, 0.5f));
    p2_body_id slab = add_box(world, P2_BODY_DYNAMIC, r.x - 1.5, 1 + r.y, 3, 1);
    EDIT_BODY(world, slab, edited.angle = tilt, edited.angular_velocity = -spin,
              edited.velocity = p2_scale(p2_perp(r), -spin));
    double least = INFINITY;
    for (int i = 0; i < 30; i++) {
        step(world, 1);
        double energy = kinetic_energy(world, slab) + kinetic_energy(world, block);
        assert_below(p2_body_velocity(world, block).y, world_def_of(world).bounce_threshold);
        least = fmin(least, energy);
        if (i < 3) assert_below(energy, least + 0.05);
    }
}

/* A world of over 1,024 constraints reviews its islands every fourth step, and the blow may fall in any. */
static void add_distant_crowd(p2_world_t *world, int steps) {
    no_sleep(world);
    add_box(world, P2_BODY_STATIC, 0, -100.5, 1500, 1);
    for (int i = 0; i < 1100; i++) add_box(world, P2_BODY_DYNAMIC, 1.25 * (i - 550), -99.5, 1, 1);
    step(world, steps);
}

static void a_cart_lands_dead_in_a_large_world(p2_world_t *world, int variant) {
    add_distant_crowd(world, variant);
    a_cart_on_plain_axles_lands_dead(world, 2 * variant + 1);
}

static void a_stack_lands_dead_in_a_large_world(p2_world_t *world, int variant) {
    add_distant_crowd(world, variant);
    a_stack_that_is_dropped_whole_does_not_rebound(world, 14);
}

static void a_slab_stays_down_in_a_large_world(p2_world_t *world, int variant) {
    add_distant_crowd(world, variant);
    a_slab_that_slaps_down_on_a_block_stays_down(world, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_box_stops_at_a_wall_of_blocks, 4),
        VARIANT_TEST(two_ships_of_blocks_go_on_together, 4),
        VARIANT_TEST(a_box_with_others_behind_it_stops_as_dead, 24),
        VARIANT_TEST(a_stack_that_is_dropped_whole_does_not_rebound, 24),
        VARIANT_TEST(a_lift_that_jerks_does_not_throw_its_stack, 12),
        VARIANT_TEST(a_cart_on_plain_axles_lands_dead, 10),
        VARIANT_TEST(a_slab_that_slaps_down_on_a_block_stays_down, 8),
        VARIANT_TEST(a_cart_lands_dead_in_a_large_world, 4),
        VARIANT_TEST(a_stack_lands_dead_in_a_large_world, 4),
        VARIANT_TEST(a_slab_stays_down_in_a_large_world, 4),
        VARIANT_TEST(a_ball_that_lands_dead_rolls_on, 64),
        VARIANT_TEST(rolling_resistance_adds_no_energy_to_a_landing, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
