#include "solver/mass_scaling.h"

#include "field/fields.h"

/* Seconds in which a scale may grow by a factor of e. That lifts a sag s at s / T, which rings by 1 / (omega T) of s,
 * with omega^2 = g / s. At 1 the load would hop, and be lifted again for ever; this gives a third for a metre's sag. */
#define GROWTH_TIME 1.0f
/* A scale that followed a swaying load would lift each side in turn, and pump energy in. So it falls only to this many
 * times what the load needs. The figure is found by trial: with 4, a tower that is close to buckling sways itself over.
 */
#define HYSTERESIS 16.0f
/* A body grows only while it needs this share more mass, so that a steady load leaves it quite alone. It is kept
 * half as far below its heaviest neighbour, so that no two hold each other's scales up. Any small share would do. */
#define DEAD_BAND 0.1f

/* Metres a second. Lent mass would carry momentum, so a body that moves gives it back: the error is then at most this
 * times what was lent. Growth waits for half of it, and so the lift that growth gives cannot undo it. That half is well
 * over the speed at which a pile would sleep before it had stiffened; the figure itself is a round one. */
#define MAX_SPEED 0.25f

/* Of a solver body, as multiples of its present mass. */
typedef struct {
    float need;     /* for the most demanding contact, as far as the other side has as much */
    float for_load; /* for the greatest force */
    float neighbor; /* the heaviest that is dynamic */
    bool is_scaled, moves, may_grow;
} demand_t;

static p2_spatial_t scaled(p2_spatial_t s, float linear, float angular) {
    return (p2_spatial_t){p2_scale(s.linear, linear), s.angular * angular};
}

/* The forces stay as they are, so the accelerations and the rates of damping fall with the inverse masses. */
void p2_scale_solver_body(const p2_solver_context_t *context, uint32_t place, float linear, float angular) {
    const p2_solver_bodies_t *bodies = &context->solver_bodies;
    p2_spatial_t *change = &bodies->delta_velocity[place].value, *free = &bodies->free_velocity[place].value;
    *free = p2_spatial_mul_add(*free, scaled(*change, linear - 1, angular - 1), context->pass.weight);
    bodies->velocity[place].value = *free, *change = scaled(*change, linear, angular);
    bodies->inverse_mass[place].value = scaled(bodies->inverse_mass[place].value, linear, angular);
    if (bodies->damping) bodies->damping[place].value = scaled(bodies->damping[place].value, linear, angular);
}

/* A knot's inertia is found anew in each step. */
p2_lent_t p2_scale_masses(const p2_mass_scaling_t *scaling) {
    p2_lent_t most = {0, 0};
    for (uint32_t place = 0; place < scaling->count; place++) {
        uint32_t body = scaling->context->solver_bodies.body[place], *state = &scaling->bodies->all.at[body].state;
        if (!(*state & P2_HAS_LENT_MASS)) continue;
        p2_lent_t *lent = &scaling->bodies->details.at[body].lent;
        most = (p2_lent_t){p2_max(lent->mass, most.mass), p2_max(lent->inertia, most.inertia)};
        lent->inertia = 0;
        if (lent->mass == 0) *state &= ~(uint32_t)P2_HAS_LENT_MASS;
        if (lent->mass == 0 || p2_is_in_patch(scaling, place)) continue;
        p2_scale_solver_body(scaling->context, place, 1 / (1 + lent->mass), 1 / (1 + lent->mass));
        p2_visitor_t *visitor = p2_visitor_of(scaling->context->settings, body);
        if (visitor) visitor->lent = *lent;
    }
    return most;
}

static void add_demand(demand_t *demand, float inverse_mass, float needed_mass, float other_inverse_mass,
                       bool is_under_way) {
    float for_load = needed_mass * inverse_mass, neighbor = inverse_mass / other_inverse_mass;
    if (is_under_way || neighbor > P2_UNLIKE_MASSES) demand->need = p2_max(demand->need, p2_min(for_load, neighbor));
    demand->for_load = p2_max(demand->for_load, for_load), demand->neighbor = p2_max(demand->neighbor, neighbor);
}

/* As a share of MAX_SPEED. A body moves only if both its travel and its velocity say so: one that is squashed is
 * shifted by position correction with no velocity, and one that rings has a velocity but goes nowhere. */
