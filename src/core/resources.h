/* What a phase of a step may use, besides its input. */
#ifndef P2_CORE_RESOURCES_H
#define P2_CORE_RESOURCES_H

#include "core/arena.h"
#include "core/thread_pool.h"

typedef struct {
    p2_heap_t *heap;
    p2_arena_t *arena;         /* lasts for the step */
    p2_arena_t *staging;       /* reused by each phase: for pairs, then manifolds, then the solver */
    p2_thread_pool_t *threads; /* null if nothing is shared */
    p2_error_t *error;         /* for a refusal other than lack of memory */
} p2_resources_t;

#endif
