#include "ui/input.h"

#include "model/config.h"
#include "ui/keys.h"
#include "ui/typing.h"

#include <SDL_keyboard.h>
#include <imgui.h>

namespace {

constexpr double pick_pixels = 4;
constexpr float sling_rate = 6; // A shot covers the sling's length in a sixth of a second.

void toggle_overlay(App &app, size_t index) {
    const uint32_t flag = all_overlays()[index].flag;
    app.overlay_choice.set(flag, (app.overlays() & flag) == 0);
}

// These go on while the key is held.
bool press_repeating_key(App &app, SDL_Keycode key) {
    switch (key) {
    case SDLK_PERIOD: app.step_forward(); break;
    case SDLK_LEFT: app.step_back(); break;
    case SDLK_RIGHT: app.seek(app.simulation.history().step_after(app.simulation.step_count())); break;
    case SDLK_UP: app.change_scene(-1); break;
    case SDLK_DOWN: app.change_scene(1); break;
    case SDLK_b: app.spawn(0); break;
    case SDLK_c: app.spawn(1); break;
    case SDLK_v: app.spawn(2); break;
    case SDLK_n: app.spawn(3); break;
    case SDLK_PLUS:
    case SDLK_EQUALS: app.zoom(1, app.camera.middle()); break;
    case SDLK_MINUS: app.zoom(-1, app.camera.middle()); break;
    default: return false;
    }
    return true;
}

bool is_held(SDL_Keycode key) {
    if (is_typing()) return false;
    int count = 0;
    const Uint8 *held = SDL_GetKeyboardState(&count);
    for (int i = 0; i < count; i++) {
        const auto place = static_cast<SDL_Scancode>(i);
        if (held[i] != 0 && command_key(place, SDL_GetKeyFromScancode(place)) == key) return true;
    }
    return false;
}

void follow_pegs(App &app, bool is_free) {
    if (is_free && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) app.held_peg = app.peg_under_mouse();
    if (!app.held_peg || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    const p2_point_t from = *app.held_peg;
    app.held_peg.reset();
    if (const std::optional<p2_point_t> peg = app.peg_under_mouse())
        app.attempt([&, to = *peg] { app.simulation.connect(from, to); });
}

void take_hold(App &app, p2_point_t point) {
    Simulation &simulation = app.simulation;
    const p2_world_t *world = simulation.world();
    app.select(body_near(world, point, app.camera.length_of(pick_pixels)));
    app.carried_from = app.mouse;
    app.is_carrying = false;
    if (app.has_selection() && p2_body_type(world, app.selected) == P2_BODY_DYNAMIC)
        simulation.grab = {app.selected, p2_transform_to_local(p2_body_transform(world, app.selected), point), point};
    else if (simulation.stage().cut) app.cut_start = point;
    else app.pan = {point, app.mouse};
}

// A click to inspect a body, even a shaky one, must leave the world as it is.
void follow_grab(App &app, p2_point_t point) {
    app.simulation.grab->target = point;
    const auto moved = static_cast<double>(p2_length(p2_sub(app.mouse, app.carried_from)));
    if (moved <= (app.is_carrying ? 0 : pick_pixels)) return;
    app.is_carrying = true;
    app.carried_from = app.mouse;
    if (app.paused) app.attempt([&] { app.simulation.carry_grabbed(); });
}

void follow_left_button(App &app, p2_point_t point, bool is_free) {
    if (is_free && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) take_hold(app, point);
    if (app.simulation.grab) follow_grab(app, point);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) app.simulation.grab.reset();
}

void follow_cut(App &app, p2_point_t point) {
    if (!app.cut_start || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    app.attempt([&] { app.simulation.cut(*app.cut_start, point); });
    app.cut_start.reset();
}

void follow_right_button(App &app, p2_point_t point, bool is_free) {
    if (is_free && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) app.sling_start = point;
    if (!app.sling_start || ImGui::IsMouseDown(ImGuiMouseButton_Right)) return;
    app.shoot(*app.sling_start, p2_scale(p2_point_sub(point, *app.sling_start), sling_rate));
    app.sling_start.reset();
}

void follow_pan(App &app, p2_point_t point, bool is_free) {
    if (is_free && ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) app.pan = {point, app.mouse};
    if (!app.pan) return;
    // A mere click leaves a fitted or following camera as it is.
    if (static_cast<double>(p2_length(p2_sub(app.mouse, app.pan->start))) > pick_pixels) app.keeps_fitted = false;
    if (!app.keeps_fitted) app.camera.pin(app.pan->point, app.mouse);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseDown(ImGuiMouseButton_Middle)) app.pan.reset();
}

} // namespace

