#include "core/thread_pool.h"

#include "core/float_mode.h"
#include "core/os.h"

#include <stdatomic.h>

enum {
    /* A yield is a system call, so fewer spins slow a handover. More starve a worker that waits for the same core. */
    SPINS_PER_YIELD = 1000,
    SPIN_NANOSECONDS = 60000 /* before sleeping: about what waking costs, so steps back to back never pay it */
};

/* Each worker starts with the same part of every job, which keeps its data in its own cache, and then steals. */
typedef struct {
    _Alignas(P2_CACHE_LINE) _Atomic uint64_t blocks; /* the next in the low half, and the end in the high */
    _Alignas(P2_CACHE_LINE) p2_thread_pool_t *pool;
    uint32_t index;
    p2_thread_t thread;
    void *task;
} worker_t;

struct p2_thread_pool {
    p2_start_task_fn *start_task;
    p2_finish_task_fn *finish_task;
    void *task_context;
    uint32_t size, started;
    uintptr_t stepping_thread;
    p2_condition_t condition;
    _Alignas(P2_CACHE_LINE) atomic_bool open;
    atomic_bool quit;
    /* The job. A worker reads it only while holding one of its blocks, so it cannot change meanwhile. */
    _Alignas(P2_CACHE_LINE) p2_range_fn *work;
    void *context;
    uint32_t count, grain;
    _Alignas(P2_CACHE_LINE) _Atomic uint32_t blocks_done;
    worker_t workers[];
};

static void spin(uint32_t *spins) {
    if (++*spins % SPINS_PER_YIELD == 0) p2_thread_yield();
#ifdef P2_X86
    _mm_pause();
#endif
}

static uint32_t run_blocks(p2_thread_pool_t *pool, worker_t *owner, uint32_t worker_index) {
    uint32_t done = 0;
    uint64_t blocks = atomic_load_explicit(&owner->blocks, memory_order_relaxed);
    while ((uint32_t)blocks < blocks >> 32) {
        if (!atomic_compare_exchange_weak(&owner->blocks, &blocks, blocks + 1)) continue;
        uint32_t begin = (uint32_t)blocks * pool->grain;
        pool->work(pool->context, begin, p2_min_u(begin + pool->grain, pool->count), worker_index);
        blocks++;
        done++;
    }
    return done;
}

static uint32_t steal_blocks(p2_thread_pool_t *pool, uint32_t worker_index) {
    uint32_t done = 0;
    for (uint32_t i = 1; i < pool->size; i++)
        done += run_blocks(pool, &pool->workers[(worker_index + i) % pool->size], worker_index);
    return done;
}

static void work_while_open(worker_t *self) {
    p2_thread_pool_t *pool = self->pool;
    uint32_t float_mode = p2_enter_float_mode();
    for (uint32_t spins = 0; atomic_load_explicit(&pool->open, memory_order_relaxed);) {
        uint32_t done = run_blocks(pool, self, self->index);
        if (!done) {
            spin(&spins);
            continue;
        }
        atomic_fetch_add(&pool->blocks_done, done + steal_blocks(pool, self->index));
        spins = 0;
    }
    p2_leave_float_mode(float_mode);
}

static bool is_wanted(void *argument) {
    p2_thread_pool_t *pool = argument;
    return atomic_load(&pool->open) || atomic_load(&pool->quit);
}

static void run_thread(void *argument) {
    worker_t *self = argument;
    while (!atomic_load(&self->pool->quit)) {
        work_while_open(self);
        uint64_t deadline = p2_nanoseconds() + SPIN_NANOSECONDS;
        for (uint32_t spins = 0; !is_wanted(self->pool) && p2_nanoseconds() < deadline;) spin(&spins);
        p2_condition_wait(&self->pool->condition, is_wanted, self->pool);
    }
}

static void run_task(void *argument) {
    worker_t *self = argument;
    /* A job system may run the task on the stepping thread, which must not wait for itself. */
    if (p2_thread_self() != self->pool->stepping_thread) work_while_open(self);
}

