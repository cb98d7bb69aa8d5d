/* A joint's def: how its fields are kept, and the rules that go beyond their ranges. */
#include "joint/kind.h"

#define IN_JOINT(member, since) P2_IN_RECORD(1, p2_joint_t, member, since)
#define FARTHEST (4 * P2_MAX_COORDINATE) /* more than two points in range can be apart */

/* Which types and flags there are depends on the kinds. */
#define ROWS(X)                                                                                                        \
    X(type, (P2_JOINT_DISTANCE), IN_JOINT(type, 1), P2_ANY_VALUE)                                                      \
    X(flags, (0), IN_JOINT(flags, 1), P2_ANY_VALUE)                                                                    \
    X(body_a, ({0}), P2_BY_HAND, P2_ANY_VALUE)                                                                         \
    X(body_b, ({0}), P2_BY_HAND, P2_ANY_VALUE)                                                                         \
    X(user_data, (0), IN_JOINT(user_data, 1), P2_ANY_VALUE)                                                            \
    X(target, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_COORDINATE))                                               \
    X(pulley_a, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_COORDINATE))                                             \
    X(pulley_b, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_COORDINATE))                                             \
    X(anchor_a, ({0, 0}), IN_JOINT(anchor_a, 1), P2_METRES_WITHIN(P2_MAX_EXTENT))                                      \
    X(anchor_b, ({0, 0}), IN_JOINT(anchor_b, 1), P2_METRES_WITHIN(P2_MAX_EXTENT))                                      \
    X(axis, ({1, 0}), IN_JOINT(axis, 1), P2_WITHIN(P2_MAX_DIRECTION))                                                  \
    X(reference_angle, (0), IN_JOINT(reference_angle, 1), P2_WITHIN(1e3 * P2_MAX_ANGLE))                               \
    X(length, (1), IN_JOINT(length, 1), P2_METRES_OR_RADIANS(0, FARTHEST))                                             \
    X(ratio, (1), IN_JOINT(ratio, 1), P2_WITHIN(P2_ANY_FLOAT))                                                         \
    X(lower, (0), IN_JOINT(lower, 1), P2_WITHIN(P2_ANY_FLOAT))                                                         \
    X(upper, (0), IN_JOINT(upper, 1), P2_WITHIN(P2_ANY_FLOAT))                                                         \
    X(motor_speed, (0), IN_JOINT(motor_speed, 1), P2_METRES_OR_RADIANS(-FARTHEST, FARTHEST))                           \
    X(max_motor_force, (0), IN_JOINT(max_motor_force, 1), P2_RANGE(0, P2_ANY_FLOAT))                                   \
    X(max_motor_torque, (0), IN_JOINT(max_motor_torque, 1), P2_RANGE(0, P2_ANY_FLOAT))                                 \
    X(spring_hertz, (5), IN_JOINT(spring_hertz, 1), P2_RANGE(0, P2_ANY_FLOAT))                                         \
    X(spring_damping_ratio, (0.7f), IN_JOINT(spring_damping_ratio, 1), P2_RANGE(0, P2_MAX_COEFFICIENT))                \
    X(spring_target, (0), IN_JOINT(spring_target, 1), P2_METRES_OR_RADIANS(-FARTHEST, FARTHEST))                       \
    X(break_force, (0), IN_JOINT(break_force, 1), P2_RANGE(0, P2_ANY_FLOAT))                                           \
    X(break_torque, (0), IN_JOINT(break_torque, 1), P2_RANGE(0, P2_ANY_FLOAT))                                         \
    X(linear_hertz, (0), IN_JOINT(linear_hertz, 2), P2_RANGE(0, P2_ANY_FLOAT))                                         \
    X(linear_damping_ratio, (0.7f), IN_JOINT(linear_damping_ratio, 2), P2_RANGE(0, P2_MAX_COEFFICIENT))

P2_DEFINE_DEF(p2_joint_def, ROWS);

bool p2_check_joint_type(p2_error_t *error, p2_joint_type_t type) {
    return p2_check_range(error, "type", type, 0, P2_JOINT_CHARACTER - 1);
}

void p2_check_joint_axis(const p2_joint_def_t *def, p2_error_t *error) {
    if (!(p2_norm(def->axis) > 1e-9f))
        p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "axis is (%g, %g), which has no direction", (double)def->axis.x,
                  (double)def->axis.y);
}

