/* The point constraint with a driven row on the angle, which revolute and weld joints share. */
#include "joint/point_lanes.h"

#define MIN_DAMPING 1e-6f /* of the velocity in a sub-step: 0.05% in a second */

/* A spring gives the impulse -m (damping v + stiffness C / h), with the velocity v that it leaves. That is a soft row:
 * (K + 1 / (m damping)) impulse = -(v + stiffness C / (damping h)). */
void P2_KERNEL(p2_update_driven_point)(joint_lanes *j, const p2_pass_t *pass, const p2_padded_t *delta_pose) {
    driven_point_lanes *driven = P2_EXTENDED(driven_point_lanes, j);
    spatial_pair delta = read_deltas(delta_pose, &j->bodies);
    vec linear = linear_inverse_mass(j);
    vm flexes = greater(driven->linear.stiffness, zero());
    vf per_damping = vdiv(splat(1), vmax(driven->linear.damping, splat(MIN_DAMPING)));
    vf compliance =
        select_or_zero(flexes, mul(vmax(linear.x, linear.y), mul_by(per_damping, pass->mass_scale / pass->weight)));
    factor_point(j, (vec){add(linear.x, compliance), add(linear.y, compliance)},
                 vselect(flexes, mul(driven->linear.stiffness, mul_by(per_damping, pass->per_h)),
                         mul_by(j->bias_scale, pass->bias_rate)),
                 delta);
    driven->angle = add(driven->start_angle, sub(delta.b.angular, delta.a.angular));
}

/* The angle feels the mass that it has while the point holds: the Schur complement. */
void P2_KERNEL(p2_solve_driven_point)(joint_lanes *j, const p2_pass_t *pass, const joint_motion *motion) {
    vf i_a = j->bodies.inverse_mass.a.angular, i_b = j->bodies.inverse_mass.b.angular;
    vec held = point_impulse(j, pass, motion->velocity, motion->free);
    vec shared = perp(vec_mul_add(vec_scale(j->point.current_r_a, i_a), j->current_r_b, i_b));
    vec reaction = solve_block(j->point.factors, shared);
    vf velocity = add(sub(motion->free.b.angular, motion->free.a.angular), dot(shared, held));
    vf angular = drive_impulse(j, pass, pivot(add(i_a, i_b), dot(shared, reaction)), velocity,
                               P2_EXTENDED(driven_point_lanes, j)->angle);
    j->impulse = impulse_at_point(j, vec_sub(held, vec_scale(reaction, angular)), angular);
}
