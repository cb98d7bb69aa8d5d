// Gravity and water inside sensors.
#include "scenes/kit.h"

namespace {

constexpr double water_density = 2;
constexpr double surface_gravity = 9.8;

void add_field(p2_world_t *world, p2_body_id body, const p2_geometry_t &geometry, const p2_field_def_t &field) {
    p2_shape_def_t sensor = p2_shape_def();
    sensor.flags = P2_SHAPE_SENSOR;
    p2_shape_set_field(world, attach(world, body, geometry, sensor), &field);
}

p2_field_def_t water(double current = 0) {
    p2_field_def_t field = p2_field_def();
    field.fluid_density = narrow(water_density);
    field.drag = 4;
    field.flow = vec(current, 0);
    return field;
}

// `weight` is the density over the water's.
p2_shape_def_t weighing(double weight) { return material(0.6, 0, weight * water_density); }

struct Planet {
    p2_point_t center;
    double radius;
    double reach;

    // Upright, at a distance from the centre.
    Place above(double distance, double bearing) const {
        const p2_point_t point = p2_point_add(center, polar(distance, bearing));
        return {point.x, point.y, bearing - pi / 2};
    }
};

p2_body_id add_planet(p2_world_t *world, const Planet &planet) {
    const p2_body_id body = add_static(world, at(planet.center), ball(planet.radius));
    p2_field_def_t gravity = p2_field_def();
    gravity.pull = narrow(surface_gravity);
    gravity.pull_radius = narrow(planet.radius);
    gravity.falloff = 2;
    add_field(world, body, ball(planet.reach), gravity);
    return body;
}

// In a circular orbit, anticlockwise.
void add_moon(p2_world_t *world, const Planet &planet, double distance, double bearing, double radius) {
    const p2_body_id moon = add_dynamic(world, planet.above(distance, bearing), ball(radius));
    const double speed = planet.radius * std::sqrt(surface_gravity / distance);
    p2_body_set_velocity(world, moon, polar(speed, bearing + pi / 2));
}

void add_dry_planet(p2_world_t *world, const Planet &planet) {
    constexpr int places = 10;
    add_planet(world, planet);
    add_moon(world, planet, 7, 2, 0.5);
    for (int i = 0; i < places; i++)
        for (int level = 0; level <= i % 3; level++) {
            const Place place = planet.above(planet.radius + 0.4 + 0.9 * level, 2 * pi * (i + 0.5) / places);
            add_dynamic(world, place, box(0.9 - 0.15 * level, 0.7));
        }
}

void add_ocean_planet(p2_world_t *world, const Planet &planet) {
    constexpr int places = 16;
    const double sea_level = planet.radius + 2.2;
    add_field(world, add_planet(world, planet), ball(sea_level), water());
    add_moon(world, planet, 9.2, 0.5, 0.45);
    add_moon(world, planet, 10.8, 3.5, 0.7);
    for (int i = 0; i < places; i++) {
        const Place place = planet.above(sea_level + 0.9, 2 * pi * (i + 0.5) / places);
        if (i % 2 == 0) add_dynamic(world, place, box(1.7, 0.6), weighing(0.4));
        else add_dynamic(world, place, box(0.8, 0.8), weighing(2.5));
    }
}

void planets(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{-21, -12.5}, {21, 12.5}};
    // A field takes the world's gravity away, since the settings outlast the scene.
    p2_field_def_t space = p2_field_def();
    space.flags = P2_FIELD_REPLACES_GRAVITY;
    add_field(world, add_body(world, P2_BODY_STATIC, {0, 0}), box(160, 100), space);
    add_ocean_planet(world, {{-8.5, 0}, 4.5, 12});
    add_dry_planet(world, {{12, 0}, 3, 8.3});
}

// A solid hull with its deck at the origin, and a rail at each end. Only shapes displace water.
p2_body_id add_hull(p2_world_t *world, Place place, double length, double depth) {
    const double half = length / 2;
    const Points corners = {vec(-half, 0), vec(0.6 * depth - half, -depth), vec(half - 0.6 * depth, -depth),
                            vec(half, 0)};
    const p2_body_id hull = add_dynamic(world, place, polygon(corners), weighing(0.25));
    for (const int side : {-1, 1}) attach(world, hull, box(0.2, 0.4, vec(side * (half - 0.1), 0.2)), weighing(0.25));
    return hull;
}

void add_wheel(p2_world_t *world, p2_point_t hub, double radius) {
    constexpr int boards = 4;
    const p2_body_id wheel = add_body(world, P2_BODY_DYNAMIC, at(hub));
    for (int i = 0; i < boards; i++) attach(world, wheel, box(2 * radius, 0.25, {}, pi * i / boards), weighing(0.5));
    attach(world, wheel, ball(0.5), weighing(0.5));
    add_joint(world, revolute_def(world, {}, wheel, hub));
}

void boats(Stage &stage) {
    p2_world_t *world = stage.world;
    constexpr double level = 4;
    const p2_body_id bed = add_room(stage, 30, 11, level + 1);
    const auto fill = [&](double left, double right, double current) {
        const p2_point_t middle = {(left + right) / 2, level / 2};
        const p2_vec2_t center = p2_point_sub(middle, p2_body_position(world, bed));
        add_field(world, bed, box(right - left, level, center), water(current));
    };
    fill(-15, 7, 0);
    add_static(world, {7.3, (level + 1) / 2}, box(0.6, level + 1));
    fill(7.6, 15, 2);
    add_wheel(world, {11.3, level + 1.3}, 2.8);
    add_label(stage, {11.3, 1.2}, "»    2 m/s    »");

    add_hull(world, {-10.5, level + 1.4}, 7, 1.4);
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 4 - row; i++)
            add_dynamic(world, {-10.5 + 1.05 * (i - (3 - row) / 2.0), level + 2 + row}, box(0.9, 0.9), weighing(0.4));

    // Cargo off the middle makes this one list.
    add_hull(world, {-3.8, level + 1.4}, 4.5, 1.2);
    add_dynamic(world, {-2.9, level + 2.2}, box(0.9, 0.9), weighing(0.8));

    double x = 0.2;
    for (const double weight : {0.25, 0.5, 0.75, 2.0}) {
        add_dynamic(world, {x, level + 2, 0.2}, box(1.4, 0.7), weighing(weight));
        add_label(stage, {x, level + 3.2}, fmt::format("{:g}", weight));
        x += 1.8;
    }
    add_label(stage, {2.9, level + 4.1}, "density over the water's");
}

} // namespace

std::vector<Scene> field_scenes() {
    return {
        {"planets", "Each planet pulls by the inverse square, and one has an ocean.", planets, 240},
        {"boats", "Hulls float under their cargo, and a current turns a wheel.", boats, 200},
    };
}
