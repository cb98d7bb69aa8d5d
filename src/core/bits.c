#include "core/bits.h"

bool p2_bits_reserve_all(p2_heap_t *heap, p2_bits_t *const *sets, size_t count, uint32_t index_count) {
    if (p2_bits_length(index_count) <= sets[0]->count) return true;
    for (size_t i = 0; i < count; i++)
        if (!P2_RESERVE(heap, sets[i], p2_bits_length(index_count))) return false;
    for (size_t i = 0; i < count; i++) p2_bits_reserve(heap, sets[i], index_count);
    return true;
}

void p2_bits_add(p2_bits_t *bits, uint32_t index) {
    uint32_t word = index / 64;
    uint64_t *members = &bits->at[p2_place_of_word(word)];
    if (!*members) bits->at[(size_t)(word / 64) * P2_BITS_BLOCK] |= (uint64_t)1 << word % 64;
    *members |= (uint64_t)1 << index % 64;
}

void p2_bits_remove(p2_bits_t *bits, uint32_t index) {
    p2_bits_set_word(bits, index / 64, p2_bits_word(bits, index / 64) & ~((uint64_t)1 << index % 64));
}

#define EACH_BLOCK(block, bits) for (uint32_t block = 0; (block) < (bits)->count; (block) += P2_BITS_BLOCK)

/* The array index of the lowest word that a summary names. */
P2_INLINE uint32_t place_in(uint32_t block, uint64_t summary) { return block + 1 + p2_lowest_bit(summary); }

void p2_bits_clear(p2_bits_t *bits) {
    EACH_BLOCK(block, bits) {
        for (uint64_t words = bits->at[block]; words; words &= words - 1) bits->at[place_in(block, words)] = 0;
        bits->at[block] = 0;
    }
}

void p2_bits_assign(p2_bits_t *to, const p2_bits_t *from) {
    EACH_BLOCK(block, from) {
        for (uint64_t words = to->at[block] | from->at[block]; words; words &= words - 1)
            to->at[place_in(block, words)] = from->at[place_in(block, words)];
        to->at[block] = from->at[block];
    }
}

uint32_t p2_bits_end(const p2_bits_t *bits) {
    uint32_t last = P2_NONE;
    P2_EACH_WORD(word, bits) last = word;
    if (last == P2_NONE) return 0;
    uint32_t end = 64 * last;
    for (uint64_t members = p2_bits_word(bits, last); members; members >>= 1) end++;
    return end;
}

uint32_t p2_bits_count(const p2_bits_t *bits) {
    uint32_t count = 0;
    EACH_BLOCK(block, bits)
    for (uint64_t words = bits->at[block]; words; words &= words - 1)
        count += p2_count_bits(bits->at[place_in(block, words)]);
    return count;
}

void p2_bits_unite(p2_bits_t *to, const p2_bits_t *from, const p2_bits_t *except) {
    EACH_BLOCK(block, from)
    for (uint64_t words = from->at[block]; words; words &= words - 1) {
        uint32_t place = place_in(block, words);
        to->at[place] |= from->at[place] & ~(except ? except->at[place] : 0);
        if (to->at[place]) to->at[block] |= words & ~(words - 1);
    }
}

static uint32_t whole_blocks(uint32_t length) { return p2_divide_up(length, P2_BITS_BLOCK) * P2_BITS_BLOCK; }

bool p2_bits_stock(p2_arena_t *arena, uint32_t set_count, uint32_t index_count) {
    uint32_t length = p2_bits_length(index_count), wanted = set_count * whole_blocks(length);
    /* The sets in use are adjacent whole blocks, and so can be cleared as one. */
    p2_bits_clear(&(p2_bits_t){.at = arena->zeros.at, .count = arena->zeros.count});
    arena->zeros.count = 0;
    if (length <= P2_BITS_BLOCK || wanted <= arena->zeros.capacity) return true;
    if (!P2_RESERVE(arena->heap, &arena->zeros, wanted)) return false;
    memset(arena->zeros.at, 0, arena->zeros.capacity * sizeof *arena->zeros.at);
    return true;
}

static p2_bits_t take_empty(uint32_t length, p2_arena_t *arena) {
    uint32_t first = arena->zeros.count;
    if (length > P2_BITS_BLOCK && whole_blocks(length) <= arena->zeros.capacity - first) {
        arena->zeros.count += whole_blocks(length);
        return (p2_bits_t){.at = arena->zeros.at + first, .count = length};
    }
    uint64_t *at = P2_TAKE_ZEROED(arena, uint64_t, length);
    return (p2_bits_t){.at = at, .count = at ? length : 0};
}

p2_bits_t p2_bits_empty(uint32_t index_count, p2_arena_t *arena) {
    return take_empty(p2_bits_length(index_count), arena);
}
p2_bits_t p2_bits_empty_like(const p2_bits_t *bits, p2_arena_t *arena) { return take_empty(bits->count, arena); }

p2_bits_t p2_bits_clone(const p2_bits_t *bits, p2_arena_t *arena) {
    p2_bits_t clone = take_empty(bits->count, arena);
    if (clone.at) p2_bits_assign(&clone, bits);
    return clone;
}

static void write_whole_word(uint32_t first, uint32_t *members) {
    for (uint32_t *end = members + 64; members < end; members += 4, first += 4)
        members[0] = first, members[1] = first + 1, members[2] = first + 2, members[3] = first + 3;
}

uint32_t p2_bits_write(const p2_bits_t *bits, uint32_t *members) {
    uint32_t count = 0;
    EACH_BLOCK(block, bits)
    for (uint64_t words = bits->at[block]; words; words &= words - 1) {
        uint64_t word = bits->at[place_in(block, words)];
        uint32_t first = 64 * (block / P2_BITS_BLOCK * 64 + p2_lowest_bit(words));
        if (word == UINT64_MAX) write_whole_word(first, members + count), count += 64, word = 0;
        for (; word; word &= word - 1) members[count++] = first + p2_lowest_bit(word);
    }
    return count;
}

p2_indices_t p2_bits_list(const p2_bits_t *bits, p2_arena_t *arena) {
    uint32_t *at = P2_TAKE(arena, uint32_t, p2_bits_count(bits));
    return (p2_indices_t){at, at ? p2_bits_write(bits, at) : 0};
}

uint32_t p2_bits_next_word(const p2_bits_t *bits, uint32_t word) {
    uint64_t wanted = UINT64_MAX << word % 64;
    for (uint32_t block = word / 64; block * P2_BITS_BLOCK < bits->count; block++, wanted = UINT64_MAX) {
        uint64_t words = bits->at[(size_t)block * P2_BITS_BLOCK] & wanted;
        if (words) return 64 * block + p2_lowest_bit(words);
    }
    return P2_NONE;
}

uint32_t p2_bits_next(const p2_bits_t *bits, uint32_t index) {
    if (!p2_bits_covers(bits, index)) return P2_NONE;
    uint64_t rest = p2_bits_word(bits, index / 64) >> index % 64;
    if (rest) return index + p2_lowest_bit(rest);
    uint32_t word = p2_bits_next_word(bits, index / 64 + 1);
    return word != P2_NONE ? 64 * word + p2_lowest_bit(p2_bits_word(bits, word)) : P2_NONE;
}
