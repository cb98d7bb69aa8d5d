#include "scene.h"

#include <stdlib.h>

p2_body_id add_body(p2_world_t *world, p2_body_type_t type, double x, double y) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = p2_point(x, y);
    p2_body_id body;
    assert_ok(p2_body_create(world, &def, &body));
    return body;
}

p2_shape_id add_shape(p2_world_t *world, p2_body_id body, p2_geometry_t geometry) {
    p2_shape_id shape;
    assert_ok(p2_shape_create(world, body, NULL, &geometry, &shape));
    return shape;
}

p2_body_id add_box(p2_world_t *world, p2_body_type_t type, double x, double y, double width, double height) {
    p2_body_id body = add_body(world, type, x, y);
    add_shape(world, body, p2_box((float)width, (float)height));
    return body;
}

p2_body_id add_circle(p2_world_t *world, p2_body_type_t type, double x, double y, double radius) {
    p2_body_id body = add_body(world, type, x, y);
    add_shape(world, body, p2_circle(p2_vec2(0, 0), (float)radius));
    return body;
}

p2_body_id add_crate(p2_world_t *world, double x, double y) { return add_box(world, P2_BODY_DYNAMIC, x, y, 1, 1); }

p2_body_id add_ball(p2_world_t *world, double x, double y, double radius) {
    return add_circle(world, P2_BODY_DYNAMIC, x, y, radius);
}

p2_body_id add_ground(p2_world_t *world) { return add_box(world, P2_BODY_STATIC, 0, -1, 400, 2); }

p2_shape_id add_sensor(p2_world_t *world, double x, double y, double width, double height) {
    p2_shape_def_t def = p2_shape_def();
    def.flags = P2_SHAPE_SENSOR;
    p2_geometry_t box = p2_box((float)width, (float)height);
    p2_shape_id sensor;
    assert_ok(p2_shape_create(world, add_body(world, P2_BODY_STATIC, x, y), &def, &box, &sensor));
    return sensor;
}

p2_joint_def_t joint_between(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b,
                             p2_point_t point_a, p2_point_t point_b) {
    p2_joint_def_t def = p2_joint_def();
    def.type = type;
    def.body_a = a;
    def.body_b = b;
    assert_ok(p2_joint_def_anchor_at(&def, world, point_a, point_b));
    return def;
}

p2_joint_def_t joint_at_body(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b) {
    p2_point_t anchor = p2_body_position(world, b);
    return joint_between(world, type, a, b, anchor, anchor);
}

void use_limit(p2_joint_def_t *def, double lower, double upper) {
    def->flags |= P2_JOINT_LIMIT;
    def->lower = (float)lower;
    def->upper = (float)upper;
}

void use_spring(p2_joint_def_t *def, double hertz, double damping) {
    def->flags |= P2_JOINT_SPRING;
    def->spring_hertz = (float)hertz;
    def->spring_damping_ratio = (float)damping;
}

void use_motor(p2_joint_def_t *def, double speed, double cap) {
    def->flags |= P2_JOINT_MOTOR;
    def->motor_speed = (float)speed;
    if (def->type == P2_JOINT_DISTANCE || def->type == P2_JOINT_PRISMATIC) def->max_motor_force = (float)cap;
    else def->max_motor_torque = (float)cap;
}

p2_joint_id add_joint(p2_world_t *world, p2_joint_def_t def) {
    p2_joint_id joint;
    assert_ok(p2_joint_create(world, &def, &joint));
    return joint;
}

void step_until_asleep(p2_world_t *world) {
    for (int i = 0; i < 600 && stats_of(world).awake_bodies > 0; i++) step(world, 1);
    assert_int_equal(stats_of(world).awake_bodies, 0);
}

void no_gravity(p2_world_t *world) { EDIT_WORLD(world, edited.gravity = p2_vec2(0, 0)); }

void no_sleep(p2_world_t *world) { EDIT_WORLD(world, edited.flags |= P2_WORLD_NO_SLEEP); }

void launch(p2_world_t *world, p2_body_id body, double x, double y) {
    assert_ok(p2_body_set_velocity(world, body, p2_vec2((float)x, (float)y)));
}

