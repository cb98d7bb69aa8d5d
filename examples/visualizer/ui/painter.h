// Draws the world through the library's debug-draw callbacks.
#pragma once

#include "ui/app.h"
#include "ui/canvas.h"

void paint_world(const App &app, const Notes &notes, p2_vec2_t window_size, Canvas &canvas);
