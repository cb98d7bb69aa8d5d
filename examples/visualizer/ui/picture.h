// Pictures, drawn in software so that they need no display.
#pragma once

#include "ui/app.h"

void save_picture(App &app, int width, int height, const std::string &path);
