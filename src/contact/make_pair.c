/* Whether two colliders make a pair, which is side a, and the pair's flags and material. */
#include "contact/store.h"
#include "math/bounds.h"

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
             movers = either & P2_COLLIDER_CHARACTER ? first->traits & second->traits : either;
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

/* A dynamic circle is ground to what is no wider than its radius. One that is smaller rolls away, or lies in a pile. */
static bool dwarfs(const p2_shapes_t *shapes, const p2_collider_t *circle, const p2_collider_t *hull) {
    if (circle->count != 1 || hull->count == 1 || circle->radius < hull->thickness) return false;
    p2_bounds_t bounds = p2_points_bounds(p2_collider_points(shapes, hull), hull->count);
    return p2_wide_length(p2_wide_sub(bounds.upper, bounds.lower)) <= (double)circle->radius;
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
    if (either & P2_COLLIDER_CHARACTER) flags |= P2_PAIR_WALKER;
    if (b->traits & P2_COLLIDER_DYNAMIC)
        flags |= P2_PAIR_B_DYNAMIC | p2_flag_if(dwarfs(shapes, a, b) || dwarfs(shapes, b, a), P2_PAIR_ROCKS);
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
