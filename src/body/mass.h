/* A body's mass, inertia and size, from its shapes. */
#ifndef P2_BODY_MASS_H
#define P2_BODY_MASS_H

#include "body/store.h"

/* A body of many colliders keeps their sum, so that an edit to one shape need not visit the rest. Its extent and
 * thickness are then safe bounds. It is summed anew after half as many edits as it has colliders, which is two visits
 * for each edit, and sooner if rounding or those bounds would show. */
typedef struct {
    p2_mass_sum_t sum;
    double max_mass, max_inertia; /* since it was summed anew: its rounding is in proportion to these */
    float travel;                 /* of the centre of mass, which the extent has grown by */
    uint32_t edits_left;          /* 0 if the sum is out of date */
    uint32_t is_uniform;          /* no shape has any density, so the sum takes 1 for each */
    uint32_t refiltered_in;       /* the step for which all its colliders are marked as edited; only saves work */
} p2_running_mass_t;

/* Null if it has none. */
const p2_running_mass_t *p2_running_mass(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t body);
/* Gives the body one if it has none, and the pool must then have the room. */
p2_running_mass_t *p2_edit_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body);
/* Gives the body one if it has enough colliders. The pool must have the room. */
void p2_consider_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body);
void p2_free_running_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body);

/* Of the solid shapes, at their own densities or at 1. */
p2_mass_sum_t p2_bodies_sum_mass(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t body, bool uniform);
/* From the shapes and the def. The origin stays, and so does the velocity of every point. */
void p2_bodies_update_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t index);

/* The same, for an edit that has counted each shape out before it went or changed, and in after it came or changed. */
void p2_bodies_adjust_mass(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t index);
void p2_count_mass_in(p2_bodies_t *bodies, p2_shapes_t *shapes, const p2_units_t *units, uint32_t shape);
void p2_count_mass_out(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t shape);
/* No torque could slow the spin of a dynamic body with no shapes, so it would drive any joint with unlimited force. */
P2_INLINE bool p2_is_jointed_point(const p2_bodies_t *bodies, uint32_t index) {
    const p2_body_t *body = &bodies->all.at[index];
    return (body->state & P2_IS_DYNAMIC) && body->inverse_inertia == 0 &&
           bodies->details.at[index].first_joint != P2_NONE;
}

/* Stops the spin of those that have been edited. That waits for the step, since they may yet be given shapes. */
void p2_bodies_stop_points(p2_bodies_t *bodies);

#endif
