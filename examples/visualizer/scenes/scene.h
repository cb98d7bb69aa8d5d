// What a scene is, and the list of them.
#pragma once

#include "model/clock.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

// The keys that drive a car or a character. Until one is pressed, the scene drives itself.
struct Controls {
    bool in_use = false;
    float sideways = 0; // -1 is left, and 1 right.
    bool jump = false;
    // The keys behind `sideways`, for a scene in which both can be held.
    bool left = false;
    bool right = false;
};

struct Label {
    p2_point_t at;
    std::string text;
};

struct Beam {
    p2_point_t from;
    p2_point_t to;
};

// A member of a structure, coloured by its load.
struct Bar {
    p2_point_t from;
    p2_point_t to;
    double width;
    double load; // As a share of its rating: -1 is crushed, and 1 torn.
};

// What a scene draws beside the world.
struct Notes {
    std::vector<Label> labels{};
    std::vector<Beam> beams{};
    std::vector<Bar> bars{};
    std::vector<p2_point_t> pins{}; // Where bars meet.
    std::vector<p2_point_t> pegs{}; // Points that the mouse can connect.
};

// A scene's world and script. Its functions keep all that changes in the world, so rollback covers them.
struct Stage {
    p2_world_t *world = nullptr;
    p2_bounds_t view{};
    p2_body_id followed{};
    Notes notes{};
    std::function<void(const Controls &)> tick{};
    std::function<void(Notes &)> annotate{};
    std::function<void(char)> press{};                     // Takes the letter keys that have no other use.
    std::function<void(p2_point_t, p2_point_t)> connect{}; // Takes a drag from one peg to another.
    std::function<void(p2_point_t, p2_point_t)> cut{};     // Takes a drag or click that would otherwise pan.
    std::shared_ptr<Clock> clock = world != nullptr ? std::make_shared<Clock>(world) : nullptr;
};

struct Scene {
    const char *name;
    const char *about;
    void (*build)(Stage &);
    int picture_step;      // Where there is most to see.
    uint32_t overlays = 0; // `P2_DRAW_*` flags to toggle. Otherwise shapes, joints and sleep are on.
};

const std::vector<Scene> &all_scenes();

// The scenes that have every word in their name or caption. Those with them in the name come first.
std::vector<const Scene *> find_scenes(const std::string &words);

// The groups that make up that list.
std::vector<Scene> stack_scenes();
std::vector<Scene> material_scenes();
std::vector<Scene> joint_scenes();
std::vector<Scene> machine_scenes();
std::vector<Scene> game_scenes();
std::vector<Scene> collision_scenes();
std::vector<Scene> field_scenes();
std::vector<Scene> crowd_scenes();

// Games that have a file to themselves.
void builder(Stage &stage);
void pinball(Stage &stage);
void pool(Stage &stage);
void slicing(Stage &stage);
void tank(Stage &stage);
