/* Falling asleep by islands, and waking. */
#include "tally.h"

/* A spring of 2 Hz turns a speed v into a swing that is never faster. */
static p2_body_id add_bob(p2_world_t *world, double y, double speed) {
    p2_body_id bob = add_ball(world, 0, y, 0.5);
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_PRISMATIC, def.body_b = bob, def.target = p2_point(0, y);
    def.flags = P2_JOINT_SPRING, def.spring_hertz = 2, def.spring_damping_ratio = 0;
    assert_ok(p2_joint_create(world, &def, NULL));
    launch(world, bob, speed, 0);
    return bob;
}

static void a_body_sleeps_after_the_set_time_below_the_set_speed(p2_world_t *world) {
    no_gravity(world);
    EDIT_WORLD(world, edited.sleep_speed = 0.5f, edited.sleep_time = 1);
    p2_body_id slow = add_bob(world, 0, 0.45);
    p2_body_id fast = add_bob(world, 5, 0.55);
    p2_body_id long_and_turning = add_box(world, P2_BODY_DYNAMIC, 0, 20, 20, 0.2);
    assert_ok(p2_body_set_angular_velocity(world, long_and_turning, 0.06f));
    step(world, 58);
    assert_true(p2_body_is_awake(world, slow));
    step(world, 15);
    assert_false(p2_body_is_awake(world, slow));
    assert_vec(p2_body_velocity(world, slow), 0, 0, 0);
    assert_true(p2_body_is_awake(world, fast));
    assert_true(p2_body_is_awake(world, long_and_turning));
}

typedef struct tower_t {
    p2_body_id bottom;
    p2_body_id top;
} tower_t;

static tower_t add_tower(p2_world_t *world, double x) {
    p2_body_id bottom = add_crate(world, x, 0.5);
    add_crate(world, x, 1.5);
    return (tower_t){bottom, add_crate(world, x, 2.5)};
}

static void islands_sleep_and_wake_apart_though_they_share_the_ground(p2_world_t *world) {
    add_ground(world);
    tower_t left = add_tower(world, -5);
    tower_t right = add_tower(world, 5);
    step_until_asleep(world);
    assert_int_equal(stats_of(world).sleeping_islands, 2);
    p2_point_t before = p2_body_position(world, right.top);
    assert_ok(p2_body_set_awake(world, left.top, true));
    assert_true(p2_body_is_awake(world, left.bottom));
    step(world, 10);
    assert_int_equal(stats_of(world).awake_bodies, 3);
    assert_point(p2_body_position(world, right.top), before.x, before.y, 0);
}

static void one_restless_body_keeps_only_its_island_awake(p2_world_t *world) {
    add_ground(world);
    tower_t restless = add_tower(world, -5);
    tower_t calm = add_tower(world, 5);
    p2_body_id tethered = add_crate(world, -10, 0.5);
    add_joint(world, joint_between(world, P2_JOINT_DISTANCE, restless.bottom, tethered, p2_point(-5, 0.5),
                                   p2_point(-10, 0.5)));
    add_body_flags(world, restless.top, P2_BODY_NO_SLEEP);
    step(world, 120);
    assert_true(p2_body_is_awake(world, tethered));
    assert_false(p2_body_is_awake(world, calm.top));
    no_sleep(world);
    step(world, 120);
    assert_true(p2_body_is_awake(world, calm.top));
}

static void a_sleeping_pile_gives_a_step_no_work(p2_world_t *world) {
    add_ground(world);
    for (int i = 0; i < 50; i++) add_tower(world, 1.01 * i);
    step_until_asleep(world);
    step(world, 1);
    assert_int_equal(stats_of(world).pairs, 0);
    assert_int_equal(stats_of(world).contacts, 0);
}

static void a_plank_between_two_long_rows_of_crates_falls_asleep(p2_world_t *world) {
    enum { ROW = 24 };
    add_ground(world);
    for (int i = 0; i < ROW; i++) add_crate(world, 1.1 * i, 0.5);
    add_box(world, P2_BODY_DYNAMIC, 0.55 * (ROW - 1), 1.1, 1.1 * ROW + 1, 0.2);
    for (int i = 0; i < ROW; i++) add_crate(world, 1.1 * i, 1.75);
    step_until_asleep(world);
}

static void a_sleeper_takes_a_blow_as_an_awake_body_would(p2_world_t *world, int kinematic) {
    no_gravity(world);
    p2_body_id sleeper = add_crate(world, 0, 0);
    step_until_asleep(world);
    launch(world, add_box(world, kinematic ? P2_BODY_KINEMATIC : P2_BODY_DYNAMIC, -3, 0, 1, 1), 10, 0);
    step(world, 20);
    assert_vec(p2_body_velocity(world, sleeper), kinematic ? 10 : 5, 0, 0.02);
}

