#include "ui/gui.h"

#include "model/text.h"
#include "ui/palette.h"

#include <algorithm>

namespace {

// Baked at the screen's density, and laid out at 1, so that text is sharp. ImGui's own font is the fallback.
void add_fonts(ImGuiIO &io, float density) {
    const bool has_font = File(std::fopen(P2D_VISUALIZER_FONT, "rb")) != nullptr;
    for (const float height : {15.0F, 24.0F, 13.0F}) {
        ImFontConfig config;
        config.SizePixels = height * density;
        if (has_font) io.Fonts->AddFontFromFileTTF(P2D_VISUALIZER_FONT, config.SizePixels, &config);
        else io.Fonts->AddFontDefault(&config);
    }
    io.FontGlobalScale = 1 / density;
}

void set_theme(ImGuiStyle &style) {
    const auto paint = [&](uint32_t rgb, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(ink(rgb));
    };
    paint(palette::text, {ImGuiCol_Text});
    paint(palette::text_dim, {ImGuiCol_TextDisabled});
    paint(palette::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint(palette::control,
          {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    paint(palette::control_lit, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                 ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered});
    paint(palette::accent_dim, {ImGuiCol_TextSelectedBg, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive,
                                ImGuiCol_SliderGrab});
    paint(palette::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    style.WindowPadding = {14, 12};
    style.FramePadding = {7, 2};
    style.ItemSpacing = {6, 4};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.ScrollbarSize = 10;
    // The renderer smooths every edge, by multisampling or by drawing large.
    style.AntiAliasedLines = style.AntiAliasedFill = false;
}

} // namespace

ImU32 ink(uint32_t rgb, Uint8 alpha) {
    const SDL_Color color = rgba(rgb, alpha);
    return IM_COL32(color.r, color.g, color.b, color.a);
}

ImFont *title_font() { return ImGui::GetIO().Fonts->Fonts[1]; }
ImFont *small_font() { return ImGui::GetIO().Fonts->Fonts[2]; }

Gui::Gui(SDL_Renderer *target, float density)
    : renderer(target), previous(ImGui::GetCurrentContext()), context(ImGui::CreateContext()) {
    ImGui::SetCurrentContext(context);
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    set_theme(ImGui::GetStyle());
    add_fonts(io, density);

    unsigned char *pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    glyphs = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
    SDL_UpdateTexture(glyphs, nullptr, pixels, 4 * width);
    SDL_SetTextureBlendMode(glyphs, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(glyphs, SDL_ScaleModeLinear);
}

Gui::~Gui() {
    SDL_DestroyTexture(glyphs);
    ImGui::DestroyContext(context);
    ImGui::SetCurrentContext(previous);
}

void Gui::begin_frame(p2_vec2_t size, double seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = im(size);
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-4F);
    ImGui::NewFrame();
}

void Gui::submit(float density) const {
    const ImDrawData &data = *ImGui::GetDrawData();
    const auto pixel = [density](float coordinate) { return static_cast<int>(coordinate * density); };
    std::vector<SDL_Vertex> vertices;
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        for (const ImDrawCmd &command : list.CmdBuffer) {
            vertices.clear();
            for (unsigned k = 0; k < command.ElemCount; k++) {
                const ImDrawVert &vertex = list.VtxBuffer[list.IdxBuffer.Data[command.IdxOffset + k]];
                const SDL_Color swapped = rgba(vertex.col, static_cast<Uint8>(vertex.col >> 24));
                vertices.push_back({{vertex.pos.x * density, vertex.pos.y * density},
                                    {swapped.b, swapped.g, swapped.r, swapped.a},
                                    {vertex.uv.x, vertex.uv.y}});
            }
            const ImVec4 &box = command.ClipRect;
            const SDL_Rect clip = {pixel(box.x), pixel(box.y), pixel(box.z - box.x), pixel(box.w - box.y)};
            if (vertices.empty() || SDL_RectEmpty(&clip)) continue;
            SDL_RenderSetClipRect(renderer, &clip);
            SDL_RenderGeometry(renderer, glyphs, vertices.data(), static_cast<int>(vertices.size()), nullptr, 0);
        }
    }
    SDL_RenderSetClipRect(renderer, nullptr);
}
