/* The step's list of pairs: the last step's, merged with those newly found and the contacts of woken islands. */
#include "world/pair_search.h"
#include "world/report.h"

typedef struct {
    const p2_step_t *step;
    const p2_proxy_t *proxies;
    const p2_pair_t *old, *old_end;
    p2_pair_t *next;
    bool any_requeried;
} merge_t;

/* Whether an old pair stays although no search found it. */
P2_INLINE bool stays(const merge_t *merge, const p2_pair_t *pair) {
    const p2_bits_t *requeried = &merge->step->requeried;
    if (merge->any_requeried && (p2_bits_has(requeried, pair->a) || p2_bits_has(requeried, pair->b))) return false;
    if (pair->cell != P2_NONE) return !p2_proxy_moved(&merge->proxies[pair->a]);
    return p2_boxes_overlap(merge->proxies[pair->a].box, merge->proxies[pair->b].box);
}

P2_INLINE void keep_old_before(merge_t *merge, p2_keyed_t key) {
    const p2_pair_t *old = merge->old;
    p2_pair_t *next = merge->next;
    for (; old != merge->old_end; old++) {
        p2_keyed_t old_key = p2_pair_key(old);
        if (!p2_keyed_before(&old_key, &key)) break;
        *next = *old;
        next += stays(merge, old);
    }
    merge->old = old, merge->next = next;
}

static bool either_in(const p2_bits_t *set, p2_keyed_t key) {
    return p2_bits_has(set, key.first) || p2_bits_has(set, key.second);
}

/* `key.value` is a woken island's touch for it, if any. */
P2_INLINE void merge_key(merge_t *merge, p2_keyed_t key) {
    const p2_world_t *world = merge->step->world;
    keep_old_before(merge, key);
    const p2_pair_t *old = merge->old;
    if (old != merge->old_end && old->a == key.first && old->b == key.second && old->cell == key.third) {
        merge->old++;
        if (key.value == P2_NONE && !either_in(&world->contacts.edited, key)) {
            *merge->next++ = *old;
            return;
        }
        if (key.value == P2_NONE) key.value = old->contact;
    }
    if (key.value != P2_NONE && either_in(&world->contacts.replaced, key)) key.value = P2_NONE;
    if (p2_ask_filter(world, key.first, key.second)) *merge->next++ = p2_mixed_pair(world, key);
}

static uint32_t count_dormant(const p2_step_t *step) {
    uint32_t count = 0;
    P2_EACH_BIT(island, &step->woken) count += step->world->sleepers.islands.at[island].contact_count;
    return count;
}

/* Puts the woken islands' touches after the last step's, and writes a key for each. */
static void revive_touches(p2_step_t *step, p2_keyed_t *keys) {
    p2_contacts_t *contacts = &step->world->contacts;
    const p2_sleepers_t *sleepers = &step->world->sleepers;
    step->touch_count = contacts->touches.count;
    P2_EACH_BIT(island, &step->woken) {
        for (uint32_t i = 0; i < sleepers->islands.at[island].contact_count; i++) {
            const p2_dormant_t *dormant = &sleepers->contacts.at[sleepers->islands.at[island].first_contact + i];
            contacts->touches.at[step->touch_count] = dormant->touch;
            contacts->loads.at[step->touch_count] = dormant->load;
            *keys++ = (p2_keyed_t){dormant->pair.a, dormant->pair.b, dormant->pair.cell, step->touch_count++};
        }
    }
}

static void merge_keys(p2_step_t *step, const p2_keyed_t *keys, uint32_t count) {
    p2_contacts_t *contacts = &step->world->contacts;
    const p2_pair_t *old = contacts->pairs.at;
    merge_t merge = {step,
                     step->world->broad.proxies.at,
                     old,
                     old ? old + contacts->pairs.count : NULL,
                     contacts->spare_pairs.at,
                     p2_bits_any(&step->requeried)};
    for (uint32_t i = 0; i < count;) {
        p2_keyed_t key = keys[i];
        bool found = false;
        for (; i < count && p2_keyed_equal(&keys[i], &key); i++) {
            found |= keys[i].value == P2_NONE;
            key.value = p2_min_u(key.value, keys[i].value);
        }
        if (found) merge_key(&merge, key);
    }
    keep_old_before(&merge, (p2_keyed_t){P2_NONE, P2_NONE, P2_NONE, P2_NONE});
    step->pairs = contacts->spare_pairs.at;
    step->pair_count = (uint32_t)(merge.next - step->pairs);
}

/* Room for the touches that there are, and a fresh one for each pair. Kernels may read the first of each. */
static bool reserve_touches(p2_step_t *step, uint32_t revived, uint32_t pair_count) {
    p2_world_t *world = step->world;
    uint32_t known = world->contacts.touches.count + revived;
    if (!P2_RESERVE(&world->heap, &world->contacts.touches, (uint64_t)known + pair_count + 1) ||
        !P2_RESERVE(&world->heap, &world->contacts.loads, p2_max_u(known, pair_count) + 1))
        return false;
    if (!known) world->contacts.touches.at[0] = (p2_touch_t){0}, world->contacts.loads.at[0] = (p2_load_t){0};
    return true;
}

