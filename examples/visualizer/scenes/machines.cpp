// Joints that drive one another.
#include "scenes/kit.h"

namespace {

p2_joint_def_t upright_prismatic(const p2_world_t *world, p2_body_id body) {
    p2_joint_def_t def = anchored_def(world, P2_JOINT_PRISMATIC, {}, body, p2_body_position(world, body));
    def.axis = {0, 1};
    return def;
}

void pistons(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 20, 14, 13);
    p2_shape_def_t part = material(0.3, 0, 3);
    part.group = -1;
    for (int i = 0; i < 4; i++) {
        const p2_point_t axle = {5 * (i - 1.5), 2};
        const p2_point_t anchor = p2_point_add(axle, polar(1.1, pi / 2 * i));
        const p2_point_t wrist = {axle.x, anchor.y + std::sqrt(16 - (anchor.x - axle.x) * (anchor.x - axle.x))};
        const p2_body_id crank = add_dynamic(world, at(axle), ball(1.5), part);
        const p2_body_id piston = add_dynamic(world, at(wrist), box(4.9, 2.3), part);
        const p2_body_id rod = add_rod(world, anchor, wrist, 0.22, part);
        add_joint(world, with_motor(revolute_def(world, {}, crank, axle), 2, 1e5));
        add_joint(world, revolute_def(world, crank, rod, anchor));
        add_joint(world, revolute_def(world, rod, piston, wrist));
        add_joint(world, upright_prismatic(world, piston));
    }
    for (int i = 0; i < 54; i++) {
        const int row = i / 18;
        add_pebble(world, {1.05 * (i % 18 - 8.5), 9.2 + 1.1 * row}, 1, i + row);
    }
}

struct Gear {
    p2_body_id body;
    p2_point_t center;
    int teeth;
    double angle; // Of one tooth.

    double radius() const { return 0.11 * teeth; }
};

Gear add_gear(p2_world_t *world, Gear gear) {
    p2_shape_def_t part = p2_shape_def();
    part.group = -1;
    gear.body = add_body(world, P2_BODY_DYNAMIC, {gear.center.x, gear.center.y, gear.angle});
    for (int i = 0; i < gear.teeth; i++) {
        const double angle = 2 * pi * i / gear.teeth;
        attach(world, gear.body, box(0.4, 0.26, polar(gear.radius() - 0.03, angle), angle), part);
    }
    attach(world, gear.body, ball(gear.radius() - 0.2), part);
    return gear;
}

// Adds a gear in the direction `bearing`, turned so that its teeth fall into the driver's gaps.
Gear mesh_gear(p2_world_t *world, const Gear &driver, int teeth, double bearing) {
    const double ratio = -static_cast<double>(driver.teeth) / teeth;
    Gear gear{{}, {}, teeth, bearing + pi + pi / teeth + ratio * (driver.angle - bearing)};
    gear.center = p2_point_add(driver.center, polar(driver.radius() + gear.radius(), bearing));
    gear = add_gear(world, gear);
    add_joint(world, revolute_def(world, {}, gear.body, gear.center));

    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_GEAR;
    def.body_a = driver.body;
    def.body_b = gear.body;
    def.ratio = narrow(ratio);
    p2_joint_def_anchor_at(&def, world, driver.center, gear.center);
    add_joint(world, def);
    return gear;
}

void gears(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{-10, -6.5}, {10.5, 7.5}};
    const Gear motor = add_gear(world, {{}, {-8, -2.5}, 10, 0});
    add_joint(world, with_motor(revolute_def(world, {}, motor.body, motor.center), 2, 1e4));
    add_label(stage, {-8, -4.4}, "motor");
    const Gear large = mesh_gear(world, motor, 32, 0.6);
    const Gear idler = mesh_gear(world, large, 14, -0.6);
    const Gear middle = mesh_gear(world, idler, 24, 0.25);
    mesh_gear(world, mesh_gear(world, middle, 18, 1.75), 9, 0.1);
    mesh_gear(world, middle, 12, -0.5);
}

void pulleys(Stage &stage) {
    p2_world_t *world = stage.world;
    add_room(stage, 24, 14);
    add_static(world, {0, 12.3}, box(24, 0.5));
    for (int i = 0; i < 2; i++) {
        const double x = 12 * (i - 0.5);
        p2_joint_def_t def = p2_joint_def();
        def.type = P2_JOINT_PULLEY;
        def.ratio = narrow(1 + i);
        def.pulley_a = {x - 2.8, 11.6};
        def.pulley_b = {x + 2.8, 11.6};
        def.body_a = add_dynamic(world, {x - 2.8, 6}, box(3.4, 0.3), material(0.6, 0, 4), P2_BODY_LOCK_ROTATION);
        for (const int side : {-1, 1}) attach(world, def.body_a, box(0.25, 1.6, vec(1.575 * side, 0.95)));
        def.body_b = add_dynamic(world, {x + 2.8, 1 + 0.5 * i}, box(2, 2 + i), material(0.6, 0, 1.8 + 0.5 * i));
        p2_joint_def_anchor_at(&def, world, {x - 2.8, 6.15}, {x + 2.8, 2.0 + i});
        add_joint(world, def);
        for (const p2_point_t wheel : {def.pulley_a, def.pulley_b}) add_static(world, at(wheel), ball(0.45));
        for (int k = 0; k < 9; k++) {
            const int row = k / 3;
            add_pebble(world, {x - 2.8 + 0.92 * (k % 3 - 1), 7.5 + 1.2 * row}, 0.9, k);
        }
        add_label(stage, {x, 13.3}, fmt::format("ratio {}", 1 + i));
    }
}

void targets(Stage &stage) {
    p2_world_t *world = stage.world;
    stage.view = {{-12.5, -10}, {12.5, 9}};
    constexpr int count = 24;
    const auto goal = [clock = stage.clock](int i) {
        const double phase = 0.7 * clock->seconds() + 2 * pi * i / count;
        const double radius = 7 + 1.2 * std::sin(3 * phase + clock->seconds());
        return p2_point_t{1.3 * radius * std::cos(phase), radius * std::sin(phase)};
    };
    std::vector<p2_joint_id> joints;
    for (int i = 0; i < count; i++) {
        const p2_body_id body = add_pebble(world, at(goal(i)), 1.3, i);
        joints.push_back(
            add_joint(world, with_spring(anchored_def(world, P2_JOINT_TARGET, {}, body, goal(i)), 0.8, 0.7)));
    }
    stage.tick = [=](const Controls &) {
        int i = 0;
        for (const p2_joint_id joint : joints) p2_joint_set_target(world, joint, goal(i++));
    };
}

} // namespace

std::vector<Scene> machine_scenes() {
    return {
        {"pistons", "Prismatic joints, pushed by cranks on motors.", pistons, 170},
        {"gears", "Gear joints turn the wheels. The teeth never touch.", gears, 60},
        {"pulleys", "Pulley joints: the same load lifts twice the weight, half as far.", pulleys, 130},
        {"targets", "Target joints tow each body after a moving point, as the mouse does.", targets, 200},
    };
}
