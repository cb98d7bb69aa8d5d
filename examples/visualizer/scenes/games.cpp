// Pieces of games: a car, ragdolls and a platformer.
#include "scenes/kit.h"

#include <algorithm>
#include <array>

namespace {

constexpr int road_length = 300;

double road_height(double x) {
    const double hilly = std::clamp((x - 8) / 25, 0.0, 1.0);
    return hilly * (1.3 * std::sin(0.2 * x) + 0.45 * std::sin(0.53 * x + 1));
}

void add_road(p2_world_t *world) {
    Points surface = {{-12, 6}};
    for (int x = -12; x <= road_length; x++) surface.push_back(vec(x, road_height(x)));
    surface.push_back({road_length, 8});
    const p2_body_id road = add_static(world, {0, 0}, chain(surface, P2_CHAIN_ONE_SIDED), material(1));
    // Earth under the chain, only to be seen.
    p2_shape_def_t earth = p2_shape_def();
    earth.mask = 0;
    for (size_t i = 1; i + 2 < surface.size(); i++)
        attach(world, road, polygon({surface[i], surface[i + 1], {surface[i + 1].x, -4}, {surface[i].x, -4}}), earth);
    for (int x = 39; x < road_length; x += 63) add_pyramid(world, {1.0 * x, road_height(x) + 0.1}, 4, 0.45);
}

void car(Stage &stage) {
    p2_world_t *world = stage.world;
    add_road(world);
    const Points hull = {{-1.9F, -0.3F}, {1.9F, -0.3F}, {1.9F, 0.05F}, {0.9F, 0.3F}, {-1.9F, 0.3F}};
    const Points cabin = {{-1.5F, 0.3F}, {0.8F, 0.3F}, {0.2F, 0.95F}, {-1.2F, 0.95F}};
    const p2_body_id body = add_dynamic(world, {0, 1.3}, polygon(hull, 0.08), material(0.3, 0, 4));
    attach(world, body, polygon(cabin, 0.08));
    std::vector<p2_joint_id> axles;
    for (const double x : {-1.25, 1.25}) {
        const p2_body_id wheel = add_dynamic(world, {x, 0.55}, ball(0.55), material(1.5, 0, 2));
        p2_joint_def_t def = anchored_def(world, P2_JOINT_WHEEL, body, wheel, {x, 0.55});
        def.axis = {0, 1};
        axles.push_back(add_joint(world, with_motor(with_limit(with_spring(def, 4, 0.7), -0.25, 0.3), 0, 24)));
    }
    stage.view = {{-9, -4}, {9, 7}};
    stage.followed = body;
    stage.tick = [=](const Controls &controls) {
        const float throttle = controls.in_use ? controls.sideways : 0.6F;
        for (const p2_joint_id axle : axles) p2_joint_set_motor_speed(world, axle, -25 * throttle);
    };
}

struct Bone {
    size_t parent;
    p2_vec2_t from; // The anchor of the joint to its parent.
    p2_vec2_t to;
    double radius;
    double lower;
    double upper;
};

void add_ragdoll(p2_world_t *world, p2_transform_t pose, int32_t group) {
    static const std::array<Bone, 11> bones = {{
        {0, {0, 0.2F}, {0, 0}, 0.24, 0, 0},                     // Hips.
        {0, {0, 0.4F}, {0, 0.75F}, 0.27, -0.5, 0.5},            // Chest.
        {1, {0, 1.2F}, {0, 1.28F}, 0.24, -0.5, 0.5},            // Head.
        {1, {-0.3F, 0.85F}, {-0.85F, 0.6F}, 0.11, -1.5, 1},     // Upper arm.
        {3, {-0.85F, 0.6F}, {-1.4F, 0.5F}, 0.09, -2, 0.2},      // Forearm.
        {1, {0.3F, 0.85F}, {0.85F, 0.6F}, 0.11, -1, 1.5},       //
        {5, {0.85F, 0.6F}, {1.4F, 0.5F}, 0.09, -0.2, 2},        //
        {0, {-0.14F, -0.1F}, {-0.3F, -0.85F}, 0.14, -1.1, 0.4}, // Thigh.
        {7, {-0.3F, -0.85F}, {-0.35F, -1.6F}, 0.11, -0.1, 1.8}, // Shin.
        {0, {0.14F, -0.1F}, {0.3F, -0.85F}, 0.14, -0.4, 1.1},   //
        {9, {0.3F, -0.85F}, {0.35F, -1.6F}, 0.11, -1.8, 0.1},   //
    }};
    p2_shape_def_t flesh = material(0.25);
    flesh.group = group;
    std::vector<p2_body_id> parts;
    for (const Bone &bone : bones) {
        const p2_point_t anchor = p2_transform_to_world(pose, bone.from);
        parts.push_back(add_rod(world, anchor, p2_transform_to_world(pose, bone.to), bone.radius, flesh));
        if (parts.size() == 1) continue;
        const p2_joint_def_t def = revolute_def(world, parts[bone.parent], parts.back(), anchor);
        // A weak motor that holds still is the joint's friction.
        add_joint(world, with_motor(with_limit(def, bone.lower, bone.upper), 0, 0.05));
    }
}

void ragdolls(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 20, 14, 6);
    for (int i = 0; i < 7; i++) add_static(world, {-9.25 + 1.5 * i, 0.4 * (7 - i)}, box(1.5, 0.8 * (7 - i)));
    for (int i = 0; i < 3; i++) add_static(world, {2.5 + 2.8 * i, 5.0 + 2 * (i % 2)}, ball(0.4));
    for (int i = 0; i < 12; i++) {
        const int row = i / 4;
        const p2_point_t hips = {4.4 * (i % 4) - 7.5 + row, 9.5 + 4.5 * row + scatter(i, 0, 1)};
        add_ragdoll(world, p2_transform(hips, narrow(scatter(i + 40, -1, 1))), -1 - i);
    }
}

