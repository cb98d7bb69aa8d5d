/* The island of an event: a search outward from one body, through its joints and whatever touches it. */
#include "ccd/loop.h"
#include "contact/describe.h"

/* Of the thinner body's thickness. A contact that has sunk by this much in one step is being crushed. */
#define CRUSHED 0.125f
#define SAME_WAY 0.9f /* a cosine: 25 degrees, within which a slide changes a depth by less than it goes */

static uint32_t add_member(p2_toi_loop_t *loop, p2_gathering_t *gathering, p2_toi_body_t *body) {
    if (body->event == loop->event_count) return body->place;
    if (!P2_PUSH(loop->scratch, &gathering->bodies, body)) return 0;
    body->event = loop->event_count;
    return body->place = gathering->bodies.count - 1;
}

static p2_instant_body_t instant_body(const p2_toi_loop_t *loop, const p2_gathering_t *gathering, uint32_t index) {
    const p2_toi_body_t *known = p2_toi_body(loop, index);
    p2_leg_t leg = p2_leg_of(loop, index);
    return (p2_instant_body_t){
        p2_body_at(loop->scene, index), p2_wide_sub(p2_center_of(loop->scene, index), gathering->instant.origin),
        p2_leg_pose(&leg, gathering->time), .velocity = known ? p2_toi_velocity(known, gathering->time) : leg.velocity};
}

/* Dynamic sides are known to the loop by now. */
static p2_instant_sides_t add_sides(p2_toi_loop_t *loop, p2_gathering_t *gathering, uint32_t body_a, uint32_t body_b) {
    p2_toi_body_t *a = p2_toi_body(loop, body_a), *b = p2_toi_body(loop, body_b);
    p2_instant_sides_t sides = {.a = a ? add_member(loop, gathering, a) : P2_NONE};
    sides.b = b ? add_member(loop, gathering, b) : P2_NONE;
    if (!a || !b) sides.fixed = instant_body(loop, gathering, a ? body_b : body_a);
    return sides;
}

/* Whether the other body has had its turn in this search, and so has added all that is between the two. */
static bool has_had_turn(const p2_toi_loop_t *loop, const p2_toi_body_t *body, const p2_toi_body_t *other) {
    return other && !other->is_guest && other->event == loop->event_count && other->place < body->place;
}

static p2_toi_joint_t *joint_record(p2_toi_loop_t *loop, uint32_t index) {
    const p2_joints_t *joints = loop->in.joints;
    if (!loop->joint_of) loop->joint_of = P2_TAKE_ZEROED(loop->arena, p2_toi_joint_t *, joints->all.count);
    if (!loop->joint_of || loop->joint_of[index]) return loop->joint_of ? loop->joint_of[index] : NULL;
    p2_toi_joint_t *joint = P2_TAKE(loop->arena, p2_toi_joint_t, 1);
    if (!joint || !P2_PUSH(loop->arena, &loop->joints, joint)) return NULL;
    *joint = (p2_toi_joint_t){index, joints->all.at[index], joints->caches.at[index], false};
    return loop->joint_of[index] = joint;
}

static void add_joints(p2_toi_loop_t *loop, p2_gathering_t *gathering, const p2_toi_body_t *body) {
    const p2_joints_t *joints = loop->in.joints;
    p2_find_joints(loop, body->index);
    for (uint32_t i = 0; i < loop->found.count; i++) {
        uint32_t edge = loop->found.at[i].first, other = p2_other_body(joints, edge);
        if ((joints->all.at[edge / 2].flags & P2_JOINT_BROKEN) ||
            (p2_body_at(loop->scene, other)->state & P2_IS_DISABLED) ||
            has_had_turn(loop, body, p2_toi_body(loop, other)))
            continue;
        p2_toi_joint_t *joint = joint_record(loop, edge / 2);
        if (!joint || joint->is_broken) continue;
        p2_instant_sides_t sides = add_sides(loop, gathering, joint->record.bodies[0], joint->record.bodies[1]);
        if (!P2_PUSH(loop->scratch, &gathering->joints,
                     (p2_instant_joint_t){sides, &joint->record, &joint->cache, false}) ||
            !P2_PUSH(loop->scratch, &gathering->joint_records, joint))
            return;
    }
}

