/* Edits to how a body moves. */
#include "world/edit.h"

void p2_set_velocity(p2_world_t *world, uint32_t body, p2_point_t velocity, double angular_velocity) {
    p2_body_t *record = &world->bodies.all.at[body];
    if (!(record->state & P2_IS_MOBILE)) return;
    bool was_moving = p2_is_moving(record);
    record->state &= ~(uint32_t)P2_HAS_TARGET;
    p2_body_store_velocity(record, velocity, angular_velocity, p2_speed_cap(world));
    if (!p2_can_move(record) || (!was_moving && !p2_is_moving(record))) return;
    /* Lent mass would multiply the momentum that it has been given. */
    if (record->state & P2_HAS_LENT_MASS) world->bodies.details.at[body].lent.mass = 0;
    p2_wake(world, body);
    p2_bits_add(&world->bodies.dirty, body);
}

void p2_add_impulse(p2_world_t *world, uint32_t body, p2_point_t impulse, double angular_impulse) {
    const p2_body_t *record = &world->bodies.all.at[body];
    if (!(record->state & P2_IS_DYNAMIC) || !p2_can_move(record)) return;
    p2_point_t velocity = {(double)record->velocity.x + impulse.x * (double)record->inverse_mass.x,
                           (double)record->velocity.y + impulse.y * (double)record->inverse_mass.y};
    if (record->state & P2_HAS_LENT_MASS) angular_impulse /= 1 + (double)world->bodies.details.at[body].lent.inertia;
    p2_vec2_t before = record->velocity;
    p2_set_velocity(world, body, velocity,
                    (double)record->angular_velocity + angular_impulse * (double)record->inverse_inertia);
    p2_character_t *character = p2_character_of(&world->characters, &world->bodies, body);
    if (character)
        character->momentum.delta_velocity =
            p2_add(character->momentum.delta_velocity, p2_sub(record->velocity, before));
}

void p2_set_body_target(p2_world_t *world, uint32_t body, p2_point_t position, float angle, float seconds) {
    p2_body_t *record = &world->bodies.all.at[body];
    p2_point_t from = p2_center_of(&world->scene, body),
               to = p2_point_add(position, p2_rotate(p2_rotation_by(angle), record->local_center));
    double turn = (double)p2_angle_split((double)angle - (double)record->angle.rest).rest;
    /* Between frames the game's clock is ahead of the world's, by the time that made no step. */
    bool is_between_frames = world->clock.interpolation < 1 && !p2_is_a_step(world, world->clock.pending);
    double time = (double)seconds + (is_between_frames ? world->clock.pending : 0);
    /* What is left of an earlier arrival is rounding, and must not keep the body awake. */
    double still = 1e-6 * (double)world->units.metre;
    if (fabs(to.x - from.x) < still && fabs(to.y - from.y) < still && fabs(turn) < 1e-6) to = from, turn = 0;
    p2_set_velocity(world, body, p2_point((to.x - from.x) / time, (to.y - from.y) / time), turn / time);
    if (!p2_is_moving(record) || !p2_can_move(record)) return;
    record->state |= P2_HAS_TARGET;
    world->bodies.details.at[body].time_to_target = time;
    p2_bits_add(&world->bodies.controlled, body);
}

/* About the centre of mass, in double so that it cannot overflow. */
static double total_moment(const p2_world_t *world, uint32_t body, p2_vec2_t linear, float angular,
                           const p2_point_t *point) {
    p2_point_t r = p2_widened(point ? p2_point_sub(*point, p2_center_of(&world->scene, body)) : p2_vec2(0, 0));
    return (double)angular + r.x * (double)linear.y - r.y * (double)linear.x;
}

void p2_apply_impulse(p2_world_t *world, uint32_t body, p2_vec2_t impulse, float angular, const p2_point_t *point) {
    if (p2_is_zero(impulse) && angular == 0) return;
    p2_add_impulse(world, body, p2_widened(impulse), total_moment(world, body, impulse, angular, point));
}

/* A sum that overflows is left for the step, which reports it as the body's fault. */
void p2_apply_force(p2_world_t *world, uint32_t body, p2_vec2_t force, float torque, const p2_point_t *point) {
    p2_body_t *record = &world->bodies.all.at[body];
    if ((p2_is_zero(force) && torque == 0) || !(record->state & P2_IS_DYNAMIC) || !p2_can_move(record)) return;
    double total = total_moment(world, body, force, torque, point);
    p2_wake(world, body);
    record->force = p2_add(record->force, force);
    record->torque += fabs(total) <= (double)FLT_MAX ? (float)total : INFINITY;
}

void p2_drop_through(p2_world_t *world, uint32_t body) {
    if (!p2_can_move(&world->bodies.all.at[body])) return;
    p2_wake(world, body);
    p2_refilter_body(world, body);
    world->bodies.all.at[body].state |= P2_IS_DROPPING;
    p2_bits_add(&world->bodies.controlled, body);
}
