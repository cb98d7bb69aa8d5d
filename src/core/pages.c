#include "core/pages.h"

bool p2_pages_reserve(p2_heap_t *heap, p2_pages_t *pages, uint32_t item_count) {
    uint32_t count = p2_divide_up(item_count, P2_PAGE_ITEMS);
    return P2_EXTEND(heap, &pages->stamps, count) && p2_bits_reserve(heap, &pages->edited, count);
}

uint64_t p2_page_stamp(uint64_t stamp, const p2_array_t *array, size_t item_size, uint32_t page) {
    if ((page + 1) * P2_PAGE_ITEMS > array->count) return 0;
    size_t size = P2_PAGE_ITEMS * item_size;
    const char *bytes = (const char *)array->at + page * size;
    uint64_t other = 1; /* a second chain hides the multiplication's latency */
    for (size_t at = 0; at < size; at += 16) {
        uint64_t words[2];
        memcpy(words, bytes + at, sizeof words);
        stamp = p2_hash_word(stamp, words[0]);
        other = p2_hash_word(other, words[1]);
    }
    return p2_hash_word(p2_hash_word(stamp, 1), other) | 1;
}

static uint64_t term_of(uint32_t page, uint64_t stamp) { return p2_hash_word(p2_hash_word(1, page), stamp); }
static bool is_in_run(const p2_page_run_t *run, uint32_t page) { return page - run->first < run->end - run->first; }

static void find_run(p2_pages_t *pages) {
    pages->run = (p2_page_run_t){0};
    uint64_t hash = 0;
    for (uint32_t page = 0, first = 0; page < pages->stamps.count; page++) {
        hash += term_of(page, pages->stamps.at[page]);
        if (!pages->stamps.at[page]) first = page + 1, hash = 0;
        else if (page + 1 - first > pages->run.end - pages->run.first)
            pages->run = (p2_page_run_t){first, page + 1, .hash = hash};
    }
}

/* Finding the run reads every stamp, so it waits until the run is broken, or enough pages have been stamped to pay. */
void p2_pages_set_stamp(p2_pages_t *pages, uint32_t page, uint64_t stamp) {
    p2_page_run_t *run = &pages->run;
    pages->stamps.at[page] = stamp;
    p2_bits_remove(&pages->edited, page);
    if (stamp && is_in_run(run, page)) run->hash += term_of(page, stamp), run->holes--;
    else run->misses += stamp != 0;
    bool due = run->holes || run->misses > (run->end ? pages->stamps.count / 8 : 0);
    if (due && p2_bits_next(&pages->edited, page) == P2_NONE) find_run(pages);
}

static p2_page_run_t shared_run(const p2_pages_t *a, const p2_pages_t *b) {
    bool shared = !a->run.holes && !b->run.holes && a->run.hash == b->run.hash && a->run.first == b->run.first &&
                  a->run.end == b->run.end;
    return shared ? a->run : (p2_page_run_t){0};
}

static void copy_between(void *to, const void *from, size_t begin, size_t end) {
    if (end > begin) memcpy((char *)to + begin, (const char *)from + begin, end - begin);
}

void p2_pages_copy_stamps(p2_pages_t *to, const p2_pages_t *from) {
    p2_page_run_t run = shared_run(to, from);
    copy_between(to->stamps.at, from->stamps.at, 0, run.first * sizeof(uint64_t));
    copy_between(to->stamps.at, from->stamps.at, run.end * sizeof(uint64_t), from->stamps.count * sizeof(uint64_t));
    to->stamps.count = from->stamps.count;
    to->run = from->run;
}

void p2_pages_copy(p2_array_t *to, const p2_pages_t *to_pages, const p2_array_t *from, const p2_pages_t *from_pages,
                   size_t item_size) {
    const uint64_t *ours = to_pages->stamps.at, *theirs = from_pages->stamps.at;
    p2_page_run_t run = shared_run(to_pages, from_pages);
    uint32_t comparable = p2_min_u(to->count, from->count) / P2_PAGE_ITEMS;
    size_t page_size = P2_PAGE_ITEMS * item_size, start = 0;
    for (uint32_t page = 0; page < comparable; page++) {
        if (!theirs[page] || ours[page] != theirs[page]) continue;
        copy_between(to->at, from->at, start, page * page_size);
        if (page == run.first && run.end) page = run.end - 1;
        start = (page + 1) * page_size;
    }
    copy_between(to->at, from->at, start, from->count * item_size);
    to->count = from->count;
}

void p2_pages_edit(p2_pages_t *pages, uint32_t item) {
    uint32_t page = item / P2_PAGE_ITEMS;
    if (p2_bits_has(&pages->edited, page)) return;
    uint64_t *stamp = &pages->stamps.at[page];
    if (*stamp && is_in_run(&pages->run, page)) pages->run.hash -= term_of(page, *stamp), pages->run.holes++;
    *stamp = 0;
    p2_bits_add(&pages->edited, page);
}

void p2_pages_edit_range(p2_pages_t *pages, uint32_t first, uint32_t end) {
    for (uint32_t item = first - first % P2_PAGE_ITEMS; item < end; item += P2_PAGE_ITEMS) p2_pages_edit(pages, item);
}
