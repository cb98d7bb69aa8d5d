/* What fields do to a body at one moment of the step.
 *
 * Where they change little along its path, the acceleration at the middle of the path serves for all sub-steps. That is
 * the leapfrog method, which is symplectic, so an orbit neither gains nor loses energy. At a field's edge, under drag
 * and close to the centre of a pull, each sub-step has its own. */
#include "field/fields.h"

/* Leapfrog is out by about the square of the share of the distance to the centre that a step covers. This keeps that
 * under 0.5%. */
#define MAX_SHARE_OF_DISTANCE 0.07
/* Radians of an orbit in a sub-step, t. Under the inverse square, a pass through the centre errs by about exp(-1.8 / t)
 * of its kinetic energy there. At 1/8 that is a float's rounding. */
#define MAX_ORBIT_TURN 0.125

typedef struct {
    const p2_solver_settings_t *settings;
    const p2_body_t *body;
    p2_triple_t pose, velocity; /* the pose is measured from the start of the step */
    double time, per_h;
    double seconds; /* for which the solver will apply the forces, or 0 */
} moment_t;

typedef struct {
    p2_wide_t gravity;   /* the fields' own */
    double replaced;     /* the share of the world's gravity that they replace */
    p2_area_t displaced; /* areas times the fluids' densities */
    p2_triple_t drag;    /* an acceleration */
    double drag_rate;
    double share;   /* of the body that is in the last field */
    double nearest; /* the distance to the centre of a pull */
    bool in_moving_field;
} sum_t;

/* From products and square roots alone, since libm's pow differs between platforms. It takes the exponent's bits in
 * turn. */
static double power(double base, float exponent) {
    double result = 1;
    if (exponent < 0) base = 1 / base;
    uint32_t bits = (uint32_t)(fabsf(exponent) * 0x1p24f);
    for (uint32_t whole = bits >> 24; whole > 0; whole--) result *= base;
    for (; bits & 0xFFFFFF; bits <<= 1) {
        base = sqrt(base);
        if (bits & 0x800000) result *= base;
    }
    return result;
}

static void unpack(p2_hull_t *hull, const p2_packed_hull_t *from) {
    hull->count = from->count, hull->radius = from->radius;
    memcpy(hull->points, from->points, from->count * sizeof *from->points);
}

/* Measured from the body's centre of mass. The sensor's motion is taken off the body's. */
static p2_area_t area_inside(const p2_visit_t *visit, const moment_t *now, p2_wide_t turn) {
    p2_area_t sum = {visit->inside.area, p2_wide_rotate(turn, visit->inside.moment)};
    p2_wide_t shift = p2_wide_mul_add(p2_linear(now->pose), p2_widened(p2_sensor_velocity(visit)), -now->time);
    for (const p2_straddler_t *straddler = visit->straddlers; straddler; straddler = straddler->next) {
        p2_hull_t hull, zone;
        unpack(&hull, &straddler->hull), unpack(&zone, &straddler->zone);
        p2_hull_place(&hull, &hull, (p2_frame_t){{0, 0}, {(float)turn.x, (float)turn.y}});
        p2_hull_place(&zone, &zone, (p2_frame_t){p2_neg(p2_narrowed(shift)), {1, 0}});
        sum = p2_area_sum(sum, p2_submerged_area(&hull, &zone));
    }
    return sum;
}

/* The pull is omega^2 times the distance, for the omega of an orbit there. Toward the centre, omega levels off smoothly
 * at what sub-steps can follow. */
P2_INLINE void add_gravity(const p2_visit_t *visit, const moment_t *now, double share, sum_t *sum) {
    const p2_field_def_t *def = visit->def;
    sum->gravity =
        p2_wide_mul_add(sum->gravity, p2_widened(p2_rotate(visit->frame.rotation, def->acceleration)), share);
    if (def->flags & P2_FIELD_REPLACES_GRAVITY) sum->replaced += share;
    if (def->pull == 0) return;
    p2_wide_t to_center = p2_wide_sub(
        p2_wide_mul_add(p2_widened(visit->frame.offset), p2_widened(visit->velocity), now->time), p2_linear(now->pose));
    double r = p2_max_d(p2_wide_length(to_center), P2_MIN_EXTENT * (double)now->settings->units.metre), per_r = 1 / r;
    double square = (double)def->pull * power((double)def->pull_radius * per_r, def->falloff) * per_r;
    double time = (double)(now->settings->usual_dt / (float)now->settings->substeps) / MAX_ORBIT_TURN,
           excess = square * time * time;
    if (fabs(excess) > 1e-4) square /= sqrt(1 + excess * excess); /* below that, a float would not show it */
    sum->gravity = p2_wide_mul_add(sum->gravity, to_center, share * square);
    sum->nearest = p2_min_d(sum->nearest, r);
}

