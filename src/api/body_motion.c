/* The calls of body.h that move or push a body. */
#include "api/call.h"
#include "world/edit.h"
#include "world/quick.h"

static uint32_t find_with_pose(p2_call_t *call, p2_body_id body, p2_point_t position, float angle) {
    uint32_t index = p2_find_body(call, "body", body);
    p2_check_position(&call->error, "position", position, call->metre);
    p2_check_within(&call->error, "angle", angle, P2_MAX_ANGLE);
    return index;
}

p2_status_t p2_body_set_pose(p2_world_t *world, p2_body_id body, p2_point_t position, float angle) {
    P2_CHANGING(world);
    uint32_t index = find_with_pose(&call, body, position, angle);
    if (p2_ok(&call)) p2_teleport(world, index, position, angle);
    return p2_end(&call);
}

p2_status_t p2_body_set_target(p2_world_t *world, p2_body_id body, p2_point_t position, float angle, float seconds) {
    P2_CHANGING(world);
    uint32_t index = find_with_pose(&call, body, position, angle);
    if (!p2_check_float(error, "seconds", seconds, P2_MIN_STEP, 1e9)) return p2_end(&call);
    if ((world->bodies.all.at[index].state & (P2_IS_KINEMATIC | P2_IS_CHARACTER)) == P2_IS_KINEMATIC)
        p2_set_body_target(world, index, position, angle, seconds);
    else p2_refuse(error, P2_ERROR_WRONG_TYPE, "body is not kinematic, or is a character");
    return p2_end(&call);
}

P2_NOINLINE p2_status_t set_velocity(p2_world_t *world, p2_body_id body, p2_vec2_t velocity) {
    P2_DECLARE_CALL;
    p2_begin(&call, "p2_body_set_velocity", world, true);
    uint32_t index = p2_find_body(&call, "body", body);
    if (p2_check_velocity(error, "velocity", velocity, call.metre) && p2_check_not_character(&call, index))
        p2_set_velocity(world, index, p2_widened(velocity), (double)world->bodies.all.at[index].angular_velocity);
    return p2_end(&call);
}

p2_status_t p2_body_set_velocity(p2_world_t *world, p2_body_id body, p2_vec2_t velocity) {
    uint32_t index = p2_body_to_change(world, body);
    bool is_done = index != P2_NONE && p2_is_ordinary(velocity.x) && p2_is_ordinary(velocity.y) &&
                   p2_try_velocity(world, index, velocity, world->bodies.all.at[index].angular_velocity);
    return is_done ? P2_OK : set_velocity(world, body, velocity);
}

P2_NOINLINE p2_status_t set_angular_velocity(p2_world_t *world, p2_body_id body, float angular_velocity) {
    P2_DECLARE_CALL;
    p2_begin(&call, "p2_body_set_angular_velocity", world, true);
    uint32_t index = p2_find_body(&call, "body", body);
    if (p2_check_within(error, "angular_velocity", angular_velocity, P2_MAX_SPIN) &&
        p2_check_not_character(&call, index))
        p2_set_velocity(world, index, p2_widened(world->bodies.all.at[index].velocity), (double)angular_velocity);
    return p2_end(&call);
}

p2_status_t p2_body_set_angular_velocity(p2_world_t *world, p2_body_id body, float angular_velocity) {
    uint32_t index = p2_body_to_change(world, body);
    bool is_done = index != P2_NONE && p2_is_ordinary(angular_velocity) &&
                   fabsf(angular_velocity) <= (float)P2_MAX_SPIN &&
                   p2_try_velocity(world, index, world->bodies.all.at[index].velocity, angular_velocity);
    return is_done ? P2_OK : set_angular_velocity(world, body, angular_velocity);
}

p2_status_t p2_body_set_awake(p2_world_t *world, p2_body_id body, bool awake) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (p2_ok(&call)) (awake ? p2_wake : p2_put_to_sleep)(world, index);
    return p2_end(&call);
}

p2_status_t p2_body_drop_through(p2_world_t *world, p2_body_id body) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    if (p2_ok(&call)) p2_drop_through(world, index);
    return p2_end(&call);
}

/* A force or an impulse. */
typedef struct {
    bool is_impulse;
    p2_vec2_t linear;
    float angular;
    const p2_point_t *point; /* null for the centre of mass */
} applied_t;

static p2_status_t apply(p2_call_t *call, p2_world_t *world, p2_body_id id, applied_t applied) {
    uint32_t index = p2_find_body(call, "body", id);
    p2_check_vector(&call->error, applied.is_impulse ? "impulse" : "force", applied.linear, (double)FLT_MAX);
    p2_check_finite(&call->error, applied.is_impulse ? "impulse" : "torque", applied.angular);
    if (applied.point) p2_check_position(&call->error, "point", *applied.point, call->metre);
    if (p2_ok(call))
        (applied.is_impulse ? p2_apply_impulse : p2_apply_force)(world, index, applied.linear, applied.angular,
                                                                 applied.point);
    return p2_end(call);
}

P2_NOINLINE p2_status_t apply_force(p2_world_t *world, p2_body_id body, p2_vec2_t force) {
    p2_call_t call;
    p2_begin(&call, "p2_body_apply_force", world, true);
    return apply(&call, world, body, (applied_t){.linear = force});
}

p2_status_t p2_body_apply_force(p2_world_t *world, p2_body_id body, p2_vec2_t force) {
    uint32_t index = p2_body_to_change(world, body);
    return index != P2_NONE && p2_try_force(world, index, force) ? P2_OK : apply_force(world, body, force);
}

p2_status_t p2_body_apply_force_at(p2_world_t *world, p2_body_id body, p2_vec2_t force, p2_point_t point) {
    P2_CHANGING(world);
    return apply(&call, world, body, (applied_t){.linear = force, .point = &point});
}

p2_status_t p2_body_apply_torque(p2_world_t *world, p2_body_id body, float torque) {
    P2_CHANGING(world);
    return apply(&call, world, body, (applied_t){.angular = torque});
}

p2_status_t p2_body_apply_impulse(p2_world_t *world, p2_body_id body, p2_vec2_t impulse) {
    P2_CHANGING(world);
    return apply(&call, world, body, (applied_t){.is_impulse = true, .linear = impulse});
}

p2_status_t p2_body_apply_impulse_at(p2_world_t *world, p2_body_id body, p2_vec2_t impulse, p2_point_t point) {
    P2_CHANGING(world);
    return apply(&call, world, body, (applied_t){.is_impulse = true, .linear = impulse, .point = &point});
}

p2_status_t p2_body_apply_angular_impulse(p2_world_t *world, p2_body_id body, float impulse) {
    P2_CHANGING(world);
    return apply(&call, world, body, (applied_t){.is_impulse = true, .angular = impulse});
}
