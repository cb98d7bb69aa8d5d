#include "ui/app.h"

#include "model/config.h"
#include "model/framing.h"
#include "scenes/kit.h"

#include <chrono>

uint32_t App::overlays() const {
    return overlay_choice.over(simulation.scene() != nullptr ? simulation.scene()->overlays : contact_overlays);
}

std::optional<p2_point_t> App::peg_under_mouse() const {
    constexpr float reach = 14; // Pixels.
    std::optional<p2_point_t> nearest;
    float least = reach;
    for (const p2_point_t peg : simulation.stage().notes.pegs) {
        const float distance = p2_length(p2_sub(camera.to_screen(peg), mouse));
        if (distance >= least) continue;
        least = distance;
        nearest = peg;
    }
    return nearest;
}

// What the mouse holds belongs to the world that is gone.
void App::let_go() {
    held_peg.reset();
    cut_start.reset();
    sling_start.reset();
    pan.reset();
    selected = {};
}

void App::begin(const std::string &trace_before) {
    let_go();
    timings = {};
    unspent_seconds = 0;
    keeps_fitted = true;
    if (simulation.trace.file_path() != trace_before) tell("Ended the trace in " + trace_before);
}

void App::load(const Scene &scene) {
    if (simulation.scene() == nullptr) preset = all_presets().data();
    const std::string trace_before = simulation.trace.file_path();
    simulation.load(scene);
    begin(trace_before);
}

void App::open(const std::string &path) {
    const std::string trace_before = simulation.trace.file_path();
    simulation.open(path);
    last_world_path = path;
    preset = nullptr;
    begin(trace_before);
}

void App::reset() {
    simulation.reset();
    unspent_seconds = 0;
    let_go();
}

void App::begin_search() {
    shows_panels = wants_search = true;
    page = Page::Scenes;
}

void App::change_scene(int offset) {
    const std::vector<Scene> &scenes = all_scenes();
    const auto count = static_cast<ptrdiff_t>(scenes.size());
    const ptrdiff_t index = simulation.scene() != nullptr ? simulation.scene() - scenes.data() + offset : 0;
    load(scenes[static_cast<size_t>((index + count) % count)]);
}

void App::change(const std::vector<Change> &changes) {
    simulation.set_settings(with_changes(simulation.settings(), changes));
    preset = nullptr;
}

void App::use_preset(const Preset &chosen) {
    simulation.use_preset(chosen);
    preset = &chosen;
}

void App::next_preset() {
    const std::vector<Preset> &presets = all_presets();
    use_preset(preset == nullptr || preset == &presets.back() ? presets.front() : *(preset + 1));
    tell(fmt::format("Preset: {}", preset->name));
}

void App::advance(double seconds) {
    notice.seconds_left -= seconds;
    if (paused) return;
    const auto step_seconds = static_cast<double>(simulation.settings().world.fixed_step);
    unspent_seconds += std::min(seconds, 0.1) * simulation.settings().speed;
    // A scene that is too heavy runs slow, and leaves the window responsive.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(12);
    while (unspent_seconds >= step_seconds) {
        step();
        unspent_seconds = std::chrono::steady_clock::now() < deadline ? unspent_seconds - step_seconds : 0;
    }
}

void App::toggle_slow_motion() {
    Settings wanted = simulation.settings();
    wanted.speed = wanted.speed < 1 ? 1 : 0.25;
    simulation.set_settings(wanted);
}

void App::step() {
    simulation.step();
    timings.add(stats_of(simulation.world()));
}

void App::step_forward() {
    paused = true;
    step();
}

void App::step_back() { seek(std::max<uint64_t>(simulation.step_count(), 1) - 1); }

void App::seek(uint64_t step) {
    paused = true;
    simulation.seek(step);
}

void App::select(p2_body_id body) {
    simulation.roster.update(simulation.world());
    selected = body;
}

void App::toggle_trace() {
    if (!has_selection()) return;
    Trace &trace = simulation.trace;
    const size_t number = simulation.roster.number(selected);
    if (trace.chosen.erase(number) != 0) {
        if (trace.chosen.empty()) trace = Trace();
        return tell(fmt::format("Body {} is no longer traced", number));
    }
    if (!trace.is_running()) trace.start(unused_path("p2d-trace", "csv"));
    trace.chosen.insert(number);
    tell(fmt::format("Tracing body {} to {}", number, trace.file_path()));
}

// New things are sized to the view, so that they suit any scene.
float App::spawn_size() const {
    const float unit = simulation.settings().world.length_unit;
    return std::clamp(camera.length_of(48), 0.05F * unit, 50 * unit);
}

void App::spawn(int kind) {
    select(add_pebble(simulation.world(), at(camera.to_world(mouse)), static_cast<double>(spawn_size()), kind));
}

void App::shoot(p2_point_t from, p2_vec2_t velocity) {
    add_bullet(simulation.world(), at(from), static_cast<double>(spawn_size()) / 4, velocity);
}

void App::explode() {
    const float size = spawn_size();
    p2_world_explode(simulation.world(), camera.to_world(mouse), 5 * size, 12 * size, NULL);
}

void App::remove_selected() {
    if (!has_selection()) return;
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(simulation.world(), selected, &def, sizeof def);
    // Disabled, and not destroyed, since the scene's script may hold its id.
    def.flags |= P2_BODY_DISABLED;
    p2_body_set_def(simulation.world(), selected, &def);
    selected = {};
}

void App::aim_camera() {
    // A camera that followed a carried body would take the mouse along, and so the body further.
    if (!keeps_fitted || (paused && simulation.grab)) return;
    const Stage &stage = simulation.stage();
    camera.fit(stage.view);
    if (p2_body_is_valid(stage.world, stage.followed))
        camera.center.x = p2_body_position(stage.world, stage.followed).x;
}

void App::fit_everything() {
    keeps_fitted = false;
    camera.fit(bounds_of(simulation.world()));
}

void App::zoom(float notches, p2_vec2_t pixel) {
    keeps_fitted = false;
    camera.zoom(std::pow(1.2, static_cast<double>(notches)), pixel);
}

void App::save_world() {
    const std::string path = unused_path("p2d-world", "p2w");
    simulation.save(path);
    last_world_path = path;
    tell("Saved " + path);
}

void App::reopen_world() {
    if (last_world_path.empty()) return tell("Save a world first, or drop one on the window");
    open(last_world_path);
    tell("Opened " + last_world_path);
}

void App::save_settings() {
    const std::string path = unused_path("p2d-settings", "ini");
    write_file(path, spell_config(simulation.settings()));
    tell("Saved " + path);
}

void App::tell(const std::string &text, bool is_error) {
    notice = {text, is_error, is_error ? 10.0 : 3.0};
    std::FILE *stream = is_error ? stderr : stdout;
    (void)std::fprintf(stream, "%s\n", text.c_str());
    (void)std::fflush(stream);
}
