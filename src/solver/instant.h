/* The direct solver for continuous collision: a few bodies at one instant of a step, with their joints and the contacts
 * that touch. It changes nothing but what it is given. */
#ifndef P2_SOLVER_INSTANT_H
#define P2_SOLVER_INSTANT_H

#include "solver/direct.h"

typedef struct {
    const p2_body_t *record;
    p2_wide_t start;  /* its centre of mass as the step began, from the origin */
    p2_triple_t pose; /* since then */
    p2_triple_t velocity, acceleration;
} p2_instant_body_t;

/* A constraint's bodies, by their places. One that is not dynamic has P2_NONE, and is `fixed`. */
typedef struct {
    uint32_t a, b;
    p2_instant_body_t fixed;
} p2_instant_sides_t;

typedef struct {
    p2_instant_sides_t sides;
    p2_contact_manifold_t manifold; /* its forces are the warm start, and then the result */
    p2_hull_t hulls[2];
    double first_separation; /* in this step */
    double impulse, closing; /* of its impacts: the sum along the normal, and the highest speed */
    p2_blow_t blow;
} p2_instant_contact_t;

typedef struct {
    p2_instant_sides_t sides;
    p2_joint_t *record;
    p2_joint_cache_t *cache;
    bool is_broken;
} p2_instant_joint_t;

typedef struct {
    const p2_solver_settings_t *settings;
    const p2_scene_t *scene;
    p2_point_t origin;
    double touching; /* the separation within which an impact happens */
    p2_instant_body_t *bodies;
    p2_instant_contact_t *contacts;
    p2_instant_joint_t *joints;
    uint32_t body_count, contact_count, joint_count;
    bool has_failed; /* its sub-step had no solution */
} p2_instant_t;

/* The rest take what this returns, and update the instant. Null if the bodies are too densely joined to factor, or if
 * `arena->failed`. */
p2_direct_t *p2_begin_instant(const p2_instant_t *instant, p2_arena_t *arena);
/* Velocities, once all that closes has bounced or stopped. */
void p2_solve_impacts(p2_direct_t *island, p2_instant_t *instant);
/* Velocities, after a sub-step of this length. They are also those to move by. */
void p2_solve_substep(p2_direct_t *island, p2_instant_t *instant, double h);
/* Poses, with what the contacts have sunk in this step taken back. At its end, older errors get their share too.
 * Returns the part of that move which was small enough to make. */
double p2_solve_poses(p2_direct_t *island, p2_instant_t *instant, bool is_last);

/* A sub-step closes a separation of up to `touching` without an impact, so a slower contact needs none. */
P2_INLINE double p2_slowest_impact(const p2_solver_settings_t *settings, double touching) {
    return touching * settings->substeps / (double)settings->usual_dt;
}

#endif
