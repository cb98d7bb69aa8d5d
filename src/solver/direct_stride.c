/* Step-size control. Rigid rows are as stiff at any sub-step, so an island whose motion is smooth can take several
 * sub-steps in one stride, by RATTLE: a pass that moves, and one at the end for the forces that are left. */
#include "solver/direct_island.h"

/* Radians that anything may turn or swing by in a stride. The error is of second order: a period is off by this
 * squared over 24, which is one part in 10,000. */
#define MAX_TURN 0.05

/* In radians a second, squared: the fastest that a Jacobian turns, a spring swings or a damper acts. */
static double square_rate(const p2_direct_t *island) {
    double max_square = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        double rate = 0;
        if (role->kind == P2_ROW_STRAND) rate = p2_row_speed(row, island->velocity) * role->along;
        else if (role->kind == P2_ROW_SPRING && row->mass > 0)
            rate = role->damper / row->mass, max_square = p2_max_d(max_square, role->spring / row->mass);
        /* A body that is held at its centre of mass may spin as it likes. */
        double spin_a = row->c.bend_a != 0 || row->c.a.angle != 0 ? island->velocity[row->a].angle : 0,
               spin_b = row->c.bend_b != 0 || row->c.b.angle != 0 ? island->velocity[row->b].angle : 0;
        max_square = p2_max_d(p2_max_d(max_square, rate * rate), p2_max_d(spin_a * spin_a, spin_b * spin_b));
    }
    return max_square;
}

/* In the same units: the swing that geometric stiffness gives a body or a rod. It need not be followed closely, but
 * past a radian in a stride it would be damped, which suits only an island that is nearly still. */
static double square_swing(p2_direct_t *island) {
    double max_square = 0, force = 0;
    if (island->mean_speed <= island->system.tolerance) return max_square;
    p2_triple_t *stiffness = island->shift;
    for (uint32_t i = 0; i < island->body_count; i++) stiffness[i].angle = 0;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if (!i || row->a != row[-1].a || row->b != row[-1].b) force = 0;
        if (role->kind != P2_ROW_STRAND) {
            stiffness[row->a].angle -= role->force * row->c.bend_a,
                stiffness[row->b].angle -= role->force * row->c.bend_b;
            force += role->along * role->force;
        } else if (row->mass > 0 && p2_travels(island, row->a < island->dynamic_count ? row->a : row->b))
            max_square = p2_max_d(max_square, 2 * fabs(force * role->along) / row->mass);
    }
    for (uint32_t i = 0; i < island->dynamic_count; i++)
        if (p2_travels(island, i))
            max_square = p2_max_d(max_square, fabs(stiffness[i].angle) * island->bodies[i].inverse_mass.angle);
    return max_square;
}

/* Whether a contact or limit is on its way to close in the step, or a load is watched for a break. */
static bool expects_event(const p2_direct_t *island) {
    double dt = (double)island->context->settings->dt;
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        if (island->roles[i].kind != P2_ROW_CONTACT && island->roles[i].kind != P2_ROW_LIMIT) continue;
        double closing = -p2_row_speed(row, island->velocity);
        if (closing > p2_settled_speed(island, row) && closing * dt > row->c.value) return true;
    }
    for (uint32_t i = 0; island->context->broken_joints && i < island->joint_count; i++)
        if (p2_joint_is_breakable(island->joints[i].record)) return true;
    return island->any_breakable;
}

uint32_t p2_choose_stride(p2_direct_t *island) {
    const p2_solver_settings_t *settings = island->context->settings;
    if (!island->input->is_whole_island || settings->fields || expects_event(island)) return 1;
    double square = p2_max_d(square_rate(island) / (MAX_TURN * MAX_TURN), square_swing(island));
    for (uint32_t i = 0; island->context->solver_bodies.damping && i < island->dynamic_count; i++) {
        const p2_body_t *record = island->bodies[i].record;
        double damping = (double)p2_max(record->linear_damping, record->angular_damping) / MAX_TURN;
        square = p2_max_d(square, damping * damping);
    }
    for (uint32_t stride = settings->substeps; stride > 1; stride--)
        if (settings->substeps % stride == 0 && square * island->h * island->h * stride * stride <= 1) return stride;
    return 1;
}

/* A row that slipped as the pass began, and was then held or turned round, met an impact at some time in it. */
static bool met_event(const p2_direct_t *island) {
    for (uint32_t i = 0; i < island->system.row_count; i++) {
        const p2_row_t *row = &island->system.rows[i];
        const p2_row_role_t *role = &island->roles[i];
        if (role->kind > P2_ROW_MOTOR || row->impulse == 0) continue;
        double slip = role->start_speed - role->speed,
               tolerance = p2_settled_speed(island, row) + 2 * fabs(role->curvature_bias);
        if (row->side ? slip * (row->speed - role->speed) < 0 && fabs(slip) > tolerance
                      : fabs(slip) > tolerance || -role->target > tolerance + fabs(role->speed))
            return true;
    }
    return false;
}

static bool is_steady(const p2_direct_t *island) {
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        p2_triple_t change = p2_triple_mul_add(island->velocity[i], island->bodies[i].start_velocity, -1);
        double reach = p2_max_d((double)island->bodies[i].record->max_extent, P2_FALLBACK_EXTENT * island->metre);
        if (fabs(change.x) + fabs(change.y) + fabs(change.angle) * reach > island->system.tolerance) return false;
    }
    return true;
}

/* The stride was chosen for the speeds before it, and is allowed twice those. */
bool p2_stride_holds(p2_direct_t *island) {
    if (island->was_rough || met_event(island)) return false;
    island->is_steady = is_steady(island);
    return island->is_steady || square_rate(island) * island->h * island->h <= 4 * MAX_TURN * MAX_TURN;
}
