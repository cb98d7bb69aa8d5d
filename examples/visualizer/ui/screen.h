// Lays out and draws whole frames, for a window or for a picture.
#pragma once

#include "ui/app.h"
#include "ui/canvas.h"
#include "ui/gui.h"

class Screen {
  public:
    Screen(SDL_Renderer *target, float density) : renderer(target), gui(target, density) {}

    // Acts on the mouse, and works out what the frame shows.
    void compose(App &app, p2_vec2_t size, double seconds);
    void draw(float density);

  private:
    void show_panels(App &app, p2_vec2_t size);
    void place_camera(App &app, p2_vec2_t size) const;

    SDL_Renderer *renderer;
    Gui gui;
    Canvas canvas;
    float bar_height = 0; // Of the bottom panel in the last frame. It depends on how the hints wrap.
};
