#include "contact/rules.h"

#include "contact/collide.h"

static p2_shape_id id_of(const p2_scene_t *scene, uint32_t collider) {
    return p2_shape_id_of(scene->shapes, p2_collider_at(scene, collider)->shape);
}

bool p2_ask_filter(const p2_pair_rules_t *rules, uint32_t a, uint32_t b) {
    const p2_collider_t *colliders = rules->scene->shapes->colliders.at;
    if (!rules->def->filter || !((colliders[a].traits | colliders[b].traits) & P2_COLLIDER_FILTER_CALLBACK))
        return true;
    return rules->def->filter(rules->def->filter_context, id_of(rules->scene, a), id_of(rules->scene, b));
}

static void take_if_within(float *to, float value, float low, float high) {
    if (value >= low && value <= high) *to = value;
}

p2_pair_t p2_mixed_pair(const p2_pair_rules_t *rules, p2_keyed_t key) {
    const p2_world_def_t *def = rules->def;
    p2_pair_t pair = p2_make_pair(rules->scene->shapes, key, def->friction_rule, def->restitution_rule);
    if (!def->mix || (pair.flags & P2_PAIR_SENSOR)) return pair;
    float friction = pair.friction, restitution = pair.restitution;
    def->mix(def->mix_context, id_of(rules->scene, pair.a), id_of(rules->scene, pair.b), &friction, &restitution);
    take_if_within(&pair.friction, friction, 0, (float)P2_MAX_COEFFICIENT);
    take_if_within(&pair.restitution, restitution, 0, (float)P2_MAX_RESTITUTION);
    return pair;
}

bool p2_ask_pre_solve(const p2_pair_rules_t *rules, const p2_pair_t *pair, p2_contact_manifold_t *manifold,
                      p2_contact_t contact) {
    float fastest = 2 * p2_metres(rules->scene, (float)P2_MAX_SPEED), rolling = contact.rolling_resistance;
    rules->def->pre_solve(rules->def->pre_solve_context, &contact);
    take_if_within(&manifold->friction, contact.friction, 0, (float)P2_MAX_COEFFICIENT);
    take_if_within(&manifold->restitution, contact.restitution, 0, (float)P2_MAX_RESTITUTION);
    take_if_within(&manifold->surface_speed, contact.surface_speed, -fastest, fastest);
    take_if_within(&rolling, contact.rolling_resistance, 0, (float)P2_MAX_COEFFICIENT);
    manifold->rolling_coefficient = rolling * p2_rolling_radius(rules->scene->shapes, pair);
    return !(contact.flags & P2_CONTACT_DISABLED);
}

/* The default limit on pairs. Too low a one refuses a dense pile, and too high a one lets bodies that are all in one
 * place use up memory. It can exceed P2_PAIR_LIMIT. Each pair may add a solver body, whose offset in bytes must fit 32
 * bits. */
enum { BASE_PAIRS = 1000000, PAIRS_PER_COLLIDER = 16 };
_Static_assert((BASE_PAIRS + PAIRS_PER_COLLIDER * P2_MAX_OBJECTS) * 3 < 1 << 28, "offsets fit");

uint32_t p2_pair_limit(const p2_pair_rules_t *rules) {
    return rules->def->max_pairs ? (uint32_t)rules->def->max_pairs
                                 : BASE_PAIRS + PAIRS_PER_COLLIDER * rules->scene->shapes->collider_slots.count;
}

bool p2_refuse_pairs(const p2_pair_rules_t *rules, p2_error_t *error) {
    return p2_refuse(error, P2_ERROR_LIMIT,
                     "more than max_pairs, %u, pairs of shapes are near each other; are many bodies in one place?",
                     (unsigned)p2_pair_limit(rules));
}
