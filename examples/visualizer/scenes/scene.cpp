#include "scenes/scene.h"

const std::vector<Scene> &all_scenes() {
    static const std::vector<Scene> scenes = [] {
        std::vector<Scene> all;
        for (const auto group : {stack_scenes, material_scenes, joint_scenes, machine_scenes, game_scenes,
                                 collision_scenes, field_scenes, crowd_scenes})
            for (const Scene &scene : group()) all.push_back(scene);
        return all;
    }();
    return scenes;
}