/* Called when the pair first touches, unless the step has asked already. */
static void ask_pre_solve(const p2_swept_pair_t *swept, double time, p2_toi_pair_t *record,
                          const p2_contact_manifold_t *manifold) {
    const p2_pair_rules_t *rules = swept->loop->in.rules;
    record->is_asked = true, record->manifold = *manifold;
    if (!(record->pair.flags & P2_PAIR_PRE_SOLVE) || !rules->def->pre_solve) return;
    p2_contact_t contact = p2_describe_contact(rules->scene, &record->pair, manifold, NULL);
    p2_wide_t travel = p2_linear(p2_leg_pose(&swept->sweeps[0].leg, time));
    contact.point = p2_wide_add(contact.point, travel);
    if (contact.point_count > 1) contact.second_point = p2_wide_add(contact.second_point, travel);
    record->is_disabled = !p2_ask_pre_solve(rules, &record->pair, &record->manifold, contact);
}

/* Takes a dynamic body that the loop has not met yet, or makes it a guest. Returns whether it is ready. */
static bool meet(p2_toi_loop_t *loop, p2_gathering_t *gathering, uint32_t body) {
    if (loop->slots[body] || !(p2_body_at(loop->scene, body)->state & P2_IS_DYNAMIC)) return true;
    if (!p2_can_take(loop, body)) return p2_add_guest(loop, body) != NULL;
    p2_take(loop, body, gathering->time);
    gathering->is_early |= gathering->time > 0 && p2_bits_has(loop->in.awake, body);
    return !p2_toi_failed(loop);
}

/* Null if the two do not touch, or a callback rules them out. */
static p2_toi_pair_t *collide(p2_toi_loop_t *loop, p2_gathering_t *gathering, p2_keyed_t key,
                              p2_instant_contact_t *contact) {
    p2_swept_pair_t swept;
    p2_sweep_pair(loop, key, gathering->instant.origin, &swept);
    p2_toi_pair_t *record = swept.record;
    if ((record && record->is_disabled) ||
        !p2_collide_at(&swept, gathering->time, loop->touching, &contact->manifold, contact->hulls) ||
        !meet(loop, gathering, swept.pair.body_a) || !meet(loop, gathering, swept.pair.body_b))
        return NULL;
    if (!record) record = p2_add_toi_pair(loop, key);
    if (!record || record->is_disabled) return NULL;
    if (!record->is_asked) {
        contact->manifold.friction = record->pair.friction, contact->manifold.restitution = record->pair.restitution;
        ask_pre_solve(&swept, gathering->time, record, &contact->manifold);
    }
    p2_copy_material(&contact->manifold, &record->manifold);
    p2_warm_start_from(&contact->manifold, &record->manifold);
    contact->blow = record->blow;
    return record->is_disabled ? NULL : record;
}

/* A sharp nose that is a little under one link of a bend is much further under the next by the time that it touches
 * that. So a new contact may be no deeper than one that the two bodies have already, or each link would add to it. */
static float first_separation_of(const p2_gathering_t *gathering, uint32_t index) {
    const p2_toi_pair_t *own = gathering->pairs.at[index];
    if (own->first_separation != P2_HUGE) return own->first_separation;
    float separation = p2_min(gathering->contacts.at[index].manifold.separation, 0), older = P2_HUGE;
    for (uint32_t i = 0; separation < 0 && (own->pair.flags & P2_PAIR_GHOST_PRONE) && i < gathering->pairs.count; i++) {
        const p2_toi_pair_t *other = gathering->pairs.at[i];
        if (other->pair.body_a == own->pair.body_a && other->pair.body_b == own->pair.body_b)
            older = p2_min(older, other->first_separation);
    }
    return older < P2_HUGE ? p2_max(separation, older) : separation;
}

/* A corner that is sunk in flush parts slides from one into the next, and is no deeper for that. So each part allows
 * what any that faces the same way began with. */
