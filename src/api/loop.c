#include "api/call.h"
#include "query/moved.h"
#include "step/step.h"
#include "world/edit.h"

static bool check_seconds(p2_error_t *error, float seconds) {
    return p2_check_float(error, "seconds", seconds, 0, (double)FLT_MAX);
}

p2_status_t p2_world_advance(p2_world_t *world, float seconds, int32_t *steps) {
    P2_CHANGING(world);
    int32_t taken = 0, due = check_seconds(error, seconds) ? p2_add_frame(world, seconds) : 0;
    while (taken < due && p2_take_due_step(world, error)) taken++;
    if (steps) *steps = taken;
    return p2_end(&call);
}

p2_status_t p2_world_begin_advance(p2_world_t *world, float seconds, int32_t *due) {
    P2_CHANGING(world);
    if (due) *due = 0;
    if (check_seconds(error, seconds) && p2_check_pointer(error, "due", due)) *due = p2_add_frame(world, seconds);
    return p2_end(&call);
}

p2_status_t p2_world_advance_step(p2_world_t *world) {
    P2_CHANGING(world);
    if (p2_ok(&call)) p2_take_due_step(world, error);
    return p2_end(&call);
}

p2_transform_t p2_body_draw_transform(const p2_world_t *world, p2_body_id body) {
    P2_READING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    p2_transform_t transform =
        p2_ok(&call) ? p2_interpolated_transform(world, index) : (p2_transform_t){{0, 0}, {1, 0}};
    p2_end(&call);
    return transform;
}

p2_status_t p2_world_read_moved(const p2_world_t *world, p2_body_state_t *states, size_t size, int32_t capacity,
                                int32_t *count) {
    P2_READING(world);
    if (p2_check_list(&call, "states", states, size, capacity, count))
        *count = (int32_t)p2_list_moved(world, states, size, (uint32_t)capacity);
    return p2_end(&call);
}

static p2_body_state_t state_at(const p2_body_state_t *states, size_t size, int32_t index) {
    p2_body_state_t state;
    p2_copy_out(&state, sizeof state, (const char *)states + (size_t)index * size, size);
    return state;
}

static bool check_state(p2_call_t *call, p2_body_state_t state, uint32_t fields) {
    uint32_t body = p2_find_body(call, "body", state.body);
    if (fields & P2_WRITE_POSE) {
        p2_check_position(&call->error, "position", state.position, call->metre);
        p2_check_within(&call->error, "angle", state.angle, P2_MAX_ANGLE);
    }
    if (fields & P2_WRITE_VELOCITY) {
        p2_check_velocity(&call->error, "velocity", state.velocity, call->metre);
        p2_check_within(&call->error, "angular_velocity", state.angular_velocity, P2_MAX_SPIN);
        p2_check_not_character(call, body);
    }
    if (fields & P2_WRITE_FORCE) {
        p2_check_vector(&call->error, "force", state.force, (double)FLT_MAX);
        p2_check_finite(&call->error, "torque", state.torque);
    }
    return p2_ok(call);
}

p2_status_t p2_world_write_bodies(p2_world_t *world, const p2_body_state_t *states, size_t size, int32_t count,
                                  uint32_t fields) {
    P2_CHANGING(world);
    p2_check_flags(error, "fields", fields, P2_WRITE_POSE | P2_WRITE_VELOCITY | P2_WRITE_FORCE);
    if (p2_check_range(error, "count", count, 0, INT32_MAX) && count) p2_check_out(&call, "states", states, size);
    for (int32_t i = 0; p2_ok(&call) && i < count; i++)
        if (!check_state(&call, state_at(states, size, i), fields)) p2_name_element(error, "states", i);
    for (int32_t i = 0; p2_ok(&call) && i < count; i++) {
        p2_body_state_t state = state_at(states, size, i);
        uint32_t body = p2_id_index(state.body.bits);
        if (fields & P2_WRITE_POSE) p2_teleport(world, body, state.position, state.angle);
        if (fields & P2_WRITE_VELOCITY)
            p2_set_velocity(world, body, p2_widened(state.velocity), (double)state.angular_velocity);
        if (fields & P2_WRITE_FORCE) p2_apply_force(world, body, state.force, state.torque, NULL);
    }
    return p2_end(&call);
}
