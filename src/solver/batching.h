/* Sorting coloured constraints into batches, one constraint a lane. The order is the same for any number of threads. */
#ifndef P2_SOLVER_BATCHING_H
#define P2_SOLVER_BATCHING_H

#include "solver/coloring.h"

#include "solver/hubs.h"

/* Constraints of one colour and variant, as many as there are lanes or fewer. All of them repeat, or none. */
typedef struct {
    void *data;
    uint32_t first, end;
    uint32_t color_end; /* the first batch of the next colour */
    uint16_t variant;
    uint16_t needs; /* P2_NEEDS_*, which the kernel sets */
} p2_batch_t;

typedef struct {
    uint32_t count, color_count, first_split_color;
    const p2_hubs_t *hubs;
    uint32_t first_copy;          /* of those, among the solver bodies */
    p2_constraint_t *constraints; /* in the order of solving, between solver bodies; each names a manifold or a joint */
    uint32_t *starts;             /* see p2_first_batch */
    p2_batch_t *all;
    void *data;
    uint32_t *tallies; /* for sorting: p2_tally_length words for each thread */
} p2_batches_t;

/* Of those in the colour that repeat, which come last, or of all in it. The colour may be one past the last. */
P2_INLINE uint32_t p2_first_batch(const p2_batches_t *batches, uint32_t color, bool repeating) {
    return batches->starts[2 * (size_t)color + repeating];
}

P2_INLINE uint32_t p2_batch_count(const p2_batches_t *batches) {
    return p2_first_batch(batches, batches->color_count, false);
}

/* Hands out a solver body to each side of a constraint that is not dynamic. */
typedef struct {
    const uint32_t *awake; /* by awake index */
    uint32_t *bodies;      /* by solver body */
    uint32_t next_kinematic, next_static;
} p2_body_copies_t;

/* Two counts for each colour and variant, and two for copies, in whole cache lines. */
P2_INLINE size_t p2_tally_length(const p2_coloring_t *coloring, const p2_batching_t *batching) {
    const size_t line = P2_CACHE_LINE / sizeof(uint32_t);
    return ((2 * (size_t)coloring->color_count * batching->variant_count + 2) / line + 1) * line;
}

/* Fills batches whose arrays have the room. Each constraint's index is looked up in `indices`, unless that is null. */
void p2_make_batches(const p2_coloring_t *coloring, const p2_batching_t *batching, const uint32_t *indices,
                     p2_thread_pool_t *threads, p2_body_copies_t *copies, p2_batches_t *batches);

#endif
