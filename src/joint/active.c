#include "joint/active.h"

#include "joint/kind.h"

enum { GRAIN = 512 }; /* joints for each task */

_Static_assert((int)P2_JOINT_VARIANTS <= (int)P2_MAX_VARIANTS, "a constraint has room for each variant");

typedef struct {
    uint32_t breakable, idle;

} summary_t;

typedef struct {
    const p2_joint_t *joints;
    const p2_body_t *bodies;
    const uint32_t *awake_map, *candidates;
    p2_constraint_t *constraints;
    summary_t *summaries; /* by worker */
} job_t;

static bool is_idle(const p2_body_t *bodies, const p2_joint_t *joint, uint32_t a, uint32_t b) {
    bool disabled = (a == P2_NONE || b == P2_NONE) &&
                    ((bodies[joint->bodies[0]].state | bodies[joint->bodies[1]].state) & P2_IS_DISABLED);
    return disabled || !p2_is_dynamic_index(a & b) || (joint->flags & P2_JOINT_BROKEN);
}

/* An idle joint gets a constraint with no bodies. */
static void list_range(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const job_t job = *(const job_t *)context;
    summary_t summary = job.summaries[worker];
    for (uint32_t i = begin; i < end; i++) {
        const p2_joint_t *joint = &job.joints[job.candidates[i]];
        uint32_t a = p2_awake_index(job.awake_map, joint->bodies[0]),
                 b = p2_awake_index(job.awake_map, joint->bodies[1]);
        if (is_idle(job.bodies, joint, a, b)) {
            job.constraints[i] = (p2_constraint_t){P2_NONE, P2_NONE, .index = job.candidates[i]};
            summary.idle++;
            continue;
        }
        job.constraints[i] = (p2_constraint_t){a, b, job.candidates[i], p2_joint_variant(joint)};
        summary.breakable += p2_joint_is_breakable(joint);
    }
    job.summaries[worker] = summary;
}

void p2_finish_joints(p2_joints_t *joints, p2_constraints_t active, const p2_bodies_t *bodies, const p2_units_t *units,
                      float dt) {
    for (const p2_constraint_t *c = active.at; c < active.at + active.count; c++) {
        const p2_joint_kind_t *kind = p2_variant_of(c) != P2_POINT_VARIANT ? p2_joint_kind(p2_variant_of(c)) : NULL;
        if (kind && kind->finish_step) kind->finish_step(&joints->all.at[c->index], bodies, units, dt);
    }
}

static void drop_idle(p2_constraints_t *constraints, p2_bits_t *active) {
    uint32_t kept = 0;
    for (const p2_constraint_t *c = constraints->at; c < constraints->at + constraints->count; c++)
        if (p2_dynamic_index(c) == P2_NONE) p2_bits_remove(active, c->index);
        else constraints->at[kept++] = *c;
    constraints->count = kept;
}

bool p2_list_active_joints(p2_joints_t *joints, const p2_bodies_t *bodies, const p2_awake_bodies_t *awake,
                           const p2_resources_t *resources, p2_active_joints_t *result) {
    uint32_t workers = p2_worker_count(resources->threads), idle = 0;
    p2_indices_t candidates = p2_bits_list(&joints->active, resources->arena);
    job_t job = {joints->all.at, bodies->all.at, awake->map, candidates.at,
                 .constraints = P2_TAKE(resources->arena, p2_constraint_t, candidates.count)};
    job.summaries = P2_TAKE_ZEROED(resources->arena, summary_t, workers);
    if (resources->arena->failed) return false;
    p2_parallel_for(resources->threads, list_range, &job, candidates.count, GRAIN);
    *result = (p2_active_joints_t){.constraints = {job.constraints, candidates.count}};
    for (const summary_t *summary = job.summaries; summary < job.summaries + workers; summary++) {
        result->breakable_count += summary->breakable, idle += summary->idle;
    }
    if (idle) drop_idle(&result->constraints, &joints->active);
    return true;
}
