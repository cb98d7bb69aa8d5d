// The panels that show things.
#include "ui/panels.h"

#include "ui/input.h"
#include "ui/palette.h"
#include "ui/widgets.h"

namespace {

const char *simd_name(p2_simd_t simd) {
    switch (simd) {
    case P2_SIMD_SCALAR: return "SCALAR CODE";
    case P2_SIMD_SSE2: return "SSE2";
    case P2_SIMD_AVX2: return "AVX2";
    case P2_SIMD_AVX512: return "AVX-512";
    case P2_SIMD_NEON: return "NEON";
    default: return "OTHER SIMD";
    }
}

void show_phase(const Phase &phase, float tallest) {
    const float right = right_edge();
    ImGui::AlignTextToFramePadding();
    dim_text(phase.label);
    ImGui::SameLine(68);
    ImGui::PushID(phase.label);
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ink(phase.color));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {2, 1});
    std::vector<float> times(Timings::kept - phase.recent.size());
    times.insert(times.end(), phase.recent.begin(), phase.recent.end());
    ImGui::PlotHistogram("##", times.data(), static_cast<int>(times.size()), 0, nullptr, 0, tallest,
                         {Timings::kept + 4, 19});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGui::PopID();
    text_ending_at(right, fmt::format("{:.3f} ms", phase.smoothed));
}

void show_cells(const char *name, const std::vector<std::pair<const char *, std::string>> &cells) {
    if (!ImGui::BeginTable(name, 2, ImGuiTableFlags_BordersInnerV)) return;
    for (const auto &[label, value] : cells) {
        ImGui::TableNextColumn();
        value_row(label, value);
    }
    ImGui::EndTable();
}

void number_row(const char *label, float value) { value_row(label, fmt::format("{:.5g}", value)); }
void pair_row(const char *label, double x, double y) { value_row(label, fmt::format("{:.3f},  {:.3f}", x, y)); }

const char *state_name(const p2_world_t *world, p2_body_id body) {
    if (p2_body_type(world, body) == P2_BODY_STATIC) return "static";
    if (p2_body_type(world, body) == P2_BODY_KINEMATIC) return "kinematic";
    return p2_body_is_awake(world, body) ? "dynamic, awake" : "dynamic, asleep";
}

void show_contact_rows(const p2_world_t *world, p2_body_id body) {
    const std::vector<p2_contact_t> contacts = contacts_of(world, body);
    float force = 0;
    int points = 0;
    for (const p2_contact_t &contact : contacts) {
        force += contact.normal_force;
        points += contact.point_count;
    }
    value_row("Contacts", fmt::to_string(points));
    number_row("Contact force", force);
    number_row("Penetration", deepest_penetration(contacts));
}

void key_cap(const char *keys) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::CalcTextSize(keys);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({corner.x, corner.y - 1}, {corner.x + size.x + 8, corner.y + size.y + 1}, ink(palette::control),
                       3);
    list.AddText({corner.x + 4, corner.y}, ink(palette::text), keys);
    ImGui::Dummy({size.x + 8, size.y});
    ImGui::SameLine(0, 4);
}

} // namespace

void show_counts(const App &app) {
    const p2_stats_t stats = stats_of(app.simulation.world());
    heading("WORLD");
    show_cells("counts", {{"Bodies", fmt::to_string(stats.bodies)},
                          {"Awake", fmt::to_string(stats.awake_bodies)},
                          {"Shapes", fmt::to_string(stats.shapes)},
                          {"Joints", fmt::to_string(stats.joints)},
                          {"Contacts", fmt::to_string(contact_points_of(app.simulation.world()))},
                          {"Memory", fmt::format("{:.1f} MB", static_cast<double>(stats.bytes) / 1e6)}});
}

void show_last_step(const App &app) {
    const p2_stats_t stats = stats_of(app.simulation.world());
    heading(fmt::format("LAST STEP, ON {}", simd_name(stats.simd)).c_str());
    show_cells("work", {{"Pairs", fmt::to_string(stats.pairs)},
                        {"Solved", fmt::to_string(stats.contacts)},
                        {"Swept", fmt::to_string(stats.swept_bodies)},
                        {"Direct", fmt::to_string(stats.boosted_bodies)}});
    // One scale for every graph, so that the phases can be compared by eye.
    const float tallest = 1.5F * app.timings.phases.front().smoothed + 1e-6F;
    for (const Phase &phase : app.timings.phases) show_phase(phase, tallest);
}

void show_inspector(App &app) {
    const p2_world_t *world = app.simulation.world();
    const p2_body_id body = app.selected;
    const size_t number = app.simulation.roster.number(body);
    const p2_point_t position = p2_body_position(world, body);
    const p2_vec2_t velocity = p2_body_velocity(world, body);
    p2_mass_t mass{};
    p2_body_get_mass(world, body, &mass, sizeof mass);

    heading(fmt::format("BODY {}", number).c_str());
    value_row("Type", state_name(world, body));
    pair_row("Position", position.x, position.y);
    pair_row("Velocity", static_cast<double>(velocity.x), static_cast<double>(velocity.y));
    number_row("Angle", p2_body_angle(world, body));
    number_row("Spin", p2_body_angular_velocity(world, body));
    number_row("Mass", mass.mass);
    number_row("Inertia", mass.inertia);
    show_contact_rows(world, body);
    value_row("User data", fmt::to_string(p2_body_user_data(world, body)));
    value_row("Id", fmt::format("{:x}", body.bits));
    bool traced = app.simulation.trace.chosen.count(number) != 0;
    if (ImGui::Checkbox("Trace to CSV", &traced)) app.attempt([&] { app.toggle_trace(); });
}

void show_hints() {
    ImGui::PushFont(small_font());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 7});
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    float used = right;
    for (const Hint &hint : all_hints()) {
        constexpr float gap = 12;
        const float width = ImGui::CalcTextSize(hint.keys).x + ImGui::CalcTextSize(hint.effect).x + 12;
        if (used + gap + width <= right) ImGui::SameLine(0, gap);
        key_cap(hint.keys);
        dim_text(hint.effect);
        used = ImGui::GetItemRectMax().x;
    }
    ImGui::PopStyleVar();
    ImGui::PopFont();
}
