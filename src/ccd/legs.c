/* The legs that an island may set out on after an event. */
#include "ccd/loop.h"

#define MAX_TURN 0.25 /* radians in a jointed body's sub-step, within which the direct solver follows a curve */

/* The velocity of side b at a contact's first point. */
static p2_wide_t surface_velocity(const p2_contact_manifold_t *manifold, p2_triple_t velocity) {
    p2_wide_t n = p2_widened(manifold->normal);
    p2_wide_t r = p2_wide_mul_add(p2_wide_scale(n, (double)manifold->rt_b), p2_wide_perp(n), -(double)manifold->rn_b);
    return p2_wide_mul_add(p2_linear(velocity), p2_wide_perp(r), velocity.angle);
}

/* Of the guests if there are any, since they go on regardless. */
static p2_wide_t mean_velocity(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    p2_wide_t momenta[2] = {{0, 0}, {0, 0}};
    double masses[2] = {0, 0};
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        const p2_toi_body_t *body = gathering->bodies.at[i];
        const p2_instant_body_t *now = &gathering->instant.bodies[i];
        if (now->record->state & (P2_LOCKS_X | P2_LOCKS_Y)) return (p2_wide_t){0, 0};
        double mass = (double)loop->scene->bodies->details.at[body->index].mass;
        momenta[body->is_guest] = p2_wide_mul_add(momenta[body->is_guest],
                                                  p2_linear(body->is_guest ? body->leg.velocity : now->velocity), mass);
        masses[body->is_guest] += mass;
    }
    return p2_wide_scale(momenta[masses[1] > 0], 1 / p2_max_d(masses[masses[1] > 0], 1e-30));
}

/* An island that waits is still only in its own frame: that of the ground that it touches, or of its centre of mass. */
static p2_triple_t drift_of(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    const p2_triple_t none = {0, 0, 0};
    p2_wide_t drift = mean_velocity(loop, gathering);
    for (uint32_t i = 0; i < gathering->joints.count; i++)
        if (gathering->joints.at[i].sides.a == P2_NONE || gathering->joints.at[i].sides.b == P2_NONE) return none;
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        const p2_instant_contact_t *contact = &gathering->contacts.at[i];
        if (contact->sides.b != P2_NONE) continue;
        if (!(contact->sides.fixed.record->state & P2_IS_KINEMATIC)) return none;
        drift = surface_velocity(&contact->manifold, contact->sides.fixed.velocity);
    }
    return (p2_triple_t){drift.x, drift.y, 0};
}

void p2_wait(p2_toi_loop_t *loop, const p2_gathering_t *gathering, bool may_drift) {
    p2_triple_t drift = may_drift ? drift_of(loop, gathering) : (p2_triple_t){0, 0, 0};
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *body = gathering->bodies.at[i];
        const p2_instant_body_t *now = &gathering->instant.bodies[i];
        body->velocity = p2_capped_velocity(loop, body, now->velocity), body->acceleration = (p2_triple_t){0, 0, 0};
        body->waits = !body->is_guest;
        p2_begin_leg(loop, body,
                     (p2_leg_t){gathering->time, now->pose, .velocity = body->is_guest ? body->leg.velocity : drift},
                     loop->dt);
    }
}

/* Brings the applied forces in the body's velocity up to `until`, forward or back. */
static p2_triple_t push_until(const p2_toi_loop_t *loop, p2_toi_body_t *body, const p2_instant_body_t *now, double time,
                              double until) {
    double seconds = body->is_guest ? 0 : until - p2_max_d(body->pushed_until, time);
    body->pushed_until = until;
    return p2_capped_velocity(loop, body,
                              p2_triple_mul_add(now->velocity, p2_applied_acceleration(now->record), seconds));
}

/* Euler's method gives each sub-step's share of the applied forces at its start, and a taken body must go as far as the
 * solver would send it. So one that has any flies a sub-step at a time. */
void p2_fly(p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    /* The millionth keeps a time that is a rounding short of a sub-step's end from giving an empty leg. */
    double time = gathering->time, next = (floor(time / loop->h + 1e-6) + 1) * loop->h;
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *body = gathering->bodies.at[i];
        const p2_instant_body_t *now = &gathering->instant.bodies[i];
        bool is_pushed = !loop->in.settings->verlet && !body->is_guest &&
                         (!p2_is_zero(now->record->force) || now->record->torque != 0);
        double end = is_pushed && next < loop->dt - loop->h / 2 ? next : loop->dt;
        body->velocity = push_until(loop, body, now, time, is_pushed ? end : time);
        body->acceleration = p2_free_acceleration(loop, body, body->velocity, end - time, !is_pushed);
        p2_begin_leg(loop, body, (p2_leg_t){time, now->pose, body->velocity, body->acceleration}, end);
    }
}

static double longest_substep(const p2_toi_loop_t *loop, const p2_gathering_t *gathering) {
    double h = loop->h;
    for (const p2_instant_joint_t *joint = gathering->joints.at;
         joint && joint < gathering->joints.at + gathering->joints.count; joint++)
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t place = side ? joint->sides.b : joint->sides.a;
            const p2_instant_body_t *body = place != P2_NONE ? &gathering->instant.bodies[place] : &joint->sides.fixed;
            bool is_axle =
                p2_same(side ? joint->record->anchor_b : joint->record->anchor_a, body->record->local_center);
            if (!is_axle && fabs(body->velocity.angle) * h > MAX_TURN) h = MAX_TURN / fabs(body->velocity.angle);
        }
    return h;
}

/* Over a sliver of time, a force would be a rounding error divided by nearly nothing. So the last sub-step is stretched
 * by up to a quarter, or else solved for a quarter and cut short. */
void p2_take_substep(p2_toi_loop_t *loop, p2_gathering_t *gathering, p2_direct_t *island) {
    double time = gathering->time, longest = longest_substep(loop, gathering);
    double end = time + 1.25 * longest < loop->dt ? time + longest : loop->dt, h = p2_max_d(end - time, longest / 4);
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *body = gathering->bodies.at[i];
        p2_instant_body_t *now = &gathering->instant.bodies[i];
        body->velocity = push_until(loop, body, now, time, time);
        now->velocity = p2_triple_mul_add(body->velocity, p2_velocity_lag(loop, body), -1);
        now->acceleration = p2_free_acceleration(loop, body, now->velocity, h, true);
    }
    p2_solve_substep(island, &gathering->instant, h);
    for (uint32_t i = 0; i < gathering->bodies.count; i++) {
        p2_toi_body_t *body = gathering->bodies.at[i];
        const p2_instant_body_t *now = &gathering->instant.bodies[i];
        p2_triple_t rate = p2_capped_velocity(loop, body, now->velocity);
        p2_triple_t change =
            p2_triple_mul_add(p2_triple_mul_add(rate, p2_velocity_lag(loop, body), 1), body->velocity, -1);
        body->acceleration = p2_triple_mul_add((p2_triple_t){0, 0, 0}, change, 1 / h);
        p2_begin_leg(loop, body, (p2_leg_t){time, now->pose, .velocity = rate}, end);
        body->partner = gathering->bodies.at[p2_after(i, gathering->bodies.count)];
    }
    for (uint32_t i = 0; i < gathering->contacts.count; i++) {
        p2_toi_pair_t *record = gathering->pairs.at[i];
        record->manifold = gathering->contacts.at[i].manifold, record->until = end,
        record->bears_load = end == loop->dt;
        record->holds |= p2_is_loaded(&record->manifold);
    }
}
