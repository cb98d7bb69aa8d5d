#include "core/crew.h"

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
    _Alignas(P2_CACHE_LINE) p2_crew_t *crew;
    uint32_t index;
    p2_thread_t thread;
    void *task;
} member_t;

struct p2_crew {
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
#if defined(__SSE2__) || defined(_M_X64)
    _mm_pause();
#endif
}

static uint32_t work_through(p2_crew_t *crew, member_t *owner, uint32_t worker) {
    uint32_t done = 0;
    uint64_t share = atomic_load_explicit(&owner->share, memory_order_relaxed);
    while ((uint32_t)share < share >> 32) {
        if (!atomic_compare_exchange_weak(&owner->share, &share, share + 1)) continue;
        uint32_t begin = (uint32_t)share * crew->grain;
        crew->work(crew->context, begin, p2_min_u(begin + crew->grain, crew->count), worker);
        share++;
        done++;
    }
    return done;
}

static uint32_t work_for_others(p2_crew_t *crew, uint32_t worker) {
    uint32_t done = 0;
    for (uint32_t i = 1; i < crew->size; i++)
        done += work_through(crew, &crew->members[(worker + i) % crew->size], worker);
    return done;
}

static void help_while_open(member_t *self) {
    p2_crew_t *crew = self->crew;
    uint32_t float_mode = p2_enter_float_mode();
    for (uint32_t spins = 0; atomic_load_explicit(&crew->open, memory_order_relaxed);) {
        uint32_t done = work_through(crew, self, self->index);
        if (!done) {
            idle(&spins);
            continue;
        }
        atomic_fetch_add(&crew->blocks_done, done + work_for_others(crew, self->index));
        spins = 0;
    }
    p2_leave_float_mode(float_mode);
}

static bool is_wanted(void *argument) {
    p2_crew_t *crew = argument;
    return atomic_load(&crew->open) || atomic_load(&crew->quit);
}

static void run_thread(void *argument) {
    member_t *self = argument;
    while (!atomic_load(&self->crew->quit)) {
        help_while_open(self);
        uint64_t bedtime = p2_nanoseconds() + LINGER_NANOSECONDS;
        for (uint32_t spins = 0; !is_wanted(self->crew) && p2_nanoseconds() < bedtime;) idle(&spins);
        p2_gate_wait_until(&self->crew->gate, is_wanted, self->crew);
    }
}

static void run_task(void *argument) {
    member_t *self = argument;
    /* A job system may run the task on the stepping thread, which must not wait for itself. */
    if (p2_thread_self() != self->crew->stepping_thread) help_while_open(self);
}

static size_t bytes_for(uint32_t size) { return sizeof(p2_crew_t) + size * sizeof(member_t); }

static bool start_threads(p2_crew_t *crew) {
    for (; crew->started < crew->size; crew->started++) {
        member_t *member = &crew->members[crew->started];
        member->thread = (p2_thread_t){.run = run_thread, .argument = member};
        if (!p2_thread_start(&member->thread)) return false;
    }
    return true;
}

p2_crew_t *p2_crew_create(p2_heap_t *heap, const p2_world_def_t *def, p2_problem_t *problem) {
    uint32_t size = (uint32_t)def->thread_count;
    p2_crew_t *crew = p2_allocate(heap, bytes_for(size));
    if (!crew) return p2_refuse_memory(problem), NULL;
    memset(crew, 0, bytes_for(size));
    crew->start_task = def->start_task;
    crew->finish_task = def->finish_task;
    crew->task_context = def->task_context;
    crew->size = size;
    crew->started = 1;
    for (uint32_t i = 0; i < size; i++) crew->members[i].crew = crew, crew->members[i].index = i;

    if (!p2_gate_init(&crew->gate)) p2_release(heap, crew, bytes_for(size));
    else if (!crew->start_task && !start_threads(crew)) p2_crew_destroy(heap, crew);
    else return crew;
    p2_refuse(problem, P2_ERROR_UNSUPPORTED, "thread_count is %u, but the system would not start a thread",
              (unsigned)size);
    return NULL;
}

void p2_crew_destroy(p2_heap_t *heap, p2_crew_t *crew) {
    if (!crew) return;
    atomic_store(&crew->quit, true);
    p2_gate_wake_all(&crew->gate);
    for (uint32_t i = 1; i < crew->started; i++) p2_thread_join(&crew->members[i].thread);
    p2_gate_destroy(&crew->gate);
    p2_release(heap, crew, bytes_for(crew->size));
}

void p2_crew_open(p2_crew_t *crew) {
    crew->stepping_thread = p2_thread_self();
    atomic_store(&crew->open, true);
    if (!crew->start_task) p2_gate_wake_all(&crew->gate);
    for (uint32_t i = 1; crew->start_task && i < crew->size; i++)
        crew->members[i].task = crew->start_task(crew->task_context, run_task, &crew->members[i]);
}

void p2_crew_close(p2_crew_t *crew) {
    atomic_store(&crew->open, false);
    for (uint32_t i = 1; crew->start_task && i < crew->size; i++)
        crew->finish_task(crew->task_context, crew->members[i].task);
}

uint32_t p2_crew_size(const p2_crew_t *crew) { return crew ? crew->size : 1; }

void p2_crew_run(p2_crew_t *crew, p2_range_fn *work, void *context, uint32_t count, uint32_t grain) {
    if (!crew || count <= grain) {
        if (count) work(context, 0, count, 0);
        return;
    }
    crew->work = work;
    crew->context = context;
    crew->count = count;
    crew->grain = grain;
    atomic_store_explicit(&crew->blocks_done, 0, memory_order_relaxed);
    uint64_t blocks = p2_divide_up(count, grain), size = crew->size;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t begin = (blocks * i + size - 1) / size, end = (blocks * (i + 1) + size - 1) / size;
        atomic_store_explicit(&crew->members[i].share, end << 32 | begin, memory_order_release);
    }
    uint32_t done = work_through(crew, &crew->members[0], 0);
    done += work_for_others(crew, 0);
    for (uint32_t spins = 0; done + atomic_load(&crew->blocks_done) < blocks;) idle(&spins);
}
