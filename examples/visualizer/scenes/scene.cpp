#include "scenes/scene.h"

#include "model/text.h"

#include <algorithm>

namespace {

bool holds_all(const std::string &text, const std::string &words) {
    const std::vector<std::string> wanted = split(words, ' ');
    const std::vector<std::string> present = split(text, ' ');
    return std::all_of(wanted.begin(), wanted.end(), [&](const std::string &part) {
        return std::any_of(present.begin(), present.end(), [&](const auto &word) { return holds_name(word, part); });
    });
}

} // namespace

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

std::vector<const Scene *> find_scenes(const std::string &words) {
    std::vector<const Scene *> found;
    for (const Scene &scene : all_scenes())
        if (holds_all(fmt::format("{} {}", scene.name, scene.about), words)) found.push_back(&scene);
    std::stable_partition(found.begin(), found.end(),
                          [&](const Scene *scene) { return holds_all(scene->name, words); });
    return found;
}
