#include "solver/struck.h"

#include "solver/stacking.h"

/* About the share of a blow that a supported body in lanes gives back, as its warm start outlasts the blow. It is
 * a round estimate, not derived, and decides only from what speed a blow is worth the direct solver. */
#define LANE_REBOUND 0.25f

/* The speed at which a contact closes, or 0 if it will bounce. */
static float dead_closing(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_contact_manifold_t *m = p2_staged_manifold(input, c);
    if (m->restitution > 0) return 0;
    return -p2_normal_velocity(m, p2_body_at(input->scene, pair->body_a), p2_body_at(input->scene, pair->body_b),
                               false);
}

/* On a body at rest, hard enough that what lanes would give back counts as a bounce. One that pivots on the first point
 * may land on the second. */
static bool is_blow(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_pair_t *pair = &input->contacts->pairs[c->index];
    const p2_contact_manifold_t *m = p2_staged_manifold(input, c);
    if (!p2_both_dynamic(c) || m->restitution > 0) return false;
    const p2_body_t *a = p2_body_at(input->scene, pair->body_a), *b = p2_body_at(input->scene, pair->body_b);
    float closing = -p2_normal_velocity(m, a, b, false), second = -p2_normal_velocity(m, a, b, true),
          threshold = input->settings->bounce_threshold;
    if (second * input->settings->dt > m->second_separation) closing = p2_max(closing, second);
    return closing * LANE_REBOUND > threshold && p2_min(p2_norm(a->velocity), p2_norm(b->velocity)) < threshold;
}

bool p2_is_flat_blow(const p2_choice_input_t *input, const p2_constraint_t *c) {
    const p2_contact_manifold_t *m = p2_staged_manifold(input, c);
    float closing = m->span != 0 ? dead_closing(input, c) : 0;
    return closing > input->settings->bounce_threshold && closing * input->settings->dt > m->separation;
}

/* A heap has loops of contacts, besides any through what strikes it. Nobody sees one of its bodies spin or rebound, and
 * the direct solver is dearest there. A body's contacts are side by side in the list. */
static bool is_heap(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    uint32_t links = 0;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++)
        links +=
            p2_both_dynamic(c) && (c == island->contacts.at || !p2_have_same_sides(c, c - 1)) && !is_blow(input, c);
    return island->bodies.count > 2 && links >= island->bodies.count;
}

/* On several faces of one body, or between a pair. */
static bool lands_flat(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    const p2_constraint_t *last = NULL;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        if (!p2_is_flat_blow(input, c)) continue;
        if (last && (island->bodies.count <= 2 || p2_have_same_sides(c, last))) return true;
        last = c;
    }
    return false;
}

/* Bodies that travel face to face, and meet the ground together, strike the first of them as it stops. A lift or a
 * piston that meets them is the same, seen from its side. */
static bool lands_stacked(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    const p2_constraint_t *begin = island->contacts.at, *end = begin + island->contacts.count, *first = begin;
    float threshold = input->settings->bounce_threshold;
    while (first < end && (p2_both_dynamic(first) || dead_closing(input, first) <= threshold)) first++;
    if (first == end) return false;
    p2_vec2_t along = p2_staged_manifold(input, first)->normal;
    float least_speed =
        threshold + p2_dot(p2_body_at(input->scene, input->contacts->pairs[first->index].body_b)->velocity, along);
    uint32_t in_row = 0;
    for (const p2_constraint_t *c = begin; c < end; c++)
        in_row += p2_is_stacked(c, p2_staged_manifold(input, c), along) && fabsf(dead_closing(input, c)) < threshold &&
                  p2_dot(p2_body_at(input->scene, island->bodies.at[c->body_a])->velocity, along) > least_speed;
    return in_row > 0 && in_row + 1 >= island->bodies.count;
}

/* A wheel, a limb or a trailer that is struck must stop all that is jointed to it, as the foot of a stack must. In a
 * heap only the ground's blows count. */
static bool strikes_a_joint(const p2_choice_input_t *input, const p2_island_graph_t *island, bool in_heap) {
    const p2_body_details_t *details = input->scene->bodies->details.at;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        const p2_pair_t *pair = &input->contacts->pairs[c->index];
        bool is_jointed = details[pair->body_a].first_joint != P2_NONE ||
                          (p2_both_dynamic(c) && details[pair->body_b].first_joint != P2_NONE);
        if (is_jointed && !(in_heap && p2_both_dynamic(c)) &&
            dead_closing(input, c) * LANE_REBOUND > input->settings->bounce_threshold)
            return true;
    }
    return false;
}

/* Masonry has loops too, but is as springy as a stack: it is mostly stacked, or is all in rows along the blow. */
bool p2_is_struck(const p2_choice_input_t *input, const p2_island_graph_t *island) {
    const p2_constraint_t *begin = island->contacts.at, *end = begin + island->contacts.count, *first = begin;
    bool in_heap = is_heap(input, island);
    if (lands_stacked(input, island) || (island->joints.count && strikes_a_joint(input, island, in_heap))) return true;
    while (first < end && !is_blow(input, first)) first++;
    if (!in_heap) return first < end || lands_flat(input, island);
    if (first == end) return false;
    p2_vec2_t down = p2_island_down(input, island), along = p2_staged_manifold(input, first)->normal;
    uint32_t in_stack = 0, in_row = 0;
    for (const p2_constraint_t *c = begin; c < end; c++) {
        bool blow = is_blow(input, c);
        in_stack += blow || p2_is_stacked(c, p2_staged_manifold(input, c), down);
        in_row += blow || p2_is_stacked(c, p2_staged_manifold(input, c), along);
    }
    return 2 * in_stack >= island->bodies.count || in_row + 1 >= island->bodies.count;
}
