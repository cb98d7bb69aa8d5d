/* Shapes that give way, and that report a force. A striker that breaks one loses its `break_impulse`, and no more. */
#include "refusal.h"
#include "tally.h"

#define STRENGTH 600.0

static p2_shape_id weaken(p2_world_t *world, p2_shape_id shape, double strength) {
    EDIT_SHAPE(world, shape, edited.break_impulse = (float)strength, edited.friction = 0);
    return shape;
}

static p2_shape_id add_pane(p2_world_t *world, double x) {
    return weaken(world, shape_of(world, add_box(world, P2_BODY_STATIC, x, 0, 0.05, 8)), STRENGTH);
}

static p2_body_id shoot(p2_world_t *world, p2_body_id body, double mass, double speed) {
    set_mass(world, body, mass);
    launch(world, body, speed, 0);
    return body;
}

static bool is_broken(const p2_world_t *world, p2_shape_id shape) {
    return shape_def_of(world, shape).flags & P2_SHAPE_BROKEN;
}

static tally_t play(p2_world_t *world, double seconds, float dt) {
    tally_t tally = {0};
    for (int i = 0; i < seconds / dt; i++) {
        assert_ok(p2_world_step(world, dt));
        tally_events(world, &tally);
    }
    return tally;
}

/* Slow, fast and very fast; dead and bouncing; at three rates; with the loop and in lanes; at any point of a step. */
static void a_ball_pays_just_the_strength_of_a_pane(p2_world_t *world, int variant) {
    const double speeds[] = {0.8, 30, 300}, rates[] = {30, 60, 240};
    double speed = speeds[variant % 3], restitution = variant / 3 % 2 * 0.5, mass = 3 * STRENGTH / speed;
    bool is_in_lanes = variant / 18 % 2;
    if (is_in_lanes) speed = 0.8, mass = 3 * STRENGTH / speed;
    EDIT_WORLD(world, edited.gravity.y = 0, edited.bounce_threshold = is_in_lanes ? 0.1f : 1,
               edited.flags |= is_in_lanes ? P2_WORLD_NO_CONTINUOUS | P2_WORLD_NO_EXTRA_SUBSTEPS : 0);
    p2_shape_id pane = add_pane(world, 0.6 + 0.00137 * variant * speed);
    p2_body_id ball = shoot(world, add_ball(world, 0, 0, 0.5), mass, speed);
    set_material(world, ball, 0, restitution);
    tally_t tally = play(world, 0.5, (float)(1 / rates[variant / 6 % 3]));
    assert_vec(p2_body_velocity(world, ball), speed * 2 / 3, 0, 0.002 * speed);
    assert_true(is_broken(world, pane));
    assert_int_equal(tally.total, 1);
    p2_event_t event = tally.last[P2_EVENT_SHAPE_BROKEN];
    assert_same_id(event.shape_a, pane);
    assert_same_id(event.body_b, ball);
    assert_near(event.impulse, STRENGTH, 0);
    assert_vec(event.normal, -1, 0, 1e-4);
    assert_percent(event.speed, speed, 1);
}

static void it_holds_just_under_its_strength_and_breaks_just_over(p2_world_t *world, int variant) {
    no_gravity(world);
    double speed = variant / 2 % 2 ? 20 : 0.7, share = variant % 2 ? 1.03 : 0.97;
    p2_shape_id pane = add_pane(world, 0.6 + 0.00053 * variant * speed);
    p2_body_id crate = shoot(world, add_crate(world, 0, 0), share * STRENGTH / speed, speed);
    step(world, 40);
    assert_int_equal(is_broken(world, pane), share > 1);
    assert_vec(p2_body_velocity(world, crate), speed * fmax(1 - 1 / share, 0), 0, 0.01 * speed);
}

static void a_shot_breaks_panes_until_it_is_spent(p2_world_t *world) {
    no_gravity(world);
    p2_shape_id panes[6];
    for (int i = 0; i < 6; i++) panes[i] = add_pane(world, 1 + 0.3 * i);
    p2_body_id shot = shoot(world, add_ball(world, 0, 0, 0.05), 10, 4.5 * STRENGTH / 10);
    assert_int_equal(tally_steps(world, 10).count[P2_EVENT_SHAPE_BROKEN], 4);
    for (int i = 0; i < 6; i++) assert_int_equal(is_broken(world, panes[i]), i < 4);
    assert_near(p2_body_position(world, shot).x, 2.2 - 0.075, 0.003);
}

static void what_lay_flush_behind_a_broken_shape_is_met(p2_world_t *world) {
    no_gravity(world);
    for (int i = 0; i < 10; i++)
        weaken(world, shape_of(world, add_box(world, P2_BODY_STATIC, 3 + 0.5 * i, 0, 0.5, 0.5)), 10);
    add_box(world, P2_BODY_STATIC, 7.8, 0, 0.1, 4);
    p2_body_id shot = shoot(world, add_ball(world, 0, 0, 0.1), 1, 245);
    add_shape_flags(world, shot, P2_SHAPE_CONTACT_EVENTS);
    tally_t tally = tally_steps(world, 10);
    assert_int_equal(tally.count[P2_EVENT_SHAPE_BROKEN], 10);
    assert_int_equal(tally.count[P2_EVENT_CONTACT_BEGIN], 1);
    assert_near(p2_body_position(world, shot).x, 7.65, 0.003);
}

static void several_contacts_are_one_blow(p2_world_t *world) {
    no_gravity(world);
    add_pane(world, 3);
    p2_body_id fork = add_box(world, P2_BODY_DYNAMIC, 0, 0, 0.5, 3);
    for (int i = -1; i < 2; i++) add_shape(world, fork, p2_circle(p2_vec2(0.5f, (float)i), 0.3f));
    shoot(world, fork, 600, 5);
    assert_int_equal(tally_steps(world, 60).total, 1);
    assert_near(p2_body_velocity(world, fork).x, 4, 0.01);
}

