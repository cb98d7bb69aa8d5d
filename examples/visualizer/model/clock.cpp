#include "model/clock.h"

#include "model/world.h"

#include <algorithm>
#include <cmath>

namespace {

// The allowance keeps rounding from moving a beat into the step before.
int first_beat_from(double seconds) { return static_cast<int>(std::fmod(std::ceil(60 * seconds - 1e-5), 1e9)); }

} // namespace

Clock::Clock(const p2_world_t *timed) : world(timed), spans{{0, 0, step_rate_of(def_of(timed))}} {}

void Clock::begin_step() {
    const Span next = {stats_of(world).step_count, seconds(), step_rate_of(def_of(world))};
    while (!spans.empty() && spans.back().first_step >= next.first_step) spans.pop_back();
    if (spans.empty() || spans.back().rate != next.rate) spans.push_back(next);
}

double Clock::seconds() const {
    const uint64_t step = stats_of(world).step_count;
    const Span &span = *std::find_if(spans.rbegin(), spans.rend(), [&](const Span &s) { return s.first_step <= step; });
    return span.first_second + static_cast<double>(step - span.first_step) / span.rate;
}

int Clock::beat() const { return first_beat_from(seconds()); }

std::vector<int> Clock::due_beats() const {
    const int end = first_beat_from(seconds() + 1 / step_rate_of(def_of(world)));
    std::vector<int> beats;
    for (int due = beat(); due < end; due++) beats.push_back(due);
    return beats;
}
