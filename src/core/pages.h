/* Lets a copy skip the parts of an array that two worlds already share. Each page of items has a stamp:
 * a hash of its contents, or 0 if it was edited since it was last stamped or holds something that a step moves. */
#ifndef P2_CORE_PAGES_H
#define P2_CORE_PAGES_H

#include "core/bits.h"

/* It divides 64, so a page's items share a word of a bit set. Fewer mean more stamps to compare, and more mean more
 * to copy for each item that changes. */
enum { P2_PAGE_ITEMS = 16 };

/* The longest run of stamped pages, which two worlds can compare at once. */
typedef struct {
    uint32_t first, end;
    uint32_t holes;  /* of its pages, those that have lost their stamps */
    uint32_t misses; /* pages stamped outside it since it was found */
    uint64_t hash;   /* a sum over its stamps, so that one can be exchanged */
} p2_page_run_t;

typedef struct {
    p2_page_run_t run;
    P2_ARRAY(uint64_t) stamps;
    p2_bits_t edited;
} p2_pages_t;

bool p2_pages_reserve(p2_heap_t *heap, p2_pages_t *pages, uint32_t item_count);

void p2_pages_edit(p2_pages_t *pages, uint32_t item);
void p2_pages_edit_range(p2_pages_t *pages, uint32_t first, uint32_t end);

/* Continues the hash `stamp` over one page of the array. Returns 0 if and only if the page is not full. */
uint64_t p2_page_stamp(uint64_t stamp, const p2_array_t *array, size_t item_size, uint32_t page);
#define P2_PAGE_STAMP(stamp, array, page) p2_page_stamp(stamp, &(array)->any, sizeof *(array)->at, page)

/* For each edited page in turn, lowest first. */
void p2_pages_set_stamp(p2_pages_t *pages, uint32_t page, uint64_t stamp);

/* Once all that the pages describe is copied. `to` has the room. */
void p2_pages_copy_stamps(p2_pages_t *to, const p2_pages_t *from);
/* Copies the pages whose stamps differ. `to` has the room. */
void p2_pages_copy(p2_array_t *to, const p2_pages_t *to_pages, const p2_array_t *from, const p2_pages_t *from_pages,
                   size_t item_size);

#endif
