/* A contact is two normal rows solved together, one friction row, and sometimes a rolling one. */
#include "body/bounds.h"
#include "solver/ends_lanes.h"

#define PUSH 0.05f           /* metres a second: the most that recovering from sag adds to a velocity */
#define TOUCHING 1e-4f       /* metres: when positions will not advance, a wider gap is no constraint */
#define MOST_COUPLING 0.998f /* of two points, squared; at 1 they are the same constraint */
#define REUSE_SLIDE 0.02f    /* of the thinner body's size */
#define REUSE_TURN 0.01f     /* radians */
#define ALLOWED_SHARE 0.01f  /* of the thinner body's size: caps the allowed penetration */

enum { NEEDS_ROLLING = 2 };

typedef struct {
    vf first, second;
} two;

typedef struct {
    ends_t ends;
    row_t normal;
    vf span, height_a, height_b;
    two gap, mass, impulse;
    two coupling; /* what the other point's impulse is worth at this one */
    vf gain;      /* 1 / (1 - the couplings' product) */
    vf friction, surface_speed, friction_mass, friction_impulse;
    vf total;
    /* Not touched by most passes. */
    vf rolling_arm, rolling_impulse;
    vf restitution, slide, turn_a, turn_b, inverse_size, first_force;
    two allowance; /* the depth past which overlap is removed; P2_HUGE where neither point is past it */
} batch_t;

P2_INLINE row_t tangent_row(const batch_t *c) { return (row_t){perp(c->normal.n), c->height_a, c->height_b}; }
P2_INLINE row_t rolling_row(void) { return (row_t){{zero(), zero()}, splat(1), splat(1)}; }

P2_INLINE two point_rates(const batch_t *c, spatial_pair v) {
    vf first = row_rate(c->normal, v);
    return (two){first, minus(first, c->span, sub(v.b.turn, v.a.turn))};
}

P2_INLINE two gaps_after(const batch_t *c, spatial_pair moved) {
    two change = point_rates(c, moved);
    return (two){add(c->gap.first, change.first), add(c->gap.second, change.second)};
}

P2_INLINE spatial_pair pushed_apart(const batch_t *c, spatial_pair v, two impulse) {
    spatial_pair sum = row_impulse(c->normal, add(impulse.first, impulse.second));
    vf offset = mul(c->span, impulse.second);
    sum.a.turn = sub(sum.a.turn, offset), sum.b.turn = sub(sum.b.turn, offset);
    return pushed(v, &c->ends.mass, sum);
}

/* Each point's impulse, counting the other's. */
P2_INLINE two felt(const batch_t *c, two impulse) {
    return (two){plus(impulse.first, c->coupling.first, impulse.second),
                 plus(impulse.second, c->coupling.second, impulse.first)};
}

/* The exact answer to the 2x2 complementarity problem. `surplus` is by how much each impulse is too large on its own.
 * The first is solved as if neither were bounded, then the second and the first again, each with the other held. */
P2_INLINE two solve_both(const batch_t *c, two impulse, two surplus) {
    vf alone = sub(impulse.first, surplus.first);
    vf guess = most(mul(minus(surplus.first, c->coupling.first, surplus.second), neg(c->gain)), neg(impulse.first));
    vf second = most(minus(sub(impulse.second, surplus.second), c->coupling.second, guess), zero());
    return (two){most(minus(alone, c->coupling.first, sub(second, impulse.second)), zero()), second};
}

P2_INLINE void find_masses(batch_t *c) {
    row_t first = c->normal, second = {first.n, sub(first.arm_a, c->span), sub(first.arm_b, c->span)};
    const spatial_pair *mass = &c->ends.mass;
    vm has_second = above(magnitude(c->span), zero());
    c->mass = (two){inverse_or_zero(coupling(first, first, mass)),
                    only(has_second, inverse_or_zero(coupling(second, second, mass)))};
    vf shared = only(has_second, coupling(first, second, mass));
    two worth = {mul(shared, c->mass.first), mul(shared, c->mass.second)};
    vf product = mul(worth.first, worth.second),
       scale = over(splat(MOST_COUPLING), most(product, splat(MOST_COUPLING)));
    c->coupling = (two){mul(worth.first, scale), mul(worth.second, scale)};
    c->gain = over(splat(1), minus(splat(1), c->coupling.first, c->coupling.second));
    c->friction_mass = inverse_or_zero(coupling(tangent_row(c), tangent_row(c), mass));
}

