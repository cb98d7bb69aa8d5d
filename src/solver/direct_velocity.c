/* The velocities of one sub-step. */
#include "solver/direct_island.h"

/* The share of a row's warm start that is dropped in a second. With less, a redundant frame keeps old stress for
 * longer; with more, rigid rows creep. */
#define MULTIPLIER_DECAY 1.0
#define NEAR_BOUND 0.02           /* the share by which a friction's bound may be off that of its final load */
#define MAX_CURVATURE_BIAS 0.25   /* of the speed across a row; past that a sub-step turns it too far for a series */
#define MIN_FRICTION_STIFFNESS 10 /* over its own mass, so that each settling of a new contact gains a digit */
enum { MAX_SETTLINGS = 4 };       /* solves in a sub-step; the next one starts from the bounds that they leave */
/* Metres a second, times a contact's stiffness: the most that it starts a sub-step from. Under a kinematic press its
 * force would grow without end, and shoot the body out once the press had passed. This is some 250 times the island's
 * weight, and a real load past that only takes more solves. */
#define MAX_STORED_SPEED 0.05

P2_INLINE bool is_rigid(p2_row_kind_t kind) { return kind <= P2_ROW_MOTOR; }

/* A sub-step follows a swing of the stiffness k only while h^2 k is under the mass. The excess is taken implicitly,
 * which damps it (after Andrews, Teichmann and Kry, 2017). */
P2_INLINE double excess(const p2_direct_t *island, double stiffness, double mass) {
    return p2_max_d(island->h * island->time * stiffness - mass, 0);
}

/* A swing that the sub-steps follow may still be too fast for the steps to show: dt^2 k is over the inertia about the
 * body's end. Waves of that kind would run along a taut chain for ever, as jitter, so that excess is damped too, in an
 * island that is otherwise nearly still. In one that is not, they may be the working of a fast machine. */
static double swing_damping(const p2_direct_t *island, uint32_t body, double stiffness) {
    p2_triple_t mass = island->system.mass[body];
    double dt = (double)island->context->settings->usual_dt, reach = (double)island->bodies[body].record->max_extent;
    double unseen = dt * dt * stiffness - (mass.angle + p2_max_d(mass.x, mass.y) * reach * reach);
    return p2_max_d(excess(island, stiffness, mass.angle), p2_travels(island, body) ? 0 : unseen * island->time / dt);
}

/* Geometric stiffness: a body that is pulled by its arms swings about them, and a rod that is pulled swings like a
 * string. Damping is raised to what the rows' impulses call for. Returns whether that doubled any inertia. */
static bool raise_damping(p2_direct_t *island) {
    p2_system_t *system = &island->system;
    p2_triple_t *stiffness = island->shift;
    bool doubled = false;
    for (uint32_t i = 0; i < island->body_count; i++) stiffness[i].angle = 0;
    double per_time = 1 / island->time;
    for (uint32_t i = 0; i < system->row_count; i++) {
        const p2_row_t *row = &system->rows[i];
        if ((row->c.bend_a == 0 && row->c.bend_b == 0) || island->roles[i].kind == P2_ROW_STRAND) continue;
        double force = row->impulse * per_time;
        stiffness[row->a].angle -= force * row->c.bend_a, stiffness[row->b].angle -= force * row->c.bend_b;
    }
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        double inertia = system->mass[i].angle,
               wanted = inertia > 0 && stiffness[i].angle > 0 ? swing_damping(island, i, stiffness[i].angle) : 0;
        if (wanted <= system->damping[i] + (system->is_factored ? system->damping[i] + inertia : 0)) continue;
        system->damping[i] = wanted, doubled = true;
    }
    for (const p2_direct_joint_t *joint = island->joints;
         island->any_strands && joint < island->joints + island->joint_count; joint++) {
        double force = 0;
        for (uint32_t i = joint->rows.first; !joint->is_broken && i < joint->rows.first + joint->rows.count; i++) {
            p2_row_t *row = &system->rows[i];
            if (island->roles[i].kind != P2_ROW_STRAND) {
                force += island->roles[i].along * row->impulse * per_time;
                continue;
            }
            double wanted =
                p2_min_d(excess(island, force * island->roles[i].along, row->mass / 2), P2_MAX_STIFFNESS * row->mass);
            if (wanted > row->stiffness + (system->is_factored ? row->stiffness + row->mass : 0))
                row->stiffness = wanted, doubled = true;
        }
    }
    system->is_factored &= !doubled;
    return doubled;
}

/* Its damper is implicit, and its stiffness symplectic but for the excess. Several may pull on one body, so each has a
 * quarter of the mass. */
