/* When two hulls that move and turn first meet. */
#ifndef P2_NARROWPHASE_TIME_OF_IMPACT_H
#define P2_NARROWPHASE_TIME_OF_IMPACT_H

#include "math/wide.h"
#include "shape/hull.h"

/* A stretch of a body's path, measured from where the step found it: pose + velocity t + acceleration t^2 / 2, t
 * seconds after `start`. */
typedef struct {
    double start;
    p2_triple_t pose, velocity, acceleration;
} p2_leg_t;

P2_INLINE p2_triple_t p2_leg_pose(const p2_leg_t *leg, double time) {
    double t = time - leg->start;
    return p2_triple_mul_add(p2_triple_mul_add(leg->pose, leg->velocity, t), leg->acceleration, t * t / 2);
}

P2_INLINE p2_triple_t p2_leg_velocity(const p2_leg_t *leg, double time) {
    return p2_triple_mul_add(leg->velocity, leg->acceleration, time - leg->start);
}

/* A hull on a leg. It is measured from the point that it turns about, which the step found at `center`. */
typedef struct {
    p2_hull_t hull;
    p2_wide_t center;
    p2_leg_t leg;
} p2_sweep_t;

/* Where the hull's own frame is at a time. */
p2_frame_t p2_sweep_frame(const p2_sweep_t *sweep, double time);

typedef struct {
    double from, to;
    float slop;    /* how much deeper two that touch must go to count */
    bool on_touch; /* two that are apart count as they touch, and need not go in by the slop */
    float depth;   /* that they may reach, whatever they start with */
    /* If not null, says whether they do collide at a time. Where not, the search moves on by `stride` of travel. */
    bool (*collide)(void *context, double time);
    void *context;
    float stride;
} p2_toi_query_t;

typedef struct {
    double time; /* up to which there is no impact */
    bool is_impact;
} p2_toi_t;

/* With no impact, the time is the query's end, or sooner if the search gave up. */
p2_toi_t p2_time_of_impact(const p2_sweep_t *a, const p2_sweep_t *b, const p2_toi_query_t *query);

#endif
