#include "scenes/kit.h"

#include "checks.h"

namespace {

struct Slicing : Simulation {
    explicit Slicing(int steps) { play(*this, "slicing", steps); }

    p2_body_id body_at(p2_point_t point) const { return body_near(world(), point, 0.01F); }

    double mass_at(p2_point_t point) const {
        p2_mass_t mass{};
        p2_body_get_mass(world(), body_at(point), &mass, sizeof mass);
        return mass.mass;
    }

    // Shots are the only bodies of just 1 kg.
    std::vector<p2_body_id> shots() const {
        std::vector<p2_body_id> found;
        for (const p2_body_id body : dynamic_bodies(*this)) {
            p2_body_def_t def = p2_body_def();
            p2_body_get_def(world(), body, &def, sizeof def);
            if (def.mass == 1) found.push_back(body);
        }
        return found;
    }
};

void a_drag_shares_a_box_by_area(void ** /*state*/) {
    Slicing game(0);
    game.cut({4, 4.4}, {7.5, 4.4});
    assert_near(game.mass_at({5.8, 4.6}), 1.6 * 0.4, 1e-3);
    assert_near(game.mass_at({5.8, 4}), 1.6 * 1.2, 1e-3);
}

void a_click_frees_the_top_of_the_crag(void ** /*state*/) {
    Slicing game(0);
    game.cut({-10.6, 6}, {-10.6, 6});
    assert_int_equal(game.body_at({-10.6, 6}).bits, 0);
    assert_int_equal(p2_body_type(game.world(), game.body_at({-10, 9})), P2_BODY_DYNAMIC);
    assert_int_equal(p2_body_type(game.world(), game.body_at({-10, 1})), P2_BODY_STATIC);
}

void the_pane_stops_one_shot_and_takes_its_strength_from_the_next(void ** /*state*/) {
    Slicing game(60);
    assert_near(p2_body_position(game.world(), game.shots().at(0)).x, 10.5, 0.15);
    run(game, 12);
    assert_near(p2_body_velocity(game.world(), game.shots().at(1)).x, 24 - 12, 0.1);
}

void scrubbing_back_replays_the_same_cuts(void ** /*state*/) {
    Slicing game(330);
    const uint64_t hash = p2_world_hash(game.world());
    game.seek(10);
    run(game, 320);
    assert_int_equal(p2_world_hash(game.world()), hash);
}

void rounds_clear_up_after_themselves(void ** /*state*/) {
    const Slicing game(20 * 300 + 1);
    assert_int_equal(p2_world_validate(game.world()), P2_OK);
    assert_in_range(stats_of(game.world()).bodies, 8, 40);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_shares_a_box_by_area),
        cmocka_unit_test(a_click_frees_the_top_of_the_crag),
        cmocka_unit_test(the_pane_stops_one_shot_and_takes_its_strength_from_the_next),
        cmocka_unit_test(scrubbing_back_replays_the_same_cuts),
        cmocka_unit_test(rounds_clear_up_after_themselves),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
