#include "query/hit_list.h"

#include "core/sort.h"

/* They stand in the order offered until the list overflows, and then form a heap with the last in order on top. */
typedef struct {
    float rank;
    p2_part_t part;
} entry_t;

_Static_assert(sizeof(entry_t) <= P2_MIN_STRUCT_SIZE, "it must fit any hit");

static p2_hit_key_t get(const p2_hit_list_t *list, uint32_t index) {
    entry_t entry;
    memcpy(&entry, list->hits + index * sizeof entry, sizeof entry);
    return (p2_hit_key_t){entry.rank, list->shapes->colliders.at[entry.part.collider].shape, entry.part};
}

static void set(const p2_hit_list_t *list, uint32_t index, float rank, p2_part_t part) {
    entry_t entry = {rank, part};
    memcpy(list->hits + index * sizeof entry, &entry, sizeof entry);
}

/* Replaces the entry at `at`, in a heap of `count`. */
static void sift_down(const p2_hit_list_t *list, uint32_t at, p2_hit_key_t key, uint32_t count) {
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && p2_hit_key_before(get(list, child), get(list, child + 1));
        p2_hit_key_t later = get(list, child);
        if (!p2_hit_key_before(key, later)) break;
        set(list, at, later.rank, later.part);
    }
    set(list, at, key.rank, key.part);
}

static void make_heap(const p2_hit_list_t *list, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;) sift_down(list, at, get(list, at), count);
}

void p2_hit_list_offer(p2_hit_list_t *list, p2_hit_key_t key) {
    uint32_t at = list->count++;
    if (at == list->capacity) make_heap(list, at);
    if (at < list->capacity) set(list, at, key.rank, key.part);
    else if (list->capacity && p2_hit_key_before(key, get(list, 0))) sift_down(list, 0, key, list->capacity);
}

static void sort_as_heap(const p2_hit_list_t *list, uint32_t count) {
    make_heap(list, count);
    while (count-- > 1) {
        p2_hit_key_t last = get(list, 0);
        sift_down(list, 0, get(list, count), count);
        set(list, count, last.rank, last.part);
    }
}

/* Keyed entries are the larger, so they are made from the last back, and turned back from the first on. */
static void sort_by_radix(const p2_hit_list_t *list, uint32_t count) {
    p2_keyed_t *keyed = (p2_keyed_t *)(void *)list->hits;
    for (uint32_t i = count; i-- > 0;) {
        p2_hit_key_t key = get(list, i);
        keyed[i] = (p2_keyed_t){p2_float_key(key.rank), key.shape, key.part.cell, key.part.collider};
    }
    keyed = p2_sort(keyed, keyed + count, count);
    for (uint32_t i = 0; i < count; i++) set(list, i, 0, (p2_part_t){keyed[i].value, keyed[i].third});
}

uint32_t p2_hit_list_sort(p2_hit_list_t *list) {
    uint32_t kept = p2_min_u(list->count, list->capacity);
    if (kept > 1) (list->size >= 2 * sizeof(p2_keyed_t) ? sort_by_radix : sort_as_heap)(list, kept);
    return kept;
}

p2_part_t p2_hit_list_part(const p2_hit_list_t *list, uint32_t index) { return get(list, index).part; }
