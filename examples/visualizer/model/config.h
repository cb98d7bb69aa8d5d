// Settings as an INI file.
#pragma once

#include "model/settings.h"

// Throws with one "path:line: cause" for each bad line.
std::vector<Change> parse_config(const std::string &path, const std::string &bytes);

std::string spell_config(const Settings &settings);
