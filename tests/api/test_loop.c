/* Fixed steps from real time, interpolation, and the bulk calls. */
#include "tally.h"

static const int frame_rates[] = {15, 30, 50, 60, 144, 1000};

static int advance(p2_world_t *world, double seconds) {
    int32_t steps = -1;
    assert_ok(p2_world_advance(world, (float)seconds, &steps));
    return steps;
}

static void any_frame_rate_gives_the_same_steps_and_events(p2_world_t *world, int variant) {
    p2_world_t *stepped = open_world();
    p2_body_id ball = NO_BODY;
    for (int i = 0; i < 2; i++) {
        p2_world_t *either = i ? world : stepped;
        add_ground(either);
        ball = add_ball(either, 0, 1, 0.5);
        set_material(either, ball, 0, 0.8);
        add_shape_flags(either, ball, P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS);
    }
    int steps = 0;
    tally_t tally = {0};
    for (int frame = 0; frame < 2 * frame_rates[variant]; frame++) {
        steps += advance(world, 1.0 / frame_rates[variant]);
        tally_events(world, &tally);
    }
    assert_between(steps, 119, 120);
    tally_t expected = tally_steps(stepped, steps);
    assert_above(expected.total, 9);
    assert_memory_equal(tally.count, expected.count, sizeof tally.count);
    assert_memory_equal(tally.last_order, expected.last_order, sizeof tally.last_order);
    assert_point(p2_body_position(world, ball), 0, p2_body_position(stepped, ball).y, 0);
    close_world(stepped);
}

static void frames_as_long_as_the_step_run_one_step_each(p2_world_t *world) {
    for (int frame = 0; frame < 5000; frame++) assert_int_equal(advance(world, DT), 1);
}

static void a_force_held_for_a_second_gives_the_same_speed_at_any_frame_rate(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id crate = add_crate(world, 0, 0);
    for (int frame = 0; frame < frame_rates[variant]; frame++) {
        assert_ok(p2_body_apply_force(world, crate, p2_vec2(6, 0)));
        assert_ok(p2_body_apply_torque(world, crate, 1));
        advance(world, 1.0 / frame_rates[variant]);
    }
    advance(world, 0.1);
    assert_percent(p2_body_velocity(world, crate).x, 6, 0.1);
    assert_percent(p2_body_angular_velocity(world, crate), 6, 0.1);
}

static void a_force_that_cancels_gravity_hovers_at_any_frame_rate(p2_world_t *world, int variant) {
    no_sleep(world);
    p2_body_id crate = add_crate(world, 0, 0);
    for (int frame = 0; frame < frame_rates[variant]; frame++) {
        assert_ok(p2_body_apply_force(world, crate, p2_vec2(0, GRAVITY)));
        advance(world, 1.0 / frame_rates[variant]);
    }
    assert_point(p2_body_position(world, crate), 0, 0, 1e-3);
}

static void a_long_frame_is_capped_and_the_excess_dropped(p2_world_t *world) {
    EDIT_WORLD(world, edited.fixed_step = 0.125f, edited.max_steps = 3);
    assert_int_equal(advance(world, 0.1), 0);
    assert_int_equal(advance(world, 0.2), 2);
    assert_int_equal(advance(world, 1e6), 3);
    assert_int_equal(advance(world, 0), 0);
    assert_int_equal(stats_of(world).step_count, 5);
}

static void drawn_poses_move_evenly_one_step_behind(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id ball = add_ball(world, 1e7, 0, 0.5);
    EDIT_BODY(world, ball, edited.velocity.x = 3, edited.angular_velocity = 250);
    for (int frame = 1; frame <= frame_rates[variant]; frame++) {
        advance(world, 1.0 / frame_rates[variant]);
        double seconds = (double)frame / frame_rates[variant] - DT;
        p2_transform_t drawn = p2_body_draw_transform(world, ball);
        assert_point(drawn.position, 1e7 + 3 * seconds, 0, 1e-4);
        assert_vec(p2_vec2(drawn.rotation.c, drawn.rotation.s), cos(250 * seconds), sin(250 * seconds), 0.02);
    }
}

