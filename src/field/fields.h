/* The fields that act on each awake body in one step. They are copied out of the world, since the solver reads them
 * while other threads move the bodies that carry them. Positions are measured from the visitor's centre of mass, as
 * the step begins. */
#ifndef P2_FIELD_FIELDS_H
#define P2_FIELD_FIELDS_H

#include "body/graph.h"
#include "body/integrate.h"
#include "body/scene.h"
#include "contact/store.h"
#include "field/submerged.h"
#include "shape/field.h"

/* A hull whose points lie in the arena. */
typedef struct {
    const p2_vec2_t *points;
    uint32_t count;
    float radius;
} p2_packed_hull_t;

/* A collider that is near the edge of one convex part of a sensor. */
typedef struct p2_straddler {
    struct p2_straddler *next;
    p2_packed_hull_t hull, zone;
} p2_straddler_t;

/* One body in one field. */
typedef struct p2_visit {
    struct p2_visit *next; /* of the same body */
    struct p2_visit *next_of_carrier;
    struct p2_visitor *visitor; /* this and `body` are set only for a reaction */
    const p2_field_def_t *def;
    p2_straddler_t *straddlers;
    p2_area_t whole, inside; /* all that the filter lets in, and the colliders that stay wholly inside */
    p2_frame_t frame;        /* of the sensor's body */
    p2_vec2_t velocity;      /* of that body's origin */
    float spin;
    p2_vec2_t gravity; /* for a reaction: this field's, in the middle of the step, */
    p2_vec2_t missed;  /* the velocity that it gave in the sub-steps beyond what that would, */
    float counted;     /* and the share of it that counts, which is under 1 if the visitor pulls the carrier too */
    uint32_t sensor, body;
    uint32_t carrier; /* the sensor's body if it feels a reaction, or P2_NONE */
    bool is_deep;     /* the body stays wholly inside, and its areas were not measured */
    bool is_moving;
} p2_visit_t;

/* At the visitor's centre. */
P2_INLINE p2_vec2_t p2_sensor_velocity(const p2_visit_t *visit) {
    return p2_mul_add(visit->velocity, p2_perp(visit->frame.offset), -visit->spin);
}

typedef struct p2_visitor {
    p2_visit_t *visits;
    p2_visit_t *hosted; /* the visits to those of its own fields that react */
    /* Steady fields need no visit: they have only gravity, hold the whole body, and are nearly the same all along the
     * step's path. */
    p2_vec2_t steady_gravity;
    float steady_replaced;  /* how many of them replace the world's */
    uint32_t steady_sensor; /* the shape of the last of them */
    float clearance;        /* from the body's centre to that one's edge, less the body's reach; 0 if there is none */
    p2_spatial_t acceleration; /* what all fields add to the world's gravity, in the middle of the step */
    p2_vec2_t gravity;         /* there, with the world's, before `gravity_scale` */
    p2_spatial_t reaction;     /* the part of that acceleration that comes from the fields that it carries */
    p2_spatial_t applied;      /* the acceleration that the solver has for the present pass */
    p2_lent_t lent;            /* by the solver, in this step */
    float drag;                /* the sum of the fields' rates, per second */
    bool varies;               /* too much for one acceleration to serve the whole step */
    bool in_moving_field;      /* one of the fields moves */
    bool stays_in_sensor;      /* for events, which find that out after the solve */
} p2_visitor_t;

P2_INLINE bool p2_is_in_field(const p2_visitor_t *visitor) {
    return visitor->visits || visitor->clearance > 0 || visitor->hosted;
}

struct p2_fields {
    p2_visitor_t *visitors; /* by awake index */
    p2_awake_bodies_t awake;
    bool any_varies, any_moves, any_reacts;
};

