/* Short ways to build, change and read a scene. Each fails the test if the library refuses. */
#ifndef SUPPORT_SCENE_H
#define SUPPORT_SCENE_H

#include "fixture.h"

#define NO_BODY ((p2_body_id){0})
#define ORIGIN p2_point(0, 0)

p2_body_id add_body(p2_world_t *world, p2_body_type_t type, double x, double y);
p2_shape_id add_shape(p2_world_t *world, p2_body_id body, p2_geometry_t geometry);
p2_body_id add_box(p2_world_t *world, p2_body_type_t type, double x, double y, double width, double height);
p2_body_id add_circle(p2_world_t *world, p2_body_type_t type, double x, double y, double radius);
/* A dynamic unit box, of 1 kg. */
p2_body_id add_crate(p2_world_t *world, double x, double y);
/* A dynamic circle. */
p2_body_id add_ball(p2_world_t *world, double x, double y, double radius);
/* A wide static box with its top at y = 0. */
p2_body_id add_ground(p2_world_t *world);
/* A static sensor box. */
p2_shape_id add_sensor(p2_world_t *world, double x, double y, double width, double height);

/* A def that is at rest with its anchors at these points of the world. */
p2_joint_def_t joint_between(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b,
                             p2_point_t point_a, p2_point_t point_b);
/* Likewise, with both anchors at b's origin. */
p2_joint_def_t joint_at_body(const p2_world_t *world, p2_joint_type_t type, p2_body_id a, p2_body_id b);
void use_limit(p2_joint_def_t *def, double lower, double upper);
void use_spring(p2_joint_def_t *def, double hertz, double damping);
/* Caps the force of a motor that slides, or the torque of one that turns. */
void use_motor(p2_joint_def_t *def, double speed, double cap);
p2_joint_id add_joint(p2_world_t *world, p2_joint_def_t def);

/* How many seeds a property test is to run: the environment variable's value, if it is set. */
long seed_count(const char *variable, long usual);

/* Steps until no body is awake, and fails if that takes ten seconds. */
void step_until_asleep(p2_world_t *world);

void no_gravity(p2_world_t *world);
void no_sleep(p2_world_t *world);
void launch(p2_world_t *world, p2_body_id body, double x, double y);
void teleport(p2_world_t *world, p2_body_id body, double x, double y);
void set_mass(p2_world_t *world, p2_body_id body, double mass);
void add_body_flags(p2_world_t *world, p2_body_id body, uint32_t flags);
/* These act on the body's first shape. */
void add_shape_flags(p2_world_t *world, p2_body_id body, uint32_t flags);
void set_material(p2_world_t *world, p2_body_id body, double friction, double restitution);
void reshape(p2_world_t *world, p2_body_id body, p2_geometry_t geometry);

p2_shape_id shape_of(const p2_world_t *world, p2_body_id body);
p2_world_def_t world_def_of(const p2_world_t *world);
p2_body_def_t body_def_of(const p2_world_t *world, p2_body_id body);
p2_shape_def_t shape_def_of(const p2_world_t *world, p2_shape_id shape);
p2_joint_def_t joint_def_of(const p2_world_t *world, p2_joint_id joint);
p2_joint_state_t state_of(const p2_world_t *world, p2_joint_id joint);
p2_mass_t mass_of(const p2_world_t *world, p2_body_id body);
int contact_count(const p2_world_t *world, p2_body_id body);
/* Fails unless the body has exactly one contact. */
p2_contact_t only_contact(const p2_world_t *world, p2_body_id body);
int visitor_count(const p2_world_t *world, p2_shape_id sensor);
/* How many shapes hold the point. */
int shapes_at(const p2_world_t *world, double x, double y);
double distance_between(p2_point_t a, p2_point_t b);
double kinetic_energy(const p2_world_t *world, p2_body_id body);

/* Each reads a def, runs the expression on `edited`, and writes the def back. */
#define EDIT(type, read, change, write)                                                                                \
    do {                                                                                                               \
        type edited = read;                                                                                            \
        change;                                                                                                        \
        assert_ok(write);                                                                                              \
    } while (0)
#define EDIT_WORLD(world, ...)                                                                                         \
    EDIT(p2_world_def_t, world_def_of(world), (__VA_ARGS__), p2_world_set_def(world, &edited))
#define EDIT_BODY(world, id, ...)                                                                                      \
    EDIT(p2_body_def_t, body_def_of(world, id), (__VA_ARGS__), p2_body_set_def(world, id, &edited))
#define EDIT_SHAPE(world, id, ...)                                                                                     \
    EDIT(p2_shape_def_t, shape_def_of(world, id), (__VA_ARGS__), p2_shape_set_def(world, id, &edited))
#define EDIT_JOINT(world, id, ...)                                                                                     \
    EDIT(p2_joint_def_t, joint_def_of(world, id), (__VA_ARGS__), p2_joint_set_def(world, id, &edited))

#endif
