// Which command a key stands for, on any keyboard layout.
#pragma once

#include <SDL_keyboard.h>

// What each key types.
using KeyLayout = SDL_Keycode (*)(SDL_Scancode);

// A Latin letter is itself, wherever the layout has it. A letter, digit or sign that the layout lacks is where a US
// keyboard has it, which is also where Russian, Greek and Hebrew keyboards have it printed.
SDL_Keycode command_key(SDL_Scancode place, SDL_Keycode typed, KeyLayout layout = SDL_GetKeyFromScancode);
