// The last seconds of a world, as copies that it can be rolled back to.
#pragma once

#include "model/world.h"

#include <deque>

class History {
  public:
    // Covers `steps` steps. Where a copy for each would take more than `bytes`, the copies are spaced out.
    explicit History(size_t steps = 360, size_t bytes = size_t{256} << 20) : span(steps), budget(bytes) {}

    void clear();

    // Call after each step. It forgets the future that a rollback had left ahead.
    void record(const p2_world_t *world);

    // Makes `world` the latest copy at or before `step`, or else the earliest.
    void seek(p2_world_t *world, uint64_t step);

    // Equal to `step` when nothing later is kept.
    uint64_t step_after(uint64_t step) const;

    uint64_t first_step() const { return copies.empty() ? newest : copies.front().step; }
    uint64_t last_step() const { return newest; }

  private:
    struct Copy {
        uint64_t step;
        World world;
    };

    void keep(const p2_world_t *world, uint64_t step, size_t capacity);

    size_t span;
    size_t budget;
    std::deque<Copy> copies;
    uint64_t newest = 0;
};