/* Drag acts at the middle of what is inside, which is `lever` from that of the whole: so a current turns a wheel that
 * dips in it. With k = m / I the rates make the matrix c share (1, lever; k lever, max(1, k lever^2)), which only takes
 * energy away. The lever is shortened where a rate would pass c. */
static void add_drag(const p2_visit_t *visit, const moment_t *now, double share, p2_wide_t lever, sum_t *sum) {
    const p2_body_t *body = now->body;
    double inverse_mass = (double)p2_max(body->inverse_mass.x, body->inverse_mass.y);
    double k = inverse_mass > 0 ? (double)body->inverse_inertia / inverse_mass
                                : 1 / (double)(body->max_extent * body->max_extent);
    double leverage = k * p2_wide_dot(lever, lever), rate = (double)visit->def->drag * share;
    if (share * leverage > 1) lever = p2_wide_scale(lever, 1 / sqrt(share * leverage)), leverage = 1 / share;
    p2_vec2_t flow = p2_add(p2_sensor_velocity(visit), p2_rotate(visit->frame.rotation, visit->def->flow));
    p2_wide_t slip = p2_wide_sub(p2_widened(flow), p2_linear(now->velocity));
    double spin = (double)visit->spin - now->velocity.angle;
    p2_wide_t linear = p2_wide_mul_add(slip, p2_wide_perp(lever), spin);
    p2_triple_t drag = {linear.x, linear.y, k * p2_wide_cross(lever, slip) + p2_max_d(leverage, 1) * spin};
    sum->drag = p2_triple_mul_add(sum->drag, drag, rate);
    sum->drag_rate += rate;
}

static void add_visit(const p2_visit_t *visit, const moment_t *now, sum_t *sum) {
    double share = 1;
    p2_wide_t lever = {0, 0};
    if (!visit->is_deep) {
        p2_wide_t turn = p2_wide_rotation(now->pose.angle - (double)visit->spin * now->time);
        p2_area_t inside = area_inside(visit, now, turn);
        if (!(inside.area > 0 && visit->whole.area > 0)) return;
        double density = (double)visit->def->fluid_density;
        sum->displaced =
            p2_area_sum(sum->displaced, (p2_area_t){inside.area * density, p2_wide_scale(inside.moment, density)});
        share = p2_min_d(inside.area / visit->whole.area, 1);
        lever = p2_wide_mul_add(p2_wide_scale(inside.moment, 1 / inside.area),
                                p2_wide_rotate(turn, visit->whole.moment), -1 / visit->whole.area);
    }
    add_gravity(visit, now, share, sum);
    if (visit->def->drag > 0) add_drag(visit, now, share, lever, sum);
    sum->share = share, sum->in_moving_field |= visit->is_moving;
}

/* Leaves in `sum` the whole gravity, and the rate of drag that it used: one of over 1 / h would overshoot the flow. */
static p2_spatial_t acceleration_at(const p2_visitor_t *visitor, const moment_t *now, sum_t *sum) {
    const p2_body_t *body = now->body;
    *sum = (sum_t){p2_widened(visitor->steady_gravity), (double)visitor->steady_replaced, .nearest = (double)P2_HUGE};
    for (p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        p2_wide_t expected = p2_wide_add(sum->gravity, p2_widened(visit->gravity));
        add_visit(visit, now, sum);
        if (visit->carrier != P2_NONE)
            visit->missed = p2_as_gravity(
                p2_wide_mul_add(p2_widened(visit->missed), p2_wide_sub(sum->gravity, expected), now->seconds));
    }
    p2_wide_t world = p2_widened(now->settings->gravity);
    p2_wide_t added = p2_wide_mul_add(sum->gravity, world, -p2_min_d(sum->replaced, 1));
    sum->gravity = p2_wide_add(world, added);
    double scale = (double)body->gravity_scale, limit = (double)now->settings->max_speed * now->per_h;
    p2_wide_t up = p2_wide_scale(sum->gravity, -scale);
    p2_triple_t a = {scale * added.x + up.x * sum->displaced.area * (double)body->inverse_mass.x,
                     scale * added.y + up.y * sum->displaced.area * (double)body->inverse_mass.y,
                     p2_wide_cross(sum->displaced.moment, up) * (double)body->inverse_inertia};
    double easing = sum->drag_rate > now->per_h ? now->per_h / sum->drag_rate : 1;
    a = p2_triple_mul_add(p2_triple_mul_add(a, sum->drag, easing), p2_spatial_widened(visitor->reaction), 1);
    sum->drag_rate *= easing;
    return (p2_spatial_t){{p2_bounded(a.x, body->inverse_mass.x, limit), p2_bounded(a.y, body->inverse_mass.y, limit)},
                          p2_bounded(a.angle, body->inverse_inertia, P2_MAX_SPIN * now->per_h)};
}

