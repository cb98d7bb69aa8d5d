/* Memory that is taken in pieces from a world's allocator, and given back all at once. */
#ifndef P2L_ARENA_H
#define P2L_ARENA_H

#include <p2d/world.h>

typedef struct allocator_t {
    p2_allocate_fn *allocate; /* Null for malloc. */
    p2_release_fn *release;
    void *context;
} allocator_t;

typedef struct arena_t {
    allocator_t allocator;
    struct block_t *blocks;
    unsigned char *next;
    size_t room;
} arena_t;

/* Returns zeroed bytes that are aligned for a double or a pointer, or null. */
void *p2l_arena_take(arena_t *arena, size_t size);
/* The arena may lie in its own memory. If it does not, it can be used again. */
void p2l_arena_release(arena_t *arena);

#endif
