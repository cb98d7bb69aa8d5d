#include "contact/collide.h"

#include "contact/refine.h"

/* Pairs that are scanned before a binary search, which takes about as many steps in a large list. */
enum { MAX_SCAN = 16 };

uint32_t p2_block_start(const p2_pair_t *pairs, uint32_t count, uint32_t block) {
    uint32_t index = p2_min_u(block * P2_COLLIDE_BLOCK, count), near = p2_min_u(index + MAX_SCAN, count);
    if (!index) return 0;
    uint32_t a = pairs[index - 1].a;
    while (index < near && pairs[index].a == a) index++;
    return index < near ? index : p2_first_pair_from(pairs, sizeof *pairs, count, a + 1, 0);
}

/* Reuses what manifolds it can, and lists the other pairs. Without branches, since that is hard to predict. */
static uint32_t list_candidates(const p2_collide_job_t *job, uint32_t begin, uint32_t end, uint32_t *candidates,
                                p2_collide_tally_t *tally) {
    const p2_pair_t *pair = job->pairs + begin;
    const p2_contact_load_t *loads = job->loads;
    const p2_bits_t *awake = job->awake;
    uint32_t *manifold_of = job->manifold_of, count = 0, passed_over = 0, all_flags = 0;
    for (uint32_t i = begin; i < end; i++, pair++) {
        uint32_t flags = pair->flags, contact = pair->contact;
        all_flags |= flags;
        if ((flags & (P2_PAIR_SENSOR | P2_PAIR_FILLER)) ||
            (awake && !((flags & P2_PAIR_B_DYNAMIC) | p2_bits_has(awake, pair->body_a)))) {
            manifold_of[i] = P2_NONE, passed_over++;
            tally->fillers += (flags & P2_PAIR_FILLER) != 0;
            continue;
        }
        contact |= 0u - ((flags & P2_PAIR_NOT_REUSED) != 0);
        uint32_t is_candidate = contact >> 31 | (loads[p2_or_first(contact)].reusable ^ 1);
        manifold_of[i] = contact | (0u - is_candidate);
        candidates[count] = i;
        count += is_candidate;
    }
    tally->reused += end - begin - passed_over - count, tally->flags |= all_flags;
    return count;
}

static void renew_reused(const p2_collide_job_t *job, uint32_t begin, uint32_t end, p2_collide_tally_t *tally) {
    for (uint32_t i = begin; i < end; i++) {
        if (job->manifold_of[i] >= job->first_fresh) continue;
        *p2_manifold_at(job, tally->next_fresh) = job->manifolds[job->manifold_of[i]];
        job->manifold_of[i] = tally->next_fresh++;
    }
}

p2_collide_scratch_t p2_collide_scratch(p2_arena_t *arena, p2_simd_t simd, uint32_t pair_count) {
    p2_collide_lists_t *lists = P2_TAKE(arena, p2_collide_lists_t, 1);
    size_t hulls_size = p2_collide_kernels(p2_simd_for(simd, pair_count))->hulls_size;
    return (p2_collide_scratch_t){lists, p2_arena_take(arena, 1, hulls_size)};
}

void p2_collide_pairs(const p2_collide_job_t *job, p2_collide_scratch_t scratch, uint32_t begin, uint32_t end,
                      p2_collide_tally_t *tally) {
    p2_simd_t simd = job->scene.broad->simd;
    p2_collide_lists_t *lists = scratch.lists;
    *tally = (p2_collide_tally_t){.next_fresh = tally->next_fresh};
    for (uint32_t first = begin; first < end; first += P2_COLLIDE_ROOM) {
        uint32_t candidates[P2_COLLIDE_ROOM];
        uint32_t count = list_candidates(job, first, p2_min_u(first + P2_COLLIDE_ROOM, end), candidates, tally);
        if (!count) continue;
        p2_collide_kernels(p2_simd_for(simd, count))->cull(job, candidates, count, lists);
        tally->any_fast |= lists->any_fast;
        for (uint32_t kind = 0; kind < P2_PAIR_KINDS; kind++)
            if (lists->counts[kind])
                p2_collide_kernels(p2_simd_for(simd, lists->counts[kind]))
                    ->collide(job, kind, lists->pairs[kind], lists->counts[kind], tally, scratch.hulls);
        for (uint32_t i = 0; i < lists->refine_count; i++) p2_refine_contact(job, lists->to_refine[i], begin, end);
    }
    if (job->renews_all) renew_reused(job, begin, end, tally);
}
