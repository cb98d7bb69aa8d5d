#include "body/graph.h"

/* Items in a thread's task. Fewer cost more to hand out than to do; more leave threads idle. */
enum { GRAIN = 512 };

typedef struct {
    uint32_t state;
    float rest_time, damping, force;
} summary_t;

typedef struct {
    const p2_body_t *bodies;
    const uint32_t *awake;
    uint32_t *map;
    summary_t *summaries; /* by worker */
} job_t;

static void map_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const job_t job = *(const job_t *)context;
    summary_t summary = job.summaries[worker];
    for (uint32_t i = begin; i < end; i++) {
        const p2_body_t *body = &job.bodies[job.awake[i]];
        job.map[job.awake[i]] = (i | (body->state & P2_IS_DYNAMIC ? 0 : P2_KINEMATIC_BIT)) + 1;
        summary.state |= body->state;
        summary.rest_time = p2_max(body->rest_time, summary.rest_time);
        summary.damping = p2_max(body->linear_damping + body->angular_damping, summary.damping);
        summary.force = p2_max(fabsf(body->force.x) + fabsf(body->force.y) + fabsf(body->torque), summary.force);
    }
    job.summaries[worker] = summary;
}

bool p2_list_awake_bodies(const p2_bodies_t *bodies, const p2_bits_t *awake, const p2_resources_t *resources,
                          p2_awake_map_t *map, p2_awake_bodies_t *result) {
    if (!P2_EXTEND(resources->heap, map, bodies->all.count)) return false;
    uint32_t workers = p2_worker_count(resources->threads);
    p2_indices_t list = p2_bits_list(awake, resources->arena);
    job_t job = {bodies->all.at, list.at, map->at, P2_TAKE_ZEROED(resources->arena, summary_t, workers)};
    if (resources->arena->failed) return false;
    p2_parallel_for(resources->threads, map_range, &job, list.count, GRAIN);
    *result = (p2_awake_bodies_t){.list = list, .map = map->at};
    for (const summary_t *summary = job.summaries; summary < job.summaries + workers; summary++) {
        result->any_state |= summary->state;
        result->max_rest_time = p2_max(summary->rest_time, result->max_rest_time);
        result->any_damping |= summary->damping > 0, result->any_force |= summary->force > 0;
    }
    return true;
}

void p2_clear_awake_map(p2_awake_map_t *map, p2_indices_t awake) {
    for (uint32_t i = 0, *entries = map->at; i < awake.count; i++) entries[awake.at[i]] = 0;
}
