#include "solver/unloading.h"

/* Bounds the work, since a chain may be a closed arch. Surplus that reaches a body later than this stays there. */
enum { MAX_VISITS = 7 };

/* Of a solver body. Contact i has the sides 2 i + 1 and 2 i + 2, and the queue names places plus 1, so 0 ends both. */
typedef struct {
    p2_vec2_t surplus;                    /* the force that its contacts should lose */
    uint32_t first_side : 29, visits : 3; /* a hub's copy has the hub's place as its first side */
    uint32_t next_in_queue;
} node_t;

typedef struct {
    const p2_mass_scaling_t *group;
    const p2_solver_context_t *context;
    const p2_batches_t *contacts;
    node_t *nodes;
    uint32_t *next_sides;
    uint32_t head, tail;
} chains_t;

static float inverse_mass_of(const chains_t *chains, uint32_t place) {
    p2_vec2_t inverse = chains->context->solver_bodies.inverse_mass[place].value.linear;
    return p2_max(inverse.x, inverse.y);
}

static void point_copies_at_hubs(const chains_t *chains) {
    const p2_hubs_t *hubs = chains->contacts->hubs;
    node_t *copy = chains->nodes + chains->contacts->first_copy;
    for (uint32_t hub = 0; hub < hubs->count; hub++)
        for (uint32_t i = 0; i < hubs->at[hub].count; i++)
            *copy++ = (node_t){.first_side = hubs->at[hub].place & 0x1FFFFFFF};
}

static const p2_constraint_t *contact_at(const chains_t *chains, uint32_t side) {
    return &chains->contacts->constraints[(side - 1) / 2];
}

static uint32_t other_side(uint32_t side) { return side % 2 ? side + 1 : side - 1; }

static uint32_t place_at(const chains_t *chains, uint32_t side) {
    uint32_t place = side % 2 ? contact_at(chains, side)->body_a : contact_at(chains, side)->body_b;
    bool is_copy = place - chains->contacts->first_copy < chains->contacts->hubs->constraint_count;
    return is_copy ? chains->nodes[place].first_side : place;
}

static p2_vec2_t force_at(const chains_t *chains, uint32_t side) {
    const p2_contact_manifold_t *m = &chains->context->manifolds[contact_at(chains, side)->index];
    return p2_scale(p2_force_on_b(m), side % 2 ? -1 : 1);
}

static bool is_in_lanes(const chains_t *chains, uint32_t place) {
    return place < chains->group->count && !p2_is_in_patch(chains->group, place);
}

/* Under its own weight, a surplus cannot lift a body off what it rests on. */
static bool would_hop(const chains_t *chains, uint32_t place, p2_vec2_t surplus) {
    return p2_norm(surplus) * inverse_mass_of(chains, place) >
           P2_EARTH_GRAVITY * chains->context->settings->units.metre;
}

static bool is_queued(const chains_t *chains, uint32_t place) {
    return chains->nodes[place].next_in_queue || (chains->head && chains->tail == place + 1);
}

static void add_surplus(chains_t *chains, uint32_t place, p2_vec2_t force) {
    node_t *node = &chains->nodes[place];
    node->surplus = p2_add(node->surplus, force);
    if (is_queued(chains, place) || node->visits == MAX_VISITS || !would_hop(chains, place, node->surplus)) return;
    *(chains->head ? &chains->nodes[chains->tail - 1].next_in_queue : &chains->head) = place + 1;
    chains->tail = place + 1, node->visits++;
}

/* The net force of the warm start, beyond what would just stop the body in this step. There is none unless the body
 * turns round within a step of now: one that the pile carries along, or pushes steadily, keeps its forces. */
static p2_vec2_t surplus_of(const chains_t *chains, uint32_t place) {
    const p2_solver_bodies_t *bodies = &chains->context->solver_bodies;
    const p2_pass_t *pass = &chains->context->pass;
    p2_vec2_t velocity = p2_mul_add(bodies->free_velocity[place].value.linear,
                                    bodies->delta_velocity[place].value.linear, -pass->weight);
    p2_vec2_t acceleration =
        p2_scale(p2_sub(bodies->velocity[place].value.linear, velocity), pass->per_h / pass->weight);
    float gain = p2_dot(acceleration, acceleration) * chains->context->settings->dt;
    float along = p2_dot(acceleration, velocity);
    if (!(fabsf(along) < gain)) return (p2_vec2_t){0, 0};
    return p2_scale(acceleration, p2_min(1 + along / gain, 1) / inverse_mass_of(chains, place));
}

