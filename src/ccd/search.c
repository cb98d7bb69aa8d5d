/* What a taken body may meet on a leg, from the broad phase and the tree of taken bodies. */
#include "ccd/loop.h"

enum { REFUSALS_PER_ITEM = 16 }; /* so many refusals cost about as much as adding one item to a tree */

/* A volley from one muzzle has each pellet meet all the others in the grid. Once that has cost as much as a tree would,
 * searches use one. They find the same. */
bool p2_toi_may_pair(p2_toi_loop_t *loop, uint32_t a, uint32_t b) {
    if (p2_may_pair(loop->in.rules, a, b)) return true;
    const p2_broad_t *broad = loop->scene->broad;
    if (++loop->refusals != REFUSALS_PER_ITEM * (uint64_t)broad->grid.state.count) return false;
    loop->view = *loop->scene;
    loop->view.broad = p2_broad_with_tree(broad, loop->arena);
    if (loop->view.broad) loop->scene = &loop->view;
    return false;
}

typedef struct {
    p2_toi_loop_t *loop;
    uint32_t collider;
    bool for_sensors;
    double from, to;
    p2_point_t origin;
    p2_bounds_t bounds; /* of the collider's sweep */
} finder_t;

/* Of the hull at `from`, grown by all but its travel. A turn by an angle moves a corner by at most that times its arm,
 * and never by more than twice the arm. */
static p2_bounds_t start_of_sweep(const finder_t *finder, const p2_sweep_t *sweep, p2_vec2_t *travel) {
    const p2_leg_t *leg = &sweep->leg;
    double from = finder->from, to = finder->to;
    p2_hull_t hull;
    p2_hull_place(&hull, &sweep->hull, p2_sweep_frame(sweep, from));
    p2_triple_t change = p2_triple_mul_add(p2_leg_pose(leg, to), p2_leg_pose(leg, from), -1);
    double sagitta = (to - from) * (to - from) / 8, turn = fabs(change.angle) + fabs(leg->acceleration.angle) * sagitta;
    float reach = (float)(p2_wide_length(p2_linear(leg->acceleration)) * sagitta) + finder->loop->touching +
                  (float)p2_min_d(turn, 2) * p2_hull_max_extent(&sweep->hull, p2_vec2(0, 0));
    *travel = p2_narrowed(p2_linear(change));
    return p2_bounds_grown(p2_hull_bounds(&hull, finder->origin), reach);
}

/* The finder's bounds, carried back with the body to the start of the step, and grown by the body's motion meanwhile.
 */
static p2_aabb_t bounds_as_body_began(const finder_t *finder, const p2_toi_body_t *body) {
    const p2_scene_t *scene = finder->loop->scene;
    double seconds = finder->to - finder->from, extent = (double)p2_body_at(scene, body->index)->max_extent;
    p2_triple_t pose = p2_leg_pose(&body->leg, finder->from), v = p2_leg_velocity(&body->leg, finder->from),
                a = body->leg.acceleration;
    double speed = p2_wide_length(p2_linear(v)) + fabs(v.angle) * extent +
                   (p2_wide_length(p2_linear(a)) + fabs(a.angle) * extent) * seconds / 2;
    p2_wide_t half = p2_wide_scale(p2_wide_sub(finder->bounds.upper, finder->bounds.lower), 0.5);
    p2_point_t center = p2_center_of(scene, body->index);
    p2_wide_t r = p2_wide_sub(p2_wide_add(finder->bounds.lower, half), p2_wide_add(center, p2_linear(pose)));
    p2_point_t middle = p2_wide_add(center, p2_wide_rotate(p2_wide_rotation(-pose.angle), r));
    return p2_aabb_around(scene->units, p2_bounds_grown((p2_bounds_t){middle, middle},
                                                        p2_sanitized(p2_wide_length(half) + speed * seconds)));
}

/* The tree has only whole bodies, about their whole paths. Sensors look at past legs too, so they get every part. */
static bool comes_near(const finder_t *finder, const p2_toi_body_t *body, uint32_t collider, p2_aabb_t at_start) {
    if (finder->for_sensors) return true;
    if (!p2_aabbs_overlap(finder->loop->scene->broad->proxies.at[collider].aabb, at_start)) return false;
    p2_sweep_t sweep;
    p2_vec2_t travel;
    p2_sweep_of(finder->loop, (p2_part_t){collider, P2_NONE}, &body->leg, finder->origin, &sweep);
    p2_bounds_t start = start_of_sweep(finder, &sweep, &travel);
    return p2_bounds_intersect(p2_bounds_swept(start, travel), finder->bounds);
}

bool p2_toi_has_given_way(const p2_toi_loop_t *loop, const p2_collider_t *collider) {
    for (uint32_t i = 0; (collider->traits & P2_COLLIDER_BREAKABLE) && i < loop->breaks.count; i++)
        if (loop->breaks.at[i]->blow.shape == collider->shape && !loop->breaks.at[i]->is_disabled) return true;
    return false;
}

