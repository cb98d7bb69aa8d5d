#include "scenes/kit.h"
#include "scenes/pinball_table.h"

#include "checks.h"

namespace {

using namespace pinball_table;

constexpr double degree = pi / 180;

// The scene makes the ball, then the left flipper, then the right.
struct Pinball : Simulation {
    Pinball() {
        keeps_history = false;
        load(scene_named("pinball"));
    }

    p2_body_id ball() const { return dynamic_bodies(*this)[0]; }
    p2_body_id flipper(int side) const { return dynamic_bodies(*this)[side < 0 ? 1 : 2]; }
    p2_point_t position() const { return p2_body_position(world(), ball()); }
    p2_vec2_t velocity() const { return p2_body_velocity(world(), ball()); }
    double lift(int side) const { return -side * static_cast<double>(p2_body_angle(world(), flipper(side))) / degree; }

    // The ball's place: x is from the pivot towards the tip, and y above the flipper's middle.
    p2_point_t from_flipper(int side) const {
        const p2_vec2_t local = p2_transform_to_local(p2_body_transform(world(), flipper(side)), position());
        return {-side * static_cast<double>(local.x), static_cast<double>(local.y)};
    }

    void hold(bool left, bool right, bool plunger = false) { controls = {true, 0, plunger, left, right}; }

    void throw_ball(p2_point_t from, p2_vec2_t speed) {
        place_at_rest(world(), ball(), from);
        p2_body_set_velocity(world(), ball(), speed);
    }
};

void check_on_table(p2_point_t ball) {
    const double margin = ball_radius - 0.002;
    assert_between(ball.x, playfield.lower.x + margin, playfield.upper.x - margin);
    assert_true(ball.y > margin);
    if (ball.y > 0.81) assert_between(std::hypot(ball.x - 0.02, ball.y - 0.81), 0, 0.26 - margin);
}

// A ball that is near the flipper's middle at both ends of a step, and changes sides, has gone through it.
void check_not_through(p2_point_t before, p2_point_t after) {
    const auto is_beside = [](p2_point_t ball) { return ball.x > 0 && ball.x < 0.06; };
    if (is_beside(before) && is_beside(after)) assert_true(before.y * after.y > 0);
}

void step_and_check(Pinball &game) {
    const p2_point_t left = game.from_flipper(-1);
    const p2_point_t right = game.from_flipper(1);
    game.step();
    check_on_table(game.position());
    check_not_through(left, game.from_flipper(-1));
    check_not_through(right, game.from_flipper(1));
}

void the_ball_falls_as_on_a_tilted_table(void ** /*state*/) {
    Pinball game;
    game.throw_ball({0, 0.5}, {0, 0});
    run(game, 30);
    assert_near(game.velocity().y, -9.8 * std::sin(6.5 * degree) / 2, 1e-3);
}

void each_flipper_makes_its_stroke_in_two_steps(void ** /*state*/) {
    Pinball game;
    for (const auto &[left, right] : {std::pair{true, false}, {false, true}, {true, true}}) {
        game.hold(false, false);
        run(game, 10);
        game.hold(left, right);
        run(game, 2);
        assert_near(game.lift(-1), left ? 20 : -30, 0.5);
        assert_near(game.lift(1), right ? 20 : -30, 0.5);
    }
}

void the_plunger_waits_for_the_player_and_then_shoots(void ** /*state*/) {
    Pinball game;
    game.hold(false, false);
    run(game, 200);
    assert_near(game.position().y, ball_start.y, 0.005);
    game.hold(false, false, true);
    run(game, 60);
    game.hold(false, false);
    run(game, 25);
    assert_true(game.position().x < lane_edge);
}

void a_bumper_kicks_and_scores(void ** /*state*/) {
    Pinball game;
    game.throw_ball({0.01, 0.6}, {0, 1.5F});
    run(game, 5);
    assert_between(game.velocity().y, -2.5, -1.5);
    assert_string_equal(label(game, 0).c_str(), "Score 100");
}

void the_drain_puts_the_ball_back(void ** /*state*/) {
    Pinball game;
    game.hold(false, false);
    game.throw_ball({0, 0.06}, {0, -5});
    run(game, 30);
    assert_near(p2_length(p2_point_sub(game.position(), ball_start)), 0, 0.005);
    assert_string_equal(label(game, 1).c_str(), "Ball 2");
}

void it_plays_itself_and_keeps_its_ball(void ** /*state*/) {
    Pinball game;
    for (int step = 0; step < 6000; step++) step_and_check(game);
    assert_string_not_equal(label(game, 0).c_str(), "Score 0");
    assert_string_not_equal(label(game, 1).c_str(), "Ball 1");
}

void no_ball_passes_a_flipper_at_any_moment_of_its_stroke(void ** /*state*/) {
    Pinball game;
    for (int shot = 0; shot < 500; shot++) {
        game.hold(false, false);
        game.throw_ball({0, 0.5}, {0, 0});
        run(game, 6);
        const int side = shot % 2 == 0 ? -1 : 1;
        const double speed = scatter(3 * shot, 1, 8);
        const p2_point_t from = {side * scatter(3 * shot + 1, 0.035, 0.075),
                                 0.16 + scatter(3 * shot + 2, 0, speed / 30)};
        game.throw_ball(from, vec(0, -speed));
        game.hold(true, true);
        for (int step = 0; step < 6; step++) step_and_check(game);
    }
}

void scrubbing_takes_the_score_back(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "pinball", 300);
    const uint64_t hash = p2_world_hash(simulation.world());
    const std::string score = label(simulation, 0);
    assert_string_not_equal(score.c_str(), "Score 0");
    simulation.seek(10);
    assert_string_equal(label(simulation, 0).c_str(), "Score 0");
    run(simulation, 290);
    assert_int_equal(p2_world_hash(simulation.world()), hash);
    assert_string_equal(label(simulation, 0).c_str(), score.c_str());
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_ball_falls_as_on_a_tilted_table),
        cmocka_unit_test(each_flipper_makes_its_stroke_in_two_steps),
        cmocka_unit_test(the_plunger_waits_for_the_player_and_then_shoots),
        cmocka_unit_test(a_bumper_kicks_and_scores),
        cmocka_unit_test(the_drain_puts_the_ball_back),
        cmocka_unit_test(it_plays_itself_and_keeps_its_ball),
        cmocka_unit_test(no_ball_passes_a_flipper_at_any_moment_of_its_stroke),
        cmocka_unit_test(scrubbing_takes_the_score_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