static bool crushes(const chains_t *chains, float force, float inverse_mass) {
    return force * p2_mass_per_force(chains->context->settings) * inverse_mass > 1;
}

static void seed(chains_t *chains, uint32_t place, float lightest_inverse_mass) {
    if (!is_in_lanes(chains, place) || is_queued(chains, place)) return;
    p2_vec2_t surplus = surplus_of(chains, place);
    if (would_hop(chains, place, surplus) && crushes(chains, p2_norm(surplus), lightest_inverse_mass))
        add_surplus(chains, place, surplus);
}

/* The side that a much heavier one crushes, of the contact whose first side is given; or 0. */
static uint32_t crushed_side(const chains_t *chains, uint32_t side, float a, float b) {
    const p2_contact_manifold_t *m = &chains->context->manifolds[contact_at(chains, side)->index];
    float light = p2_max(a, b), heavy = p2_min(a, b);
    bool is_crushed =
        heavy > 0 && light > P2_UNLIKE_MASSES * heavy && crushes(chains, m->force + m->second_force, light);
    return is_crushed ? side + (a < b) : 0;
}

static void seed_heavy_side(chains_t *chains, uint32_t side) {
    float a = inverse_mass_of(chains, place_at(chains, side)), b = inverse_mass_of(chains, place_at(chains, side + 1));
    uint32_t light = crushed_side(chains, side, a, b);
    if (light) seed(chains, place_at(chains, other_side(light)), p2_max(a, b));
}

/* The kernel sees only the masses of a hub's copies, so it cannot flag their batches. */
static void seed_heavy_bodies(chains_t *chains) {
    const p2_batches_t *contacts = chains->contacts;
    uint32_t first_split = p2_first_batch(contacts, contacts->first_split_color, false);
    for (uint32_t i = 0; i < p2_batch_count(contacts); i++)
        if (i >= first_split || (contacts->all[i].needs & P2_NEEDS_UNLOADING))
            for (uint32_t c = contacts->all[i].first; c < contacts->all[i].end; c++) seed_heavy_side(chains, 2 * c + 1);
}

/* Those that bore a heavy load, which may have gone. */
static void seed_crushed_bodies(chains_t *chains) {
    const p2_bodies_t *bodies = chains->group->bodies;
    for (uint32_t place = 0; place < chains->group->count; place++) {
        uint32_t body = chains->context->solver_bodies.body[place], state = bodies->all.at[body].state;
        float lent = state & P2_HAS_LENT_MASS ? bodies->details.at[body].lent.mass : 0;
        if (lent > 0 || (state & P2_WAS_CRUSHED)) seed(chains, place, inverse_mass_of(chains, place) * (1 + lent));
    }
}

/* Bodies in series on the ground are one long spring. With loops they are a heap, in which nobody sees one rebound. */
static bool is_stack(const p2_island_t *island) {
    return island->inner_contact_count + 1 == island->body_count && island->inner_contact_count &&
           island->contact_count > island->inner_contact_count && !island->joint_count;
}

/* One that has just been woken has no rest time. */
static bool is_at_rest(const p2_body_t *body) { return body->rest_time > 0 || !p2_is_moving(body); }

/* In a stack, any surplus counts that would lift a body, whatever the masses. Elsewhere, a body that is at rest and
 * far out of balance has lost what pressed it. */
static void seed_unbalanced_bodies(chains_t *chains, const p2_awake_bodies_t *awake, const p2_islands_t *islands) {
    const p2_solver_bodies_t *bodies = &chains->context->solver_bodies;
    const p2_pass_t *pass = &chains->context->pass;
    float least = P2_EARTH_GRAVITY * chains->context->settings->units.metre * pass->h * pass->weight;
    for (uint32_t place = 0; place < chains->group->count; place++) {
        p2_vec2_t held = p2_sub(bodies->velocity[place].value.linear, bodies->free_velocity[place].value.linear);
        p2_vec2_t net = p2_mul_add(held, bodies->delta_velocity[place].value.linear, pass->weight);
        if (p2_min(p2_dot(held, held), p2_dot(net, net)) <= least * least) continue;
        uint32_t index = islands ? p2_awake_index(awake->map, bodies->body[place]) : P2_NONE;
        if (p2_is_dynamic_index(index) && is_stack(&islands->all[islands->island_of[index]]))
            seed(chains, place, P2_HUGE);
        else if (is_at_rest(&chains->group->bodies->all.at[bodies->body[place]]))
            seed(chains, place, inverse_mass_of(chains, place));
    }
}

