
#include "contact/pairs.h"

#include <stdatomic.h>

enum { GRAIN = 1024 };       /* old pairs for each task */
enum { PREFETCH_AHEAD = 8 }; /* keys */

typedef struct {
    const p2_pair_rules_t *rules;
    const p2_contacts_t *contacts;
    const p2_bits_t *move_buffer; /* null if it is empty */
    const p2_proxy_t *proxies;
    const p2_pair_t *old, *old_end;
    p2_pair_t *next;
} merge_t;

/* Whether an old pair stays although no search found it. */
P2_INLINE bool stays(const merge_t *merge, const p2_pair_t *pair) {
    const p2_bits_t *move_buffer = merge->move_buffer;
    if (move_buffer && (p2_bits_has(move_buffer, pair->a) || p2_bits_has(move_buffer, pair->b))) return false;
    if (pair->cell != P2_NONE) return !p2_proxy_moved(&merge->proxies[pair->a]);
    return p2_aabbs_overlap(merge->proxies[pair->a].aabb, merge->proxies[pair->b].aabb);
}

P2_INLINE void keep_old_before(merge_t *merge, p2_keyed_t key) {
    const p2_pair_t *old = merge->old;
    p2_pair_t *next = merge->next;
    uint64_t sides = (uint64_t)key.first << 32 | key.second;
    for (; old != merge->old_end; old++) {
        uint64_t old_sides = (uint64_t)old->a << 32 | old->b;
        if (old_sides >= sides && (old_sides > sides || old->cell >= key.third)) break;
        *next = *old;
        next += stays(merge, old);
    }
    merge->old = old, merge->next = next;
}

static bool either_in(const p2_bits_t *set, p2_keyed_t key) {
    return p2_bits_has(set, key.first) || p2_bits_has(set, key.second);
}

/* `key.value` is a woken island's manifold for it, if any. */
P2_INLINE void merge_key(merge_t *merge, p2_keyed_t key) {

    keep_old_before(merge, key);
    const p2_pair_t *old = merge->old;
    if (old != merge->old_end && old->a == key.first && old->b == key.second && old->cell == key.third) {
        merge->old++;
        if (key.value == P2_NONE && !either_in(&merge->contacts->edited, key)) {
            *merge->next++ = *old;
            return;
        }
        if (key.value == P2_NONE) key.value = old->contact;
    }
    if (key.value != P2_NONE && either_in(&merge->contacts->replaced, key)) key.value = P2_NONE;
    if (p2_ask_filter(merge->rules, key.first, key.second)) *merge->next++ = p2_mixed_pair(merge->rules, key);
}

static void merge_keys(merge_t *merge, const p2_keyed_t *keys, uint32_t count) {
    const p2_collider_t *colliders = merge->rules->scene->shapes->colliders.at;
    for (uint32_t i = 0; i < count;) {
        p2_keyed_t key = keys[i];
        bool found = false;
        const p2_keyed_t *ahead = &keys[p2_min_u(i + PREFETCH_AHEAD, count - 1)];
        P2_PREFETCH(&colliders[ahead->first]), P2_PREFETCH(&colliders[ahead->second]);
        for (; i < count && p2_keyed_equal(&keys[i], &key); i++) {
            found |= keys[i].value == P2_NONE; /* a key with a manifold was restored, not found */
            key.value = p2_min_u(key.value, keys[i].value);
        }
        if (found) merge_key(merge, key);
    }
    keep_old_before(merge, (p2_keyed_t){P2_NONE, P2_NONE, P2_NONE, P2_NONE});
}

typedef struct {
    merge_t common; /* each task sets its own range */
    const p2_keyed_t *keys;
    uint32_t key_count;
    p2_pairs_t *merged;
    _Atomic uint32_t fillers;
} merge_job_t;

/* How many keys go before the old pair at `index`, where a range begins or ends. */
static uint32_t keys_before(const merge_job_t *job, uint32_t index) {
    const p2_contacts_t *contacts = job->common.contacts;
    if (!index || index >= contacts->pairs.count) return index ? job->key_count : 0;
    p2_keyed_t key = p2_pair_key(&contacts->pairs.at[index]);
    uint32_t low = 0;
    for (uint32_t high = job->key_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (p2_keyed_before(&job->keys[middle], &key)) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* A range has room for all its old pairs and keys. Each but the last pads the room that is left with fillers. */
static void merge_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    merge_job_t *job = context;
    merge_t merge = job->common;
    const p2_pair_t *old = merge.contacts->pairs.at;
    p2_pair_t *merged = job->merged->at;
    uint32_t old_count = merge.contacts->pairs.count, first_key = keys_before(job, begin),
             end_key = keys_before(job, end);
    (void)worker;
    merge.old = old + begin, merge.old_end = old + p2_min_u(end, old_count), merge.next = merged + begin + first_key;
    merge_keys(&merge, job->keys + first_key, end_key - first_key);
    if (end >= old_count) {
        job->merged->count = (uint32_t)(merge.next - merged);
        return;
    }
    atomic_fetch_add(&job->fillers, (uint32_t)(merged + end + end_key - merge.next));
    while (merge.next < merged + end + end_key) *merge.next++ = p2_filler_pair(old[end].a);
}

bool p2_merge_pairs(const p2_pair_rules_t *rules, const p2_pair_sources_t *sources, const p2_resources_t *resources,
                    p2_pairs_t *merged) {
    p2_arena_t *staging = resources->staging;
    uint32_t count = sources->found.count + sources->restored.count, old = sources->contacts->pairs.count;
    p2_arena_reset(staging);
    merged->at = P2_TAKE(staging, p2_pair_t, (size_t)old + count);
    p2_arena_t mark = *staging;
    p2_keyed_t *keys = P2_TAKE(staging, p2_keyed_t, 2 * (size_t)count);
    if (staging->failed) return false;
    p2_copy_bytes(keys, sources->found.at, sources->found.count * sizeof *keys);
    p2_copy_bytes(keys + sources->found.count, sources->restored.at, sources->restored.count * sizeof *keys);
    const p2_bits_t *move_buffer = p2_bits_any(sources->move_buffer) ? sources->move_buffer : NULL;
    merge_job_t job = {{rules, sources->contacts, move_buffer, .proxies = rules->scene->broad->proxies.at},
                       p2_sort(keys, keys + count, count),
                       count,
                       merged,
                       0};
    bool has_callbacks = rules->def->filter || rules->def->mix;
    p2_parallel_for(has_callbacks ? NULL : resources->threads, merge_range, &job, p2_max_u(old, 1), GRAIN);
    p2_arena_rewind(staging, &mark);
    return merged->count - atomic_load(&job.fillers) <= p2_pair_limit(rules) ||
           p2_refuse_pairs(rules, resources->error);
}
