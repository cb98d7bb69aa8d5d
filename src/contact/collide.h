/* The narrow phase of a step: from pairs to the manifolds that the solver will use. */
#ifndef P2_CONTACT_COLLIDE_H
#define P2_CONTACT_COLLIDE_H

#include "body/bounds.h"
#include "contact/rules.h"
#include "core/arena.h"

/* In place of a manifold's index: a body is dropping through a one-way side, or the contact has been disabled. */
#define P2_PASSING_THROUGH (P2_NONE - 1)
#define P2_DISABLED (P2_NONE - 2)
P2_INLINE bool p2_is_manifold(uint32_t manifold_index) { return manifold_index < P2_DISABLED; }

/* Of a body's thickness: how far a force or a turn may take it off its path, and so into what has no contact with it.
 * That is halfway to its centre. */
#define P2_MAX_DEVIATION 0.25f

/* In `is_fast`: its contact was dropped as a ghost, yet side a heads into b. A sharp nose at a bend can do that. */
enum { P2_FAST_AND_IN_DOUBT = 2 };

typedef struct {
    p2_scene_t scene;
    const p2_pair_rules_t *rules; /* of which no callback is asked */
    const p2_bits_t *awake;       /* if set, pairs with no awake dynamic body are passed over */
    const p2_pair_t *pairs;
    p2_contact_manifold_t *manifolds;
    const p2_contact_load_t *loads;
    p2_contact_manifold_t *fresh; /* with room for one for each pair */
    uint32_t first_fresh;         /* manifold indices count through `manifolds`, and from here through `fresh` */
    uint32_t *manifold_of;        /* the result: each pair's manifold, or what stands in its place */
    /* A result by pair, zero at first: its bodies' relative travel in the step is over the thickness of one, or they
     * turn so far that it deviates. */
    uint8_t *is_fast;
    bool renews_all; /* manifolds that are reused are copied among the fresh ones */
    enum { P2_PRE_SOLVE_NONE, P2_PRE_SOLVE_PENDING, P2_PRE_SOLVE_ASKED } pre_solve; /* the callback */

    float dt;
    float horizon; /* dt, or 0 without continuous collision */
    float bounce_threshold;
} p2_collide_job_t;

P2_INLINE bool p2_is_fresh(const p2_collide_job_t *job, uint32_t manifold_index) {
    return p2_is_manifold(manifold_index) && manifold_index >= job->first_fresh;
}

P2_INLINE p2_contact_manifold_t *p2_manifold_at(const p2_collide_job_t *job, uint32_t manifold_index) {
    return manifold_index < job->first_fresh ? &job->manifolds[manifold_index]
                                             : &job->fresh[manifold_index - job->first_fresh];
}

P2_INLINE bool p2_held_last_step(const p2_collide_job_t *job, const p2_pair_t *pair) {
    return pair->contact != P2_NONE && job->manifolds[pair->contact].separation < p2_metres(&job->scene, P2_MAX_MARGIN);
}

/* In pairs. A block runs on to the end of its last side a, so the lists have room to spare. A block that still does not
 * fit is collided in several rounds. */
enum { P2_COLLIDE_BLOCK = 448, P2_COLLIDE_ROOM = 512 };

typedef struct {
    uint32_t next_fresh;             /* a manifold index */
    uint32_t reused, fillers, flags; /* of the last block */
    bool any_fast;
    uint32_t blows; /* contacts that close faster than the bounce threshold, outside a large island */
} p2_collide_tally_t;

/* A block is about P2_COLLIDE_BLOCK pairs. Those that share their side a stay together. */
uint32_t p2_block_start(const p2_pair_t *pairs, uint32_t count, uint32_t block);

typedef struct {
    uint32_t counts[P2_PAIR_KINDS], pairs[P2_PAIR_KINDS][P2_COLLIDE_ROOM + P2_MAX_LANES];
    uint32_t refine_count, to_refine[P2_COLLIDE_ROOM + P2_MAX_LANES]; /* those that p2_refine_contact must see too */
    bool any_fast;
} p2_collide_lists_t;

typedef struct {
    /* Lists, by kind, the candidates that come near each other in the step. */
    void (*cull)(const p2_collide_job_t *job, const uint32_t *candidates, uint32_t count, p2_collide_lists_t *lists);
    /* Uses up the list of one kind, putting new manifolds from the tally's `next_fresh` on. */
    void (*collide)(const p2_collide_job_t *job, uint32_t kind, uint32_t *pairs, uint32_t count,
                    p2_collide_tally_t *tally, void *hulls);
    size_t hulls_size; /* the bytes that `collide` works in, on a cache line */
} p2_collide_kernels_t;

P2_DECLARE_KERNELS(p2_collide_kernels_t, p2_collide_kernels)

/* What one thread works in: up to 46 KB, which is more than a call may take of the stack. */
typedef struct {
    p2_collide_lists_t *lists;
    void *hulls;
} p2_collide_scratch_t;

/* For blocks of up to so many pairs. Test the arena afterwards. */
p2_collide_scratch_t p2_collide_scratch(p2_arena_t *arena, p2_simd_t simd, uint32_t pair_count);
/* Over one block. Writes the job's `fresh` and `manifold_of`, each thread in its own range. */
void p2_collide_pairs(const p2_collide_job_t *job, p2_collide_scratch_t scratch, uint32_t begin, uint32_t end,
                      p2_collide_tally_t *tally);

#endif
