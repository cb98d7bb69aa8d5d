/* One event. Its island's impacts are solved, and its bodies set out on new legs: a parabola to the end of the step if
 * nothing holds them, and else a sub-step. Each body's next event is the end of its leg, or its first impact on it. */
#include "ccd/loop.h"

/* A lone body's events in a step: a lap of a chain of 256 links, twice over. Each member of a larger island is charged
 * one more for each MEMBERS_PER_WORK, as its events are dearer and come faster. */
enum { MAX_WORK = 512, MEMBERS_PER_WORK = 8 };
#define GUEST_DRIFT 0.25 /* of the thinner body: how far a guest may be from where the solver will have it */
#define NO_TIME 1e-8     /* seconds in which nothing moves by over 0.01 mm, at 1,000 m/s */

/* A body that waits cannot keep out a guest that it has met, and saves the last of its work for the ground. */
static double first_impact_on_leg(p2_toi_loop_t *loop, const p2_toi_body_t *body, double soonest) {
    const p2_collider_t *colliders = loop->scene->shapes->colliders.at;
    double start = body->leg.start;
    p2_point_t origin = p2_toi_center(loop, body, start);
    p2_find_near_parts(loop, body, &body->leg, start, soonest, false);
    for (uint32_t i = 0; i < loop->found.count; i++) {
        p2_keyed_t key = loop->found.at[i];
        uint32_t body_a = colliders[key.first].body;
        const p2_toi_body_t *other = p2_toi_body(loop, body_a == body->index ? colliders[key.second].body : body_a);
        uint32_t traits = colliders[body_a == body->index ? key.second : key.first].traits;
        if (body->work > MAX_WORK && (traits & P2_COLLIDER_DYNAMIC)) continue;
        double from = other ? p2_max_d(start, other->leg.start) : start,
               to = other ? p2_min_d(soonest, other->leg_end) : soonest;
        if (!(from < to)) continue;
        p2_swept_pair_t swept;
        p2_sweep_pair(loop, key, origin, &swept);
        if (swept.record && (swept.record->is_disabled || (body->waits && other && other->is_guest))) continue;
        double time = p2_first_impact(&swept, from, to, loop->touching / 2).time;
        if (time < to) soonest = time;
    }
    return soonest;
}

static void plan(p2_toi_loop_t *loop, p2_toi_body_t *body, bool needs_end) {
    double time = body->leg.start < loop->dt ? first_impact_on_leg(loop, body, body->leg_end) : body->leg_end;
    p2_schedule(loop, body, time < loop->dt || needs_end ? time : (double)P2_HUGE);
}

/* What is left of a member's position correction, as a leg from the end of the step. */
static p2_leg_t rest_of_correction(const p2_toi_loop_t *loop, const p2_gathering_t *gathering, uint32_t member,
                                   double share) {
    p2_triple_t pose = gathering->instant.bodies[member].pose, none = {0, 0, 0};
    p2_triple_t move = p2_triple_mul_add(pose, p2_leg_pose(&gathering->bodies.at[member]->leg, loop->dt), -1);
    return (p2_leg_t){loop->dt, pose, p2_triple_mul_add(none, move, (1 / share - 1) / NO_TIME), none};
}

/* Only a share of the correction was safe unchecked, and a rope that is wound in would lag. The rest goes as far as the
 * first impact. */
static void complete_correction(p2_toi_loop_t *loop, const p2_gathering_t *gathering, double share) {
    double time = loop->dt + NO_TIME;
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *member = gathering->bodies.at[i];
        p2_leg_t own = member->leg;
        member->leg = rest_of_correction(loop, gathering, i, share);
        if (!member->is_guest) time = first_impact_on_leg(loop, member, time);
        member->leg = own;
    }
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_leg_t leg = rest_of_correction(loop, gathering, i, share);
        gathering->instant.bodies[i].pose = p2_leg_pose(&leg, time);
    }
}

void p2_end_forces(p2_toi_pair_t *record, double time) {
    double seconds = p2_min_d(time, record->until) - record->since;
    if (seconds > 0) record->impulse += (double)(record->manifold.force + record->manifold.second_force) * seconds;
    record->since = record->until = time;
}

