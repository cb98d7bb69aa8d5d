/* The order of work in one island: load, the sub-steps, position correction, store. */
#include "solver/direct_island.h"

#define UNMOVED 1e-5 /* metres or radians, over which a row is linear to a part in 10^10 */
#define DRIFT 1e-4   /* of the kinetic energy, per second, that constraints may add before it is worth a second solve */
#define STILL 1e-2   /* metres a second: an island at rest is allowed the drift of this speed */
/* Of the kinetic energy: what a first half pass may add, since the last takes it back. */
#define VERLET_BUDGET 1e-2

/* Metres a second that a warm start may add to a body in a sub-step, which is 50 g at the defaults. Forces that are
 * further out of balance were a blow's, and are over. Less starts a patch cold under ordinary knocks; the figure is
 * chosen. */
#define MAX_JOLT 1.0

static void load_body(p2_direct_t *island, uint32_t index, uint32_t body) {
    const p2_body_t *record = p2_body_at(island->scene, body);
    p2_load_direct_body(island, index, record, p2_wide_sub(p2_center_of(island->scene, body), island->origin),
                        p2_spatial_widened((p2_spatial_t){record->velocity, record->angular_velocity}));
}

static void load_dynamic_bodies(p2_direct_t *island) {
    const p2_solver_bodies_t *from = &island->context->solver_bodies;
    const uint32_t *places = island->input->patch->places;
    island->origin = p2_center_of(island->scene, from->body[places[0]]);
    for (uint32_t rank = 0; rank < island->dynamic_count; rank++) {
        uint32_t i = places[rank];
        load_body(island, rank, from->body[i]);
        p2_set_direct_mass(island, rank, from->inverse_mass[i].value);
        island->bodies[rank].delta_velocity = p2_spatial_widened(from->delta_velocity[i].value);
    }
}

static uint32_t load_side(p2_direct_t *island, uint32_t place, uint32_t body) {
    if (p2_is_dynamic_index(place)) return island->system.matrix.pattern->rank[place];
    island->is_free = false;
    load_body(island, island->body_count, body);
    return island->body_count++;
}

static p2_rows_t load_sides(p2_direct_t *island, const p2_constraint_t *c, uint32_t body_a, uint32_t body_b) {
    uint32_t a = load_side(island, c->body_a, body_a);
    return p2_rows_between(island, a, load_side(island, c->body_b, body_b));
}

static void load(p2_direct_t *island, const p2_direct_input_t *input) {
    load_dynamic_bodies(island);
    for (uint32_t i = 0; i < island->joint_count; i++) {
        const p2_constraint_t *c = &input->joints.at[i];
        p2_joint_t *record = &island->context->joints[c->index];
        island->joints[i] = (p2_direct_joint_t){record, &island->context->joint_caches[c->index], c->index,
                                                .rows = load_sides(island, c, record->bodies[0], record->bodies[1])};
        p2_load_direct_joint(island, &island->joints[i]);
        P2_ASSERT(island->joints[i].rows.count <= P2_MAX_JOINT_ROWS);
    }
    for (uint32_t i = 0; i < island->contact_count; i++) {
        const p2_constraint_t *c = &input->contacts.at[i];
        const p2_pair_t *pair = &input->pairs[i];
        island->contacts[i] = (p2_direct_contact_t){input->manifold_of[c->index],
                                                    .rows = load_sides(island, c, pair->body_a, pair->body_b)};
        p2_load_direct_contact(island, &island->contacts[i], pair);
    }
    p2_finish_loading(island);
}

static double kinetic_energy(const p2_direct_t *island) {
    double sum = 0;
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        sum += p2_triple_dot(p2_triple_times(island->system.mass[i], island->velocity[i]), island->velocity[i]) / 2;
    return sum;
}

P2_INLINE p2_spatial_t narrowed(p2_triple_t t) {
    return (p2_spatial_t){{p2_sanitize(t.x), p2_sanitize(t.y)}, p2_sanitize(t.angle)};
}

static bool jolts(const p2_direct_t *island) {
    const p2_solver_bodies_t *lanes = &island->context->solver_bodies;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        uint32_t place = island->input->patch->places[i];
        p2_triple_t change = p2_triple_mul_add(p2_spatial_widened(lanes->velocity[place].value),
                                               p2_spatial_widened(lanes->free_velocity[place].value), -1);
        change = p2_triple_mul_add(change, island->bodies[i].push, 1);
        double rim = (double)p2_rim_speed(island->bodies[i].record, p2_sanitize(change.angle));
        if (p2_wide_length(p2_linear(change)) + rim > MAX_JOLT * island->metre) return true;
    }
    return false;
}

static void start_cold(p2_direct_t *island) {
    for (uint32_t i = 0; i < island->system.row_count; i++) island->roles[i].force = 0;
    for (uint32_t i = 0; i < island->body_count; i++) island->bodies[i].push = (p2_triple_t){0, 0, 0};
}

