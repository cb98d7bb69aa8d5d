// What a scene is, and the list of them.
#pragma once

#include <p2d/p2d.h>

#include <functional>
#include <string>
#include <vector>

// The keys that drive a car or a character. Until one is pressed, the scene drives itself.
struct Controls {
    bool in_use = false;
    float sideways = 0; // -1 is left, and 1 right.
    bool jump = false;
};

struct Label {
    p2_point_t at;
    std::string text;
};

struct Beam {
    p2_point_t from;
    p2_point_t to;
};

// What a scene draws beside the world.
struct Notes {
    std::vector<Label> labels{};
    std::vector<Beam> beams{};
};

// A scene's world and script. `tick` and `annotate` keep all that changes in the world, so rollback covers them.
struct Stage {
    p2_world_t *world = nullptr;
    p2_bounds_t view{};
    p2_body_id followed{};
    Notes notes{};
    std::function<void(const Controls &)> tick{};
    std::function<void(Notes &)> annotate{};
};

struct Scene {
    const char *name;
    const char *about;
    void (*build)(Stage &);
    int picture_step;      // Where there is most to see.
    uint32_t overlays = 0; // `P2_DRAW_*` flags to toggle. Otherwise shapes, joints and sleep are on.
};

const std::vector<Scene> &all_scenes();

// The groups that make up that list.
std::vector<Scene> stack_scenes();
std::vector<Scene> material_scenes();
std::vector<Scene> joint_scenes();
std::vector<Scene> machine_scenes();
std::vector<Scene> game_scenes();
std::vector<Scene> collision_scenes();
std::vector<Scene> crowd_scenes();
