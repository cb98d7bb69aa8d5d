/* A stable sort of keyed values, so that no order ever comes from a tie or an address. */
#ifndef P2_CORE_SORT_H
#define P2_CORE_SORT_H

#include "core/arena.h"

typedef struct {
    uint32_t first, second, third; /* from the most significant */
    uint32_t value;
} p2_keyed_t;

/* Rises with the number. Adding zero turns -0 into 0. */
P2_INLINE uint32_t p2_float_key(float number) {
    uint32_t bits;
    number += 0.0f;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

P2_INLINE bool p2_keyed_before(const p2_keyed_t *a, const p2_keyed_t *b) {
    uint64_t major_a = (uint64_t)a->first << 32 | a->second, major_b = (uint64_t)b->first << 32 | b->second;
    return major_a != major_b ? major_a < major_b : a->third < b->third;
}

P2_INLINE bool p2_keyed_equal(const p2_keyed_t *a, const p2_keyed_t *b) {
    return a->first == b->first && a->second == b->second && a->third == b->third;
}

/* `spare` is as long as `items`. Returns whichever of the two holds the result. */
p2_keyed_t *p2_sort(p2_keyed_t *items, p2_keyed_t *spare, uint32_t count);
/* The number of sorted items that come before `key`. */
uint32_t p2_lower_bound(const p2_keyed_t *items, uint32_t count, p2_keyed_t key);
/* With spare room from the arena. Null for lack of memory, which may have left `items` null. */
p2_keyed_t *p2_sort_in(p2_arena_t *arena, p2_keyed_t *items, uint32_t count);

#endif
