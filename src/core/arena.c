#include "core/arena.h"

struct p2_arena_block {
    p2_arena_block_t *next;
    size_t size; /* with this header's cache line */
};

enum { SMALLEST_BLOCK = 32768 };

/* Each new block is as large as all before it, and has room for the request to double. */
static bool move_on(p2_arena_t *arena, size_t needed) {
    p2_arena_block_t **link = arena->block ? &arena->block->next : &arena->first;
    while (*link && (*link)->size - P2_CACHE_LINE < needed) link = &(*link)->next;
    if (!*link) {
        size_t size = (arena->capacity > 2 * needed ? arena->capacity : 2 * needed) + SMALLEST_BLOCK;
        *link = p2_allocate(arena->heap, size);
        if (!*link) return false;
        **link = (p2_arena_block_t){NULL, size};
        arena->capacity += size;
    }
    arena->block = *link;
    arena->used = P2_CACHE_LINE;
    return true;
}

void *p2_arena_take(p2_arena_t *arena, size_t count, size_t item_size) {
    uint64_t wanted = ((uint64_t)count * item_size + P2_CACHE_LINE - 1) / P2_CACHE_LINE * P2_CACHE_LINE;
    bool fits = arena->block && wanted <= arena->block->size - arena->used;
    if (!fits && (arena->failed || wanted > SIZE_MAX / 8 || !move_on(arena, (size_t)wanted))) {
        arena->failed = true;
        return NULL;
    }
    void *piece = (char *)arena->block + arena->used;
    arena->used += (size_t)wanted;
    return piece;
}

void *p2_arena_take_zeroed(p2_arena_t *arena, size_t count, size_t item_size) {
    void *piece = p2_arena_take(arena, count, item_size);
    return piece ? memset(piece, 0, count * item_size) : NULL;
}

void p2_arena_rewind(p2_arena_t *arena, const p2_arena_t *mark) {
    arena->block = mark->block;
    arena->used = mark->used;
}

void p2_arena_reset(p2_arena_t *arena) {
    arena->block = NULL;
    arena->failed = false;
}

void p2_arena_free(p2_arena_t *arena) {
    while (arena->first) {
        p2_arena_block_t *block = arena->first;
        arena->first = block->next;
        p2_release(arena->heap, block, block->size);
    }
    *arena = (p2_arena_t){.heap = arena->heap};
}
