/* Why the loop may take a body. The solver's contacts are planes, found along the straight paths that bodies set out
 * on. They are right for one impact, at a speed at which no body passes another's middle. A seed is what breaks that: a
 * fast impact or spin, a bounce that others take part in, a blow that may break a shape, or a force or a joint that
 * will fling a body. */
#include "ccd/loop.h"
#include "joint/kind.h"
#include "narrowphase/surface.h"

/* Thicknesses in a step. That is half of one in each of eight sub-steps, in which the direct solver finds its contacts
 * anew. */
#define MILD 4
#define MIN_BEND 0.001f /* radians between the links of a circle of 6,000 */

/* The bits of a float that is not negative sort as it does. */
static void add_seed(p2_toi_loop_t *loop, float time, uint32_t kind, bool is_mild, uint32_t index, float speed) {
    p2_keyed_t seed = {0, kind | p2_flag_if(is_mild, P2_SEED_MILD), index, 0};
    memcpy(&seed.first, &time, sizeof time), memcpy(&seed.value, &speed, sizeof speed);
    (void)P2_PUSH(loop->arena, &loop->seeds, seed);
}

/* P2_MIN_MARGIN, or less for a body that is thinner than four of those. */
float p2_slop_for(const p2_toi_loop_t *loop, const p2_pair_t *pair) {
    return p2_min(p2_metres(loop->scene, P2_MIN_MARGIN),
                  P2_MAX_DEVIATION * p2_pair_thickness(loop->scene->bodies, pair));
}

/* Returns whether the contact is an impact of this step, give or take the slop. A fast one may only be sliding. */
static bool seed_contact(p2_toi_loop_t *loop, uint32_t index) {
    const p2_collide_job_t *job = &loop->in.contacts->job;
    const p2_pair_t *pair = &job->pairs[index];
    const p2_contact_manifold_t *m = p2_staged_manifold(loop, index);
    bool may_break = pair->flags & P2_PAIR_BREAKABLE, is_elastic = m->restitution > 0;
    if (!job->is_fast[index] && (!(is_elastic || may_break) || p2_is_loaded(m))) return false;
    const p2_body_t *a = p2_body_at(loop->scene, pair->body_a), *b = p2_body_at(loop->scene, pair->body_b);
    float slop = p2_slop_for(loop, pair);
    float soonest = P2_HUGE, fastest = 0;
    for (uint32_t second = 0; second < 2; second++) {
        float closing = -p2_normal_velocity(m, a, b, second),
              separation = p2_max(second ? m->second_separation : m->separation, 0);
        float travel = closing * job->dt;
        bool is_blow = ((is_elastic || may_break) && closing > loop->in.settings->bounce_threshold) ||
                       (job->is_fast[index] && travel > slop);
        if (!is_blow || travel < separation - slop) continue;
        soonest = p2_min(soonest, separation / closing), fastest = p2_max(fastest, closing);
    }
    if (soonest == P2_HUGE) return false;
    float change = (1 + m->restitution) * fastest * job->dt, thickness = p2_pair_thickness(loop->scene->bodies, pair);
    bool is_fast =
        job->is_fast[index] || change * p2_max(p2_share_of_impact(a, b), p2_share_of_impact(b, a)) > thickness;
    /* A bounce at one point may drive the other in before the lanes look again. */
    bool rocks = m->span != 0 && fabsf(m->second_separation - m->separation) < change;
    add_seed(loop, soonest, is_fast || rocks || may_break ? P2_SEED_IMPACT : P2_SEED_BOUNCE, change <= MILD * thickness,
             index, (1 + m->restitution) * fastest);
    return !p2_is_loaded(m);
}

/* How far turning takes a contact from the plane that the narrow phase gives it. A corner leaves its tangent by
 * r turn^2 / 2, and a face tilts under what slides along it. */
static float deviation_of(const p2_body_t *body, float travel, float dt) {
    float turn = fabsf(body->angular_velocity) * dt, rim = p2_rim_speed(body, turn);
    return rim * turn / 2 + (rim > 0 ? turn * p2_min(travel, body->max_extent) : 0);
}

