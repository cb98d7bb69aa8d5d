/* One body in many constraints: it obeys mechanics, and does not take a colour for each. */
#include "scene.h"

enum { CRATES = 100, SPOKES = 48, FEW_COLORS = 12 };

static p2_body_id add_deck(p2_world_t *world, p2_body_id crates[CRATES]) {
    p2_body_id deck = add_box(world, P2_BODY_DYNAMIC, 0, 0.5, 0.6 * CRATES + 1, 1);
    for (int i = 0; i < CRATES; i++)
        crates[i] = add_box(world, P2_BODY_DYNAMIC, 0.6 * (i - (CRATES - 1) / 2.0), 1.25, 0.5, 0.5);
    return deck;
}

static void a_deck_carries_its_crates(p2_world_t *world) {
    p2_body_id crates[CRATES];
    no_sleep(world);
    add_box(world, P2_BODY_STATIC, 0, -0.5, 100, 1);
    add_deck(world, crates);
    step(world, 120);
    assert_below(stats_of(world).colors, FEW_COLORS);
    for (int i = 0; i < CRATES; i++) {
        assert_point(p2_body_position(world, crates[i]), 0.6 * (i - (CRATES - 1) / 2.0), 1.25, 0.005);
        assert_percent(only_contact(world, crates[i]).normal_force, 0.25 * GRAVITY, 1);
    }
}

/* 25 kg at 0.5 m/s meet 61 kg at rest. No bounce, so all go on together. */
static void a_raft_shares_the_momentum_of_its_crates(p2_world_t *world) {
    p2_body_id crates[CRATES];
    no_gravity(world), no_sleep(world);
    p2_body_id deck = add_deck(world, crates);
    for (int i = 0; i < CRATES; i++) launch(world, crates[i], 0, -0.5);
    for (int i = 0; i < 30; i++) {
        step(world, 1);
        double momentum = 61 * p2_body_velocity(world, deck).y, energy = kinetic_energy(world, deck);
        for (int j = 0; j < CRATES; j++)
            momentum += 0.25 * p2_body_velocity(world, crates[j]).y, energy += kinetic_energy(world, crates[j]);
        assert_percent(momentum, -12.5, 0.01);
        assert_below(energy, 25 * 0.5 * 0.5 / 2);
    }
    assert_vec(p2_body_velocity(world, deck), 0, -12.5 / 86, 0.01);
}

static void crates_that_start_in_a_deck_come_out(p2_world_t *world) {
    p2_body_id crates[CRATES];
    add_box(world, P2_BODY_STATIC, 0, -0.5, 100, 1);
    add_deck(world, crates);
    for (int i = 0; i < CRATES; i++) teleport(world, crates[i], p2_body_position(world, crates[i]).x, 1.05);
    step(world, 180);
    for (int i = 0; i < CRATES; i++) assert_near(p2_body_position(world, crates[i]).y, 1.25, 0.002);
}

static void a_spoked_wheel_keeps_its_shape_and_speed(p2_world_t *world) {
    p2_body_id weights[SPOKES];
    no_gravity(world);
    p2_body_id hub = add_ball(world, 0, 0, 1);
    for (int i = 0; i < SPOKES; i++) {
        double x = cos(2 * PI * i / SPOKES), y = sin(2 * PI * i / SPOKES);
        weights[i] = add_ball(world, 6 * x, 6 * y, 0.2);
        launch(world, weights[i], -6 * y, 6 * x);
        add_joint(world, joint_between(world, P2_JOINT_DISTANCE, hub, weights[i], ORIGIN, p2_point(6 * x, 6 * y)));
    }
    step(world, 300);
    assert_below(stats_of(world).colors, FEW_COLORS);
    assert_int_equal(stats_of(world).boosted_bodies, 0);
    assert_point(p2_body_position(world, hub), 0, 0, 0.001);
    for (int i = 0; i < SPOKES; i++) {
        assert_near(distance_between(p2_body_position(world, weights[i]), ORIGIN), 6, 0.01);
        assert_percent(p2_length(p2_body_velocity(world, weights[i])), 6, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_deck_carries_its_crates),
        WORLD_TEST(a_raft_shares_the_momentum_of_its_crates),
        WORLD_TEST(crates_that_start_in_a_deck_come_out),
        WORLD_TEST(a_spoked_wheel_keeps_its_shape_and_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
