/* Conservative advancement, to second order. Along an axis that turns with one hull, each corner of the other has the
 * separation h + h' t + h'' t^2 / 2. The first two terms are exact and the last has a bound, so no impact is stepped
 * over, and a hull that slides or rolls takes long steps. */
#include "narrowphase/time_of_impact.h"

#include "narrowphase/distance.h"

/* Bounds the work for a hull that grazes or spins. With fewer, more searches end early, with no answer past there. */
enum { MAX_ADVANCES = 48 };

p2_frame_t p2_sweep_frame(const p2_sweep_t *sweep, double time) {
    p2_triple_t pose = p2_leg_pose(&sweep->leg, time);
    p2_wide_t turn = pose.angle != 0 ? p2_wide_rotation(pose.angle) : (p2_wide_t){1, 0};
    return (p2_frame_t){p2_narrowed(p2_wide_add(sweep->center, p2_linear(pose))), {(float)turn.x, (float)turn.y}};
}

/* A sweep at one time, with bounds for the rest of the search. */
typedef struct {
    p2_hull_t hull;
    p2_wide_t center;
    p2_triple_t velocity, acceleration;
    double extent; /* of its corners from the centre */
    double max_omega;
    double angular_bound; /* on omega^2 + |alpha|: a corner's acceleration about the centre, for each unit of extent */
} sweep_state_t;

static void begin_state(const p2_sweep_t *sweep, const p2_toi_query_t *query, sweep_state_t *state) {
    state->acceleration = sweep->leg.acceleration,
    state->extent = (double)p2_hull_max_extent(&sweep->hull, p2_vec2(0, 0));
    state->max_omega = p2_max_d(fabs(p2_leg_velocity(&sweep->leg, query->from).angle),
                                fabs(p2_leg_velocity(&sweep->leg, query->to).angle));
    state->angular_bound = state->max_omega * state->max_omega + fabs(state->acceleration.angle);
}

static void set_state(const p2_sweep_t *sweep, double time, sweep_state_t *state) {
    p2_frame_t frame = p2_sweep_frame(sweep, time);
    p2_hull_place(&state->hull, &sweep->hull, frame);
    state->center = p2_widened(frame.offset), state->velocity = p2_leg_velocity(&sweep->leg, time);
}

static p2_wide_t velocity_at(const sweep_state_t *state, p2_wide_t point) {
    return p2_wide_mul_add(p2_linear(state->velocity), p2_wide_perp(p2_wide_sub(point, state->center)),
                           state->velocity.angle);
}

/* The first root of separation + velocity t - closing t^2 / 2, or `limit` if that is sooner. */
static double first_root(double separation, double velocity, double closing, double limit) {
    double square = velocity * velocity + 2 * closing * separation;
    if (square < 0) return limit;
    double denominator = sqrt(square) - velocity;
    return 2 * separation < limit * denominator ? 2 * separation / denominator : limit;
}

/* A bound on -h'', where h'' = n'' . d + 2 n' . d' + n . d'', for the axis n and the offset d of a corner from the
 * target's centre. */
static double acceleration_bound(const sweep_state_t *probe, const sweep_state_t *target, p2_wide_t n, double limit) {
    p2_wide_t acceleration = p2_wide_sub(p2_linear(probe->acceleration), p2_linear(target->acceleration));
    double own = probe->angular_bound * probe->extent;
    if (target->hull.count == 1 || target->angular_bound == 0)
        return own + target->angular_bound * target->extent - p2_wide_dot(acceleration, n);
    double linear = p2_wide_length(acceleration);
    double speed =
        p2_wide_length(p2_wide_sub(p2_linear(probe->velocity), p2_linear(target->velocity))) + linear * limit;
    double distance = p2_wide_length(p2_wide_sub(probe->center, target->center)) + probe->extent + speed * limit;
    return own + linear + 2 * target->max_omega * (speed + probe->max_omega * probe->extent) +
           target->angular_bound * distance;
}

/* For how long the probe stays above `target_separation` along the normal, which points out of the target. A circle has
 * no faces for the axis to turn with. */
static double safe_time(const sweep_state_t *probe, const sweep_state_t *target, p2_vec2_t normal,
                        float target_separation, double limit) {
    p2_wide_t n = p2_widened(normal);
    double closing = acceleration_bound(probe, target, n, limit);
    float level = p2_hull_support(&target->hull, normal) + probe->hull.radius + target_separation;
    for (uint32_t i = 0; i < probe->hull.count; i++) {
        p2_wide_t point = p2_widened(probe->hull.points[i]);
        p2_wide_t under = target->hull.count == 1 ? p2_widened(target->hull.points[0]) : point;
        double velocity = p2_wide_dot(p2_wide_sub(velocity_at(probe, point), velocity_at(target, under)), n);
        limit = first_root((double)p2_max(p2_dot(probe->hull.points[i], normal) - level, 0), velocity, closing, limit);
    }
    return limit;
}

static double relative_speed(const sweep_state_t *a, const sweep_state_t *b, double limit) {
    return p2_wide_length(p2_wide_sub(p2_linear(a->velocity), p2_linear(b->velocity))) + a->max_omega * a->extent +
           b->max_omega * b->extent +
           p2_wide_length(p2_wide_sub(p2_linear(a->acceleration), p2_linear(b->acceleration))) * limit;
}

p2_toi_t p2_time_of_impact(const p2_sweep_t *a, const p2_sweep_t *b, const p2_toi_query_t *query) {
    sweep_state_t first, second;
    begin_state(a, query, &first), begin_state(b, query, &second);
    float target_separation = -P2_HUGE, slop = query->slop;
    double time = query->from;
    for (int advance = 0; advance < MAX_ADVANCES; advance++) {
        set_state(a, time, &first), set_state(b, time, &second);
        p2_separation_t now = p2_separation(&first.hull, &second.hull);
        target_separation =
            p2_max(target_separation,
                   query->on_touch && now.distance > 2 * slop ? 0 : p2_min(now.distance, -query->depth) - slop);
        double left = query->to - time, safe;
        if (now.distance > target_separation + slop / 2) {
            safe = safe_time(&first, &second, now.normal, target_separation, left);
            if (safe < left && first.angular_bound + second.angular_bound > 0)
                safe = p2_max_d(safe, safe_time(&second, &first, p2_neg(now.normal), target_separation, left));
            /* Where corners just meet, the normal is noise and allows no step. Half the slop is always safe. */
            safe = p2_max_d(safe, (double)slop / 2 / p2_max_d(relative_speed(&first, &second, left), 1e-30));
        } else if (!query->collide || query->collide(query->context, time)) return (p2_toi_t){time, true};
        else safe = (double)query->stride / p2_max_d(relative_speed(&first, &second, left), 1e-30);
        if (!(safe < left)) return (p2_toi_t){query->to, false};
        time += safe;
    }
    return (p2_toi_t){time, false};
}
