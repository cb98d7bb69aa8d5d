#include "scenes/kit.h"

#include "checks.h"

namespace {

// The scene makes the cue ball, and then the rack row by row.
struct Pool : Simulation {
    Pool() {
        keeps_history = false;
        load(scene_named("pool"));
    }

    p2_point_t position(size_t index) const { return p2_body_position(world(), dynamic_bodies(*this).at(index)); }

    // Calls off the break, and sends one ball at the target from close by.
    void shoot_alone(size_t index, p2_point_t target) {
        const std::vector<p2_body_id> balls = dynamic_bodies(*this);
        p2_body_set_velocity(world(), balls[0], {0, 0});
        const p2_point_t from = {0.8 * target.x, 0.4};
        place_at_rest(world(), balls.at(index), from);
        p2_body_set_velocity(world(), balls.at(index), p2_scale(p2_normalize(p2_point_sub(target, from)), 5));
    }
};

void check_mirrored(p2_point_t a, p2_point_t b) {
    assert_near(a.x, b.x, 1e-5);
    assert_near(a.y, -b.y, 1e-5);
}

// Only at a pocket may a ball be past the cushions' noses.
void check_on_table(p2_point_t ball) {
    const double x = std::abs(ball.x);
    const double y = std::abs(ball.y);
    const bool is_at_pocket = x < 0.08 || (x > 1.17 && y > 0.535);
    const double reach = is_at_pocket ? 0.13 : -0.026;
    assert_between(x, 0, 1.27 + reach);
    assert_between(y, 0, 0.635 + reach);
}

void a_dead_centre_break_is_symmetric(void ** /*state*/) {
    Pool pool;
    for (int step = 0; step < 30; step++) {
        pool.step();
        check_mirrored(pool.position(0), pool.position(0));
        for (size_t row = 0, first = 1; row < 5; first += ++row)
            for (size_t i = 0; i <= row; i++) check_mirrored(pool.position(first + i), pool.position(first + row - i));
    }
    assert_true(std::abs(pool.position(11).y) > 0.2);
}

void every_break_stays_on_the_table_and_comes_to_rest(void ** /*state*/) {
    Pool pool;
    for (int shot = 0; shot < 6; shot++) {
        // The cloth takes ln(10 / 0.0005) / 0.45 = 22 s to slow a ball from the break to what sleep takes for still.
        for (int step = 0; step < 23 * 60; step++) {
            pool.step();
            for (const p2_body_id ball : dynamic_bodies(pool)) check_on_table(p2_body_position(pool.world(), ball));
        }
        assert_int_equal(stats_of(pool.world()).awake_bodies, 0);
        pool.press('s');
    }
}

void pockets_take_balls_and_a_new_rack_brings_them_back(void ** /*state*/) {
    Pool pool;
    pool.shoot_alone(15, {1.27, 0.635});
    pool.shoot_alone(0, {0, 0.635});
    run(pool, 20);
    assert_string_equal(label(pool, 0).c_str(), "Break 1: 1 pocketed, and a scratch");
    pool.press('s');
    assert_string_equal(label(pool, 0).c_str(), "Break 2: 0 pocketed");
}

void a_ball_that_is_about_to_drop_stays_in_a_new_rack(void ** /*state*/) {
    for (int steps = 1; steps < 8; steps++) {
        Pool pool;
        pool.shoot_alone(15, {0, 0.635});
        run(pool, steps);
        pool.press('s');
        run(pool, 2);
        assert_string_equal(label(pool, 0).c_str(), "Break 2: 0 pocketed");
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_centre_break_is_symmetric),
        cmocka_unit_test(every_break_stays_on_the_table_and_comes_to_rest),
        cmocka_unit_test(pockets_take_balls_and_a_new_rack_brings_them_back),
        cmocka_unit_test(a_ball_that_is_about_to_drop_stays_in_a_new_rack),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
