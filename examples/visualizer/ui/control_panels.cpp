// The overlays' switches, and the controls of time.
#include "ui/panels.h"

#include "model/typed.h"
#include "ui/widgets.h"

namespace {

void show_timeline(App &app) {
    constexpr float field_width = 56;
    constexpr float readout_width = 170;
    const uint64_t step = app.simulation.step_count();
    const uint64_t first = app.simulation.history().first_step();
    const uint64_t last = app.simulation.history().last_step();
    const float right = right_edge();
    const float width = std::max(ImGui::GetContentRegionAvail().x - readout_width, 20.0F);
    if (const std::optional<double> slid =
            slider(static_cast<double>(step), {static_cast<double>(first), static_cast<double>(last)}, 1, width))
        app.attempt([&] { app.seek(static_cast<uint64_t>(*slid)); });
    if (ImGui::IsItemActive()) app.paused = true;
    ImGui::SameLine();
    dim_text("step");
    ImGui::SameLine();
    if (const std::optional<std::string> typed = number_field(app.draft, fmt::to_string(step), field_width))
        app.attempt([&] { app.seek(parse_typed_step(*typed, first, last)); });
    if (ImGui::IsItemActive()) app.paused = true;
    text_ending_at(right, fmt::format("{:.2f} s", app.simulation.seconds()));
}

} // namespace

void command_button(App &app, const char *label, float width, void (App::*command)()) {
    if (ImGui::Button(label, {width, 0})) app.attempt([&] { (app.*command)(); });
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
        dim_text(fmt::to_string(key++ % 10));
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

void show_transport(App &app) {
    constexpr float width = 56;
    if (ImGui::Button(app.paused ? "Play###pause" : "Pause###pause", {width, 0})) app.paused = !app.paused;
    ImGui::SameLine();
    command_button(app, "Step", width, &App::step_forward);
    ImGui::SameLine();
    command_button(app, "Reset", width, &App::reset);
    ImGui::SameLine();
    if (toggle_button("Slow", app.simulation.settings().speed < 1, width))
        app.attempt([&] { app.toggle_slow_motion(); });
    ImGui::SameLine();
    show_timeline(app);
}
