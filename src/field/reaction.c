/* Newton's third law, for a field on a dynamic body. The carrier gets the opposite of what its visitors feel in the
 * middle of the step. */
#include "field/fields.h"

/* The carrier's acceleration by the opposite of a force that acts at `r` from its centre. */
static p2_spatial_t reaction_to(p2_triple_t force, p2_wide_t r, const p2_body_t *carrier,
                                const p2_solver_settings_t *settings) {
    double per_h = (double)((float)settings->substeps / settings->dt);
    double limit = (double)settings->max_speed * per_h, torque = force.angle + p2_wide_cross(r, p2_linear(force));
    return (p2_spatial_t){{p2_bounded(-force.x * (double)carrier->inverse_mass.x, 1, limit),
                           p2_bounded(-force.y * (double)carrier->inverse_mass.y, 1, limit)},
                          p2_bounded(-torque * (double)carrier->inverse_inertia, 1, P2_MAX_SPIN * per_h)};
}

/* How much of the carrier is outside the body's own fields. Of two bodies in each other's fields, as two planets are,
 * each field is the other's reaction. */
static double share_outside(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t carrier,
                            const p2_visitor_t *visitor, uint32_t body) {
    double inside = 0;
    for (const p2_visit_t *visit = visitor->visits; visit && inside < 1; visit = visit->next)
        if (visit->carrier == body)
            inside =
                p2_max_d(inside, visit->is_deep ? 1 : p2_field_force(scene, settings, carrier, visitor, visit).share);
    return 1 - inside;
}

static void add_reaction(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t body,
                         const p2_visitor_t *visitor, const p2_visit_t *visit, p2_visitor_t *to) {
    double share = share_outside(scene, settings, visit->carrier, to, body);
    if (share == 0) return;
    const p2_body_t *carrier = p2_body_at(scene, visit->carrier);
    const p2_body_details_t *details = &scene->bodies->details.at[body];
    p2_field_force_t force = p2_field_force(scene, settings, body, visitor, visit);
    p2_wide_t r = p2_wide_sub(p2_center_of(scene, body), p2_center_of(scene, visit->carrier));
    r = p2_wide_mul_add(r, p2_widened(p2_sub(p2_body_at(scene, body)->velocity, carrier->velocity)), force.time);
    to->reaction = p2_spatial_mul_add(to->reaction, reaction_to(force.steady, r, carrier, settings), (float)share);
    to->drag_reaction =
        p2_spatial_mul_add(to->drag_reaction, reaction_to(force.drag, r, carrier, settings), (float)share);
    double rate = force.drag_rate * share, mass = (double)details->mass,
           inertia = mass * p2_wide_dot(r, r) + (double)details->inertia;
    to->linear_rate +=
        p2_bounded(rate * mass * (double)p2_max(carrier->inverse_mass.x, carrier->inverse_mass.y), 1, P2_MAX_DIRECTION);
    to->angular_rate += p2_bounded(rate * inertia * (double)carrier->inverse_inertia, 1, P2_MAX_DIRECTION);
    to->carries = true;
}

void p2_add_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t body,
                      const p2_visitor_t *visitor) {
    const p2_fields_t *fields = settings->fields;
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        uint32_t index = visit->carrier != P2_NONE ? p2_awake_index(fields->awake.map, visit->carrier) : P2_NONE;
        if (p2_is_dynamic_index(index)) add_reaction(scene, settings, body, visitor, visit, &fields->visitors[index]);
    }
}

/* The reaction is held for a step, which is stable while the two rates times the step add up to under 2. So drag is
 * cut where it would pass 1 along the axes, or a half in turning. */
void p2_finish_reaction(const p2_solver_settings_t *settings, p2_visitor_t *visitor) {
    if (!visitor->carries) return;
    if (!visitor->visits && visitor->clearance == 0) visitor->gravity = settings->gravity;
    p2_spatial_t drag = {p2_scale(visitor->drag_reaction.linear, 1 / p2_max(visitor->linear_rate * settings->dt, 1)),
                         visitor->drag_reaction.angular / p2_max(2 * visitor->angular_rate * settings->dt, 1)};
    visitor->reaction = p2_spatial_mul_add(visitor->reaction, drag, 1);
    visitor->acceleration = p2_spatial_mul_add(visitor->acceleration, visitor->reaction, 1);
}
