// The view of a saved world.
#include "model/framing.h"
#include "scenes/kit.h"

#include "checks.h"

namespace {

// A floor from -10 to 10, with a box that ends at y = 1.
World level() {
    World world = create_world();
    add_static(world.get(), {0, -0.5}, box(20, 1));
    add_dynamic(world.get(), {0, 0.5}, box(1, 1));
    return world;
}

void add_moving(const World &world, Place place, p2_vec2_t velocity) {
    p2_body_set_velocity(world.get(), add_dynamic(world.get(), place, box(1, 1)), velocity);
}

void assert_view(p2_bounds_t view, p2_bounds_t expected) {
    assert_point(view.lower, expected.lower.x, expected.lower.y, 0.05);
    assert_point(view.upper, expected.upper.x, expected.upper.y, 0.05);
}

void assert_shows_the_level(const World &world) { assert_view(main_bounds_of(world.get()), {{-10, -1}, {10, 1}}); }

void a_saved_level_opens_without_the_body_that_fell_off(void ** /*state*/) {
    Simulation game;
    play(game, "sandbox", 0);
    const p2_bounds_t room = bounds_of(game.world());
    add_dynamic(game.world(), {30, 0}, box(1, 1));
    run(game, 1800);
    game.save("fallen.p2w");
    Simulation opened;
    opened.open("fallen.p2w");
    assert_below(bounds_of(opened.world()).lower.y, -4000);
    assert_point(opened.stage().view.lower, room.lower.x, room.lower.y, 0.05);
    assert_near(opened.stage().view.upper.x, room.upper.x, 0.05);
}

void strays_are_left_out_however_many_and_wherever(void ** /*state*/) {
    const World world = level();
    for (int i = 3; i < 400; i++) add_moving(world, {12, -10.0 * i}, {0, -50});
    assert_shows_the_level(world);
    add_moving(world, {3000, 10}, {200, 0});
    add_moving(world, {0, 900}, {0, 0});
    assert_shows_the_level(world);
}

void zones_and_disabled_bodies_are_left_out(void ** /*state*/) {
    const World world = level();
    add_dynamic(world.get(), {0, 15}, box(1, 1), p2_shape_def(), P2_BODY_DISABLED);
    assert_view(bounds_of(world.get()), {{-10, -1}, {10, 1}});
    p2_shape_def_t zone = p2_shape_def();
    zone.flags = P2_SHAPE_SENSOR;
    add_static(world.get(), {0, -20}, box(500, 10), zone);
    assert_shows_the_level(world);
}

void a_tower_a_pendulum_and_a_moon_are_no_strays(void ** /*state*/) {
    const World tower = level();
    for (int i = 1; i < 200; i++) add_dynamic(tower.get(), {0, 0.5 + i}, box(1, 1));
    assert_near(main_bounds_of(tower.get()).upper.y, 200, 0.05);

    const World clock = create_world();
    const p2_body_id peg = add_static(clock.get(), {0, 0}, ball(0.1));
    add_joint(clock.get(), revolute_def(clock.get(), peg, add_dynamic(clock.get(), {0, -30}, ball(1)), {0, 0}));
    assert_near(main_bounds_of(clock.get()).lower.y, -31, 0.05);

    const World space = create_world();
    add_static(space.get(), {0, 0}, ball(5));
    add_moving(space, {30, 0}, {0, 4});
    assert_near(main_bounds_of(space.get()).upper.x, 30.5, 0.05);
}

void with_no_level_the_crowd_is_shown(void ** /*state*/) {
    const World world = create_world();
    assert_view(main_bounds_of(world.get()), {{-5, -5}, {5, 5}});
    add_moving(world, {-4000, 0}, {0, 0});
    for (int i = 0; i < 5; i++) add_moving(world, {2.0 * i, 0}, {0, 0});
    assert_view(main_bounds_of(world.get()), {{-0.5, -0.5}, {8.5, 0.5}});
}

void an_endless_floor_is_cut_short(void ** /*state*/) {
    const World world = level();
    add_static(world.get(), {0, -0.5}, box(8000, 1));
    assert_view(main_bounds_of(world.get()), {{-15.5, -1}, {15.5, 1}});
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_level_opens_without_the_body_that_fell_off),
        cmocka_unit_test(strays_are_left_out_however_many_and_wherever),
        cmocka_unit_test(zones_and_disabled_bodies_are_left_out),
        cmocka_unit_test(a_tower_a_pendulum_and_a_moon_are_no_strays),
        cmocka_unit_test(with_no_level_the_crowd_is_shown),
        cmocka_unit_test(an_endless_floor_is_cut_short),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