static void share_first_separations(const p2_gathering_t *gathering) {
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        p2_instant_contact_t *contact = &gathering->contacts.at[i];
        contact->first_separation = (double)first_separation_of(gathering, i);
    }
    for (uint32_t i = 0; i < gathering->contacts.count; i++)
        gathering->pairs.at[i]->first_separation = (float)gathering->contacts.at[i].first_separation;
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        const p2_toi_pair_t *deep = gathering->pairs.at[i];
        bool is_shared = deep->first_separation < 0 && (deep->pair.flags & P2_PAIR_GHOST_PRONE);
        for (uint32_t j = 0; is_shared && j < gathering->contacts.count; j++) {
            p2_toi_pair_t *record = gathering->pairs.at[j];
            if (record->pair.body_a == deep->pair.body_a && record->pair.body_b == deep->pair.body_b &&
                p2_dot(gathering->contacts.at[i].manifold.normal, gathering->contacts.at[j].manifold.normal) > SAME_WAY)
                record->first_separation = p2_min(record->first_separation, deep->first_separation);
        }
    }
}

static void note_sinking(const p2_toi_loop_t *loop, p2_gathering_t *gathering) {
    share_first_separations(gathering);
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        p2_instant_contact_t *contact = &gathering->contacts.at[i];
        p2_toi_pair_t *record = gathering->pairs.at[i];
        bool was_met = record->is_met;
        record->is_met = true;
        float sunk = record->first_separation - contact->manifold.separation;
        contact->first_separation = (double)record->first_separation;
        gathering->has_sunk |= sunk > loop->touching;
        gathering->is_jammed |=
            was_met &&
            sunk > p2_max(CRUSHED * p2_pair_thickness(loop->scene->bodies, &record->pair), 4 * loop->touching);
    }
}

static void add_contacts(p2_toi_loop_t *loop, p2_gathering_t *gathering, const p2_toi_body_t *body) {
    const p2_collider_t *colliders = loop->scene->shapes->colliders.at;
    p2_find_near_parts(loop, body, &body->leg, gathering->time, gathering->time, false);
    for (const p2_keyed_t *key = loop->found.at; key && key < loop->found.at + loop->found.count; key++) {
        uint32_t body_a = colliders[key->first].body, body_b = colliders[key->second].body;
        const p2_toi_body_t *other = p2_toi_body(loop, body_a == body->index ? body_b : body_a);
        if (has_had_turn(loop, body, other) || (other && other->leg.start > gathering->time)) continue;
        if (!P2_GROW(loop->scratch, &gathering->contacts, gathering->contacts.count + 1)) return;
        p2_instant_contact_t *contact = &gathering->contacts.at[gathering->contacts.count];
        p2_toi_pair_t *record = collide(loop, gathering, *key, contact);
        if (!record || !P2_PUSH(loop->scratch, &gathering->pairs, record)) continue;
        contact->sides = add_sides(loop, gathering, body_a, body_b);
        gathering->contacts.count++, gathering->inner_contact_count += contact->sides.b != P2_NONE;
    }
}

static bool is_too_large(const p2_gathering_t *gathering) {
    uint32_t count = gathering->bodies.count;
    return count > P2_TOI_MAX_COLLIDERS ||
           p2_contact_loops(count, gathering->joints.count, gathering->inner_contact_count) >
               2 * P2_TOI_MAX_CONTACT_LOOPS;
}

void p2_gather(p2_toi_loop_t *loop, p2_toi_body_t *first, double time, p2_gathering_t *gathering) {
    *gathering = (p2_gathering_t){time, .instant = {loop->in.settings, loop->scene, p2_toi_center(loop, first, time),
                                                    .touching = (double)loop->touching}};
    loop->event_count++;
    add_member(loop, gathering, first);
    for (uint32_t i = 0; i < gathering->bodies.count && !p2_toi_failed(loop); i++) {
        const p2_toi_body_t *body = gathering->bodies.at[i];
        if (body->partner && time < body->forces_end) add_member(loop, gathering, body->partner);
        if (body->is_guest) continue;
        add_joints(loop, gathering, body);
        if (is_too_large(gathering)) gathering->is_jammed = true;
        else add_contacts(loop, gathering, body);
    }
    p2_instant_t *instant = &gathering->instant;
    instant->bodies = P2_TAKE(loop->scratch, p2_instant_body_t, gathering->bodies.count);
    if (p2_toi_failed(loop)) return;
    note_sinking(loop, gathering);
    for (; instant->body_count < gathering->bodies.count; instant->body_count++)
        instant->bodies[instant->body_count] =
            instant_body(loop, gathering, gathering->bodies.at[instant->body_count]->index);
    instant->contacts = gathering->contacts.at, instant->contact_count = gathering->contacts.count;
    instant->joints = gathering->joints.at, instant->joint_count = gathering->joints.count;
}
