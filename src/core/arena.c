#include "core/arena.h"

struct p2_arena_block {
    p2_arena_block_t *older;
    size_t size; /* with this header's cache line */
};

enum { SMALLEST_BLOCK = 16384 };

/* A first block holds the peak with room to spare; later ones grow geometrically. */
static bool add_block(p2_arena_t *arena, size_t needed) {
    size_t size = arena->block ? arena->total / 2 : arena->peak + arena->peak / 2;
    size = (size > needed ? size : needed) + SMALLEST_BLOCK;
    p2_arena_block_t *block = p2_allocate(arena->heap, size);
    if (!block) return false;
    *block = (p2_arena_block_t){arena->block, size};
    arena->block = block;
    arena->used = P2_CACHE_LINE;
    return true;
}

void *p2_arena_take(p2_arena_t *arena, size_t count, size_t item_size) {
    uint64_t wanted = ((uint64_t)count * item_size + P2_CACHE_LINE - 1) / P2_CACHE_LINE * P2_CACHE_LINE;
    size_t size = (size_t)wanted;
    bool fits = arena->block && wanted <= arena->block->size - arena->used;
    if (!fits && (arena->failed || wanted > SIZE_MAX / 4 || !add_block(arena, size))) {
        arena->failed = true;
        return NULL;
    }
    void *piece = (char *)arena->block + arena->used;
    arena->used += size;
    arena->total += size;
    if (arena->total > arena->peak) arena->peak = arena->total;
    return piece;
}

void *p2_arena_take_zeroed(p2_arena_t *arena, size_t count, size_t item_size) {
    void *piece = p2_arena_take(arena, count, item_size);
    return piece ? memset(piece, 0, count * item_size) : NULL;
}

void p2_arena_rewind(p2_arena_t *arena, const p2_arena_t *mark) {
    arena->used = arena->block == mark->block ? mark->used : P2_CACHE_LINE;
    arena->total = mark->total;
}

void p2_arena_reset(p2_arena_t *arena) {
    /* The need that failed is forgotten, or every later request would ask for as much. */
    if (arena->failed) arena->peak = 0;
    if (arena->block && arena->block->older) p2_arena_free(arena);
    arena->used = P2_CACHE_LINE;
    arena->total = 0;
    arena->failed = false;
}

void p2_arena_free(p2_arena_t *arena) {
    while (arena->block) {
        p2_arena_block_t *block = arena->block;
        arena->block = block->older;
        p2_release(arena->heap, block, block->size);
    }
}