static void prepare(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    float time = stage->pass.h * stage->pass.share;
    (void)worker;
    for (uint32_t i = stage->first + begin; i < stage->first + end; i++) {
        p2_batch_t *batch = &stage->coloring->batches[i];
        batch_t *c = (batch_t *)stage->batches + i;
        uint32_t touch[LANES];
        read_list(touch, stage->coloring->items, batch->first, batch->end);
        c->inverse_size = load_ends(stage, batch, &c->ends);
        quad where = gather(stage->touches, normal, touch), levers = gather(stage->touches, arm_a, touch);
        c->normal = (row_t){xy(where), levers.x, levers.y};
        c->gap = (two){where.z, least(where.w, splat(1e12f))};
        c->height_a = levers.z, c->height_b = levers.w;
        quad forces = gather(stage->touches, span, touch);
        c->span = forces.x, c->friction_impulse = times(forces.w, time);
        quad drift = gather(stage->touches, slide, touch);
        c->slide = drift.x, c->turn_a = drift.y, c->turn_b = drift.z;
        quad material = gather(stage->touches, friction, touch);
        c->friction = material.x, c->restitution = material.y, c->surface_speed = material.z,
        c->rolling_arm = material.w;
        c->rolling_impulse = only(above(material.w, zero()), times(drift.w, time));
        c->total = zero();
        c->first_force = add(forces.y, forces.z);
        find_masses(c);
        c->impulse = (two){only(above(c->mass.first, zero()), times(forces.y, time)),
                           only(above(c->mass.second, zero()), times(forces.z, time))};

        spatial_pair v = pushed_apart(c, read_ends(stage->slots.velocity, &c->ends), c->impulse);
        v = pushed(v, &c->ends.mass, row_impulse(tangent_row(c), c->friction_impulse));
        batch->needs = any(above(c->rolling_arm, zero())) ? NEEDS_ROLLING : 0;
        if (batch->needs) v = pushed(v, &c->ends.mass, row_impulse(rolling_row(), c->rolling_impulse));
        write_ends(stage->slots.velocity, &c->ends, v);
    }
}

/* Across a gap, a point may close just that gap. In overlap it is pushed back, but by little more than it leaks:
 * that restores sag, and leaves deeper overlap to `separate`, which throws nothing. */
P2_INLINE vf surplus_of(const p2_pass_t *pass, vf rate, vf gap, vf mass, vf leak, vf push) {
    if (!pass->drifts) gap = pick(above(gap, times(push, TOUCHING / PUSH)), splat(1e6f), gap);
    vf held = most(leak, zero()), most_push = neg(add(held, least(times(held, pass->reach), mul(mass, push))));
    vf bias = mul(mul(mass, gap), pick(above(gap, zero()), splat(1 / pass->h), splat(pass->recovery)));
    return add(plus(leak, mass, rate), most(bias, most_push));
}

/* A row that resists motion with up to `limit`. */
P2_INLINE spatial_pair resist(const batch_t *c, spatial_pair v, row_t row, vf rate, vf mass, vf limit, vf *impulse,
                              float carry) {
    vf before = times(*impulse, carry);
    *impulse = within(minus(before, mass, rate), limit);
    return pushed(v, &c->ends.mass, row_impulse(row, sub(*impulse, before)));
}

/* The depth at which the push back equals the leak of the present impulses. */
P2_INLINE two sag_of(const batch_t *c, const p2_pass_t *pass) {
    two load = felt(c, c->impulse);
    float per_speed = pass->leak / pass->share / pass->recovery;
    return (two){times(mul(most(load.first, zero()), inverse_or_zero(c->mass.first)), per_speed),
                 times(mul(most(load.second, zero()), inverse_or_zero(c->mass.second)), per_speed)};
}

