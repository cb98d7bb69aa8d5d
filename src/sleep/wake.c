#include "sleep/wake.h"

#include "field/fields.h"

static bool can_disturb(const p2_body_t *body) { return (body->state & P2_IS_DYNAMIC) || p2_is_moving(body); }

static void wake(p2_waking_t *waking, uint32_t body, p2_awake_set_t *awake) {
    p2_wake_island(waking->sleeping, waking->scene->bodies, body, &awake->bodies, &awake->islands);
}

static void activate_joints(p2_waking_t *waking, uint32_t body, p2_awake_set_t *awake) {
    const p2_joints_t *joints = waking->joints;
    P2_EACH_JOINT(edge, waking->scene->bodies, joints, body) {
        if (joints->all.at[edge / 2].flags & P2_JOINT_BROKEN) continue;
        p2_bits_add(waking->active_joints, edge / 2);
        uint32_t other = p2_other_body(joints, edge);
        const p2_body_t *record = p2_body_at(waking->scene, other);
        bool sleeps = !p2_bits_has(&awake->bodies, other) && (record->state & P2_IS_DYNAMIC) && p2_can_move(record);
        if (sleeps && can_disturb(p2_body_at(waking->scene, body))) wake(waking, other, awake);
    }
}

/* Lists the colliders of the bodies that are awake but not yet `known`, and of those that their joints wake in turn. */
static void follow_joints(p2_waking_t *waking, p2_awake_set_t *awake, p2_bits_t *known, p2_bits_t *colliders) {
    for (bool more = true; more;) {
        more = false;
        P2_EACH_WORD(word, &awake->bodies)
        for (uint64_t unknown; (unknown = p2_bits_word(&awake->bodies, word) & ~p2_bits_word(known, word)) != 0;
             more = true) {
            uint32_t body = 64 * word + p2_lowest_bit(unknown);
            p2_bits_add(known, body);
            p2_add_colliders(waking->scene, body, colliders);
            activate_joints(waking, body, awake);
        }
    }
}

bool p2_find_awake_set(p2_waking_t *waking, const p2_bits_t *move_buffer, p2_indices_t pushed, p2_arena_t *arena,
                       p2_awake_set_t *awake) {
    const p2_bodies_t *bodies = waking->scene->bodies;
    awake->bodies = p2_bits_clone(&bodies->awake, arena);
    awake->islands = p2_bits_clone(&waking->sleeping->woken, arena);
    awake->move_buffer = p2_bits_clone(move_buffer, arena);
    awake->dirty_colliders = p2_bits_empty_like(move_buffer, arena);
    awake->woken_colliders = p2_bits_empty_like(move_buffer, arena);
    awake->woke_by_contact = false;
    p2_bits_t dirty = p2_bits_clone(&bodies->dirty, arena), known = p2_bits_clone(&bodies->awake, arena);
    if (arena->failed) return false;

    p2_bits_unite(&dirty, &bodies->awake, &bodies->was_awake);
    P2_EACH_BIT(body, &bodies->controlled) {
        if (bodies->all.at[body].state & P2_IS_CONTROLLED) p2_bits_add(&dirty, body);
    }
    P2_EACH_BIT(body, &dirty) {
        if (!p2_bits_has(&bodies->awake, body)) continue;
        p2_add_colliders(waking->scene, body, &awake->dirty_colliders);
        if (!p2_bits_has(&bodies->was_awake, body)) p2_add_colliders(waking->scene, body, &awake->move_buffer);
        activate_joints(waking, body, awake);
    }
    for (uint32_t i = 0; i < pushed.count; i++) wake(waking, pushed.at[i], awake);
    follow_joints(waking, awake, &known, &awake->woken_colliders);
    p2_bits_unite(&awake->move_buffer, &awake->woken_colliders, NULL);
    return true;
}

typedef struct {
    p2_waking_t *waking;
    const p2_narrow_phase_t *narrow;
    const p2_resources_t *resources;
    p2_awake_set_t *awake;
} spread_t;

/* The body that the pair would wake if it touched, or P2_NONE. */
P2_INLINE uint32_t sleeper_in(const spread_t *spread, const p2_pair_t *pair) {
    const p2_bits_t *awake = &spread->awake->bodies;
    const p2_pair_rules_t *rules = spread->narrow->rules;
    if (pair->flags & P2_PAIR_SENSOR)
        return p2_sleeper_of_field(rules->scene, pair, awake, p2_metres(rules->scene, rules->def->sleep_speed),
                                   spread->narrow->dt);
    if (p2_bits_has(awake, pair->body_a))
        return (pair->flags & P2_PAIR_B_DYNAMIC) && !p2_bits_has(awake, pair->body_b) ? pair->body_b : P2_NONE;
    return can_disturb(p2_body_at(spread->waking->scene, pair->body_b)) ? pair->body_a : P2_NONE;
}

