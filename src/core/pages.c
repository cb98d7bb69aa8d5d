#include "core/pages.h"

bool p2_pages_cover(p2_heap_t *heap, p2_pages_t *pages, uint32_t item_count) {
    uint32_t count = p2_divide_up(item_count, P2_PAGE_ITEMS);
    return P2_EXTEND(heap, &pages->stamps, count) && p2_bits_cover(heap, &pages->edited, count);
}

uint64_t p2_page_stamp(uint64_t stamp, const p2_array_t *array, size_t item_size, uint32_t page) {
    if ((page + 1) * P2_PAGE_ITEMS > array->count) return 0;
    size_t size = P2_PAGE_ITEMS * item_size;
    const char *bytes = (const char *)array->at + page * size;
    uint64_t other = 1; /* two chains, as each waits on a multiplication */
    for (size_t at = 0; at < size; at += 16) {
        uint64_t words[2];
        memcpy(words, bytes + at, sizeof words);
        stamp = p2_hash_word(stamp, words[0]);
        other = p2_hash_word(other, words[1]);
    }
    return p2_hash_word(p2_hash_word(stamp, 1), other) | 1;
}

void p2_pages_copy(p2_array_t *to, const p2_pages_t *to_pages, const p2_array_t *from, const p2_pages_t *from_pages,
                   size_t item_size) {
    const uint64_t *ours = to_pages->stamps.at, *theirs = from_pages->stamps.at;
    uint32_t comparable = p2_min_u(to->count, from->count) / P2_PAGE_ITEMS;
    size_t page_size = P2_PAGE_ITEMS * item_size, start = 0;
    for (uint32_t page = 0; page < comparable; page++) {
        if (!theirs[page] || ours[page] != theirs[page]) continue;
        p2_copy_bytes((char *)to->at + start, (const char *)from->at + start, page * page_size - start);
        start = (page + 1) * page_size;
    }
    size_t rest = from->count * item_size - start;
    if (rest) memcpy((char *)to->at + start, (const char *)from->at + start, rest);
    to->count = from->count;
}
