#include "model/level_file.h"

#include "model/text.h"

#include <p2d/level.h>

#include <algorithm>
#include <stdexcept>

bool is_level_file(const std::string &path) {
    const std::string extension(split(path, '.').back());
    const auto known = {"tmx", "tmj", "json", "xml", "ldtk", "ldtkl"};
    return std::any_of(known.begin(), known.end(), [&](const char *name) { return same_name(extension, name); });
}

void load_level_file([[maybe_unused]] p2_world_t *world, const std::string &path) {
#ifdef P2D_HAS_LEVEL
    p2_level_load(world, path.c_str(), nullptr, nullptr);
#else
    throw std::runtime_error("cannot open " + path + ": this visualizer was built without P2D_BUILD_LEVEL");
#endif
}
