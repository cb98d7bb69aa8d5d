/* Solving a step. Planning takes all the memory and changes nothing that lasts; solving cannot fail. */
#ifndef P2_SOLVER_SOLVER_H
#define P2_SOLVER_SOLVER_H

#include "solver/direct.h"
#include "solver/groups.h"
#include "solver/hubs.h"

typedef struct {
    p2_solver_settings_t settings;
    const p2_scene_t *scene;
    p2_simd_t simd;
    p2_graph_t graph;
    p2_grouping_t grouping;
    const p2_collide_job_t *staged; /* only planning reads its pairs and manifolds */
    const uint32_t *manifold_of;    /* by pair; only the solve reads it, once the manifolds are stored */
    bool any_breakable;
    const p2_islands_t *islands; /* null unless this step has reviewed them */
} p2_solver_input_t;

typedef struct {
    p2_direct_input_t direct;        /* all zero without a patch */
    uint32_t first_body, body_count; /* among the motion's bodies; its constraints count from there */
    p2_coloring_t contacts, joints;  /* those that are left to lanes */
    p2_hubs_t contact_hubs, joint_hubs;
} p2_group_t;

typedef struct {
    p2_solver_input_t input;
    p2_group_t *groups;
    uint32_t group_count;
    const p2_joint_kind_t *joint_kinds[P2_JOINT_TYPES];
    p2_simd_t contact_simd, joint_simd;
    p2_batching_t contact_batching, joint_batching;
    char *workspace;
    size_t workspace_size, bytes_per_worker;
    uint32_t worker_count;
    /* Room for the results. */
    p2_motion_t motion;
    bool *broken_joints; /* by joint; null unless any is breakable */
} p2_solve_plan_t;

P2_INLINE bool p2_is_for_one_thread(const p2_solve_plan_t *plan, const p2_group_t *group) {
    return group != plan->groups && (group->direct.patch ? group->body_count - group->direct.patch->pattern.body_count
                                                         : group->body_count) <= P2_SMALL_GROUP;
}

/* Groups and colours the graph's constraints, which may change their keys. The workspace comes from the staging arena,
 * and nothing is written there before the solve. False for lack of memory. */
bool p2_plan_solve(p2_solver_input_t *input, const p2_joints_t *joints, const p2_resources_t *resources,
                   p2_solve_plan_t *plan);

/* What a solve changes. */
typedef struct {
    p2_bodies_t *bodies;     /* poses, velocities and rest times; holds; forces and P2_IS_AS_GIVEN are cleared */
    p2_contacts_t *contacts; /* manifolds and loads */
    p2_joints_t *joints;     /* loads and caches */
    p2_blow_t *blows;        /* by manifold, or null */
} p2_solver_output_t;

/* Fills the plan's results. `threads` take the small groups and, if `shares_groups`, work together on the large. */
void p2_solve(p2_solve_plan_t *plan, p2_solver_output_t output, p2_thread_pool_t *threads, bool shares_groups);

#endif
