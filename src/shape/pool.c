#include "shape/pool.h"

bool p2_pool_reserve(p2_heap_t *heap, p2_pool_t *pool, uint64_t units) {
    uint64_t total = pool->units.count + units;
    return total < INT32_MAX && P2_RESERVE(heap, &pool->units, total) &&
           p2_pages_reserve(heap, &pool->pages, (uint32_t)total);
}

void *p2_pool_edit(p2_pool_t *pool, uint32_t block, uint32_t offset, uint32_t bytes) {
    p2_pages_edit_range(&pool->pages, block + offset / 16, block + p2_divide_up(offset + bytes, 16));
    return (char *)&pool->units.at[block] + offset;
}

uint32_t p2_pool_take(p2_pool_t *pool, uint32_t bytes) {
    if (!bytes) return 0;
    uint32_t *first_free = &pool->free_blocks[p2_pool_order(bytes)], units = p2_pool_units(bytes);
    uint32_t block = *first_free ? *first_free - 1 : pool->units.count;
    if (*first_free) memcpy(first_free, &pool->units.at[block], sizeof *first_free);
    else pool->units.count += units;
    pool->used += units;
    memset(p2_pool_edit(pool, block, 0, units * 16), 0, (size_t)units * 16);
    return block;
}

static void list_as_free(p2_pool_t *pool, uint32_t block, uint32_t order) {
    p2_pool_write(pool, block, 0, &pool->free_blocks[order], sizeof *pool->free_blocks);
    pool->free_blocks[order] = block + 1;
}

void p2_pool_free(p2_pool_t *pool, uint32_t block, uint32_t bytes) {
    if (!bytes) return;
    uint32_t end = block + p2_pool_units(bytes);
    pool->used -= end - block;
    if (end < pool->units.count) list_as_free(pool, block, p2_pool_order(bytes));
    else p2_pages_edit_range(&pool->pages, block, end), pool->units.count = block;
}

void p2_pool_trim(p2_heap_t *heap, p2_pool_t *pool) {
    uint32_t count = pool->units.count, end = count;
    uint8_t *orders = p2_allocate(heap, count); /* at a free block's last unit: its order plus 1 */
    if (!orders) return;
    memset(orders, 0, count);
    for (uint32_t order = 0; order < P2_LENGTH(pool->free_blocks); order++)
        for (uint32_t *next = &pool->free_blocks[order]; *next; memcpy(next, &pool->units.at[*next - 1], sizeof *next))
            orders[*next - 2 + (1u << order)] = (uint8_t)(order + 1);
    for (uint32_t at = count; at > 0;) {
        uint32_t order = orders[at - 1], block = at - (order ? 1u << (order - 1) : 1);
        if (order && at == end) end = block;
        else if (order) list_as_free(pool, block, order - 1);
        at = block;
    }
    p2_release(heap, orders, count);
    p2_pages_edit_range(&pool->pages, end, count);
    P2_SHORTEN(heap, &pool->units, end);
}

void p2_pool_write(p2_pool_t *pool, uint32_t block, uint32_t offset, const void *data, uint32_t bytes) {
    if (bytes) memcpy(p2_pool_edit(pool, block, offset, bytes), data, bytes);
}

void p2_pool_stamp_pages(p2_pool_t *pool) {
    P2_EACH_BIT(page, &pool->pages.edited) {
        p2_pages_set_stamp(&pool->pages, page, P2_PAGE_STAMP(1, &pool->units, page));
    }
}
