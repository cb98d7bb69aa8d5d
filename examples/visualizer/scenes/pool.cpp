// A break on a 9-foot table, in metres and seen from above. The origin is the table's centre.
#include "scenes/kit.h"

#include <algorithm>

namespace {

constexpr double half_length = 1.27; // To the cushions' noses.
constexpr double half_width = 0.635;
constexpr double cushion_depth = 0.05;
constexpr double rail_width = 0.13;
constexpr double diameter = 0.05715;
constexpr double break_speed = 10;
constexpr int rows = 5;

using Balls = std::vector<p2_body_id>; // The cue ball, and then the rack row by row.

// A pair takes the larger restitution, so the balls' own holds against the cushions too.
p2_shape_def_t cushion() { return material(0.5); }

void add_end_cushion(p2_world_t *world, p2_body_id table, int end) {
    const double nose = end * half_length;
    const double back = end * (half_length + cushion_depth);
    const double jaw = half_width - 0.082;
    const double throat = half_width - 0.018;
    attach(world, table, polygon({vec(nose, -jaw), vec(nose, jaw), vec(back, throat), vec(back, -throat)}), cushion());
}

// The jaws leave mouths of 116 mm at the corners, and 130 mm at the sides.
void add_side_cushion(p2_world_t *world, p2_body_id table, int end, int side) {
    const double nose = side * half_width;
    const double back = side * (half_width + cushion_depth);
    const Points corners = {vec(end * 0.065, nose), vec(end * (half_length - 0.082), nose),
                            vec(end * (half_length - 0.018), back), vec(end * 0.053, back)};
    attach(world, table, polygon(corners), cushion());
}

// Set back, so that a ball which runs along a cushion does not touch it.
void add_pocket(p2_world_t *world, p2_body_id table, int end, int side) {
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    const double setback = end == 0 ? 0.075 : 0.04;
    attach(world, table, ball(0.05, vec(end * (half_length + setback), side * (half_width + setback))), sensor);
}

// A pocket takes its ball only after the step, so the frame must hold the ball until then.
void add_frame(p2_world_t *world, p2_body_id table) {
    const double x = half_length + rail_width;
    const double y = half_width + rail_width;
    attach(world, table, chain({vec(-x, -y), vec(x, -y), vec(x, y), vec(-x, y)}, P2_CHAIN_LOOP));
}

void add_table(p2_world_t *world) {
    const p2_body_id table = add_body(world, P2_BODY_STATIC, {0, 0});
    add_frame(world, table);
    for (const int end : {-1, 1}) add_end_cushion(world, table, end);
    for (const int side : {-1, 1}) {
        for (const int end : {-1, 1}) add_side_cushion(world, table, end, side);
        for (const int end : {-1, 0, 1}) add_pocket(world, table, end, side);
    }
}

// Damping stands for the cloth. The ball ignores gravity, since the world's setting outlasts the scene.
p2_body_id add_ball(p2_world_t *world) {
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.mass = 0.17F;
    def.gravity_scale = 0;
    def.linear_damping = 0.45F;
    def.angular_damping = 2;
    p2_body_id body{};
    p2_body_create(world, &def, &body);
    attach(world, body, ball(diameter / 2), material(0.06, 0.95));
    return body;
}

void set_pocketed(p2_world_t *world, p2_body_id ball, bool is_pocketed) {
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(world, ball, &def, sizeof def);
    def.flags = is_pocketed ? P2_BODY_DISABLED : 0;
    p2_body_set_def(world, ball, &def);
}

bool is_pocketed(const p2_world_t *world, p2_body_id ball) { return is_disabled(world, ball); }

// The balls touch, with the apex on the foot spot.
void rack(p2_world_t *world, const Balls &balls) {
    size_t next = 1;
    for (int row = 0; row < rows; row++)
        for (int i = 0; i <= row; i++)
            place_at_rest(world, balls[next++],
                          {half_length / 2 + row * diameter * std::sqrt(0.75), (i - row / 2.0) * diameter});
}

// The first break is dead centre. Each later one is from another place on the head string.
void break_off(p2_world_t *world, const Balls &balls, const Counter &breaks) {
    for (const p2_body_id ball : balls) set_pocketed(world, ball, false);
    rack(world, balls);
    const double y = breaks.value() == 0 ? 0 : scatter(static_cast<int>(breaks.value()), -0.45, 0.45);
    place_at_rest(world, balls[0], {-half_length / 2, y});
    p2_body_set_velocity(world, balls[0], polar(break_speed, std::atan2(-y, half_length)));
    breaks.add(1);
}

void pocket_balls(p2_world_t *world) {
    for (const p2_event_t &event : events_of(world))
        if (event.type == P2_EVENT_SENSOR_BEGIN && p2_body_is_valid(world, event.body_b))
            set_pocketed(world, event.body_b, true);
}

std::string tally(const p2_world_t *world, const Balls &balls, const Counter &breaks) {
    const auto down =
        std::count_if(balls.begin() + 1, balls.end(), [&](auto ball) { return is_pocketed(world, ball); });
    return fmt::format("Break {}: {} pocketed{}", breaks.value(), down,
                       is_pocketed(world, balls[0]) ? ", and a scratch" : "");
}

} // namespace

void pool(Stage &stage) {
    p2_world_t *world = stage.world;
    add_table(world);
    Balls balls(1 + rows * (rows + 1) / 2);
    for (p2_body_id &ball : balls) ball = add_ball(world);
    const Counter breaks(world);
    break_off(world, balls, breaks);
    stage.view = {{-1.4, -0.77}, {1.4, 0.9}};
    stage.tick = [=](const Controls &) { pocket_balls(world); };
    stage.press = [=](char key) {
        if (key != 's') return;
        // A step of no time drops the last events, which would pocket a ball of the new rack.
        p2_world_step(world, 0);
        break_off(world, balls, breaks);
    };
    stage.annotate = [=](Notes &notes) { notes.labels.push_back({{0, 0.84}, tally(world, balls, breaks)}); };
}
