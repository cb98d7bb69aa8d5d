#include "body/refit.h"

#include "body/bounds.h"

#include <stdatomic.h>

/* Items in a thread's task. Fewer cost more to hand out than to do; more leave threads idle. */
enum { GRAIN = 512 };

typedef struct {
    p2_bounds_job_t bounds;
    p2_simd_t simd;
    atomic_bool changed;
    atomic_uint fast;
} job_t;

static void refit_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    job_t *job = context;
    (void)worker;
    uint32_t fast = 0;
    if (p2_bounds_kernels(job->simd)->update(&job->bounds, begin, end, &fast))
        atomic_store_explicit(&job->changed, true, memory_order_relaxed);
    if (fast) atomic_fetch_add(&job->fast, fast);
}

/* Returns whether any AABB changed. */
static bool refit_aabbs(p2_broad_t *broad, const p2_scene_t *scene, p2_indices_t colliders, float horizon,
                        bool pairs_found, p2_thread_pool_t *threads) {
    job_t job = {{scene->bodies, scene->shapes, broad->proxies.at, colliders.at, *scene->units, horizon, pairs_found},
                 p2_simd_for(broad->simd, colliders.count),
                 false,
                 0};
    p2_parallel_for(threads, refit_range, &job, colliders.count, GRAIN);
    broad->state.max_fast =
        (pairs_found ? 0 : p2_min_u(broad->state.max_fast, P2_MAX_OBJECTS)) + atomic_load(&job.fast);
    return atomic_load(&job.changed);
}

static void rebuild(p2_broad_t *broad, p2_thread_pool_t *threads, uint32_t *scratch) {
    p2_broad_rebuild(broad, threads, (p2_indices_t){scratch, p2_bits_write(&broad->moving, scratch)});
}

bool p2_refit_dirty(p2_broad_t *broad, const p2_scene_t *scene, const p2_bits_t *dirty, bool all, float horizon,
                    const p2_resources_t *resources, p2_refit_undo_t *undo) {
    if (!all && !p2_bits_any(dirty)) return true;
    uint32_t dirty_count = p2_bits_count(dirty), resting = broad->resting_tree.state.count;
    uint32_t max_moving = p2_min_u(p2_bits_count(&broad->moving) + dirty_count, broad->state.mobile_count);
    uint32_t *list = P2_TAKE(resources->arena, uint32_t, max_moving);
    p2_aabb_t *aabbs = P2_TAKE(resources->arena, p2_aabb_t, all ? max_moving : dirty_count);
    uint32_t *scratch = P2_TAKE(resources->staging, uint32_t, max_moving);
    if (!list || !aabbs || !scratch || !p2_broad_reserve_moving(resources->heap, broad, max_moving)) return false;
    p2_broad_start_moving(broad, dirty);
    *undo = (p2_refit_undo_t){{list, p2_bits_write(all ? &broad->moving : dirty, list)}, aabbs};
    for (uint32_t i = 0; i < undo->colliders.count; i++) aabbs[i] = broad->proxies.at[list[i]].aabb;
    bool grew = refit_aabbs(broad, scene, undo->colliders, horizon, false, resources->threads);
    broad->state.any_moved |= grew;
    if (grew || resting != broad->resting_tree.state.count) rebuild(broad, resources->threads, scratch);
    return true;
}

/* The list of colliders has room for all that move, so it serves as the rebuild's scratch. */
void p2_undo_refit(p2_broad_t *broad, const p2_refit_undo_t *undo, p2_thread_pool_t *threads) {
    for (uint32_t i = 0; i < undo->colliders.count; i++)
        broad->proxies.at[undo->colliders.at[i]].aabb = undo->former_aabbs[i];
    if (undo->colliders.count) rebuild(broad, threads, undo->colliders.at);
}

bool p2_reserve_refit(p2_broad_t *broad, const p2_bits_t *woken, const p2_resources_t *resources, p2_refit_t *refit) {
    uint32_t count = p2_bits_count(&broad->moving) + p2_bits_count(woken);
    *refit = (p2_refit_t){woken, .moving.at = P2_TAKE(resources->arena, uint32_t, count)};
    return refit->moving.at && p2_broad_reserve_moving(resources->heap, broad, count);
}

void p2_refit_moving(p2_broad_t *broad, const p2_scene_t *scene, float horizon, p2_thread_pool_t *threads,
                     p2_refit_t *refit) {
    bool any_woke = p2_bits_any(refit->woken);
    if (any_woke) p2_broad_start_moving(broad, refit->woken);
    refit->moving.count = p2_bits_write(&broad->moving, refit->moving.at);
    broad->state.any_moved = refit_aabbs(broad, scene, refit->moving, horizon, true, threads);
    refit->needs_rebuild = broad->state.any_moved || any_woke || broad->wants_tree != broad->state.in_tree;
}

void p2_finish_refit(p2_broad_t *broad, bool any_slept, p2_thread_pool_t *threads, p2_refit_t *refit) {
    if (any_slept) refit->moving.count = p2_bits_write(&broad->moving, refit->moving.at);
    if (refit->needs_rebuild || any_slept) p2_broad_rebuild(broad, threads, refit->moving);
}
