#include "core/heap.h"

#include <stdlib.h>

/* A block is over-allocated by a cache line; the byte before it holds its offset into the allocation. */
static uint8_t *align_block(uint8_t *raw) { return raw + P2_CACHE_LINE - (uintptr_t)raw % P2_CACHE_LINE; }

static void *claim(p2_heap_t *heap, uint8_t *raw, size_t size) {
    uint8_t *block = align_block(raw);
    block[-1] = (uint8_t)(block - raw);
    heap->bytes += size + P2_CACHE_LINE;
    heap->allocations++;
    return block;
}

void *p2_allocate(p2_heap_t *heap, size_t size) {
    if (size > SIZE_MAX / 2) return NULL;
    uint8_t *raw = heap->allocate ? heap->allocate(heap->context, size + P2_CACHE_LINE) : malloc(size + P2_CACHE_LINE);
    return raw ? claim(heap, raw, size) : NULL;
}

/* glibc takes the freeing of a large block as a sign to stop mapping blocks one by one, and from then on keeps every
 * outgrown array in memory. A block that is shrunk first gives no such sign. */
static void free_quietly(void *raw) {
    void *shrunk = realloc(raw, 1);
    free(shrunk ? shrunk : raw);
}

void p2_release(p2_heap_t *heap, void *block, size_t size) {
    if (!block) return;
    uint8_t *raw = (uint8_t *)block - ((uint8_t *)block)[-1];
    heap->bytes -= size + P2_CACHE_LINE;
    if (heap->release) heap->release(heap->context, raw, size + P2_CACHE_LINE);
    else free_quietly(raw);
}

/* realloc can remap a large block, so that old and new are never in memory together. */
static void *resize_in_place(p2_heap_t *heap, uint8_t *block, size_t old_size, size_t new_size, size_t kept) {
    size_t offset = block[-1];
    uint8_t *raw = realloc(block - offset, new_size + P2_CACHE_LINE);
    if (!raw) return NULL;
    if (align_block(raw) != raw + offset) memmove(align_block(raw), raw + offset, kept);
    heap->bytes -= old_size + P2_CACHE_LINE;
    return claim(heap, raw, new_size);
}

static void *resize(p2_heap_t *heap, void *block, size_t old_size, size_t new_size, size_t kept) {
    if (block && !heap->allocate) return resize_in_place(heap, block, old_size, new_size, kept);
    void *grown = p2_allocate(heap, new_size);
    if (!grown || !block) return grown;
    memcpy(grown, block, kept);
    p2_release(heap, block, old_size);
    return grown;
}

bool p2_array_grow(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint64_t capacity) {
    uint64_t usual = array->capacity + (uint64_t)array->capacity / 2;
    capacity += capacity / 8 + 8; /* so that a count that wavers does not allocate again */
    if (capacity < usual) capacity = usual;
    if (capacity >= UINT32_MAX || capacity > SIZE_MAX / 2 / item_size) return false;
    void *at =
        resize(heap, array->at, array->capacity * item_size, (size_t)capacity * item_size, array->count * item_size);
    if (!at) return false;
    array->at = at;
    array->capacity = (uint32_t)capacity;
    return true;
}

bool p2_array_extend(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint32_t count) {
    if (count > array->capacity && !p2_array_grow(heap, array, item_size, count)) return false;
    memset((char *)array->at + array->count * item_size, 0, (count - array->count) * item_size);
    array->count = count;
    return true;
}

void p2_array_shorten(p2_heap_t *heap, p2_array_t *array, size_t item_size, uint32_t count) {
    uint32_t capacity = count + 8;
    array->count = p2_min_u(array->count, count);
    if (capacity >= array->capacity / 4) return;
    void *at = resize(heap, array->at, array->capacity * item_size, capacity * item_size, array->count * item_size);
    if (at) array->at = at, array->capacity = capacity;
}

void p2_array_free(p2_heap_t *heap, p2_array_t *array, size_t item_size) {
    p2_release(heap, array->at, array->capacity * item_size);
    *array = (p2_array_t){0};
}
