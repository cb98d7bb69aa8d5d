#include "ccd/backstop.h"

#include "ccd/backstop_path.h"

/* Within 1%, for rounding. */
static bool is_at_own_cap(const p2_body_t *body) {
    return body->max_speed > 0 && p2_norm(body->velocity) > 0.99f * body->max_speed;
}

static bool is_squeezed(const p2_body_t *body, const p2_contact_manifold_t *manifold) {
    float depth = -p2_min_separation(manifold);
    return depth > 0 && depth > P2_SQUEEZED * body->thickness;
}

/* A body that is pressed deep into one that cannot yield may be through it, however little it has left its path. So
 * may one whose own speed cap has taken back a kinematic body's push. */
static void add_squeezed(p2_backstop_t *backstop, const p2_contacts_t *contacts) {
    bool any_kinematic = backstop->awake->any_state & P2_IS_KINEMATIC;
    for (const p2_constraint_t *c = backstop->contacts.at; c < backstop->contacts.at + backstop->contacts.count; c++) {
        if (p2_both_dynamic(c)) continue;
        uint32_t body = backstop->awake->list.at[p2_dynamic_index(c)];
        const p2_body_t *record = p2_body_at(backstop->rules->scene, body);
        if (is_squeezed(record, &contacts->manifolds.at[backstop->manifold_of[c->index]]) ||
            (any_kinematic && is_at_own_cap(record)))
            p2_bits_add(&backstop->strays, body);
    }
}

/* A dynamic body that has left its path, as a shaken cup does, is no longer in its proxies, and may have run over a
 * lighter one that kept to its own, or that the loop bounced off where it was expected. So that one is followed in its
 * frame. */
static void hold_off_large_bodies(p2_backstop_t *backstop, const p2_contacts_t *contacts, p2_bodies_t *bodies) {
    const p2_scene_t *scene = backstop->rules->scene;
    const p2_bits_t *strays = &backstop->strays;
    if (!p2_bits_any(strays)) return;
    for (const p2_pair_t *pair = contacts->pairs.at; pair < contacts->pairs.at + contacts->pairs.count; pair++) {
        uint32_t a = pair->body_a, b = pair->body_b;
        if (!(pair->flags & P2_PAIR_B_DYNAMIC) || !(p2_bits_has(strays, a) || p2_bits_has(strays, b))) continue;
        bool a_is_larger = p2_body_at(scene, a)->max_extent > p2_body_at(scene, b)->max_extent;
        uint32_t large = a_is_larger ? a : b, small = a_is_larger ? b : a;
        if (!p2_bits_has(strays, large) || p2_bits_has(&backstop->cleared, small) ||
            !p2_is_wall_to(scene, large, small) || p2_awake_index(backstop->awake->map, small) == P2_NONE)
            continue;
        bool is_sunk =
            pair->contact != P2_NONE && is_squeezed(p2_body_at(scene, small), &contacts->manifolds.at[pair->contact]);
        if (!is_sunk && !p2_has_travelled_in(backstop, small, large)) continue;
        bool has_moved = p2_put_back_in(backstop, contacts, bodies, small, large);
        p2_bits_add(has_moved ? &backstop->moved : &backstop->cleared, small);
    }
}

/* In the order of the bodies' indices, however the solver grouped them. What the solver noted of a body that the loop
 * took is void. But one that is jammed there sinks anew in each step, and is found as squeezed. */
uint32_t p2_hold_back(p2_backstop_t *backstop, p2_bodies_t *bodies, p2_contacts_t *contacts) {
    const p2_continuous_t *continuous = backstop->continuous;
    uint32_t count = 0;
    p2_collect_noted(backstop->motion, P2_NOTE_MAY_TUNNEL, &backstop->strays);
    P2_EACH_BIT(index, &backstop->strays) p2_bits_put(&backstop->strays, index, !p2_was_taken(continuous, index));
    add_squeezed(backstop, contacts);
    p2_add_awake_guests(continuous, &backstop->strays);
    hold_off_large_bodies(backstop, contacts, bodies);
    P2_EACH_BIT(index, &backstop->strays) {
        if (p2_put_back(backstop, contacts, bodies, index)) p2_bits_add(&backstop->moved, index);
        count += !p2_was_taken(continuous, index);
    }
    bool any = p2_bits_any(&backstop->moved);
    for (p2_pair_t *pair = contacts->pairs.at; any && pair < contacts->pairs.at + contacts->pairs.count; pair++)
        if (p2_bits_has(&backstop->moved, pair->body_a) || p2_bits_has(&backstop->moved, pair->body_b))
            pair->flags |= P2_PAIR_STALE;
    return count;
}