static void set_up_spring(const p2_direct_t *island, p2_row_t *row, p2_row_role_t *role) {
    double implicit = island->time * role->damper + excess(island, role->spring, row->mass / 4);
    double scale = implicit > row->stiffness ? row->stiffness / implicit : 1;
    row->stiffness = scale * implicit;
    role->force = -scale * role->spring * row->c.value;
}

/* Over a move of h, C changes by h (J v + h curvature / 2). */
static double curvature_bias_of(const p2_direct_t *island, const p2_row_t *row) {
    double h = island->moves ? island->h : -island->lag;
    if (h == 0 || row->c.curvature == 0) return 0;
    p2_triple_t a = island->velocity[row->a], b = island->velocity[row->b];
    double speed = fabs(b.x - a.x) + fabs(b.y - a.y) + fabs(a.angle) * (fabs(row->c.bend_a) + fabs(row->c.a.angle)) +
                   fabs(b.angle) * (fabs(row->c.bend_b) + fabs(row->c.b.angle));
    return p2_clamp_d(-h / 2 * row->c.curvature, -MAX_CURVATURE_BIAS * speed, MAX_CURVATURE_BIAS * speed);
}

/* A rigid row creeps by the decay of its warm start, which goes as the square of the pass's time. To creep no faster in
 * a stride, a joint is stiffer. A contact, which Newton's method needs soft, decays less. */
static void set_up_row(const p2_direct_t *island, p2_row_t *row, p2_row_role_t *role) {
    double cap = role->max_force * island->time, separation = p2_max_d(row->c.value, 0);
    row->stiffness = p2_rigid_stiffness(island, row, role->kind);
    if (island->square_stride > 1 && !p2_is_of_contact(role->kind))
        row->stiffness = p2_min_d(row->stiffness * island->square_stride, P2_MAX_STIFFNESS * row->mass);
    row->lower = -P2_UNBOUNDED, row->upper = P2_UNBOUNDED;
    role->target = role->speed, role->curvature_bias = curvature_bias_of(island, row);
    switch (role->kind) {
    case P2_ROW_LIMIT:
    case P2_ROW_CONTACT:
        row->lower = 0, role->target = island->moves ? -separation / island->h : 0;
        if (role->kind == P2_ROW_CONTACT) row->upper = p2_max_contact_impulse(island, row, island->time);
        /* A contact that curves away would dip and come back, which a sub-step that is cut short does not wait for. */
        if (island->is_instant && role->kind == P2_ROW_CONTACT)
            role->curvature_bias = p2_max_d(role->curvature_bias, 0);
        if (!island->moves && separation > (double)P2_TOUCHING * island->metre * row->scale) row->upper = 0;
        break;
    case P2_ROW_SPRING: set_up_spring(island, row, role); /* fall through */
    case P2_ROW_MOTOR:
        row->upper = p2_min_d(cap, P2_UNBOUNDED), row->lower = role->only_pushes ? 0 : -row->upper;
        break;

    case P2_ROW_STRAND: row->stiffness = role->force = 0, role->curvature_bias = role->speed, role->target = 0; break;
    default: break;
    }
    if (role->is_off || row->mass == 0) row->lower = row->upper = row->stiffness = role->force = 0;
    double seconds = p2_min_d(island->time, 0.1); /* so that a very long pass keeps most of its warm start */
    if (island->square_stride > 1 && p2_is_of_contact(role->kind)) seconds /= island->square_stride;
    row->impulse = role->force * island->time * (is_rigid(role->kind) ? 1 - MULTIPLIER_DECAY * seconds : 1);
    if (role->kind == P2_ROW_CONTACT)
        row->impulse = p2_min_d(row->impulse, row->stiffness * MAX_STORED_SPEED * island->metre);
}

/* Newton's method takes a round for each kink that it meets, and a stiff row with a low bound is little but a kink. So
 * friction or a motor is only stiff enough to reach its bound at a slip that counts as settled. The warm start takes
 * that away. */
P2_INLINE void soften(const p2_direct_t *island, p2_row_t *row, double bound) {
    row->stiffness =
        p2_min_d(row->stiffness, MIN_FRICTION_STIFFNESS * row->mass + bound / p2_settled_speed(island, row));
}

static void soften_friction(p2_direct_t *island) {
    for (const p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++) {
        p2_row_t *rows = island->system.rows + contact->rows.first;
        const p2_row_role_t *roles = island->roles + contact->rows.first;
        for (uint32_t i = contact->point_count; i < contact->rows.count; i++)
            soften(island, &rows[i], roles[i].max_force * p2_load_on(contact, rows));
    }
}

/* Returns whether the row's impulse is too far from what the new bound would give. What would change its speed by less
 * than counts as settled is left to the next sub-step, which starts from that bound. */
