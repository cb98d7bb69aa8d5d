/* What the solver's contact and joint kernels work on. */
#ifndef P2_SOLVER_CONTEXT_H
#define P2_SOLVER_CONTEXT_H

#include "contact/blow.h"
#include "joint/kind.h"
#include "solver/batching.h"

/* Past these two, the bias on a body is weakened. The first is the sum of its shares of its contacts' inverse masses:
 * one among six of its own mass has 3. The second counts its joints: a knot of a square net has 4. */
#define P2_STABLE_SHARES 3.5f
#define P2_STABLE_JOINTS 4.0f

#define P2_SLOWEST_BOUNCE 1e-3f /* metres a second: under this it is noise, whatever the threshold */
#define P2_ALLOWED_SHARE 0.01f  /* of the thinner body's thickness: caps the allowed penetration */
#define P2_TOUCHING 1e-4f       /* metres: when positions will not advance, a wider separation is no constraint */

/* A point bounces if it is within these multiples of its travel in the sub-step, or of the separation that counts as
 * touching. Both are over 1 so that rounding cannot let the contact stop a point that should have bounced. */
#define P2_BOUNCE_TRAVEL 1.001
#define P2_BOUNCE_TOUCHING 1.5

/* At an anchor, a body is lighter across its arm r than along it, by r^2 m / I; along a locked axis its inverse mass is
 * zero. A lane joint's stiffness follows its mass, so it changes by that ratio as the body turns, which pumps energy.
 * On a uniform body's own outline the ratio is at most 3. Past this one, the joint treats the body as lighter, and as
 * more isotropic the further past it is. */
#define P2_MAX_ANISOTROPY 4.0f

/* Metres that a contact may sag on one body's account: the overlap that is allowed anyway. At the defaults that is
 * under 29 times the body's weight. */
#define P2_MAX_SAG 0.002f
/* The ratio of masses from which mass scaling begins. Evening out a ratio r divides the sag by (1 + r) / 2, so here
 * by 2. */
#define P2_UNLIKE_MASSES 3.0f

typedef struct {
    const p2_solver_settings_t *settings;
    p2_pass_t pass;
    p2_solver_bodies_t solver_bodies;
    const p2_batches_t *batches;
    uint32_t first; /* the batch that a range counts from */
    const p2_body_t *bodies;
    p2_contact_manifold_t *manifolds;
    p2_contact_load_t *loads;
    p2_blow_t *blows; /* by manifold; null unless any shape in a pair is breakable */
    p2_joint_t *joints;
    p2_joint_cache_t *joint_caches;
    const p2_joint_kind_t *const *joint_kinds; /* by type */
    bool *broken_joints;                       /* by joint */
} p2_solver_context_t;

/* A very short step's forces are mostly noise, so they count toward the next warm start only for as long as they acted.
 */
P2_INLINE float p2_share_of_forces(const p2_solver_settings_t *settings) {
    return p2_min(settings->dt / settings->usual_dt * (float)settings->substeps, 1);
}

/* The mass that sags by P2_MAX_SAG under a unit force. */
P2_INLINE float p2_mass_per_force(const p2_solver_settings_t *settings) {
    float h = settings->usual_dt / (float)settings->substeps;
    return h * h / (P2_STIFFNESS * P2_MAX_SAG * settings->units.metre);
}

P2_INLINE p2_batch_t *p2_context_batches(const p2_solver_context_t *context) {
    return context->batches->all + context->first;
}

#define P2_EACH_BATCH(batch, context, begin, end)                                                                      \
    for (p2_batch_t * (batch) = p2_context_batches(context) + (begin); (batch) < p2_context_batches(context) + (end);  \
         (batch)++)

/* What some lane of a batch needs, so that the other batches can skip it. */
enum {
    P2_NEEDS_POSITION_CORRECTION = 1 << 0,
    P2_NEEDS_SOFTENING = 1 << 1,
    P2_NEEDS_ROLLING = 1 << 2,
    P2_NEEDS_SECOND_POINT = 1 << 3,
    P2_NEEDS_BREAK_CHECK = 1 << 4,
    P2_NEEDS_TRUE_MASSES = 1 << 5,
    P2_NEEDS_MASS_SCALING = 1 << 6,
    P2_NEEDS_RESTITUTION = 1 << 7,
    P2_NEEDS_UNLOADING = 1 << 8
};

/* Each range function takes a p2_solver_context_t, and a range of batches. */
typedef struct {
    p2_batching_t batching;
    p2_range_fn *prepare;           /* which also warm starts from the last step's forces */
    p2_range_fn *soften;            /* after preparing, weakens the bias on bodies with many contacts */
    p2_range_fn *bounce;            /* restitution, before each pass */
    p2_range_fn *solve;             /* one pass */
    p2_range_fn *measure_overlaps;  /* after the sub-steps, measures each one, and each body's crowding */
    p2_range_fn *correct_positions; /* and then removes overlap without adding speed */
    p2_range_fn *store;
} p2_contact_kernels_t;

typedef struct {
    const p2_batching_t *batching;
    p2_range_fn *prepare, *solve, *store;
} p2_joint_kernels_t;

P2_DECLARE_KERNELS(p2_contact_kernels_t, p2_contact_kernels)
P2_DECLARE_KERNELS(p2_joint_kernels_t, p2_joint_kernels)

#endif
