/* One flat array for geometry of varying length, so that it copies with the world. A block is a power of two of
 * 16-byte units, and is named by its first unit. */
#ifndef P2_SHAPE_POOL_H
#define P2_SHAPE_POOL_H

#include "core/pages.h"

#include <p2d/math.h>

typedef struct {
    p2_vec2_t first, second; /* where the block holds points */
} p2_pool_unit_t;

typedef struct {
    P2_ARRAY(p2_pool_unit_t) units;
    p2_pages_t pages;
    uint32_t free_blocks[32]; /* by size: the first one's unit plus 1, or 0 */
    uint32_t used;            /* units */
} p2_pool_t;

P2_INLINE uint32_t p2_pool_order(uint32_t bytes) { return p2_bit_width(p2_divide_up(bytes, 16) - 1); }
P2_INLINE uint32_t p2_pool_units(uint32_t bytes) { return bytes ? 1u << p2_pool_order(bytes) : 0; }
P2_INLINE const void *p2_pool_read(const p2_pool_t *pool, uint32_t block) { return pool->units.at + block; }

/* Makes room for blocks of this many units in all. */
bool p2_pool_reserve(p2_heap_t *heap, p2_pool_t *pool, uint64_t units);
/* A zeroed block. No bytes is fine. */
uint32_t p2_pool_take(p2_pool_t *pool, uint32_t bytes);
void p2_pool_free(p2_pool_t *pool, uint32_t block, uint32_t bytes);
/* Gives back the free blocks at the end, and has the lowest of the others taken first. */
void p2_pool_trim(p2_heap_t *heap, p2_pool_t *pool);
/* Some bytes of a block, for writing. */
void *p2_pool_edit(p2_pool_t *pool, uint32_t block, uint32_t offset, uint32_t bytes);
void p2_pool_write(p2_pool_t *pool, uint32_t block, uint32_t offset, const void *data, uint32_t bytes);
void p2_pool_stamp_pages(p2_pool_t *pool);

#endif
