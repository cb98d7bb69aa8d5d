/* Gravity, fields, damping and speed limits, for the bodies that the loop moves. */
#include "ccd/loop.h"
#include "field/fields.h"

p2_triple_t p2_applied_acceleration(const p2_body_t *body) {
    return (p2_triple_t){(double)body->force.x * (double)body->inverse_mass.x,
                         (double)body->force.y * (double)body->inverse_mass.y,
                         (double)body->torque * (double)body->inverse_inertia};
}

static p2_triple_t world_gravity_on(const p2_solver_settings_t *settings, const p2_body_t *body) {
    p2_wide_t gravity = p2_wide_scale(p2_widened(settings->gravity), (double)body->gravity_scale);
    return (p2_triple_t){body->inverse_mass.x > 0 ? gravity.x : 0, body->inverse_mass.y > 0 ? gravity.y : 0, 0};
}

/* With the fields, as they are in the middle of the step. */
static p2_triple_t gravity_on(const p2_toi_loop_t *loop, uint32_t index) {
    const p2_visitor_t *visitor = p2_visitor_of(loop->in.settings, index);
    p2_triple_t gravity = world_gravity_on(loop->in.settings, p2_body_at(loop->scene, index));
    return visitor ? p2_triple_mul_add(gravity, p2_spatial_widened(visitor->acceleration), 1) : gravity;
}

p2_triple_t p2_capped_velocity(const p2_toi_loop_t *loop, const p2_toi_body_t *body, p2_triple_t velocity) {
    float own = p2_body_at(loop->scene, body->index)->max_speed, world = loop->in.settings->max_speed;
    double cap = (double)(own > 0 ? p2_min(own, world) : world), speed = p2_wide_length(p2_linear(velocity));
    double scale = speed > cap ? cap / speed : 1;
    return (p2_triple_t){velocity.x * scale, velocity.y * scale, p2_clamp_d(velocity.angle, -P2_MAX_SPIN, P2_MAX_SPIN)};
}

/* Under the damping c, v' = a - c v averages (a - c v) (1 - exp(-x)) / x over a time x / c. To second order, as in the
 * solver. */
static double damped(double acceleration, double velocity, float damping, double seconds) {
    double x = (double)damping * seconds;
    return (acceleration - (double)damping * velocity) * (1 + x / 2) / (1 + x + x * x / 2);
}

p2_triple_t p2_free_acceleration(const p2_toi_loop_t *loop, const p2_toi_body_t *body, p2_triple_t velocity,
                                 double seconds, bool with_applied) {
    if (body->is_guest || !(seconds > 0)) return (p2_triple_t){0, 0, 0};
    const p2_body_t *record = p2_body_at(loop->scene, body->index);
    p2_triple_t a = p2_triple_mul_add(gravity_on(loop, body->index), p2_applied_acceleration(record), with_applied);
    /* The fields' drag was reckoned for the first velocity. Here it joins the damping. */
    const p2_visitor_t *visitor = p2_visitor_of(loop->in.settings, body->index);
    float drag = visitor ? visitor->drag : 0;
    a = p2_triple_mul_add(a, p2_stored_velocity(record), (double)drag);
    a = (p2_triple_t){damped(a.x, velocity.x, record->linear_damping + drag, seconds),
                      damped(a.y, velocity.y, record->linear_damping + drag, seconds),
                      damped(a.angle, velocity.angle, record->angular_damping + drag, seconds)};
    p2_triple_t end = p2_triple_mul_add(velocity, a, seconds);
    return p2_triple_mul_add(a, p2_triple_mul_add(p2_capped_velocity(loop, body, end), end, -1), 1 / seconds);
}

p2_triple_t p2_velocity_lag(const p2_toi_loop_t *loop, const p2_toi_body_t *body) {
    double seconds = body->is_guest || loop->in.settings->verlet ? 0 : loop->h / 2;
    return p2_triple_mul_add((p2_triple_t){0, 0, 0}, gravity_on(loop, body->index), seconds);
}
