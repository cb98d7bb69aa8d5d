#include "contact/collide.h"

P2_INLINE bool is_passed_over(const p2_collide_job_t *job, const p2_pair_t *pair) {
    if (pair->flags & P2_PAIR_SENSOR) return true;
    return !(pair->flags & P2_PAIR_B_DYNAMIC) && job->awake && !p2_bits_has(job->awake, pair->body_a);
}

/* Returns the flags of all the pairs that were collided. */
static uint32_t collide_block(const p2_collide_job_t *job, uint32_t begin, uint32_t end, uint32_t *next_touch) {
    p2_collide_list_t lists[P2_PAIR_KINDS];
    uint32_t counts[P2_PAIR_KINDS] = {0}, flags = 0;
    for (uint32_t i = begin; i < end; i++) {
        const p2_pair_t *pair = &job->pairs[i];
        job->sources[i] = P2_NONE;
        if (is_passed_over(job, pair)) continue;
        /* Without branches, since which pairs can be reused is hard to predict. */
        bool had = (pair->contact != P2_NONE) & !(pair->flags & (P2_PAIR_STALE | P2_PAIR_PRE_SOLVE));
        bool reused = had & (job->loads[pair->contact & (0u - had)].strain >= 0);
        uint32_t kind = pair->flags & P2_PAIR_KIND_BITS;
        job->sources[i] = pair->contact | (reused - 1u);
        lists[kind].pairs[counts[kind]] = i;
        counts[kind] += !reused;
        flags |= pair->flags & (reused - 1u);
    }
    for (uint32_t kind = 0; kind < P2_PAIR_KINDS; kind++) {
        lists[kind].count = counts[kind];
        if (counts[kind]) *next_touch = p2_collide_kernels(job->simd)->collide(job, kind, &lists[kind], *next_touch);
    }
    return flags;
}

static void refine(const p2_collide_job_t *job, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end;) {
        if (!(job->pairs[i].flags & (P2_PAIR_SPECIAL | P2_PAIR_SEAMED))) {
            i++;
            continue;
        }
        uint32_t first = i, seamed = 0;
        bool any_fresh = false;
        for (; i < end && job->pairs[i].a == job->pairs[first].a; i++) {
            const p2_pair_t *pair = &job->pairs[i];
            bool fresh = p2_is_fresh(job, job->sources[i]);
            if (fresh && (pair->flags & P2_PAIR_SPECIAL))
                job->sources[i] = p2_apply_specials(job, pair, job->sources[i]);
            if (!(pair->flags & P2_PAIR_SEAMED) || !p2_is_touch(job->sources[i])) continue;
            seamed++;
            any_fresh |= fresh;
        }
        if (seamed > 1 && any_fresh) p2_drop_seam_touches(job, first, i);
        if (i - first > 1 && any_fresh) p2_mend_corner_touches(job, first, i);
    }
}

/* Pairs that share their side a stay together. */
static uint32_t group_start(const p2_collide_job_t *job, uint32_t index) {
    while (index && index < job->pair_count && job->pairs[index].a == job->pairs[index - 1].a) index++;
    return index;
}

void p2_collide_pairs(void *job, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    begin = group_start(job, begin);
    end = group_start(job, end);
    for (uint32_t next_touch = ((p2_collide_job_t *)job)->first_fresh + begin; begin < end;) {
        uint32_t stop = group_start(job, p2_min_u(begin + P2_COLLIDE_BLOCK * 7 / 8, end)), flags = 0;
        for (uint32_t first = begin; first < stop; first += P2_COLLIDE_BLOCK)
            flags |= collide_block(job, first, p2_min_u(first + P2_COLLIDE_BLOCK, stop), &next_touch);
        if (flags & (P2_PAIR_SPECIAL | P2_PAIR_SEAMED)) refine(job, begin, stop);
        begin = stop;
    }
}
