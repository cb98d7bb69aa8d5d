// Keys and the mouse.
#pragma once

#include "ui/app.h"

#include <SDL_keycode.h>

// What the screen and --help say about a key or a button.
struct Hint {
    const char *keys;
    const char *effect;
};

const std::vector<Hint> &all_hints();

void press_key(App &app, SDL_Keycode key, bool is_repeat);

// Reads the keys that are held, for cars and characters.
void read_controls(Controls &controls);

// Acts on the mouse, unless a panel has it. Call inside a frame of the interface.
void follow_mouse(App &app);

// Opens a dropped file as settings or as a world.
void take_file(App &app, const std::string &path);
