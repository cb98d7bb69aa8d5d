#include "core/arena.h"

struct p2_arena_block {
    p2_arena_block_t *next;
    size_t size; /* with this header's cache line */
};

enum {
    MIN_BLOCK = 32768, /* bytes: less means more blocks while an arena grows, and more is wasted in a small world */
    MIN_TRIMMED_BLOCK = 1 << 20 /* bytes: less frees and allocates again for little gain, and more holds idle memory */
};

/* A new block has room for all that has been taken and half as much again, so that it can replace the others. */
static bool next_block(p2_arena_t *arena, size_t needed) {
    p2_arena_block_t **link = arena->block ? &arena->block->next : &arena->first;
    size_t size = arena->block ? arena->block->size : 0;
    for (; *link && (*link)->size - P2_CACHE_LINE < needed; link = &(*link)->next) size = (*link)->size;
    if (!*link) {
        size = (size > arena->taken + needed ? size : arena->taken + needed) / 2 * 3 + MIN_BLOCK;
        *link = p2_allocate(arena->heap, size);
        if (!*link) return false;
        **link = (p2_arena_block_t){NULL, size};
    }
    arena->block = *link;
    arena->used = P2_CACHE_LINE;
    return true;
}

void *p2_arena_take(p2_arena_t *arena, size_t count, size_t item_size) {
    uint64_t wanted = ((uint64_t)count * item_size + P2_CACHE_LINE - 1) / P2_CACHE_LINE * P2_CACHE_LINE;
    bool fits = arena->block && wanted <= arena->block->size - arena->used;
    if (!fits && (arena->failed || arena->taken + wanted > SIZE_MAX / 4 || !next_block(arena, (size_t)wanted))) {
        arena->failed = true;
        return NULL;
    }
    void *piece = (char *)arena->block + arena->used;
    arena->used += (size_t)wanted;
    arena->taken += (size_t)wanted;
    return piece;
}

void *p2_arena_take_zeroed(p2_arena_t *arena, size_t count, size_t item_size) {
    void *piece = p2_arena_take(arena, count, item_size);
    return piece ? memset(piece, 0, count * item_size) : NULL;
}

bool p2_arena_grow(p2_arena_t *arena, p2_array_t *array, size_t item_size, uint32_t wanted) {
    uint32_t capacity = p2_max_u(p2_max_u(wanted, 2 * array->capacity), 8);
    void *items = p2_arena_take(arena, capacity, item_size);
    if (!items) return false;
    p2_copy_bytes(items, array->at, array->count * item_size);
    array->at = items, array->capacity = capacity;
    return true;
}

void p2_arena_rewind(p2_arena_t *arena, const p2_arena_t *mark) {
    if (arena->taken > arena->peak) arena->peak = arena->taken;
    arena->block = mark->block;
    arena->used = mark->used;
    arena->taken = mark->taken;
}

static void release_first(p2_arena_t *arena) {
    p2_arena_block_t *block = arena->first;
    arena->first = block->next;
    p2_release(arena->heap, block, block->size);
}

void p2_arena_shed(p2_arena_t *arena) {
    while (arena->block && arena->first != arena->block) release_first(arena);
}

void p2_arena_reset(p2_arena_t *arena) {
    while (arena->first && arena->first->next) release_first(arena);
    p2_arena_overlay(arena);
    arena->failed = false;
}

void p2_arena_free(p2_arena_t *arena) {
    while (arena->first) release_first(arena);
    P2_FREE(arena->heap, &arena->zeros);
    p2_arena_reset(arena);
}

bool p2_arena_trim(p2_arena_t *arena) {
    bool is_idle = arena->first && arena->first->size > MIN_TRIMMED_BLOCK && arena->peak < arena->first->size / 4;
    if (is_idle) p2_arena_free(arena);
    arena->peak = 0;
    return is_idle;
}
