/* Fixed steps from real time. */
#include "step/step.h"

#include "math/wide.h"

/* What is left of a force decays with each frame, and ends well before it could be denormal. */
static float blend(float held, float applied, float share) {
    float average = held * (1 - share) + applied * share;
    return fabsf(average) < 1e-18f ? 0 : average;
}

static double after_a_step(const p2_world_t *world, double pending) {
    return p2_max_d(pending - (double)world->def.fixed_step, 0);
}

/* A frame's force becomes part of an average over all the time that is pending, which the steps then use. So its
 * impulse arrives whole, however frames and steps fall. */
static void hold_forces(p2_world_t *world, double seconds) {
    float share = seconds > 0 ? (float)(seconds / (world->clock.pending + seconds)) : 0;
    bool is_lent = p2_is_a_step(world, world->clock.pending);
    P2_EACH_BIT(index, &world->bodies.awake) {
        p2_body_t *body = &world->bodies.all.at[index];
        p2_body_details_t *details = &world->bodies.details.at[index];
        p2_vec2_t force = is_lent ? p2_sub(body->force, details->held_force) : body->force;
        float torque = is_lent ? body->torque - details->held_torque : body->torque;
        details->held_force =
            p2_vec2(blend(details->held_force.x, force.x, share), blend(details->held_force.y, force.y, share));
        details->held_torque = blend(details->held_torque, torque, share);
        body->force = p2_vec2(0, 0), body->torque = 0;
    }
}

/* While a step is due, the bodies have the held forces, to which the game may add for that step alone. */
static void await_step(p2_world_t *world) {
    p2_clock_t *clock = &world->clock;
    clock->interpolation = (float)p2_min_d(clock->pending / (double)world->def.fixed_step, 1);
    if (!p2_is_a_step(world, clock->pending)) return;
    P2_EACH_BIT(index, &world->bodies.awake) {
        const p2_body_details_t *details = &world->bodies.details.at[index];
        p2_body_t *body = &world->bodies.all.at[index];
        body->force = p2_add(body->force, details->held_force), body->torque += details->held_torque;
    }
}

/* Drops the time beyond `max_steps`, but for its fraction of a step. */
static int32_t count_due_steps(p2_world_t *world) {
    double fixed = (double)world->def.fixed_step, left = world->clock.pending;
    int32_t due = 0;
    for (; due < world->def.max_steps && p2_is_a_step(world, left); due++) left = after_a_step(world, left);
    if (!p2_is_a_step(world, left)) return due;
    left = fmod(left, fixed);
    world->clock.pending = fixed * due + (p2_is_a_step(world, left) ? 0 : left);
    return due;
}

int32_t p2_add_frame(p2_world_t *world, float seconds) {
    bool is_retry = seconds == 0 && p2_is_a_step(world, world->clock.pending);
    if (is_retry) return count_due_steps(world);
    hold_forces(world, (double)seconds);
    p2_begin_frame(world);
    world->clock.pending += (double)seconds;
    int32_t due = count_due_steps(world);
    await_step(world);
    return due;
}

bool p2_take_due_step(p2_world_t *world, p2_error_t *error) {
    if (!p2_is_a_step(world, world->clock.pending)) return true;
    if (!p2_step(world, world->def.fixed_step, false, error)) return false;
    world->clock.pending = after_a_step(world, world->clock.pending);
    await_step(world);
    return true;
}

bool p2_step_once(p2_world_t *world, float dt, p2_error_t *error) {
    if (dt == 0) world->events.list.count = 0;
    else if (p2_step(world, dt, true, error)) world->clock.interpolation = 1;
    return !error->status;
}
