// Lays out and draws whole frames, for a window or for a picture.
#pragma once

#include "ui/app.h"
#include "ui/canvas.h"
#include "ui/gui.h"
#include "ui/layout.h"

class Screen {
  public:
    Screen(SDL_Renderer *target, float density) : renderer(target), gui(target, density) {}

    // Acts on the mouse, and works out what the frame shows.
    void compose(App &app, p2_vec2_t size, double seconds);
    void draw(float density);

  private:
    SDL_Renderer *renderer;
    Gui gui;
    Canvas canvas;
    Layout layout;
};
