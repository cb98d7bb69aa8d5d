// Many bodies.
#include "scenes/kit.h"

namespace {

// `count` pebbles in rows of `columns`, centred above `base`.
void add_crowd(p2_world_t *world, p2_point_t base, int columns, int count, double size) {
    for (int i = 0; i < count; i++) {
        const int row = i / columns;
        const double x = base.x + 1.1 * size * (i % columns - (columns - 1) / 2.0) + size * scatter(row, -0.5, 0.5);
        add_pebble(world, {x, base.y + 1.1 * size * row}, size, static_cast<int>(scatter(i, 0, 8)));
    }
}

void tumbler(Stage &stage) {
    p2_world_t *world = stage.world;
    constexpr int sides = 8;
    constexpr double radius = 10;
    stage.view = {{-11.2, -11.2}, {11.2, 11.2}};
    const p2_body_id drum = add_body(world, P2_BODY_KINEMATIC, {0, 0});
    for (int i = 0; i < sides; i++) {
        const double angle = 2 * pi * i / sides;
        if (i % 2 == 0) attach(world, drum, pill(polar(radius + 0.5, angle), polar(radius - 2.5, angle), 0.25));
        attach(world, drum, pill(polar(radius + 0.5, angle), polar(radius + 0.5, angle + 2 * pi / sides), 0.3));
    }
    p2_body_set_angular_velocity(world, drum, 0.5F);
    add_crowd(world, {0, -6.6}, 22, 500, 0.54);
}

void pile(Stage &stage) {
    add_room(stage, 80, 56, 44);
    for (const int side : {-1, 0, 1}) add_static(stage.world, {22.0 * side, side == 0 ? 18.0 : 12.0}, ball(4));
    add_crowd(stage.world, {0, 24}, 100, 10000, 0.5);
}

} // namespace

std::vector<Scene> crowd_scenes() {
    return {
        {"tumbler", "500 bodies in a kinematic drum.", tumbler, 330},
        {"pile", "10,000 bodies. Try more threads.", pile, 150},
    };
}