/* So that the lane solver's first pass sees the patch bearing its load. */
static void warm_start(p2_direct_t *island) {
    const p2_pass_t *pass = &island->context->pass;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        p2_direct_body_t *a = &island->bodies[row->a], *b = &island->bodies[row->b];
        double impulse = island->roles[i].force * (double)(pass->h * pass->weight);
        a->push = p2_triple_mul_add(a->push, p2_triple_times(a->inverse_mass, row->c.a), impulse);
        b->push = p2_triple_mul_add(b->push, p2_triple_times(b->inverse_mass, row->c.b), impulse);
    }
    if (jolts(island)) start_cold(island);
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        p2_spatial_t *velocity = &island->context->solver_bodies.velocity[island->input->patch->places[i]].value;
        *velocity = narrowed(p2_triple_mul_add(p2_spatial_widened(*velocity), island->bodies[i].push, 1));
    }
}

/* Returns whether every body is within UNMOVED of where the step found it. */
static bool read_deltas(p2_direct_t *island) {
    double max_move = 0;
    for (uint32_t i = 0; i < island->body_count; i++) {
        p2_direct_body_t *body = &island->bodies[i];
        if (i < island->dynamic_count) {
            body->delta =
                p2_spatial_widened(island->context->solver_bodies.delta_pose[island->input->patch->places[i]].value);
            body->turn = p2_wide_rotation(body->delta.angle);
        }
        max_move =
            p2_max_d(max_move, fabs(body->delta.x) + fabs(body->delta.y) + fabs(body->delta.angle) * island->metre);
    }
    return max_move < UNMOVED * island->metre;
}

static void read_poses(p2_direct_t *island) {
    read_deltas(island);
    p2_place_rows(island);
}

/* After a single pass the rows are still as they were loaded. If the bodies have barely moved, a linear update of the
 * errors will do. */
static void read_last_poses(p2_direct_t *island) {
    if (!read_deltas(island) || island->pass > 1 || island->was_rough || !island->input->is_whole_island)
        p2_place_rows(island);
    else
        for (p2_row_t *row = island->system.rows; row < island->system.rows + island->system.row_count; row++)
            row->c.value += p2_triple_dot(row->c.a, island->bodies[row->a].delta) +
                            p2_triple_dot(row->c.b, island->bodies[row->b].delta);
}

static void write_poses(const p2_direct_t *island) {
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        island->context->solver_bodies.delta_pose[island->input->patch->places[i]].value =
            narrowed(island->bodies[i].delta);
}

/* A solver body's velocity holds the patch's warm start, which a pass here replaces whole. */
static p2_triple_t free_velocity_of(const p2_direct_t *island, uint32_t index) {
    const p2_solver_context_t *context = island->context;
    return p2_triple_mul_add(
        p2_spatial_widened(context->solver_bodies.velocity[island->input->patch->places[index]].value),
        island->bodies[index].push, -(double)context->pass.warm_start);
}

/* A bounce changes the free velocity, and so is no part of the next warm start. */
static void write_velocities(p2_direct_t *island) {
    const p2_solver_bodies_t *to = &island->context->solver_bodies;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        uint32_t place = island->input->patch->places[i];
        p2_spatial_t *free = &to->free_velocity[place].value;
        if (island->any_elastic) {
            p2_triple_t bounce = p2_triple_mul_add(island->system.free[i], free_velocity_of(island, i), -1);
            *free = narrowed(p2_triple_mul_add(p2_spatial_widened(*free), bounce, 1));
        }
        island->bodies[i].push = p2_triple_mul_add(island->velocity[i], island->system.free[i], -1);
        to->velocity[place].value = narrowed(island->velocity[i]);
    }
}

static void store_velocities(const p2_direct_t *island) {
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        island->context->solver_bodies.velocity[island->input->patch->places[i]].value = narrowed(island->velocity[i]);
}

void p2_solve_and_break(p2_direct_t *island, double *energy_budget) {
    double before = *energy_budget;
    uint32_t breaks = 0;
    do {
        *energy_budget = before;
        p2_solve_velocities(island, energy_budget);
    } while ((island->context->broken_joints && p2_break_overloaded(island, breaks++)) || p2_break_in_substep(island));
    if (island->context->broken_joints) p2_average_loads(island);
}

static void solve_pass(p2_direct_t *island) {
    const p2_pass_t *pass = &island->context->pass;
    /* A bounce in lanes sets bodies back before the first pass. */
    if (island->pass++ || !island->input->is_whole_island) read_poses(island);
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        island->bodies[i].start_velocity = island->velocity[i], island->system.free[i] = free_velocity_of(island, i);
    double extra_budget = pass->weight < 1 && pass->moves ? VERLET_BUDGET * kinetic_energy(island) : 0,
           energy_budget = island->energy_budget + extra_budget;
    p2_fade_blows(island);
    if (p2_switch_off_bouncing(island)) {
        p2_solve_velocities(island, &(double){energy_budget});
        p2_apply_bounces(island);
        island->was_rough = true;
    }
    p2_solve_and_break(island, &energy_budget);
    if (extra_budget == 0) island->energy_budget = energy_budget;
    write_velocities(island);
    if (island->any_elastic) write_poses(island);
    island->is_placed = !pass->moves && island->input->is_whole_island;
}

