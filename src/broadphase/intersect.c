#include "broadphase/intersect.h"

#include "math/lanes.h"

enum { FEW_TESTS = 256 }; /* about what dividing two lists of that product costs */

/* Around the whole list. */
static p2_kinetic_aabb_t enclose(p2_kinetic_aabbs_t list) {
    p2_kinetic_aabb_t bounds = {0};
    for (uint32_t side = 0; side < 4; side += LANES) {
        vf from = splat(P2_HUGE), to = from;
        for (uint32_t i = 0; i < list.count; i++)
            from = vmin(from, load(list.at[i].from + side)), to = vmin(to, load(list.at[i].to + side));
        store(bounds.from + side, from), store(bounds.to + side, to);
    }
    return bounds;
}

/* The limits that another's sides must be within to overlap it. */
P2_INLINE p2_kinetic_aabb_t limits_of(const p2_kinetic_aabb_t *a) {
    return (p2_kinetic_aabb_t){
        {-a->from[2], -a->from[3], -a->from[0], -a->from[1]}, {-a->to[2], -a->to[3], -a->to[0], -a->to[1]}, a->item};
}

P2_INLINE bool is_within(const p2_kinetic_aabb_t *a, const p2_kinetic_aabb_t *limits) {
    uint32_t apart = 0;
    for (uint32_t side = 0; side < 4; side += LANES)
        apart |= lane_bits(mask_and(greater(load(a->from + side), load(limits->from + side)),
                                    greater(load(a->to + side), load(limits->to + side))));
    return !apart;
}

P2_INLINE void exchange(p2_kinetic_aabb_t *a, p2_kinetic_aabb_t *b) {
    p2_kinetic_aabb_t held = *a;
    *a = *b, *b = held;
}

/* Brings to the front those that overlap the bounds of `other`. */
static p2_kinetic_aabbs_t near_to(p2_kinetic_aabbs_t list, p2_kinetic_aabbs_t other) {
    const p2_kinetic_aabb_t bounds = enclose(other), limits = limits_of(&bounds);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++)
        if (is_within(&list.at[i], &limits)) exchange(&list.at[count++], &list.at[i]);
    return (p2_kinetic_aabbs_t){list.at, count};
}

/* Twice the centre, along x or y at the start, or along either at the end. */
P2_INLINE float middle_of(const p2_kinetic_aabb_t *a, uint32_t axis) {
    const float *sides = axis < 2 ? a->from : a->to;
    return sides[axis % 2] - sides[axis % 2 + 2];
}

/* Across the middle of its longest side. Returns the smaller part, and leaves the larger. */
static p2_kinetic_aabbs_t split_off(p2_kinetic_aabbs_t *list) {
    const p2_kinetic_aabb_t bounds = enclose(*list);
    const float lengths[] = {bounds.from[0] + bounds.from[2], bounds.from[1] + bounds.from[3],
                             bounds.to[0] + bounds.to[2], bounds.to[1] + bounds.to[3]};
    uint32_t axis = 0, count = 0;
    for (uint32_t i = 1; i < 4; i++) axis = lengths[i] < lengths[axis] ? i : axis;
    float cut = middle_of(&bounds, axis);
    for (uint32_t i = 0; i < list->count; i++)
        if (middle_of(&list->at[i], axis) < cut) exchange(&list->at[count++], &list->at[i]);
    if (!count || count == list->count) count = list->count / 2;
    p2_kinetic_aabbs_t parts[] = {{list->at, count}, {list->at + count, list->count - count}};
    *list = parts[parts[1].count > count];
    return parts[parts[1].count <= count];
}

static bool test_each(const p2_kinetic_aabb_t *a, p2_kinetic_aabbs_t others, p2_visit_pair_fn *visit, void *context) {
    const p2_kinetic_aabb_t limits = limits_of(a);
    for (uint32_t i = 0; i < others.count; i++)
        if (is_within(&others.at[i], &limits) && !visit(context, a->item, others.at[i].item)) return false;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): each call has at most half of a list */
bool p2_intersect(p2_kinetic_aabbs_t a, p2_kinetic_aabbs_t b, p2_visit_pair_fn *visit, void *context) {
    for (;;) {
        b = near_to(b, a), a = near_to(a, b);
        if ((uint64_t)a.count * b.count <= FEW_TESTS || p2_min_u(a.count, b.count) == 1) break;
        bool splits_a = a.count > b.count;
        p2_kinetic_aabbs_t part = split_off(splits_a ? &a : &b);
        if (!p2_intersect(splits_a ? part : a, splits_a ? b : part, visit, context)) return false;
    }
    for (uint32_t i = 0; i < a.count; i++)
        if (!test_each(&a.at[i], b, visit, context)) return false;
    return true;
}

bool p2_intersect_within(p2_kinetic_aabbs_t list, p2_visit_pair_fn *visit, void *context) {
    while ((uint64_t)list.count * list.count > 2 * (uint64_t)FEW_TESTS) {
        p2_kinetic_aabbs_t part = split_off(&list);
        if (!p2_intersect_within(part, visit, context) || !p2_intersect(part, list, visit, context)) return false;
    }
    for (uint32_t i = 1; i < list.count; i++)
        if (!test_each(&list.at[i], (p2_kinetic_aabbs_t){list.at, i}, visit, context)) return false;
    return true;
}
/* NOLINTEND(misc-no-recursion) */
