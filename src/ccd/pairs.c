/* The loop's pairs: their records, their contacts at a time, and their times of impact. */
#include "ccd/loop.h"
#include "contact/placed.h"

/* Of the thinner body: how far a pair that overlaps without colliding moves between two tests. One that comes to
 * collide in between is then short of its centre by as much again. */
#define RECHECK_TRAVEL 0.25f

void p2_sweep_of(const p2_toi_loop_t *loop, p2_part_t part, const p2_leg_t *leg, p2_point_t origin, p2_sweep_t *sweep) {
    const p2_collider_t *collider = p2_collider_at(loop->scene, part.collider);
    p2_point_t center = collider->traits & P2_COLLIDER_MOBILE ? p2_center_of(loop->scene, collider->body) : origin;
    p2_hull_of(loop->scene, part, center, &sweep->hull);
    sweep->center = p2_wide_sub(center, origin), sweep->leg = *leg;
}

/* Null if it has no record. */
static p2_toi_pair_t *find_record(const p2_toi_loop_t *loop, p2_keyed_t key) {
    const p2_toi_body_t *body = p2_toi_body(loop, p2_collider_at(loop->scene, key.first)->body);
    p2_toi_pair_t *record = body ? body->pairs : NULL;
    while (record && !(record->pair.a == key.first && record->pair.b == key.second && record->pair.cell == key.third))
        record = record->next;
    return record;
}

/* What the step has already asked and found out about the pair. Returns whether it is in the step's list. */
static bool copy_staged(const p2_toi_loop_t *loop, p2_keyed_t key, p2_toi_pair_t *record) {
    const p2_collide_job_t *job = &loop->in.contacts->job;
    uint32_t count = loop->in.contacts->pairs.count, index = p2_find_pair(job->pairs, count, key);
    if (index == P2_NONE) return false;
    uint32_t manifold = job->manifold_of[index];
    record->pair = job->pairs[index];
    record->is_disabled = manifold == P2_DISABLED;
    if (!p2_is_manifold(manifold)) return true;
    record->staged = index, record->is_asked = true, record->manifold = *p2_manifold_at(job, manifold);
    record->holds = record->manifold.separation < 0;
    return true;
}

p2_toi_pair_t *p2_add_toi_pair(p2_toi_loop_t *loop, p2_keyed_t key) {
    p2_toi_pair_t *record = P2_TAKE(loop->arena, p2_toi_pair_t, 1);
    if (!record || !P2_PUSH(loop->arena, &loop->pairs, record)) return NULL;
    *record = (p2_toi_pair_t){.staged = P2_NONE, .first_separation = P2_HUGE};
    if (!copy_staged(loop, key, record)) {
        record->is_disabled = !p2_ask_filter(loop->in.rules, key.first, key.second);
        record->pair = record->is_disabled ? p2_make_pair(loop->scene->shapes, key, P2_MIX_MIN, P2_MIX_MIN)
                                           : p2_mixed_pair(loop->in.rules, key);
    }
    record->blow = p2_begin_blow(loop->scene->shapes, &record->pair, &record->manifold, (float)loop->h);
    p2_toi_body_t *body = p2_toi_body(loop, record->pair.body_a);
    if (body) record->next = body->pairs, body->pairs = record;
    return record;
}

void p2_sweep_pair(p2_toi_loop_t *loop, p2_keyed_t key, p2_point_t origin, p2_swept_pair_t *swept) {
    swept->loop = loop, swept->origin = origin, swept->record = find_record(loop, key);
    swept->pair = swept->record ? swept->record->pair : p2_make_pair(loop->scene->shapes, key, P2_MIX_MIN, P2_MIX_MIN);
    p2_leg_t leg_a = p2_leg_of(loop, swept->pair.body_a), leg_b = p2_leg_of(loop, swept->pair.body_b);
    p2_sweep_of(loop, p2_part_a(&swept->pair), &leg_a, origin, &swept->sweeps[0]);
    p2_sweep_of(loop, p2_part_b(&swept->pair), &leg_b, origin, &swept->sweeps[1]);
}

/* A neighbour counts until a callback has ruled it out, or it has given way. */
static bool admits(void *context, uint32_t side, p2_part_t neighbor) {
    const p2_swept_pair_t *swept = context;
    const p2_pair_t *pair = &swept->pair;
    p2_keyed_t key = side ? (p2_keyed_t){pair->a, neighbor.collider, neighbor.cell, P2_NONE}
                          : (p2_keyed_t){neighbor.collider, pair->b, pair->cell, P2_NONE};
    const p2_toi_pair_t *record = find_record(swept->loop, key);
    return (!record || !record->is_disabled) &&
           !p2_toi_has_given_way(swept->loop, p2_collider_at(swept->loop->scene, neighbor.collider));
}

