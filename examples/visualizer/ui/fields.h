// A slider, and beside it the number, which can be typed over.
#pragma once

#include "model/settings.h"

// What has been typed into a field that is still open.
struct Draft {
    unsigned field = 0;
    std::string text;
};

// Returns the new value while it is dragged.
std::optional<double> slider(double value, Range range, double notch, float width);

// Shows `text`. Returns what was typed in its place, on Enter or a click elsewhere. Escape takes it back.
std::optional<std::string> number_field(Draft &draft, const std::string &text, float width);