/* These are taken only if a time of impact shows that they meet. */
static void seed_doubtful_pairs(p2_toi_loop_t *loop) {
    const p2_collide_job_t *job = &loop->in.contacts->job;
    for (uint32_t i = 0; i < loop->in.contacts->pairs.count; i++) {
        if (!job->is_fast[i]) continue;
        const p2_body_t *a = p2_body_at(loop->scene, job->pairs[i].body_a),
                        *b = p2_body_at(loop->scene, job->pairs[i].body_b);
        float travel = p2_norm(p2_sub(a->velocity, b->velocity)) * job->dt;
        float deviation = deviation_of(a, travel, job->dt) + deviation_of(b, travel, job->dt);
        if ((deviation > p2_slop_for(loop, &job->pairs[i]) || job->is_fast[i] == P2_FAST_AND_IN_DOUBT) &&
            job->manifold_of[i] != P2_DISABLED)
            add_seed(loop, job->dt, P2_SEED_IN_DOUBT,
                     deviation <= p2_pair_thickness(loop->scene->bodies, &job->pairs[i]), i, 0);
    }
}

static float max_deviation(const p2_toi_loop_t *loop, float thickness) {
    return p2_max(P2_MAX_DEVIATION * thickness, p2_metres(loop->scene, P2_MIN_MARGIN));
}

static void seed_forces(p2_toi_loop_t *loop) {
    p2_indices_t awake = loop->in.graph->bodies.list;
    for (uint32_t i = 0; i < awake.count; i++) {
        const p2_body_t *body = p2_body_at(loop->scene, awake.at[i]);
        p2_vec2_t linear = {body->force.x * body->inverse_mass.x, body->force.y * body->inverse_mass.y};
        double acceleration = p2_wide_norm(linear) + (double)p2_rim_speed(body, body->torque * body->inverse_inertia);
        double deviation = acceleration * loop->dt * loop->dt / 2;
        if (deviation > (double)max_deviation(loop, body->thickness))
            add_seed(loop, 0, P2_SEED_FLUNG, deviation <= (double)body->thickness, awake.at[i], 0);
    }
}

/* How fast a radian a second about the anchor moves the body's outline. */
static float arm_about(const p2_body_t *body, p2_vec2_t anchor) {
    return body->state & P2_IS_DYNAMIC ? p2_norm(p2_sub(anchor, body->local_center)) + p2_rim_speed(body, 1) : 0;
}

/* The mean speed that a spring may give within the step. Stretched by x, it moves its bodies by up to x. */
static float spring_speed(const p2_toi_loop_t *loop, const p2_joint_t *joint, float arm) {
    const p2_joint_kind_t *kind = p2_joint_kind(joint->type);
    if (!(joint->flags & P2_JOINT_SPRING) && !(kind->only_pulls && !(joint->flags & P2_JOINT_MOTOR))) return 0;
    p2_joint_pose_t pose = p2_joint_pose(joint, loop->scene->bodies, loop->scene->units);
    float omega = (float)P2_TURN * joint->spring_hertz, dt = (float)loop->dt;
    float stretch = fabsf(kind->measure(&pose).value - (kind->rests_at_length ? joint->length : joint->spring_target));
    return stretch * (kind->is_angular ? arm : 1) * p2_min(omega * omega * dt / 2, 1 / dt);
}

static float motor_speed(const p2_joint_t *joint, float arm) {
    if (!(joint->flags & P2_JOINT_MOTOR)) return 0;
    return fabsf(joint->motor_speed) * (p2_joint_kind(joint->type)->motor_cap == P2_FORCE_CAP ? 1 : arm);
}

/* A joint bends its bodies' paths by as much as they move against each other, and its spring does as a force would. A
 * drive that has kept them at rest for two steps is stalled: any change to it, or to the forces on them, begins their
 * rest anew. */
