// Tiled's and LDtk's files.
#pragma once

#include <p2d/p2d.h>

#include <string>

// By its extension.
bool is_level_file(const std::string &path);
// What is skipped is said on stderr, and a refusal goes to the world. Throws if this build has no loader.
void load_level_file(p2_world_t *world, const std::string &path);
