#include "contact/cohorts.h"

#include "body/bounds.h"

/* In a smaller cohort each member wastes at most this many AABB tests, which is about what one search of the grid
 * costs. */
enum { MIN_MEMBERS = 128 };
/* A cohort costs a pass over all that moves, so it must be a P2_MAX_COHORTS-th of that: three of these samples. */
enum { MIN_HITS = 3, SAMPLES = MIN_HITS * P2_MAX_COHORTS };
enum { SAMPLED_FROM = 2 * MIN_MEMBERS }; /* moving colliders */

static const p2_shape_t *shape_of(const p2_scene_t *scene, const p2_collider_t *collider) {
    return &scene->shapes->all.at[collider->shape];
}

P2_INLINE bool rules_itself_out(const p2_scene_t *scene, const p2_collider_t *collider) {
    if (!(collider->traits & P2_COLLIDER_FILTERED)) return false;
    const p2_shape_t *shape = shape_of(scene, collider);
    return !(shape->flags & P2_SHAPE_BROKEN) && !p2_filters_pass(shape, shape);
}

P2_INLINE bool is_of_large_body(const p2_scene_t *scene, const p2_collider_t *collider) {
    return (collider->traits & P2_COLLIDER_PIECE) ||
           ((collider->traits & P2_COLLIDER_COMPOUND) && scene->bodies->details.at[collider->body].running_mass);
}

P2_INLINE bool is_kinematic_solid(const p2_collider_t *collider) {
    return !(collider->traits & (P2_COLLIDER_DYNAMIC | P2_COLLIDER_SENSOR));
}

/* Whether it travels far for its size. If so, sets its AABBs at the start and the end of the step, which are its fat
 * AABB less the travel. Sensors are left out, as they must see a body that leaves its path, and so are the colliders of
 * the other cohorts. */
static bool is_fast(const p2_scene_t *scene, uint32_t index, float horizon, p2_kinetic_aabb_t *path) {
    const p2_collider_t *collider = p2_collider_at(scene, index);
    p2_vec2_t travel = p2_scale(p2_body_at(scene, collider->body)->velocity, horizon * scene->units->per_quantum);
    p2_aabb_t fat = scene->broad->proxies.at[index].aabb;
    float width = (float)(fat.max_x - fat.min_x), height = (float)(fat.max_y - fat.min_y);
    if (P2_FAST_RATIO * (fabsf(travel.x) + fabsf(travel.y)) <= width + height) return false;
    if ((collider->traits & P2_COLLIDER_SENSOR) || is_of_large_body(scene, collider) ||
        rules_itself_out(scene, collider) || fabsf(travel.x) >= width || fabsf(travel.y) >= height)
        return false;
    int32_t x = (int32_t)travel.x, y = (int32_t)travel.y;
    int32_t left = p2_min_i(x, 0), down = p2_min_i(y, 0), right = p2_max_i(x, 0), up = p2_max_i(y, 0);
    *path = p2_kinetic_aabb((p2_aabb_t){fat.min_x - left, fat.min_y - down, fat.max_x - right, fat.max_y - up},
                            (p2_aabb_t){fat.min_x + right, fat.min_y + up, fat.max_x + left, fat.max_y + down}, index);
    return true;
}

static p2_cohort_t *add_cohort(const p2_scene_t *scene, uint32_t model, p2_arena_t *arena, p2_cohorts_t *cohorts) {
    if (!cohorts->at) cohorts->at = P2_TAKE(arena, p2_cohort_t, P2_MAX_COHORTS + 1);
    p2_bits_t members = p2_bits_empty_like(&scene->broad->moving, arena);
    if (!cohorts->at || !members.at) return NULL;
    cohorts->at[cohorts->count] = (p2_cohort_t){members, model};
    return &cohorts->at[cohorts->count++];
}

static void find_fast(const p2_scene_t *scene, p2_indices_t moving, float horizon, p2_arena_t *arena,
                      p2_cohorts_t *cohorts) {
    p2_kinetic_aabbs_t fast = {P2_TAKE(arena, p2_kinetic_aabb_t, moving.count), 0};
    for (uint32_t i = 0; fast.at && i < moving.count; i++)
        fast.count += is_fast(scene, moving.at[i], horizon, &fast.at[fast.count]);
    p2_cohort_t *cohort = fast.count >= MIN_MEMBERS ? add_cohort(scene, P2_NONE, arena, cohorts) : NULL;
    if (!cohort) return;
    cohorts->fast = fast;
    for (uint32_t i = 0; i < fast.count; i++) p2_bits_add(&cohort->members, fast.at[i].item);
}

/* Shapes whose mask leaves out their own category can share a cohort whatever their groups. */
P2_INLINE bool is_masked_out(const p2_shape_t *shape) { return !(shape->category & shape->mask); }
P2_INLINE int32_t group_of(const p2_shape_t *shape) { return is_masked_out(shape) ? 0 : shape->group; }

enum { KINEMATIC_KIND = 2 * P2_MAX_OBJECTS + 2 }; /* even, as a body's is; a filter's is odd */

