/* Impacts, for the direct solver and for continuous collision. Contacts bounce in turn, each at its own instant, and
 * all together that close at the same one. The whole island answers: its joints, and the contacts that have no
 * restitution. The change that would just stop the contacts is a projection, so 1 + e times that change adds no energy.
 */
#include "solver/direct_island.h"

enum { MAX_BOUNCES = 8 }; /* of one contact in a sub-step; then the contact stops the body */
/* Each round of bounces is a factoring, so a sub-step has as many as come to this many rows, and at least two. The last
 * takes all that are left of its restitution, and the contacts stop any others. */
enum { BOUNCE_WORK = 2048 };
/* Of a dead impact. Each is a solve; with fewer, friction's bounds are left further from Coulomb's law. */
enum { MAX_FRICTION_ROUNDS = 8 };
#define NEAR_BOUND 0.01 /* the share by which a friction's bound may be off that of its final load */
/* Rigid rows yield by one part in P2_JOINT_STIFFNESS, times any leverage. A bounce makes up this much at most. */
#define MAX_SHORTFALL 1.01

/* When, within the sub-step, the point closes fast enough to bounce; or a negative time. */
static double time_of_impact(const p2_direct_t *island, const p2_row_t *row) {
    double closing = -p2_row_speed(row, island->velocity), separation = p2_max_d(row->c.value, 0);
    if (closing <=
        p2_max_d((double)island->context->settings->bounce_threshold, (double)P2_SLOWEST_BOUNCE * island->metre))
        return -1;
    if (!island->moves) return separation <= P2_BOUNCE_TOUCHING * island->touching ? 0 : -1;
    return separation <= P2_BOUNCE_TRAVEL * closing * island->h ? separation / closing : -1;
}

static double first_impact(const p2_direct_t *island, const p2_direct_contact_t *contact) {
    double first = -1;
    for (uint32_t i = 0; contact->restitution > 0 && !contact->is_gone && i < contact->point_count; i++) {
        double time = time_of_impact(island, &island->system.rows[contact->rows.first + i]);
        if (time >= 0 && (first < 0 || time < first)) first = time;
    }
    return first;
}

bool p2_switch_off_bouncing(p2_direct_t *island) {
    bool any = false;
    for (p2_direct_contact_t *contact = island->contacts;
         island->any_elastic && contact < island->contacts + island->contact_count; contact++)
        if (first_impact(island, contact) >= 0) p2_switch_contact(island, contact, true), any = true;
    return any;
}

/* Sets the rows up for a change of velocity. Finite forces, such as motors and springs, do nothing in an instant. */
static void set_up_impact(p2_direct_t *island) {
    p2_system_t *system = &island->system;
    for (uint32_t i = 0; i < system->row_count; i++) {
        p2_row_t *row = &system->rows[i];
        const p2_row_role_t *role = &island->roles[i];
        bool touches =
            p2_max_d(row->c.value, p2_row_speed(row, island->velocity) * island->h) <= island->touching * row->scale;
        bool is_on = !role->is_off && (role->kind == P2_ROW_EQUAL || (role->kind <= P2_ROW_CONTACT && touches));
        row->stiffness = p2_rigid_stiffness(island, row, P2_ROW_EQUAL), row->preload = 0, row->side = 0;
        row->lower = is_on && role->kind == P2_ROW_EQUAL ? -P2_UNBOUNDED : 0, row->upper = is_on ? P2_UNBOUNDED : 0;
    }
    for (const p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++)
        for (uint32_t i = 0; contact->restitution > 0 && i < contact->point_count; i++)
            system->rows[contact->rows.first + i].upper = 0;
    memset(system->damping, 0, island->dynamic_count * sizeof *system->damping);
    memset(system->reference, 0, island->dynamic_count * sizeof *system->reference);
    system->is_factored = false;
}