const std::vector<Hint> &all_hints() {
    static const std::vector<Hint> hints = {
        {"Drag", "move or pan"}, {"Right drag", "shoot"}, {"Wheel", "zoom"},         {"F G", "fit scene, all"},
        {"B C V N", "spawn"},    {"X", "explode"},        {"Del", "remove"},         {"T", "trace"},
        {"Space", "pause"},      {".", "step"},           {"Left Right", "scrub"},   {"R", "reset"},
        {"Z", "slow"},           {"Up Down", "scene"},    {"Ctrl+F", "search"},      {"P", "preset"},
        {"0-9", "overlays"},     {"F2", "write INI"},     {"F5 F9", "save, reopen"}, {"F12", "picture"},
        {"Tab", "panels"},       {"Esc", "quit"},
    };
    return hints;
}

void press_key(App &app, SDL_Keycode key, bool is_repeat) {
    if (press_repeating_key(app, key) || is_repeat) return;
    if (key >= SDLK_0 && key <= SDLK_9) return toggle_overlay(app, static_cast<size_t>((key - SDLK_0 + 9) % 10));
    switch (key) {
    case SDLK_SPACE: app.paused = !app.paused; break;
    case SDLK_r: app.reset(); break;
    case SDLK_p: app.next_preset(); break;
    case SDLK_z: app.toggle_slow_motion(); break;
    case SDLK_f: app.keeps_fitted = true; break;
    case SDLK_g: app.fit_everything(); break;
    case SDLK_x: app.explode(); break;
    case SDLK_t: app.toggle_trace(); break;
    case SDLK_BACKSPACE:
    case SDLK_DELETE: app.remove_selected(); break;
    case SDLK_F2: app.save_settings(); break;
    case SDLK_F5: app.save_world(); break;
    case SDLK_F9: app.reopen_world(); break;
    case SDLK_F12: app.wants_picture = true; break;
    case SDLK_TAB: app.shows_panels = !app.shows_panels; break;
    case SDLK_ESCAPE: app.wants_to_quit = true; break;
    default:
        if (key >= SDLK_a && key <= SDLK_z) app.simulation.press(static_cast<char>(key));
    }
}

void read_controls(Controls &controls) {
    controls.left = is_held(SDLK_a);
    controls.right = is_held(SDLK_d);
    controls.sideways = (controls.right ? 1.0F : 0.0F) - (controls.left ? 1.0F : 0.0F);
    controls.jump = is_held(SDLK_w);
    controls.in_use = controls.in_use || controls.left || controls.right || controls.jump;
}

void follow_mouse(App &app) {
    const bool is_free = !ImGui::GetIO().WantCaptureMouse;
    const p2_point_t point = app.camera.to_world(app.mouse);
    follow_pegs(app, is_free);
    follow_left_button(app, point, is_free && !app.held_peg);
    follow_cut(app, point);
    follow_right_button(app, point, is_free);
    follow_pan(app, point, is_free);
}

void take_file(App &app, const std::string &path) {
    if (same_name(split(path, '.').back(), "ini")) app.change(parse_config(path, read_file(path)));
    else app.open(path);
    app.tell("Opened " + path);
}
