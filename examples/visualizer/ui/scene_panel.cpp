// The list of scenes, and its search.
#include "ui/panels.h"

#include "ui/widgets.h"

#include <SDL_stdinc.h>

#include <utility>

namespace {

// Returns whether Enter was pressed.
bool show_search(App &app) {
    char buffer[64];
    SDL_strlcpy(buffer, app.search.c_str(), sizeof buffer);
    if (std::exchange(app.wants_search, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    const bool is_entered =
        ImGui::InputTextWithHint("##search", "Search (Ctrl+F)", buffer, sizeof buffer,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    app.search = buffer;
    return is_entered;
}

void show_names(App &app, const std::vector<const Scene *> &scenes) {
    if (scenes.empty()) return dim_text("No scene matches.");
    if (!ImGui::BeginTable("scenes", 2)) return;
    for (size_t cell = 0; cell < scenes.size(); cell++) {
        // Down one column and then the other, as the arrow keys go.
        const Scene &scene = *scenes[cell / 2 + cell % 2 * ((scenes.size() + 1) / 2)];
        ImGui::TableNextColumn();
        if (ImGui::Selectable(scene.name, &scene == app.simulation.scene())) app.attempt([&] { app.load(scene); });
    }
    ImGui::EndTable();
}

} // namespace

void show_scene_list(App &app) {
    heading("SCENES");
    const bool is_entered = show_search(app);
    const std::vector<const Scene *> found = find_scenes(app.search);
    show_names(app, found);
    if (!is_entered || found.empty() || trim(app.search).empty()) return;
    app.search.clear();
    app.attempt([&] { app.load(*found.front()); });
}