/* A sub-step's velocity is that at its middle, and the impact needs that at its own time, as forces make it. */
static double speed_at(const p2_direct_t *island, const p2_row_t *row, double time) {
    double gain = p2_triple_dot(row->c.a, island->bodies[row->a].delta_velocity) +
                  p2_triple_dot(row->c.b, island->bodies[row->b].delta_velocity);
    return p2_row_speed(row, island->velocity) + (island->moves ? gain * (time / island->h - 0.5) : 0);
}

/* The multiple f of the change that adds no energy: f sum(impulse speed) + f^2 change . M change / 2 = 0. That is 2 for
 * a projection, and less where joints all but block the contact, so that their own small speeds are levered into it. */
static double neutral_factor(const p2_direct_t *island, double time) {
    double power = 0, square = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        power += row->impulse * (speed_at(island, row, time) - island->roles[i].speed);
    }
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        square += p2_triple_dot(p2_triple_times(island->system.mass[i], island->shift[i]), island->shift[i]);
    return power < 0 && square > 0 ? -2 * power / square : 0;
}

/* Leaves the change of velocity in `shift`. Returns whether the rows' impulses are good too. */
static bool find_impact(p2_direct_t *island) {
    p2_system_t *system = &island->system;
    p2_triple_t *free = system->free;
    system->free = island->zeros;
    memset(island->shift, 0, island->body_count * sizeof *island->shift);
    bool converged = p2_minimize(system, island->shift);
    system->free = free;
    return converged;
}

/* The new velocity will be used for the whole sub-step, so each body is set back by what it would gain before `time`.
 * Returns the share that came before a shape gave way. */
static double apply_impact(p2_direct_t *island, double factor, double time) {
    double neutral = neutral_factor(island, time);
    double max_factor = neutral * p2_max_d(factor / 2, 1); /* a restitution over 1 is meant to add energy */
    factor = factor > 1 ? p2_min_d(factor * p2_clamp_d(neutral / 2, 1, MAX_SHORTFALL), max_factor)
                        : p2_min_d(factor, neutral);
    double share = p2_share_before_break(island, factor);
    factor *= share;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        p2_direct_body_t *body = &island->bodies[i];
        island->velocity[i] = p2_triple_mul_add(island->velocity[i], island->shift[i], factor);
        island->system.free[i] = p2_triple_mul_add(island->system.free[i], island->shift[i], factor);
        body->start_velocity = p2_triple_mul_add(body->start_velocity, island->shift[i], factor);
        body->start_spin += factor * island->shift[i].angle;
        p2_move_body(body, island->shift[i], -factor * time);
    }
    for (uint32_t i = 0; i < island->system.row_count; i++)
        island->roles[i].blow += factor * island->system.rows[i].impulse;
    return share;
}

/* Lets the points push that are within `reach` at this time. Returns whether there are any. */
static bool set_up_closing_points(p2_direct_t *island, p2_direct_contact_t *contact, double time, double reach) {
    bool any = false;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        p2_row_t *row = &island->system.rows[contact->rows.first + i];
        double own = time_of_impact(island, row), speed = speed_at(island, row, time);
        if (own < 0 || -speed * (own - time) > reach) continue;
        row->upper = P2_UNBOUNDED, row->preload = -row->stiffness * speed, any = true;
        contact->max_closing = p2_max_d(contact->max_closing, -speed);
    }
    return any;
}

/* For friction or rolling resistance. Returns whether the new bound would change the row's impulse. */
static bool bound_row(p2_direct_t *island, uint32_t index, double load) {
    p2_row_t *row = &island->system.rows[index];
    double limit = island->roles[index].max_force * load;
    bool slips = row->upper == 0 || row->side;
    bool changed = (slips ? fabs(limit - row->upper) : fabs(row->impulse) - limit) > NEAR_BOUND * limit;
    if (row->upper == 0) row->side = 0;
    row->lower = -limit, row->upper = limit;
    row->preload = row->stiffness * (island->roles[index].speed - p2_row_speed(row, island->velocity));
    return changed;
}

