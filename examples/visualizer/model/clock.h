// A world's time. The step rate may change on the way, so that is not the steps times their length.
#pragma once

#include <p2d/p2d.h>

#include <vector>

class Clock {
  public:
    // The world's earlier steps are taken to have had its present length.
    explicit Clock(const p2_world_t *timed);

    // Call before each step. It forgets the future that a rollback had left ahead.
    void begin_step();

    double seconds() const;

    // Scripts count in beats, which are sixtieths of a second at any step rate. This is the next to begin.
    int beat() const;
    // Those that begin in the coming step.
    std::vector<int> due_beats() const;

  private:
    // A run of steps at one rate.
    struct Span {
        uint64_t first_step;
        double first_second;
        double rate;
    };

    const p2_world_t *world;
    std::vector<Span> spans;
};