static void a_teleport_or_a_plain_step_is_drawn_where_it_is(p2_world_t *world) {
    p2_body_id ball = add_ball(world, 0, 0, 0.5);
    advance(world, 5.5 * DT);
    teleport(world, ball, 50, 0);
    assert_point(p2_body_draw_transform(world, ball).position, 50, 0, 0);
    advance(world, 0.1 * DT);
    assert_point(p2_body_draw_transform(world, ball).position, 50, 0, 0);
    step(world, 1);
    assert_point(p2_body_draw_transform(world, ball).position, 50, p2_body_position(world, ball).y, 0);
}

enum { SPRITES = 4 };

/* Keeps a renderer's copy of each body, by user data, and returns how many were listed. */
static int sync_sprites(const p2_world_t *world, p2_body_state_t sprites[SPRITES]) {
    p2_body_state_t states[SPRITES];
    int32_t count = 0;
    assert_ok(p2_world_read_moved(world, states, sizeof states[0], SPRITES, &count));
    assert_in_range(count, 0, SPRITES);
    for (int i = 0; i < count; i++) sprites[states[i].user_data] = states[i];
    return count;
}

static void assert_in_sync(const p2_world_t *world, p2_body_id body, const p2_body_state_t *sprite) {
    p2_body_def_t now = body_def_of(world, body);
    p2_point_t drawn = p2_body_draw_transform(world, body).position;
    assert_same_id(sprite->body, body);
    assert_point(sprite->position, now.position.x, now.position.y, 0);
    assert_point(sprite->draw_position, drawn.x, drawn.y, 1e-9);
    assert_vec(sprite->velocity, now.velocity.x, now.velocity.y, 0);
    assert_near(sprite->angle, now.angle, 0);
    assert_int_equal(sprite->awake, p2_body_is_awake(world, body));
}

static void reading_what_moved_after_each_frame_misses_nothing(p2_world_t *world, int variant) {
    int rate = frame_rates[variant];
    const p2_body_id bodies[SPRITES] = {add_ground(world), add_crate(world, 0, 1), add_crate(world, 3, 2),
                                        add_box(world, P2_BODY_STATIC, 9, 9, 1, 1)};
    for (int i = 0; i < SPRITES; i++) EDIT_BODY(world, bodies[i], edited.user_data = i);
    p2_body_state_t sprites[SPRITES] = {0};
    int listed = 0;
    for (int frame = 0; frame < 4 * rate; frame++) {
        if (frame == 2 * rate) teleport(world, bodies[3], -9, 9);
        if (frame == 2 * rate + 1) teleport(world, bodies[1], -3, 0.6);
        advance(world, 1.0 / rate);
        listed = sync_sprites(world, sprites);
        for (int i = 0; i < SPRITES; i++) assert_in_sync(world, bodies[i], &sprites[i]);
    }
    assert_int_equal(listed, 0);
}

static void a_bulk_write_sets_only_the_fields_that_it_names(p2_world_t *world, int variant) {
    uint32_t fields = variant + 1;
    double posed = (fields & P2_WRITE_POSE) ? 1 : 0;
    double launched = (fields & P2_WRITE_VELOCITY) ? 1 : 0;
    no_gravity(world);
    p2_body_state_t states[3];
    for (int i = 0; i < 3; i++)
        states[i] = (p2_body_state_t){add_crate(world, 5 * i, 0), .position = {5 * i, 7}, .angle = 2,
                                      .velocity = {1, 0}, .angular_velocity = 3};
    step_until_asleep(world);
    assert_ok(p2_world_write_bodies(world, states, sizeof states[0], 3, fields));
    assert_int_equal(shapes_at(world, 10, 7 * posed), 1);
    step(world, 60);
    for (int i = 0; i < 3; i++) {
        assert_point(p2_body_position(world, states[i].body), 5 * i + launched, 7 * posed, 1e-4);
        assert_near(p2_body_angle(world, states[i].body), 2 * posed + 3 * launched, 1e-3);
    }
}