static void sum_impulses(p2_direct_t *island) {
    for (p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count; contact++)
        for (uint32_t i = contact->rows.first; i < contact->rows.first + contact->point_count; i++)
            contact->impulse += island->roles[i].force * island->time + island->roles[i].blow;
    for (uint32_t i = 0; island->any_elastic && i < island->system.row_count; i++) island->roles[i].blow = 0;
}

void p2_allow_drift(p2_direct_t *island, double seconds) {
    double energy = kinetic_energy(island), still = STILL * island->metre;
    island->mean_speed = island->mass > 0 ? sqrt(2 * energy / island->mass) : 0;
    island->energy_budget = DRIFT * seconds * (energy + island->mass * still * still);
}

p2_direct_t *p2_begin_direct(const p2_direct_input_t *input, const p2_scene_t *scene,
                             const p2_solver_context_t *context, char *memory) {
    p2_direct_t *island = p2_lay_out_direct(input, scene, context, memory);
    island->h = (double)context->pass.h, island->touching = (double)P2_TOUCHING * island->metre;
    load(island, input);
    if (!input->is_whole_island) warm_start(island);
    p2_allow_drift(island, (double)context->settings->dt);
    return island;
}

void p2_make_direct_pass(p2_direct_t *island) {
    const p2_pass_t *pass = &island->context->pass;
    island->h = (double)pass->h, island->time = island->h * (double)pass->weight, island->moves = pass->moves;
    const p2_solver_settings_t *settings = island->context->settings;
    float substep = settings->dt / (float)settings->substeps;
    double stride = (double)(pass->weight * (pass->h / substep));
    island->square_stride = stride * stride, island->lag = settings->verlet ? 0 : (double)substep;
    if (island->is_steady && !pass->moves) store_velocities(island);
    else solve_pass(island);
    sum_impulses(island);
    /* The loads go with the rows as this pass had them. */
    for (uint32_t i = 0; pass->is_last && i < island->joint_count; i++)
        p2_store_direct_joint(island, &island->joints[i], (double)p2_share_of_forces(settings));
    for (uint32_t i = island->dynamic_count; pass->moves && i < island->body_count; i++)
        p2_move_body(&island->bodies[i], island->velocity[i], island->h);
}

static void store_idle(const p2_solver_context_t *context, uint32_t manifold) {
    p2_contact_manifold_t *m = &context->manifolds[manifold];
    m->force = m->second_force = m->friction_force = m->rolling_torque = 0;
    context->loads[manifold] = (p2_contact_load_t){0};
}

/* Moving bodies at their old velocities changes the angular momentum by the sum of m dx x v. A spinning frame drifts
 * outward and is drawn in again in every step, so a free one would run down. It gets that back, out of the energy that
 * the step lost, so that closing a joint from afar still adds none. */
static void correct_poses(p2_direct_t *island, double share) {
    double momentum = island->is_free ? p2_spin_of(island, island->velocity).momentum : 0;
    p2_correct_poses(island, share, false);
    write_poses(island);
    if (!island->is_free) return;
    p2_set_angular_momentum(island, momentum, p2_max_d(island->energy_budget, 0));
    store_velocities(island);
}

/* A contact that closes in the last sub-step has only slowed its bodies. Stopping them now puts the whole impact in one
 * step, and so in one hit event. A joint's load and its breaking go by the sub-steps, so its island waits for the next.
 */
static void finish_impacts(p2_direct_t *island) {
    if (!island->input->is_whole_island || island->joint_count || island->any_elastic) return;
    island->moves = false, island->lag = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) island->roles[i].blow = 0;
    p2_stop_closing(island, (double)island->context->settings->bounce_threshold);
    for (p2_direct_contact_t *contact = island->contacts; contact < island->contacts + island->contact_count; contact++)
        for (uint32_t i = 0; i < contact->point_count; i++)
            contact->impulse += island->roles[contact->rows.first + i].blow;
    store_velocities(island);
}

bool p2_close_joints(p2_direct_t *island) {
    const p2_solver_settings_t *settings = island->context->settings;
    double opening = p2_widest_opening(island, true);
    if (opening <= island->touching) return false;
    read_poses(island);
    p2_correct_poses(island, (double)settings->dt / (double)settings->usual_dt, true);
    if (p2_widest_opening(island, false) >= opening - island->touching) return false;
    write_poses(island);
    return true;
}

void p2_finish_direct(p2_direct_t *island) {
    const p2_solver_settings_t *settings = island->context->settings;
    if (!island->is_placed) read_last_poses(island);
    finish_impacts(island);
    correct_poses(island, (double)settings->dt / (double)settings->usual_dt);
    for (uint32_t i = 0; i < island->input->idle_contacts.count; i++)
        store_idle(island->context, island->input->manifold_of[island->input->idle_contacts.at[i].index]);
    for (uint32_t i = 0; i < island->contact_count; i++)
        p2_store_direct_contact(island, &island->contacts[i], (double)p2_share_of_forces(settings));
}