/* The angle is held modulo a turn, so whole turns are dropped, which would cost a float its precision. */
void p2_fit_held_angle(p2_joint_def_t *def, const p2_joint_rest_t *rest) {
    def->reference_angle = p2_fine_angle(rest->angle_b - rest->angle_a);
}

/* A motor with only the other kind of cap would silently do nothing. */
static void check_motor_cap(p2_error_t *error, const p2_joint_def_t *def, p2_motor_cap_t cap) {
    static const char *const names[] = {"max_motor_force", "max_motor_torque"};
    const float caps[] = {def->max_motor_force, def->max_motor_torque};
    bool turns = cap == P2_TORQUE_CAP;
    if (cap != P2_ANY_CAP && caps[turns] == 0 && caps[!turns] > 0)
        p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "%s is set, but this motor needs %s", names[!turns], names[turns]);
}

bool p2_check_joint_def(p2_error_t *error, const p2_joint_def_t *def, float metre) {
    if (!p2_check_joint_type(error, def->type)) return false;
    const p2_joint_kind_t *kind = p2_joint_kind(def->type);
    p2_check_flags(error, "flags", def->flags, kind->drives | P2_JOINT_COLLIDE | P2_JOINT_BROKEN | P2_JOINT_LOSS_EVENT);
    p2_def_check(&p2_joint_def_table, def, metre, error);
    if (def->flags & P2_JOINT_LIMIT) {
        p2_check_within(error, "lower", def->lower, P2_MAX_LIMIT);
        p2_check_float(error, "upper (with this lower)", def->upper, (double)def->lower, P2_MAX_LIMIT);
    }
    if (def->flags & P2_JOINT_MOTOR) check_motor_cap(error, def, kind->motor_cap);
    if (def->linear_hertz > 0 && !kind->is_solid_unless_driven)
        p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "linear_hertz is %g, but only a weld has it",
                  (double)def->linear_hertz);
    if (kind->check) kind->check(def, error);
    return !error->status;
}

void p2_joint_configure(p2_joint_t *joint, const p2_units_t *units, const p2_joint_def_t *def) {
    p2_def_store(&p2_joint_def_table, def, joint, NULL);
    if (def->flags & P2_JOINT_BROKEN) joint->load = (p2_joint_load_t){0};
    if (p2_joint_kind(def->type)->has_pulleys) {
        joint->position_a = p2_position(units, def->pulley_a);
        joint->position_b = p2_position(units, def->pulley_b);
    } else if (joint->bodies[0] == P2_GROUND) {
        joint->position_a = p2_position(units, def->target);
        joint->anchor_a = p2_vec2(0, 0);
    }
}

p2_joint_def_t p2_joint_to_def(const p2_joint_t *joint, const p2_units_t *units) {
    p2_joint_def_t def = p2_joint_def_defaults;
    p2_def_fetch(&p2_joint_def_table, &def, joint, NULL);
    *(p2_joint_kind(joint->type)->has_pulleys ? &def.pulley_a : &def.target) =
        p2_position_point(units, joint->position_a);
    def.pulley_b = p2_position_point(units, joint->position_b);
    return def;
}

static p2_vec2_t local_point(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t body, p2_point_t point) {
    p2_transform_t transform = p2_bodies_transform(bodies, units, body);
    return p2_unrotate(transform.rotation, p2_point_sub(point, transform.position));
}

void p2_joint_fit_def(p2_joint_def_t *def, const p2_bodies_t *bodies, const p2_units_t *units, const uint32_t body[2],
                      p2_point_t point_a, p2_point_t point_b) {
    p2_joint_rest_t rest = {point_a, point_b, p2_angle_whole(bodies->all.at[body[0]].angle),
                            p2_angle_whole(bodies->all.at[body[1]].angle), def->length};
    if (body[0] == P2_GROUND) def->target = point_a;
    def->anchor_a = body[0] == P2_GROUND ? p2_vec2(0, 0) : local_point(bodies, units, body[0], point_a);
    def->anchor_b = local_point(bodies, units, body[1], point_b);
    def->reference_angle = (float)(rest.angle_b - rest.angle_a);
    def->length = p2_distance_between(point_a, point_b);
    const p2_joint_kind_t *kind = p2_joint_kind(def->type);
    if (kind->fit) kind->fit(def, &rest);
}
