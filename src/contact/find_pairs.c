#include "body/search.h"
#include "contact/pairs.h"

/* Colliders for each task. Fewer cost more in scheduling, and more leave threads idle. */
enum { MOVED_GRAIN = 256, BUFFERED_GRAIN = 128 };
enum { MIN_CAPACITY = 256 }; /* keys for each thread: 4 KB, so that a small world seldom searches twice */
enum { CHUNK = 64 }; /* members of a cohort whose joint AABB is tested first against static and sleeping colliders */

/* One thread's finds. It goes on counting once it is full, to learn how much room it needs. */
typedef struct {
    _Alignas(P2_CACHE_LINE) const p2_pair_rules_t *rules;
    p2_scene_t scene;
    const p2_bits_t *awake, *edited;
    p2_keyed_t *keys;
    uint32_t count, capacity, limit;
    uint32_t collider;            /* whose AABB is being searched */
    const p2_bits_t *move_buffer; /* null while only new neighbours are wanted */
    p2_filter_bits_t ignored;     /* by that collider, once it has found anything */
    bool has_found;
} finder_t;

typedef struct {
    const p2_pair_rules_t *rules;
    p2_pair_search_t search;
    p2_indices_t buffered;   /* the move buffer, less the members of cohorts */
    const p2_bits_t *except; /* left out of the search for new pairs: the buffered, and cohorts; may be null */
    bool searches_moved;
    finder_t *finders;
} job_t;

P2_INLINE bool add_key(finder_t *finder, uint32_t a, p2_part_t b) {
    if (finder->count < finder->capacity) finder->keys[finder->count] = (p2_keyed_t){a, b.collider, b.cell, P2_NONE};
    return ++finder->count <= finder->limit;
}

typedef struct {
    finder_t *finder;
    uint32_t collider;
} over_map_t;

/* In a turned map the cells under an AABB reach well beyond it. Only those whose edits would reach the AABB count. */
static bool add_cell(void *context, p2_part_t cell) {
    const over_map_t *over = context;
    const p2_scene_t *scene = &over->finder->scene;
    p2_transform_t transform = p2_transform_of(scene, p2_collider_at(scene, cell.collider)->body);
    p2_aabb_t reach =
        p2_aabb_around(scene->units, p2_cell_reach(p2_map_of(scene->shapes, cell.collider), transform, cell.cell));
    return !p2_aabbs_overlap(reach, scene->broad->proxies.at[over->collider].aabb) ||
           add_key(over->finder, over->collider, cell);
}

/* An edit may begin or end a sensor's overlap while both sides sleep. */
static bool is_edited_overlap(const finder_t *finder, uint32_t a, uint32_t b) {
    const p2_collider_t *colliders = finder->scene.shapes->colliders.at;
    return ((colliders[a].traits | colliders[b].traits) & P2_COLLIDER_SENSOR) &&
           (p2_bits_has(finder->edited, a) || p2_bits_has(finder->edited, b));
}

static bool consider(finder_t *finder, uint32_t collider, uint32_t other) {
    const p2_scene_t *scene = &finder->scene;
    const p2_collider_t *colliders = scene->shapes->colliders.at;
    bool awake =
        p2_bits_has(finder->awake, colliders[collider].body) || p2_bits_has(finder->awake, colliders[other].body);
    if ((!awake && !is_edited_overlap(finder, collider, other)) || !p2_may_pair(finder->rules, collider, other))
        return true;
    bool first = p2_comes_first(scene->shapes, collider, other);
    uint32_t a = first ? collider : other, b = first ? other : collider;
    if (!p2_pairs_by_cell(&colliders[a], &colliders[b])) return add_key(finder, a, (p2_part_t){b, P2_NONE});
    return p2_search_cells(scene, b, p2_aabb_bounds(scene->units, scene->broad->proxies.at[a].aabb), add_cell,
                           &(over_map_t){finder, a});
}

/* Where both sides search, the one with the lower index reports the pair. */
static bool consider_moving(void *context, uint32_t collider, uint32_t other) {
    finder_t *finder = context;
    return (other < collider && p2_proxy_moved(&finder->scene.broad->proxies.at[other])) ||
           consider(finder, collider, other);
}

/* A map's cells are all found again whenever the AABB over them changes. */
static bool consider_neighbor(void *context, uint32_t other) {
    finder_t *finder = context;
    const p2_proxy_t *proxies = finder->scene.broad->proxies.at;
    if (finder->move_buffer && other < finder->collider && p2_bits_has(finder->move_buffer, other)) return true;
    if (!finder->move_buffer && p2_aabbs_overlap(proxies[finder->collider].old, proxies[other].old) &&
        !(p2_collider_at(&finder->scene, other)->traits & P2_COLLIDER_MAP))
        return true;
    return consider(finder, finder->collider, other);
}