static bool set_bound(const p2_direct_t *island, p2_row_t *row, double bound) {
    double miss = row->side ? fabs(bound - row->upper) : fabs(row->impulse) - bound;
    row->lower = -bound, row->upper = bound;
    return miss > NEAR_BOUND * bound + p2_settled_speed(island, row) * row->mass;
}

/* Coulomb's law ties one row's bounds to another's impulse, and so does a cap on the length of a pull. No cost has that
 * as its gradient, so the bounds follow the last solution. */
static bool update_bounds(p2_direct_t *island) {
    bool changed = false;
    for (const p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count;
         contact++) {
        p2_row_t *rows = island->system.rows + contact->rows.first;
        const p2_row_role_t *roles = island->roles + contact->rows.first;
        for (uint32_t i = contact->point_count; i < contact->rows.count; i++)
            changed |=
                set_bound(island, &rows[i], rows[i].stiffness > 0 ? roles[i].max_force * p2_load_on(contact, rows) : 0);
    }
    for (const p2_direct_joint_t *joint = island->joints;
         island->any_pulls && joint < island->joints + island->joint_count; joint++) {
        if (!joint->pulls || joint->is_broken) continue;
        p2_row_t *rows = island->system.rows + joint->rows.first;
        p2_wide_t pull = {rows[0].preload - rows[0].stiffness * rows[0].speed,
                          rows[1].preload - rows[1].stiffness * rows[1].speed};
        double cap = island->roles[joint->rows.first].max_force * island->time, size = p2_wide_length(pull);
        changed |= set_bound(island, &rows[0], size > cap ? cap * fabs(pull.x) / size : cap);
        changed |= set_bound(island, &rows[1], size > cap ? cap * fabs(pull.y) / size : cap);
    }
    return changed;
}

/* Starts each row from its impulse. `bias_weight` is 1, or 0 for a solution that cannot add energy. */
static void set_preloads(p2_direct_t *island, double bias_weight) {
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        double start =
            is_rigid(role->kind) ? p2_clamp_d(row->impulse, row->lower, row->upper) : role->force * island->time;
        row->preload = start + row->stiffness * (role->target + bias_weight * role->curvature_bias);
    }
}

static bool any_unsettled(const p2_direct_t *island, double bias_weight) {
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if (is_rigid(role->kind) && !row->side &&
            fabs(row->speed - role->target - bias_weight * role->curvature_bias) > p2_settled_speed(island, row))
            return true;
    }
    return false;
}

static bool settle(p2_direct_t *island, double bias_weight) {
    for (uint32_t round = 1;; round++) {
        set_preloads(island, bias_weight);
        if (!p2_minimize(&island->system, island->velocity)) return false;
        if (round == MAX_SETTLINGS) return island->was_rough = true;
        bool changed = update_bounds(island);
        changed |= raise_damping(island);
        if (!changed && !any_unsettled(island, bias_weight)) return true;
    }
}

/* A row that bore a load, or that the last velocities would carry past its target, is likely to bear one. */
static void guess_active_set(p2_direct_t *island) {
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        double guess = row->impulse + row->mass * (role->target + role->curvature_bias - role->start_speed),
               margin = NEAR_BOUND * fabs(row->upper);
        if (role->kind == P2_ROW_LIMIT || role->kind == P2_ROW_CONTACT) row->side = (int8_t)(guess > 0 ? 0 : -1);
        else row->side = (int8_t)(guess <= row->lower + margin ? -1 : guess >= row->upper - margin ? 1 : 0);
    }
}

/* Damping pushes against the world. A free island gets that angular momentum back. Returns the work of that. */
static double restore_spin(p2_direct_t *island) {
    if (!island->is_free) return 0;
    return p2_set_angular_momentum(island, p2_spin_of(island, island->system.free).momentum, P2_UNBOUNDED);
}

/* An impulse times the mean of the speeds before and after it. What a motor, belt or spring is meant to do is left out.
 */
static double constraint_work(p2_direct_t *island) {
    const p2_system_t *system = &island->system;
    double work = 0;
    for (uint32_t i = 0; i < system->row_count; i++) {
        const p2_row_role_t *role = &island->roles[i];
        double impulse = system->rows[i].impulse - (role->kind == P2_ROW_SPRING ? role->force * island->time : 0);
        work += impulse *
                ((role->start_speed + system->rows[i].speed) / 2 - (role->kind == P2_ROW_STRAND ? 0 : role->speed));
    }
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        double spin = island->velocity[i].angle;
        work +=
            system->damping[i] * (system->reference[i] - spin) * (spin + island->bodies[i].start_velocity.angle) / 2;
    }
    return work + restore_spin(island);
}

