/* Sets of indices. They change without allocating, copy in one piece, and list in rising order. */
#ifndef P2_CORE_BITS_H
#define P2_CORE_BITS_H

#include "core/arena.h"

typedef P2_ARRAY(uint64_t) p2_bits_t;

typedef struct {
    uint32_t *at;
    uint32_t count;
} p2_indices_t;

P2_INLINE bool p2_bits_reserve(p2_heap_t *heap, p2_bits_t *bits, uint32_t index_count) {
    return P2_EXTEND(heap, bits, p2_divide_up(index_count, 64));
}

P2_INLINE bool p2_bits_has(const p2_bits_t *bits, uint32_t index) { return bits->at[index / 64] >> index % 64 & 1; }
P2_INLINE void p2_bits_add(p2_bits_t *bits, uint32_t index) { bits->at[index / 64] |= (uint64_t)1 << index % 64; }
P2_INLINE void p2_bits_remove(p2_bits_t *bits, uint32_t index) { bits->at[index / 64] &= ~((uint64_t)1 << index % 64); }
P2_INLINE void p2_bits_clear(p2_bits_t *bits) { p2_zero_bytes(bits->at, bits->count * sizeof *bits->at); }

P2_INLINE void p2_bits_put(p2_bits_t *bits, uint32_t index, bool member) {
    if (member) p2_bits_add(bits, index);
    else p2_bits_remove(bits, index);
}

/* Between sets that cover the same indices. */
P2_INLINE void p2_bits_assign(p2_bits_t *to, const p2_bits_t *from) {
    p2_copy_bytes(to->at, from->at, from->count * sizeof *from->at);
}

/* The first member in a later word, or P2_NONE. */
uint32_t p2_bits_after_word(const p2_bits_t *bits, uint32_t word);

/* The first member from `index` on, or P2_NONE. */
P2_INLINE uint32_t p2_bits_next(const p2_bits_t *bits, uint32_t index) {
    uint32_t word = index / 64;
    if (word >= bits->count) return P2_NONE;
    uint64_t rest = bits->at[word] & UINT64_MAX << index % 64;
    return rest ? word * 64 + p2_lowest_bit(rest) : p2_bits_after_word(bits, word);
}

/* The set may change meanwhile. */
#define P2_EACH_BIT(index, bits)                                                                                       \
    for (uint32_t index = p2_bits_next(bits, 0); (index) != P2_NONE; (index) = p2_bits_next(bits, (index) + 1))

/* For sets that are combined word by word: all grow, or none does. */
bool p2_bits_reserve_all(p2_heap_t *heap, p2_bits_t *const *sets, size_t count, uint32_t index_count);
uint32_t p2_bits_count(const p2_bits_t *bits);
/* Adds the members of `from` that are not in `except`, which may be null. */
void p2_bits_unite(p2_bits_t *to, const p2_bits_t *from, const p2_bits_t *except);
/* Returns how many. */
uint32_t p2_bits_write(const p2_bits_t *bits, uint32_t *members);
P2_INLINE bool p2_bits_any(const p2_bits_t *bits) { return p2_bits_next(bits, 0) != P2_NONE; }
/* These take arena memory: test `arena->failed` afterwards. */
p2_bits_t p2_bits_clone(const p2_bits_t *bits, p2_arena_t *arena);
p2_bits_t p2_bits_empty_like(const p2_bits_t *bits, p2_arena_t *arena);
p2_indices_t p2_bits_list(const p2_bits_t *bits, p2_arena_t *arena);

/* Hands out the lowest free index, so that the next one depends only on which are in use. */
typedef struct {
    p2_bits_t used;
    uint32_t count;      /* in use */
    uint32_t end;        /* one past the highest ever used */
    uint32_t first_open; /* no earlier word has a free index */
} p2_slots_t;

/* Callers first reserve `end + 1` indices in `used`. */
uint32_t p2_slots_take(p2_slots_t *slots);
void p2_slots_claim(p2_slots_t *slots, uint32_t index);
void p2_slots_free(p2_slots_t *slots, uint32_t index);

P2_INLINE bool p2_slots_has(const p2_slots_t *slots, uint32_t index) {
    return index < slots->end && p2_bits_has(&slots->used, index);
}

#endif
