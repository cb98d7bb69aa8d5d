#include "core/thread_pool.h"

#include "core/float_mode.h"
#include "core/os.h"

#include <stdatomic.h>

enum {
    SPINS_PER_YIELD = 1000,
    LINGER_NANOSECONDS = 60000 /* about what waking costs, so steps run back to back never pay it */
};

/* Each member has a share of every job, the same part each time, which keeps its data in its own cache. */
typedef struct {
    _Alignas(P2_CACHE_LINE) _Atomic uint64_t share; /* the next block, and above it the end */
    _Alignas(P2_CACHE_LINE) p2_thread_pool_t *pool;
    uint32_t index;
    p2_thread_t thread;
    void *task;
} member_t;

struct p2_thread_pool {
    p2_start_task_fn *start_task;
    p2_finish_task_fn *finish_task;
    void *task_context;
    uint32_t size, started;
    uintptr_t stepping_thread;
    p2_gate_t gate;
    _Alignas(P2_CACHE_LINE) atomic_bool open;
    atomic_bool quit;
    /* The job. A member reads it only while holding one of its blocks, so it cannot change meanwhile. */
    _Alignas(P2_CACHE_LINE) p2_range_fn *work;
    void *context;
    uint32_t count, grain;
    _Alignas(P2_CACHE_LINE) _Atomic uint32_t blocks_done;
    member_t members[];
};

static void idle(uint32_t *spins) {
    if (++*spins % SPINS_PER_YIELD == 0) p2_thread_yield();
#ifdef P2_X86
    _mm_pause();
#endif
}

static uint32_t work_through(p2_thread_pool_t *pool, member_t *owner, uint32_t worker) {
    uint32_t done = 0;
    uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    while ((uint32_t)share < share >> 32) {
        if (!atomic_compare_exchange_weak(&owner->share, &share, share + 1)) continue;
        uint32_t begin = (uint32_t)share * pool->grain;
        pool->work(pool->context, begin, p2_min_u(begin + pool->grain, pool->count), worker);
        share++;
        done++;
    }
    return done;
}

static uint32_t work_for_others(p2_thread_pool_t *pool, uint32_t worker) {
    uint32_t done = 0;
    for (uint32_t i = 1; i < pool->size; i++)
        done += work_through(pool, &pool->members[(worker + i) % pool->size], worker);
    return done;
}

static void help_while_open(member_t *self) {
    p2_thread_pool_t *pool = self->pool;
    uint32_t float_mode = p2_enter_float_mode();
    for (uint32_t spins = 0; atomic_load_explicit(&pool->open, memory_order_relaxed);) {
        uint32_t done = work_through(pool, self, self->index);
        if (!done) {
            idle(&spins);
            continue;
        }
        atomic_fetch_add(&pool->blocks_done, done + work_for_others(pool, self->index));
        spins = 0;
    }
    p2_leave_float_mode(float_mode);
}

static bool is_wanted(void *argument) {
    p2_thread_pool_t *pool = argument;
    return atomic_load(&pool->open) || atomic_load(&pool->quit);
}

static void run_thread(void *argument) {
    member_t *self = argument;
    while (!atomic_load(&self->pool->quit)) {
        help_while_open(self);
        uint64_t bedtime = p2_nanoseconds() + LINGER_NANOSECONDS;
        for (uint32_t spins = 0; !is_wanted(self->pool) && p2_nanoseconds() < bedtime;) idle(&spins);
        p2_gate_wait_until(&self->pool->gate, is_wanted, self->pool);
    }
}

static void run_task(void *argument) {
    member_t *self = argument;
    /* A job system may run the task on the stepping thread, which must not wait for itself. */
    if (p2_thread_self() != self->pool->stepping_thread) help_while_open(self);
}

static size_t bytes_for(uint32_t size) { return sizeof(p2_thread_pool_t) + size * sizeof(member_t); }

static bool start_threads(p2_thread_pool_t *pool) {
    for (; pool->started < pool->size; pool->started++) {
        member_t *member = &pool->members[pool->started];
        member->thread = (p2_thread_t){.run = run_thread, .argument = member};
        if (!p2_thread_start(&member->thread)) return false;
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
    for (uint32_t i = 0; i < size; i++) pool->members[i].pool = pool, pool->members[i].index = i;

    if (!p2_gate_init(&pool->gate)) p2_release(heap, pool, bytes_for(size));
    else if (!pool->start_task && !start_threads(pool)) p2_thread_pool_destroy(heap, pool);
    else return pool;
    p2_refuse(error, P2_ERROR_UNSUPPORTED, "thread_count is %u, but the system would not start a thread",
              (unsigned)size);
    return NULL;
}

void p2_thread_pool_destroy(p2_heap_t *heap, p2_thread_pool_t *pool) {
    if (!pool) return;
    atomic_store(&pool->quit, true);
    p2_gate_wake_all(&pool->gate);
    for (uint32_t i = 1; i < pool->started; i++) p2_thread_join(&pool->members[i].thread);
    p2_gate_destroy(&pool->gate);
    p2_release(heap, pool, bytes_for(pool->size));
}

void p2_thread_pool_open(p2_thread_pool_t *pool) {
    pool->stepping_thread = p2_thread_self();
    atomic_store(&pool->open, true);
    if (!pool->start_task) p2_gate_wake_all(&pool->gate);
    for (uint32_t i = 1; pool->start_task && i < pool->size; i++)
        pool->members[i].task = pool->start_task(pool->task_context, run_task, &pool->members[i]);
}

bool p2_thread_pool_try_open(p2_thread_pool_t *pool) {
    if (pool->start_task || atomic_exchange(&pool->open, true)) return false;
    p2_gate_wake_all(&pool->gate);
    return true;
}

void p2_thread_pool_close(p2_thread_pool_t *pool) {
    atomic_store(&pool->open, false);
    for (uint32_t i = 1; pool->start_task && i < pool->size; i++)
        pool->finish_task(pool->task_context, pool->members[i].task);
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
    uint64_t blocks = p2_divide_up(count, grain), size = pool->size;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t begin = (blocks * i + size - 1) / size, end = (blocks * (i + 1) + size - 1) / size;
        atomic_store_explicit(&pool->members[i].share, end << 32 | begin, memory_order_release);
    }
    uint32_t done = work_through(pool, &pool->members[0], 0);
    done += work_for_others(pool, 0);
    for (uint32_t spins = 0; done + atomic_load(&pool->blocks_done) < blocks;) idle(&spins);
}