static void seed_joints(p2_toi_loop_t *loop) {
    p2_constraints_t joints = loop->in.graph->joints;
    float dt = (float)loop->dt;
    for (const p2_constraint_t *c = joints.at; c < joints.at + joints.count; c++) {
        const p2_joint_t *joint = &loop->in.joints->all.at[c->index];
        const p2_body_t *a = p2_body_at(loop->scene, joint->bodies[0]), *b = p2_body_at(loop->scene, joint->bodies[1]);
        bool has_a = p2_is_dynamic_index(c->body_a), has_b = p2_is_dynamic_index(c->body_b);
        float speed = p2_norm(p2_sub(a->velocity, b->velocity)) + (has_a ? p2_rim_speed(a, a->angular_velocity) : 0) +
                      (has_b ? p2_rim_speed(b, b->angular_velocity) : 0);
        float thickness = p2_min(has_a ? a->thickness : P2_HUGE, has_b ? b->thickness : P2_HUGE), sprung = 0;
        if (((joint->flags & (P2_JOINT_MOTOR | P2_JOINT_SPRING)) || p2_joint_kind(joint->type)->only_pulls) &&
            p2_min(has_a ? a->rest_time : P2_HUGE, has_b ? b->rest_time : P2_HUGE) < 2 * dt) {
            float arm = p2_max(arm_about(a, joint->anchor_a), arm_about(b, joint->anchor_b));
            sprung = spring_speed(loop, joint, arm), speed = p2_max(speed, sprung + motor_speed(joint, arm));
        }
        if (speed * dt <= thickness && sprung * dt <= max_deviation(loop, thickness)) continue;
        if (has_a) add_seed(loop, 0, P2_SEED_FLUNG, speed * dt <= MILD * thickness, joint->bodies[0], speed);
        if (has_b) add_seed(loop, 0, P2_SEED_FLUNG, speed * dt <= MILD * thickness, joint->bodies[1], speed);
    }
}

/* Whether the body will run into the contact's plane in this step, further than it may sink unnoticed. */
static bool closes_in_step(const p2_toi_loop_t *loop, uint32_t index) {
    const p2_pair_t *pair = &loop->in.contacts->pairs.at[index];
    const p2_contact_manifold_t *m = p2_staged_manifold(loop, index);
    float closing =
        -p2_normal_velocity(m, p2_body_at(loop->scene, pair->body_a), p2_body_at(loop->scene, pair->body_b), false);
    return closing * (float)loop->dt > p2_max(m->separation, 0) + p2_metres(loop->scene, P2_FLUSH);
}

/* A body that meets two planes of the ground in a step is going round a bend, or into a corner. The lanes would turn it
 * once a sub-step, by an angle a, and so lose a^2 / 2 of its speed each time. Its contacts are side by side in the
 * list. */
static void seed_bends(p2_toi_loop_t *loop) {
    p2_constraints_t contacts = loop->in.contacts->constraints;
    for (uint32_t i = 1; i < contacts.count; i++) {
        const p2_constraint_t *c = &contacts.at[i], *before = c - 1;
        if (p2_both_dynamic(c) || c->body_a != before->body_a || p2_both_dynamic(before)) continue;
        if (fabsf(p2_cross(p2_staged_manifold(loop, c->index)->normal,
                           p2_staged_manifold(loop, before->index)->normal)) > MIN_BEND &&
            closes_in_step(loop, c->index) && closes_in_step(loop, before->index))
            add_seed(loop, (float)loop->dt, P2_SEED_IMPACT, true, c->index, 0);
    }
}

void p2_find_seeds(p2_toi_loop_t *loop, p2_bits_t *impacts) {
    const p2_staged_contacts_t *contacts = loop->in.contacts;
    bool may_be_slow = contacts->any_restitution || (contacts->pair_flags & P2_PAIR_BREAKABLE);
    for (uint32_t i = 0; (contacts->any_fast || may_be_slow) && i < contacts->constraints.count; i++) {
        uint32_t pair = contacts->constraints.at[i].index;
        if ((may_be_slow || contacts->job.is_fast[pair]) && seed_contact(loop, pair)) p2_bits_add(impacts, i);
    }
    seed_bends(loop);
    if (contacts->any_fast) seed_doubtful_pairs(loop);
    if (loop->in.graph->bodies.any_force) seed_forces(loop);
    seed_joints(loop);
}
