#include "solver/batching.h"

enum { MIN_PART = 1024 };                        /* constraints that are worth another thread */
enum { KINEMATIC_SIDES, STATIC_SIDES, BUCKETS }; /* within a tally */

/* A counting sort. Each thread's part of the constraints has a tally, which first counts them and then says where the
 * next one goes. */
typedef struct {
    p2_constraints_t constraints;
    uint32_t variant_count, parts;
    size_t tally_length;
    const uint32_t *indices;
    const p2_body_copies_t *copies;
    p2_batches_t *batches;
} sort_t;

static const p2_constraint_t *start_of(const sort_t *sort, uint32_t part) {
    return sort->constraints.at + (uint64_t)sort->constraints.count * part / sort->parts;
}

static uint32_t *tally_of(const sort_t *sort, uint32_t part) {
    return sort->batches->tallies + part * sort->tally_length;
}

P2_INLINE uint32_t bucket_of(const p2_constraint_t *c, uint32_t variant_count) {
    return BUCKETS + c->key / P2_MAX_VARIANTS * variant_count + (variant_count > 1 ? p2_variant_of(c) : 0);
}

/* No part comes after the last, so its copies need no counting. */
static void count_parts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const sort_t *sort = context;
    (void)worker;
    for (uint32_t part = begin, variant_count = sort->variant_count; part < end; part++) {
        uint32_t *tally = memset(tally_of(sort, part), 0, sort->tally_length * sizeof *tally), others = 0, statics = 0;
        const p2_constraint_t *first = start_of(sort, part), *last = start_of(sort, part + 1);
        if (variant_count == 1)
            for (const p2_constraint_t *c = first; c < last; c++) tally[bucket_of(c, 1)]++;
        else
            for (const p2_constraint_t *c = first; c < last; c++) tally[bucket_of(c, variant_count)]++;
        for (const p2_constraint_t *c = first; part + 1 < sort->parts && c < last; c++)
            others += !p2_both_dynamic(c), statics += p2_other_index(c) == P2_NONE;
        tally[KINEMATIC_SIDES] = others - statics, tally[STATIC_SIDES] = statics;
    }
}

/* Turns one count of every tally into a start. Returns the end. */
static uint32_t share_room(const sort_t *sort, size_t index, uint32_t start) {
    for (uint32_t part = 0; part < sort->parts; part++) {
        uint32_t *count = &tally_of(sort, part)[index], size = *count;
        *count = start;
        start += size;
    }
    return start;
}

/* Each colour has two halves: the constraints that do not repeat, and those that do. */
static void cut_batches(const sort_t *sort, const p2_batching_t *batching) {
    p2_batches_t *batches = sort->batches;
    uint32_t count = 0, first = 0, halves = 2 * batches->color_count;
    char *data = batches->data;
    for (uint32_t half = 0, bucket = BUCKETS; half < halves; half++) {
        batches->starts[half] = count;
        for (uint32_t variant = 0; variant < batching->variant_count; variant++) {
            uint32_t end = share_room(sort, bucket++, first);
            for (; first < end; first += batching->lanes, data += batching->batch_sizes[variant])
                batches->all[count++] =
                    (p2_batch_t){data, first, p2_min_u(first + batching->lanes, end), .variant = (uint16_t)variant};
            first = end;
        }
        for (uint32_t i = half % 2 ? batches->starts[half - 1] : count; i < count; i++)
            batches->all[i].color_end = count;
    }
    batches->starts[halves] = count;
}

P2_INLINE uint32_t copy_body(uint32_t awake_index, const p2_body_copies_t *copies, uint32_t *tally) {
    if (awake_index == P2_NONE) return tally[STATIC_SIDES]++;
    copies->bodies[tally[KINEMATIC_SIDES]] = copies->awake[awake_index & ~P2_KINEMATIC_BIT];
    return tally[KINEMATIC_SIDES]++;
}

P2_INLINE void scatter_part(const sort_t *sort, uint32_t part, uint32_t variant_count) {
    const uint32_t *indices = sort->indices;
    p2_constraint_t *sorted = sort->batches->constraints;
    uint32_t *tally = tally_of(sort, part);
    for (const p2_constraint_t *from = start_of(sort, part), *last = start_of(sort, part + 1); from < last; from++) {
        p2_constraint_t *to = &sorted[tally[bucket_of(from, variant_count)]++];
        *to = *from;
        if (indices) to->index = indices[from->index];
        if (p2_both_dynamic(from)) continue;
        if (p2_is_dynamic_index(from->body_a)) to->body_b = copy_body(from->body_b, sort->copies, tally);
        else to->body_a = copy_body(from->body_a, sort->copies, tally);
    }
}

/* Contacts, which are the many, have one variant. */
static void scatter_parts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const sort_t *sort = context;
    (void)worker;
    for (uint32_t part = begin; part < end; part++)
        if (sort->variant_count == 1) scatter_part(sort, part, 1);
        else scatter_part(sort, part, sort->variant_count);
}

void p2_make_batches(const p2_coloring_t *coloring, const p2_batching_t *batching, const uint32_t *indices,
                     p2_thread_pool_t *threads, p2_body_copies_t *copies, p2_batches_t *batches) {
    batches->count = coloring->constraints.count, batches->color_count = coloring->color_count;
    batches->first_split_color = coloring->first_split_color, batches->starts[0] = 0;
    if (!batches->count) return;
    sort_t sort = {coloring->constraints,
                   batching->variant_count,
                   p2_min_u(p2_worker_count(threads), 1 + batches->count / MIN_PART),
                   p2_tally_length(coloring, batching),
                   indices,
                   copies,
                   batches};
    p2_parallel_for(threads, count_parts, &sort, sort.parts, 1);
    share_room(&sort, KINEMATIC_SIDES, copies->next_kinematic);
    share_room(&sort, STATIC_SIDES, copies->next_static);
    cut_batches(&sort, batching);
    p2_parallel_for(threads, scatter_parts, &sort, sort.parts, 1);
    copies->next_kinematic += coloring->kinematic_sides, copies->next_static += coloring->static_sides;
}