/* Returns the work. A warm start may release stress that a redundant frame has built up, which a cold one cannot. */
static double settle_as_projection(p2_direct_t *island, bool is_cold) {
    p2_system_t *system = &island->system;
    double spin = 0;
    if (island->is_free) {
        p2_spin_t whole = p2_spin_of(island, system->free);
        spin = whole.momentum / whole.inertia;
    }
    for (uint32_t i = 0; i < island->dynamic_count; i++) system->reference[i] = spin;
    for (uint32_t i = 0; is_cold && i < system->row_count; i++) system->rows[i].impulse = 0;
    return settle(island, 0) ? constraint_work(island) : P2_UNBOUNDED;
}

/* With no solution, the last guess is cut back to no more energy than the bodies had, and keeps their momentum. */
static void salvage_last_iterate(p2_direct_t *island) {
    restore_spin(island);
    p2_triple_t *velocity = island->velocity;
    double along = 0, square = 0;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        p2_triple_t change = p2_triple_mul_add(velocity[i], island->system.free[i], -1),
                    impulse = p2_triple_times(island->system.mass[i], change);
        along += p2_triple_dot(impulse, island->system.free[i]), square += p2_triple_dot(impulse, change);
    }
    double share = square > 0 ? p2_clamp_d(-2 * along / square, 0, 1) : 0;
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        velocity[i] = p2_triple_mul_add(island->system.free[i],
                                        p2_triple_mul_add(velocity[i], island->system.free[i], -1), share);
}

/* The curvature bias and the damping's references give back what a plain projection would lose. They are predictions,
 * and where one fails, as when a chain snaps taut, it would add energy. The solution without them cannot. Energy is
 * convex in velocity, so a blend of the two adds no more than the same blend of their gains. Returns whether there is a
 * solution. */
static bool limit_work(p2_direct_t *island, bool converged, double *energy_budget) {
    p2_system_t *system = &island->system;
    double work = converged ? constraint_work(island) : P2_UNBOUNDED;
    if (work <= *energy_budget) return *energy_budget -= work, true;
    for (uint32_t i = 0; i < island->dynamic_count; i++) island->bodies[i].kept = island->velocity[i];
    for (uint32_t i = 0; i < system->row_count; i++) island->roles[i].kept = system->rows[i].impulse;
    double safe = converged ? settle_as_projection(island, false) : P2_UNBOUNDED;
    if (safe > *energy_budget) safe = settle_as_projection(island, true);
    if (safe == P2_UNBOUNDED) return salvage_last_iterate(island), false;
    double share = safe < *energy_budget && converged ? (*energy_budget - safe) / (work - safe) : 0;
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        island->velocity[i] = p2_triple_mul_add(
            island->velocity[i], p2_triple_mul_add(island->bodies[i].kept, island->velocity[i], -1), share);
    for (uint32_t i = 0; i < system->row_count; i++)
        system->rows[i].impulse += share * (island->roles[i].kept - system->rows[i].impulse);
    *energy_budget = share > 0 ? 0 : p2_max_d(*energy_budget - safe, 0);
    return true;
}

/* Stiffness is scaled to the island's weight, which a stalled motor may far exceed. */
static double find_load_factor(const p2_direct_t *island) {
    double force = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        if (island->roles[i].kind != P2_ROW_MOTOR) continue;
        double lever = p2_is_angular(row) ? sqrt(island->inertia / island->mass) : 1;
        if (fabs(island->roles[i].force) > force * lever && lever > 0) force = fabs(island->roles[i].force) / lever;
    }
    double weight = island->mass * (double)P2_EARTH_GRAVITY * island->metre;
    return force > weight && weight > 0 ? force / weight : 1;
}

void p2_solve_velocities(p2_direct_t *island, double *energy_budget) {
    p2_system_t *system = &island->system;
    system->is_factored = false;
    if (island->any_motors) island->load_factor = find_load_factor(island);
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        island->velocity[i] = island->bodies[i].start_velocity;
        system->reference[i] = island->bodies[i].start_spin, system->damping[i] = 0;
    }
    for (uint32_t i = 0; i < system->row_count; i++) {
        p2_row_t *row = &system->rows[i];
        row->speed = island->roles[i].start_speed = p2_row_speed(row, island->velocity);
        set_up_row(island, row, &island->roles[i]);
        if (island->roles[i].kind == P2_ROW_MOTOR) soften(island, row, row->upper);
    }
    soften_friction(island);
    raise_damping(island);
    if (island->any_pulls) set_preloads(island, 1);
    update_bounds(island);
    guess_active_set(island);
    bool converged = settle(island, 1);
    island->was_rough |= !converged;
    island->has_failed = !limit_work(island, converged, energy_budget);
    if (island->has_failed) return;
    double per_time = 1 / island->time;
    for (uint32_t i = 0; i < system->row_count; i++) island->roles[i].force = system->rows[i].impulse * per_time;
}
