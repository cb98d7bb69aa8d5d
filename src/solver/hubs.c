#include "solver/hubs.h"

#include "joint/kind.h"
#include "math/lanes.h"
#include "solver/context.h"
#include "solver/structures.h"

typedef struct {
    uint32_t degree;
    uint32_t split_count, next; /* of the constraints that it splits, and where the next goes */
    float shares;               /* the sum of its shares of their inverse masses */
} node_t;

typedef struct {
    uint32_t index, hub; /* of a constraint, and its side that may be split */
} candidate_t;

P2_INLINE float inverse_mass_at(const p2_hub_input_t *input, uint32_t place) {
    p2_vec2_t inverse = p2_body_at(input->scene, input->members.at[place])->inverse_mass;
    return p2_max(inverse.x, inverse.y);
}

/* It closes within the step, and faster than its weight alone would make it. */
static bool is_blow(const p2_hub_input_t *input, const p2_constraint_t *c, const p2_contact_manifold_t *m) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_body_t *a = p2_body_at(input->scene, pair->body_a), *b = p2_body_at(input->scene, pair->body_b);
    float dt = input->contacts->dt, slowest = p2_metres(input->scene, P2_EARTH_GRAVITY) * dt;
    return -p2_normal_velocity(m, a, b, false) > p2_max(slowest, m->separation / dt) ||
           (m->span != 0 && -p2_normal_velocity(m, a, b, true) > p2_max(slowest, m->second_separation / dt));
}

/* The last step's. Negative if it needs the true masses, as a bounce and a spring's stiffness do. So does a blow:
 * a copy takes several passes to stop it, and the warm start that those build up would throw it back. */
static float load_of(const p2_hub_input_t *input, const p2_constraint_t *c) {
    if (input->contacts) {
        const p2_contact_manifold_t *m = p2_manifold_at(input->contacts, input->contacts->manifold_of[c->index]);
        float load = m->force + m->second_force;
        return (m->restitution > 0 && load == 0) || is_blow(input, c, m) ? -1 : load;
    }
    const p2_joint_t *joint = &input->joints[c->index];
    bool is_soft =
        (joint->flags & P2_JOINT_SPRING) || joint->linear_hertz > 0 || p2_joint_kind(joint->type)->only_pulls;
    return is_soft ? -1 : p2_norm(joint->load.force_b);
}

/* A constraint sags by its load times its inverse effective mass. A copy raises that, and so does the weaker bias on
 * a hub that is whole. Splitting may add as much sag as lanes are ever allowed, under the neighbour's weight at least.
 */
static bool stays_firm(const p2_hub_input_t *input, const node_t *hub, float own, float other, float load) {
    float crowding = input->contacts ? hub->shares / P2_STABLE_SHARES : (float)hub->degree / P2_STABLE_JOINTS;
    float added = other + (float)hub->degree * own - (other + own) * p2_max(crowding * crowding, 1);
    float gravity = p2_metres(input->scene, P2_EARTH_GRAVITY);
    return added <= P2_MAX_LANE_RATIO * other && added * load <= P2_MAX_LANE_RATIO * gravity;
}

/* The side that may be split, or P2_NONE. Between two hubs that would save no colour. */
static uint32_t hub_of(const p2_hub_input_t *input, const node_t *nodes, const p2_constraint_t *c) {
    bool is_a = nodes[c->body_a].degree >= P2_SPLIT_DEGREE;
    if (is_a == (nodes[c->body_b].degree >= P2_SPLIT_DEGREE)) return P2_NONE;
    uint32_t hub = is_a ? c->body_a : c->body_b, other = is_a ? c->body_b : c->body_a;
    float load = load_of(input, c);
    return load >= 0 && stays_firm(input, &nodes[hub], inverse_mass_at(input, hub), inverse_mass_at(input, other), load)
               ? hub
               : P2_NONE;
}

P2_INLINE bool is_at_hub(const node_t *nodes, const p2_constraint_t *c) {
    return p2_both_dynamic(c) && p2_max_u(nodes[c->body_a].degree, nodes[c->body_b].degree) >= P2_SPLIT_DEGREE;
}

/* Lists the constraints between a hub and another dynamic body, and returns how many. */
static uint32_t find_candidates(const p2_hub_input_t *input, p2_constraints_t constraints, node_t *nodes,
                                candidate_t *candidates) {
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++)
        if (p2_both_dynamic(c)) nodes[c->body_a].degree++, nodes[c->body_b].degree++;
    uint32_t count = 0;
    for (uint32_t i = 0; i < constraints.count; i++) {
        const p2_constraint_t *c = &constraints.at[i];
        if (!is_at_hub(nodes, c)) continue;
        float a = inverse_mass_at(input, c->body_a), b = inverse_mass_at(input, c->body_b),
              share = a > 0 ? a / (a + b) : 0;
        nodes[c->body_a].shares += share, nodes[c->body_b].shares += 1 - share;
        candidates[count++].index = i;
    }
    return count;
}

