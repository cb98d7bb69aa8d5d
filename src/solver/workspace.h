/* The memory that one group is solved in. */
#ifndef P2_SOLVER_WORKSPACE_H
#define P2_SOLVER_WORKSPACE_H

#include "solver/solver.h"

/* The solver bodies are the group's, then copies of kinematic ones and of hubs, and from `moving_count` on copies of
 * static ones. */
typedef struct {
    p2_solver_bodies_t bodies;
    void *before_contacts; /* their velocities with only the joints' warm start; without joints, the free ones */
    p2_simd_t simd;        /* of the kernels for them */
    uint32_t moving_count, body_count;
    p2_batches_t contacts, joints;
    char *direct;      /* for the direct solver, if the group has a patch */
    uint32_t *scratch; /* for validating */
} p2_workspace_t;

/* A multiple of the cache line. */
uint64_t p2_workspace_size(const p2_solve_plan_t *plan, const p2_group_t *group);
/* Lays it out in `memory`, lists the solver bodies, and batches the constraints. */
void p2_workspace_fill(p2_workspace_t *workspace, char *memory, const p2_solve_plan_t *plan, const p2_group_t *group,
                       p2_thread_pool_t *threads);

#endif
