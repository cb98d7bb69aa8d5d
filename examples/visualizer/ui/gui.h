// Dear ImGui on an SDL renderer. Distributions ship ImGui's own back ends as documentation, or not at all.
#pragma once

#include <p2d/p2d.h>

#include <SDL_render.h>
#include <imgui.h>

class Gui {
  public:
    // `density` is the renderer's pixels to one of the layout's. ImGui speaks to the newest Gui.
    Gui(SDL_Renderer *target, float density);
    ~Gui();
    Gui(const Gui &) = delete;
    Gui &operator=(const Gui &) = delete;

    static void begin_frame(p2_vec2_t size, double seconds);
    // Draws the frame that ImGui::Render() has ended.
    void submit(float density) const;

  private:
    SDL_Renderer *renderer;
    ImGuiContext *previous;
    ImGuiContext *context;
    SDL_Texture *glyphs = nullptr;
};

ImFont *title_font();
ImFont *small_font();

inline ImVec2 im(p2_vec2_t vector) { return {vector.x, vector.y}; }
ImU32 ink(uint32_t rgb, Uint8 alpha = 255);
