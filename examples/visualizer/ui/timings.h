// The recent steps' times, for each phase.
#pragma once

#include <p2d/p2d.h>

#include <algorithm>
#include <vector>

struct Phase {
    const char *label;
    float p2_stats_t::*time;
    uint32_t color;
    std::vector<float> recent{}; // Milliseconds, oldest first.
    float smoothed = 0;
};

struct Timings {
    static constexpr size_t kept = 120;

    std::vector<Phase> phases = {
        {"Step", &p2_stats_t::step_ms, 0xE2E8F0},       {"Pairs", &p2_stats_t::pairs_ms, 0x4FD1C5},
        {"Collide", &p2_stats_t::collide_ms, 0x5AA9E6}, {"Plan", &p2_stats_t::plan_ms, 0x8C9EFF},
        {"Solve", &p2_stats_t::solve_ms, 0xB48EDB},     {"Sweep", &p2_stats_t::sweep_ms, 0xE68AB8},
        {"Events", &p2_stats_t::events_ms, 0xE6A57E},   {"Bounds", &p2_stats_t::bounds_ms, 0xC9C26B},
    };

    void add(const p2_stats_t &stats) {
        for (Phase &phase : phases) {
            if (phase.recent.size() == kept) phase.recent.erase(phase.recent.begin());
            phase.recent.push_back(stats.*phase.time);
            const auto span = static_cast<float>(std::min<size_t>(phase.recent.size(), 20));
            phase.smoothed += (phase.recent.back() - phase.smoothed) / span;
        }
    }
};