void teleport(p2_world_t *world, p2_body_id body, double x, double y) {
    assert_ok(p2_body_set_pose(world, body, p2_point(x, y), p2_body_angle(world, body)));
}

void set_mass(p2_world_t *world, p2_body_id body, double mass) { EDIT_BODY(world, body, edited.mass = (float)mass); }

void add_body_flags(p2_world_t *world, p2_body_id body, uint32_t flags) {
    EDIT_BODY(world, body, edited.flags |= flags);
}

void add_shape_flags(p2_world_t *world, p2_body_id body, uint32_t flags) {
    EDIT_SHAPE(world, shape_of(world, body), edited.flags |= flags);
}

void set_material(p2_world_t *world, p2_body_id body, double friction, double restitution) {
    EDIT_SHAPE(world, shape_of(world, body), edited.friction = (float)friction,
               edited.restitution = (float)restitution);
}

void reshape(p2_world_t *world, p2_body_id body, p2_geometry_t geometry) {
    assert_ok(p2_shape_set_geometry(world, shape_of(world, body), &geometry));
}

p2_shape_id shape_of(const p2_world_t *world, p2_body_id body) {
    p2_shape_id first = {0};
    int32_t count = 0;
    assert_ok(p2_body_shapes(world, body, &first, 1, &count));
    assert_true(count > 0);
    return first;
}

p2_world_def_t world_def_of(const p2_world_t *world) {
    p2_world_def_t def;
    assert_ok(p2_world_get_def(world, &def, sizeof def));
    return def;
}

p2_body_def_t body_def_of(const p2_world_t *world, p2_body_id body) {
    p2_body_def_t def;
    assert_ok(p2_body_get_def(world, body, &def, sizeof def));
    return def;
}

p2_shape_def_t shape_def_of(const p2_world_t *world, p2_shape_id shape) {
    p2_shape_def_t def;
    assert_ok(p2_shape_get_def(world, shape, &def, sizeof def));
    return def;
}

p2_joint_def_t joint_def_of(const p2_world_t *world, p2_joint_id joint) {
    p2_joint_def_t def;
    assert_ok(p2_joint_get_def(world, joint, &def, sizeof def));
    return def;
}

p2_joint_state_t state_of(const p2_world_t *world, p2_joint_id joint) {
    p2_joint_state_t state;
    assert_ok(p2_joint_get_state(world, joint, &state, sizeof state));
    return state;
}

p2_mass_t mass_of(const p2_world_t *world, p2_body_id body) {
    p2_mass_t mass;
    assert_ok(p2_body_get_mass(world, body, &mass, sizeof mass));
    return mass;
}

int contact_count(const p2_world_t *world, p2_body_id body) {
    int32_t count = -1;
    assert_ok(p2_body_contacts(world, body, NULL, sizeof(p2_contact_t), 0, &count));
    return count;
}

p2_contact_t only_contact(const p2_world_t *world, p2_body_id body) {
    p2_contact_t contact;
    int32_t count = -1;
    assert_ok(p2_body_contacts(world, body, &contact, sizeof contact, 1, &count));
    assert_int_equal(count, 1);
    return contact;
}

int visitor_count(const p2_world_t *world, p2_shape_id sensor) {
    int32_t count = -1;
    assert_ok(p2_sensor_visitors(world, sensor, NULL, 0, &count));
    return count;
}

int shapes_at(const p2_world_t *world, double x, double y) {
    int32_t count = -1;
    assert_ok(p2_world_overlap_point(world, p2_point(x, y), NULL, NULL, sizeof(p2_hit_t), 0, &count));
    return count;
}

double distance_between(p2_point_t a, p2_point_t b) { return hypot(a.x - b.x, a.y - b.y); }

double kinetic_energy(const p2_world_t *world, p2_body_id body) {
    p2_mass_t mass = mass_of(world, body);
    double speed = p2_length(p2_body_velocity(world, body));
    double spin = p2_body_angular_velocity(world, body);
    return 0.5 * (mass.mass * speed * speed + mass.inertia * spin * spin);
}

long seed_count(const char *variable, long usual) {
    const char *text = getenv(variable);
    if (!text) return usual;
    char *end = NULL;
    long count = strtol(text, &end, 10);
    if (*end || count < 1) fail_msg("%s is \"%s\", not a count", variable, text);
    return count;
}
