#include "contact/store.h"

bool p2_reserve_manifolds(p2_heap_t *heap, p2_contacts_t *contacts, uint32_t count) {
    if (!P2_RESERVE(heap, &contacts->manifolds, count + 1) || !P2_RESERVE(heap, &contacts->loads, count + 1))
        return false;
    if (!contacts->manifolds.count)
        contacts->manifolds.at[0] = (p2_contact_manifold_t){0}, contacts->loads.at[0] = (p2_contact_load_t){0};
    return true;
}

static uint32_t rank_of(const p2_collider_t *collider) {
    if (collider->traits & P2_COLLIDER_DYNAMIC) return collider->traits & P2_COLLIDER_PIECE ? 1 : 0;
    return collider->traits & P2_COLLIDER_KINEMATIC ? 2 : 3;
}

bool p2_comes_first(const p2_shapes_t *shapes, uint32_t collider, uint32_t other) {
    uint32_t ours = rank_of(&shapes->colliders.at[collider]), theirs = rank_of(&shapes->colliders.at[other]);
    return ours != theirs ? ours < theirs : collider < other;
}

bool p2_colliders_may_pair(const p2_shapes_t *shapes, uint32_t a, uint32_t b) {
    const p2_collider_t *first = &shapes->colliders.at[a], *second = &shapes->colliders.at[b];
    uint32_t either = first->traits | second->traits,
             movers = either & P2_COLLIDER_WALKER ? first->traits & second->traits : either;
    return first->body != second->body &&
           (either & P2_COLLIDER_SENSOR ? either & P2_COLLIDER_MOBILE : movers & P2_COLLIDER_DYNAMIC) &&
           (!(either & P2_COLLIDER_FILTERED) ||
            p2_filters_pass(&shapes->all.at[first->shape], &shapes->all.at[second->shape]));
}

static float mix(p2_mix_rule_t rule, float a, float b) {
    switch (rule) {
    case P2_MIX_MIN: return p2_min(a, b);
    case P2_MIX_MAX: return p2_max(a, b);
    case P2_MIX_AVERAGE: return (a + b) / 2;
    case P2_MIX_PRODUCT: return a * b;
    default: return a == b ? a : sqrtf(a * b);
    }
}

static uint32_t kind_of(const p2_collider_t *a, const p2_collider_t *b) {
    if (a->count == 1) return b->count == 1 ? P2_CIRCLES : P2_CIRCLE_HULL;
    if (b->count == 1) return P2_HULL_CIRCLE;
    return a->count <= 4 && b->count <= 4 ? P2_SMALL_HULLS : P2_HULLS;
}

p2_pair_t p2_make_pair(const p2_shapes_t *shapes, p2_keyed_t key, p2_mix_rule_t friction, p2_mix_rule_t restitution) {
    const p2_collider_t *a = &shapes->colliders.at[key.first];
    const p2_collider_t *b = &shapes->colliders.at[p2_part_collider(shapes, (p2_part_t){key.second, key.third})];
    uint32_t either = a->traits | b->traits, flags = kind_of(a, b) | P2_PAIR_STALE;
    if (either & P2_COLLIDER_SENSOR) flags |= P2_PAIR_SENSOR;
    if (either & (P2_COLLIDER_CONTACT_EVENTS | P2_COLLIDER_HIT_EVENTS)) flags |= P2_PAIR_REPORTS;
    if (either & P2_COLLIDER_BREAKABLE) flags |= P2_PAIR_BREAKABLE | P2_PAIR_REPORTS;
    if (either & P2_COLLIDER_PRE_SOLVE) flags |= P2_PAIR_PRE_SOLVE;
    if (either & (P2_COLLIDER_SIDED | P2_COLLIDER_SURFACE)) flags |= P2_PAIR_SURFACE_RULES;
    if (either & P2_COLLIDER_WALKER) flags |= P2_PAIR_WALKER;
    if (b->traits & P2_COLLIDER_DYNAMIC) flags |= P2_PAIR_B_DYNAMIC;
    else if (kind_of(a, b) == P2_HULL_CIRCLE) flags |= P2_PAIR_ROCKS;
    if (p2_may_lie_flush(a) || p2_may_lie_flush(b)) flags |= P2_PAIR_GHOST_PRONE;
    return (p2_pair_t){
        key.first,
        key.second,
        key.third,
        key.value,
        p2_min(mix(friction, a->material.friction, b->material.friction), (float)P2_MAX_COEFFICIENT),
        p2_min(mix(restitution, a->material.restitution, b->material.restitution), (float)P2_MAX_RESTITUTION),
        a->body,
        b->body,
        flags};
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
