/* Conservative advancement, to second order. Along an axis that turns with one hull, each corner of the other has the
 * height h + h' t + h'' t^2 / 2. The first two terms are exact and the last has a bound, so no impact is stepped over,
 * and a hull that slides or rolls takes long steps. */
#include "narrowphase/time_of_impact.h"

#include "narrowphase/distance.h"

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
    p2_triple_t rate, curve;
    double extent;      /* of its corners from the centre */
    double spin, whirl; /* bounds on omega, and on omega^2 + alpha */
} moment_t;

static void begin_moments(const p2_sweep_t *sweep, const p2_toi_query_t *query, moment_t *m) {
    m->curve = sweep->leg.curve, m->extent = (double)p2_hull_max_extent(&sweep->hull, p2_vec2(0, 0));
    m->spin =
        p2_max_d(fabs(p2_leg_rate(&sweep->leg, query->from).angle), fabs(p2_leg_rate(&sweep->leg, query->to).angle));
    m->whirl = m->spin * m->spin + fabs(m->curve.angle);
}

static void set_moment(const p2_sweep_t *sweep, double time, moment_t *m) {
    p2_frame_t frame = p2_sweep_frame(sweep, time);
    p2_hull_place(&m->hull, &sweep->hull, frame);
    m->center = p2_widened(frame.offset), m->rate = p2_leg_rate(&sweep->leg, time);
}

static p2_wide_t velocity_at(const moment_t *m, p2_wide_t point) {
    return p2_wide_mul_add(p2_linear(m->rate), p2_wide_perp(p2_wide_sub(point, m->center)), m->rate.angle);
}

/* The first root of room + rate t - bend t^2 / 2, or `limit` if that is sooner. */
static double time_to_close(double room, double rate, double bend, double limit) {
    double square = rate * rate + 2 * bend * room;
    if (square < 0) return limit;
    double denominator = sqrt(square) - rate;
    return 2 * room < limit * denominator ? 2 * room / denominator : limit;
}

/* Of h'' = n'' . d + 2 n' . d' + n . d'', for the axis n and the offset d of a corner from the target's centre. */
static double max_bend(const moment_t *probe, const moment_t *target, p2_wide_t n, double limit) {
    p2_wide_t acceleration = p2_wide_sub(p2_linear(probe->curve), p2_linear(target->curve));
    double own = probe->whirl * probe->extent;
    if (target->hull.count == 1 || target->whirl == 0)
        return own + target->whirl * target->extent - p2_wide_dot(acceleration, n);
    double pull = p2_wide_length(acceleration);
    double speed = p2_wide_length(p2_wide_sub(p2_linear(probe->rate), p2_linear(target->rate))) + pull * limit;
    double distance = p2_wide_length(p2_wide_sub(probe->center, target->center)) + probe->extent + speed * limit;
    return own + pull + 2 * target->spin * (speed + probe->spin * probe->extent) + target->whirl * distance;
}

/* For how long the probe stays above `goal` along the normal, which points out of the target. A circle has no faces for
 * the axis to turn with. */
static double safe_time(const moment_t *probe, const moment_t *target, p2_vec2_t normal, float goal, double limit) {
    p2_wide_t n = p2_widened(normal);
    double bend = max_bend(probe, target, n, limit);
    float level = p2_hull_support(&target->hull, normal) + probe->hull.radius + goal;
    for (uint32_t i = 0; i < probe->hull.count; i++) {
        p2_wide_t point = p2_widened(probe->hull.points[i]);
        p2_wide_t under = target->hull.count == 1 ? p2_widened(target->hull.points[0]) : point;
        double rate = p2_wide_dot(p2_wide_sub(velocity_at(probe, point), velocity_at(target, under)), n);
        limit = time_to_close((double)p2_max(p2_dot(probe->hull.points[i], normal) - level, 0), rate, bend, limit);
    }
    return limit;
}

static double relative_speed(const moment_t *a, const moment_t *b, double limit) {
    return p2_wide_length(p2_wide_sub(p2_linear(a->rate), p2_linear(b->rate))) + a->spin * a->extent +
           b->spin * b->extent + p2_wide_length(p2_wide_sub(p2_linear(a->curve), p2_linear(b->curve))) * limit;
}

p2_toi_t p2_time_of_impact(const p2_sweep_t *a, const p2_sweep_t *b, const p2_toi_query_t *query) {
    moment_t first, second;
    begin_moments(a, query, &first), begin_moments(b, query, &second);
    float goal = -P2_HUGE, slop = query->slop;
    double time = query->from;
    for (int advance = 0; advance < MAX_ADVANCES; advance++) {
        set_moment(a, time, &first), set_moment(b, time, &second);
        p2_separation_t now = p2_separation(&first.hull, &second.hull);
        goal =
            p2_max(goal, query->on_touch && now.distance > 2 * slop ? 0 : p2_min(now.distance, -query->depth) - slop);
        double left = query->to - time, safe;
        if (now.distance > goal + slop / 2) {
            safe = safe_time(&first, &second, now.normal, goal, left);
            if (safe < left && first.whirl + second.whirl > 0)
                safe = p2_max_d(safe, safe_time(&second, &first, p2_neg(now.normal), goal, left));
            /* Where corners just meet, rounding gives the normal, and no room along it. Any motion this small is safe.
             */
            safe = p2_max_d(safe, (double)slop / 2 / p2_max_d(relative_speed(&first, &second, left), 1e-30));
        } else if (!query->collide || query->collide(query->context, time)) return (p2_toi_t){time, true};
        else safe = (double)query->stride / p2_max_d(relative_speed(&first, &second, left), 1e-30);
        if (!(safe < left)) return (p2_toi_t){query->to, false};
        time += safe;
    }
    return (p2_toi_t){time, false};
}
