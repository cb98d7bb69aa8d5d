/* Lays arrays out in a block of memory, each on a cache line. With no memory, it only measures. */
#ifndef P2_SOLVER_LAYOUT_H
#define P2_SOLVER_LAYOUT_H

#include "core/common.h"

typedef struct {
    char *memory;
    uint64_t used;
} p2_layout_t;

P2_INLINE void *p2_layout_add(p2_layout_t *layout, uint64_t count, size_t item_size) {
    void *array = layout->memory ? layout->memory + layout->used : NULL;
    layout->used += (count * item_size + P2_CACHE_LINE - 1) / P2_CACHE_LINE * P2_CACHE_LINE;
    return array;
}

#define P2_LAYOUT_ADD(layout, type, count) ((type *)p2_layout_add(layout, count, sizeof(type)))

#endif