/* A brake that is worked out before each step, beside a thrust that is applied once a frame. */
static void code_before_each_step_gives_the_same_at_any_frame_rate(p2_world_t *world, int variant) {
    no_gravity(world);
    p2_body_id crate = add_crate(world, 0, 0);
    double expected = 0;
    for (int i = 0; i < 60; i++) expected += (3 - 2 * expected) * DT;
    for (int frame = 0; frame < frame_rates[variant]; frame++) {
        int32_t due;
        assert_ok(p2_body_apply_force(world, crate, p2_vec2(3, 0)));
        assert_ok(p2_world_begin_advance(world, 1.0f / frame_rates[variant], &due));
        while (due--) {
            assert_ok(p2_body_apply_force(world, crate, p2_scale(p2_body_velocity(world, crate), -2)));
            assert_ok(p2_world_advance_step(world));
        }
        assert_ok(p2_world_advance_step(world));
    }
    assert_int_equal(stats_of(world).step_count, 60);
    assert_near(p2_body_velocity(world, crate).x, expected, 1e-4);
}

static void a_frame_that_is_left_unfinished_is_taken_up_with_its_events(p2_world_t *world) {
    no_gravity(world);
    add_sensor(world, 0, 0, 0.2, 2);
    launch(world, add_ball(world, -0.5, 0, 0.1), 30, 0);
    int32_t due;
    assert_ok(p2_world_begin_advance(world, 4 * DT, &due));
    assert_int_equal(due, 4);
    assert_ok(p2_world_advance_step(world));
    assert_int_equal(p2_world_event_count(world), 1);
    assert_int_equal(advance(world, 0), 3);
    assert_int_equal(p2_world_event_count(world), 2);
    assert_int_equal(advance(world, 0), 0);
    assert_int_equal(p2_world_event_count(world), 0);
}

static void a_body_made_between_steps_is_drawn_beside_its_neighbour(p2_world_t *world) {
    no_gravity(world);
    p2_body_id ship = add_ball(world, 0, 0, 0.5);
    launch(world, ship, 40, 0);
    advance(world, 3.2 * DT);
    p2_body_id shot = add_ball(world, p2_body_position(world, ship).x, 2, 0.1);
    launch(world, shot, 40, 0);
    for (int frame = 0; frame < 6; frame++, advance(world, 0.3 * DT))
        assert_near(p2_body_draw_transform(world, shot).position.x, p2_body_draw_transform(world, ship).position.x,
                    1e-5);
}

static int moved_count(const p2_world_t *world, p2_body_state_t *first) {
    int32_t count;
    assert_ok(p2_world_read_moved(world, first, sizeof *first, 1, &count));
    return count;
}

static void a_restart_lists_what_it_moved_and_no_more(p2_world_t *world, int by_load) {
    static char bytes[16384];
    size_t size;
    add_ground(world), add_crate(world, 5, 0.5);
    p2_body_id door = add_box(world, P2_BODY_STATIC, 0, 3, 1, 1);
    step_until_asleep(world), step(world, 2);
    p2_world_t *start = open_world();
    assert_ok(p2_world_copy(start, world));
    assert_ok(p2_world_save(world, bytes, sizeof bytes, &size));
    teleport(world, door, 0, 9), step(world, 3);
    assert_ok(by_load ? p2_world_load(world, bytes, size) : p2_world_copy(world, start));
    p2_body_state_t state;
    for (int frame = 0; frame < 2; frame++, advance(world, DT)) {
        assert_int_equal(moved_count(world, &state), 1);
        assert_point(state.draw_position, 0, 3, 0);
    }
    assert_int_equal(moved_count(world, &state), 0);
    close_world(start);
}

static void an_old_wheel_is_drawn_moved_and_welded_exactly(p2_world_t *world) {
    no_gravity(world);
    p2_body_id wheel = add_ball(world, 0, 0, 0.5);
    assert_ok(p2_body_set_angular_velocity(world, wheel, 200));
    for (int i = 0; i < 10000; i++) assert_ok(p2_world_step(world, 1));
    assert_ok(p2_body_set_angular_velocity(world, wheel, 0));
    double angle = p2_rot_angle(p2_body_transform(world, wheel).rotation);
    p2_body_state_t state;
    assert_int_equal(moved_count(world, &state), 1);
    assert_near(remainder(state.draw_angle - angle, 2 * PI), 0, 2e-4);
    assert_percent(state.angle, 2e6, 0.01);
    assert_ok(p2_world_write_bodies(world, &state, sizeof state, 1, P2_WRITE_POSE));
    add_joint(world, joint_at_body(world, P2_JOINT_WELD, NO_BODY, wheel));
    step(world, 20);
    assert_near(p2_rot_angle(p2_body_transform(world, wheel).rotation), angle, 2e-4);
}