static bool within_limit(const p2_step_t *step) {
    return step->pair_count <= p2_pair_limit(step->world) || p2_refuse_pairs(step);
}

static bool merge(p2_step_t *step) {
    p2_world_t *world = step->world;
    uint32_t dormant = count_dormant(step), count = step->key_count + dormant,
             most = world->contacts.pairs.count + step->key_count;
    p2_arena_t mark = *step->arena;
    p2_keyed_t *keys = P2_TAKE(step->arena, p2_keyed_t, 2 * (size_t)count);
    if (!keys || !reserve_touches(step, dormant, most) ||
        !P2_RESERVE(&world->heap, &world->contacts.spare_pairs, most + 1))
        return false;
    p2_copy_bytes(keys, step->keys, step->key_count * sizeof *keys);
    revive_touches(step, keys + step->key_count);
    merge_keys(step, p2_sort(keys, keys + count, count), count);
    p2_arena_rewind(step->arena, &mark);
    return within_limit(step);
}

bool p2_update_pairs(p2_step_t *step) {
    p2_world_t *world = step->world;
    if (world->broad.state.any_moved || p2_bits_any(&step->requeried))
        return p2_search_pairs(step, &step->requeried, true) && merge(step);
    step->pairs = world->contacts.pairs.at;
    step->pair_count = world->contacts.pairs.count;
    step->touch_count = world->contacts.touches.count;
    return reserve_touches(step, 0, step->pair_count) && within_limit(step);
}

bool p2_add_pairs_of(p2_step_t *step, const p2_bits_t *colliders) {
    p2_bits_unite(&step->requeried, colliders, NULL);
    return p2_search_pairs(step, colliders, false) && merge(step);
}

p2_collide_job_t p2_collide_job(const p2_step_t *step, const p2_pair_t *pairs, uint32_t count, uint32_t *sources) {
    const p2_world_t *world = step->world;
    return (p2_collide_job_t){&world->bodies,
                              &world->shapes,
                              &step->awake,
                              pairs,
                              count,
                              world->contacts.touches.at,
                              world->contacts.loads.at,
                              step->touch_count,
                              sources,
                              world->units,
                              world->broad.simd,
                              step->dt,
                              step->horizon};
}

static void ask_pre_solve(const p2_step_t *step) {
    const p2_world_t *world = step->world;
    for (uint32_t i = 0; i < step->pair_count; i++) {
        const p2_pair_t *pair = &step->pairs[i];
        if (!(pair->flags & P2_PAIR_PRE_SOLVE) || !p2_is_touch(step->sources[i])) continue;
        p2_touch_t *touch = &world->contacts.touches.at[step->sources[i]];
        const p2_load_t *load = pair->contact != P2_NONE ? &world->contacts.loads.at[pair->contact] : NULL;
        if (!p2_ask_pre_solve(world, pair, touch, p2_describe_contact(world, pair, touch, load)))
            step->sources[i] = P2_NONE;
    }
}

bool p2_update_contacts(p2_step_t *step) {
    step->sources = P2_TAKE(step->arena, uint32_t, step->pair_count);
    if (!step->sources) return false;
    p2_collide_job_t job = p2_collide_job(step, step->pairs, step->pair_count, step->sources);
    p2_crew_run(step->crew, p2_collide_pairs, &job, step->pair_count, P2_COLLIDE_BLOCK * 7 / 8);
    if (step->world->def.pre_solve) ask_pre_solve(step);
    return true;
}

static void point_at_stored_touches(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_step_t *step = context;
    p2_pair_t *pairs = step->pairs;
    const uint32_t *sources = step->sources;
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        pairs[i].contact = sources[i] | (sources[i] == P2_DROPPED);
        pairs[i].flags &= ~(uint32_t)P2_PAIR_STALE;
    }
}

void p2_commit_pairs(p2_step_t *step) {
    p2_contacts_t *contacts = &step->world->contacts;
    p2_crew_run(step->crew, point_at_stored_touches, step, step->pair_count, 2048);
    if (step->pairs != contacts->pairs.at) {
        p2_pairs_t old = contacts->pairs;
        contacts->pairs = contacts->spare_pairs;
        contacts->spare_pairs = old;
    }
    contacts->pairs.count = step->pair_count;
    contacts->spare_pairs.count = 0;
    contacts->touches.count = contacts->loads.count = step->solver.input.contact_links.count;
    step->any_edited = p2_bits_any(&contacts->requeried);
    p2_bits_clear(&contacts->requeried);
    p2_bits_clear(&contacts->edited);
    p2_bits_clear(&contacts->replaced);
}
