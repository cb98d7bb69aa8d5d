/* Contacts into batches, through the passes, and back. */
#include "body/margin_lanes.h"
#include "solver/contact_lanes.h"

#define PUSH 0.05f          /* metres a second: the most that recovering from sag adds to a velocity */
#define WEDGED 8.0f         /* metres a second, that a sub-step's impulse would give the bodies alone */
#define FIRM_CROWD 3.5f     /* a body among six of its own mass has 3 */
#define REUSE_SLIDE 0.02f   /* of the thinner body's size */
#define REUSE_TURN 0.01f    /* radians */
#define SQUEEZED 0.1f       /* of the thinner body's size: from this deep, a slow step could take its centre through */
#define ALLOWED_SHARE 0.01f /* of the thinner body's size: caps the allowed penetration */

enum { NEEDS_ROLLING = P2_FIRST_OWN_NEED, NEEDS_SECOND = 2 * P2_FIRST_OWN_NEED };
enum {
    HUB_CONTACTS = 7,
    COMMON_COLORS = 5
}; /* those colours hold nearly all of a pile's contacts, and few of a hub's */

/* How much of a loaded contact's give is each body's. */
P2_INLINE two shares_of_give(const contact_t *c) {
    vf a = add(c->ends.mass.a.linear.x, c->ends.mass.a.linear.y),
       b = add(c->ends.mass.b.linear.x, c->ends.mass.b.linear.y);
    vf scale = only(above(most(c->first.impulse, c->second.impulse), zero()), inverse_or_zero(add(a, b)));
    return (two){mul(a, scale), mul(b, scale)};
}

/* A body's crowd is the sum of its shares, which builds up in its velocity's spare word. */
static void prepare_batch(const p2_stage_t *stage, p2_batch_t *batch) {
    contact_t *c = batch->data;
    float time = stage->pass.h * stage->pass.share;
    uint32_t touch[LANES];
    prefetch_items(stage, batch, stage->touches, sizeof(p2_touch_t));
    quad links = read_links(stage, batch);
    store(touch, links.z);
    c->inverse_size = load_ends(stage, links, &c->ends);
    quad where = gather(stage->touches, normal, touch), levers = gather(stage->touches, arm_a, touch);
    c->normal = (row_t){xy(where), levers.x, levers.y};
    c->first.gap = where.z, c->second.gap = least(where.w, splat(1e12f));
    c->height_a = levers.z, c->height_b = levers.w;
    quad material = gather(stage->touches, friction, touch), forces = gather(stage->touches, span, touch);
    c->friction = material.x, c->surface_speed = material.z, c->rolling_arm = material.w;
    c->span = forces.x, c->friction_impulse = times(forces.w, time);
    c->total = c->rolling_impulse = zero();
    find_masses(c);
    c->first.impulse = only(above(c->first.mass, zero()), times(forces.y, time));
    c->second.impulse = only(above(c->second.mass, zero()), times(forces.z, time));

    c->recovery = splat(-stage->pass.recovery);
    /* Pushing does not free a wedged body. It would only build up a force that throws the body once it slips. */
    float metre = stage->settings->units.metre;
    c->push = only(
        below(add(c->first.impulse, c->second.impulse), times(c->first.mass, stage->effort ? WEDGED * metre : P2_HUGE)),
        splat(PUSH * metre));

    quad a = read_slots(stage->slots.velocity, c->ends.a), b = read_slots(stage->slots.velocity, c->ends.b);
    spatial_pair v = {to_spatial(a), to_spatial(b)};
    v = pushed(v, &c->ends.mass, impulse_of(c, (two){c->first.impulse, c->second.impulse}, c->friction_impulse, true));
    batch->needs = any(above(magnitude(c->span), zero())) ? NEEDS_SECOND : 0;
    if (any(above(c->rolling_arm, zero()))) {
        batch->needs |= NEEDS_ROLLING;
        c->rolling_impulse = only(above(c->rolling_arm, zero()), times(gather(stage->touches, slide, touch).w, time));
        v = twisted(v, &c->ends.mass, c->rolling_impulse);
    }
    two crowd = shares_of_give(c);
    crowd = (two){add(crowd.first, a.w), add(crowd.second, b.w)};
    if (any(above(most(crowd.first, crowd.second), splat(FIRM_CROWD)))) batch->needs |= P2_NEEDS_SOFTENING;
    write_slots(stage->slots.velocity, c->ends.a, v.a, crowd.first);
    write_slots(stage->slots.velocity, c->ends.b, v.b, crowd.second);
}

