/* Cross-checks of everything that is stored twice. */
#include "debug/debug.h"

static bool expect(p2_error_t *error, bool holds, const char *what, uint32_t index) {
    return holds || p2_refuse(error, P2_ERROR_DAMAGED, "%s (index %u)", what, (unsigned)index);
}

static bool is_not(void *wanted, uint32_t collider) { return collider != *(uint32_t *)wanted; }

static void check_collider(const p2_world_t *world, uint32_t index, uint32_t shape, p2_error_t *error) {
    const p2_collider_t *collider = &world->shapes.colliders.at[index];
    const p2_body_t *body = &world->bodies.all.at[collider->body];
    const p2_broad_t *broad = &world->broad;
    expect(error, collider->shape == shape && collider->body == world->shapes.all.at[shape].body,
           "a collider has the wrong owner", index);
    expect(error,
           (collider->traits & P2_TRAITS_FROM_BODY) ==
               p2_traits_from_body(&world->bodies, &world->shapes, collider->shape),
           "a collider has the wrong type", index);
    bool has_proxy = !(body->state & P2_IS_DISABLED) && !(collider->traits & P2_COLLIDER_KIND);
    if (!expect(error, p2_broad_has(broad, index) == has_proxy, "a collider's proxy is missing or stray", index) ||
        !has_proxy)
        return;
    expect(error, p2_bits_has(&broad->statics, index) == !(body->state & P2_IS_MOBILE),
           "a collider is in the wrong tree", index);
    expect(error, !p2_bits_has(&broad->moving, index) || p2_bits_has(&world->bodies.awake, collider->body),
           "a sleeping collider moves", index);
    p2_aabb_t aabb = broad->proxies.at[index].aabb;
    p2_bounds_t bounds = p2_part_bounds(&world->scene, (p2_part_t){index, P2_NONE}),
                held = p2_aabb_bounds(&world->units, aabb);
    double extent = (double)p2_hull_max_extent(&(p2_hull_t){1, 0, {collider->first_point}}, p2_vec2(0, 0)) +
                    (double)body->max_extent;
    /* Allows for some ten roundings of a float. */
    held = p2_bounds_grown(
        held, (float)(1e-6 * (extent + bounds.upper.x - bounds.lower.x + bounds.upper.y - bounds.lower.y)));
    expect(error,
           held.lower.x <= bounds.lower.x && held.lower.y <= bounds.lower.y && held.upper.x >= bounds.upper.x &&
               held.upper.y >= bounds.upper.y,
           "an AABB does not hold its collider", index);
    uint32_t where = p2_bits_has(&broad->statics, index)   ? P2_IN_STATIC
                     : p2_bits_has(&broad->resting, index) ? P2_IN_RESTING
                                                           : P2_IN_MOVING;
    const p2_filter_bits_t own = p2_filter_bits_of(&world->shapes, index), others = {~own.categories, ~own.types, 0};
    expect(error,
           !p2_broad_query(broad, where, (p2_aabb_t){aabb.max_x, aabb.max_y, aabb.max_x, aabb.max_y}, &others, is_not,
                           &index),
           "a collider cannot be found", index);
}

typedef struct {
    uint32_t shapes, colliders, joint_ends;
} tally_t;

static void check_body(const p2_world_t *world, uint32_t index, tally_t *tally, p2_error_t *error) {
    const p2_body_t *body = &world->bodies.all.at[index];
    uint32_t island = world->bodies.details.at[index].island;
    bool awake = p2_bits_has(&world->bodies.awake, index);
    expect(error,
           isfinite(body->position.remainder.x + body->position.remainder.y + body->angle.rest + body->velocity.x +
                    body->velocity.y + body->angular_velocity),
           "a body is not finite", index);
    const p2_body_details_t *details = &world->bodies.details.at[index];
    expect(error, (body->state & P2_STATE_FROM_DEF) == p2_state_for_def(details),
           "a body's state disagrees with its flags", index);
    expect(error, !awake || p2_can_move(body), "a body that cannot move is awake", index);
    expect(error,
           island == P2_NONE ||
               (p2_slots_has(&world->sleeping.slots, island) && p2_bits_has(&world->sleeping.woken, island) == awake),
           "a body disagrees with its island", index);
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, index) {
        tally->shapes++;
        expect(error, p2_slots_has(&world->shapes.slots, shape) && world->shapes.all.at[shape].body == index,
               "a shape has the wrong body", shape);
        P2_EACH_COLLIDER(collider, &world->shapes, shape)
            tally->colliders++, check_collider(world, collider, shape, error);
    }
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, index) {
        tally->joint_ends++;
        expect(error,
               p2_slots_has(&world->joints.slots, edge / 2) && world->joints.all.at[edge / 2].bodies[edge % 2] == index,
               "a joint has the wrong body", edge / 2);
    }
}

static void check_pairs(const p2_world_t *world, p2_error_t *error) {
    const p2_contacts_t *contacts = &world->contacts;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        const p2_pair_t *pair = &contacts->pairs.at[i];
        p2_keyed_t key = p2_pair_key(pair), before = p2_pair_key(i ? pair - 1 : pair);
        expect(error, !i || p2_keyed_before(&before, &key), "pairs are out of order", i);
        expect(error, pair->contact == P2_NONE || pair->contact < contacts->manifolds.count,
               "a pair has no such manifold", i);
        if (p2_bits_has(&contacts->move_buffer, pair->a) || p2_bits_has(&contacts->move_buffer, pair->b)) continue;
        bool moved_off = pair->cell != P2_NONE && p2_proxy_moved(&world->broad.proxies.at[pair->a]);
        expect(error,
               moved_off ? p2_part_exists(&world->shapes, p2_part_a(pair)) : p2_pair_has_sides(&world->shapes, pair),
               "a pair has outlived a side", i);
    }
}

bool p2_world_check(const p2_world_t *world, p2_error_t *error) {
    tally_t tally = {0};
    P2_EACH_BIT(body, &world->bodies.slots.used) check_body(world, body, &tally, error);
    const p2_broad_t *broad = &world->broad;
    expect(error, tally.shapes == world->shapes.slots.count, "shapes are miscounted", tally.shapes);
    expect(error, tally.colliders == world->shapes.collider_slots.count, "colliders are miscounted", tally.colliders);
    expect(error, tally.joint_ends == 2 * world->joints.slots.count, "joints are miscounted", tally.joint_ends);
    expect(error,
           broad->static_tree.state.count == p2_bits_count(&broad->statics) &&
               broad->resting_tree.state.count == p2_bits_count(&broad->resting) &&
               broad->state.mobile_count == p2_bits_count(&broad->resting) + p2_bits_count(&broad->moving),
           "the broad phase is miscounted", 0);
    check_pairs(world, error);
    return !error->status;
}
