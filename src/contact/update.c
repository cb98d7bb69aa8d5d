#include "contact/update.h"

#include "contact/describe.h"
#include "contact/refine.h"

struct p2_pair_block {
    uint32_t begin, end;
    uint32_t pairs, constraints, newcomers; /* a newcomer had no manifold in the last step */
    uint32_t first_pair, first_constraint, first_newcomer;
    uint32_t reused, flags, blows;
    bool any_fresh, any_fast;
    float max_restitution;
};

typedef struct {
    p2_staged_contacts_t *staged;
    const uint32_t *awake_map;
    bool lists_late;               /* constraints are listed after the overrides and the pre-solve callback */
    p2_collide_scratch_t *scratch; /* by worker */
} staging_t;

p2_collide_job_t p2_collide_job(const p2_narrow_phase_t *narrow, p2_pairs_t pairs, p2_arena_t *arena,
                                p2_arena_t *fresh) {
    p2_collide_job_t job = {.scene = *narrow->rules->scene,
                            .rules = narrow->rules,
                            .pairs = pairs.at,
                            .manifolds = narrow->contacts->manifolds.at,
                            .loads = narrow->contacts->loads.at,
                            .first_fresh = narrow->contacts->manifolds.count,
                            .pre_solve = narrow->rules->def->pre_solve ? P2_PRE_SOLVE_PENDING : P2_PRE_SOLVE_NONE,
                            .dt = narrow->dt,
                            .horizon = narrow->horizon,
                            .bounce_threshold = p2_metres(narrow->rules->scene, narrow->rules->def->bounce_threshold)};
    job.fresh = P2_TAKE(fresh, p2_contact_manifold_t, pairs.count);
    job.manifold_of = P2_TAKE(arena, uint32_t, pairs.count);
    job.is_fast = P2_TAKE_ZEROED(arena, uint8_t, pairs.count);
    return job;
}

/* Without branches: every pair is listed, and only those with a manifold stay on the list. */
static void list_constraints(const staging_t *staging, p2_pair_block_t *block, uint32_t first_constraint) {
    const p2_staged_contacts_t *staged = staging->staged;
    const uint32_t *map = staging->awake_map, *manifold_of = staged->manifold_of;

    const p2_pair_t *pairs = staged->pairs.at;
    p2_constraint_t *first = staged->constraints.at + first_constraint, *end = first;
    for (uint32_t i = block->begin, last = block->end; i < last; i++)
        end->index = i, end += p2_is_manifold(manifold_of[i]);
    uint32_t newcomers = 0;
    float restitution = 0;
    for (p2_constraint_t *c = first; c < end; c++) {
        const p2_pair_t *pair = &pairs[c->index];
        uint32_t is_new = pair->contact >> 31;
        c->body_a = p2_awake_index(map, pair->body_a), c->body_b = p2_awake_index(map, pair->body_b), c->key = 0;
        newcomers += is_new;
        restitution = p2_max(pair->restitution, restitution);
    }
    block->first_constraint = first_constraint, block->constraints = (uint32_t)(end - first),
    block->newcomers = newcomers;
    block->max_restitution = restitution;
}

/* A range has room for a manifold and a constraint for each pair, from its first pair's index. */
static void collide_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const staging_t *staging = context;
    const p2_staged_contacts_t *staged = staging->staged;
    p2_pairs_t pairs = staged->pairs;
    uint32_t next_pair = p2_block_start(pairs.at, pairs.count, begin), next_constraint = next_pair;
    p2_collide_tally_t tally = {.next_fresh = staged->job.first_fresh + next_pair};
    for (uint32_t i = begin; i < end; i++) {
        p2_pair_block_t *block = &staged->blocks[i];
        *block = (p2_pair_block_t){next_pair, .end = p2_block_start(pairs.at, pairs.count, i + 1)};
        uint32_t first_fresh = tally.next_fresh;
        p2_collide_pairs(&staged->job, staging->scratch[worker], block->begin, block->end, &tally);
        block->any_fresh = tally.next_fresh > first_fresh;
        block->pairs = block->end - block->begin - tally.fillers;
        block->reused = tally.reused, block->flags = tally.flags, block->any_fast = tally.any_fast;
        block->blows = tally.blows;
        if (!staging->lists_late) list_constraints(staging, block, next_constraint);
        next_pair = block->end, next_constraint += block->constraints;
    }
}

