/* Sets of indices. They change without allocating, copy in one piece, and list in rising order.
 *
 * Each block of 64 words follows a summary word, which says which of them are not zero. So a set of a few members is
 * cheap to list, clear or combine, however many indices it covers. */
#ifndef P2_CORE_BITS_H
#define P2_CORE_BITS_H

#include "core/arena.h"

typedef P2_ARRAY(uint64_t) p2_bits_t;

typedef struct {
    uint32_t *at;
    uint32_t count;
} p2_indices_t;

enum { P2_BITS_BLOCK = 1 + 64 }; /* words, with the summary */

/* The words, with summaries, that cover so many indices. */
P2_INLINE uint32_t p2_bits_length(uint32_t index_count) {
    return p2_divide_up(index_count, 64) + p2_divide_up(index_count, 64 * 64);
}

P2_INLINE bool p2_bits_reserve(p2_heap_t *heap, p2_bits_t *bits, uint32_t index_count) {
    return P2_EXTEND(heap, bits, p2_bits_length(index_count));
}

P2_INLINE uint32_t p2_place_of_word(uint32_t word) { return word + word / 64 + 1; }
P2_INLINE bool p2_bits_covers(const p2_bits_t *bits, uint32_t index) {
    return p2_place_of_word(index / 64) < bits->count;
}

/* The members from 64 `word` on. */
P2_INLINE uint64_t p2_bits_word(const p2_bits_t *bits, uint32_t word) { return bits->at[p2_place_of_word(word)]; }

P2_INLINE void p2_bits_set_word(p2_bits_t *bits, uint32_t word, uint64_t members) {
    uint64_t *summary = &bits->at[(size_t)(word / 64) * P2_BITS_BLOCK];
    bits->at[p2_place_of_word(word)] = members;
    *summary = (*summary & ~((uint64_t)1 << word % 64)) | (uint64_t)(members != 0) << word % 64;
}

P2_INLINE bool p2_bits_has(const p2_bits_t *bits, uint32_t index) {
    return p2_bits_word(bits, index / 64) >> index % 64 & 1;
}

void p2_bits_add(p2_bits_t *bits, uint32_t index);
void p2_bits_remove(p2_bits_t *bits, uint32_t index);
void p2_bits_clear(p2_bits_t *bits);

P2_INLINE void p2_bits_put(p2_bits_t *bits, uint32_t index, bool member) {
    (member ? p2_bits_add : p2_bits_remove)(bits, index);
}

/* Between sets that cover the same indices. */
void p2_bits_assign(p2_bits_t *to, const p2_bits_t *from);

/* Clears the arena's pool of empty sets, and makes room in it for this many. A pooled set is cleared member by member,
 * where any other must be zeroed whole. False for lack of memory. */
bool p2_bits_stock(p2_arena_t *arena, uint32_t set_count, uint32_t index_count);

/* The first word from this one on that has members, or P2_NONE. */
uint32_t p2_bits_next_word(const p2_bits_t *bits, uint32_t word);
/* The first member from `index` on, or P2_NONE. */
uint32_t p2_bits_next(const p2_bits_t *bits, uint32_t index);

/* As p2_bits_next_word, for the union of two sets. */
P2_INLINE uint32_t p2_next_word_of_either(const p2_bits_t *a, const p2_bits_t *b, uint32_t word) {
    return p2_min_u(p2_bits_next_word(a, word), p2_bits_next_word(b, word));
}

#define P2_EACH_WORD(word, bits)                                                                                       \
    for (uint32_t word = p2_bits_next_word(bits, 0); (word) != P2_NONE; (word) = p2_bits_next_word(bits, (word) + 1))
#define P2_EACH_WORD_OF_EITHER(word, a, b)                                                                             \
    for (uint32_t word = p2_next_word_of_either(a, b, 0); (word) != P2_NONE;                                           \
         (word) = p2_next_word_of_either(a, b, (word) + 1))

/* The set may change meanwhile. */
#define P2_EACH_BIT(index, bits)                                                                                       \
    for (uint32_t index = p2_bits_next(bits, 0); (index) != P2_NONE; (index) = p2_bits_next(bits, (index) + 1))

/* For sets that are combined word by word: all grow, or none does. */
bool p2_bits_reserve_all(p2_heap_t *heap, p2_bits_t *const *sets, size_t count, uint32_t index_count);
uint32_t p2_bits_count(const p2_bits_t *bits);
/* One past the last member. */
uint32_t p2_bits_end(const p2_bits_t *bits);
/* Adds the members of `from` that are not in `except`, which may be null. */
void p2_bits_unite(p2_bits_t *to, const p2_bits_t *from, const p2_bits_t *except);
/* Lists the members in rising order, and returns how many. */
uint32_t p2_bits_write(const p2_bits_t *bits, uint32_t *members);

P2_INLINE bool p2_bits_any(const p2_bits_t *bits) {
    for (uint32_t block = 0; block < bits->count; block += P2_BITS_BLOCK)
        if (bits->at[block]) return true;
    return false;
}
/* These take arena memory: test `arena->failed` afterwards. */
p2_bits_t p2_bits_clone(const p2_bits_t *bits, p2_arena_t *arena);
p2_bits_t p2_bits_empty_like(const p2_bits_t *bits, p2_arena_t *arena);
p2_bits_t p2_bits_empty(uint32_t index_count, p2_arena_t *arena);
p2_indices_t p2_bits_list(const p2_bits_t *bits, p2_arena_t *arena);

#endif