static bool holds(const p2_swept_pair_t *swept) {
    if (swept->record) return swept->record->holds;
    p2_toi_pair_t staged = {.holds = false};
    copy_staged(swept->loop, p2_pair_key(&swept->pair), &staged);
    return staged.holds;
}

/* Returns whether the contact stays. */
static bool fit_to_surfaces(p2_swept_pair_t *swept, const p2_frame_t frames[2], const p2_hull_t hulls[2],
                            p2_hull_manifold_t *m) {
    const p2_part_t parts[] = {p2_part_a(&swept->pair), p2_part_b(&swept->pair)};
    p2_placed_pair_t placed = {swept->loop->in.rules, swept->origin, .admits = admits, .context = swept,
                               .any_gave_way = swept->loop->breaks.count > 0};
    for (uint32_t side = 0; side < 2; side++) {
        p2_vec2_t center = p2_rotate(frames[side].rotation, p2_narrowed(swept->sweeps[side].center));
        placed.sides[side] = (p2_placed_part_t){
            parts[side], {p2_sub(frames[side].offset, center), frames[side].rotation}, &hulls[side], false, {0, 0}};
    }
    const p2_witness_t witnesses[] = {p2_witness_on(m, 0), p2_witness_on(m, 1)};
    p2_fit_t fit = p2_fit_to_surfaces(&placed, witnesses);
    if (fit.verdict == P2_FIT_MOVED) *m = fit.moved;
    float max_depth = (swept->pair.flags & P2_PAIR_SURFACE_RULES) && holds(swept) ? P2_HUGE : 0;
    return fit.verdict != P2_FIT_DROPPED &&
           p2_check_one_way(swept->loop->scene, &swept->pair, p2_separation_from_all(m->separation, fit.depth_beside),
                            max_depth) == P2_ONE_WAY_HOLDS;
}

/* A static part's hull is measured from the origin, and not from its body's centre. */
static p2_vec2_t center_of_b(const p2_swept_pair_t *swept, p2_frame_t frame) {
    const p2_scene_t *scene = swept->loop->scene;
    return p2_body_at(scene, swept->pair.body_b)->state & P2_IS_MOBILE
               ? frame.offset
               : p2_point_sub(p2_center_of(scene, swept->pair.body_b), swept->origin);
}

bool p2_collide_at(p2_swept_pair_t *swept, double time, float margin, p2_contact_manifold_t *manifold,
                   p2_hull_t hulls[2]) {
    const p2_scene_t *scene = swept->loop->scene;
    const p2_frame_t frames[] = {p2_sweep_frame(&swept->sweeps[0], time), p2_sweep_frame(&swept->sweeps[1], time)};
    for (uint32_t side = 0; side < 2; side++) p2_hull_place(&hulls[side], &swept->sweeps[side].hull, frames[side]);
    p2_hull_manifold_t m = p2_collide_hulls(&hulls[0], &hulls[1], p2_min(p2_metres(scene, P2_FACE_BIAS), margin / 4));
    /* A normal that is not of unit length is degenerate. */
    if (!(m.separation <= margin) || p2_dot(m.normal, m.normal) < 0.99f) return false;
    if ((swept->pair.flags & P2_PAIR_REFINED) && (!fit_to_surfaces(swept, frames, hulls, &m) || m.separation > margin))
        return false;
    if (m.second_separation > margin) m.span = 0, m.second_separation = P2_HUGE;
    *manifold = p2_make_manifold(scene->shapes, &swept->pair, &m, frames[0].offset, center_of_b(swept, frames[1]));
    return true;
}

static bool collide(void *context, double time) {
    p2_swept_pair_t *swept = context;
    p2_contact_manifold_t manifold;
    p2_hull_t hulls[2];
    return p2_collide_at(swept, time, swept->loop->touching, &manifold, hulls);
}

p2_toi_t p2_first_impact(p2_swept_pair_t *swept, double from, double to, float slop) {
    const p2_toi_loop_t *loop = swept->loop;
    p2_toi_query_t query = {from, to, slop, .on_touch = slop < loop->touching};
    if (swept->record) query.depth = p2_max(-swept->record->first_separation, 0);
    if (swept->pair.flags & P2_PAIR_REFINED)
        query.collide = collide, query.context = swept,
        query.stride = RECHECK_TRAVEL * p2_pair_thickness(loop->scene->bodies, &swept->pair);
    return p2_time_of_impact(&swept->sweeps[0], &swept->sweeps[1], &query);
}
