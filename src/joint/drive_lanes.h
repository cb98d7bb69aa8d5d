/* Limits, motors and springs. */
#ifndef P2_JOINT_DRIVE_LANES_H
#define P2_JOINT_DRIVE_LANES_H

#include "joint/rows_lanes.h"

#define NO_LIMIT 1e15f /* metres or radians; its square is finite */

P2_INLINE vm has_drive(const joint_inputs *in, uint32_t drives) { return has_flag(in->spring.flags, drives); }

/* Zero in a def means no limit. */
P2_INLINE vf or_unlimited(vf limit) { return vselect(greater(limit, zero()), limit, splat(P2_HUGE)); }

/* The most that a motor with this cap gives in a sub-step. */
P2_INLINE vf max_motor_impulse(const joint_inputs *in, vf cap) {
    return select_or_zero(has_drive(in, P2_JOINT_MOTOR), mul_by(cap, in->pass->h));
}

/* One pass cannot tell how many springs pull on a body, so the stiffness past a quarter of what a sub-step can follow
 * is taken implicitly, which damps it. A spring is never stiffer or more damped than a rigid row. The cap on omega h is
 * far past that, and only prevents overflow. */
P2_INLINE spring_lanes spring_of(const p2_pass_t *pass, vf hertz, vf damping_ratio, vm on) {
    float max_damping = 1 / (pass->softness * pass->weight), max_stiffness = max_damping * pass->bias_rate * pass->h;
    vf omega_h = vmin(mul_by(hertz, (float)P2_TURN * pass->h), splat(1e3f)), wanted = mul(omega_h, omega_h);
    vf damping = add(mul_by(mul(damping_ratio, omega_h), 2),
                     vmax(sub(wanted, splat(0.25f * max_stiffness / P2_STIFFNESS)), zero()));
    damping = vselect(less(wanted, splat(max_stiffness)), damping, vmin(damping, splat(max_damping)));
    return (spring_lanes){select_or_zero(on, vmin(wanted, splat(max_stiffness))), select_or_zero(on, damping)};
}

P2_INLINE void prepare_spring(drive_lanes *drive, const joint_inputs *in, vm on) {
    drive->spring = spring_of(in->pass, in->spring.spring_hertz, in->spring.spring_damping_ratio, on);
    drive->rest = in->spring.spring_target;
}

/* As the def's flags say. `motor_cap` is the force or torque of a motor on this coordinate. */
P2_INLINE void prepare_drive(drive_lanes *drive, const joint_inputs *in, vf motor_cap) {
    vm limited = has_drive(in, P2_JOINT_LIMIT);
    drive->lower = vselect(limited, in->range.lower, splat(-NO_LIMIT));
    drive->upper = vselect(limited, in->range.upper, splat(NO_LIMIT));
    drive->motor_speed = in->range.motor_speed;
    drive->max_motor_impulse = max_motor_impulse(in, motor_cap);
    prepare_spring(drive, in, has_drive(in, P2_JOINT_SPRING));
}

/* Makes the coordinate rigid at `value`, where the def gives it no drive. */
P2_INLINE void lock_unless_driven(drive_lanes *drive, const joint_inputs *in, vf value) {
    vm driven = has_drive(in, P2_JOINT_DRIVES);
    drive->lower = vselect(driven, drive->lower, value), drive->upper = vselect(driven, drive->upper, value);
}

/* The change of velocity that a spring asks for. Its damping is implicit, and its stiffness is symplectic. */
P2_INLINE vf spring_velocity_change(const p2_pass_t *pass, const drive_lanes *drive, vf velocity, vf stretch) {
    vf damping = mul_by(drive->spring.damping, pass->weight);
    return vdiv(
        neg(mul_add(mul(damping, velocity), mul_by(drive->spring.stiffness, pass->weight * pass->per_h), stretch)),
        add(splat(1), damping));
}

/* The change of velocity that the limits ask for. A limit pulls only to take back the bias that it gave. In a pass that
 * moves nothing, a huge rate switches off a limit that has not been reached. */
P2_INLINE vf limit_velocity_change(const p2_pass_t *pass, vf bias_scale, drive_lanes *drive, vf velocity, vf value) {
    if (!pass->repeats) drive->last_limit_bias = drive->limit_bias;
    vf room_below = sub(value, drive->lower), room_above = sub(drive->upper, value),
       bias_rate = mul_by(bias_scale, pass->bias_rate);
    vf speculative = splat(pass->moves ? pass->per_h : 1e6f), last = drive->last_limit_bias;
    vf min_velocity = neg(mul(room_below, vselect(greater(room_below, zero()), speculative, bias_rate)));
    vf max_velocity = mul(room_above, vselect(greater(room_above, zero()), speculative, bias_rate));
    vf bias = add(vmax(min_velocity, zero()), vmin(max_velocity, zero())), owed = sub(last, bias);
    vf rise = vmax(sub(min_velocity, velocity), neg(select_or_zero(greater(last, zero()), vmax(owed, zero()))));
    vf fall = vmin(sub(max_velocity, velocity), neg(select_or_zero(less(last, zero()), vmin(owed, zero()))));
    vm locked = less_equal(drive->upper, drive->lower);
    drive->limit_bias = vselect(locked, zero(), bias);
    return mul(vselect(locked, neg(mul_add(velocity, room_below, bias_rate)), add(rise, fall)),
               splat(pass->mass_scale));
}

/* The impulse of spring, motor and limits on a coordinate with this inverse effective mass and velocity. */
P2_INLINE vf drive_impulse(joint_lanes *j, const p2_pass_t *pass, vf inverse_mass, vf velocity, vf value) {
    drive_lanes *drive = &j->drive;
    vf mass = inverse_or_zero(inverse_mass),
       spring = spring_velocity_change(pass, drive, velocity, sub(value, drive->rest));
    /* A motor that drove on into a limit would push the coordinate through it. */
    vf speed = clamp(drive->motor_speed, mul_by(vmin(sub(drive->lower, value), zero()), pass->per_h),
                     mul_by(vmax(sub(drive->upper, value), zero()), pass->per_h));
    j->motor_impulse =
        clamp_abs(mul(mass, sub(speed, add(velocity, spring))), mul_by(drive->max_motor_impulse, pass->weight));
    vf driven = mul_add(add(velocity, spring), j->motor_impulse, inverse_mass);
    return mul_add(j->motor_impulse, mass,
                   add(spring, limit_velocity_change(pass, j->bias_scale, drive, driven, value)));
}

/* For a joint that is one driven row. */
P2_INLINE spatial_pair solve_row(joint_lanes *j, const p2_pass_t *pass, spatial_pair free, row_lanes row) {
    vf inverse_mass = inverse_effective_mass(row.jacobian, &j->bodies.inverse_mass);
    return impulse_along(row.jacobian, drive_impulse(j, pass, inverse_mass, row_velocity(row, free), row.value));
}

/* A motor on the angle beside the joint's other rows. It is adjusted from its last impulse while they keep theirs. */
P2_INLINE vf angular_motor_impulse(const joint_lanes *j, const p2_pass_t *pass, spatial_pair velocity, vf max_impulse) {
    vf mass = inverse_or_zero(add(j->bodies.inverse_mass.a.angular, j->bodies.inverse_mass.b.angular));
    vf lag = sub(j->drive.motor_speed, sub(velocity.b.angular, velocity.a.angular));
    return clamp_abs(mul_add(mul_by(j->motor_impulse, pass->warm_start), mass, lag), mul_by(max_impulse, pass->weight));
}

#endif
