#include "ui/widgets.h"

#include "ui/palette.h"

void begin_panel(const char *name, p2_vec2_t corner, p2_vec2_t size) {
    ImGui::SetNextWindowPos(im(corner));
    ImGui::SetNextWindowSize(im(size));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);
}

void heading(const char *text) {
    if (ImGui::GetCursorPosY() > ImGui::GetStyle().WindowPadding.y) ImGui::Dummy({0, 5});
    ImGui::PushFont(small_font());
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(ink(palette::accent)), "%s", text);
    ImGui::PopFont();
    ImGui::Separator();
}

void dim_text(const std::string &text) { ImGui::TextDisabled("%s", text.c_str()); }

void text_ending_at(float right, const std::string &text) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - ImGui::CalcTextSize(text.c_str()).x);
    ImGui::TextUnformatted(text.c_str());
}

float right_edge() { return ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x; }

void value_row(const char *label, const std::string &value) {
    const float right = right_edge();
    dim_text(label);
    text_ending_at(right, value);
}

void swatch(uint32_t color, float line_height) {
    constexpr float side = 10;
    const ImVec2 cursor = ImGui::GetCursorScreenPos();
    const float top = cursor.y + (line_height - side) / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({cursor.x, top}, {cursor.x + side, top + side}, ink(color), 2);
    ImGui::Dummy({side, line_height});
    ImGui::SameLine();
}

bool toggle_button(const char *label, bool is_on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ink(is_on ? palette::accent_dim : palette::control));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ink(is_on ? palette::accent_dim : palette::control_lit));
    ImGui::PushStyleColor(ImGuiCol_Text, ink(is_on ? palette::text : palette::text_dim));
    const bool is_clicked = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(3);
    return is_clicked;
}
