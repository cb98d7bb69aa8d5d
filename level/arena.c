#include "arena.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, BLOCK_SIZE = 16384 };

typedef struct block_t {
    struct block_t *next;
    void *start; /* As allocated, at any alignment. */
    size_t size;
} block_t;

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static unsigned char *add_block(arena_t *arena, size_t room) {
    const allocator_t *allocator = &arena->allocator;
    size_t size = ALIGNMENT + aligned(sizeof(block_t)) + room;
    unsigned char *start = allocator->allocate ? allocator->allocate(allocator->context, size) : calloc(1, size);
    if (!start) return NULL;
    if (allocator->allocate) memset(start, 0, size);
    block_t *block = (void *)(start + (0 - (uintptr_t)start) % ALIGNMENT);
    *block = (block_t){arena->blocks, start, size};
    arena->blocks = block;
    return (unsigned char *)block + aligned(sizeof *block);
}

void *p2l_arena_take(arena_t *arena, size_t size) {
    if (size > SIZE_MAX / 2) return NULL;
    size = aligned(size ? size : 1);
    if (size > BLOCK_SIZE / 4) return add_block(arena, size);
    if (size > arena->room) {
        unsigned char *fresh = add_block(arena, BLOCK_SIZE);
        if (!fresh) return NULL;
        arena->next = fresh;
        arena->room = BLOCK_SIZE;
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

void p2l_arena_release(arena_t *arena) {
    allocator_t allocator = arena->allocator;
    block_t *block = arena->blocks;
    *arena = (arena_t){.allocator = allocator};
    while (block) {
        block_t gone = *block;
        if (allocator.allocate) allocator.release(allocator.context, gone.start, gone.size);
        else free(gone.start);
        block = gone.next;
    }
}