static float pace_of(const p2_solver_context_t *context, uint32_t place) {
    float speed = p2_min(p2_norm(context->solver_bodies.delta_pose[place].value.linear) / context->settings->dt,
                         p2_norm(context->solver_bodies.velocity[place].value.linear));
    return speed / (MAX_SPEED * context->settings->units.metre);
}

/* To sag by P2_MAX_SAG. Overlap that the load does not explain counts too, since position correction lifts a heavy
 * body off a light one only in the ratio of their masses. */
static float mass_needed_by(const p2_solver_settings_t *settings, const p2_contact_manifold_t *m, float inverse_mass) {
    float force = m->force + m->second_force, depth = -p2_min_separation(m) - settings->allowed_penetration;
    return p2_max(force * p2_mass_per_force(settings), depth / (P2_MAX_SAG * settings->units.metre * inverse_mass));
}

static void find_demands(const p2_mass_scaling_t *scaling, const p2_batches_t *contacts, demand_t *demands) {
    const p2_inverse_mass_t *inverse = scaling->context->solver_bodies.inverse_mass;
    float max_travel = MAX_SPEED * scaling->context->settings->units.metre * scaling->context->settings->dt;
    for (uint32_t place = 0; place < scaling->count; place++) {
        uint32_t body = scaling->context->solver_bodies.body[place];
        /* The last step's travel has the backstop's part too, which undoes the rest for a chip that is squashed flat.
         */
        float pace = pace_of(scaling->context, place),
              last_pace = p2_norm(scaling->bodies->all.at[body].delta_position) / max_travel;
        demands[place] = (demand_t){.is_scaled = (scaling->bodies->all.at[body].state & P2_HAS_LENT_MASS) &&
                                                 scaling->bodies->details.at[body].lent.mass > 0,
                                    .moves = pace > 1,
                                    .may_grow = p2_min(pace, last_pace) < 0.5f};
    }
    for (const p2_constraint_t *c = contacts->constraints; c < contacts->constraints + contacts->count; c++) {
        bool has_a = c->body_a < scaling->count, has_b = c->body_b < scaling->count;
        if ((!has_a || demands[c->body_a].moves) && (!has_b || demands[c->body_b].moves)) continue;
        const p2_contact_manifold_t *m = &scaling->context->manifolds[c->index];
        float a = p2_max(inverse[c->body_a].value.linear.x, inverse[c->body_a].value.linear.y),
              b = p2_max(inverse[c->body_b].value.linear.x, inverse[c->body_b].value.linear.y);
        if (a == 0 || b == 0) continue;
        float needed_mass = mass_needed_by(scaling->context->settings, m, p2_max(a, b));
        bool is_under_way = (has_a && demands[c->body_a].is_scaled) || (has_b && demands[c->body_b].is_scaled);
        if (has_a) add_demand(&demands[c->body_a], a, needed_mass, b, is_under_way);
        if (has_b) add_demand(&demands[c->body_b], b, needed_mass, a, is_under_way);
    }
}

static float change_for(demand_t demand, float dt) {
    if (demand.moves) return 0;
    if (demand.need > 1 + DEAD_BAND && demand.may_grow) return 1 + p2_min(dt / GROWTH_TIME, DEAD_BAND / 2);
    return p2_min(p2_min(HYSTERESIS * demand.for_load, demand.neighbor / (1 + DEAD_BAND / 2)), 1);
}

void p2_update_mass_scales(const p2_mass_scaling_t *scaling, const p2_batches_t *contacts) {
    const p2_solver_context_t *context = scaling->context;
    _Static_assert(sizeof(demand_t) == sizeof(p2_crowding_t), "position correction has done with that array");
    demand_t *demands = (demand_t *)(void *)context->solver_bodies.crowding;
    find_demands(scaling, contacts, demands);
    for (uint32_t place = 0; place < scaling->count; place++) {
        uint32_t index = context->solver_bodies.body[place];
        p2_body_t *body = &scaling->bodies->all.at[index];
        float change = p2_is_in_patch(scaling, place) ? 0 : change_for(demands[place], context->settings->dt);
        if (change == 1 || (change < 1 && !(body->state & P2_HAS_LENT_MASS))) continue;
        p2_lent_t *lent = &scaling->bodies->details.at[index].lent;
        lent->mass = p2_clamp((1 + lent->mass) * change - 1, 0, P2_MAX_LENT_MASS);
        body->state =
            (body->state & ~(uint32_t)P2_HAS_LENT_MASS) | p2_flag_if(lent->mass + lent->inertia > 0, P2_HAS_LENT_MASS);
    }
}
