// Pieces that the panels share.
#pragma once

#include "ui/gui.h"

#include <string>

// A fixed window. A height of 0 fits what is in it. Close it with ImGui::End().
void begin_panel(const char *name, p2_vec2_t corner, p2_vec2_t size);

void heading(const char *text);
void dim_text(const std::string &text);

// Continues the line with text that ends `right` pixels from the window's left edge.
void text_ending_at(float right, const std::string &text);
// Where the window's contents end.
float right_edge();

// A dim label on the left, and its value on the right.
void value_row(const char *label, const std::string &value);

// A small square of colour, on the current line.
void swatch(uint32_t color, float line_height);

// A button that is lit while `is_on`. Returns whether it was clicked.
bool toggle_button(const char *label, bool is_on, float width);
