/* Newton's third law, for a field on a dynamic body. The carrier gets the opposite of what its visitors feel in the
 * middle of the step. */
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

static void add_reaction(const p2_scene_t *scene, const p2_solver_settings_t *settings, const p2_visit_t *visit,
                         float share, reaction_t *sum) {
    const p2_body_t *carrier = p2_body_at(scene, visit->carrier);
    const p2_body_details_t *details = &scene->bodies->details.at[visit->body];
    p2_field_force_t force = p2_field_force(scene, settings, visit->body, visit->visitor, visit);
    p2_wide_t r = p2_wide_sub(p2_center_of(scene, visit->body), p2_center_of(scene, visit->carrier));
    r = p2_wide_mul_add(r, p2_widened(p2_sub(p2_body_at(scene, visit->body)->velocity, carrier->velocity)), force.time);
    sum->steady = p2_spatial_mul_add(sum->steady, reaction_to(force.steady, r, carrier, settings), share);
    sum->drag = p2_spatial_mul_add(sum->drag, reaction_to(force.drag, r, carrier, settings), share);
    double rate = force.drag_rate * (double)share, mass = (double)details->mass,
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

void p2_list_with_carriers(const p2_fields_t *fields, uint32_t body, const p2_visitor_t *visitor) {
    for (p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        uint32_t index = visit->carrier != P2_NONE ? p2_awake_index(fields->awake.map, visit->carrier) : P2_NONE;
        if (!p2_is_dynamic_index(index)) continue;
        visit->body = body, visit->visitor = visitor, visit->next_of_carrier = fields->visitors[index].hosted;
        fields->visitors[index].hosted = visit;
    }
}

/* Of two bodies in each other's fields, as two planets are, each field is the other's reaction. So a visitor counts
 * only by the share of the carrier that is outside its fields. */
void p2_add_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t carrier,
                      p2_visitor_t *visitor, float *shares) {
    if (!visitor->hosted) return;
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        if (visit->carrier == P2_NONE) continue;
        double inside = visit->is_deep ? 1 : p2_field_force(scene, settings, carrier, visitor, visit).share;
        shares[visit->carrier] = p2_max(shares[visit->carrier], (float)inside);
    }
    reaction_t sum = {0};
    for (const p2_visit_t *visit = visitor->hosted; visit; visit = visit->next_of_carrier)
        if (shares[visit->body] < 1)
            add_reaction(scene, settings, visit, 1 - shares[visit->body], &sum), visitor->carries = true;
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next)
        if (visit->carrier != P2_NONE) shares[visit->carrier] = 0;
    if (!visitor->carries) return;
    if (!visitor->visits && visitor->clearance == 0) visitor->gravity = settings->gravity;
    visitor->reaction = total_of(&sum, settings->dt);
    visitor->acceleration = p2_spatial_mul_add(visitor->acceleration, visitor->reaction, 1);
}