/* Collides only the pairs with one side asleep. Returns whether any woke. */
static bool wake_touched(const spread_t *spread, p2_pairs_t all) {
    p2_arena_t *arena = spread->resources->arena, mark = *arena;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.count; i++) count += sleeper_in(spread, &all.at[i]) != P2_NONE;
    if (!count) return false;
    p2_pair_t *pairs = P2_TAKE(arena, p2_pair_t, count);
    uint32_t *sleepers = P2_TAKE(arena, uint32_t, count);
    p2_collide_job_t job = p2_collide_job(spread->narrow, (p2_pairs_t){pairs, count}, arena, arena);
    p2_collide_scratch_t scratch = p2_collide_scratch(arena, job.scene.broad->simd, count);
    if (arena->failed) return false;
    for (uint32_t i = 0, kept = 0; kept < count; i++) {
        sleepers[kept] = sleeper_in(spread, &all.at[i]);
        if (sleepers[kept] != P2_NONE) pairs[kept++] = all.at[i];
    }
    p2_collide_tally_t tally = {.next_fresh = job.first_fresh};
    for (uint32_t block = 0; block * P2_COLLIDE_BLOCK < count; block++)
        p2_collide_pairs(&job, scratch, p2_block_start(pairs, count, block), p2_block_start(pairs, count, block + 1),
                         &tally);
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        if (p2_is_manifold(job.manifold_of[i]) || (pairs[i].flags & P2_PAIR_SENSOR))
            wake(spread->waking, sleepers[i], spread->awake), any = true;
    p2_arena_rewind(arena, &mark);
    return any;
}

/* As wake_touched, for the keys from `first` on. */
static bool wake_found(const spread_t *spread, const p2_pair_keys_t *found, uint32_t first) {
    p2_arena_t *staging = spread->resources->staging;
    uint32_t count = found->count - first;
    if (!count) return false;
    p2_keyed_t *keys = P2_TAKE(staging, p2_keyed_t, 2 * (size_t)count);
    p2_pairs_t pairs = {P2_TAKE(staging, p2_pair_t, count), 0};
    if (staging->failed) return false;
    keys = p2_sort(memcpy(keys, found->at + first, count * sizeof *keys), keys + count, count);
    for (const p2_keyed_t *key = keys; key < keys + count; key++) {
        pairs.at[pairs.count] = p2_make_pair(spread->waking->scene->shapes, *key, P2_MIX_MIN, P2_MIX_MIN);
        pairs.count += sleeper_in(spread, &pairs.at[pairs.count]) != P2_NONE &&
                       p2_ask_filter(spread->narrow->rules, key->first, key->second);
    }
    return wake_touched(spread, pairs);
}

/* Each round looks only at the pairs of those that have just woken. */
bool p2_wake_touched_islands(p2_waking_t *waking, const p2_narrow_phase_t *narrow, p2_pairs_t pairs,
                             const p2_resources_t *resources, p2_awake_set_t *awake, p2_pair_keys_t *found) {
    if (!waking->scene->broad->resting_tree.state.count) return true;
    const spread_t spread = {waking, narrow, resources, awake};
    p2_arena_t *arena = resources->arena;
    p2_bits_t known = p2_bits_clone(&awake->bodies, arena),
              colliders = p2_bits_empty_like(&awake->woken_colliders, arena);
    if (arena->failed || !wake_touched(&spread, pairs)) return !arena->failed;
    uint32_t first;
    do {
        p2_bits_clear(&colliders);
        follow_joints(waking, awake, &known, &colliders);
        p2_bits_unite(&awake->woken_colliders, &colliders, NULL);
        first = found->count;
        if (!p2_find_pairs(narrow->rules,
                           (p2_pair_search_t){&awake->bodies, &narrow->contacts->edited, &colliders, .expected = first},
                           resources, found))
            return false;
    } while (wake_found(&spread, found, first));
    p2_bits_unite(&awake->move_buffer, &awake->woken_colliders, NULL);
    awake->woke_by_contact = true;
    return !arena->failed && !resources->staging->failed;
}

bool p2_restore_contacts(p2_contacts_t *contacts, uint32_t kept, const p2_sleeping_t *sleeping,
                         const p2_bits_t *islands, const p2_resources_t *resources, p2_pair_keys_t *restored) {
    uint32_t count = 0;
    P2_EACH_BIT(island, islands) count += sleeping->islands.at[island].contact_count;
    *restored = (p2_pair_keys_t){P2_TAKE(resources->arena, p2_keyed_t, count), 0, count};
    if (!restored->at || !p2_reserve_manifolds(resources->heap, contacts, kept + count)) return false;
    P2_EACH_BIT(index, islands) {
        p2_sleeping_island_t island = sleeping->islands.at[index];
        for (uint32_t i = 0; i < island.contact_count; i++, kept++) {
            const p2_sleeping_contact_t *contact = &sleeping->contacts.at[island.first_contact + i];
            contacts->manifolds.at[kept] = contact->manifold, contacts->loads.at[kept] = contact->load;
            restored->at[restored->count++] = (p2_keyed_t){contact->pair.a, contact->pair.b, contact->pair.cell, kept};
        }
    }
    contacts->manifolds.count = contacts->loads.count = kept;
    return true;
}

void p2_commit_waking(p2_bodies_t *bodies, p2_sleeping_t *sleeping, const p2_awake_set_t *awake) {
    P2_EACH_WORD_OF_EITHER(word, &awake->bodies, &bodies->was_awake)
    for (uint64_t changed = p2_bits_word(&awake->bodies, word) ^ p2_bits_word(&bodies->was_awake, word); changed;
         changed &= changed - 1)
        bodies->details.at[64 * word + p2_lowest_bit(changed)].island = P2_NONE;
    p2_bits_assign(&bodies->awake, &awake->bodies);
    p2_bits_assign(&bodies->was_awake, &awake->bodies);
    p2_bits_unite(&bodies->moved, &awake->bodies, NULL);
    p2_bits_clear(&bodies->dirty);
    p2_sleeping_close(sleeping, &awake->islands);
}
