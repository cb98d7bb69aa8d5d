// The interactive window.
#pragma once

#include "ui/app.h"

// Returns when the user closes the window, or at once with false if there is no display.
bool run_window(App &app, int width, int height);
