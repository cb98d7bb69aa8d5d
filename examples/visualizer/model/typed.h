// Values as people type them into the panel, which is more freely than a file may have them.
#pragma once

#include "model/settings.h"

// Takes a decimal comma, and the unit after the number. Throws for a value that the setting does not take.
Change parse_typed(const Setting &setting, const std::string &text);

// Throws unless the text is a whole number from `first` to `last`.
uint64_t parse_typed_step(const std::string &text, uint64_t first, uint64_t last);