void add_level(p2_world_t *world) {
    const std::string kinds = " #/\\-";
    const std::vector<std::string> rows = {
        "#                      #",  //
        "#                      #",  //
        "#                      #",  //
        "####----###     ---#####",  //
        "#                      #",  //
        "#                      #",  //
        "#   ----   ####----    #",  //
        "#                      #",  //
        "#                      #",  //
        "#----             ----##",  //
        "#        /###\\        ##", //
        "#       /#####\\       ##", //
        "########################",
    };
    std::vector<uint16_t> cells;
    for (auto row = rows.rbegin(); row != rows.rend(); ++row)
        for (const char cell : *row) cells.push_back(static_cast<uint16_t>(kinds.find(cell)));
    const p2_geometry_t tiles =
        p2_tiles(static_cast<int32_t>(rows[0].size()), static_cast<int32_t>(rows.size()), 1, 4, cells.data());
    const p2_shape_id map = attach(world, add_body(world, P2_BODY_STATIC, {0, 0}), tiles);

    const auto set_kind = [&](int32_t kind, const p2_geometry_t &piece, const p2_shape_def_t *def) {
        p2_tiles_set_kind(world, map, kind, def, &piece);
    };
    p2_shape_def_t ledge = p2_shape_def();
    ledge.one_way = {0, 1};
    set_kind(2, polygon({{0, 0}, {1, 0}, {1, 1}}), nullptr);
    set_kind(3, polygon({{0, 0}, {1, 0}, {0, 1}}), nullptr);
    set_kind(4, box(1, 0.25, {0.5F, 0.875F}), &ledge);
}

// Left alone, the character runs to and fro, and jumps now and then.
Controls wander(int beat) { return {true, beat / 240 % 2 == 0 ? 1.0F : -1.0F, beat % 110 > 100}; }

void tiles(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{0, 0}, {24, 13}};
    add_level(world);
    add_pyramid(world, {13, 7}, 3, 0.7);
    add_pyramid(world, {21, 10}, 3, 0.7);
    for (int i = 0; i < 6; i++) add_pebble(world, {2.0 + 1.6 * i, 11}, 0.9, i);
    const p2_body_id hero = add_body(world, P2_BODY_KINEMATIC, {2.5, 1.9});
    attach(world, hero, pill({0, -0.35F}, {0, 0.35F}, 0.4));
    p2_character_set_def(world, hero, nullptr);
    stage.tick = [=, clock = stage.clock](const Controls &user) {
        const Controls controls = user.in_use ? user : wander(clock->beat());
        const p2_world_def_t def = def_of(world);
        p2_character_state_t state{};
        p2_character_get_state(world, hero, &state, sizeof state);
        const bool jumps = controls.jump && (state.flags & P2_CHARACTER_GROUNDED) != 0;
        // Twice the world's gravity, as in most platformers: real jumps feel slow.
        const float rise = jumps ? 12 : state.velocity.y + 2 * def.gravity.y * def.fixed_step;
        p2_character_set_velocity(world, hero, {5 * controls.sideways, rise});
    };
}

} // namespace

std::vector<Scene> game_scenes() {
    return {
        {"car", "Wheel joints with springs and motors, on a chain. Drive with A and D.", car, 335},
        {"tank", "A track of 44 hinged links, around sprung wheels. Drive with A and D.", tank, 440, P2_DRAW_JOINTS},
        {"builder", "Drag between dots to add or remove members. S sends the truck, L changes its load, M the design.",
         builder, 250, P2_DRAW_JOINTS | P2_DRAW_SLEEP},
        {"ragdolls", "Twelve figures, each of ten revolute joints with limits and friction.", ragdolls, 95,
         P2_DRAW_JOINTS},
        {"tiles", "A tile map with slopes and one-way ledges. Run with A and D, and jump with W.", tiles, 125},
        {"pinball", "A table at real size. Flip with A and D. Hold W to pull the plunger, and let go to shoot.",
         pinball, 176, P2_DRAW_JOINTS | P2_DRAW_SLEEP},
        {"pool", "A break at 10 m/s on a 9-foot table. S breaks again.", pool, 22},
        {"slicing", "Drag from empty space to slice. Click the crag or the air to blast a crater.", slicing, 80},
    };
}
