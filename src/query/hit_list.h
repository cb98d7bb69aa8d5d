/* Keeps the first of a query's results, in order, in the caller's array of hits: a query may not allocate. */
#ifndef P2_QUERY_HIT_LIST_H
#define P2_QUERY_HIT_LIST_H

#include "shape/part.h"

/* The order of results: by rank, which follows a cast's fraction, then by shape and cell. */
typedef struct {
    float rank;
    uint32_t shape;
    p2_part_t part;
} p2_hit_key_t;

P2_INLINE bool p2_hit_key_before(p2_hit_key_t a, p2_hit_key_t b) {
    if (a.rank != b.rank) return a.rank < b.rank;
    return a.shape != b.shape ? a.shape < b.shape : p2_part_before(a.part, b.part);
}

typedef struct {
    const p2_shapes_t *shapes;
    char *hits;
    size_t size; /* of a hit */
    uint32_t capacity;
    uint32_t count; /* of all that were offered */
} p2_hit_list_t;

/* Each shape, or cell, is offered once. */
void p2_hit_list_offer(p2_hit_list_t *list, p2_hit_key_t key);
/* Returns how many were kept. */
uint32_t p2_hit_list_sort(p2_hit_list_t *list);
/* Writing a hit overwrites no part before its own, so write them from the last back. */
p2_part_t p2_hit_list_part(const p2_hit_list_t *list, uint32_t index);

#endif