static void a_body_put_to_sleep_hangs_until_it_is_touched(p2_world_t *world) {
    p2_body_id hanging = add_crate(world, 0, 0);
    launch(world, hanging, 1, 0);
    assert_ok(p2_body_set_awake(world, hanging, false));
    add_ball(world, 0, 6, 0.5);
    step(world, 50);
    assert_point(p2_body_position(world, hanging), 0, 0, 0);
    step(world, 20);
    assert_below(p2_body_velocity(world, hanging).y, -1);
}

static void sleeping_and_waking_are_reported_to_those_who_ask(p2_world_t *world) {
    add_ground(world);
    tower_t tower = add_tower(world, 0);
    EDIT_BODY(world, tower.bottom, edited.flags = P2_BODY_SLEEP_EVENTS, edited.user_data = 5);
    tally_t tally = tally_steps(world, 120);
    assert_int_equal(tally.total, 1);
    assert_same_id(tally.last[P2_EVENT_BODY_SLEPT].body_a, tower.bottom);
    launch(world, tower.top, 0.1, 0);
    tally = tally_steps(world, 1);
    assert_int_equal(tally.total, 1);
    assert_int_equal(tally.last[P2_EVENT_BODY_WOKE].body_data_a, 5);
}

static void a_sleeper_that_is_made_kinematic_reports_waking(p2_world_t *world) {
    add_ground(world);
    p2_body_id crate = add_crate(world, 0, 0.5);
    add_body_flags(world, crate, P2_BODY_SLEEP_EVENTS);
    step_until_asleep(world);
    EDIT_BODY(world, crate, edited.type = P2_BODY_KINEMATIC, edited.velocity = p2_vec2(0, 1));
    assert_same_id(tally_steps(world, 1).last[P2_EVENT_BODY_WOKE].body_a, crate);
}

static void calls_that_change_nothing_wake_nothing(p2_world_t *world) {
    p2_body_id ground = add_ground(world);
    p2_body_id crate = add_crate(world, 0, 0.5);
    p2_joint_def_t def = joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, add_ball(world, 5, 5, 1));
    use_motor(&def, 0, 10);
    p2_joint_id revolute = add_joint(world, def);
    step_until_asleep(world);
    assert_ok(p2_body_apply_force(world, crate, p2_vec2(0, 0)));
    assert_ok(p2_body_apply_impulse_at(world, crate, p2_vec2(0, 0), ORIGIN));
    assert_ok(p2_body_apply_torque(world, crate, 0));
    assert_ok(p2_body_apply_impulse(world, ground, p2_vec2(1, 0)));
    assert_ok(p2_joint_set_motor_speed(world, revolute, 0));
    assert_ok(p2_joint_set_target(world, revolute, def.target));
    EDIT_WORLD(world, edited.max_steps = 3);
    add_box(world, P2_BODY_STATIC, 50, 5, 1, 1);
    step(world, 1);
    assert_int_equal(stats_of(world).awake_bodies, 0);
}

/* Islands are solved in packs, and what shares a pack must make no difference. Sleep and the direct solver are off,
 * since a large world reviews those less often. */
static void a_pile_moves_alike_alone_and_among_strangers(p2_world_t *world) {
    p2_world_t *worlds[] = {world, open_world()};
    p2_body_id crates[2][20];
    for (int w = 0; w < 2; w++) {
        EDIT_WORLD(worlds[w], edited.flags |= P2_WORLD_NO_SLEEP | P2_WORLD_NO_EXTRA_SUBSTEPS);
        add_ground(worlds[w]);
        for (int i = 0; i < 20; i++) crates[w][i] = add_crate(worlds[w], 0.3 * (i % 3), 0.6 + 1.1 * i);
    }
    for (int i = 0; i < 3000; i++) add_ball(worlds[1], 1000 + 1.5 * (i - i % 2), 0.9 * (i % 2), 0.5);
    step(worlds[0], 90), step(worlds[1], 90);
    for (int i = 0; i < 20; i++) {
        p2_point_t alone = p2_body_position(worlds[0], crates[0][i]);
        assert_point(p2_body_position(worlds[1], crates[1][i]), alone.x, alone.y, 0);
    }
    close_world(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_body_sleeps_after_the_set_time_below_the_set_speed),
        WORLD_TEST(islands_sleep_and_wake_apart_though_they_share_the_ground),
        WORLD_TEST(one_restless_body_keeps_only_its_island_awake),
        WORLD_TEST(a_sleeping_pile_gives_a_step_no_work),
        WORLD_TEST(a_plank_between_two_long_rows_of_crates_falls_asleep),
        VARIANT_TEST(a_sleeper_takes_a_blow_as_an_awake_body_would, 2),
        WORLD_TEST(a_body_put_to_sleep_hangs_until_it_is_touched),
        WORLD_TEST(sleeping_and_waking_are_reported_to_those_who_ask),
        WORLD_TEST(a_sleeper_that_is_made_kinematic_reports_waking),
        WORLD_TEST(calls_that_change_nothing_wake_nothing),
        WORLD_TEST(a_pile_moves_alike_alone_and_among_strangers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