/* The scratch is given back, for the solver to use. A lone block is done on this thread, and so needs only one. */
static bool collide_all(staging_t *staging, const p2_resources_t *resources) {
    const p2_staged_contacts_t *staged = staging->staged;
    p2_arena_t *arena = resources->arena, mark = *arena;
    uint32_t workers = staged->block_count > 1 ? p2_worker_count(resources->threads) : staged->block_count;
    staging->scratch = P2_TAKE(arena, p2_collide_scratch_t, workers);
    for (uint32_t i = 0; i < workers && !arena->failed; i++)
        staging->scratch[i] = p2_collide_scratch(arena, staged->job.scene.broad->simd, staged->pairs.count);
    if (arena->failed) return false;
    p2_parallel_for(resources->threads, collide_blocks, staging, staged->block_count, 1);
    p2_arena_rewind(arena, &mark);
    return true;
}

static void ask_pre_solve(const p2_pair_rules_t *rules, const p2_collide_job_t *job, const p2_pair_block_t *block) {
    for (uint32_t i = block->begin; i < block->end; i++) {
        const p2_pair_t *pair = &job->pairs[i];
        if (!(pair->flags & P2_PAIR_PRE_SOLVE) || !p2_is_manifold(job->manifold_of[i])) continue;
        p2_contact_manifold_t *manifold = p2_manifold_at(job, job->manifold_of[i]);
        const p2_contact_load_t *load = pair->contact != P2_NONE ? &job->loads[pair->contact] : NULL;
        if (!p2_ask_pre_solve(rules, pair, manifold, p2_describe_contact(rules->scene, pair, manifold, load)))
            job->manifold_of[i] = P2_DISABLED;
    }
    if (block->flags & P2_PAIR_PRE_SOLVE) p2_refine_after_pre_solve(job, block->begin, block->end);
}

static void override(const p2_staged_contacts_t *staged, p2_keyed_t key) {
    uint32_t pair = p2_find_pair(staged->pairs.at, staged->pairs.count, key);
    if (pair == P2_NONE) return;
    uint32_t *manifold = &staged->job.manifold_of[pair];
    if (key.value == P2_OVERRIDE_CONTACT) *manifold = P2_DISABLED;
    else if (p2_is_fresh(&staged->job, *manifold)) p2_manifold_at(&staged->job, *manifold)->friction = 0;
}

/* Closes up the blocks' constraints, and gives each block its place in what will be stored. */
static p2_pair_block_t sum_blocks(const staging_t *staging) {
    p2_staged_contacts_t *staged = staging->staged;
    p2_constraint_t *constraints = staged->constraints.at;
    p2_pair_block_t sum = {0};
    for (p2_pair_block_t *block = staged->blocks; block < staged->blocks + staged->block_count; block++) {
        if (staging->lists_late) list_constraints(staging, block, sum.constraints);
        if (block->first_constraint != sum.constraints)
            memmove(constraints + sum.constraints, constraints + block->first_constraint,
                    block->constraints * sizeof *constraints);
        block->first_pair = sum.pairs, block->first_constraint = sum.constraints, block->first_newcomer = sum.newcomers;
        sum.pairs += block->pairs, sum.constraints += block->constraints, sum.newcomers += block->newcomers;
        sum.reused += block->reused, sum.flags |= block->flags, sum.any_fast |= block->any_fast;
        sum.blows += block->blows;
        sum.max_restitution = p2_max(block->max_restitution, sum.max_restitution);
    }
    staged->constraints.count = sum.constraints;
    return sum;
}

bool p2_stage_contacts(const p2_narrow_phase_t *narrow, p2_pairs_t pairs, const p2_bits_t *awake_set,
                       const p2_awake_bodies_t *awake, const p2_resources_t *resources, p2_staged_contacts_t *staged) {
    *staged = (p2_staged_contacts_t){pairs, p2_collide_job(narrow, pairs, resources->arena, resources->staging),
                                     .block_count = p2_divide_up(pairs.count, P2_COLLIDE_BLOCK)};
    staged->job.awake = narrow->rules->scene->broad->resting_tree.state.count ? awake_set : NULL;
    staged->job.renews_all = p2_manifolds_are_fragmented(narrow->contacts);
    staged->manifold_of = staged->job.manifold_of;
    staged->blocks = P2_TAKE(resources->arena, p2_pair_block_t, staged->block_count);
    staged->constraints.at = P2_TAKE(resources->arena, p2_constraint_t, pairs.count);
    if (resources->arena->failed || resources->staging->failed) return false;
    staging_t staging = {staged, awake->map, narrow->rules->def->pre_solve || narrow->override_count, NULL};
    if (!collide_all(&staging, resources)) return false;

    for (uint32_t i = 0; i < narrow->override_count; i++) override(staged, narrow->overrides[i]);
    for (uint32_t i = 0; narrow->rules->def->pre_solve && i < staged->block_count; i++)
        ask_pre_solve(narrow->rules, &staged->job, &staged->blocks[i]);
    p2_pair_block_t sum = sum_blocks(&staging);
    staged->blow_count = sum.blows, staged->any_fast = sum.any_fast;
    staged->any_restitution = sum.max_restitution > 0 || (sum.flags & P2_PAIR_PRE_SOLVE);
    staged->pair_flags = sum.flags, staged->reused_count = sum.reused;
    staged->pair_count = sum.pairs;
    staged->manifold_count = staged->job.renews_all ? sum.constraints : staged->job.first_fresh + sum.newcomers;
    return true;
}

