/* The mechanics of a contact: two normal rows solved together, one friction row, and sometimes a rolling one.
 * Where no lane has a second point, `has_second` leaves out terms that would be zero. */
#ifndef P2_SOLVER_CONTACT_ROWS_LANES_H
#define P2_SOLVER_CONTACT_ROWS_LANES_H

#include "solver/batch_lanes.h"

/* Metres a second: the most that recovering from sag adds to a velocity. More makes bodies hop as a load comes off, and
 * less leaves them sunk for longer. */
#define MAX_BIAS 0.05f
/* How many times its sag a contact is springy beyond it. More throws out bodies that overlap, and less leaves a swaying
 * stack with no force to right it. */
#define SPRING_DEPTH 3.0f
/* Of two points, squared. At 1 they are the same constraint, and the block is singular; this caps its gain at 500. */
#define MAX_COUPLING 0.998f
/* Under-relaxes the friction of a contact that bears a steady load; the warm start makes up the rest. Otherwise a
 * wedged body can flutter, probably because a friction row has no damper. The figure is tuned, not derived: a body
 * flutters in about 9% of deep piles at 1, in 3% at 0.7, and in about 1% at this. */
#define FRICTION_RELAXATION 0.5f
/* A separation that never closes, and that stays finite when multiplied by a mass and a rate. */
#define FAR_APART 1e12f

typedef struct {
    vf first, second;
} two;

typedef struct {
    vf separation, mass, impulse;
    vf friction_coupling; /* the friction impulse that cancels the sliding which a unit impulse here causes, negated */
} point_t;

typedef struct {
    body_pair bodies;
    jacobian normal;
    vf rt_a, rt_b;
    vf friction, surface_speed, friction_mass, friction_impulse;
    vf minus_bias_rate; /* the pass's, or less among many contacts; negated */
    vf max_bias;        /* the most speed that the bias adds to what softness takes */
    vf total_impulse;   /* along the normal, over the step */
    point_t first, second;
    vf span;
    two coupling; /* what the other point's impulse is worth at this one */
    vf gain;      /* 1 / (1 - the couplings' product) */
    /* Most passes do not read the rest. */
    vf rolling_coefficient, rolling_impulse, inverse_thickness;
    union {
        vf restitution; /* until the last pass */
        two allowance;  /* after the last pass: the depth past which overlap is removed, or P2_HUGE if none is */
        two excess;     /* and then the separations, measured from that depth */
    };
} contact_t;

/* What one stage of a pass hands to the next. */
typedef struct {
    spatial_pair velocity;
    two separation;
    two surplus; /* by how much each impulse is too large on its own */
    vf friction_surplus;
    two change; /* what is added to each */
    vf friction_change;
} pending_t;

P2_INLINE jacobian tangent_jacobian(const contact_t *c) { return (jacobian){perp(c->normal.n), c->rt_a, c->rt_b}; }

P2_INLINE void find_masses(contact_t *c) {
    jacobian first = c->normal, second = {first.n, sub(first.angular_a, c->span), sub(first.angular_b, c->span)};
    jacobian tangent = tangent_jacobian(c);
    const spatial_pair *inverse = &c->bodies.inverse_mass;
    vm has_second = greater(vabs(c->span), zero());
    c->friction_mass = inverse_or_zero(inverse_effective_mass(tangent, inverse));
    c->first.mass = inverse_or_zero(inverse_effective_mass(first, inverse));
    c->first.friction_coupling = mul(c->friction_mass, coupling(first, tangent, inverse));
    c->second.mass = c->second.friction_coupling = c->coupling.first = c->coupling.second = zero();
    c->gain = splat(1);
    if (!any(has_second)) return;
    c->second.mass = select_or_zero(has_second, inverse_or_zero(inverse_effective_mass(second, inverse)));
    c->second.friction_coupling = mul(c->friction_mass, coupling(second, tangent, inverse));
    vf shared = select_or_zero(has_second, coupling(first, second, inverse));
    two worth = {mul(shared, c->first.mass), mul(shared, c->second.mass)};
    vf scale = vdiv(splat(MAX_COUPLING), vmax(mul(worth.first, worth.second), splat(MAX_COUPLING)));
    c->coupling = (two){mul(worth.first, scale), mul(worth.second, scale)};
    c->gain = vdiv(splat(1), mul_sub(splat(1), c->coupling.first, c->coupling.second));
}

P2_INLINE void relax_friction(contact_t *c, vm lanes) {
    vf share = vselect(lanes, splat(FRICTION_RELAXATION), splat(1));
    c->friction_mass = mul(c->friction_mass, share);
    c->first.friction_coupling = mul(c->first.friction_coupling, share);
    c->second.friction_coupling = mul(c->second.friction_coupling, share);
}

P2_INLINE vf velocity_at_second(const contact_t *c, spatial_pair v, vf at_first) {
    return mul_sub(at_first, c->span, sub(v.b.angular, v.a.angular));
}

P2_INLINE two separations_after(const contact_t *c, spatial_pair delta, bool has_second) {
    vf change = jacobian_times(c->normal, delta);
    return (two){add(c->first.separation, change),
                 has_second ? add(c->second.separation, velocity_at_second(c, delta, change)) : zero()};
}

P2_INLINE spatial_pair impulse_of(const contact_t *c, two normal, vf friction, bool has_second) {
    vf sum = has_second ? add(normal.first, normal.second) : normal.first;
    vec n = c->normal.n, linear = {mul_sub(mul(n.x, sum), n.y, friction), mul_add(mul(n.y, sum), n.x, friction)};
    spatial_pair impulse = {{linear, mul_add(mul(c->normal.angular_a, sum), c->rt_a, friction)},
                            {linear, mul_add(mul(c->normal.angular_b, sum), c->rt_b, friction)}};
    if (!has_second) return impulse;
    vf offset = mul(c->span, normal.second);
    impulse.a.angular = sub(impulse.a.angular, offset), impulse.b.angular = sub(impulse.b.angular, offset);
    return impulse;
}