static void link_sides(const chains_t *chains) {
    for (uint32_t side = 1; side <= 2 * chains->contacts->count; side++) {
        uint32_t place = place_at(chains, side);
        if (place >= chains->group->count) continue;
        chains->next_sides[side] = chains->nodes[place].first_side;
        chains->nodes[place].first_side = side & 0x1FFFFFFF;
    }
}

/* The cosine between a force and the way of the surplus, or 0 if it pushes against that. */
static float alignment(p2_vec2_t force, p2_vec2_t way) {
    float along = p2_dot(force, way);
    return along > 0 ? along / p2_norm(force) : 0;
}

/* The bodies that the load has driven down turn round with it, so each brings a surplus of its own as it joins. */
static void extend_chain(chains_t *chains, uint32_t place, p2_vec2_t surplus) {
    bool was_in_chain = chains->nodes[place].visits;
    add_surplus(chains, place, surplus);
    if (!was_in_chain && chains->nodes[place].visits) add_surplus(chains, place, surplus_of(chains, place));
}

/* Each contact loses a share that goes by its alignment, and its other side gets what that is along the surplus. So the
 * surplus thins out as it spreads. With their whole forces, wedged contacts would multiply it and unload all the pile.
 */
static void pass_on(chains_t *chains, node_t *node) {
    float size = p2_norm(node->surplus), sum = 0;
    p2_vec2_t way = p2_direction(node->surplus, p2_vec2(0, 0));
    node->surplus = (p2_vec2_t){0, 0};
    for (uint32_t side = node->first_side; side; side = chains->next_sides[side]) {
        p2_vec2_t force = force_at(chains, side);
        sum += p2_dot(force, way) * alignment(force, way);
    }
    for (uint32_t side = node->first_side; sum > 0 && side; side = chains->next_sides[side]) {
        p2_vec2_t force = force_at(chains, side);
        float share = p2_min(size * alignment(force, way) / sum, 1);
        if (!(share > 0)) continue;
        p2_scale_warm_start(&chains->context->manifolds[contact_at(chains, side)->index], 1 - share);
        uint32_t other = place_at(chains, other_side(side));
        if (is_in_lanes(chains, other)) extend_chain(chains, other, p2_scale(way, share * p2_dot(force, way)));
    }
}

/* No body has moved yet, so the poses are all zero and serve as nodes. */
bool p2_unload_force_chains(const p2_mass_scaling_t *group, const p2_batches_t *contacts,
                            const p2_awake_bodies_t *awake, const p2_islands_t *islands) {
    _Static_assert(sizeof(node_t) == sizeof(p2_padded_t), "one in place of each pose");
    node_t *nodes = (node_t *)(void *)group->context->solver_bodies.delta_pose;
    chains_t chains = {group, group->context, contacts, nodes, contacts->data, 0, 0};
    point_copies_at_hubs(&chains);
    seed_heavy_bodies(&chains);
    if (awake->any_state & (P2_HAS_LENT_MASS | P2_WAS_CRUSHED)) seed_crushed_bodies(&chains);
    seed_unbalanced_bodies(&chains, awake, islands);
    bool any = chains.head;
    if (any) link_sides(&chains);
    while (chains.head) {
        node_t *node = &nodes[chains.head - 1];
        chains.head = node->next_in_queue, node->next_in_queue = 0;
        pass_on(&chains, node);
    }
    if (any) memset(nodes, 0, group->count * sizeof *nodes);
    return any;
}

void p2_mark_crushed_bodies(const p2_mass_scaling_t *group, const p2_batches_t *contacts) {
    const chains_t chains = {group, group->context, contacts, NULL, NULL, 0, 0};
    for (const p2_batch_t *batch = contacts->all; batch < contacts->all + p2_batch_count(contacts); batch++)
        for (uint32_t i = batch->first; (batch->needs & P2_NEEDS_MASS_SCALING) && i < batch->end; i++) {
            const p2_constraint_t *c = &contacts->constraints[i];
            uint32_t side = crushed_side(&chains, 2 * i + 1, inverse_mass_of(&chains, c->body_a),
                                         inverse_mass_of(&chains, c->body_b));
            uint32_t place = side % 2 ? c->body_a : c->body_b;
            if (side && is_in_lanes(&chains, place))
                group->bodies->all.at[group->context->solver_bodies.body[place]].state |= P2_WAS_CRUSHED;
        }
}
