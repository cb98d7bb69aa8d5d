/* Changes to a world, with all that they set off. The arguments have been checked. One that fails has changed nothing.
 */
#ifndef P2_WORLD_EDIT_H
#define P2_WORLD_EDIT_H

#include "shape/field.h"
#include "world/world.h"

P2_INLINE float p2_speed_cap(const p2_world_t *world) { return world->def.max_speed * world->units.metre; }

/* These two do nothing to a body that cannot move, or may not sleep. */
void p2_wake(p2_world_t *world, uint32_t body);
void p2_put_to_sleep(p2_world_t *world, uint32_t body);
/* Has the next step filter, mix and collide the body's pairs again. */
void p2_refilter_body(p2_world_t *world, uint32_t body);
void p2_refilter_collider(p2_world_t *world, uint32_t collider);

/* Into and out of the broad phase, which has the room. `is_new` says that old contacts do not carry over. */
void p2_insert_proxies(p2_world_t *world, uint32_t shape, bool is_new);
void p2_remove_proxies(p2_world_t *world, uint32_t shape);
/* Likewise, but they leave it to the caller to wake other bodies. */
void p2_insert_proxies_quietly(p2_world_t *world, uint32_t shape, bool is_new);
void p2_remove_proxies_quietly(p2_world_t *world, uint32_t shape);
void p2_insert_proxy(p2_world_t *world, uint32_t collider, bool is_new);
void p2_remove_proxy(p2_world_t *world, uint32_t collider);
/* Brings P2_TRAITS_FROM_BODY up to date in the shape's colliders. Returns whether they changed. */
bool p2_copy_body_traits(p2_world_t *world, uint32_t shape);

/* These give the new index, or P2_NONE. */
uint32_t p2_add_body(p2_world_t *world, const p2_body_def_t *def, p2_error_t *error);
uint32_t p2_add_shape(p2_world_t *world, uint32_t body, const p2_shape_def_t *def, const p2_prepared_t *geometry,
                      p2_error_t *error);
uint32_t p2_add_joint(p2_world_t *world, uint32_t body_a, uint32_t body_b, const p2_joint_def_t *def,
                      p2_error_t *error);
bool p2_check_room(p2_error_t *error, const char *things, uint32_t count, uint32_t more);
bool p2_reserve_shapes(p2_world_t *world, uint32_t body, p2_shape_room_t room, uint32_t replaced, p2_error_t *error);
/* For a shape of the body, in place of `replaced` colliders. */
bool p2_reserve_geometry(p2_world_t *world, uint32_t body, const p2_prepared_t *geometry, uint32_t replaced,
                         p2_error_t *error);

void p2_remove_body(p2_world_t *world, uint32_t body);
void p2_remove_shape(p2_world_t *world, uint32_t shape);
void p2_remove_joint(p2_world_t *world, uint32_t joint);
/* Removes one that the user did not name, and notes that for an event. p2_order_lost_joints must follow. */
void p2_lose_joint(p2_world_t *world, uint32_t joint);

/* Parts of larger edits. p2_after_shapes_change must follow; and after the last two, the shape's proxies. */
void p2_discard_shape(p2_world_t *world, uint32_t shape);
uint32_t p2_attach_shape(p2_world_t *world, uint32_t body, const p2_shape_def_t *def, const p2_prepared_t *geometry);
void p2_relink_shape(p2_world_t *world, uint32_t shape, uint32_t body);

bool p2_change_body(p2_world_t *world, uint32_t body, const p2_body_def_t *def, p2_error_t *error);
void p2_teleport(p2_world_t *world, uint32_t body, p2_point_t position, float angle);
void p2_disable_body(p2_world_t *world, uint32_t body);
bool p2_make_character(p2_world_t *world, uint32_t body, const p2_character_def_t *def, p2_error_t *error);

void p2_set_velocity(p2_world_t *world, uint32_t body, p2_point_t velocity, double angular_velocity);
/* Gives a kinematic body the velocity that brings it to the pose in so many seconds. */
void p2_set_body_target(p2_world_t *world, uint32_t body, p2_point_t position, float angle, float seconds);
/* At the centre of mass, and in double, for sums that a float could not hold. */
void p2_add_impulse(p2_world_t *world, uint32_t body, p2_point_t impulse, double angular_impulse);
/* A null `point` is the centre of mass. */
void p2_apply_impulse(p2_world_t *world, uint32_t body, p2_vec2_t impulse, float angular, const p2_point_t *point);
void p2_apply_force(p2_world_t *world, uint32_t body, p2_vec2_t force, float torque, const p2_point_t *point);
void p2_drop_through(p2_world_t *world, uint32_t body);

void p2_change_shape(p2_world_t *world, uint32_t shape, const p2_shape_def_t *def);
/* Of a body that has gained or lost shapes. `is_counted` says that their masses were counted in or out. */
void p2_after_shapes_change(p2_world_t *world, uint32_t body, bool is_counted);
bool p2_move_shape(p2_world_t *world, uint32_t shape, uint32_t body, p2_arena_t *arena, p2_error_t *error);
/* A null `def` removes it. */
bool p2_change_field(p2_world_t *world, uint32_t shape, const p2_field_def_t *def, p2_error_t *error);
bool p2_reshape(p2_world_t *world, uint32_t shape, const p2_prepared_t *geometry, p2_arena_t *arena, p2_error_t *error);
/* Of the edges from `first` to before `end`. A null `def` takes the chain's material. */
void p2_change_segments(p2_world_t *world, uint32_t chain, uint32_t first, uint32_t end, const p2_shape_def_t *def);
void p2_change_cell(p2_world_t *world, uint32_t map, uint32_t cell, uint16_t kind);
bool p2_change_tile_kind(p2_world_t *world, uint32_t map, uint32_t kind, const p2_shape_def_t *def,
                         const p2_hull_t *hull, p2_error_t *error);

bool p2_change_joint(p2_world_t *world, uint32_t joint, const p2_joint_def_t *def, p2_error_t *error);
/* Moves one side to a body that has the same frame. */
void p2_move_joint(p2_world_t *world, uint32_t edge, uint32_t body);
/* These two wake the bodies only if the value changes. */
void p2_set_motor_speed(p2_world_t *world, uint32_t joint, float speed);
void p2_set_joint_target(p2_world_t *world, uint32_t joint, p2_point_t target);
void p2_wake_joined(p2_world_t *world, uint32_t joint);
/* After a change to whether the joint lets its bodies collide. */
void p2_refilter_joined(p2_world_t *world, uint32_t joint);

#endif
