/* The commonest edits to an awake body, where nothing limits them and nothing more follows. Each either does just what
 * its namesake in edit.h does, or changes nothing and returns false. */
#ifndef P2_WORLD_QUICK_H
#define P2_WORLD_QUICK_H

#include "core/float_mode.h"
#include "world/edit.h"

P2_INLINE bool p2_try_velocity(p2_world_t *world, uint32_t body, p2_vec2_t velocity, float angular_velocity) {
    p2_body_t *record = &world->bodies.all.at[body];
    float size = fabsf(velocity.x) + fabsf(velocity.y);
    float cap = record->max_speed > 0 ? p2_min(record->max_speed, p2_speed_cap(world)) : p2_speed_cap(world);
    if ((record->state & (P2_LOCKS_X | P2_LOCKS_Y | P2_IS_CHARACTER | P2_HAS_TARGET)) || !(size < cap)) return false;
    if (record->state & P2_LOCKS_ROTATION) angular_velocity = 0;
    bool moves = size > 0 || angular_velocity != 0 || p2_is_moving(record);
    record->velocity = velocity, record->angular_velocity = angular_velocity;
    if (!moves) return true;
    record->rest_time = 0;
    if (!p2_bits_has(&world->bodies.dirty, body)) p2_bits_add(&world->bodies.dirty, body);
    return true;
}

P2_INLINE bool p2_try_force(p2_world_t *world, uint32_t body, p2_vec2_t force) {
    p2_body_t *record = &world->bodies.all.at[body];
    if (!(record->state & P2_IS_DYNAMIC) || !p2_is_ordinary(force.x) || !p2_is_ordinary(force.y)) return false;
    if (force.x != 0) record->force.x += force.x, record->rest_time = 0;
    if (force.y != 0) record->force.y += force.y, record->rest_time = 0;
    return true;
}

#endif
