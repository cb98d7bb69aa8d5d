#include "core/bits.h"

bool p2_bits_reserve_all(p2_heap_t *heap, p2_bits_t *const *sets, size_t count, uint32_t index_count) {
    for (size_t i = 0; i < count; i++)
        if (!P2_RESERVE(heap, sets[i], p2_divide_up(index_count, 64))) return false;
    for (size_t i = 0; i < count; i++) p2_bits_reserve(heap, sets[i], index_count);
    return true;
}

uint32_t p2_bits_count(const p2_bits_t *bits) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < bits->count; i++)
        if (bits->at[i]) count += p2_count_bits(bits->at[i]);
    return count;
}

void p2_bits_unite(p2_bits_t *to, const p2_bits_t *from, const p2_bits_t *except) {
    for (uint32_t i = 0, count = from->count; i < count; i++) to->at[i] |= from->at[i] & ~(except ? except->at[i] : 0);
}

p2_bits_t p2_bits_clone(const p2_bits_t *bits, p2_arena_t *arena) {
    p2_bits_t clone = {.at = P2_TAKE(arena, uint64_t, bits->count)};
    if (!clone.at) return clone;
    clone.count = bits->count;
    p2_bits_assign(&clone, bits);
    return clone;
}

static void write_whole_word(uint32_t first, uint32_t *members) {
    for (uint32_t *end = members + 64; members < end; members += 4, first += 4)
        members[0] = first, members[1] = first + 1, members[2] = first + 2, members[3] = first + 3;
}

uint32_t p2_bits_write(const p2_bits_t *bits, uint32_t *members) {
    uint32_t count = 0;
    for (uint32_t i = 0, words = bits->count; i < words; i++) {
        uint64_t word = bits->at[i];
        if (word == UINT64_MAX) write_whole_word(64 * i, members + count), count += 64, word = 0;
        for (; word; word &= word - 1) members[count++] = i * 64 + p2_lowest_bit(word);
    }
    return count;
}

p2_indices_t p2_bits_list(const p2_bits_t *bits, p2_arena_t *arena) {
    uint32_t *at = P2_TAKE(arena, uint32_t, p2_bits_count(bits));
    return (p2_indices_t){at, at ? p2_bits_write(bits, at) : 0};
}

p2_bits_t p2_bits_empty_like(const p2_bits_t *bits, p2_arena_t *arena) {
    uint64_t *at = P2_TAKE_ZEROED(arena, uint64_t, bits->count);
    return (p2_bits_t){.at = at, .count = at ? bits->count : 0};
}

void p2_slots_claim(p2_slots_t *slots, uint32_t index) {
    p2_bits_add(&slots->used, index);
    slots->count++;
    slots->end = p2_max_u(slots->end, index + 1);
}

uint32_t p2_slots_take(p2_slots_t *slots) {
    while (slots->used.at[slots->first_open] == UINT64_MAX) slots->first_open++;
    uint32_t index = slots->first_open * 64 + p2_lowest_bit(~slots->used.at[slots->first_open]);
    p2_slots_claim(slots, index);
    return index;
}

void p2_slots_free(p2_slots_t *slots, uint32_t index) {
    p2_bits_remove(&slots->used, index);
    slots->count--;
    slots->first_open = p2_min_u(slots->first_open, index / 64);
}

uint32_t p2_bits_after_word(const p2_bits_t *bits, uint32_t word) {
    while (++word < bits->count)
        if (bits->at[word]) return word * 64 + p2_lowest_bit(bits->at[word]);
    return P2_NONE;
}
