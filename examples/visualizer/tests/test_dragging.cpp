// The mouse, while the world is paused.
#include "user.h"

namespace {

void drag_by(User &user, p2_body_id body, p2_vec2_t offset) {
    const p2_point_t start = p2_body_position(user.world(), body);
    user.drag(user.app.camera.to_screen(start), user.app.camera.to_screen(p2_point_add(start, offset)));
}

double widest_hinge(const p2_world_t *world) {
    float widest = 0;
    for (const p2_joint_id joint : joints_of(world)) {
        p2_joint_state_t state{};
        p2_joint_get_state(world, joint, &state, sizeof state);
        widest = std::max(widest, p2_length(p2_point_sub(state.anchor_a, state.anchor_b)));
    }
    return static_cast<double>(widest);
}

void a_drag_moves_the_body_alone_and_takes_no_time(void ** /*state*/) {
    User user("bounce", 30);
    const std::vector<p2_body_id> balls = dynamic_bodies(user.app.simulation);
    const p2_point_t start = p2_body_position(user.world(), balls[0]);
    const p2_point_t other = p2_body_position(user.world(), balls[1]);
    drag_by(user, balls[0], {1, -3});
    assert_point(p2_body_position(user.world(), balls[0]), start.x + 1, start.y - 3, 0.05);
    assert_vec(p2_body_velocity(user.world(), balls[0]), 0, 0, 0);
    assert_point(p2_body_position(user.world(), balls[1]), other.x, other.y, 0);
    assert_int_equal(user.app.simulation.step_count(), 30);
}

void a_shaky_click_changes_nothing(void ** /*state*/) {
    User user("bounce", 30);
    const uint64_t hash = p2_world_hash(user.world());
    drag_by(user, dynamic_bodies(user.app.simulation)[0], {user.app.camera.length_of(2), 0});
    assert_true(user.app.has_selection());
    assert_int_equal(p2_world_hash(user.world()), hash);
}

void a_car_comes_with_its_wheels_and_the_camera_waits(void ** /*state*/) {
    User user("car", 30);
    const p2_body_id car = user.app.simulation.stage().followed;
    const p2_body_id wheel = jointed_to(user.world(), car).at(0);
    const p2_point_t start = p2_body_position(user.world(), wheel);
    const p2_vec2_t pixel = user.app.camera.to_screen(p2_body_position(user.world(), car));
    user.move(pixel);
    user.button(true);
    for (const float pixels : {20.0F, 40.0F, 60.0F}) user.move(p2_add(pixel, {pixels, -pixels}));
    const auto length = static_cast<double>(user.app.camera.length_of(60));
    assert_point(p2_body_position(user.world(), wheel), start.x + length, start.y + length, 1e-3);
}

void a_chain_follows_as_far_as_its_joints_allow(void ** /*state*/) {
    User user("wrecker");
    const std::vector<p2_joint_id> hinges = joints_of(user.world());
    p2_joint_def_t last = p2_joint_def();
    p2_joint_get_def(user.world(), hinges.back(), &last, sizeof last);
    const p2_point_t start = p2_body_position(user.world(), last.body_b);
    drag_by(user, last.body_b, {4, -3});
    assert_point(p2_body_position(user.world(), last.body_b), start.x + 4, start.y - 3, 0.3);
    assert_below(widest_hinge(user.world()), 0.02);

    user.app.simulation.grab = {last.body_b, {0, 0}, {-100, 100}};
    user.app.simulation.carry_grabbed();
    assert_below(widest_hinge(user.world()), 0.02);
    assert_int_equal(joints_of(user.world()).size(), hinges.size());
    assert_int_equal(user.app.simulation.step_count(), 0);
}

void a_weight_that_is_pulled_down_lifts_the_other(void ** /*state*/) {
    User user("pulleys");
    p2_joint_def_t rope = p2_joint_def();
    p2_joint_get_def(user.world(), joints_of(user.world()).at(0), &rope, sizeof rope);
    const double height = p2_body_position(user.world(), rope.body_b).y;
    drag_by(user, rope.body_a, {0, -1});
    assert_above(p2_body_position(user.world(), rope.body_b).y, height + 0.9);
}

void a_sleeper_that_is_lifted_falls_when_play_goes_on(void ** /*state*/) {
    User user("sandbox", 1200);
    const p2_body_id ball = dynamic_bodies(user.app.simulation).back();
    assert_false(p2_body_is_awake(user.world(), ball));
    drag_by(user, ball, {0, 4});
    run(user.app.simulation, 6);
    assert_near(p2_body_velocity(user.world(), ball).y, -0.98, 1e-3);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_moves_the_body_alone_and_takes_no_time),
        cmocka_unit_test(a_shaky_click_changes_nothing),
        cmocka_unit_test(a_car_comes_with_its_wheels_and_the_camera_waits),
        cmocka_unit_test(a_chain_follows_as_far_as_its_joints_allow),
        cmocka_unit_test(a_weight_that_is_pulled_down_lifts_the_other),
        cmocka_unit_test(a_sleeper_that_is_lifted_falls_when_play_goes_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
