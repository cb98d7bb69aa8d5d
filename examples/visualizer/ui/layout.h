// Where the panels go. A wide window has them on both sides, and a narrow one has one page at a time.
#pragma once

#include "ui/app.h"

class Layout {
  public:
    // Gives the camera what the panels leave.
    void place_camera(App &app, p2_vec2_t size) const;
    void show_panels(App &app, p2_vec2_t size);

  private:
    void show_bottom_bar(App &app, p2_vec2_t size);
    void show_page(App &app, p2_vec2_t size);
    void show_body(App &app, p2_vec2_t corner, float width);

    // Of panels that fit their contents, in the last frame.
    float bar_height = 0;
    float body_height = 0;
};
