#include "scenes/kit.h"

double scatter(int index, double min, double max) {
    uint32_t bits = static_cast<uint32_t>(index + 1) * 0x9E3779B9U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6BU;
    bits ^= bits >> 13;
    return min + (max - min) * bits / 4294967296.0;
}

p2_geometry_t box(double width, double height, p2_vec2_t center, double angle) {
    p2_geometry_t geometry = p2_box(narrow(width), narrow(height));
    geometry.center = center;
    geometry.angle = narrow(angle);
    return geometry;
}

p2_geometry_t ball(double radius, p2_vec2_t center) { return p2_circle(center, narrow(radius)); }
p2_geometry_t pill(p2_vec2_t a, p2_vec2_t b, double radius) { return p2_capsule(a, b, narrow(radius)); }

p2_geometry_t polygon(const Points &points, double radius) {
    p2_geometry_t geometry = p2_polygon(points.data(), static_cast<int32_t>(points.size()));
    geometry.radius = narrow(radius);
    return geometry;
}

p2_geometry_t outline(const Points &points) { return p2_outline(points.data(), static_cast<int32_t>(points.size())); }

p2_geometry_t chain(const Points &points, uint32_t flags) {
    return p2_chain(points.data(), static_cast<int32_t>(points.size()), flags);
}

Points ring(int corners, const std::vector<double> &radii) {
    Points points;
    for (int i = 0; i < corners; i++)
        points.push_back(polar(radii[points.size() % radii.size()], 2 * pi * i / corners));
    return points;
}

p2_shape_def_t material(double friction, double restitution, double density) {
    p2_shape_def_t def = p2_shape_def();
    def.friction = narrow(friction);
    def.restitution = narrow(restitution);
    def.density = narrow(density);
    return def;
}

p2_body_id add_body(p2_world_t *world, p2_body_type_t type, Place place, uint32_t flags) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.flags = flags;
    def.position = {place.x, place.y};
    def.angle = narrow(place.angle);
    p2_body_id body{};
    p2_body_create(world, &def, &body);
    return body;
}

p2_shape_id attach(p2_world_t *world, p2_body_id body, const p2_geometry_t &geometry, const p2_shape_def_t &def) {
    p2_shape_id shape{};
    p2_shape_create(world, body, &def, &geometry, &shape);
    return shape;
}

p2_body_id add_static(p2_world_t *world, Place place, const p2_geometry_t &geometry, const p2_shape_def_t &def) {
    const p2_body_id body = add_body(world, P2_BODY_STATIC, place);
    attach(world, body, geometry, def);
    return body;
}

p2_body_id add_dynamic(p2_world_t *world, Place place, const p2_geometry_t &geometry, const p2_shape_def_t &def,
                       uint32_t flags) {
    const p2_body_id body = add_body(world, P2_BODY_DYNAMIC, place, flags);
    attach(world, body, geometry, def);
    return body;
}

p2_body_id add_rod(p2_world_t *world, p2_point_t from, p2_point_t to, double radius, const p2_shape_def_t &def) {
    const p2_point_t middle = midway(from, to);
    return add_dynamic(world, at(middle), pill(p2_point_sub(from, middle), p2_point_sub(to, middle), radius), def);
}

p2_body_id add_pebble(p2_world_t *world, Place place, double size, int index) {
    switch (index % 4) {
    case 0: return add_dynamic(world, place, box(0.8 * size, 0.8 * size));
    case 1: return add_dynamic(world, place, ball(0.48 * size));
    case 2: return add_dynamic(world, place, pill(vec(-0.22 * size, 0), vec(0.22 * size, 0), 0.28 * size));
    default: return add_dynamic(world, place, polygon(ring(5 + index / 4 % 2, {0.5 * size})));
    }
}

p2_body_id add_bullet(p2_world_t *world, Place place, double radius, p2_vec2_t velocity) {
    const p2_body_id bullet = add_dynamic(world, place, ball(radius), material(0.3, 0.1, 8), P2_BODY_BULLET);
    p2_body_set_velocity(world, bullet, velocity);
    return bullet;
}

void add_pyramid(p2_world_t *world, p2_point_t base, int rows, double size) {
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++)
            add_dynamic(world, {base.x + (i - (rows - row - 1) / 2.0) * 1.05 * size, base.y + (row + 0.5) * size},
                        box(size, size));
}

p2_body_id add_room(Stage &stage, double width, double height, double wall_height) {
    const double thickness = width / 36;
    const double outside = width / 2 + thickness;
    const p2_body_id floor = add_static(stage.world, {0, -thickness / 2}, box(2 * outside, thickness));
    if (wall_height > 0)
        for (const int side : {-1, 1})
            add_static(stage.world, {side * (width + thickness) / 2, wall_height / 2}, box(thickness, wall_height));
    stage.view = {{-outside, -thickness}, {outside, height}};
    return floor;
}

void place_at_rest(p2_world_t *world, p2_body_id body, p2_point_t position) {
    p2_body_set_pose(world, body, position, 0);
    p2_body_set_velocity(world, body, {0, 0});
    p2_body_set_angular_velocity(world, body, 0);
}

void Counter::add(uint64_t amount) const {
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(world, body, &def, sizeof def);
    def.user_data += amount;
    p2_body_set_def(world, body, &def);
}

void recycle(p2_world_t *world, double floor, double lift, double half_width) {
    int index = static_cast<int>(stats_of(world).step_count % 1000000) * 7;
    for (const p2_body_id body : bodies_of(world)) {
        if (p2_body_type(world, body) != P2_BODY_DYNAMIC || p2_body_position(world, body).y > floor) continue;
        p2_body_set_pose(world, body, {scatter(index++, -half_width, half_width), floor + lift}, 0);
        p2_body_set_velocity(world, body, {0, 0});
    }
}

p2_joint_def_t joint_def(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b, p2_point_t on_a,
                         p2_point_t on_b) {
    p2_joint_def_t def = p2_joint_def();
    def.type = type;
    def.body_a = a;
    def.body_b = b;
    p2_joint_def_anchor_at(&def, world, on_a, on_b);
    return def;
}

p2_joint_def_t anchored_def(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b,
                            p2_point_t anchor) {
    return joint_def(world, type, a, b, anchor, anchor);
}

p2_joint_def_t revolute_def(const p2_world_t *world, p2_body_id a, p2_body_id b, p2_point_t anchor) {
    return anchored_def(world, P2_JOINT_REVOLUTE, a, b, anchor);
}

p2_joint_def_t with_limit(p2_joint_def_t def, double lower, double upper) {
    def.flags |= P2_JOINT_LIMIT;
    def.lower = narrow(lower);
    def.upper = narrow(upper);
    return def;
}

p2_joint_def_t with_spring(p2_joint_def_t def, double hertz, double damping) {
    def.flags |= P2_JOINT_SPRING;
    def.spring_hertz = narrow(hertz);
    def.spring_damping_ratio = narrow(damping);
    return def;
}

p2_joint_def_t with_motor(p2_joint_def_t def, double speed, double strength) {
    def.flags |= P2_JOINT_MOTOR;
    def.motor_speed = narrow(speed);
    def.max_motor_force = def.max_motor_torque = narrow(strength);
    return def;
}

p2_joint_id add_joint(p2_world_t *world, const p2_joint_def_t &def) {
    p2_joint_id joint{};
    p2_joint_create(world, &def, &joint);
    return joint;
}
