#include "model/history.h"

#include <algorithm>

void History::clear() {
    copies.clear();
    newest = 0;
}

// Reuses the oldest copy, since copying into a world that has grown enough allocates nothing.
void History::keep(const p2_world_t *world, uint64_t step, size_t capacity) {
    World copy;
    while (copies.size() >= capacity) {
        copy = std::move(copies.front().world);
        copies.pop_front();
    }
    if (!copy) copy = create_world();
    if (p2_world_copy(copy.get(), world) == P2_OK) copies.push_back({step, std::move(copy)});
}

void History::record(const p2_world_t *world) {
    const p2_stats_t stats = stats_of(world);
    newest = stats.step_count;
    while (!copies.empty() && copies.back().step >= newest) copies.pop_back();

    const size_t gaps = std::clamp<size_t>(budget / std::max<uint64_t>(stats.bytes, 1), 1, span);
    const size_t spacing = (span + gaps - 1) / gaps;
    if (copies.empty() || newest - copies.back().step >= spacing) keep(world, newest, span / spacing + 1);
}

void History::seek(p2_world_t *world, uint64_t step) {
    if (copies.empty()) return;
    // The present may lie between two spaced copies, and the user must be able to come back to it.
    if (copies.back().step != newest && stats_of(world).step_count == newest) keep(world, newest, copies.size() + 1);
    const Copy *chosen = &copies.front();
    for (const Copy &copy : copies)
        if (copy.step <= step) chosen = &copy;
    p2_world_copy(world, chosen->world.get());
}

uint64_t History::step_after(uint64_t step) const {
    for (const Copy &copy : copies)
        if (copy.step > step) return copy.step;
    return step;
}
