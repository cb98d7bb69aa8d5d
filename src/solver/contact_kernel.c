/* Contacts into batches, through the passes, and back. */
#include "contact/contact_lanes.h"
#include "solver/correction_lanes.h"
#include "solver/restitution_lanes.h"

/* How far a contact may drift and keep its manifold. More leaves stale normals and anchors, and less collides bodies at
 * rest again. */
#define REUSE_SLIDE 0.02f /* of the thinner body's thickness */
#define REUSE_TURN 0.01f  /* radians */
/* Radians: lever arms that lag behind a common turn make a body creep by this share of its travel. */
#define REUSE_COMMON_TURN 0.001f

enum { HUB_CONTACTS = 7 };  /* one more than a body has among equal circles */
enum { COMMON_COLORS = 5 }; /* these hold nearly all of a pile's contacts, and few of a hub's */

/* The inverse masses of the lighter and the heavier body. */
P2_INLINE two sorted_inverse_masses(const contact_t *c) {
    vec a = c->bodies.inverse_mass.a.linear, b = c->bodies.inverse_mass.b.linear;
    return (two){vmax(vmax(a.x, a.y), vmax(b.x, b.y)), vmin(vmax(a.x, a.y), vmax(b.x, b.y))};
}

/* Both are dynamic, and one has much more, give or take rounding. */
P2_INLINE vm has_unlike_masses(const contact_t *c) {
    two inverse = sorted_inverse_masses(c);
    return mask_and(greater(inverse.first, mul_by(inverse.second, 0.99f * P2_UNLIKE_MASSES)),
                    greater(inverse.second, zero()));
}

/* The lighter body would sag by over P2_MAX_SAG. */
P2_INLINE vm is_crushed(const p2_solver_context_t *context, const contact_t *c, vf force) {
    return greater(mul(mul_by(force, p2_mass_per_force(context->settings)), sorted_inverse_masses(c).first), splat(1));
}

/* Returns the normal force. */
P2_INLINE vf load_contacts(const p2_solver_context_t *context, const uint32_t *manifold, contact_t *c) {
    float time = context->pass.h * context->pass.weight;
    manifold_plane plane = gather(manifold_plane, context->manifolds, manifold);
    manifold_jacobian terms = gather(manifold_jacobian, context->manifolds, manifold);
    c->normal = (jacobian){plane.normal, terms.rn_a, terms.rn_b};
    c->rt_a = terms.rt_a, c->rt_b = terms.rt_b;
    c->first.separation = plane.separation, c->second.separation = vmin(plane.second_separation, splat(FAR_APART));
    manifold_material material = gather(manifold_material, context->manifolds, manifold);
    manifold_forces forces = gather(manifold_forces, context->manifolds, manifold);
    c->friction = material.friction, c->surface_speed = material.surface_speed;
    c->restitution = material.restitution;
    c->rolling_coefficient = material.rolling_coefficient;
    c->span = forces.span, c->friction_impulse = mul_by(forces.friction_force, time);
    c->total_impulse = c->rolling_impulse = zero();
    find_masses(c);
    c->first.impulse = select_or_zero(greater(c->first.mass, zero()), mul_by(forces.force, time));
    c->second.impulse = select_or_zero(greater(c->second.mass, zero()), mul_by(forces.second_force, time));
    c->minus_bias_rate = splat(-context->pass.bias_rate);
    /* Overlap that no load explains is for position correction. A bias would only build up a force in a body that is
     * wedged. */
    vf depth = neg(vmin(c->first.separation, c->second.separation)), mass = vmax(c->first.mass, c->second.mass);
    vf sag_by_mass = mul_by(add(c->first.impulse, c->second.impulse), context->pass.softness / context->pass.bias_rate);
    vf excess = sub(depth, splat(context->settings->allowed_penetration));
    c->max_bias = select_or_zero(less_equal(mul(excess, mass), mul_by(sag_by_mass, 1 + SPRING_DEPTH)),
                                 splat(MAX_BIAS * context->settings->units.metre));
    /* Conversely, a force that is as far beyond its sag is a blow's, whose friction must act at once. */
    relax_friction(
        c, mask_and(greater(sag_by_mass, zero()),
                    less(sag_by_mass, mul_by(mul(add(depth, splat(P2_TOUCHING * context->settings->units.metre)), mass),
                                             1 + SPRING_DEPTH))));
    return add(forces.force, forces.second_force);
}