P2_INLINE bool mark_overlap(const p2_stage_t *stage, batch_t *c, two gap) {
    two sag = sag_of(c, &stage->pass);
    vf allowed = least(splat(stage->settings->allowed_penetration), over(splat(ALLOWED_SHARE), c->inverse_size));
    two depth = {add(allowed, sag.first), add(allowed, sag.second)};
    vm deep = below(least(add(gap.first, depth.first), add(gap.second, depth.second)), zero());
    c->allowance = (two){pick(deep, depth.first, splat(P2_HUGE)), depth.second};
    return any(deep);
}

static void solve(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    const p2_pass_t pass = stage->pass;
    p2_spatial_t *velocity = stage->slots.velocity, *moved = stage->slots.moved;
    p2_batch_t *batches = stage->coloring->batches;
    vf push = splat(PUSH * stage->settings->units.metre), leak = splat(pass.leak / pass.share);
    (void)worker;
    for (uint32_t i = stage->first + begin, stop = stage->first + end; i < stop; i++) {
        batch_t *c = (batch_t *)stage->batches + i;
        two gap = gaps_after(c, read_ends(moved, &c->ends));
        spatial_pair v = read_ends(velocity, &c->ends);
        two before = {times(c->impulse.first, pass.carry), times(c->impulse.second, pass.carry)};
        two rate = point_rates(c, v), load = felt(c, before);
        two after =
            solve_both(c, before,
                       (two){surplus_of(&pass, rate.first, gap.first, c->mass.first, mul(load.first, leak), push),
                             surplus_of(&pass, rate.second, gap.second, c->mass.second, mul(load.second, leak), push)});
        v = pushed_apart(c, v, (two){sub(after.first, before.first), sub(after.second, before.second)});
        vf sum = add(after.first, after.second);
        c->impulse = after;
        c->total = add(c->total, pass.repeats ? sub(sum, add(before.first, before.second)) : sum);

        if (batches[i].needs & NEEDS_ROLLING)
            v = resist(c, v, rolling_row(), sub(v.b.turn, v.a.turn),
                       inverse_or_zero(add(c->ends.mass.a.turn, c->ends.mass.b.turn)), mul(c->rolling_arm, sum),
                       &c->rolling_impulse, pass.carry);
        v = resist(c, v, tangent_row(c), add(row_rate(tangent_row(c), v), c->surface_speed), c->friction_mass,
                   mul(c->friction, sum), &c->friction_impulse, pass.carry);
        write_ends(velocity, &c->ends, v);
        if (pass.is_last && mark_overlap(stage, c, gap)) batches[i].needs |= P2_NEEDS_SEPARATING;
    }
}

static void separate(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    vf rate = splat(stage->settings->correction_rate), limit = splat(-stage->settings->max_correction);
    (void)worker;
    for (uint32_t i = stage->first + begin; i < stage->first + end; i++) {
        if (!(stage->coloring->batches[i].needs & P2_NEEDS_SEPARATING)) continue;
        const batch_t *c = (batch_t *)stage->batches + i;
        spatial_pair moved = read_ends(stage->slots.moved, &c->ends);
        two gap = gaps_after(c, moved);
        vm deep = below(c->allowance.first, splat(P2_HUGE));
        vf first = only(deep, add(gap.first, c->allowance.first)),
           second = only(deep, add(gap.second, c->allowance.second));
        /* Both points slow down alike at the speed limit, so that the limit adds no turn. */
        vf share = least(rate, over(limit, least(least(first, second), splat(-1e-20f))));
        two surplus = {mul(c->mass.first, most(mul(first, share), first)),
                       mul(c->mass.second, most(mul(second, share), second))};
        write_ends(stage->slots.moved, &c->ends, pushed_apart(c, moved, solve_both(c, (two){zero(), zero()}, surplus)));
    }
}

