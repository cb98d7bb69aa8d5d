// Hands the keyboard to ImGui's text fields.
#pragma once

#include <SDL_keycode.h>

// Whether a text field has the keyboard.
bool is_typing();

// Passes on a key that edits text, and the modifiers.
void pass_key(SDL_Keycode key, bool is_down, int modifiers);

// Call after each frame. Outside a field, an input method such as Pinyin would swallow the letter keys.
void update_text_input();
