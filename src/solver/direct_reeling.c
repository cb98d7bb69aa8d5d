/* A rope whose limit is wound in is closed by position correction, which must move what it holds as a slow pull would.
 * So contacts, friction and motors each keep their place, with the force that they have to spare. */
#include "body/bounds.h"
#include "solver/direct_island.h"

/* Friction must not tip a corner into what has no contact with it yet, so it may turn it by the least margin. */
static void resist_tipping(p2_direct_t *island, uint32_t body, double angular_impulse) {
    island->system.damping[body] += fabs(angular_impulse) * (double)p2_rim_speed(island->bodies[body].record, 1) /
                                    ((double)P2_MIN_MARGIN * island->metre);
}

/* The forces act for a time T, in which the island's weight opens a joint by no more than touching:
 * T^2 g / P2_JOINT_STIFFNESS. */
void p2_hold_with_spare_forces(p2_direct_t *island) {
    double square_time = P2_JOINT_STIFFNESS * (double)(P2_TOUCHING / P2_EARTH_GRAVITY), load = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if (role->kind == P2_ROW_CONTACT) load = role->force + (i && role[-1].kind == P2_ROW_CONTACT ? load : 0);
        if (role->is_off || !(p2_is_of_contact(role->kind) || role->kind == P2_ROW_MOTOR)) continue;
        double most = role->kind == P2_ROW_MOTOR ? role->max_force : role->max_force * load;
        bool only_pushes = role->kind == P2_ROW_CONTACT || role->only_pushes;
        row->lower = p2_min_d((only_pushes ? 0 : -most) - role->force, 0) * square_time;
        if (role->kind == P2_ROW_CONTACT) continue;
        row->upper = p2_max_d(most - role->force, 0) * square_time, row->preload = 0, row->side = 0;
        row->stiffness = p2_rigid_stiffness(island, row, P2_ROW_EQUAL);
        if (role->kind != P2_ROW_FRICTION) continue;
        resist_tipping(island, row->a, most * square_time * row->c.a.angle);
        resist_tipping(island, row->b, most * square_time * row->c.b.angle);
    }
}
