// The interface. Each function fills the ImGui window that is open.
#pragma once

#include "ui/app.h"

void show_scene_list(App &app);
void show_legend(App &app);
void show_settings(App &app);
void show_counts(const App &app);
void show_last_step(const App &app);
void show_inspector(App &app);
void show_transport(App &app);
void show_hints();

void command_button(App &app, const char *label, float width, void (App::*command)());