/* Each point's impulse, counting the other's. */
P2_INLINE two coupled(const contact_t *c, two impulse, bool has_second) {
    if (!has_second) return impulse;
    return (two){mul_add(impulse.first, c->coupling.first, impulse.second),
                 mul_add(impulse.second, c->coupling.second, impulse.first)};
}

/* The block solver: the exact answer to the 2x2 complementarity problem. `surplus` is by how much each impulse is too
 * large on its own. The first is solved as if neither were bounded, then the second and the first again, each with the
 * other held. */
P2_INLINE two solve_block(const contact_t *c, two impulse, two surplus) {
    vf alone = sub(impulse.first, surplus.first);
    vf drop = vmin(mul(mul_sub(surplus.first, c->coupling.first, surplus.second), c->gain), impulse.first);
    vf second = vmax(mul_add(sub(impulse.second, surplus.second), c->coupling.second, drop), zero());
    return (two){vmax(mul_sub(alone, c->coupling.first, sub(second, impulse.second)), zero()), second};
}

/* A speculative point may close just its separation. In overlap it gets a bias, but little more than softness takes:
 * that restores sag, and leaves deeper overlap to position correction, which throws nothing. */
P2_INLINE vf surplus_of(const contact_t *c, const p2_pass_t *pass, float metre, vf velocity, vf separation, vf mass,
                        vf load) {
    if (!pass->moves) separation = vselect(greater(separation, splat(P2_TOUCHING * metre)), splat(1e6f), separation);
    vf softening = mul_by(load, pass->softness), held = vmax(softening, zero());
    vf max_bias = add(held, vmin(mul_by(held, SPRING_DEPTH), mul(mass, c->max_bias)));
    vf bias = mul(mass, vmin(mul_by(separation, -pass->per_h), mul(separation, c->minus_bias_rate)));
    return mul_by(sub(mul_add(softening, mass, velocity), vmin(bias, max_bias)), pass->mass_scale);
}

/* What stops the two turning against each other, if `v` includes `applied`; within what the normal impulse allows. */
P2_INLINE vf rolling_impulse_for(const contact_t *c, spatial_pair v, vf applied, vf normal_impulse) {
    vf mass = inverse_or_zero(add(c->bodies.inverse_mass.a.angular, c->bodies.inverse_mass.b.angular));
    return clamp_abs(mul_sub(applied, mass, sub(v.b.angular, v.a.angular)),
                     mul(c->rolling_coefficient, normal_impulse));
}

/* After the other rows, so that its bound is that of this pass. A blow's would outlast it, and add energy. */
P2_INLINE spatial_pair resist_rolling(contact_t *c, spatial_pair v, float warm_start) {
    vf before = mul_by(c->rolling_impulse, warm_start);
    c->rolling_impulse = rolling_impulse_for(c, v, before, add(c->first.impulse, c->second.impulse));
    return apply_angular_impulse(v, &c->bodies.inverse_mass, sub(c->rolling_impulse, before));
}

P2_INLINE two warm_started(const contact_t *c, const p2_pass_t *pass, bool has_second) {
    return (two){mul_by(c->first.impulse, pass->warm_start),
                 has_second ? mul_by(c->second.impulse, pass->warm_start) : zero()};
}

P2_INLINE void measure(const contact_t *c, const p2_pass_t *pass, float metre, spatial_pair v, bool has_second,
                       pending_t *pending) {
    pending->velocity = v;
    vec relative = vec_sub(v.b.linear, v.a.linear);
    vf tangent_velocity = add(cross(c->normal.n, relative), mul_sub(mul(c->rt_b, v.b.angular), c->rt_a, v.a.angular));
    pending->friction_surplus = mul(c->friction_mass, add(tangent_velocity, c->surface_speed));
    vf velocity = jacobian_times(c->normal, v);
    two load = coupled(c, warm_started(c, pass, has_second), has_second);
    pending->surplus.first = surplus_of(c, pass, metre, velocity, pending->separation.first, c->first.mass, load.first);
    if (has_second)
        pending->surplus.second = surplus_of(c, pass, metre, velocity_at_second(c, v, velocity),
                                             pending->separation.second, c->second.mass, load.second);
}

P2_INLINE void choose_impulses(contact_t *c, const p2_pass_t *pass, bool has_second, pending_t *pending) {
    two before = warm_started(c, pass, has_second);
    vf sum, added, friction_surplus = pending->friction_surplus;
    if (has_second) {
        two after = solve_block(c, before, pending->surplus);
        two change = pending->change = (two){sub(after.first, before.first), sub(after.second, before.second)};
        c->first.impulse = after.first, c->second.impulse = after.second;
        sum = add(after.first, after.second), added = add(change.first, change.second);
        friction_surplus = mul_add(friction_surplus, c->second.friction_coupling, change.second);
    } else {
        sum = c->first.impulse = vmax(sub(before.first, pending->surplus.first), zero());
        added = pending->change.first = sub(sum, before.first);
    }
    c->total_impulse = add(c->total_impulse, pass->repeats ? added : sum);
    vf friction = mul_by(c->friction_impulse, pass->warm_start);
    c->friction_impulse =
        clamp_abs(sub(friction, mul_add(friction_surplus, c->first.friction_coupling, pending->change.first)),
                  mul(c->friction, sum));
    pending->friction_change = sub(c->friction_impulse, friction);
}

#endif