P2_INLINE vm is_reusable(const p2_stage_t *stage, const batch_t *c, two gap, quad drift) {
    float metre = stage->settings->units.metre;
    vf size = over(splat(1), c->inverse_size);
    vf margin = clamp(times(size, P2_MARGIN_SHARE), splat(P2_LEAST_MARGIN * metre), splat(P2_MOST_MARGIN * metre));
    vf nearest = least(gap.first, gap.second);
    vm in_place = both(below(magnitude(drift.x), least(times(size, REUSE_SLIDE), margin)),
                       below(most(magnitude(drift.y), magnitude(drift.z)), splat(REUSE_TURN)));
    /* A point that seems about to land may be about to pass a corner. */
    vm lands = both(above(nearest, times(margin, 0.05f)), below(add(nearest, sub(gap.first, c->gap.first)), zero()));
    in_place = unless(in_place, lands);
    return both(in_place, both(below(nearest, margin), above(nearest, times(size, -P2_MARGIN_SHARE))));
}

/* The strain is given as it would be with no extra sub-steps, and counts only a load that lasted from the last step
 * through this one. */
P2_INLINE void store_loads(const p2_stage_t *stage, const p2_batch_t *batch, const batch_t *c, vm reusable) {
    two sag = sag_of(c, &stage->pass);
    vf force = snapped(times(c->total, 1 / stage->settings->dt));
    vf last = times(add(c->impulse.first, c->impulse.second), 1 / (stage->pass.h * stage->pass.share));
    vf lasting = least(over(least(force, c->first_force), most(last, splat(1e-30f))), splat(1));
    vf strain = strain_if_noticed(
        stage, times(mul(most(sag.first, sag.second), lasting), (float)(1u << 2 * stage->effort)), c->inverse_size);
    float forces[LANES], strains[LANES];
    store(forces, within(force, splat(P2_HUGE))), store(strains, pick(reusable, strain, neg(strain)));
    p2_load_t *loads = stage->loads + stage->first_touch + batch->first;
    for (uint32_t lane = 0; lane < batch->end - batch->first; lane++)
        loads[lane] = (p2_load_t){forces[lane], strains[lane]};
}

static void store_contacts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    p2_touch_t *touches = stage->touches + stage->first_touch;
    vf per_time = splat(1 / (stage->pass.h * stage->pass.share));
    (void)worker;
    for (uint32_t i = stage->first + begin; i < stage->first + end; i++) {
        const p2_batch_t *batch = &stage->coloring->batches[i];
        const batch_t *c = (batch_t *)stage->batches + i;
        uint32_t touch[LANES];
        count_from(touch, batch->first, batch->end);
        spatial_pair moved = read_ends(stage->slots.moved, &c->ends);
        two gap = gaps_after(c, moved);
        gap.second = pick(above(magnitude(c->span), zero()), gap.second, splat(P2_HUGE));
        quad drift = {add(c->slide, row_rate(tangent_row(c), moved)), add(c->turn_a, moved.a.turn),
                      add(c->turn_b, moved.b.turn), mul(c->rolling_impulse, per_time)};
        scatter(touches, normal, touch, (quad){c->normal.n.x, c->normal.n.y, tidy(gap.first), tidy(gap.second)});
        scatter(touches, arm_a, touch, (quad){c->normal.arm_a, c->normal.arm_b, c->height_a, c->height_b});
        scatter(touches, span, touch,
                (quad){c->span, tidy(mul(c->impulse.first, per_time)), tidy(mul(c->impulse.second, per_time)),
                       tidy(mul(c->friction_impulse, per_time))});
        scatter(touches, slide, touch, (quad){tidy(drift.x), tidy(drift.y), tidy(drift.z), tidy(drift.w)});
        scatter(touches, friction, touch, (quad){c->friction, c->restitution, c->surface_speed, c->rolling_arm});
        store_loads(stage, batch, c, is_reusable(stage, c, gap, drift));
    }
}

const p2_constraint_kernels_t P2_KERNEL(p2_contact_kernels) = {sizeof(batch_t), prepare, solve, store_contacts,
                                                               separate};
