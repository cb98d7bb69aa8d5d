#include "model/grab.h"

#include <unordered_set>

namespace {

// Enough to lift a body with a hundred like it on top, and too little to push it through a wall.
constexpr float grab_acceleration = 1000;
constexpr int rehearsal_steps = 20;
constexpr float rehearsal_damping = 10;

// Dynamic bodies that joints hold together.
struct Assembly {
    std::vector<p2_body_id> bodies;
    std::unordered_set<uint64_t> ids;
    bool is_tied_down = false;
};

Assembly assembly_of(const p2_world_t *world, p2_body_id first) {
    Assembly assembly = {{first}, {first.bits}};
    for (size_t i = 0; i < assembly.bodies.size(); i++) {
        for (const p2_body_id other : jointed_to(world, assembly.bodies[i])) {
            if (other.bits == 0 || p2_body_type(world, other) != P2_BODY_DYNAMIC) assembly.is_tied_down = true;
            else if (assembly.ids.insert(other.bits).second) assembly.bodies.push_back(other);
        }
    }
    return assembly;
}

void put(p2_world_t *world, p2_body_id body, p2_point_t position, float angle) {
    p2_body_set_pose(world, body, position, angle);
    p2_body_set_velocity(world, body, {0, 0});
    p2_body_set_angular_velocity(world, body, 0);
}

void shift(p2_world_t *world, const Assembly &assembly, const Grab &grab) {
    const p2_point_t held = p2_transform_to_world(p2_body_transform(world, grab.body), grab.anchor);
    const p2_vec2_t offset = p2_point_sub(grab.target, held);
    for (const p2_body_id body : assembly.bodies)
        put(world, body, p2_point_add(p2_body_position(world, body), offset), p2_body_angle(world, body));
}

// Stops a body, and takes it out if it is a bystander.
void still_body(p2_world_t *world, p2_body_id body, bool is_carried) {
    p2_body_def_t def = p2_body_def();
    p2_body_get_def(world, body, &def, sizeof def);
    if (def.type == P2_BODY_STATIC) return;
    if (def.type == P2_BODY_DYNAMIC && !is_carried) def.flags |= P2_BODY_DISABLED;
    def.velocity = {0, 0};
    def.angular_velocity = def.gravity_scale = 0;
    def.linear_damping = def.angular_damping = rehearsal_damping;
    p2_body_set_def(world, body, &def);
}

void still_joint(p2_world_t *world, p2_joint_id joint) {
    p2_joint_def_t def = p2_joint_def();
    p2_joint_get_def(world, joint, &def, sizeof def);
    def.flags &= ~uint32_t{P2_JOINT_MOTOR};
    def.break_force = def.break_torque = 0;
    p2_joint_set_def(world, joint, &def);
}

// The solver finds the pose, in a copy of the world where only the pull acts.
void bend(p2_world_t *world, const Assembly &assembly, const Grab &grab) {
    const World copy = create_world();
    if (p2_world_copy(copy.get(), world) != P2_OK) return;
    for (const p2_body_id body : bodies_of(world)) still_body(copy.get(), body, assembly.ids.count(body.bits) != 0);
    for (const p2_joint_id joint : joints_of(world)) still_joint(copy.get(), joint);
    add_pull(copy.get(), grab);
    for (int i = 0; i < rehearsal_steps; i++) p2_world_step(copy.get(), 1.0F / 60);
    for (const p2_body_id body : assembly.bodies)
        put(world, body, p2_body_position(copy.get(), body), p2_body_angle(copy.get(), body));
}

} // namespace

p2_joint_id add_pull(p2_world_t *world, const Grab &grab) {
    p2_mass_t mass{};
    p2_body_get_mass(world, grab.body, &mass, sizeof mass);
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_TARGET;
    def.body_b = grab.body;
    def.anchor_b = grab.anchor;
    def.target = grab.target;
    def.max_motor_force = grab_acceleration * def_of(world).length_unit * mass.mass;
    p2_joint_id joint{};
    p2_joint_create(world, &def, &joint);
    return joint;
}

void carry(p2_world_t *world, const Grab &grab) {
    const Assembly assembly = assembly_of(world, grab.body);
    if (assembly.is_tied_down) bend(world, assembly, grab);
    else shift(world, assembly, grab);
}