/* The point and direction are carried back with the body to where the step began. */
static int32_t edge_met_at(const p2_toi_loop_t *loop, uint32_t collider, double time, p2_point_t point,
                           p2_vec2_t outward) {
    uint32_t body = p2_collider_at(loop->scene, collider)->body;
    if (!(p2_collider_at(loop->scene, collider)->traits & P2_COLLIDER_PIECE)) return -1;
    p2_leg_t leg = p2_leg_of(loop, body);
    p2_triple_t moved = p2_leg_pose(&leg, time);
    p2_point_t center = p2_center_of(loop->scene, body);
    p2_rot_t back = p2_rotation_by((float)-moved.angle);
    p2_vec2_t r = p2_point_sub(point, p2_wide_add(center, p2_linear(moved)));
    return p2_edge_met(loop->scene, collider, p2_point_add(center, p2_rotate(back, r)), p2_rotate(back, outward));
}

void p2_place_impact(const p2_toi_loop_t *loop, p2_toi_pair_t *record, double time, p2_point_t point,
                     p2_vec2_t normal) {
    record->impact.point = point, record->impact.normal = normal;
    if (!(record->pair.flags & P2_PAIR_REPORTS)) return;
    record->impact.edge_a = edge_met_at(loop, record->pair.a, time, point, normal);
    record->impact.edge_b = edge_met_at(loop, record->pair.b, time, point, p2_neg(normal));
}

static void note_impacts(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        const p2_instant_contact_t *contact = &gathering->contacts.at[i];
        const p2_contact_manifold_t *m = &contact->manifold;
        p2_toi_pair_t *record = gathering->pairs.at[i];
        p2_end_forces(record, gathering->time);
        record->impulse += contact->impulse, record->holds |= contact->impulse > 0;
        if (record->impact.closes && contact->closing <= (double)record->impact.speed) continue;
        p2_vec2_t r = p2_mul_add(p2_manifold_anchor_a(m), p2_perp(m->normal), m->span / 2);
        p2_point_t center = p2_toi_center(loop, gathering->bodies.at[contact->sides.a], gathering->time);
        p2_place_impact(loop, record, gathering->time, p2_point_add(center, r), m->normal);
        record->impact.speed = (float)contact->closing, record->impact.closes = true;
    }
}

static double closing_speed(const p2_instant_t *instant, const p2_instant_contact_t *contact, float span) {
    const p2_contact_manifold_t *m = &contact->manifold;
    p2_triple_t a = instant->bodies[contact->sides.a].velocity, b = contact->sides.b != P2_NONE
                                                                        ? instant->bodies[contact->sides.b].velocity
                                                                        : contact->sides.fixed.velocity;
    return p2_wide_dot(p2_widened(m->normal), p2_wide_sub(p2_linear(a), p2_linear(b))) +
           a.angle * (double)(m->rn_a - span) - b.angle * (double)(m->rn_b - span);
}

/* Whether there is no joint, and all that touches is parting. */
static bool flies_free(const p2_instant_t *instant) {
    double slowest = p2_slowest_impact(instant->settings, instant->touching);
    for (const p2_instant_contact_t *c = instant->contacts; c && c < instant->contacts + instant->contact_count; c++)
        if (p2_max_d(closing_speed(instant, c, 0), closing_speed(instant, c, c->manifold.span)) > -slowest)
            return false;
    return !instant->joint_count;
}

/* A guest is treated as a free body, but its pile may hold it back. One that is sent far would not be where the loop
 * has it. */
static bool outruns_guest(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    float thickness = P2_HUGE;
    double change = 0;
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        const p2_body_t *record = gathering->instant.bodies[i].record;
        p2_triple_t now = gathering->instant.bodies[i].velocity;
        thickness = p2_min(thickness, record->thickness);
        if (!gathering->bodies.at[i]->is_guest) continue;
        change = p2_max_d(change, p2_wide_length(p2_wide_sub(p2_linear(now), p2_widened(record->velocity))));
    }
    return change * (loop->dt - gathering->time) > GUEST_DRIFT * (double)thickness;
}

/* A guest hardly slows such a one, which would wait anew at each that it met. */
static bool outweighs_guest(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    float taken = 0, guest = P2_HUGE;
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        float mass = loop->scene->bodies->details.at[gathering->bodies.at[i]->index].mass;
        if (gathering->bodies.at[i]->is_guest) guest = p2_min(guest, mass);
        else taken = p2_max(taken, mass);
    }
    return taken > guest;
}