static size_t bytes_for(uint32_t size) { return sizeof(p2_thread_pool_t) + size * sizeof(worker_t); }

static bool start_threads(p2_thread_pool_t *pool) {
    for (; pool->started < pool->size; pool->started++) {
        worker_t *worker = &pool->workers[pool->started];
        worker->thread = (p2_thread_t){.run = run_thread, .argument = worker};
        if (!p2_thread_start(&worker->thread)) return false;
    }
    return true;
}

p2_thread_pool_t *p2_thread_pool_create(p2_heap_t *heap, const p2_world_def_t *def, p2_error_t *error) {
    uint32_t size = (uint32_t)def->thread_count;
    p2_thread_pool_t *pool = p2_allocate(heap, bytes_for(size));
    if (!pool) return p2_refuse_memory(error), NULL;
    memset(pool, 0, bytes_for(size));
    pool->start_task = def->start_task;
    pool->finish_task = def->finish_task;
    pool->task_context = def->task_context;
    pool->size = size;
    pool->started = 1;
    for (uint32_t i = 0; i < size; i++) pool->workers[i].pool = pool, pool->workers[i].index = i;

    if (!p2_condition_init(&pool->condition)) p2_release(heap, pool, bytes_for(size));
    else if (!pool->start_task && !start_threads(pool)) p2_thread_pool_destroy(heap, pool);
    else return pool;
    p2_refuse(error, P2_ERROR_UNSUPPORTED, "thread_count is %u, but the system would not start a thread",
              (unsigned)size);
    return NULL;
}

void p2_thread_pool_destroy(p2_heap_t *heap, p2_thread_pool_t *pool) {
    if (!pool) return;
    atomic_store(&pool->quit, true);
    p2_condition_broadcast(&pool->condition);
    for (uint32_t i = 1; i < pool->started; i++) p2_thread_join(&pool->workers[i].thread);
    p2_condition_destroy(&pool->condition);
    p2_release(heap, pool, bytes_for(pool->size));
}

void p2_thread_pool_open(p2_thread_pool_t *pool) {
    pool->stepping_thread = p2_thread_self();
    atomic_store(&pool->open, true);
    if (!pool->start_task) p2_condition_broadcast(&pool->condition);
    for (uint32_t i = 1; pool->start_task && i < pool->size; i++)
        pool->workers[i].task = pool->start_task(pool->task_context, run_task, &pool->workers[i]);
}

bool p2_thread_pool_try_open(p2_thread_pool_t *pool) {
    if (pool->start_task || atomic_exchange(&pool->open, true)) return false;
    p2_condition_broadcast(&pool->condition);
    return true;
}

void p2_thread_pool_close(p2_thread_pool_t *pool) {
    atomic_store(&pool->open, false);
    for (uint32_t i = 1; pool->start_task && i < pool->size; i++)
        pool->finish_task(pool->task_context, pool->workers[i].task);
}

uint32_t p2_worker_count(const p2_thread_pool_t *pool) { return pool ? pool->size : 1; }

void p2_parallel_for(p2_thread_pool_t *pool, p2_range_fn *work, void *context, uint32_t count, uint32_t grain) {
    if (!pool || count <= grain) {
        if (count) work(context, 0, count, 0);
        return;
    }
    pool->work = work;
    pool->context = context;
    pool->count = count;
    pool->grain = grain;
    atomic_store_explicit(&pool->blocks_done, 0, memory_order_relaxed);
    uint64_t block_count = p2_divide_up(count, grain), size = pool->size;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t begin = (block_count * i + size - 1) / size, end = (block_count * (i + 1) + size - 1) / size;
        atomic_store_explicit(&pool->workers[i].blocks, end << 32 | begin, memory_order_release);
    }
    uint32_t done = run_blocks(pool, &pool->workers[0], 0);
    done += steal_blocks(pool, 0);
    for (uint32_t spins = 0; done + atomic_load(&pool->blocks_done) < block_count;) spin(&spins);
}
