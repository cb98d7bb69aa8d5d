// Things that should stand still until they are hit.
#include "scenes/kit.h"

namespace {

void sandbox(Stage &stage) {
    add_room(stage, 10, 7, 6);
    add_pyramid(stage.world, {-1.6, 0}, 3, 1.2);
    for (int i = 0; i < 4; i++)
        add_dynamic(stage.world, {2.6 + 0.3 * (i % 2), 1.2 + 1.7 * i, 0.35 * i + 0.2}, box(1.2, 1.2));
    add_dynamic(stage.world, {-0.7, 6.4}, ball(0.7), material(0.6, 0.4));
}

void pyramid(Stage &stage) {
    add_room(stage, 36, 23, 6);
    add_pyramid(stage.world, {3, 0}, 20, 1);
    stage.tick = [world = stage.world, clock = stage.clock](const Controls &) {
        for (const int beat : clock->due_beats())
            if (beat == 20) add_bullet(world, {-18, 9}, 1.3, {32, 6});
    };
}

void dominoes(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 20, 12, 1);
    for (int shelf = 0; shelf < 3; shelf++) {
        const double y = 1.0 + 3.6 * shelf;
        const int heading = shelf == 1 ? -1 : 1;
        add_static(world, {0, y - 0.15}, box(16, 0.3));
        for (int i = 0; i < 15; i++) {
            const p2_body_id domino = add_dynamic(world, {heading * (i - 7.0), y + 0.9}, box(0.25, 1.8), material(0.4));
            if (i == 0) p2_body_set_angular_velocity(world, domino, narrow(-heading * (2.2 + 0.6 * shelf)));
        }
    }
}

void arch(Stage &stage) {
    constexpr int stones = 17;
    constexpr double inner = 6;
    constexpr double outer = 7.8;
    add_room(stage, 22, 13);
    for (int i = 0; i < stones; i++) {
        const double from = pi * i / stones;
        const double to = pi * (i + 1) / stones;
        const Points corners = {polar(inner, from), polar(outer, from), polar(outer, to), polar(inner, to)};
        add_dynamic(stage.world, {0, 0}, polygon(corners), material(0.9));
    }
    for (int i = 0; i < 3; i++)
        add_dynamic(stage.world, {0, outer + 0.4 + 0.8 * i}, box(2.4 - 0.6 * i, 0.8), material(0.9, 0, 0.5));
}

void weights(Stage &stage) {
    add_room(stage, 18, 10);
    for (int tower = 0; tower < 4; tower++) {
        const double x = 4.4 * (tower - 1.5);
        const double ratio = std::pow(10, tower);
        for (int i = 0; i < 5; i++) add_dynamic(stage.world, {x, 0.5 + i}, box(1, 1));
        add_dynamic(stage.world, {x, 6}, box(2, 2), material(0.6, 0, ratio / 4));
        add_label(stage, {x, 7.7}, fmt::format("{:.0f} kg", ratio));
    }
}

} // namespace

std::vector<Scene> stack_scenes() {
    return {
        {"sandbox", "A floor, two walls, ten boxes and a ball.", sandbox, 62, contact_overlays},
        {"pyramid", "A cannonball meets 210 stacked boxes.", pyramid, 72},
        {"dominoes", "Three rows of dominoes, each given one push.", dominoes, 150},
        {"arch", "Loose stones, held up by their weight and friction alone.", arch, 24,
         P2_DRAW_CONTACTS | P2_DRAW_IMPULSES},
        {"weights", "Boxes of 1 kg under heavy loads. Turn off the direct solver to see what it does.", weights, 24,
         P2_DRAW_CONTACTS},
    };
}
