/* Shapes that give way, for the direct solver. All of one striker's contacts with a shape make one blow. */
#include "solver/direct_island.h"

enum { MAX_SHARERS = 16 }; /* bounds the search; a blow that more contacts share evenly may be missed */

void p2_switch_contact(p2_direct_t *island, const p2_direct_contact_t *contact, bool off) {
    for (uint32_t i = 0; i < contact->rows.count; i++)
        island->roles[contact->rows.first + i].is_off = off || contact->is_gone;
}

void p2_fade_blows(p2_direct_t *island) {
    for (uint32_t i = 0; island->any_breakable && i < island->contact_count; i++) {
        p2_blow_t *blow = &island->contacts[i].blow;
        blow->earlier = blow->earlier * p2_blow_fading((float)island->time) + blow->present, blow->present = 0;
    }
}

static double impulse_of(const p2_direct_t *island, const p2_direct_contact_t *contact, double factor) {
    return contact->is_gone ? 0 : factor * p2_load_on(contact, island->system.rows + contact->rows.first);
}

static double borne_by(const p2_direct_contact_t *contact) {
    return (double)(contact->blow.earlier + contact->blow.present);
}

static double share_at(const p2_direct_t *island, const p2_direct_contact_t *contact, double factor) {
    double asked = impulse_of(island, contact, factor), room = (double)contact->blow.limit;
    if (room == 0 || asked == 0 || MAX_SHARERS * (asked + borne_by(contact)) < room) return 1;
    asked = 0;
    for (const p2_direct_contact_t *other = island->contacts; other < island->contacts + island->contact_count; other++)
        if (other->blow.limit > 0 && other->blow.shape == contact->blow.shape &&
            other->blow.striker == contact->blow.striker)
            asked += impulse_of(island, other, factor), room -= borne_by(other);
    return p2_max_d(room / asked, 0);
}

double p2_share_before_break(p2_direct_t *island, double factor) {
    p2_direct_contact_t *end = island->contacts + island->contact_count, *first = NULL;
    double share = 1;
    if (!island->any_breakable) return share;
    for (p2_direct_contact_t *contact = island->contacts; contact < end; contact++) {
        double own = share_at(island, contact, factor);
        if (own < share) share = own, first = contact;
    }
    for (p2_direct_contact_t *contact = island->contacts; contact < end; contact++) {
        contact->blow.present += p2_sanitized(share * impulse_of(island, contact, factor));
        if (!first || contact->blow.limit == 0 || contact->blow.shape != first->blow.shape) continue;
        contact->is_gone = true;
        p2_switch_contact(island, contact, true);
    }
    if (first) first->blow.gave_way = 1;
    return share;
}

/* As for a bounce, the change is no part of the next warm start. */
bool p2_break_in_substep(p2_direct_t *island) {
    double share = p2_share_before_break(island, 1);
    if (share == 1) return false;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        p2_triple_t change = p2_triple_mul_add(island->velocity[i], island->system.free[i], -1);
        island->system.free[i] = p2_triple_mul_add(island->system.free[i], change, share);
        island->bodies[i].start_velocity = p2_triple_mul_add(island->bodies[i].start_velocity, change, share);
    }
    for (uint32_t i = 0; i < island->system.row_count; i++)
        island->roles[i].blow += share * island->system.rows[i].impulse;
    return island->any_elastic = true;
}