/* Null unless the body is awake and in a field. */
P2_INLINE p2_visitor_t *p2_visitor_of(const p2_solver_settings_t *settings, uint32_t body) {
    if (!settings->fields) return NULL;
    uint32_t index = p2_awake_index(settings->fields->awake.map, body);
    return p2_is_dynamic_index(index) && p2_is_in_field(&settings->fields->visitors[index])
               ? &settings->fields->visitors[index]
               : NULL;
}

P2_INLINE p2_vec2_t p2_gravity_at(const p2_solver_settings_t *settings, uint32_t body) {
    const p2_visitor_t *visitor = p2_visitor_of(settings, body);
    return visitor ? visitor->gravity : settings->gravity;
}

P2_INLINE float p2_float_within(double value, double limit) { return (float)p2_clamp_d(value, -limit, limit); }

P2_INLINE p2_vec2_t p2_as_gravity(p2_wide_t gravity) {
    return p2_vec2(p2_float_within(gravity.x, P2_MAX_DIRECTION), p2_float_within(gravity.y, P2_MAX_DIRECTION));
}

/* Neither the speed cap nor the range of a float may be passed in a sub-step, and a locked axis takes nothing. */
P2_INLINE float p2_bounded(double acceleration, float inverse_mass, double limit) {
    return inverse_mass > 0 ? p2_float_within(acceleration, limit) : 0;
}

P2_INLINE p2_spatial_t p2_spatial_mul_add(p2_spatial_t a, p2_spatial_t b, float factor) {
    return (p2_spatial_t){p2_mul_add(a.linear, b.linear, factor), a.angular + b.angular * factor};
}

/* gather.c. Sets `settings->fields`, unless no pair has one. False for lack of memory. */
bool p2_gather_fields(const p2_scene_t *scene, p2_pairs_t pairs, const p2_awake_bodies_t *awake, p2_arena_t *arena,
                      p2_solver_settings_t *settings);
/* The body that a sensor's pair wakes, or P2_NONE: a visitor that a moving field reaches within the step, or a carrier
 * that would feel a moving visitor. */
uint32_t p2_sleeper_of_field(const p2_scene_t *scene, const p2_pair_t *pair, const p2_bits_t *awake, float sleep_speed,
                             float dt);
/* After the solve: nothing falls asleep in a moving field. */
void p2_keep_awake_in_moving_fields(const p2_fields_t *fields, p2_bodies_t *bodies);

/* forces.c. Fills in what follows from a visitor's visits. */
void p2_predict_fields(const p2_solver_settings_t *settings, const p2_body_t *body, p2_visitor_t *visitor);
/* What one field does to a body that has been predicted: forces, and torques about its centre. */
typedef struct {
    p2_wide_t gravity; /* an acceleration, before `gravity_scale` */
    p2_triple_t buoyancy, drag;
    double drag_rate;
    double share, time; /* of the body that is inside, and when in the step */
} p2_field_force_t;

p2_field_force_t p2_field_force(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t body,
                                const p2_visitor_t *visitor, const p2_visit_t *visit);
/* Adds a field's gravity to the visitor's steady one, unless it varies too much. */
bool p2_add_steady_gravity(const p2_solver_settings_t *settings, const p2_body_t *body, const p2_visit_t *field,
                           p2_visitor_t *visitor);
/* Each takes a p2_integration_t, and a range of solver bodies, and sets what forces add in the coming pass. The first
 * follows the kernel that loads, and the second goes before the one that integrates. */
p2_range_fn p2_load_fields, p2_update_fields;

/* reaction.c. Once every visitor has been predicted, the first lists each one's visits with their awake carriers. Then
 * the second gives a carrier the opposite of what its fields do. `shares` is scratch by body, and is left zero. */
void p2_list_with_carriers(const p2_fields_t *fields, uint32_t body, p2_visitor_t *visitor);
void p2_add_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, uint32_t carrier,
                      p2_visitor_t *visitor, float *shares);
/* After the solve: gives the carriers the opposite of what the middle of the step missed. */
void p2_complete_reactions(const p2_scene_t *scene, const p2_solver_settings_t *settings, p2_bodies_t *bodies);

#endif