/* Loads, warm starts, and adds to each body's count of contacts. */
static void prepare_batch(const p2_solver_context_t *context, p2_batch_t *batch) {
    contact_t *c = batch->data;
    p2_solver_velocity_t *velocities = context->solver_bodies.velocity;
    uint32_t manifold[LANES];
    prefetch_records(context, batch, context->manifolds, sizeof *context->manifolds);
    constraint_lanes constraints = read_constraints(context, batch);
    store_i(manifold, constraints.index);
    c->inverse_thickness = load_body_pair(context, constraints, &c->bodies);
    vf force = load_contacts(context, manifold, c);
    batch->needs = any(mask_and(has_unlike_masses(c), is_crushed(context, c, force))) ? P2_NEEDS_UNLOADING : 0;

    velocity_lanes a = gather_at(velocity_lanes, velocities, c->bodies.a),
                   b = gather_at(velocity_lanes, velocities, c->bodies.b);
    spatial_pair v =
        apply_impulse((spatial_pair){a.value, b.value}, &c->bodies.inverse_mass,
                      impulse_of(c, (two){c->first.impulse, c->second.impulse}, c->friction_impulse, true));
    if (any(greater(vabs(c->span), zero()))) batch->needs |= P2_NEEDS_SECOND_POINT;
    if (any(greater(c->restitution, zero()))) batch->needs |= P2_NEEDS_RESTITUTION;
    if (any_breakable(context, manifold)) batch->needs |= P2_NEEDS_BREAK_CHECK;
    vm rolls = greater(c->rolling_coefficient, zero());
    if (any(rolls)) {
        batch->needs |= P2_NEEDS_ROLLING;
        vf torque = gather(manifold_drift, context->manifolds, manifold).rolling_torque;
        c->rolling_impulse = select_or_zero(rolls, mul_by(torque, context->pass.h * context->pass.weight));
        v = apply_angular_impulse(v, &c->bodies.inverse_mass, c->rolling_impulse);
    }
    two shares = inverse_mass_shares(c, greater(vmax(c->first.impulse, c->second.impulse), zero()));
    a = (velocity_lanes){v.a, add(shares.first, a.contact_shares)},
    b = (velocity_lanes){v.b, add(shares.second, b.contact_shares)};
    if (any(greater(vmax(a.contact_shares, b.contact_shares), splat(P2_STABLE_SHARES))))
        batch->needs |= P2_NEEDS_SOFTENING;
    scatter_at(velocity_lanes, velocities, c->bodies.a, a);
    scatter_at(velocity_lanes, velocities, c->bodies.b, b);
}

static void prepare(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    P2_EACH_BATCH(batch, data, begin, end) prepare_batch(data, batch);
}

static void soften(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) {
        contact_t *c = batch->data;
        vf count = vmax(fetch_at(velocity_lanes, context->solver_bodies.velocity, c->bodies.a).contact_shares,
                        fetch_at(velocity_lanes, context->solver_bodies.velocity, c->bodies.b).contact_shares);
        c->minus_bias_rate = mul(c->minus_bias_rate, bias_scale_for(count, P2_STABLE_SHARES));
    }
}

/* A bounce at one point of a contact can drive the other in. A box that lands nearly flat has two or three. */
enum { MAX_ROCKS = 4 };

static void bounce(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) {
        contact_t *c = batch->data;
        bool has_second = batch->needs & P2_NEEDS_SECOND_POINT;
        if (!(batch->needs & P2_NEEDS_RESTITUTION)) continue;
        vm elastic = greater(c->restitution, zero());
        if (!bounce_batch(context, batch, elastic)) continue;
        vm rocks = mask_and(elastic, greater(vabs(c->span), zero()));
        for (uint32_t count = 1; has_second && count < MAX_ROCKS; count++)
            if (!bounce_batch(context, batch, rocks)) break;
    }
}

static void solve(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    const p2_pass_t pass = context->pass;
    const float metre = context->settings->units.metre;
    p2_solver_velocity_t *velocity = context->solver_bodies.velocity;
    const p2_padded_t *delta_pose = context->solver_bodies.delta_pose;
    pending_t pending[INTERLEAVED];
    (void)worker;
    for (uint32_t first = begin, count; first < end; first += count) {
        p2_batch_t *batches = p2_context_batches(context) + first;
        count = count_interleaved(context, first, end);
        for (uint32_t i = 0; i < count; i++) {
            contact_t *c = batches[i].data;
            bool has_second = batches[i].needs & P2_NEEDS_SECOND_POINT;
            pending[i].separation = separations_after(c, read_deltas(delta_pose, &c->bodies), has_second);
            spatial_pair v = read_velocities(velocity, &c->bodies);
            measure(c, &pass, metre, v, has_second, &pending[i]);
        }
        for (uint32_t i = 0; i < count; i++)
            choose_impulses(batches[i].data, &pass, batches[i].needs & P2_NEEDS_SECOND_POINT, &pending[i]);
        for (uint32_t i = 0; i < count; i++) {
            contact_t *c = batches[i].data;
            if (batches[i].needs & P2_NEEDS_BREAK_CHECK) cap_impulses(context, &batches[i], &pending[i]);
            spatial_pair change =
                impulse_of(c, pending[i].change, pending[i].friction_change, batches[i].needs & P2_NEEDS_SECOND_POINT);
            spatial_pair v = apply_impulse(pending[i].velocity, &c->bodies.inverse_mass, change);
            if (batches[i].needs & P2_NEEDS_ROLLING) v = resist_rolling(c, v, pass.warm_start);
            write_velocities(velocity, &c->bodies, v);
        }
        for (uint32_t i = 0; pass.is_last && i < count; i++) mark_overlap(context, &batches[i], &pending[i]);
    }
}