static void prepare(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) prepare_batch(context, batch);
}

static void soften(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    (void)worker;
    P2_EACH_BATCH(batch, stage, begin, end) {
        contact_t *c = batch->data;
        vf crowd = most(read_slots(stage->slots.velocity, c->ends.a).w, read_slots(stage->slots.velocity, c->ends.b).w);
        c->recovery = mul(c->recovery, firmness_in(crowd, FIRM_CROWD));
    }
}

/* The depth at which the push back equals the leak of the present impulses. */
P2_INLINE two sag_of(const contact_t *c, const p2_pass_t *pass, bool has_second) {
    two load = felt(c, (two){c->first.impulse, c->second.impulse}, has_second);
    two sag = {mul(most(load.first, zero()), inverse_or_zero(mul(c->first.mass, neg(c->recovery)))), zero()};
    if (has_second) sag.second = mul(most(load.second, zero()), inverse_or_zero(mul(c->second.mass, neg(c->recovery))));
    sag = (two){times(sag.first, pass->leak), times(sag.second, pass->leak)};
    return sag;
}

static void mark_overlap(const p2_stage_t *stage, p2_batch_t *batch, const pending_t *pending) {
    contact_t *c = batch->data;
    two sag = sag_of(c, &stage->pass, batch->needs & NEEDS_SECOND);
    vf allowed = least(splat(stage->settings->allowed_penetration), over(splat(ALLOWED_SHARE), c->inverse_size));
    two depth = {add(allowed, sag.first), add(allowed, sag.second)};
    vf gap = pending->gap.first, lowest = add(gap, depth.first);
    if (batch->needs & NEEDS_SECOND)
        gap = least(gap, pending->gap.second), lowest = least(lowest, add(pending->gap.second, depth.second));
    uint32_t squeezed = lane_bits(below(mul(gap, c->inverse_size), splat(-SQUEEZED)));
    if (squeezed) p2_note_squeezed(stage, c->ends.a, c->ends.b, squeezed);
    vm deep = below(lowest, zero());
    c->allowance = (two){pick(deep, depth.first, splat(P2_HUGE)), depth.second};
    if (any(deep)) batch->needs |= P2_NEEDS_SEPARATING;
}

static void solve(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    const p2_pass_t pass = stage->pass;
    const float metre = stage->settings->units.metre;
    p2_spatial_t *velocity = stage->slots.velocity, *moved = stage->slots.moved;
    pending_t pending[ABREAST];
    (void)worker;
    for (uint32_t first = begin, count; first < end; first += count) {
        p2_batch_t *batches = p2_stage_batches(stage) + first;
        count = count_abreast(stage, first, end);
        for (uint32_t i = 0; i < count; i++) {
            contact_t *c = batches[i].data;
            bool has_second = batches[i].needs & NEEDS_SECOND;
            pending[i].gap = gaps_after(c, read_ends(moved, &c->ends), has_second);
            spatial_pair v = read_ends(velocity, &c->ends);
            if (batches[i].needs & NEEDS_ROLLING) v = resist_rolling(c, v, pass.carry);
            measure(c, &pass, metre, v, has_second, &pending[i]);
        }
        for (uint32_t i = 0; i < count; i++)
            choose_impulses(batches[i].data, &pass, batches[i].needs & NEEDS_SECOND, &pending[i]);
        for (uint32_t i = 0; i < count; i++) {
            const contact_t *c = batches[i].data;
            spatial_pair change =
                impulse_of(c, pending[i].change, pending[i].friction, batches[i].needs & NEEDS_SECOND);
            write_ends(velocity, &c->ends, pushed(pending[i].velocity, &c->ends.mass, change));
        }
        for (uint32_t i = 0; pass.is_last && i < count; i++) mark_overlap(stage, &batches[i], &pending[i]);
    }
}

static void separate(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    vf rate = splat(stage->settings->correction_rate), limit = splat(-stage->settings->max_correction);
    (void)worker;
    P2_EACH_BATCH(batch, stage, begin, end) {
        if (!(batch->needs & P2_NEEDS_SEPARATING)) continue;
        const contact_t *c = batch->data;
        spatial_pair moved = read_ends(stage->slots.moved, &c->ends);
        two gap = gaps_after(c, moved, true);
        vm deep = below(c->allowance.first, splat(P2_HUGE));
        vf first = only(deep, add(gap.first, c->allowance.first)),
           second = only(deep, add(gap.second, c->allowance.second));
        /* Both points slow down alike at the speed limit, so that the limit adds no turn. */
        vf share = least(rate, over(limit, least(least(first, second), splat(-1e-20f))));
        two surplus = {mul(c->first.mass, most(mul(first, share), first)),
                       mul(c->second.mass, most(mul(second, share), second))};
        spatial_pair shift = impulse_of(c, solve_both(c, (two){zero(), zero()}, surplus), zero(), true);
        write_ends(stage->slots.moved, &c->ends, pushed(moved, &c->ends.mass, shift));
    }
}

