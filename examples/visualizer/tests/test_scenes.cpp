// Each scene runs cleanly, and shows what its caption says.
#include "checks.h"

namespace {

// Plays a scene without keeping its past, and names its dynamic bodies by their order.
struct Played : Simulation {
    Played(const char *scene, int steps) {
        keeps_history = false;
        play(*this, scene, steps);
    }

    p2_point_t position(size_t index) const { return p2_body_position(world(), dynamic_bodies(*this).at(index)); }
};

void every_scene_runs_and_keeps_its_bodies(void ** /*state*/) {
    for (const Scene &scene : all_scenes()) {
        const Played played(scene.name, same_name(scene.name, "pile") ? 5 : scene.picture_step);
        assert_int_equal(p2_world_validate(played.world()), P2_OK);
        for (const p2_body_id body : dynamic_bodies(played))
            if (p2_body_position(played.world(), body).y < played.stage().view.lower.y - 2)
                fail_msg("a body fell out of %s", scene.name);
    }
}

void the_sandbox_comes_to_rest(void ** /*state*/) {
    const Played sandbox("sandbox", 1200);
    assert_int_equal(stats_of(sandbox.world()).bodies, 14);
    assert_int_equal(dynamic_bodies(sandbox).size(), 11);
    assert_int_equal(stats_of(sandbox.world()).awake_bodies, 0);
}

void the_arch_and_the_towers_stand(void ** /*state*/) {
    const Played arch("arch", 300);
    assert_near(arch.position(19).y, 9.8, 0.1);
    const Played weights("weights", 300);
    for (size_t tower = 0; tower < 4; tower++) assert_near(weights.position(6 * tower + 5).y, 6, 0.1);
}

void every_domino_falls(void ** /*state*/) {
    const Played dominoes("dominoes", 600);
    for (const p2_body_id body : dynamic_bodies(dominoes))
        assert_true(std::abs(p2_body_angle(dominoes.world(), body)) > 0.5F);
}

void boxes_slide_as_coulomb_says(void ** /*state*/) {
    const Played friction("friction", 60);
    double coefficient = 0;
    for (const p2_body_id body : dynamic_bodies(friction)) {
        const double speed = std::max(9.8 * (std::sin(0.35) - coefficient * std::cos(0.35)), 0.0);
        assert_near(p2_length(p2_body_velocity(friction.world(), body)), speed, 0.03);
        coefficient += 0.1;
    }
}

void the_last_ball_returns_to_the_line(void ** /*state*/) {
    const int there_and_back = static_cast<int>(2 * 60 * std::sqrt(2 * 8.4 / 9.8));
    assert_near(Played("bounce", there_and_back).position(10).y, 9, 0.1);
}

void the_cradle_passes_its_swing_to_the_last_ball(void ** /*state*/) {
    const Played cradle("cradle", 150);
    for (size_t i = 0; i < 5; i++) assert_near(cradle.position(i).y, 0, 0.05);
    assert_near(cradle.position(5).y, 6 * (1 - std::cos(0.8)), 0.2);
}

void no_bullet_passes_the_wall(void ** /*state*/) {
    const Played bullets("bullets", 300);
    assert_int_equal(dynamic_bodies(bullets).size(), 24 + 30);
    for (const p2_body_id body : dynamic_bodies(bullets))
        assert_between(p2_body_position(bullets.world(), body).x, -12, 8);
}

void the_car_drives_itself_until_a_key_is_pressed(void ** /*state*/) {
    Played car("car", 240);
    assert_between(p2_body_position(car.world(), car.stage().followed).x, 10, 40);
    car.reset();
    car.controls = {true, -1, false};
    run(car, 90);
    assert_between(p2_body_position(car.world(), car.stage().followed).x, -12, -2);
}

void the_moons_keep_their_orbits_and_the_rest_sleeps(void ** /*state*/) {
    const Played planets("planets", 1800);
    assert_near(p2_length(p2_point_sub(planets.position(0), {-8.5, 0})), 9.2, 0.05);
    assert_near(p2_length(p2_point_sub(planets.position(1), {-8.5, 0})), 10.8, 0.05);
    assert_near(p2_length(p2_point_sub(planets.position(18), {12, 0})), 7, 0.05);
    assert_int_equal(stats_of(planets.world()).awake_bodies, 3);
}

void the_boats_float_and_the_current_turns_the_wheel(void ** /*state*/) {
    const Played boats("boats", 1800);
    const std::vector<p2_body_id> bodies = dynamic_bodies(boats);
    assert_between(p2_body_angular_velocity(boats.world(), bodies[0]), 2 / 2.8, 2 / 1.3);
    for (size_t i = 1; i <= 10; i++) assert_between(boats.position(i).y, 4.2, 7);
    // By Archimedes, a block is under by its density over the water's.
    for (const auto &[index, share] : {std::pair{11U, 0.25}, {12U, 0.5}, {13U, 0.75}})
        assert_near(boats.position(index).y, 4 + 0.7 * (0.5 - share), 0.02);
    assert_near(boats.position(14).y, 0.35, 0.01);
    assert_int_equal(stats_of(boats.world()).awake_bodies, 1);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_runs_and_keeps_its_bodies),
        cmocka_unit_test(the_sandbox_comes_to_rest),
        cmocka_unit_test(the_arch_and_the_towers_stand),
        cmocka_unit_test(every_domino_falls),
        cmocka_unit_test(boxes_slide_as_coulomb_says),
        cmocka_unit_test(the_last_ball_returns_to_the_line),
        cmocka_unit_test(the_cradle_passes_its_swing_to_the_last_ball),
        cmocka_unit_test(no_bullet_passes_the_wall),
        cmocka_unit_test(the_car_drives_itself_until_a_key_is_pressed),
        cmocka_unit_test(the_moons_keep_their_orbits_and_the_rest_sleeps),
        cmocka_unit_test(the_boats_float_and_the_current_turns_the_wheel),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