/* Most searches find nothing, and so need not read the collider's filter. */
static bool consider_found(void *context, uint32_t other) {
    finder_t *finder = context;
    if (!finder->has_found) finder->ignored = p2_ignored_by(finder->scene.shapes, finder->collider);
    finder->has_found = true;
    return consider_neighbor(finder, other);
}

static bool search_around(finder_t *finder, uint32_t collider, uint32_t where, const p2_bits_t *move_buffer) {
    const p2_broad_t *broad = finder->scene.broad;
    finder->collider = collider, finder->move_buffer = move_buffer;
    finder->ignored = (p2_filter_bits_t){0}, finder->has_found = false;
    return p2_broad_query(broad, where, broad->proxies.at[collider].aabb, &finder->ignored, consider_found, finder);
}

static bool search_still_colliders(void *finder, uint32_t collider) {
    return search_around(finder, collider, P2_IN_STATIC | P2_IN_RESTING, NULL);
}

static void search_moved(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const job_t *job = context;
    finder_t *finder = &job->finders[worker];
    if (finder->count <= finder->limit)
        p2_broad_find_new_pairs(finder->scene.broad, begin, end,
                                &(p2_new_pair_search_t){job->except, search_still_colliders, consider_moving, finder});
}

static void search_buffered(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const job_t *job = context;
    finder_t *finder = &job->finders[worker];
    const p2_broad_t *broad = finder->scene.broad;
    for (uint32_t i = begin; i < end && finder->count <= finder->limit; i++) {
        uint32_t collider = job->buffered.at[i];
        if (p2_broad_has(broad, collider))
            search_around(finder, collider, p2_bits_has(&broad->statics, collider) ? P2_IN_MOBILE : P2_IN_ALL,
                          job->search.move_buffer);
    }
}

/* What the member's own search would do on meeting the other. */
static bool consider_non_member(void *context, uint32_t member, uint32_t other) {
    const job_t *job = context;
    finder_t *finder = job->finders;
    const p2_proxy_t *proxies = finder->scene.broad->proxies.at;
    if (!p2_aabbs_overlap(proxies[member].aabb, proxies[other].aabb)) return true;
    if (!p2_bits_has(job->search.move_buffer, member))
        return p2_aabbs_overlap(proxies[member].old, proxies[other].old) || consider_moving(finder, member, other);
    finder->collider = member, finder->move_buffer = job->search.move_buffer;
    return consider_neighbor(finder, other);
}

static bool consider_fast(void *job, uint32_t a, uint32_t b) {
    return consider_non_member(job, p2_min_u(a, b), p2_max_u(a, b));
}

/* Keeps the members that have to search, finds their pairs with static and sleeping colliders, and returns their
 * bounds. */
static p2_aabb_t search_still_for(const job_t *job, p2_indices_t *members) {
    const p2_broad_t *broad = job->rules->scene->broad;
    const p2_bits_t *buffer = job->search.move_buffer;
    p2_aabb_t all = P2_EMPTY_AABB;
    uint32_t kept = 0, *at = members->at;
    for (uint32_t first = 0; first < members->count; first += CHUNK) {
        p2_aabb_t bounds = P2_EMPTY_AABB;
        uint32_t begin = kept;
        for (uint32_t i = first; i < p2_min_u(first + CHUNK, members->count); i++)
            if (p2_proxy_moved(&broad->proxies.at[at[i]]) || p2_bits_has(buffer, at[i]))
                bounds = p2_aabb_union(bounds, broad->proxies.at[at[i]].aabb), at[kept++] = at[i];
        all = p2_aabb_union(all, bounds);
        if (begin == kept || p2_broad_is_clear(broad, P2_IN_STATIC | P2_IN_RESTING, bounds)) continue;
        for (uint32_t i = begin; i < kept && job->finders->count <= job->finders->limit; i++)
            search_around(job->finders, at[i], P2_IN_STATIC | P2_IN_RESTING,
                          p2_bits_has(buffer, at[i]) ? buffer : NULL);
    }
    members->count = kept;
    return all;
}

static void search_cohort(job_t *job, const p2_cohort_t *cohort, p2_arena_t *staging) {
    const p2_scene_t *scene = job->rules->scene;
    p2_arena_t mark = *staging;
    p2_indices_t members = p2_bits_list(&cohort->members, staging);
    p2_aabb_t bounds = search_still_for(job, &members);
    p2_kinetic_aabbs_t non_members =
        members.count ? p2_list_non_members(scene, cohort, bounds, staging) : (p2_kinetic_aabbs_t){0};
    p2_kinetic_aabbs_t own = {non_members.count ? P2_TAKE(staging, p2_kinetic_aabb_t, members.count) : NULL, 0};
    for (; own.at && own.count < members.count; own.count++) {
        p2_aabb_t aabb = scene->broad->proxies.at[members.at[own.count]].aabb;
        own.at[own.count] = p2_kinetic_aabb(aabb, aabb, members.at[own.count]);
    }
    if (own.at) p2_intersect(own, non_members, consider_non_member, job);
    p2_arena_rewind(staging, &mark);
}