/* Euler's sub-steps feel forces at their starts, so the middle comes half a sub-step sooner. */
P2_INLINE moment_t middle_of_step(const p2_solver_settings_t *settings, const p2_body_t *body) {
    double time =
        (double)(settings->verlet ? settings->dt : settings->dt - settings->dt / (float)settings->substeps) / 2;
    p2_triple_t velocity = p2_spatial_widened((p2_spatial_t){body->velocity, body->angular_velocity});
    return (moment_t){settings, body, {velocity.x * time, velocity.y * time, velocity.angle * time},
                      velocity, time, (double)((float)settings->substeps / settings->dt),
                      0};
}

P2_INLINE bool nears_center(const moment_t *now, p2_wide_t acceleration, double distance) {
    double dt = (double)now->settings->dt, reach = MAX_SHARE_OF_DISTANCE * distance;
    p2_wide_t velocity = p2_linear(now->velocity);
    return (p2_wide_dot(velocity, velocity) + p2_wide_dot(acceleration, acceleration) * dt * dt) * dt * dt >
           reach * reach;
}

bool p2_add_steady_gravity(const p2_solver_settings_t *settings, const p2_body_t *body, const p2_visit_t *field,
                           p2_visitor_t *visitor) {
    moment_t middle = middle_of_step(settings, body);
    sum_t sum = {.nearest = (double)P2_HUGE};
    add_gravity(field, &middle, 1, &sum);
    if (nears_center(&middle, p2_wide_scale(sum.gravity, (double)body->gravity_scale), sum.nearest)) return false;
    visitor->steady_gravity = p2_as_gravity(p2_wide_add(p2_widened(visitor->steady_gravity), sum.gravity));
    visitor->steady_replaced += (float)sum.replaced, visitor->in_moving_field |= field->is_moving;
    return true;
}

/* What acceleration_at() comes to with no visits. */
static void predict_steady(const p2_solver_settings_t *settings, const p2_body_t *body, p2_visitor_t *visitor) {
    p2_vec2_t added =
        visitor->steady_replaced > 0 ? p2_sub(visitor->steady_gravity, settings->gravity) : visitor->steady_gravity;
    double scale = (double)body->gravity_scale,
           limit = (double)(settings->max_speed * (float)settings->substeps / settings->dt);
    visitor->gravity = p2_add(settings->gravity, added);
    visitor->acceleration.linear = p2_vec2(p2_bounded(scale * (double)added.x, body->inverse_mass.x, limit),
                                           p2_bounded(scale * (double)added.y, body->inverse_mass.y, limit));
}

void p2_predict_fields(const p2_solver_settings_t *settings, const p2_body_t *body, p2_visitor_t *visitor) {
    if (!visitor->visits) {
        predict_steady(settings, body, visitor);
        return;
    }
    moment_t middle = middle_of_step(settings, body);
    sum_t sum;
    visitor->acceleration = acceleration_at(visitor, &middle, &sum);
    visitor->gravity = p2_as_gravity(sum.gravity);
    visitor->drag = (float)sum.drag_rate, visitor->in_moving_field |= sum.in_moving_field;
    visitor->varies = sum.drag_rate > 0 || nears_center(&middle, p2_widened(visitor->acceleration.linear), sum.nearest);
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next)
        visitor->varies |= visit->straddlers && !visit->is_deep;
}