static void list_hubs(node_t *nodes, uint32_t count, p2_hubs_t *hubs) {
    for (uint32_t place = 0; place < count; place++) {
        node_t *node = &nodes[place];
        if (node->split_count < P2_SPLIT_DEGREE) continue;
        hubs->at[hubs->count++] = (p2_hub_t){place, node->split_count};
        node->next = hubs->constraint_count, hubs->constraint_count += node->split_count;
    }
}

/* Into a new list, with those that are split at its end. */
static void move_to_copies(const p2_hub_input_t *input, p2_constraints_t from, const candidate_t *candidate,
                           const candidate_t *end, node_t *nodes, p2_constraint_t *whole, p2_constraint_t *split) {
    uint32_t first = 0;
    for (; candidate < end; candidate++) {
        if (candidate->hub == P2_NONE || nodes[candidate->hub].split_count < P2_SPLIT_DEGREE) continue;
        p2_copy_bytes(whole, from.at + first, (candidate->index - first) * sizeof *whole);
        whole += candidate->index - first, first = candidate->index + 1;
        p2_constraint_t c = from.at[candidate->index];
        *(c.body_a == candidate->hub ? &c.body_a : &c.body_b) =
            p2_awake_index(input->awake_map, input->members.at[candidate->hub]) | P2_KINEMATIC_BIT;
        split[nodes[candidate->hub].next++] = c;
    }
    p2_copy_bytes(whole, from.at + first, (from.count - first) * sizeof *whole);
}

p2_hubs_t p2_split_hubs(const p2_hub_input_t *input, p2_constraints_t *list, p2_arena_t *arena) {
    p2_hubs_t hubs = {.at = P2_TAKE(arena, p2_hub_t, list->count / P2_SPLIT_DEGREE)};
    node_t *nodes = P2_TAKE_ZEROED(arena, node_t, input->members.count);
    candidate_t *candidates = P2_TAKE(arena, candidate_t, list->count);
    if (!hubs.at || !nodes || !candidates) return hubs;
    const candidate_t *end = candidates + find_candidates(input, *list, nodes, candidates);
    for (candidate_t *candidate = candidates; candidate < end; candidate++) {
        candidate->hub = hub_of(input, nodes, &list->at[candidate->index]);
        if (candidate->hub != P2_NONE) nodes[candidate->hub].split_count++;
    }
    list_hubs(nodes, input->members.count, &hubs);
    p2_constraint_t *sorted = hubs.count ? P2_TAKE(arena, p2_constraint_t, list->count) : NULL;
    if (!sorted) return (p2_hubs_t){0};
    move_to_copies(input, *list, candidates, end, nodes, sorted, sorted + list->count - hubs.constraint_count);
    list->at = sorted;
    return hubs;
}

#define EACH_HUB(hub, hubs) for (const p2_hub_t *(hub) = (hubs)->at; (hub) < (hubs)->at + (hubs)->count; (hub)++)

void p2_share_masses(const p2_hubs_t *hubs, uint32_t first, p2_inverse_mass_t *inverse_masses) {
    EACH_HUB(hub, hubs) {
        p2_spatial_t whole = inverse_masses[hub->place].value;
        p2_spatial_t part = {p2_scale(whole.linear, (float)hub->count), whole.angular * (float)hub->count};
        for (uint32_t i = 0; i < hub->count; i++) inverse_masses[first++].value = part;
    }
}

void p2_spread_to_copies(const p2_hubs_t *hubs, uint32_t first, void *array) {
    p2_padded_t *bodies = array, whole;
    EACH_HUB(hub, hubs) {
        memcpy(&whole, bodies + hub->place, sizeof whole);
        for (uint32_t i = 0; i < hub->count; i++) memcpy(bodies + first++, &whole, sizeof whole);
    }
}

/* Of their changes, so that no digit is lost to what they have in common. */
void p2_average_copies(const p2_hubs_t *hubs, uint32_t first, void *array) {
    float *words = array;
    EACH_HUB(hub, hubs) {
        for (size_t word = 0; word < 4; word += LANES) {
            float *own = words + 4 * (size_t)hub->place + word;
            vf before = load(own), sum = zero();
            for (size_t i = first; i < first + hub->count; i++) sum = add(sum, sub(load(words + 4 * i + word), before));
            store(own, mul_add(before, sum, splat(1 / (float)hub->count)));
        }
        first += hub->count;
    }
}
