// What is written over the scene.
#pragma once

#include "ui/app.h"

// Of the scene's name and caption, which wraps to `width`.
float caption_height(const App &app, float width);
void show_caption(const App &app);

void show_labels(const Notes &notes, const Camera &camera);
void show_island_legend(const Camera &camera);
void show_notice(const Notice &notice, const Camera &camera);