/* The nose alone has a tenth of the momentum that it takes. */
static void a_ram_strikes_with_all_that_is_joined_to_it(p2_world_t *world, int variant) {
    no_gravity(world);
    double speed = variant ? 20 : 0.6;
    add_pane(world, 0.7);
    p2_body_id nose = shoot(world, add_crate(world, 0, 0), 60 / speed, speed);
    p2_body_id log = shoot(world, add_crate(world, -1.5, 0), 1740 / speed, speed);
    add_joint(world, joint_at_body(world, P2_JOINT_WELD, nose, log));
    step(world, 60);
    assert_percent(p2_body_velocity(world, nose).x, speed * 2 / 3, 0.5);
    assert_percent(p2_body_velocity(world, log).x, speed * 2 / 3, 0.5);
}

static void a_loose_pane_takes_what_the_striker_loses(p2_world_t *world) {
    no_gravity(world);
    p2_body_id pane = add_box(world, P2_BODY_DYNAMIC, 2, 0, 0.1, 4),
               ball = shoot(world, add_ball(world, 0, 0, 0.5), 600, 30);
    weaken(world, shape_of(world, pane), STRENGTH);
    set_mass(world, pane, 100);
    step(world, 30);
    assert_near(p2_body_velocity(world, ball).x, 29, 0.01);
    assert_near(p2_body_velocity(world, pane).x, 6, 0.01);
}

static void of_two_the_weaker_breaks_and_equals_both_do(p2_world_t *world, int are_equal) {
    no_gravity(world);
    p2_shape_id pane = add_pane(world, 2), egg = shape_of(world, shoot(world, add_ball(world, 0, 0, 0.5), 600, 5));
    weaken(world, egg, are_equal ? STRENGTH : 10);
    assert_int_equal(tally_steps(world, 60).total, 1 + are_equal);
    assert_true(is_broken(world, egg));
    assert_int_equal(is_broken(world, pane), are_equal);
}

static void a_broken_shelf_drops_its_sleepers_and_can_be_mended(p2_world_t *world) {
    p2_shape_id shelf = weaken(world, shape_of(world, add_box(world, P2_BODY_STATIC, 0, -0.05, 20, 0.1)), 5);
    p2_body_id crate = add_crate(world, 5, 0.5);
    no_sleep(world);
    step(world, 600);
    EDIT_WORLD(world, edited.flags = 0);
    step_until_asleep(world);
    add_ball(world, 0, 6, 0.5);
    step_until_event(world, P2_EVENT_SHAPE_BROKEN);
    assert_int_equal(shapes_at(world, -5, -0.05), 0);
    step(world, 60);
    assert_percent(p2_body_velocity(world, crate).y, -GRAVITY, 1);
    EDIT_SHAPE(world, shelf, edited.flags = 0);
    assert_int_equal(shapes_at(world, -5, -0.05), 1);
}

/* It meets the six of the top row in turn, and pays for each but any that its neighbour's blow has broken first. */
static void a_cannonball_goes_on_through_a_wall_of_weak_blocks(p2_world_t *world) {
    add_ground(world);
    for (int i = 0; i < 36; i++) {
        int row = i / 6;
        p2_body_id block = add_crate(world, 5 + i % 6, 0.5 + row);
        set_mass(world, block, 200);
        weaken(world, shape_of(world, block), 300);
    }
    assert_int_equal(tally_steps(world, 20).total, 0);
    p2_body_id ball = shoot(world, add_ball(world, 3, 5.5, 0.3), 300, 60);
    tally_t tally = tally_steps(world, 12);
    assert_int_equal(tally.total, 6);
    assert_between(p2_body_velocity(world, ball).x, 53.9, 55.1);
}

static void a_crushed_target_reports_the_force_on_it(p2_world_t *world) {
    add_ground(world);
    p2_body_id target = add_crate(world, 0, 0.5), load = add_crate(world, 0, 1.5);
    p2_shape_id shape = shape_of(world, target);
    no_sleep(world);
    EDIT_SHAPE(world, shape, edited.force_threshold = 105);
    assert_int_equal(tally_steps(world, 60).total, 0);
    set_mass(world, load, 10);
    step(world, 60);
    tally_t tally = tally_steps(world, 10);
    assert_int_equal(tally.total, 10);
    p2_event_t event = tally.last[P2_EVENT_FORCE];
    assert_same_id(event.shape_a, shape);
    assert_percent(event.force, 11 * GRAVITY, 0.5);
    assert_vec(event.normal, 0, -1, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_ball_pays_just_the_strength_of_a_pane, 36),
        VARIANT_TEST(it_holds_just_under_its_strength_and_breaks_just_over, 40),
        WORLD_TEST(a_shot_breaks_panes_until_it_is_spent),
        WORLD_TEST(what_lay_flush_behind_a_broken_shape_is_met),
        WORLD_TEST(several_contacts_are_one_blow),
        VARIANT_TEST(a_ram_strikes_with_all_that_is_joined_to_it, 2),
        WORLD_TEST(a_loose_pane_takes_what_the_striker_loses),
        VARIANT_TEST(of_two_the_weaker_breaks_and_equals_both_do, 2),
        WORLD_TEST(a_broken_shelf_drops_its_sleepers_and_can_be_mended),
        WORLD_TEST(a_cannonball_goes_on_through_a_wall_of_weak_blocks),
        WORLD_TEST(a_crushed_target_reports_the_force_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
