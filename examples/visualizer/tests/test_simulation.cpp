#include "checks.h"

namespace {

void scrubbing_returns_to_each_step_and_replays_it(void ** /*state*/) {
    for (const char *scene : {"bullets", "tiles"}) {
        Simulation simulation;
        play(simulation, scene, 0);
        std::vector<uint64_t> hashes;
        for (int i = 0; i <= 40; i++) {
            hashes.push_back(p2_world_hash(simulation.world()));
            simulation.step();
        }
        for (const size_t step : {30U, 0U, 40U, 15U}) {
            simulation.seek(step);
            assert_int_equal(p2_world_hash(simulation.world()), hashes[step]);
        }
        run(simulation, 20);
        assert_int_equal(p2_world_hash(simulation.world()), hashes[35]);
        assert_int_equal(simulation.history().step_after(35), 35);
    }
}

void a_large_world_is_copied_less_often_over_the_same_span(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "cradle", 10);
    History history(100, 10 * stats_of(simulation.world()).bytes);
    for (int i = 0; i < 205; i++) {
        simulation.step();
        history.record(simulation.world());
    }
    const uint64_t present = p2_world_hash(simulation.world());
    assert_in_range(history.last_step() - history.first_step(), 90, 115);
    assert_in_range(history.step_after(history.first_step()) - history.first_step(), 10, 13);
    history.seek(simulation.world(), 0);
    assert_int_equal(simulation.step_count(), history.first_step());
    history.seek(simulation.world(), history.last_step());
    assert_int_equal(p2_world_hash(simulation.world()), present);
}

// The last box of this scene grips its ramp, unless its friction is taken away.
double speed_of_gripping_box(const Simulation &simulation) {
    return static_cast<double>(p2_length(p2_body_velocity(simulation.world(), dynamic_bodies(simulation).back())));
}

void friction_is_overridden_live_and_given_back(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "friction", 90);
    assert_near(speed_of_gripping_box(simulation), 0, 0.01);
    const double gain = 9.8 * std::sin(0.35) / 6;
    change(simulation, "friction", "0");
    run(simulation, 10);
    assert_near(speed_of_gripping_box(simulation), gain, 0.02);

    simulation.seek(20);
    run(simulation, 10);
    assert_near(speed_of_gripping_box(simulation), gain, 0.02);
    change(simulation, "friction", "scene");
    run(simulation, 150);
    assert_near(speed_of_gripping_box(simulation), 0, 0.01);
}

void settings_outlast_scrubbing_and_a_new_scene(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "sandbox", 5);
    change(simulation, "gravity_y", "2");
    simulation.seek(1);
    assert_near(def_of(simulation.world()).gravity.y, 2.0, 0);
    play(simulation, "bounce", 30);
    assert_near(p2_body_velocity(simulation.world(), dynamic_bodies(simulation)[0]).y, 1.0, 1e-4);
}

void a_grab_pulls_a_body_and_leaves_no_joint(void ** /*state*/) {
    Simulation simulation;
    play(simulation, "sandbox", 0);
    const p2_body_id ball = dynamic_bodies(simulation).back();
    simulation.grab = {ball, {0, 0}, {-3, 9}};
    run(simulation, 60);
    assert_near(p2_length(p2_point_sub(p2_body_position(simulation.world(), ball), {-3, 9})), 0, 0.05);
    assert_int_equal(stats_of(simulation.world()).joints, 0);
}

void a_world_in_pixels_opens_with_its_own_units(void ** /*state*/) {
    p2_world_def_t def = p2_world_def();
    def.length_unit = 100;
    def.gravity = {0, -500};
    def.fixed_step = 0.01F;
    const World game = create_world(def);
    std::string bytes(65536, '\0');
    size_t size = 0;
    assert_int_equal(p2_world_save(game.get(), bytes.data(), bytes.size(), &size), P2_OK);
    write_file("pixels.p2w", bytes.substr(0, size));

    Simulation simulation;
    simulation.open("pixels.p2w");
    assert_int_equal(p2_world_hash(simulation.world()), p2_world_hash(game.get()));
    simulation.use_preset(find_named(all_presets(), "moon", "preset"));
    run(simulation, 2);
    simulation.seek(1);
    assert_int_equal(simulation.step_count(), 1);
    simulation.reset();
    assert_near(def_of(simulation.world()).gravity.y, -162, 1e-3);
    assert_near(def_of(simulation.world()).fixed_step, 0.01, 1e-8);
    play(simulation, "sandbox", 0);
    assert_near(def_of(simulation.world()).length_unit, 1, 0);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(scrubbing_returns_to_each_step_and_replays_it),
        cmocka_unit_test(a_large_world_is_copied_less_often_over_the_same_span),
        cmocka_unit_test(friction_is_overridden_live_and_given_back),
        cmocka_unit_test(settings_outlast_scrubbing_and_a_new_scene),
        cmocka_unit_test(a_grab_pulls_a_body_and_leaves_no_joint),
        cmocka_unit_test(a_world_in_pixels_opens_with_its_own_units),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