p2_field_force_t p2_field_force(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t body,
                                const p2_visitor_t *visitor, const p2_visit_t *visit) {
    const p2_body_details_t *details = &scene->bodies->details.at[body];
    const moment_t middle = middle_of_step(settings, p2_body_at(scene, body)), *now = &middle;
    sum_t sum = {.nearest = (double)P2_HUGE};
    add_visit(visit, now, &sum);
    double scale = (double)now->body->gravity_scale, mass = (double)details->mass;
    p2_wide_t up = p2_wide_scale(p2_widened(visitor->gravity), -scale);
    p2_wide_t lift = p2_wide_scale(up, sum.displaced.area);
    /* Over a step, drag at the rate c gives (1 - exp(-c dt)) / (c dt) of what it would at the first velocity. */
    double x = (double)visitor->drag * now->time, easing = 1 / (1 + x * (1 + x / 3));
    if (sum.drag_rate > now->per_h) easing *= now->per_h / sum.drag_rate;
    p2_triple_t masses = {mass * easing, mass * easing, (double)details->inertia * easing};
    return (p2_field_force_t){sum.gravity,
                              {lift.x, lift.y, p2_wide_cross(sum.displaced.moment, up)},
                              p2_triple_times(masses, sum.drag),
                              sum.drag_rate * easing,
                              sum.share,
                              now->time};
}

/* Null unless the solver body is in a field, and takes part in the solve: one whose forces overflow does not. */
static p2_visitor_t *visitor_at(const p2_integration_t *job, uint32_t index) {
    if (job->solver_bodies->inverse_mass[index].inverse_thickness == 0) return NULL;
    return p2_visitor_of(job->settings, job->solver_bodies->body[index]);
}

/* Replaces the acceleration that the solver body has from fields. */
P2_INLINE void set_acceleration(const p2_integration_t *job, uint32_t index, p2_visitor_t *visitor, p2_spatial_t to) {
    p2_spatial_t *change = &job->solver_bodies->delta_velocity[index].value;
    p2_spatial_t added = p2_spatial_mul_add(to, visitor->applied, -1);
    added.angular /= 1 + visitor->lent.inertia;
    *change = p2_spatial_mul_add(*change, added, job->pass->h / (1 + visitor->lent.mass));
    visitor->applied = to;
}

void p2_load_fields(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_integration_t *job = context;
    const p2_solver_bodies_t *bodies = job->solver_bodies;
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        p2_visitor_t *visitor = visitor_at(job, i);
        if (!visitor) continue;
        p2_spatial_t acceleration = visitor->acceleration;
        if (visitor->varies) {
            const p2_body_t *body = &job->bodies[bodies->body[i]];
            moment_t start = {job->settings, body,
                              .velocity = p2_spatial_widened((p2_spatial_t){body->velocity, body->angular_velocity}),
                              .per_h = (double)job->pass->per_h, (double)(job->pass->h * job->pass->weight)};
            acceleration = acceleration_at(visitor, &start, &(sum_t){0});
        }
        set_acceleration(job, i, visitor, acceleration);
        bodies->velocity[i].value = bodies->free_velocity[i].value = p2_spatial_mul_add(
            bodies->free_velocity[i].value, acceleration, job->pass->h * job->pass->weight / (1 + visitor->lent.mass));
    }
}

void p2_update_fields(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_integration_t *job = context;
    const p2_solver_bodies_t *bodies = job->solver_bodies;
    double h = (double)job->pass->h;
    (void)worker;
    if (!job->settings->fields->any_varies || job->pass->weight == 0) return;
    for (uint32_t i = begin; i < end; i++) {
        p2_visitor_t *visitor = visitor_at(job, i);
        if (!visitor || !visitor->varies) continue;
        p2_triple_t velocity = p2_spatial_widened(bodies->velocity[i].value);
        moment_t next = {job->settings,
                         &job->bodies[bodies->body[i]],
                         p2_triple_mul_add(p2_spatial_widened(bodies->delta_pose[i].value), velocity, h),
                         velocity,
                         (double)job->pass->time,
                         (double)job->pass->per_h,
                         h * (double)job->pass->weight};
        set_acceleration(job, i, visitor, acceleration_at(visitor, &next, &(sum_t){0}));
    }
}
