/* Restitution in lanes, for piles and for lone impacts. Before a pass, each contact that will close in the sub-step
 * fast enough bounces as if it were alone, in the order of the colours. That keeps momentum and adds no energy, so
 * neither does any sequence of them. The new velocities are used for the whole sub-step, so the bodies are set back by
 * what they would gain before the impact. */
#ifndef P2_SOLVER_RESTITUTION_LANES_H
#define P2_SOLVER_RESTITUTION_LANES_H

#include "solver/breaking_lanes.h"

/* When, within the sub-step, a point closes, or P2_HUGE. Where positions will not advance, only what touches does. */
P2_INLINE vf time_of_impact(const p2_solver_context_t *context, vm is_fast, vf separation, vf closing) {
    const p2_pass_t *pass = &context->pass;
    vf reach = pass->moves ? mul_by(closing, (float)P2_BOUNCE_TRAVEL * pass->h)
                           : splat((float)P2_BOUNCE_TOUCHING * P2_TOUCHING * context->settings->units.metre);
    vf time = pass->moves ? vdiv(vmax(separation, zero()), vmax(closing, splat(1e-15f))) : zero();
    return vselect(mask_and(is_fast, less_equal(separation, reach)), time, splat(P2_HUGE));
}

P2_INLINE spatial_pair read_free_velocities(const p2_free_velocity_t *array, const body_pair *bodies) {
    return (spatial_pair){fetch_at(free_velocity_lanes, array, bodies->a).value,
                          fetch_at(free_velocity_lanes, array, bodies->b).value};
}

P2_INLINE void apply_bounce(const p2_solver_bodies_t *to, const body_pair *bodies, spatial_pair free,
                            spatial_pair impulse, vf time) {
    free = apply_impulse(free, &bodies->inverse_mass, impulse);
    scatter_at(free_velocity_lanes, to->free_velocity, bodies->a, (free_velocity_lanes){free.a, zero()});
    scatter_at(free_velocity_lanes, to->free_velocity, bodies->b, (free_velocity_lanes){free.b, zero()});
    write_velocities(to->velocity, bodies,
                     apply_impulse(read_velocities(to->velocity, bodies), &bodies->inverse_mass, impulse));
    write_deltas(
        to->delta_pose, bodies,
        apply_impulse(read_deltas(to->delta_pose, bodies), &bodies->inverse_mass, pair_scale(impulse, neg(time))));
}

/* The impulses that would just stop the points that land. The block solver falls a little short where the two points
 * are nearly one constraint, so its answer is scaled to a true projection: p . u = p . K p. */
P2_INLINE two stopping_impulses(const contact_t *c, two closing, vm first_lands, vm second_lands, bool has_second) {
    two alone = {mul(c->first.mass, closing.first), mul(c->second.mass, closing.second)};
    if (!has_second) return (two){select_or_zero(first_lands, vmax(alone.first, zero())), zero()};
    two p = solve_block(c, (two){zero(), zero()},
                        (two){vselect(first_lands, neg(alone.first), splat(1e20f)),
                              vselect(second_lands, neg(alone.second), splat(1e20f))});
    spatial_pair change = apply_impulse((spatial_pair){spatial_zero(), spatial_zero()}, &c->bodies.inverse_mass,
                                        impulse_of(c, p, zero(), true));
    vf at_first = jacobian_times(c->normal, change);
    vf scale = mul(mul_add(mul(p.first, closing.first), p.second, closing.second),
                   inverse_or_zero(mul_add(mul(p.first, at_first), p.second, velocity_at_second(c, change, at_first))));
    scale = vselect(mask_and(first_lands, second_lands), scale, splat(1));
    return (two){mul(p.first, scale), mul(p.second, scale)};
}

/* Uses the free velocities, since the others hold the last pass's impulses, which this pass may take back. They belong
 * to the middle of the sub-step. Returns whether any lane bounced. */
static bool bounce_batch(const p2_solver_context_t *context, const p2_batch_t *batch, vm may_bounce) {
    contact_t *c = batch->data;
    bool has_second = batch->needs & P2_NEEDS_SECOND_POINT;
    const p2_solver_bodies_t *bodies = &context->solver_bodies;
    const p2_pass_t *pass = &context->pass;
    if (!any(may_bounce)) return false;
    vf threshold =
        splat(p2_max(context->settings->bounce_threshold, P2_SLOWEST_BOUNCE * context->settings->units.metre));
    spatial_pair free = read_free_velocities(bodies->free_velocity, &c->bodies);
    vf speed = jacobian_times(c->normal, free);
    two closing = {neg(speed), has_second ? neg(velocity_at_second(c, free, speed)) : zero()};
    vm first_is_fast = mask_and(may_bounce, greater(closing.first, threshold)),
       second_is_fast = mask_and(may_bounce, greater(closing.second, threshold));
    if (!any(mask_or(first_is_fast, second_is_fast))) return false;
    two separation = separations_after(c, read_deltas(bodies->delta_pose, &c->bodies), has_second);
    two times = {time_of_impact(context, first_is_fast, separation.first, closing.first),
                 time_of_impact(context, second_is_fast, separation.second, closing.second)};
    vm first_lands = less(times.first, splat(P2_HUGE)), second_lands = less(times.second, splat(P2_HUGE));
    vm lands = mask_or(first_lands, second_lands);
    if (!any(lands)) return false;

    vf time = select_or_zero(lands, vmin(times.first, times.second));
    vf early = pass->moves ? sub(mul_by(time, pass->per_h), splat(0.5f)) : zero();
    spatial_pair forces = read_deltas(bodies->delta_velocity, &c->bodies);
    vf gain = jacobian_times(c->normal, forces);
    closing =
        (two){mul_sub(closing.first, early, gain), mul_sub(closing.second, early, velocity_at_second(c, forces, gain))};
    two stop = stopping_impulses(c, closing, first_lands, second_lands, has_second);
    vf factor = add(splat(1), c->restitution);
    if (batch->needs & P2_NEEDS_BREAK_CHECK)
        factor = mul(factor, share_before_break(context, batch, mul(add(stop.first, stop.second), factor), BOUNCE));
    two normal = {mul(stop.first, factor), mul(stop.second, factor)};
    vf sum = add(normal.first, normal.second);
    vf slip = mul(c->friction_mass, add(jacobian_times(tangent_jacobian(c), free), c->surface_speed));
    slip = mul_add(mul_add(slip, c->first.friction_coupling, normal.first), c->second.friction_coupling, normal.second);
    c->total_impulse = add(c->total_impulse, sum);
    spatial_pair impulse = impulse_of(c, normal, clamp_abs(neg(slip), mul(c->friction, sum)), has_second);
    if (batch->needs & P2_NEEDS_ROLLING) {
        vf rolling = rolling_impulse_for(c, apply_impulse(free, &c->bodies.inverse_mass, impulse), zero(), sum);
        impulse.a.angular = add(impulse.a.angular, rolling), impulse.b.angular = add(impulse.b.angular, rolling);
    }
    apply_bounce(bodies, &c->bodies, free, impulse, time);
    return true;
}

#endif
