// A scene being played: its world, settings, past and log. It knows nothing of windows.
#pragma once

#include "model/grab.h"
#include "model/history.h"
#include "model/settings.h"
#include "model/trace.h"
#include "scenes/scene.h"

// Whatever the library refuses is thrown, with the library's own sentence.
class Simulation {
  public:
    Simulation() = default;
    // The world's callbacks point here.
    Simulation(const Simulation &) = delete;
    Simulation &operator=(const Simulation &) = delete;

    // Starts a scene, with the settings that the last one had. Another scene, like a file, ends the trace.
    void load(const Scene &scene);
    // Starts from a saved world, with the settings in it. A bad file changes nothing.
    void open(const std::string &path);
    void reset();
    void save(const std::string &path) const;

    void step();
    void seek(uint64_t step);
    // Takes the grabbed body to its target without a step.
    void carry_grabbed();

    // These go to the scene's script, which acts at once, paused or not.
    void press(char key);
    void connect(p2_point_t from, p2_point_t to);
    void cut(p2_point_t from, p2_point_t to);

    void set_settings(const Settings &wanted);
    // The preset's changes, on top of the defaults or of an opened world's own settings.
    void use_preset(const Preset &preset);

    p2_world_t *world() const { return current.get(); }
    const Stage &stage() const { return staged; }
    const Settings &settings() const { return live; }
    const History &history() const { return past; }
    // Null for an opened world.
    const Scene *scene() const { return source; }
    std::string name() const { return source != nullptr ? source->name : saved_path; }
    uint64_t step_count() const { return stats_of(world()).step_count; }
    double seconds() const { return staged.clock->seconds(); }

    Controls controls;
    std::optional<Grab> grab;
    Roster roster;
    Trace trace;
    bool keeps_history = true;

  private:
    World create(Settings settings);
    World read_level(const std::string &path);
    World restore(const std::string &path, const std::string &bytes);
    void begin(World fresh, Stage stage);
    void host(Settings &settings);
    void throw_refusal() const;
    bool holds_body() const { return grab && p2_body_is_valid(world(), grab->body); }

    World current;
    Stage staged;
    const Scene *source = nullptr;
    std::string saved_path;
    std::string saved_bytes;
    Settings baseline;
    Settings live;
    History past;
    uint64_t material_step = 0; // Copies from before this step may have been mixed with other materials.
    mutable std::string refusal;
};
