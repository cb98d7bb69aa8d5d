// The panel of settings.
#include "ui/panels.h"

#include "model/typed.h"
#include "ui/widgets.h"

namespace {

constexpr float control_width = 128;
constexpr float field_width = 52;
constexpr float gap = 2;

// Draws the label, and leaves the cursor where its control goes.
void begin_row(const char *label, const char *unit = "") {
    const float right = right_edge();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(0, 4);
    dim_text(unit);
    ImGui::SameLine(right - control_width);
}

void edit_choice(App &app, const Setting &setting, double value) {
    const float width = (control_width + gap) / static_cast<float>(setting.choices.size()) - gap;
    const auto current = static_cast<size_t>(value);
    for (size_t i = 0; i < setting.choices.size(); i++) {
        if (i > 0) ImGui::SameLine(0, gap);
        if (toggle_button(setting.choices[i].c_str(), i == current, width) && i != current)
            app.attempt([&] { app.change({{&setting, static_cast<double>(i)}}); });
    }
}

// An override's slider runs on a little below zero, where it stands for the scene's own values.
void edit_amount(App &app, const Setting &setting, double value) {
    const bool overrides = setting.kind == SettingKind::Override;
    const Range range = {overrides ? -0.1 * setting.slider.max : setting.slider.min, setting.slider.max};
    if (const std::optional<double> slid = slider(value, range, setting.notch, control_width - field_width - gap)) {
        const double wanted = overrides && *slid < 0 ? static_cast<double>(from_scene) : *slid;
        app.attempt([&] { app.change({{&setting, wanted}}); });
    }
    ImGui::SameLine(0, gap);
    const std::string shown = overrides && value < 0 ? "scene" : fmt::format("{:.5g}", value);
    if (const std::optional<std::string> typed = number_field(app.draft, shown, field_width))
        app.attempt([&] { app.change({parse_typed(setting, *typed)}); });
}

void show_setting(App &app, const Setting &setting) {
    const double value = setting.value.get(app.simulation.settings());
    ImGui::PushID(setting.name);
    begin_row(setting.label, setting.unit);
    if (setting.kind == SettingKind::Choice) edit_choice(app, setting, value);
    else edit_amount(app, setting, value);
    ImGui::PopID();
}

void show_presets(App &app) {
    begin_row("Preset");
    ImGui::SetNextItemWidth(control_width);
    if (!ImGui::BeginCombo("##preset", app.preset != nullptr ? app.preset->name : "custom")) return;
    for (const Preset &preset : all_presets())
        if (ImGui::Selectable(preset.name, &preset == app.preset)) app.attempt([&] { app.use_preset(preset); });
    ImGui::EndCombo();
}

} // namespace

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