static void a_long_target_is_met(p2_world_t *world) {
    p2_body_id barge = add_box(world, P2_BODY_KINEMATIC, 0, 0, 4, 1);
    assert_ok(p2_body_set_target(world, barge, p2_point(333, -77), 1, 300));
    for (int i = 0; i < 301 * 240; i++) assert_ok(p2_world_step(world, 1.0f / 240));
    assert_point(p2_body_position(world, barge), 333, -77, 1e-3);
}

static void a_bulk_write_adds_forces_and_torques(p2_world_t *world) {
    no_gravity(world);
    p2_body_id crate = add_crate(world, 0, 0);
    const p2_body_state_t states[] = {{.body = crate, .force = {60, 0}},
                                      {.body = crate, .force = {0, 120}, .torque = 10}};
    assert_ok(p2_world_write_bodies(world, states, sizeof states[0], 2, P2_WRITE_FORCE));
    step(world, 2);
    assert_vec(p2_body_velocity(world, crate), 1, 2, 1e-5);
    assert_near(p2_body_angular_velocity(world, crate), 1, 1e-5);
}

static void a_target_that_is_set_in_every_frame_gives_a_steady_speed(p2_world_t *world, int variant) {
    const float frames[][2] = {{1.0f / 144, 1.0f / 144}, {0.015f, 0.018f}, {0.004f, 0.05f}};
    p2_body_id mallet = add_box(world, P2_BODY_KINEMATIC, 0, 0, 1, 1);
    double time = 0;
    for (int i = 0; i < 100; i++) {
        float seconds = frames[variant][i % 2];
        int32_t due;
        assert_ok(p2_body_set_target(world, mallet, p2_point(3 * (time += seconds), 0), 0, seconds));
        assert_ok(p2_world_begin_advance(world, seconds, &due));
        while (due--) {
            assert_percent(p2_body_velocity(world, mallet).x, 3, 0.1);
            assert_ok(p2_world_advance_step(world));
        }
    }
}

static void a_target_ignores_a_frames_leftover_once_the_game_steps_by_itself(p2_world_t *world) {
    p2_body_id lift = add_box(world, P2_BODY_KINEMATIC, 0, 0, 1, 1);
    assert_ok(p2_world_advance(world, 0.015f, NULL));
    step(world, 1);
    assert_ok(p2_body_set_target(world, lift, p2_point(0, 1), 0, 1.0f / 60));
    step(world, 1);
    assert_point(p2_body_position(world, lift), 0, 1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(any_frame_rate_gives_the_same_steps_and_events, COUNT_OF(frame_rates)),
        WORLD_TEST(frames_as_long_as_the_step_run_one_step_each),
        VARIANT_TEST(a_force_held_for_a_second_gives_the_same_speed_at_any_frame_rate, COUNT_OF(frame_rates)),
        VARIANT_TEST(a_force_that_cancels_gravity_hovers_at_any_frame_rate, COUNT_OF(frame_rates)),
        WORLD_TEST(a_long_frame_is_capped_and_the_excess_dropped),
        VARIANT_TEST(drawn_poses_move_evenly_one_step_behind, COUNT_OF(frame_rates)),
        WORLD_TEST(a_teleport_or_a_plain_step_is_drawn_where_it_is),
        VARIANT_TEST(reading_what_moved_after_each_frame_misses_nothing, COUNT_OF(frame_rates)),
        VARIANT_TEST(a_bulk_write_sets_only_the_fields_that_it_names, 3),
        VARIANT_TEST(code_before_each_step_gives_the_same_at_any_frame_rate, COUNT_OF(frame_rates)),
        WORLD_TEST(a_frame_that_is_left_unfinished_is_taken_up_with_its_events),
        WORLD_TEST(a_body_made_between_steps_is_drawn_beside_its_neighbour),
        VARIANT_TEST(a_restart_lists_what_it_moved_and_no_more, 2),
        WORLD_TEST(an_old_wheel_is_drawn_moved_and_welded_exactly),
        WORLD_TEST(a_long_target_is_met),
        WORLD_TEST(a_bulk_write_adds_forces_and_torques),
        VARIANT_TEST(a_target_that_is_set_in_every_frame_gives_a_steady_speed, 3),
        WORLD_TEST(a_target_ignores_a_frames_leftover_once_the_game_steps_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