static bool may_meet(const finder_t *finder, uint32_t other) {
    const p2_collider_t *colliders = finder->loop->scene->shapes->colliders.at;
    bool has_sensor = (colliders[finder->collider].traits | colliders[other].traits) & P2_COLLIDER_SENSOR;
    return has_sensor == finder->for_sensors && p2_toi_may_pair(finder->loop, finder->collider, other) &&
           !p2_toi_has_given_way(finder->loop, &colliders[finder->collider]) &&
           !p2_toi_has_given_way(finder->loop, &colliders[other]);
}

static bool accept_untaken(void *context, uint32_t other) {
    const finder_t *finder = context;
    return may_meet(finder, other) && !p2_toi_has_taken(finder->loop, p2_collider_at(finder->loop->scene, other)->body);
}

static bool add_part(void *context, p2_part_t part) {
    const finder_t *finder = context;
    p2_toi_loop_t *loop = finder->loop;
    return P2_PUSH(loop->arena, &loop->found,
                   p2_comes_first(loop->scene->shapes, finder->collider, part.collider)
                       ? (p2_keyed_t){finder->collider, part.collider, part.cell, P2_NONE}
                       : (p2_keyed_t){part.collider, finder->collider, P2_NONE, P2_NONE});
}

static bool add_taken(void *context, uint32_t slot) {
    const finder_t *finder = context;
    const p2_scene_t *scene = finder->loop->scene;
    uint32_t body = finder->loop->bodies.at[slot]->index;
    if (body == p2_collider_at(scene, finder->collider)->body) return true;
    p2_aabb_t at_start = bounds_as_body_began(finder, finder->loop->bodies.at[slot]);
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, body) {
        P2_EACH_COLLIDER(other, scene->shapes, shape)
            if (comes_near(finder, finder->loop->bodies.at[slot], other, at_start) && may_meet(finder, other) &&
                !add_part(context, (p2_part_t){other, P2_NONE}))
                return false;
    }
    return true;
}

static void search_along(finder_t *finder, const p2_sweep_t *sweep) {
    p2_toi_loop_t *loop = finder->loop;
    p2_vec2_t travel;
    p2_bounds_t start = start_of_sweep(finder, sweep, &travel);
    finder->bounds = p2_bounds_swept(start, travel);
    const p2_filter_bits_t ignored = p2_ignored_by(loop->scene->shapes, finder->collider);
    p2_search_sweep(&(p2_search_t){loop->scene, 0, accept_untaken, add_part, finder, 1, &ignored}, start, travel,
                    P2_IN_MOBILE);
    p2_tree_query(&loop->tree, p2_aabb_around(loop->scene->units, finder->bounds), &ignored, add_taken, finder);
}

static void sort_found(p2_toi_loop_t *loop) {
    uint32_t count = loop->found.count;
    if (count < 2 || !P2_GROW(loop->arena, &loop->found, 2 * count)) return;
    memmove(loop->found.at, p2_sort(loop->found.at, loop->found.at + count, count), count * sizeof *loop->found.at);
}

void p2_find_near_parts(p2_toi_loop_t *loop, const p2_toi_body_t *body, const p2_leg_t *leg, double from, double to,
                        bool for_sensors) {
    const p2_scene_t *scene = loop->scene;
    p2_point_t origin = p2_center_of(scene, body->index);
    loop->found.count = 0;
    P2_EACH_SHAPE(shape, scene->bodies, scene->shapes, body->index) {
        if (!for_sensors && (p2_first_collider(scene->shapes, shape)->traits & P2_COLLIDER_SENSOR)) continue;
        P2_EACH_COLLIDER(collider, scene->shapes, shape) {
            p2_sweep_t sweep;
            p2_sweep_of(loop, (p2_part_t){collider, P2_NONE}, leg, origin, &sweep);
            search_along(&(finder_t){loop, collider, for_sensors, from, to, .origin = origin}, &sweep);
        }
    }
    sort_found(loop);
}

typedef struct {
    p2_toi_loop_t *loop;
    double time;
} recall_t;

static bool recall(void *context, uint32_t slot) {
    const recall_t *now = context;
    p2_toi_body_t *body = now->loop->bodies.at[slot];
    double time = p2_max_d(now->time, body->leg.start);
    if (!body->waits && time < now->loop->dt) p2_schedule(now->loop, body, time);
    return true;
}

void p2_replan_around(p2_toi_loop_t *loop, const p2_toi_body_t *body, double time) {
    p2_tree_query(&loop->tree, loop->proxies.at[body->slot].aabb, NULL, recall, &(recall_t){loop, time});
}

void p2_find_joints(p2_toi_loop_t *loop, uint32_t body) {
    loop->found.count = 0;
    P2_EACH_JOINT(edge, loop->scene->bodies, loop->in.joints, body)
        if (!P2_PUSH(loop->arena, &loop->found, (p2_keyed_t){.first = edge})) return;
    sort_found(loop);
}
