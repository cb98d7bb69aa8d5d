/* A joint as the direct solver sees it: what it holds at zero, and what its drives act on. */
#ifndef P2_JOINT_EQUATIONS_H
#define P2_JOINT_EQUATIONS_H

#include "body/coordinate.h"
#include "joint/store.h"

/* Where the joint is in a sub-step. */
typedef struct {
    const p2_joint_t *joint;
    p2_body_point_t a, b; /* the anchors */
    p2_wide_t rotation_a;
    double angle_a, angle_b;          /* with whole turns; b's is less the reference angle */
    p2_triple_t inverse_a, inverse_b; /* masses and inertias */
    p2_wide_t pulley_a, pulley_b;
    float quantum;
} p2_joint_frame_t;

/* A rod or rope, which under the tension T resists turning with the stiffness T `inverse_length` across it. */
typedef struct {
    p2_scalar_t across;
    double inverse_length;
} p2_strand_t;

/* Which parts a joint has must not depend on where it is. The counts, flags, spring's mass and motors' caps start as
 * zero. */
typedef struct {
    uint32_t held_count, strand_count;
    p2_scalar_t held[2];
    bool may_slacken;       /* `held` are kept at zero or above */
    p2_strand_t strands[2]; /* that carry the coordinate's force */

    bool has_coordinate, is_limited;
    p2_scalar_t coordinate;
    double lower, upper, rest;  /* the limits, which lock it if they are equal, and where a spring rests */
    double spring_inverse_mass; /* if not that of the coordinate */
    double max_motor;           /* of a motor on the coordinate, */
    double max_torque;          /* or on the angle */
    bool only_pushes;           /* that motor cannot pull */

    bool pulls; /* `held` are drawn to zero by the spring, or else only braked, with this force at most: */
    double max_pull;
} p2_equations_t;

/* For the kinds to build on. */
void p2_hold_point(const p2_joint_frame_t *frame, p2_equations_t *equations);
/* Holds anchor b on a's axis, and returns its offset along that. */
p2_scalar_t p2_hold_on_axis(const p2_joint_frame_t *frame, p2_equations_t *equations);
/* With the limit and the spring that the def has, and its motor if it has one and `motor_cap` is not zero. */
void p2_drive_coordinate(const p2_joint_t *joint, p2_scalar_t coordinate, float motor_cap, p2_equations_t *equations);
/* Where the def gives the coordinate no drive. */
void p2_lock_unless_driven(const p2_joint_t *joint, float value, p2_equations_t *equations);
/* The inverse effective mass of the coordinate while `held` hold: the Schur complement. */
double p2_coordinate_inverse_mass(const p2_joint_frame_t *frame, const p2_equations_t *equations);

#endif