/* By `factor` times each contact's normal impulse. Returns whether that would change any. */
static bool bound_friction(p2_direct_t *island, double factor) {
    bool changed = false;
    for (const p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++) {
        double load = factor * p2_load_on(contact, island->system.rows + contact->rows.first);
        for (uint32_t i = contact->point_count; i < contact->rows.count; i++)
            changed |= bound_row(island, contact->rows.first + i, load);
    }
    return changed;
}

/* Bounces `first`, and all contacts of the same restitution that close at the same instant, so that a flat landing is
 * symmetric. */
static void bounce(p2_direct_t *island, const p2_direct_contact_t *first, double time, bool is_last) {
    double reach = is_last ? P2_UNBOUNDED : island->touching;
    set_up_impact(island);
    for (p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++) {
        contact->bounces += contact->restitution == first->restitution && contact->bounces < MAX_BOUNCES &&
                            !contact->is_gone && set_up_closing_points(island, contact, time, reach);
    }
    if (!find_impact(island)) return;
    double share = apply_impact(island, 1 + first->restitution, time);
    set_up_impact(island);
    if (bound_friction(island, share * (1 + first->restitution)) && find_impact(island)) apply_impact(island, 1, time);
}

void p2_apply_bounces(p2_direct_t *island) {
    p2_direct_contact_t *contacts = island->contacts, *end = contacts + island->contact_count;
    for (p2_direct_contact_t *contact = contacts; contact < end; contact++)
        p2_switch_contact(island, contact, false), contact->bounces = 0;
    uint32_t rounds = island->moves ? 2 + BOUNCE_WORK / island->system.row_count : MAX_BOUNCES * island->contact_count;
    while (island->any_elastic && rounds-- > 0) {
        p2_direct_contact_t *next = NULL;
        double soonest = 0;
        for (p2_direct_contact_t *contact = contacts; contact < end; contact++) {
            double time = contact->bounces < MAX_BOUNCES ? first_impact(island, contact) : -1;
            if (time >= 0 && (!next || time < soonest)) next = contact, soonest = time;
        }
        if (!next) return;
        bounce(island, next, soonest, !rounds);
        if (island->moves) p2_place_rows(island);
    }
}

/* Continuous collision passes only contacts that touch. */
static bool is_closed(const p2_direct_t *island, uint32_t row) {
    const p2_row_t *own = &island->system.rows[row];
    return !island->roles[row].is_off && (own->c.value <= island->touching * own->scale ||
                                          (island->is_instant && island->roles[row].kind == P2_ROW_CONTACT));
}

static double fastest_closing(p2_direct_t *island) {
    double fastest = 0;
    for (p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count; contact++)
        for (uint32_t i = contact->rows.first; i < contact->rows.first + contact->point_count; i++) {
            double closing = is_closed(island, i) ? -p2_row_speed(&island->system.rows[i], island->velocity) : 0;
            contact->max_closing = p2_max_d(contact->max_closing, closing), fastest = p2_max_d(fastest, closing);
        }
    return fastest;
}

/* Coulomb's law ties each friction's bound to its load, so the bounds follow the last solution. Whatever they are, the
 * solution has the least energy that they allow. Returns whether a shape gave way. */
static bool stop_or_break(p2_direct_t *island, double min_speed) {
    set_up_impact(island);
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if ((role->kind != P2_ROW_CONTACT && role->kind != P2_ROW_LIMIT) || !is_closed(island, i)) continue;
        double speed = p2_row_speed(row, island->velocity);
        row->upper = P2_UNBOUNDED, row->preload = -row->stiffness * speed,
        row->side = (int8_t)(speed > min_speed * row->scale ? -1 : 0);
        if (role->kind == P2_ROW_CONTACT)
            row->upper = p2_max_contact_impulse(island, row, (double)island->context->settings->dt);
    }
    for (uint32_t round = 1; find_impact(island); round++)
        if (round == MAX_FRICTION_ROUNDS || !bound_friction(island, 1)) return apply_impact(island, 1, 0) < 1;
    return false;
}

void p2_stop_closing(p2_direct_t *island, double min_speed) {
    while (fastest_closing(island) > min_speed && stop_or_break(island, min_speed)) continue;
}
