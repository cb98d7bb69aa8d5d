/** @file
 * The game loop: fixed steps from real time, and many bodies' state in one call. */
#ifndef P2D_LOOP_H
#define P2D_LOOP_H

#include <p2d/math.h>

/** Adds a frame's real `seconds`, 0 or more, and runs the steps of `fixed_step` that are due: none, one or
 * several. Time beyond `max_steps` is dropped. The events of all those steps are kept, in order. Forces
 * applied since the last call act for this frame's time, whatever the frame rate. `steps` may be null.
 * If a step fails, those before it stand and the rest stay due: call again with 0 seconds, which goes
 * on with the same frame and keeps its events. */
P2_API p2_status_t p2_world_advance(p2_world_t *world, float seconds, int32_t *steps);

/** As p2_world_advance(), but takes no step: it gives the count that are `due`, so that the game can run
 * its own code before each. Then call p2_world_advance_step() that many times. It needs no memory. */
P2_API p2_status_t p2_world_begin_advance(p2_world_t *world, float seconds, int32_t *due);
/** Takes the next step that is due, if any, and adds its events to the frame's. Forces applied since
 * p2_world_begin_advance() or the last step act in this one alone. It fails as p2_world_step() does, and
 * the step then stays due. */
P2_API p2_status_t p2_world_advance_step(p2_world_t *world);

/** Where to draw the body: between its last two steps, by the time that p2_world_advance() has left
 * over. One that has had no step yet is set back along its velocity by as much. After p2_world_step()
 * or a teleport, this is the present pose. */
P2_API p2_transform_t p2_body_draw_transform(const p2_world_t *world, p2_body_id body);

/** One body's state, for p2_world_read_moved() and p2_world_write_bodies(). */
typedef struct p2_body_state_t {
    p2_body_id body;          /**< Whose state this is. */
    uint64_t user_data;       /**< The body's. Not written back. */
    p2_point_t position;      /**< Of the origin. */
    p2_point_t draw_position; /**< As p2_body_draw_transform(). Not written back. */
    p2_vec2_t velocity;       /**< Of the centre of mass. */
    float angular_velocity;   /**< Radians a second. */
    float angle;              /**< Radians. */
    float draw_angle;         /**< As p2_body_draw_transform(), and within 256 turns. Not written back. */
    uint32_t awake;           /**< 1 or 0. Not written back. */
    p2_vec2_t force;          /**< To apply at the centre of mass. Read as zero. */
    float torque;             /**< Likewise. */
    uint32_t filler;          /**< Zero. */
} p2_body_state_t;

/** Lists the bodies that may have moved: those awake, those that the last step or advance moved, and those
 * created, teleported or moved by a copy or a load, just before it or since. Reading changes nothing, so read after
 * every frame. */
P2_API p2_status_t p2_world_read_moved(const p2_world_t *world, p2_body_state_t *states, size_t size, int32_t capacity,
                                       int32_t *count);

/** What p2_world_write_bodies() writes. */
enum {
    P2_WRITE_POSE = 1 << 0,     /**< `position` and `angle`, as p2_body_set_pose(). */
    P2_WRITE_VELOCITY = 1 << 1, /**< `velocity` and `angular_velocity`. Refused for a character. */
    P2_WRITE_FORCE = 1 << 2     /**< Adds `force` and `torque`, as p2_body_apply_force() and p2_body_apply_torque(). */
};

/** Writes the `P2_WRITE_*` fields of `count` bodies. If one is refused, none is written. */
P2_API p2_status_t p2_world_write_bodies(p2_world_t *world, const p2_body_state_t *states, size_t size, int32_t count,
                                         uint32_t fields);

#endif
