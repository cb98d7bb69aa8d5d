// What the tests share.
#pragma once

#include "check.h"
#include "model/simulation.h"

#include <cmath>

inline const Scene &scene_named(const char *name) { return find_named(all_scenes(), name, "scene"); }

inline void run(Simulation &simulation, int steps) {
    for (int i = 0; i < steps; i++) simulation.step();
}

inline void play(Simulation &simulation, const char *scene, int steps) {
    simulation.load(scene_named(scene));
    run(simulation, steps);
}

inline void change(Simulation &simulation, const char *key, const char *value) {
    simulation.set_settings(with_changes(simulation.settings(), {parse_change(key, value)}));
}

// In the order that the scene made them.
inline std::vector<p2_body_id> dynamic_bodies(const Simulation &simulation) {
    std::vector<p2_body_id> bodies;
    for (const p2_body_id body : bodies_of(simulation.world()))
        if (p2_body_type(simulation.world(), body) == P2_BODY_DYNAMIC) bodies.push_back(body);
    return bodies;
}

// The text of the label at `index`, as the scene would draw it now.
inline std::string label(const Simulation &simulation, size_t index) {
    Notes notes;
    simulation.stage().annotate(notes);
    return notes.labels.at(index).text;
}
