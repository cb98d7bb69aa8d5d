/* Solver bodies, and their integration through the sub-steps.
 *
 * A step is a run of sub-steps, each with one pass over the constraints. The warm start needs no pass of its own: what
 * the last impulses did to a body is its velocity less its free velocity, and integration applies that again. */
#ifndef P2_BODY_INTEGRATE_H
#define P2_BODY_INTEGRATE_H

#include "body/motion.h"
#include "core/thread_pool.h"
#include "math/simd.h"

#define P2_EARTH_GRAVITY 9.8f /* metres a second squared: to compare a force with a mass, whatever the world's */

typedef struct p2_fields p2_fields_t;

/* In the world's units. */
typedef struct {
    p2_units_t units;
    p2_vec2_t gravity;
    float dt, usual_dt; /* usual_dt is never the shorter, and sets the lane solver's stiffness */
    float max_speed, sleep_speed, bounce_threshold;
    float allowed_penetration, correction_rate, max_correction;
    uint32_t substeps;
    bool verlet;
    const p2_fields_t *fields; /* null if no awake body is near one */
} p2_solver_settings_t;

/* In lanes, a rigid constraint is a soft one: a spring and a damper on its effective mass m, with the angular frequency
 * omega = 2 pi hertz and the damping ratio zeta. The damper is implicit and the spring symplectic, so over a sub-step h
 *     impulse = -m h (2 zeta omega J v + omega^2 C)
 * with C the position error and v the new velocity. That is what each pass solves, in the form
 *     J v + bias_rate C + softness impulse / m = 0
 *     softness = 1 / (2 zeta omega h),    bias_rate = omega / (2 zeta)
 * Under a heavy body one pass leaves little of the damper, and a chain of bare springs is stable while omega h < 1. */
#define P2_STIFFNESS 0.62f /* (omega h)^2, for the usual step: (2 pi 60 / 480)^2 at the defaults */
/* softness / h, per second: the rate at which a warm start forgets, and so the frequency that it damps best. That is
 * about a stack's sway. */
#define P2_RELAXATION 15.0f
#define P2_MAX_SOFTNESS 0.25f /* for long sub-steps, in which that rate would leave no warm start */

typedef struct {
    float hertz, damping_ratio;
} p2_spring_t;

/* 60 Hz and 20 at the defaults. A shorter step than usual leaves both, and so all sag, as they are. */
P2_INLINE p2_spring_t p2_rigid_spring(const p2_solver_settings_t *settings) {
    float h = settings->usual_dt / (float)settings->substeps, omega_h = sqrtf(P2_STIFFNESS);
    return (p2_spring_t){omega_h / ((float)P2_TURN * h),
                         1 / (2 * omega_h * p2_min(P2_RELAXATION * h, P2_MAX_SOFTNESS))};
}

/* One pass over the constraints. */
typedef struct {
    float h, per_h;   /* the sub-step */
    float time;       /* since the step began */
    float weight;     /* the share of a sub-step's forces in this pass: Verlet begins and ends with a half */
    float warm_start; /* scales the last pass's impulses: this pass's weight over its weight */
    float softness;
    float mass_scale; /* 1 / (1 + softness) */
    float bias_rate;
    bool moves;   /* positions advance after this pass */
    bool repeats; /* the constraints have had this pass once already */
    bool is_last;
} p2_pass_t;

/* A velocity, a displacement, an impulse or an inverse mass. */
typedef struct {
    p2_vec2_t linear;
    float angular;
} p2_spatial_t;

P2_INLINE p2_triple_t p2_spatial_widened(p2_spatial_t s) {
    return (p2_triple_t){(double)s.linear.x, (double)s.linear.y, (double)s.angular};
}

/* Each is four words, so that a gather takes one whole, and integration can treat an array of them as plain floats.
 * That overwrites the two counts, which last only while constraints are prepared. */
typedef struct {
    p2_spatial_t value;
    float padding;
} p2_padded_t;

typedef struct {
    p2_spatial_t value;
    float contact_shares; /* the sum of the body's shares of its loaded contacts' inverse masses */
} p2_solver_velocity_t;

typedef struct {
    p2_spatial_t value;
    float joint_count;
} p2_free_velocity_t;

typedef struct {
    p2_spatial_t value;
    float inverse_thickness; /* 0 unless the body is dynamic */
} p2_inverse_mass_t;

/* A body's contacts that position correction works on. */
typedef struct {
    float shares; /* the sum of its shares of their inverse masses */
    float max_depth;
    float padding, more_padding;
} p2_crowding_t;

/* Each awake body of a group is a solver body. So is each side of a constraint that is not dynamic, as a private copy,
 * so that no two lanes or threads ever write the same. */
typedef struct {
    p2_solver_velocity_t *velocity;
    p2_free_velocity_t *free_velocity; /* without this sub-step's constraint impulses */
    p2_padded_t *delta_pose;           /* since the step began */
    p2_padded_t *delta_velocity;       /* what forces add in a sub-step */
    p2_padded_t *damping;              /* the share of the velocity lost in a sub-step; null if there is none */
    p2_inverse_mass_t *inverse_mass;
    p2_crowding_t *crowding;
    uint32_t *body; /* the index in the store */
    uint8_t *notes; /* P2_NOTE_*; not for the copies */
} p2_solver_bodies_t;

typedef struct {
    const p2_solver_settings_t *settings;
    const p2_pass_t *pass;
    const p2_solver_bodies_t *solver_bodies;
    p2_body_t *bodies;
} p2_integration_t;

/* Each takes a p2_integration_t, and a range of solver bodies from a multiple of its lanes. */
typedef struct {
    p2_range_fn *load;      /* from the store, with the first pass's forces */
    p2_range_fn *integrate; /* positions by the last pass's velocities, then velocities by the coming pass's forces */
    p2_range_fn *store;     /* to the store, with notes */
} p2_body_kernels_t;

P2_DECLARE_KERNELS(p2_body_kernels_t, p2_body_kernels)

#endif
