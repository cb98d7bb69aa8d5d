#include "contact/blow.h"

p2_blow_t p2_begin_blow(const p2_shapes_t *shapes, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                        float h) {
    if (!(pair->flags & P2_PAIR_BREAKABLE)) return (p2_blow_t){0};
    uint32_t a = shapes->colliders.at[pair->a].shape, b = shapes->colliders.at[pair->b].shape;
    float limit_a = shapes->all.at[a].break_impulse, limit_b = shapes->all.at[b].break_impulse;
    bool is_a = limit_a > 0 && (limit_b == 0 || limit_a <= limit_b);
    return (p2_blow_t){
        p2_min(is_a ? limit_a : limit_b, P2_HUGE), 0, (manifold->force + manifold->second_force) * h, 0, is_a ? a : b,
        is_a ? pair->body_b : pair->body_a};
}
