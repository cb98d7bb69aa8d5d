/* Which colliders meet, and with what material: filters, mixing, and the user's callbacks. A function that takes these
 * rules, or a struct that holds them, may call the user. */
#ifndef P2_CONTACT_RULES_H
#define P2_CONTACT_RULES_H

#include "body/scene.h"
#include "contact/store.h"

struct p2_joints;

typedef struct {
    const p2_scene_t *scene;
    const p2_world_def_t *def; /* for its mixing rules, limit on pairs and callbacks */
    /* Joints are a layer above, so their filter is reached through a pointer. */
    const struct p2_joints *joints;
    const uint32_t *joint_count;
    bool (*joints_filter)(const struct p2_joints *joints, const p2_bodies_t *bodies, uint32_t body_a, uint32_t body_b);
} p2_pair_rules_t;

/* Every filter but the callback, for two colliders. */
P2_INLINE bool p2_may_pair(const p2_pair_rules_t *rules, uint32_t a, uint32_t b) {
    const p2_scene_t *scene = rules->scene;
    return p2_colliders_may_pair(scene->shapes, a, b) &&
           !(*rules->joint_count && rules->joints_filter(rules->joints, scene->bodies, p2_collider_at(scene, a)->body,
                                                         p2_collider_at(scene, b)->body));
}

/* The rest call the user's callbacks, where the shapes ask for that, and so belong on the stepping thread. */
bool p2_ask_filter(const p2_pair_rules_t *rules, uint32_t a, uint32_t b);
p2_pair_t p2_mixed_pair(const p2_pair_rules_t *rules, p2_keyed_t key);
/* May change the manifold's material. Returns whether the contact stays. */
bool p2_ask_pre_solve(const p2_pair_rules_t *rules, const p2_pair_t *pair, p2_contact_manifold_t *manifold,
                      p2_contact_t contact);

uint32_t p2_pair_limit(const p2_pair_rules_t *rules);
/* Returns false. */
bool p2_refuse_pairs(const p2_pair_rules_t *rules, p2_error_t *error);

#endif
