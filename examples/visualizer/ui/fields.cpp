#include "ui/fields.h"

#include <SDL_stdinc.h>
#include <imgui.h>

#include <cmath>

std::optional<double> slider(double value, Range range, double notch, float width) {
    ImGui::SetNextItemWidth(width);
    if (!ImGui::SliderScalar("##slider", ImGuiDataType_Double, &value, &range.min, &range.max, "",
                             ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        return std::nullopt;
    // Seven times 0.05 is not 0.35, but seven twentieths is. The sum turns -0 into 0.
    return std::round(value / notch) / (1 / notch) + 0.0;
}

std::optional<std::string> number_field(Draft &draft, const std::string &text, float width) {
    const ImGuiID field = ImGui::GetID("##number");
    char buffer[64];
    SDL_strlcpy(buffer, (draft.field == field ? draft.text : text).c_str(), sizeof buffer);
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, ImGui::GetStyle().FramePadding.y});
    if (ImGui::InputText("##number", buffer, sizeof buffer, ImGuiInputTextFlags_AutoSelectAll)) draft = {field, buffer};
    ImGui::PopStyleVar();
    if (draft.field != field || ImGui::IsItemActive()) return std::nullopt;
    draft.field = 0;
    return draft.text != text ? std::optional(draft.text) : std::nullopt;
}
