#include "ui/layout.h"

#include "ui/captions.h"
#include "ui/palette.h"
#include "ui/panels.h"
#include "ui/widgets.h"

namespace {

constexpr float left_width = 204;
constexpr float right_width = 290;
constexpr float inspector_width = 220;
constexpr float wide_window = 1200; // Under this, two panels would take over two fifths of the width.

struct PageEntry {
    Page page;
    float width;
    const char *label;
    void (*show)(App &);
};

void show_readouts(App &app) {
    show_counts(app);
    show_last_step(app);
}

void show_keys(App & /*app*/) {
    heading("KEYS");
    show_hints();
}

constexpr PageEntry pages[] = {
    {Page::Scenes, left_width, "Scenes", show_scene_list}, {Page::Overlays, left_width, "Overlays", show_legend},
    {Page::Setup, right_width, "Settings", show_settings}, {Page::Readouts, right_width, "World", show_readouts},
    {Page::Keys, left_width, "Keys", show_keys},
};

bool is_wide(p2_vec2_t size) { return size.x >= wide_window; }

const PageEntry *open_page(const App &app) {
    for (const PageEntry &entry : pages)
        if (entry.page == app.page) return &entry;
    return nullptr;
}

// The open page's button closes it.
void show_page_buttons(App &app) {
    for (const PageEntry &entry : pages) {
        if (&entry != pages) ImGui::SameLine();
        const bool is_open = entry.page == app.page;
        if (toggle_button(entry.label, is_open, 72)) app.page = is_open ? Page::Closed : entry.page;
    }
}

void show_side_panels(App &app, p2_vec2_t size) {
    begin_panel("left", {0, 0}, {left_width, size.y});
    ImGui::PushFont(title_font());
    ImGui::TextUnformatted("libp2d");
    ImGui::PopFont();
    const ImVec2 end = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddText({end.x + 8, end.y - 17}, ink(palette::text_dim), p2_version_string());
    show_scene_list(app);
    show_legend(app);
    ImGui::End();

    begin_panel("right", {size.x - right_width, 0}, {right_width, size.y});
    show_settings(app);
    show_readouts(app);
    ImGui::End();
}

} // namespace

void Layout::place_camera(App &app, p2_vec2_t size) const {
    p2_vec2_t corner{};
    p2_vec2_t end = size;
    if (app.shows_panels) {
        const PageEntry *page = open_page(app);
        corner.x = is_wide(size) ? left_width : page != nullptr ? page->width : 0;
        end = {size.x - (is_wide(size) ? right_width : 0), size.y - bar_height};
        corner.y = caption_height(app, end.x - corner.x);
    }
    app.camera.corner = corner;
    app.camera.size = {std::max(end.x - corner.x, 1.0F), std::max(end.y - corner.y, 1.0F)};
    app.aim_camera();
}

// In a narrow window it has the whole width, so that its buttons stay put as pages open.
void Layout::show_bottom_bar(App &app, p2_vec2_t size) {
    const float left = is_wide(size) ? left_width + 1 : 0;
    begin_panel("bottom", {left, size.y - bar_height}, {is_wide(size) ? app.camera.size.x - 2 : size.x, 0});
    show_transport(app);
    ImGui::Spacing();
    if (is_wide(size)) show_hints();
    else show_page_buttons(app);
    bar_height = ImGui::GetWindowHeight();
    ImGui::End();
}

void Layout::show_body(App &app, p2_vec2_t corner, float width) {
    begin_panel("body", corner, {width, 0});
    show_inspector(app);
    body_height = ImGui::GetWindowHeight();
    ImGui::End();
}

// A selected body takes the foot of the page, and none of the scene.
void Layout::show_page(App &app, p2_vec2_t size) {
    const PageEntry &entry = *open_page(app);
    const float foot = size.y - bar_height - 1 - (app.has_selection() ? body_height : 0);
    begin_panel(entry.label, {0, 0}, {entry.width, std::max(foot, 1.0F)});
    entry.show(app);
    ImGui::End();
    if (app.has_selection()) show_body(app, {0, foot}, entry.width);
}

void Layout::show_panels(App &app, p2_vec2_t size) {
    const bool is_paged = !is_wide(size) && open_page(app) != nullptr;
    if (is_wide(size)) show_side_panels(app, size);
    if (is_paged) show_page(app, size);
    show_bottom_bar(app, size);
    if (is_paged || !app.has_selection()) return;
    show_body(app, p2_add(app.camera.corner, {app.camera.size.x - inspector_width - 16, 4}), inspector_width);
}
