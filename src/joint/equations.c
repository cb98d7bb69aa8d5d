#include "joint/equations.h"

/* Both bodies are pushed at one point, so that even an open joint keeps angular momentum, and lets the pair turn as
 * one. That point is the anchor of the body that turns more easily, whose lever arm is then exact. */
void p2_hold_point(const p2_joint_frame_t *frame, p2_equations_t *equations) {
    p2_wide_t point = p2_point_position(frame->inverse_a.angle > frame->inverse_b.angle ? &frame->a : &frame->b);
    p2_wide_t span = p2_span(&frame->a, &frame->b);
    p2_body_point_t a = p2_point_at(&frame->a, point), b = p2_point_at(&frame->b, point);
    equations->held_count = 2;
    equations->held[0] = p2_offset_along(&a, &b, (p2_wide_t){1, 0}), equations->held[0].value = span.x;
    equations->held[1] = p2_offset_along(&a, &b, (p2_wide_t){0, 1}), equations->held[1].value = span.y;
}

p2_scalar_t p2_hold_on_axis(const p2_joint_frame_t *frame, p2_equations_t *equations) {
    p2_wide_t axis = p2_widened(frame->joint->axis);
    axis = p2_wide_rotate(frame->rotation_a, p2_wide_scale(axis, 1 / p2_wide_length(axis)));
    equations->held[equations->held_count++] = p2_offset_along_turning(&frame->a, &frame->b, p2_wide_perp(axis));
    return p2_offset_along_turning(&frame->a, &frame->b, axis);
}

void p2_drive_coordinate(const p2_joint_t *joint, p2_scalar_t coordinate, float motor_cap, p2_equations_t *equations) {
    equations->has_coordinate = true, equations->coordinate = coordinate;
    equations->is_limited = joint->flags & P2_JOINT_LIMIT;
    equations->lower = (double)joint->lower, equations->upper = (double)joint->upper;
    equations->rest = (double)joint->spring_target;
    equations->max_motor = joint->flags & P2_JOINT_MOTOR ? (double)motor_cap : 0;
}

void p2_lock_unless_driven(const p2_joint_t *joint, float value, p2_equations_t *equations) {
    if (joint->flags & (P2_JOINT_LIMIT | P2_JOINT_MOTOR | P2_JOINT_SPRING)) return;
    equations->is_limited = true;
    equations->lower = equations->upper = (double)value;
}

/* By Gram-Schmidt in the metric M^-1. The floor is the lane solver's; see pivot(). */
double p2_coordinate_inverse_mass(const p2_joint_frame_t *frame, const p2_equations_t *equations) {
    p2_triple_t a = frame->inverse_a, b = frame->inverse_b;
    p2_scalar_t rows[3];
    uint32_t count = equations->held_count;
    memcpy(rows, equations->held, count * sizeof *rows);
    rows[count] = equations->coordinate;
    for (uint32_t i = 0; i < count; i++) {
        double own = p2_coupling(&rows[i], &rows[i], a, b);
        for (uint32_t j = i + 1; own > 0 && j <= count; j++) {
            double share = p2_coupling(&rows[i], &rows[j], a, b) / own;
            rows[j].a = p2_triple_mul_add(rows[j].a, rows[i].a, -share);
            rows[j].b = p2_triple_mul_add(rows[j].b, rows[i].b, -share);
        }
    }
    return p2_max_d(p2_coupling(&rows[count], &rows[count], a, b),
                    1e-5 * p2_coupling(&equations->coordinate, &equations->coordinate, a, b));
}
