// The parts of a pinball table, in metres. The origin is on the bottom edge, midway between the flippers.
#pragma once

#include <p2d/p2d.h>

#include <array>

namespace pinball_table {

constexpr double ball_radius = 0.0135;
constexpr double ball_mass = 0.08;
constexpr double lane_edge = 0.243; // The plunger's lane lies to the right of this.
constexpr p2_bounds_t playfield = {{-0.24, 0}, {0.28, 1.07}};
constexpr p2_point_t ball_start = {0.263, 0.11};

// The user data of the shapes that kick the ball.
enum Kicker : uint8_t { Slingshot = 1, Bumper };

struct Flipper {
    p2_joint_id hinge;
    int side; // -1 is left, and 1 right.
};

struct Parts {
    p2_body_id ball;
    std::array<Flipper, 2> flippers;
    p2_joint_id plunger;
};

Parts build(p2_world_t *world);

} // namespace pinball_table
