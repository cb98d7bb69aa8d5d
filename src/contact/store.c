#include "contact/store.h"

bool p2_reserve_manifolds(p2_heap_t *heap, p2_contacts_t *contacts, uint32_t count) {
    if (!P2_RESERVE(heap, &contacts->manifolds, count + 1) || !P2_RESERVE(heap, &contacts->loads, count + 1))
        return false;
    if (!contacts->manifolds.count)
        contacts->manifolds.at[0] = (p2_contact_manifold_t){0}, contacts->loads.at[0] = (p2_contact_load_t){0};
    return true;
}

uint32_t p2_first_pair_from(const p2_pair_t *pairs, size_t stride, uint32_t count, uint32_t a, uint32_t b) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const p2_pair_t *pair = (const p2_pair_t *)((const char *)pairs + middle * stride);
        if (pair->a < a || (pair->a == a && pair->b < b)) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* A filler sorts as the next real pair does. */
uint32_t p2_find_pair(const p2_pair_t *pairs, uint32_t count, p2_keyed_t key) {
    for (uint32_t low = 0, high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2, real = middle;
        while (real < high && (pairs[real].flags & P2_PAIR_FILLER)) real++;
        p2_keyed_t found = real < high ? p2_pair_key(&pairs[real]) : (p2_keyed_t){P2_NONE, P2_NONE, P2_NONE, 0};
        if (p2_keyed_equal(&found, &key)) return real;
        if (p2_keyed_before(&found, &key)) low = real + 1;
        else high = middle;
    }
    return P2_NONE;
}

void p2_warm_start_from(p2_contact_manifold_t *manifold, const p2_contact_manifold_t *old) {
    float alike = p2_dot(old->normal, manifold->normal), load = old->force + old->second_force;
    if (!(alike > P2_WARM_START_COSINE)) return;
    float moment = load * (manifold->rn_a - old->rn_a) + old->span * old->second_force;
    manifold->second_force =
        fabsf(manifold->span) > P2_MIN_SPAN ? alike * p2_clamp(moment / manifold->span, 0, load) : 0;
    manifold->force = p2_max(alike * load - manifold->second_force, 0);
    manifold->friction_force = old->friction_force, manifold->rolling_torque = old->rolling_torque;
}