P2_INLINE vm is_reusable(const p2_stage_t *stage, const contact_t *c, two gap, quad drift) {
    float metre = stage->settings->units.metre;
    vf size = over(splat(1), c->inverse_size);
    vf margin = margin_for(size, metre);
    vf nearest = least(gap.first, gap.second);
    vm in_place = both(below(magnitude(drift.x), least(times(size, REUSE_SLIDE), margin)),
                       below(most(magnitude(drift.y), magnitude(drift.z)), splat(REUSE_TURN)));
    /* A point that seems about to land may be about to pass a corner. */
    vm lands = both(above(nearest, times(margin, 0.05f)), below(add(nearest, sub(gap.first, c->first.gap)), zero()));
    in_place = unless(in_place, lands);
    return both(in_place, both(below(nearest, margin), above(nearest, times(size, -P2_MARGIN_SHARE))));
}

/* The strain is given as it would be with no extra sub-steps, and counts only a load that lasted from the last step
 * through this one. */
P2_INLINE void store_loads(const p2_stage_t *stage, const p2_batch_t *batch, const uint32_t *touch, vf old_force,
                           vm reusable) {
    const contact_t *c = batch->data;
    two sag = sag_of(c, &stage->pass, batch->needs & NEEDS_SECOND);
    vf force = snapped(times(c->total, 1 / stage->settings->dt));
    vf last = times(add(c->first.impulse, c->second.impulse), stage->pass.per_h / stage->pass.share);
    vf lasting = least(over(least(force, old_force), most(last, splat(1e-30f))), splat(1));
    vf strain = strain_if_noticed(
        stage, times(mul(most(sag.first, sag.second), lasting), (float)(1u << 2 * stage->effort)), c->inverse_size);
    float forces[LANES], strains[LANES];
    store(forces, within(force, splat(P2_HUGE))), store(strains, pick(reusable, strain, neg(strain)));
    p2_load_t *loads = stage->loads;
    P2_EACH_LANE(lane) loads[touch[lane]] = (p2_load_t){forces[lane], strains[lane]};
}

static void store_contacts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    p2_touch_t *touches = stage->touches;
    vf per_time = splat(stage->pass.per_h / stage->pass.share);
    (void)worker;
    P2_EACH_BATCH(batch, stage, begin, end) {
        const contact_t *c = batch->data;
        uint32_t touch[LANES];
        prefetch_items(stage, batch, stage->touches, sizeof(p2_touch_t));
        store(touch, read_links(stage, batch).z);
        quad old_forces = gather(touches, span, touch), drift = gather(touches, slide, touch);
        spatial_pair moved = read_ends(stage->slots.moved, &c->ends);
        two gap = gaps_after(c, moved, true);
        gap.second = pick(above(magnitude(c->span), zero()), gap.second, splat(P2_HUGE));
        drift = (quad){add(drift.x, row_rate(tangent_row(c), moved)), add(drift.y, moved.a.turn),
                       add(drift.z, moved.b.turn), mul(c->rolling_impulse, per_time)};
        scatter(touches, normal, touch, (quad){c->normal.n.x, c->normal.n.y, tidy(gap.first), tidy(gap.second)});
        scatter(touches, span, touch,
                (quad){c->span, tidy(mul(c->first.impulse, per_time)), tidy(mul(c->second.impulse, per_time)),
                       tidy(mul(c->friction_impulse, per_time))});
        scatter(touches, slide, touch, (quad){tidy(drift.x), tidy(drift.y), tidy(drift.z), tidy(drift.w)});
        store_loads(stage, batch, touch, add(old_forces.y, old_forces.z), is_reusable(stage, c, gap, drift));
    }
}

const p2_constraint_kernels_t P2_KERNEL(p2_contact_kernels) = {
    {LANES, 1, HUB_CONTACTS, COMMON_COLORS, {sizeof(contact_t)}}, prepare, solve, store_contacts, soften, separate};