/* The `drift` is since the time that the manifold was made for, which may be the end of a step with a long `slide`. */
P2_INLINE vm is_reusable(const p2_solver_context_t *context, const contact_t *c, two separation, manifold_drift drift,
                         vf slide) {
    float metre = context->settings->units.metre;
    vf thickness = vdiv(splat(1), c->inverse_thickness);
    vf margin = margin_for(thickness, metre);
    vf nearest = vmin(separation.first, separation.second);
    vm in_place = mask_and(less(vmax(vabs(drift.slide), vabs(slide)), vmin(mul_by(thickness, REUSE_SLIDE), margin)),
                           less(vmax(vabs(drift.turn_a), vabs(drift.turn_b)), splat(REUSE_TURN)));
    in_place = mask_and(in_place, less(vmin(vabs(drift.turn_a), vabs(drift.turn_b)), splat(REUSE_COMMON_TURN)));
    /* A point that seems about to land may be about to pass a corner. One that barely closes has landed. */
    vf closed = sub(c->first.separation, separation.first);
    vm lands = greater(closed, vmax(nearest, mul_by(margin, 0.05f)));
    in_place = mask_and_not(in_place, lands);
    return mask_and(in_place, mask_and(less(nearest, margin), greater(nearest, mul_by(thickness, -P2_MARGIN_SHARE))));
}

P2_INLINE void store_loads(const p2_solver_context_t *context, const contact_t *c, const uint32_t *manifold,
                           vm reusable) {
    float forces[LANES];
    store(forces, tidy(mul_by(c->total_impulse, 1 / context->settings->dt)));
    uint32_t reusable_lanes = lane_bits(reusable);
    p2_contact_load_t *loads = context->loads;
    P2_EACH_LANE(lane) loads[manifold[lane]] = (p2_contact_load_t){forces[lane], reusable_lanes >> lane & 1};
}

/* Returns the normal force. */
P2_INLINE vf store_forces(const p2_solver_context_t *context, const contact_t *c, const uint32_t *manifold,
                          vf per_time) {
    vf first = mul(c->first.impulse, per_time), second = mul(c->second.impulse, per_time),
       friction = mul(c->friction_impulse, per_time);
    float share = p2_share_of_forces(context->settings);
    if (share < 1) {
        manifold_forces old = gather(manifold_forces, context->manifolds, manifold);
        first = blended(old.force, first, share), second = blended(old.second_force, second, share);
        friction = blended(old.friction_force, friction, share);
    }
    scatter(manifold_forces, context->manifolds, manifold,
            (manifold_forces){c->span, tidy(first), tidy(second), tidy(friction)});
    return add(first, second);
}

static void store_contacts(void *data, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_solver_context_t *context = data;
    p2_contact_manifold_t *manifolds = context->manifolds;
    vf per_time = splat(context->pass.per_h / context->pass.weight);
    vf deepest = splat(-context->settings->allowed_penetration - P2_MAX_SAG * context->settings->units.metre);
    (void)worker;
    P2_EACH_BATCH(batch, context, begin, end) {
        const contact_t *c = batch->data;
        uint32_t manifold[LANES];
        prefetch_records(context, batch, context->manifolds, sizeof(p2_contact_manifold_t));
        store_i(manifold, read_constraints(context, batch).index);

        manifold_drift drift = gather(manifold_drift, manifolds, manifold);
        spatial_pair delta = read_deltas(context->solver_bodies.delta_pose, &c->bodies);
        two separation = separations_after(c, delta, true);
        separation.second = vselect(greater(vabs(c->span), zero()), separation.second, splat(P2_HUGE));
        vf slide = jacobian_times(tangent_jacobian(c), delta);
        drift = (manifold_drift){add(drift.slide, slide), add(drift.turn_a, delta.a.angular),
                                 add(drift.turn_b, delta.b.angular), mul(c->rolling_impulse, per_time)};
        scatter(manifold_plane, manifolds, manifold,
                (manifold_plane){c->normal.n, tidy(separation.first), tidy(separation.second)});
        vm sinks = mask_or(is_crushed(context, c, store_forces(context, c, manifold, per_time)),
                           less(vmin(separation.first, separation.second), deepest));
        if (any(mask_and(has_unlike_masses(c), sinks))) batch->needs |= P2_NEEDS_MASS_SCALING;
        scatter(
            manifold_drift, manifolds, manifold,
            (manifold_drift){tidy(drift.slide), tidy(drift.turn_a), tidy(drift.turn_b), tidy(drift.rolling_torque)});
        store_loads(context, c, manifold, is_reusable(context, c, separation, drift, slide));
    }
}

const p2_contact_kernels_t P2_KERNEL(p2_contact_kernels) = {
    {LANES, 1, HUB_CONTACTS, COMMON_COLORS, {sizeof(contact_t)}},
    prepare,
    soften,
    bounce,
    solve,
    measure_overlaps,
    correct_positions,
    store_contacts};
