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

double p2_inertia_ratio(const p2_scene_t *scene, uint32_t body, uint32_t carrier) {
    const p2_body_details_t *details = &scene->bodies->details.at[body];
    const p2_body_t *record = p2_body_at(scene, carrier);
    p2_wide_t r = p2_wide_sub(p2_center_of(scene, body), p2_center_of(scene, carrier));
    double mass = (double)details->mass;
    return mass * (double)p2_max(record->inverse_mass.x, record->inverse_mass.y) +
           (mass * p2_wide_dot(r, r) + (double)details->inertia) * (double)record->inverse_inertia;
}

static bool is_in_field_of(const p2_visitor_t *visitor, uint32_t body) {
    const p2_visit_t *visit = visitor->visits;
    while (visit && visit->carrier != body) visit = visit->next;
    return visit;
}

/* Of two bodies in each other's fields, as two planets are, each field is the other's reaction. */
void p2_add_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t body,
                      const p2_visitor_t *visitor) {
    for (const p2_visit_t *visit = visitor->visits; visit; visit = visit->next) {
        uint32_t index =
            visit->carrier != P2_NONE ? p2_awake_index(settings->fields->awake.map, visit->carrier) : P2_NONE;
        if (!p2_is_dynamic_index(index) || is_in_field_of(&settings->fields->visitors[index], body)) continue;
        const p2_body_t *carrier = p2_body_at(scene, visit->carrier);
        p2_field_force_t force = p2_field_force(scene, settings, body, visitor, visit);
        p2_wide_t r = p2_wide_sub(p2_center_of(scene, body), p2_center_of(scene, visit->carrier));
        r = p2_wide_mul_add(r, p2_widened(p2_sub(p2_body_at(scene, body)->velocity, carrier->velocity)), force.time);
        double ratio = p2_inertia_ratio(scene, body, visit->carrier);
        p2_visitor_t *to = &settings->fields->visitors[index];
        to->reaction = p2_spatial_mul_add(to->reaction, reaction_to(force.steady, r, carrier, settings), 1);
        to->drag_reaction = p2_spatial_mul_add(to->drag_reaction, reaction_to(force.drag, r, carrier, settings), 1);
        to->reaction_rate += p2_bounded(force.drag_rate * ratio, 1, P2_MAX_DIRECTION), to->carries = true;
    }
}

/* The reaction is held for a step. Where the drag of many visitors would take the carrier past their velocity, it is
 * cut. */
void p2_finish_reaction(const p2_solver_settings_t *settings, p2_visitor_t *visitor) {
    if (!visitor->carries) return;
    if (!visitor->visits && visitor->clearance == 0) visitor->gravity = settings->gravity;
    visitor->reaction = p2_spatial_mul_add(visitor->reaction, visitor->drag_reaction,
                                           1 / p2_max(visitor->reaction_rate * settings->dt, 1));
    visitor->acceleration = p2_spatial_mul_add(visitor->acceleration, visitor->reaction, 1);
}
