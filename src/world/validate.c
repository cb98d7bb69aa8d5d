/* Cross-checks of everything that is stored twice. */
#include "world/edit.h"

static bool expect(p2_problem_t *problem, bool holds, const char *what, uint32_t index) {
    return holds || p2_refuse(problem, P2_ERROR_DAMAGED, "%s (index %u)", what, (unsigned)index);
}

static bool is_not(void *wanted, uint32_t collider) { return collider != *(uint32_t *)wanted; }

static void check_collider(const p2_world_t *world, uint32_t index, uint32_t shape, p2_problem_t *problem) {
    const p2_collider_t *collider = &world->shapes.colliders.at[index];
    const p2_body_t *body = &world->bodies.all.at[collider->body];
    const p2_broad_t *broad = &world->broad;
    expect(problem, collider->shape == shape && collider->body == world->shapes.all.at[shape].body,
           "a collider has the wrong owner", index);
    expect(problem, (collider->flags & P2_COLLIDER_MOBILE) == (body->flags & P2_IS_MOBILE),
           "a collider has the wrong type", index);
    bool filed = !(body->flags & P2_BODY_DISABLED) && !(collider->flags & P2_COLLIDER_KIND);
    if (!expect(problem, p2_broad_has(broad, index) == filed, "a collider is filed wrongly", index) || !filed) return;
    expect(problem, p2_bits_has(&broad->fixed, index) == !(body->flags & P2_IS_MOBILE),
           "a collider is in the wrong tree", index);
    expect(problem, !p2_bits_has(&broad->moving, index) || p2_bits_has(&world->bodies.awake, collider->body),
           "a sleeping collider moves", index);
    p2_box_t box = broad->proxies.at[index].box;
    p2_bounds_t bounds = p2_part_bounds(world, (p2_part_t){index, P2_NONE}), held = p2_box_bounds(&world->units, box);
    double extent =
        (double)p2_hull_reach(&(p2_hull_t){1, 0, {collider->first_point}}, p2_vec2(0, 0)) + (double)body->reach;
    held = p2_bounds_grown(
        held, (float)(1e-6 * (extent + bounds.upper.x - bounds.lower.x + bounds.upper.y - bounds.lower.y)));
    expect(problem,
           held.lower.x <= bounds.lower.x && held.lower.y <= bounds.lower.y && held.upper.x >= bounds.upper.x &&
               held.upper.y >= bounds.upper.y,
           "a box does not hold its collider", index);
    uint32_t where = p2_bits_has(&broad->fixed, index)     ? P2_IN_FIXED
                     : p2_bits_has(&broad->resting, index) ? P2_IN_RESTING
                                                           : P2_IN_MOVING;
    expect(problem,
           !p2_broad_query(broad, where, (p2_box_t){box.max_x, box.max_y, box.max_x, box.max_y}, is_not, &index),
           "a collider cannot be found", index);
}

typedef struct {
    uint32_t shapes, colliders, joint_ends;
} tally_t;

static void check_body(const p2_world_t *world, uint32_t index, tally_t *tally, p2_problem_t *problem) {
    const p2_body_t *body = &world->bodies.all.at[index];
    uint32_t island = world->bodies.details.at[index].island;
    bool awake = p2_bits_has(&world->bodies.awake, index);
    expect(problem,
           isfinite(body->place.rest.x + body->place.rest.y + body->angle.rest + body->velocity.x + body->velocity.y +
                    body->spin),
           "a body is not finite", index);
    expect(problem, !awake || p2_can_move(body), "a body that cannot move is awake", index);
    expect(problem,
           island == P2_NONE ||
               (p2_slots_has(&world->sleepers.slots, island) && p2_bits_has(&world->sleepers.woken, island) == awake),
           "a body disagrees with its island", index);
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, index) {
        tally->shapes++;
        expect(problem, p2_slots_has(&world->shapes.slots, shape) && world->shapes.all.at[shape].body == index,
               "a shape has the wrong body", shape);
        P2_EACH_COLLIDER(collider, &world->shapes, shape)
            tally->colliders++, check_collider(world, collider, shape, problem);
    }
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, index) {
        tally->joint_ends++;
        expect(problem,
               p2_slots_has(&world->joints.slots, edge / 2) && world->joints.all.at[edge / 2].bodies[edge % 2] == index,
               "a joint has the wrong body", edge / 2);
    }
}

static void check_pairs(const p2_world_t *world, p2_problem_t *problem) {
    const p2_contacts_t *contacts = &world->contacts;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        const p2_pair_t *pair = &contacts->pairs.at[i];
        p2_keyed_t key = p2_pair_key(pair), before = p2_pair_key(i ? pair - 1 : pair);
        expect(problem, !i || p2_keyed_before(&before, &key), "pairs are out of order", i);
        expect(problem, pair->contact == P2_NONE || pair->contact < contacts->touches.count, "a pair has no such touch",
               i);
        if (p2_bits_has(&contacts->requeried, pair->a) || p2_bits_has(&contacts->requeried, pair->b)) continue;
        bool moved_off = pair->cell != P2_NONE && p2_proxy_moved(&world->broad.proxies.at[pair->a]);
        expect(problem,
               p2_part_exists(&world->shapes, p2_part_a(pair)) &&
                   (moved_off || p2_part_exists(&world->shapes, p2_part_b(pair))),
               "a pair has outlived a side", i);
    }
}

bool p2_world_check(const p2_world_t *world, p2_problem_t *problem) {
    tally_t tally = {0};
    P2_EACH_BIT(body, &world->bodies.slots.used) check_body(world, body, &tally, problem);
    const p2_broad_t *broad = &world->broad;
    expect(problem, tally.shapes == world->shapes.slots.count, "shapes are miscounted", tally.shapes);
    expect(problem, tally.colliders == world->shapes.collider_slots.count, "colliders are miscounted", tally.colliders);
    expect(problem, tally.joint_ends == 2 * world->joints.slots.count, "joints are miscounted", tally.joint_ends);
    expect(problem,
           broad->fixed_tree.state.count == p2_bits_count(&broad->fixed) &&
               broad->resting_tree.state.count == p2_bits_count(&broad->resting) &&
               broad->state.mobile_count == p2_bits_count(&broad->resting) + p2_bits_count(&broad->moving),
           "the broad phase is miscounted", 0);
    check_pairs(world, problem);
    return !problem->status;
}