/* The staged pairs may be the stored ones, if none changed. Then there is room already, and they do not move. */
bool p2_reserve_contacts(p2_heap_t *heap, p2_contacts_t *contacts, p2_staged_contacts_t *staged) {
    if (!P2_RESERVE(heap, &contacts->pairs, staged->pair_count) ||
        !p2_reserve_manifolds(heap, contacts, staged->manifold_count))
        return false;
    staged->job.manifolds = contacts->manifolds.at, staged->job.loads = contacts->loads.at;
    return true;
}

/* A manifold keeps its place, and a new one goes at the end. When all are renewed, they go in the order of the pairs.
 */
static void store_manifolds(const p2_staged_contacts_t *staged, const p2_pair_block_t *block) {
    const p2_collide_job_t job = staged->job;
    const p2_constraint_t *constraints = staged->constraints.at;
    uint32_t next = job.first_fresh + block->first_newcomer;
    for (uint32_t i = block->first_constraint, end = i + block->constraints; i < end; i++) {
        uint32_t *manifold = &job.manifold_of[constraints[i].index];
        if (*manifold < job.first_fresh) continue;
        uint32_t old = job.pairs[constraints[i].index].contact, place = job.renews_all ? i : p2_min_u(old, next);
        next += old == P2_NONE;
        job.manifolds[place] = job.fresh[*manifold - job.first_fresh];
        *manifold = place;
    }
}

static p2_pair_t *store_pairs(const p2_staged_contacts_t *staged, uint32_t begin, uint32_t end, p2_pair_t *stored) {
    if (stored != staged->pairs.at + begin) memcpy(stored, staged->pairs.at + begin, (end - begin) * sizeof *stored);
    for (uint32_t i = 0; (staged->pair_flags & P2_PAIR_STALE) && i < end - begin; i++)
        stored[i].flags &= ~(uint32_t)P2_PAIR_STALE;
    for (const uint32_t *manifold = staged->manifold_of + begin, *last = staged->manifold_of + end; manifold < last;
         manifold++, stored++)
        stored->contact = p2_is_manifold(*manifold) ? *manifold : P2_NONE;
    return stored;
}

typedef struct {
    const p2_staged_contacts_t *staged;
    p2_pair_t *stored;
} commit_t;

static void store_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const commit_t *commit = context;
    const p2_staged_contacts_t *staged = commit->staged;
    (void)worker;
    for (const p2_pair_block_t *block = staged->blocks + begin; block < staged->blocks + end; block++) {
        if (block->any_fresh) store_manifolds(staged, block);
        p2_pair_t *stored = commit->stored + block->first_pair;
        uint32_t run = block->begin;
        for (uint32_t i = run; block->pairs < block->end - block->begin && i < block->end; i++)
            if (staged->pairs.at[i].flags & P2_PAIR_FILLER) stored = store_pairs(staged, run, i, stored), run = i + 1;
        store_pairs(staged, run, block->end, stored);
    }
}

void p2_commit_contacts(p2_contacts_t *contacts, p2_staged_contacts_t *staged, p2_thread_pool_t *threads) {
    P2_ASSERT(staged->job.manifolds == contacts->manifolds.at && staged->pair_count <= contacts->pairs.capacity);
    p2_parallel_for(threads, store_blocks, &(commit_t){staged, contacts->pairs.at}, staged->block_count, 2);
    contacts->pairs.count = staged->pair_count;
    contacts->manifolds.count = contacts->loads.count = staged->manifold_count;
    contacts->order.in_use = staged->constraints.count;
    if (staged->job.renews_all) contacts->order.in_order = staged->manifold_count;
    p2_bits_clear(&contacts->move_buffer);
    p2_bits_clear(&contacts->edited);
    p2_bits_clear(&contacts->replaced);
    staged->pairs = (p2_pairs_t){0}, staged->job = (p2_collide_job_t){0};
}
