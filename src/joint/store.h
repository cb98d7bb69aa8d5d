/* Joints. Each is on two lists, one for each body; an edge is a joint's index times 2, plus its side. */
#ifndef P2_JOINT_STORE_H
#define P2_JOINT_STORE_H

#include "body/store.h"

#include <p2d/joint.h>

/* The forces of the last sub-step, which are the next step's warm start. Those on a are negated, so both sides have the
 * sign of the push on b. */
typedef struct {
    p2_vec2_t force_b;
    float torque_a, torque_b; /* about the centres of mass */
    p2_vec2_t force_a;
    float motor_load;
    float limit_bias; /* the speed that a limit gave to get back within bounds, and has yet to take back */
} p2_joint_load_t;

/* Kernels read it through the views of rows_lanes.h, which assert this order. */
typedef struct {
    p2_vec2_t anchor_a, anchor_b;
    p2_vec2_t axis;
    float reference_angle, ratio;
    float lower, upper, motor_speed, length;
    float spring_hertz, spring_damping_ratio, spring_target;
    uint32_t flags;
    float max_motor_force, max_motor_torque, break_force, break_torque;
    p2_position_t position_a; /* the target, or a pulley; else zero */
    union {
        p2_position_t position_b; /* the other pulley */
        p2_vec2_t arms[2];        /* of a character joint: to its anchors, in the world's axes */
    };
    p2_joint_load_t load;
    uint32_t bodies[2];
    float linear_hertz, linear_damping_ratio;

    float leverage; /* of a distance spring, or 0; see distance_kernel.c */
    p2_joint_type_t type;
    uint32_t next[2], previous[2];
    uint64_t user_data;
    uint32_t generation;
} p2_joint_t;

enum { P2_LIMIT_MULTIPLIER = 2, P2_MOTOR_MULTIPLIER, P2_JOINT_MULTIPLIERS }; /* after the two that are held */

/* What only some joints need, kept out of the lane solver's way. */
typedef struct {
    p2_vec2_t mean_force; /* of a breakable one, over P2_BREAK_TIME */
    float mean_torque;
    /* The direct solver's warm start: two held rows, the limits and the motor. */
    float multipliers[P2_JOINT_MULTIPLIERS];
} p2_joint_cache_t;

/* The weight, in a joint's running mean, of a load that lasts so many seconds. */
P2_INLINE float p2_load_share(float seconds) { return p2_min(seconds / (float)P2_BREAK_TIME, 1); }

typedef struct p2_joints {
    p2_slots_t slots;
    P2_ARRAY(p2_joint_t) all;
    P2_ARRAY(p2_joint_cache_t) caches;
    p2_bits_t active; /* every joint that the next step must solve, and maybe more */
} p2_joints_t;

P2_DECLARE_DEF(p2_joint_def);

bool p2_check_joint_type(p2_error_t *error, p2_joint_type_t type);
/* Checks all but the bodies' ids, of which it only asks whether a's is null. */
bool p2_check_joint_def(p2_error_t *error, const p2_joint_def_t *def, float metre);

P2_INLINE p2_joint_id p2_joint_id_of(const p2_joints_t *joints, uint32_t joint) {
    return (p2_joint_id){p2_id_bits(P2_KIND_JOINT, joint, joints->all.at[joint].generation)};
}

/* P2_NONE for an id that names nothing. */
P2_INLINE uint32_t p2_joint_index(const p2_joints_t *joints, p2_joint_id id) {
    uint32_t index = p2_id_index(id.bits);
    return p2_slots_has(&joints->slots, index) && p2_joint_id_of(joints, index).bits == id.bits ? index : P2_NONE;
}

#define P2_EACH_JOINT(edge, bodies, joints, body)                                                                      \
    for (uint32_t edge = (bodies)->details.at[body].first_joint; (edge) != P2_NONE;                                    \
         (edge) = (joints)->all.at[(edge) / 2].next[(edge) % 2])

P2_INLINE uint32_t p2_other_body(const p2_joints_t *joints, uint32_t edge) {
    return joints->all.at[edge / 2].bodies[1 - edge % 2];
}

bool p2_joints_reserve(p2_heap_t *heap, p2_joints_t *joints, uint32_t end);
/* Starts a joint between two bodies. p2_joint_configure must follow. */
void p2_joints_link(p2_joints_t *joints, p2_bodies_t *bodies, uint32_t index, uint32_t body_a, uint32_t body_b);
void p2_joints_unlink(p2_joints_t *joints, p2_bodies_t *bodies, uint32_t index);
/* These two leave the bodies' ids to the caller. */
void p2_joint_configure(p2_joint_t *joint, const p2_units_t *units, const p2_joint_def_t *def);
p2_joint_def_t p2_joint_to_def(const p2_joint_t *joint, const p2_units_t *units);
/* Fills the def so that the joint is at rest with its anchors at these points. The type has been checked. */
void p2_joint_fit_def(p2_joint_def_t *def, const p2_bodies_t *bodies, const p2_units_t *units, const uint32_t body[2],
                      p2_point_t point_a, p2_point_t point_b);

P2_INLINE bool p2_joint_is_breakable(const p2_joint_t *joint) { return joint->break_force + joint->break_torque > 0; }

P2_INLINE bool p2_joint_filters_collision(const p2_joint_t *joint) {
    return !(joint->flags & (P2_JOINT_COLLIDE | P2_JOINT_BROKEN));
}
/* Whether a joint keeps the two from colliding. */
bool p2_joints_filter_collision(const p2_joints_t *joints, const p2_bodies_t *bodies, uint32_t a, uint32_t b);

#endif
