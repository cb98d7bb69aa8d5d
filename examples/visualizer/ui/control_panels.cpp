// The panels that change things.
#include "ui/panels.h"

#include "ui/palette.h"
#include "ui/widgets.h"

namespace {

constexpr float control_width = 128;

// Draws the label, and leaves the cursor where its control goes.
void begin_row(const char *label) {
    const float right = right_edge();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(right - control_width);
    ImGui::SetNextItemWidth(control_width);
}

double edit_choice(const Setting &setting, double value) {
    const auto count = static_cast<float>(setting.choices.size());
    const auto current = static_cast<size_t>(value);
    for (size_t i = 0; i < setting.choices.size(); i++) {
        if (i > 0) ImGui::SameLine(0, 2);
        ImGui::PushStyleColor(ImGuiCol_Button, ink(i == current ? palette::accent_dim : palette::control));
        ImGui::PushStyleColor(ImGuiCol_Text, ink(i == current ? palette::text : palette::text_dim));
        if (ImGui::Button(setting.choices[i].c_str(), {(control_width + 2) / count - 2, 0}))
            value = static_cast<double>(i);
        ImGui::PopStyleColor(2);
    }
    return value;
}

double edit_whole(const Setting &setting, double value) {
    auto whole = static_cast<int>(value);
    ImGui::SliderInt("##", &whole, static_cast<int>(setting.slider.min), static_cast<int>(setting.slider.max),
                     "%d", ImGuiSliderFlags_NoInput);
    return whole;
}

// An override's slider runs on a little below zero, where it stands for the scene's own values.
double edit_number(const Setting &setting, double value) {
    const bool overrides = setting.kind == SettingKind::Override;
    const double min = overrides ? -0.1 * setting.slider.max : setting.slider.min;
    double edited = value;
    if (!ImGui::SliderScalar("##", ImGuiDataType_Double, &edited, &min, &setting.slider.max,
                             overrides && value < 0 ? "scene's own" : "%.3g", ImGuiSliderFlags_NoInput))
        return value;
    return overrides && edited < 0 ? static_cast<double>(from_scene) : edited;
}

void show_setting(App &app, const Setting &setting) {
    const double value = setting.value.get(app.simulation.settings());
    ImGui::PushID(setting.name);
    begin_row(setting.label);
    const double edited = setting.kind == SettingKind::Choice  ? edit_choice(setting, value)
                          : setting.kind == SettingKind::Whole ? edit_whole(setting, value)
                                                               : edit_number(setting, value);
    ImGui::PopID();
    if (edited != value) app.attempt([&] { app.change({{&setting, edited}}); });
}

void show_presets(App &app) {
    begin_row("Preset");
    if (!ImGui::BeginCombo("##preset", app.preset != nullptr ? app.preset->name : "custom")) return;
    for (const Preset &preset : all_presets())
        if (ImGui::Selectable(preset.name, &preset == app.preset)) app.attempt([&] { app.use_preset(preset); });
    ImGui::EndCombo();
}

void command_button(App &app, const char *label, float width, void (App::*command)()) {
    if (ImGui::Button(label, {width, 0})) app.attempt([&] { (app.*command)(); });
}

} // namespace

void show_scene_list(App &app) {
    heading("SCENES");
    if (!ImGui::BeginTable("scenes", 2)) return;
    const std::vector<Scene> &scenes = all_scenes();
    for (size_t cell = 0; cell < scenes.size(); cell++) {
        // Down one column and then the other, as the arrow keys go.
        const Scene &scene = scenes[cell / 2 + cell % 2 * ((scenes.size() + 1) / 2)];
        ImGui::TableNextColumn();
        if (ImGui::Selectable(scene.name, &scene == app.simulation.scene())) app.attempt([&] { app.load(scene); });
    }
    ImGui::EndTable();
}

void show_legend(App &app) {
    heading("OVERLAYS");
    int key = 1;
    for (const Overlay &overlay : all_overlays()) {
        const float right = right_edge();
        bool on = (app.overlays() & overlay.flag) != 0;
        swatch(overlay.color, ImGui::GetFrameHeight());
        if (ImGui::Checkbox(overlay.label, &on)) app.overlay_choice.set(overlay.flag, on);
        ImGui::SameLine(right - 8);
        dim_text(fmt::to_string(key++));
    }
    heading("BODIES");
    if (!ImGui::BeginTable("bodies", 2)) return;
    for (const auto &[color, label] : {std::pair{P2_COLOR_DYNAMIC, "dynamic"},
                                       {P2_COLOR_ASLEEP, "asleep"},
                                       {P2_COLOR_STATIC, "static"},
                                       {P2_COLOR_KINEMATIC, "kinematic"},
                                       {P2_COLOR_SENSOR, "sensor"},
                                       {P2_COLOR_FIELD, "field"},
                                       {P2_COLOR_ONE_WAY, "one-way"}}) {
        ImGui::TableNextColumn();
        swatch(color, ImGui::GetTextLineHeight());
        dim_text(label);
    }
    ImGui::EndTable();
}

void show_settings(App &app) {
    heading("SETTINGS");
    show_presets(app);
    for (const Setting &setting : all_settings()) show_setting(app, setting);
    ImGui::Spacing();
    const float width = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    command_button(app, "Write INI", width, &App::save_settings);
    ImGui::SameLine();
    command_button(app, "Save world", width, &App::save_world);
    ImGui::SameLine();
    command_button(app, "Reopen", width, &App::reopen_world);
}

void show_transport(App &app) {
    constexpr float width = 56;
    if (ImGui::Button(app.paused ? "Play###pause" : "Pause###pause", {width, 0})) app.paused = !app.paused;
    ImGui::SameLine();
    command_button(app, "Step", width, &App::step_forward);
    ImGui::SameLine();
    command_button(app, "Reset", width, &App::reset);
    ImGui::SameLine();

    uint64_t step = app.simulation.step_count();
    const uint64_t first = app.simulation.history().first_step();
    const uint64_t last = app.simulation.history().last_step();
    const double seconds = static_cast<double>(step) * static_cast<double>(app.simulation.settings().world.fixed_step);
    const std::string caption = fmt::format("step {},  {:.2f} s", step, seconds);
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderScalar("##past", ImGuiDataType_U64, &step, &first, &last, caption.c_str(),
                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        app.attempt([&] { app.seek(step); });
    if (ImGui::IsItemActive()) app.paused = true;
}
