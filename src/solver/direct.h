/* The direct solver: a patch's joints and contacts are solved all at once, in double. It works on the same solver
 * bodies as the lane solver, and takes its turn after that in each pass. docs/solvers.md has the method. */
#ifndef P2_SOLVER_DIRECT_H
#define P2_SOLVER_DIRECT_H

#include "body/scene.h"
#include "solver/context.h"
#include "solver/patch.h"

typedef struct {
    const p2_patch_t *patch;
    p2_constraints_t contacts, joints; /* between places in the island */
    p2_constraints_t idle_contacts;    /* which bear nothing */
    const p2_pair_t *pairs;            /* beside the contacts */
    const uint32_t *manifold_of;
    bool is_whole_island;
} p2_direct_input_t;

typedef struct p2_direct p2_direct_t;

/* A multiple of the cache line. */
uint64_t p2_direct_size(const p2_direct_input_t *input);
/* Loads the constraints into `memory`, and adds their warm start to the solver bodies. The arguments must last. */
p2_direct_t *p2_begin_direct(const p2_direct_input_t *input, const p2_scene_t *scene,
                             const p2_solver_context_t *context, char *memory);
/* The context's pass. Marks the joints that break. */
void p2_make_direct_pass(p2_direct_t *island);
/* Before the first pass: how many sub-steps a pass may move by. It divides their count. */
uint32_t p2_choose_stride(p2_direct_t *island);
/* After each pass that moves by more than one: whether all was as smooth as that takes. */
bool p2_stride_holds(p2_direct_t *island);
/* For a patch in a heap, before it is finished: closes the joints that began the step open, keeping its shape as far as
 * it can. Returns whether it moved. */
bool p2_close_joints(p2_direct_t *island);
/* Corrects positions, and stores to the context's manifolds, loads and joints. */
void p2_finish_direct(p2_direct_t *island);

#endif
