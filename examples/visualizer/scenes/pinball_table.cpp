#include "scenes/pinball_table.h"

#include "scenes/kit.h"

namespace pinball_table {
namespace {

constexpr double degree = pi / 180;
constexpr double tilt = 6.5 * degree;
constexpr double droop = 30 * degree; // Of a flipper at rest.
constexpr double stroke = 50 * degree;
constexpr p2_point_t pivot = {0.082, 0.12}; // Of the right flipper.

p2_shape_def_t wall() { return material(0.05, 0.2); }
p2_shape_def_t rubber() { return material(0.3, 0.6); }

p2_shape_def_t kicker(Kicker kind) {
    p2_shape_def_t def = rubber();
    def.flags = P2_SHAPE_HIT_EVENTS;
    def.user_data = kind;
    return def;
}

// The tilt is a share of the world's gravity, since the settings outlast the scene.
p2_body_id add_part(p2_world_t *world, Place place, double mass) {
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position = {place.x, place.y};
    def.angle = narrow(place.angle);
    def.mass = narrow(mass);
    def.gravity_scale = narrow(std::sin(tilt));
    p2_body_id body{};
    p2_body_create(world, &def, &body);
    return body;
}

p2_body_id add_cabinet(p2_world_t *world) {
    constexpr int facets = 64;
    const double radius = (playfield.upper.x - playfield.lower.x) / 2;
    const p2_vec2_t center = vec(playfield.lower.x + radius, playfield.upper.y - radius);
    Points rim = {vec(playfield.lower.x, 0), vec(playfield.upper.x, 0)};
    for (int i = 0; i <= facets; i++) rim.push_back(p2_add(center, polar(radius, pi * i / facets)));
    return add_static(world, {0, 0}, chain(rim, P2_CHAIN_LOOP | P2_CHAIN_ONE_SIDED), wall());
}

void add_lane(p2_world_t *world, p2_body_id table) {
    attach(world, table, pill(vec(lane_edge, 0.003), vec(lane_edge, 0.74), 0.003), wall());
    p2_shape_def_t gate = wall();
    gate.one_way = p2_normalize({-1, 1});
    attach(world, table, pill(vec(lane_edge, 0.74), vec(playfield.upper.x - 0.002, 0.775), 0.002), gate);
}

// It ends level with the flipper's top, so that the ball rolls from one to the other.
void add_inlane(p2_world_t *world, p2_body_id table, int side) {
    const auto on_slope = [&](double x) { return vec(side * x, pivot.y + 0.0085 + (x - pivot.x) * std::tan(droop)); };
    attach(world, table, pill(on_slope(0.092), on_slope(0.2), 0.004), wall());
    attach(world, table, pill(on_slope(0.2), vec(side * 0.2, 0.33), 0.004), wall());
}

void add_slingshot(p2_world_t *world, p2_body_id table, int side) {
    const p2_vec2_t top = vec(side * 0.158, 0.32);
    const p2_vec2_t toe = vec(side * 0.108, 0.2);
    attach(world, table, polygon({top, toe, vec(side * 0.158, 0.228)}, 0.004), wall());
    // Only the face towards the middle kicks.
    const p2_vec2_t proud = vec(side * -0.003, 0.001);
    attach(world, table, pill(p2_add(top, proud), p2_add(toe, proud), 0.004), kicker(Slingshot));
}

// Without these, a ball that follows the rim would run straight down an outlane.
void add_deflector(p2_world_t *world, p2_body_id table, int side) {
    attach(world, table, polygon({vec(side * 0.24, 0.56), vec(side * 0.24, 0.44), vec(side * 0.195, 0.47)}), wall());
}

// It turns a launched ball off the rim, towards the bumpers.
void add_ramp(p2_world_t *world, p2_body_id table) {
    attach(world, table, polygon({vec(-0.11, 1.035), vec(-0.205, 0.94), vec(-0.135, 0.94)}), wall());
}

void add_bumpers(p2_world_t *world, p2_body_id table) {
    for (const p2_vec2_t center :
         {vec(-0.075, 0.82), vec(0.095, 0.82), vec(0.01, 0.7), vec(-0.12, 0.62), vec(0.13, 0.62)})
        attach(world, table, ball(0.032, center), kicker(Bumper));
    for (int i = -1; i <= 1; i++) {
        const double x = 0.01 + 0.06 * i;
        attach(world, table, pill(vec(x, 0.93), vec(x, 0.97), 0.005), rubber());
    }
}

void add_drain(p2_world_t *world, p2_body_id table) {
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    attach(world, table, box(0.47, 0.025, vec(0, 0.0175)), sensor);
}

Flipper add_flipper(p2_world_t *world, p2_body_id table, int side) {
    const p2_point_t hub = {side * pivot.x, pivot.y};
    const p2_body_id bat = add_part(world, {hub.x, hub.y, side * droop}, 0.1);
    // 76 mm from end to end, with the rounding.
    const Points core = {vec(side * -0.06, 0),      vec(0, -0.006), vec(side * 0.0045, -0.004), vec(side * 0.006, 0),
                         vec(side * 0.0045, 0.004), vec(0, 0.006)};
    attach(world, bat, polygon(core, 0.005), material(0.6, 0.4));
    const p2_joint_def_t hinge = with_motor(revolute_def(world, table, bat, hub), 0, 1.5);
    return {add_joint(world, side < 0 ? with_limit(hinge, 0, stroke) : with_limit(hinge, -stroke, 0)), side};
}

// The spring is still compressed at the upper stop, so it holds the plunger there.
p2_joint_id add_plunger(p2_world_t *world, p2_body_id table) {
    const p2_point_t middle = {ball_start.x, ball_start.y - ball_radius - 0.016};
    const p2_body_id tip = add_part(world, at(middle), 0.15);
    attach(world, tip, box(0.026, 0.03), wall());
    // A rod, only to be seen.
    p2_shape_def_t rod = material(0, 0, 0);
    rod.mask = 0;
    attach(world, tip, pill(vec(0, -0.018), vec(0, -0.07), 0.003), rod);
    p2_joint_def_t def = anchored_def(world, P2_JOINT_PRISMATIC, table, tip, middle);
    def.axis = {0, 1};
    def.spring_target = 0.01F;
    return add_joint(world, with_limit(with_spring(def, 10, 0), -0.06, 0));
}

} // namespace

Parts build(p2_world_t *world) {
    const p2_body_id table = add_cabinet(world);
    add_lane(world, table);
    for (const int side : {-1, 1}) {
        add_inlane(world, table, side);
        add_slingshot(world, table, side);
        add_deflector(world, table, side);
    }
    add_ramp(world, table);
    add_bumpers(world, table);
    add_drain(world, table);
    const p2_body_id steel = add_part(world, at(ball_start), ball_mass);
    attach(world, steel, ball(ball_radius), material(0.1));
    return {steel, {add_flipper(world, table, -1), add_flipper(world, table, 1)}, add_plunger(world, table)};
}

} // namespace pinball_table
