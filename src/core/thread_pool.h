/* The threads that help with a step, built in or lent by the game's job system. The stepping thread can do
 * every job alone and waits only for blocks that a worker has begun, so a late worker costs nothing. */
#ifndef P2_CORE_THREAD_POOL_H
#define P2_CORE_THREAD_POOL_H

#include "core/error.h"
#include "core/heap.h"

typedef struct p2_thread_pool p2_thread_pool_t;

/* Works on items `begin` to `end`. `worker` is below the pool's size, and is for choosing scratch memory. */
typedef void p2_range_fn(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* Takes the thread count, which is over 1, and the task callbacks from the def. */
p2_thread_pool_t *p2_thread_pool_create(p2_heap_t *heap, const p2_world_def_t *def, p2_error_t *error);
void p2_thread_pool_destroy(p2_heap_t *heap, p2_thread_pool_t *pool);

/* Between these two, workers spin for work. Outside them, they sleep. */
void p2_thread_pool_open(p2_thread_pool_t *pool);
void p2_thread_pool_close(p2_thread_pool_t *pool);
/* For any thread. Fails if the pool is in use, or is the game's job system, which only a step may call. */
bool p2_thread_pool_try_open(p2_thread_pool_t *pool);

/* A null pool is the calling thread alone. */
uint32_t p2_worker_count(const p2_thread_pool_t *pool);
/* Covers `count` items with ranges that start at multiples of `grain`, and returns when all are done. */
void p2_parallel_for(p2_thread_pool_t *pool, p2_range_fn *work, void *context, uint32_t count, uint32_t grain);

#endif
