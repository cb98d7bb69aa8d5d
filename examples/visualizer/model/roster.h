// Small numbers for bodies, since ids are too long to type. A body keeps its number while others come and go.
#pragma once

#include "model/world.h"

#include <unordered_map>

class Roster {
  public:
    // Numbers the bodies that have no number yet, from 1, in the order of p2_world_bodies().
    void update(const p2_world_t *world) {
        for (const p2_body_id body : bodies_of(world))
            if (numbers.try_emplace(body.bits, bodies.size() + 1).second) bodies.push_back(body);
    }

    // 0 for a body that update() has not seen.
    size_t number(p2_body_id body) const { return numbers.count(body.bits) != 0 ? numbers.at(body.bits) : 0; }

    // Null for a number that has not been given out.
    p2_body_id body(size_t number) const { return number - 1 < bodies.size() ? bodies[number - 1] : p2_body_id{}; }

    size_t size() const { return bodies.size(); }

  private:
    std::unordered_map<uint64_t, size_t> numbers;
    std::vector<p2_body_id> bodies;
};
