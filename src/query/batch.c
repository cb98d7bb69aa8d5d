/* Batches of casts, shared among the world's threads. */
#include "query/query.h"

/* A cast takes 0.05 to 1 microsecond, so a block is worth handing over. */
enum { CASTS_PER_BLOCK = 256 };

typedef struct {
    const p2_query_t *query;
    const p2_ray_t *rays;
    char *hits;
    size_t size;
} batch_t;

/* A test of AABBs stops at the first that it meets, and needs none of a cast's set-up. */
static bool is_clear(const p2_world_t *world, const p2_ray_t *ray) {
    p2_bounds_t path = p2_bounds_swept((p2_bounds_t){ray->origin, ray->origin}, ray->translation);
    p2_aabb_t aabb = p2_aabb_around(&world->units, p2_bounds_grown(path, ray->radius));
    return p2_broad_is_clear(&world->broad, P2_IN_ALL, aabb);
}

static void cast_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const batch_t *batch = context;
    p2_query_t query = *batch->query;
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        const p2_ray_t *ray = &batch->rays[i];
        char *hit = batch->hits + i * batch->size;
        query.origin = ray->origin, query.translation = ray->translation, query.probe.radius = ray->radius;
        if (is_clear(query.world, ray)) p2_write_miss(hit, batch->size);
        else p2_cast_first(&query, hit, batch->size);
    }
}

void p2_cast_batch(const p2_query_t *query, const p2_ray_t *rays, uint32_t count, void *hits, size_t size) {
    p2_thread_pool_t *threads = query->world->threads;
    /* The filter's callback is promised the caller's thread. */
    bool shares = threads && count > CASTS_PER_BLOCK && !query->filter.accept && p2_thread_pool_try_open(threads);
    p2_parallel_for(shares ? threads : NULL, cast_range, &(batch_t){query, rays, hits, size}, count, CASTS_PER_BLOCK);
    if (shares) p2_thread_pool_close(threads);
}