/* What the members of a cohort have in common, or 0 for a collider that can be in none. */
P2_INLINE uint64_t kind_of(const p2_scene_t *scene, const p2_collider_t *collider) {
    if (!rules_itself_out(scene, collider))
        return is_kinematic_solid(collider)        ? KINEMATIC_KIND
               : is_of_large_body(scene, collider) ? 2 * (uint64_t)collider->body
                                                   : 0;
    const p2_shape_t *shape = shape_of(scene, collider);
    return p2_hash_word(p2_hash_word(p2_hash_word(1, shape->category), shape->mask), (uint32_t)group_of(shape)) | 1;
}

static bool have_one_filter(const p2_shape_t *a, const p2_shape_t *b) {
    return a->category == b->category && a->mask == b->mask && group_of(a) == group_of(b);
}

static bool may_pair_with_members(const p2_shape_t *model, const p2_shape_t *other) {
    return is_masked_out(model) ? (model->category & other->mask) && (other->category & model->mask)
                                : p2_filters_pass(model, other);
}

static void add_cohort_of_kind(const p2_scene_t *scene, p2_indices_t moving, uint32_t first, p2_arena_t *arena,
                               p2_cohorts_t *cohorts) {
    const p2_collider_t *colliders = scene->shapes->colliders.at, *model = &colliders[first];
    uint64_t kind = kind_of(scene, model);
    bool by_filter = kind % 2;
    p2_cohort_t *cohort = add_cohort(scene, by_filter ? first : P2_NONE, arena, cohorts);
    for (uint32_t i = 0; cohort && i < moving.count; i++) {
        const p2_collider_t *other = &colliders[moving.at[i]];
        if (cohorts->fast.count && p2_bits_has(&cohorts->at[0].members, moving.at[i])) continue;
        if (by_filter
                ? rules_itself_out(scene, other) && have_one_filter(shape_of(scene, model), shape_of(scene, other))
                : kind_of(scene, other) == kind)
            p2_bits_add(&cohort->members, moving.at[i]);
    }
}

/* Samples fall at the golden ratio's multiples, so that no period in the list can hide a kind. The multiplier is 2^32
 * over that ratio. */
static void find_common_kinds(const p2_scene_t *scene, p2_indices_t moving, p2_arena_t *arena, p2_cohorts_t *cohorts) {
    uint32_t needed = p2_max_u(MIN_HITS, p2_divide_up(MIN_MEMBERS * SAMPLES, moving.count)), count = 0, hits[SAMPLES];
    uint64_t kinds[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t collider = moving.at[(uint64_t)(i * 2654435769u) * moving.count >> 32], at = 0;
        uint64_t kind = kind_of(scene, p2_collider_at(scene, collider));
        if (!kind) continue;
        while (at < count && kinds[at] != kind) at++;
        if (at == count) kinds[count] = kind, hits[count++] = 0;
        if (++hits[at] == needed) add_cohort_of_kind(scene, moving, collider, arena, cohorts);
    }
}

p2_cohorts_t p2_find_cohorts(const p2_scene_t *scene, float horizon, p2_arena_t *arena) {
    const p2_broad_t *broad = scene->broad;
    p2_cohorts_t cohorts = {0};
    uint32_t count = broad->state.mobile_count - broad->resting_tree.state.count;
    if (count < MIN_MEMBERS) return cohorts;
    p2_indices_t moving = {P2_TAKE(arena, uint32_t, count), count};
    if (!moving.at) return cohorts;
    p2_bits_write(&broad->moving, moving.at);
    if (broad->state.max_fast >= MIN_MEMBERS) find_fast(scene, moving, horizon, arena, &cohorts);
    if (count >= SAMPLED_FROM) find_common_kinds(scene, moving, arena, &cohorts);
    return cohorts;
}

p2_kinetic_aabbs_t p2_list_non_members(const p2_scene_t *scene, const p2_cohort_t *cohort, p2_aabb_t bounds,
                                       p2_arena_t *arena) {
    const p2_broad_t *broad = scene->broad;
    p2_kinetic_aabbs_t list = {
        P2_TAKE(arena, p2_kinetic_aabb_t, p2_bits_count(&broad->moving) - p2_bits_count(&cohort->members)), 0};
    if (!list.at) return list;
    const p2_shape_t *model = cohort->model != P2_NONE ? shape_of(scene, p2_collider_at(scene, cohort->model)) : NULL;
    P2_EACH_WORD(word, &broad->moving)
    for (uint64_t rest = p2_bits_word(&broad->moving, word) & ~p2_bits_word(&cohort->members, word); rest;
         rest &= rest - 1) {
        uint32_t other = 64 * word + p2_lowest_bit(rest);
        p2_aabb_t aabb = broad->proxies.at[other].aabb;
        if (p2_aabbs_overlap(aabb, bounds) &&
            (!model || may_pair_with_members(model, shape_of(scene, p2_collider_at(scene, other)))))
            list.at[list.count++] = p2_kinetic_aabb(aabb, aabb, other);
    }
    return list;
}

void p2_buffer_fast_colliders(const p2_cohorts_t *cohorts, p2_bits_t *move_buffer) {
    if (cohorts->fast.count) p2_bits_unite(move_buffer, &cohorts->at[0].members, NULL);
}
