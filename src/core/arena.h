/* Temporary memory: taken piece by piece, given back all at once. Its largest block is kept for reuse. */
#ifndef P2_CORE_ARENA_H
#define P2_CORE_ARENA_H

#include "core/heap.h"

typedef struct p2_arena_block p2_arena_block_t;

/* Starts as {.heap = heap}. */
typedef struct {
    p2_heap_t *heap;
    p2_arena_block_t *first, *block; /* `block` is the one in use */
    size_t used;                     /* bytes of that block */
    size_t taken;                    /* bytes from all blocks */
    size_t peak;                     /* of `taken`, since the last trim */
    P2_ARRAY(uint64_t) zeros;        /* for p2_bits_stock(); `count` of them are lent */
    bool failed;                     /* a request failed since the last reset: one test can follow many requests */
} p2_arena_t;

/* Uninitialised and on a cache line, or null. No items is a valid request. */
void *p2_arena_take(p2_arena_t *arena, size_t count, size_t item_size);
void *p2_arena_take_zeroed(p2_arena_t *arena, size_t count, size_t item_size);
#define P2_TAKE(arena, type, count) ((type *)p2_arena_take(arena, count, sizeof(type)))
#define P2_TAKE_ZEROED(arena, type, count) ((type *)p2_arena_take_zeroed(arena, count, sizeof(type)))

bool p2_arena_grow(p2_arena_t *arena, p2_array_t *array, size_t item_size, uint32_t wanted);
/* As P2_RESERVE, for an array that lives in an arena. What it outgrows is not reused. */
#define P2_GROW(arena, array, wanted)                                                                                  \
    ((wanted) <= (array)->capacity || p2_arena_grow(arena, &(array)->any, sizeof *(array)->at, wanted))
/* Adds the item at the end. False for lack of memory. */
#define P2_PUSH(arena, array, ...)                                                                                     \
    (P2_GROW(arena, array, (array)->count + 1) && ((array)->at[(array)->count++] = (__VA_ARGS__), true))

/* Gives back all that was taken since `mark`, an earlier copy of the arena. */
void p2_arena_rewind(p2_arena_t *arena, const p2_arena_t *mark);
/* Starts again at the beginning, and leaves the contents. Old pieces last until overwritten or shed. */
P2_INLINE void p2_arena_overlay(p2_arena_t *arena) { p2_arena_rewind(arena, &(p2_arena_t){0}); }
/* Frees the blocks before the one in use, with all that was taken from them. */
void p2_arena_shed(p2_arena_t *arena);
/* Gives back everything, forgets a failure, and frees all blocks but the largest. */
void p2_arena_reset(p2_arena_t *arena);
void p2_arena_free(p2_arena_t *arena);
/* After a reset: frees a large block of which no more than a quarter was used since the last call. Returns whether it
 * did. */
bool p2_arena_trim(p2_arena_t *arena);

#endif
