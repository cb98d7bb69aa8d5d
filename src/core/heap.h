/* A world's allocator, and arrays that grow through it. Every block starts on a cache line. */
#ifndef P2_CORE_HEAP_H
#define P2_CORE_HEAP_H

#include "core/common.h"

#include <p2d/world.h>

/* All zero is the C library's allocator. */
typedef struct {
    p2_allocate_fn *allocate;
    p2_release_fn *release;
    void *context;
    uint64_t bytes, allocations;
} p2_heap_t;

void *p2_allocate(p2_heap_t *heap, size_t size);
void p2_release(p2_heap_t *heap, void *block, size_t size);

typedef struct {
    void *at;
    uint32_t count, capacity;
} p2_array_t;

#define P2_ARRAY(type)                                                                                                 \
    union {                                                                                                            \
        struct {                                                                                                       \
            type *at; /* NOLINT(bugprone-macro-parentheses) */                                                         \
            uint32_t count, capacity;                                                                                  \
        };                                                                                                             \
        p2_array_t any;                                                                                                \
    }

bool p2_array_grow(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint64_t capacity);
bool p2_array_extend(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint32_t count);
/* Keeps at most `count` items, and room for that many. Room for over four times as many is given back, if it can be. */
void p2_array_shorten(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint32_t count);
void p2_array_free(p2_heap_t *heap, p2_array_t *array, size_t item_size);

/* Makes room for `wanted` items in all, keeping the first `count`. */
#define P2_RESERVE(heap, array, wanted)                                                                                \
    ((wanted) <= (array)->capacity || p2_array_grow(heap, &(array)->any, sizeof *(array)->at, wanted))
/* Raises the count to `wanted` with zeroed items. */
#define P2_EXTEND(heap, array, wanted)                                                                                 \
    ((wanted) <= (array)->count || p2_array_extend(heap, &(array)->any, sizeof *(array)->at, wanted))
#define P2_SHORTEN(heap, array, count) p2_array_shorten(heap, &(array)->any, sizeof *(array)->at, count)
#define P2_TRIM(heap, array) P2_SHORTEN(heap, array, (array)->count)
#define P2_FREE(heap, array) p2_array_free(heap, &(array)->any, sizeof *(array)->at)

#endif