/* Returns whether any member waits already, or has used up its work. */
static bool charge_work(const p2_gathering_t *gathering) {
    bool must_wait = false;
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *body = gathering->bodies.at[i];
        body->work += 1 + gathering->bodies.count / MEMBERS_PER_WORK;
        must_wait |= !body->is_guest && (body->waits || body->work > MAX_WORK);
    }
    return must_wait;
}

/* One that waits has as much work again for the surfaces that come to it, and then no more events. */
static bool is_given_up(const p2_gathering_t *gathering) { return gathering->bodies.at[0]->work >= 2 * MAX_WORK; }

/* Returns whether the legs are a sub-step's, the last of which ends in an event that corrects positions. */
static bool solve(p2_toi_loop_t *loop, p2_gathering_t *gathering, p2_direct_t *island, bool must_wait) {
    p2_instant_t *instant = &gathering->instant;
    if (island) p2_solve_impacts(island, instant), note_impacts(loop, gathering);
    bool is_last = gathering->time == loop->dt;
    double share = island && (is_last || gathering->has_sunk) ? p2_solve_poses(island, instant, is_last) : 1;
    if (share < 1 && share > 0 && is_last && instant->joint_count) complete_correction(loop, gathering, share);
    if (must_wait || is_last || outruns_guest(loop, gathering))
        p2_wait(loop, gathering, !is_last && !is_given_up(gathering));
    else if (!island || flies_free(instant)) p2_fly(loop, gathering);
    else return p2_take_substep(loop, gathering, island), true;
    return false;
}

/* Newton's method stalls in a heap, and would stall again at each of its events. */
static bool belongs_in_pile(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    if (gathering->instant.has_failed && gathering->inner_contact_count > P2_TOI_MAX_LOADED) return true;
    return gathering->time < loop->dt && outweighs_guest(loop, gathering) && outruns_guest(loop, gathering);
}

/* A wait keeps the velocities, so what is too dense to factor, or a machine that is jammed or too much work, would be
 * the same in every step, and hang in the air. The solver gets those. */
static void solve_and_plan(p2_toi_loop_t *loop, p2_gathering_t *gathering) {
    bool must_wait = charge_work(gathering) || gathering->is_jammed;
    bool needs_island = !gathering->is_jammed && !flies_free(&gathering->instant);
    p2_direct_t *island = needs_island ? p2_begin_instant(&gathering->instant, loop->scratch) : NULL;
    if ((needs_island && !island) || (must_wait && gathering->joints.count > P2_TOI_MAX_LOADED)) {
        p2_hand_back_cascade(loop, gathering);
        return;
    }
    bool needs_end = solve(loop, gathering, island, must_wait);
    if (belongs_in_pile(loop, gathering)) {
        p2_hand_back_cascade(loop, gathering);
        return;
    }
    for (uint32_t i = 0; i < gathering->joints.count; i++)
        gathering->joint_records.at[i]->is_broken = gathering->joints.at[i].is_broken;
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        p2_toi_pair_t *record = gathering->pairs.at[i];
        record->blow = gathering->contacts.at[i].blow;
        if (record->blow.gave_way > 0) (void)P2_PUSH(loop->arena, &loop->breaks, record);
    }
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *member = gathering->bodies.at[i];
        if (!member->is_guest && member->work > MAX_WORK) p2_replan_around(loop, member, gathering->time);
        if (is_given_up(gathering)) p2_schedule(loop, member, (double)P2_HUGE);
        else if (!member->is_guest) plan(loop, member, needs_end);
    }
}

void p2_handle_event(p2_toi_loop_t *loop, p2_toi_body_t *body, double time) {
    p2_arena_t mark = *loop->scratch;
    p2_gathering_t gathering;
    p2_gather(loop, body, time, &gathering);
    if (p2_toi_failed(loop)) return;
    if (p2_extend_cascade(loop, &gathering)) {
        if (gathering.is_early) p2_schedule(loop, body, time);
        else solve_and_plan(loop, &gathering);
    }
    p2_arena_rewind(loop->scratch, &mark);
}
