// The step rate, slow motion, and the trace.
#include "ui/app.h"

#include "checks.h"

namespace {

void time_runs_on_through_a_change_of_rate_and_back(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "bounce", 30);
    change(simulation, "step_rate", "200");
    assert_near(simulation.seconds(), 0.5, 1e-9);
    run(simulation, 50);
    assert_near(simulation.seconds(), 0.75, 1e-9);
    assert_near(p2_body_velocity(simulation.world(), dynamic_bodies(simulation)[0]).y, -9.8 * 0.75, 1e-3);
    simulation.seek(15);
    assert_near(simulation.seconds(), 0.25, 1e-9);
    run(simulation, 50);
    assert_near(simulation.seconds(), 0.5, 1e-9);
}

void scripts_keep_their_pace_at_any_rate(void ** /*state*/) {
    for (const int rate : {7, 30, 60, 144}) {
        Simulation simulation;
        play(simulation, "bullets", 0);
        change(simulation, "step_rate", fmt::to_string(rate).c_str());
        run(simulation, 2 * rate);
        assert_int_equal(dynamic_bodies(simulation).size(), 24 + 12);
    }
}

// Only one step is ever due, so the machine's speed has no say.
void assert_step_comes_after(App &app, double seconds) {
    app.reset();
    app.advance(0.99 * seconds);
    assert_int_equal(app.simulation.step_count(), 0);
    app.advance(0.02 * seconds);
    assert_int_equal(app.simulation.step_count(), 1);
}

void slow_motion_takes_the_same_steps_less_often(void ** /*state*/) {
    App app;
    app.load(scene_named("sandbox"));
    assert_step_comes_after(app, 1.0 / 60);
    const uint64_t hash = p2_world_hash(app.simulation.world());
    app.toggle_slow_motion();
    app.use_preset(all_presets().front());
    assert_step_comes_after(app, 4.0 / 60);
    assert_int_equal(p2_world_hash(app.simulation.world()), hash);
    app.toggle_slow_motion();
    change(app.simulation, "step_rate", "120");
    assert_step_comes_after(app, 1.0 / 120);
}

size_t rows_in(const char *path) { return split(read_file(path), '\n').size() - 2; }

void a_trace_ends_with_its_scene(void ** /*state*/) {
    for (const bool opens_a_file : {false, true}) {
        App app;
        app.load(scene_named("bounce"));
        app.simulation.save("traced.p2w");
        app.simulation.trace.start("ends.csv");
        app.simulation.trace.chosen = {2};
        app.step();
        app.reset();
        app.attempt([&] { app.open("no such file"); });
        app.step();
        if (opens_a_file) app.open("traced.p2w");
        else app.change_scene(1);
        app.step();
        assert_int_equal(rows_in("ends.csv"), 2);
        assert_true(app.simulation.trace.chosen.empty());
        assert_string_equal(app.notice.text.c_str(), "Ended the trace in ends.csv");
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(time_runs_on_through_a_change_of_rate_and_back),
        cmocka_unit_test(scripts_keep_their_pace_at_any_rate),
        cmocka_unit_test(slow_motion_takes_the_same_steps_less_often),
        cmocka_unit_test(a_trace_ends_with_its_scene),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
