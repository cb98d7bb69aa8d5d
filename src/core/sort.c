#include "core/sort.h"

/* Insertion sort is quadratic, but a radix pass has a fixed cost of DIGITS counters. The limit changes only speed. */
enum { MAX_INSERTION_SORT = 40, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(p2_keyed_t *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        p2_keyed_t item = items[i];
        uint32_t at = i;
        for (; at > 0 && p2_keyed_before(&item, &items[at - 1]); at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

P2_INLINE uint32_t word_at(const p2_keyed_t *item, size_t offset) {
    uint32_t word;
    memcpy(&word, (const char *)item + offset, sizeof word);
    return word;
}

static void scatter_by_digit(const p2_keyed_t *from, p2_keyed_t *to, uint32_t count, size_t offset, uint32_t shift) {
    uint32_t starts[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++) starts[(word_at(&from[i], offset) >> shift) % DIGITS]++;
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (uint32_t i = 0; i < count; i++) to[starts[(word_at(&from[i], offset) >> shift) % DIGITS]++] = from[i];
}

p2_keyed_t *p2_sort(p2_keyed_t *items, p2_keyed_t *spare, uint32_t count) {
    if (count <= MAX_INSERTION_SORT) {
        sort_by_insertion(items, count);
        return items;
    }
    uint32_t in_order = 1;
    while (in_order < count && !p2_keyed_before(&items[in_order], &items[in_order - 1])) in_order++;
    if (in_order == count) return items;
    const size_t offsets[] = {offsetof(p2_keyed_t, third), offsetof(p2_keyed_t, second), offsetof(p2_keyed_t, first)};
    for (size_t word = 0; word < P2_LENGTH(offsets); word++) {
        uint32_t varying = 0;
        for (uint32_t i = 1; i < count; i++)
            varying |= word_at(&items[i], offsets[word]) ^ word_at(items, offsets[word]);
        for (uint32_t shift = 0; shift < 32; shift += DIGIT_BITS) {
            if (!((varying >> shift) % DIGITS)) continue;
            p2_keyed_t *sorted = spare;
            scatter_by_digit(items, sorted, count, offsets[word], shift);
            spare = items;
            items = sorted;
        }
    }
    return items;
}

uint32_t p2_lower_bound(const p2_keyed_t *items, uint32_t count, p2_keyed_t key) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (p2_keyed_before(&items[middle], &key)) low = middle + 1;
        else count = middle;
    }
    return low;
}

p2_keyed_t *p2_sort_in(p2_arena_t *arena, p2_keyed_t *items, uint32_t count) {
    p2_keyed_t *spare = P2_TAKE(arena, p2_keyed_t, count);
    return arena->failed ? NULL : count ? p2_sort(items, spare, count) : spare;
}
