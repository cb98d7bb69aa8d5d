// Everything on screen, and the commands that keys, buttons and options share.
#pragma once

#include "model/simulation.h"
#include "ui/camera.h"
#include "ui/fields.h"
#include "ui/overlays.h"
#include "ui/timings.h"

struct Notice {
    std::string text;
    bool is_error = false;
    double seconds_left = 0;
};

// A point of the world that the mouse holds, and where on the screen it was taken.
struct Pan {
    p2_point_t point;
    p2_vec2_t start;
};

// What a narrow window has beside the scene.
enum class Page { Closed, Scenes, Overlays, Setup, Readouts, Keys };

struct App {
    Simulation simulation;
    Camera camera;
    OverlayChoice overlay_choice;
    Timings timings;
    Notice notice;
    p2_vec2_t mouse{};
    p2_vec2_t carried_from{}; // Where the mouse last left a grabbed body.
    bool is_carrying = false; // Once a grab is more than a click.
    std::optional<Pan> pan;
    std::optional<p2_point_t> sling_start;
    std::optional<p2_point_t> held_peg;
    std::optional<p2_point_t> cut_start;
    p2_body_id selected{};
    const Preset *preset = all_presets().data(); // Null once a setting has been changed by hand.
    std::string last_world_path;
    std::string search;
    Draft draft;
    Page page = Page::Scenes;
    double unspent_seconds = 0;
    bool paused = false;
    bool shows_panels = true;
    bool keeps_fitted = true; // Until the user moves the camera.
    bool wants_search = false;
    bool wants_picture = false;
    bool wants_to_quit = false;

    uint32_t overlays() const;
    bool shows_islands() const { return (overlays() & P2_DRAW_ISLANDS) != 0; }
    bool has_selection() const { return p2_body_is_valid(simulation.world(), selected); }
    std::optional<p2_point_t> peg_under_mouse() const;

    void load(const Scene &scene);
    void open(const std::string &path);
    void reset();
    void change_scene(int offset);
    void begin_search();
    void change(const std::vector<Change> &changes);
    void use_preset(const Preset &chosen);
    void next_preset();

    // Runs the steps that are due after a frame's real time.
    void advance(double seconds);
    void toggle_slow_motion();
    void step();
    void step_forward();
    void step_back();
    void seek(uint64_t step);

    void select(p2_body_id body);
    void toggle_trace();
    void spawn(int kind);
    void shoot(p2_point_t from, p2_vec2_t velocity);
    void explode();
    void remove_selected();

    void aim_camera();
    void fit_everything();
    void zoom(float notches, p2_vec2_t pixel);

    void save_world();
    void reopen_world();
    void save_settings();

    // Shows a line on screen, and prints it.
    void tell(const std::string &text, bool is_error = false);

    // Runs a command. If it fails, this pauses and says why.
    template <typename Command> void attempt(Command command) {
        try {
            command();
        } catch (const std::runtime_error &error) {
            paused = true;
            tell(error.what(), true);
        }
    }

  private:
    void begin(const std::string &trace_before);
    void let_go();
    float spawn_size() const;
};
