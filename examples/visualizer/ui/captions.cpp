#include "ui/captions.h"

#include "model/level_file.h"
#include "ui/gui.h"
#include "ui/palette.h"

namespace {

constexpr float margin = 16;
constexpr float about_top = 40;

void write(p2_vec2_t at, uint32_t color, const std::string &text, float wrap = 0) {
    ImGui::GetBackgroundDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), im(at), ink(color), text.c_str(),
                                            nullptr, wrap);
}

p2_vec2_t size_of(const std::string &text, float wrap = -1) {
    const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
    return {size.x, size.y};
}

const char *about(const App &app) {
    const Scene *scene = app.simulation.scene();
    if (scene != nullptr) return scene->about;
    return is_level_file(app.simulation.name()) ? "A level, as p2_level_load builds it by default. R reads it again."
                                                : "A saved world. G also fits the bodies that have left it.";
}

std::string pace(const App &app) {
    const double speed = app.simulation.settings().speed;
    return app.paused ? "PAUSED" : speed != 1 ? fmt::format("SPEED {:.3g}×", speed) : "";
}

} // namespace

float caption_height(const App &app, float width) { return about_top + size_of(about(app), width - 2 * margin).y + 9; }

void show_caption(const App &app) {
    const float left = app.camera.corner.x;
    const p2_vec2_t end = {left + app.camera.size.x, app.camera.corner.y};
    ImGui::GetBackgroundDrawList()->AddRectFilled({left, 0}, im(end), ink(palette::backdrop, 225));
    ImGui::PushFont(title_font());
    write({left + margin, 12}, palette::text, app.simulation.name());
    ImGui::PopFont();
    write({left + margin, about_top}, palette::text_dim, about(app), app.camera.size.x - 2 * margin);
    write({end.x - margin - size_of(pace(app)).x, 18}, palette::accent, pace(app));
}

void show_labels(const Notes &notes, const Camera &camera) {
    for (const Label &label : notes.labels)
        write(p2_sub(camera.to_screen(label.at), p2_scale(size_of(label.text), 0.5F)), palette::text, label.text);
}

// On the scene, so that it is there whichever panels are not.
void show_island_legend(const Camera &camera) {
    ImDrawList &list = *ImGui::GetBackgroundDrawList();
    p2_vec2_t at = p2_add(camera.corner, {margin, 8});
    for (const auto &[color, label] : {std::pair{P2_COLOR_DIRECT, "direct solver"},
                                       {P2_COLOR_DYNAMIC, "iterative solver"},
                                       {P2_COLOR_ASLEEP, "asleep"}}) {
        const p2_vec2_t size = p2_add(size_of(label), {16, 0});
        list.AddRectFilled({at.x - 6, at.y - 4}, {at.x + size.x + 6, at.y + size.y + 4}, ink(palette::panel), 3);
        list.AddRectFilled({at.x, at.y + 3}, {at.x + 10, at.y + 13}, ink(color), 2);
        write({at.x + 16, at.y}, palette::text, label);
        at.x += size.x + 16;
    }
}

void show_notice(const Notice &notice, const Camera &camera) {
    if (notice.seconds_left <= 0) return;
    const float wrap = camera.size.x - 4 * margin;
    const ImVec2 size = ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, wrap);
    const ImVec2 corner = {camera.middle().x - size.x / 2, camera.corner.y + camera.size.y - size.y - 1.5F * margin};
    ImDrawList &list = *ImGui::GetForegroundDrawList();
    list.AddRectFilled({corner.x - 12, corner.y - 7}, {corner.x + size.x + 12, corner.y + size.y + 7},
                       ink(palette::control), 5);
    list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), corner,
                 ink(notice.is_error ? palette::warning : palette::text), notice.text.c_str(), nullptr, wrap);
}