typedef struct {
    uint64_t total;
    bool fits;
} finds_t;

static finds_t try_search(job_t *job, p2_thread_pool_t *threads, p2_arena_t *staging, uint32_t capacity) {
    const p2_scene_t *scene = job->rules->scene;
    uint32_t workers = p2_worker_count(threads);
    for (uint32_t i = 0; i < workers; i++)
        job->finders[i] = (finder_t){job->rules,
                                     *scene,
                                     job->search.awake,
                                     job->search.edited,
                                     P2_TAKE(staging, p2_keyed_t, capacity),
                                     0,
                                     capacity,
                                     .limit = 2 * p2_pair_limit(job->rules)};
    finds_t finds = {0, true};
    if (staging->failed) return finds;
    if (job->searches_moved)
        p2_parallel_for(threads, search_moved, job, p2_broad_search_size(scene->broad), MOVED_GRAIN);
    p2_parallel_for(threads, search_buffered, job, job->buffered.count, BUFFERED_GRAIN);
    const p2_cohorts_t *cohorts = &job->search.cohorts;
    for (uint32_t i = 0; i < cohorts->count; i++) search_cohort(job, &cohorts->at[i], staging);
    p2_intersect_within(cohorts->fast, consider_fast, job);
    for (uint32_t i = 0; i < workers; i++)
        finds.total += job->finders[i].count, finds.fits &= job->finders[i].count <= capacity;
    return finds;
}

/* Waking may search many times, so from the second on the room doubles. */
static bool keep_keys(p2_pair_keys_t *found, const finder_t *finders, uint32_t finder_count, uint32_t total,
                      p2_arena_t *arena) {
    if (found->count + total > found->capacity) {
        found->capacity = 2 * found->count + total;
        p2_keyed_t *keys = P2_TAKE(arena, p2_keyed_t, found->capacity);
        if (!keys) return false;
        p2_copy_bytes(keys, found->at, found->count * sizeof *keys);
        found->at = keys;
    }
    for (const finder_t *finder = finders; total && finder < finders + finder_count; finder++) {
        p2_copy_bytes(found->at + found->count, finder->keys, finder->count * sizeof *finder->keys);
        found->count += finder->count;
    }
    return true;
}

/* Those in the move buffer find their new pairs with the rest, and those in cohorts search apart. */
static void assign_searches(job_t *job, p2_bits_t *except, p2_arena_t *staging) {
    const p2_pair_search_t *search = &job->search;
    job->searches_moved = search->with_moved;
    job->except = p2_bits_any(search->move_buffer) ? search->move_buffer : NULL;
    if (!search->cohorts.count) {
        job->buffered = p2_bits_list(search->move_buffer, staging);
        return;
    }
    *except = p2_bits_empty_like(search->move_buffer, staging);
    p2_bits_t alone = p2_bits_empty_like(search->move_buffer, staging);
    if (!except->at || !alone.at) return;
    for (uint32_t i = 0; i < search->cohorts.count; i++) p2_bits_unite(except, &search->cohorts.at[i].members, NULL);
    job->searches_moved &= p2_bits_count(except) < p2_bits_count(&job->rules->scene->broad->moving);
    p2_bits_unite(&alone, search->move_buffer, except);
    p2_bits_unite(except, &alone, NULL);
    job->buffered = p2_bits_list(&alone, staging), job->except = except;
}

/* A pair may be found both as moved and as buffered, so the search gives up at twice the limit. If a thread runs out
 * of room, one thread searches again, since otherwise each would need room for all the pairs. */
bool p2_find_pairs(const p2_pair_rules_t *rules, p2_pair_search_t search, const p2_resources_t *resources,
                   p2_pair_keys_t *found) {
    p2_arena_t *staging = resources->staging;
    uint32_t workers = p2_worker_count(resources->threads);
    p2_arena_reset(staging);
    job_t job = {rules, search, .finders = P2_TAKE(staging, finder_t, workers)};
    p2_bits_t except;
    assign_searches(&job, &except, staging);
    if (staging->failed) return false;
    p2_arena_t mark = *staging;
    finds_t finds = try_search(&job, resources->threads, staging,
                               p2_max_u(search.expected / p2_divide_up(workers, 2), MIN_CAPACITY));
    if (finds.total > 2 * (uint64_t)p2_pair_limit(rules)) return p2_refuse_pairs(rules, resources->error);
    if (!finds.fits) {
        p2_arena_rewind(staging, &mark);
        try_search(&job, NULL, staging, (uint32_t)finds.total);
    }
    return !staging->failed &&
           keep_keys(found, job.finders, finds.fits ? workers : 1, (uint32_t)finds.total, resources->arena);
}
