// Short ways to build scenes. They take doubles, so that a scene's arithmetic needs no casts.
#pragma once

#include "model/text.h"
#include "model/world.h"
#include "scenes/scene.h"

#include <cmath>

constexpr double pi = 3.14159265358979323846;
constexpr uint32_t contact_overlays = P2_DRAW_CONTACTS | P2_DRAW_NORMALS | P2_DRAW_PENETRATION;

using Points = std::vector<p2_vec2_t>;

inline float narrow(double value) { return static_cast<float>(value); }
inline p2_vec2_t vec(double x, double y) { return {narrow(x), narrow(y)}; }
inline p2_vec2_t polar(double length, double angle) { return vec(length * std::cos(angle), length * std::sin(angle)); }
inline p2_point_t midway(p2_point_t a, p2_point_t b) { return {(a.x + b.x) / 2, (a.y + b.y) / 2}; }

// A fixed scatter of numbers from `min` to `max`, which needs no state to be rolled back.
double scatter(int index, double min, double max);

p2_geometry_t box(double width, double height, p2_vec2_t center = {}, double angle = 0);
p2_geometry_t ball(double radius, p2_vec2_t center = {});
p2_geometry_t pill(p2_vec2_t a, p2_vec2_t b, double radius);
// These point into `points`.
p2_geometry_t polygon(const Points &points, double radius = 0);
p2_geometry_t outline(const Points &points);
p2_geometry_t chain(const Points &points, uint32_t flags = 0);

// Corners at equal angles, taking their distances from `radii` in turn.
Points ring(int corners, const std::vector<double> &radii);

p2_shape_def_t material(double friction, double restitution = 0, double density = 1);

struct Place {
    double x;
    double y;
    double angle = 0;
};
inline Place at(p2_point_t point) { return {point.x, point.y}; }

p2_body_id add_body(p2_world_t *world, p2_body_type_t type, Place place, uint32_t flags = 0);
p2_shape_id attach(p2_world_t *world, p2_body_id body, const p2_geometry_t &geometry,
                   const p2_shape_def_t &def = p2_shape_def());
p2_body_id add_static(p2_world_t *world, Place place, const p2_geometry_t &geometry,
                      const p2_shape_def_t &def = p2_shape_def());
p2_body_id add_dynamic(p2_world_t *world, Place place, const p2_geometry_t &geometry,
                       const p2_shape_def_t &def = p2_shape_def(), uint32_t flags = 0);
// A dynamic capsule between two points.
p2_body_id add_rod(p2_world_t *world, p2_point_t from, p2_point_t to, double radius,
                   const p2_shape_def_t &def = p2_shape_def());
// A box, ball, capsule or polygon, by `index`, about `size` across.
p2_body_id add_pebble(p2_world_t *world, Place place, double size, int index);
p2_body_id add_bullet(p2_world_t *world, Place place, double radius, p2_vec2_t velocity);
// Rows of boxes of side `size`, centred on `base`.
void add_pyramid(p2_world_t *world, p2_point_t base, int rows, double size);

// A floor whose top is at y = 0, and any walls. It sets the view to that width and `height`.
p2_body_id add_room(Stage &stage, double width, double height, double wall_height = 0);

void place_at_rest(p2_world_t *world, p2_body_id body, p2_point_t position);

// A number that is kept in a body with no shapes, so that rollback covers it.
class Counter {
  public:
    explicit Counter(p2_world_t *host) : world(host), body(add_body(host, P2_BODY_STATIC, {0, 0})) {}
    uint64_t value() const { return p2_body_user_data(world, body); }
    void add(uint64_t amount) const;

  private:
    p2_world_t *world;
    p2_body_id body;
};

// Takes each dynamic body that has fallen below `floor` up by `lift`, to fall again.
void recycle(p2_world_t *world, double floor, double lift, double half_width);

// A def that is at rest with its anchors at these points. A null `a` is the world.
p2_joint_def_t joint_def(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b, p2_point_t on_a,
                         p2_point_t on_b);
p2_joint_def_t anchored_def(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b,
                            p2_point_t anchor);
p2_joint_def_t revolute_def(const p2_world_t *world, p2_body_id a, p2_body_id b, p2_point_t anchor);
p2_joint_def_t with_limit(p2_joint_def_t def, double lower, double upper);
p2_joint_def_t with_spring(p2_joint_def_t def, double hertz, double damping);
// `strength` is a force or a torque, as the joint needs.
p2_joint_def_t with_motor(p2_joint_def_t def, double speed, double strength);
p2_joint_id add_joint(p2_world_t *world, const p2_joint_def_t &def);

inline void add_label(Stage &stage, p2_point_t point, const std::string &text) {
    stage.notes.labels.push_back({point, text});
}
