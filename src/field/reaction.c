/* Newton's third law, for a field on a dynamic body. The carrier gets the opposite of what its visitors feel in the
 * middle of the step, and afterwards of any gravity that this missed.
 *
 * Of two bodies that pull each other, as planets do, either pull alone with its reaction would be the whole force. So
 * each counts by half: the visitor gives back the rest. That keeps momentum even where the two disagree. */
#include "field/fields.h"

/* The carrier's acceleration by the opposite of a force that acts at `r` from its centre. */
static p2_spatial_t reaction_to(p2_triple_t force, p2_wide_t r, const p2_body_t *carrier,
                                const p2_solver_settings_t *settings) {
    double per_h = (double)((float)settings->substeps / settings->dt);
    double limit = (double)settings->max_speed * per_h, torque = force.angle + p2_wide_cross(r, p2_linear(force));
    return (p2_spatial_t){{p2_float_within(-force.x * (double)carrier->inverse_mass.x, limit),
                           p2_float_within(-force.y * (double)carrier->inverse_mass.y, limit)},
                          p2_float_within(-torque * (double)carrier->inverse_inertia, P2_MAX_SPIN * per_h)};
}

typedef struct {
    p2_spatial_t steady, drag;       /* accelerations */
    float linear_rate, angular_rate; /* per second, at which the drag changes the carrier's velocity and its spin */
} reaction_t;

static p2_triple_t weight_of(const p2_scene_t *scene, uint32_t body, p2_vec2_t gravity, float share) {
    double mass =
        (double)scene->bodies->details.at[body].mass * (double)(p2_body_at(scene, body)->gravity_scale * share);
    return (p2_triple_t){mass * (double)gravity.x, mass * (double)gravity.y, 0};
}

static void add_to_reaction(p2_visitor_t *visitor, p2_spatial_t acceleration) {
    visitor->reaction = p2_spatial_mul_add(visitor->reaction, acceleration, 1);
    visitor->acceleration = p2_spatial_mul_add(visitor->acceleration, acceleration, 1);
}

/* `share` is that of the carrier which is in the visitor's own pull. */
static void add_reaction(const p2_scene_t *scene, const p2_solver_settings_t *settings, p2_visit_t *visit, float share,
                         reaction_t *sum) {
    const p2_body_t *carrier = p2_body_at(scene, visit->carrier), *body = p2_body_at(scene, visit->body);
    const p2_body_details_t *details = &scene->bodies->details.at[visit->body];
    p2_field_force_t force = p2_field_force(scene, settings, visit->body, visit->visitor, visit);
    visit->gravity = p2_as_gravity(force.gravity);
    visit->counted = visit->def->pull != 0 ? 1 / (1 + p2_min(share, (float)force.share)) : 1;
    if (visit->counted < 1)
        add_to_reaction(visit->visitor, reaction_to(weight_of(scene, visit->body, visit->gravity, 1 - visit->counted),
                                                    p2_point(0, 0), body, settings));
    p2_wide_t r = p2_wide_sub(p2_center_of(scene, visit->body), p2_center_of(scene, visit->carrier));
    r = p2_wide_mul_add(r, p2_widened(p2_sub(body->velocity, carrier->velocity)), force.time);
    p2_triple_t steady =
        p2_triple_mul_add(force.buoyancy, weight_of(scene, visit->body, visit->gravity, visit->counted), 1);
    sum->steady = p2_spatial_mul_add(sum->steady, reaction_to(steady, r, carrier, settings), 1);
    sum->drag = p2_spatial_mul_add(sum->drag, reaction_to(force.drag, r, carrier, settings), 1);
    double rate = force.drag_rate, mass = (double)details->mass,
           inertia = mass * p2_wide_dot(r, r) + (double)details->inertia;
    sum->linear_rate += p2_float_within(rate * mass * (double)p2_max(carrier->inverse_mass.x, carrier->inverse_mass.y),
                                        P2_MAX_DIRECTION);
    sum->angular_rate += p2_float_within(rate * inertia * (double)carrier->inverse_inertia, P2_MAX_DIRECTION);
}

/* The reaction is held for a step, which is stable while the two rates times the step add up to under 2. So drag is
 * cut where it would pass 1 along the axes, or a half in turning. */
static p2_spatial_t total_of(const reaction_t *sum, float dt) {
    p2_spatial_t drag = {p2_scale(sum->drag.linear, 1 / p2_max(sum->linear_rate * dt, 1)),
                         sum->drag.angular / p2_max(2 * sum->angular_rate * dt, 1)};
    return p2_spatial_mul_add(sum->steady, drag, 1);
}

void p2_list_with_carriers(const p2_fields_t *fields, uint32_t body, p2_visitor_t *visitor) {
    for (p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        uint32_t index = visit->carrier != P2_NONE ? p2_awake_index(fields->awake.map, visit->carrier) : P2_NONE;
        if (!p2_is_dynamic_index(index)) continue;
        visit->body = body, visit->visitor = visitor, visit->next_of_carrier = fields->visitors[index].hosted;
        fields->visitors[index].hosted = visit;
    }
}

void p2_add_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t carrier,
                      p2_visitor_t *visitor, float *shares) {
    if (!visitor->hosted) return;
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        if (visit->carrier == P2_NONE || visit->def->pull == 0) continue;
        double inside = visit->is_deep ? 1 : p2_field_force(scene, settings, carrier, visitor, visit).share;
        shares[visit->carrier] = p2_max(shares[visit->carrier], (float)inside);
    }
    reaction_t sum = {0};
    for (p2_visit_t *visit = visitor->hosted; visit; visit = visit->next_of_carrier)
        add_reaction(scene, settings, visit, shares[visit->body], &sum);
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next)
        if (visit->carrier != P2_NONE) shares[visit->carrier] = 0;
    if (!visitor->visits && visitor->clearance == 0) visitor->gravity = settings->gravity;
    add_to_reaction(visitor, total_of(&sum, settings->dt));
}

static void recoil(p2_body_t *body, p2_triple_t impulse, p2_wide_t r, const p2_solver_settings_t *settings) {
    p2_spatial_t v = p2_spatial_mul_add((p2_spatial_t){body->velocity, body->angular_velocity},
                                        reaction_to(impulse, r, body, settings), 1);
    p2_body_store_velocity(body,
                           p2_point((double)p2_sanitized((double)v.linear.x), (double)p2_sanitized((double)v.linear.y)),
                           (double)p2_sanitized((double)v.angular), settings->max_speed);
}

void p2_complete_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, p2_bodies_t *bodies) {
    const p2_fields_t *fields = settings->fields;
    for (uint32_t i = 0; fields && fields->any_reacts && fields->any_varies && i < fields->awake.list.count; i++)
        for (const p2_visit_t *visit = fields->visitors[i].hosted; visit; visit = visit->next_of_carrier) {
            if (p2_is_zero(visit->missed)) continue;
            p2_wide_t r = p2_wide_sub(p2_center_of(scene, visit->body), p2_center_of(scene, visit->carrier));
            recoil(&bodies->all.at[visit->carrier], weight_of(scene, visit->body, visit->missed, visit->counted), r,
                   settings);
            recoil(&bodies->all.at[visit->body], weight_of(scene, visit->body, visit->missed, 1 - visit->counted),
                   p2_point(0, 0), settings);
        }
}
