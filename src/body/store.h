/* Bodies. Index 0 is the ground that joints to the world hang from; users never see it. */
#ifndef P2_BODY_STORE_H
#define P2_BODY_STORE_H

#include "math/position.h"
#include "math/wide.h"
#include "shape/part.h"

#include <p2d/body.h>

enum { P2_GROUND = 0 };

#define P2_MAX_INERTIA 1e30

/* Bits of a body's `state`. The public flags have a word of their own, in its details. */
enum {
    /* These follow from the def, for code that reads only the hot record. */
    P2_IS_DYNAMIC = 1 << 0,
    P2_IS_KINEMATIC = 1 << 1,
    P2_IS_DISABLED = 1 << 2,
    P2_LOCKS_X = 1 << 4,
    P2_LOCKS_Y = 1 << 5,
    P2_LOCKS_ROTATION = 1 << 6,
    P2_NEVER_SLEEPS = 1 << 7,
    P2_REPORTS_SLEEP = 1 << 8,
    P2_STATE_FROM_DEF = 0xFFFF,

    P2_IS_AS_GIVEN = 1 << 16, /* no step has moved it from the exact position in its details */
    P2_HAS_TARGET = 1 << 17,
    P2_IS_DROPPING = 1 << 18, /* through one-way surfaces */
    P2_IS_CHARACTER = 1 << 19,
    P2_HOLD_SHIFT = 20, /* the steps for which its island stays with the direct solver */
    P2_HOLD_BITS = 31 << P2_HOLD_SHIFT,
    P2_WAS_TELEPORTED = 1 << 25,     /* ever; with P2_IS_AS_GIVEN, it tells a teleported body from a new one */
    P2_HAS_LENT_MASS = 1 << 26,      /* perhaps: either part of p2_lent_t */
    P2_WAS_CRUSHED = 1 << 27,        /* by a much heavier body, as the last step that moved it ended */
    P2_IS_IN_LARGE_ISLAND = 1 << 28, /* of over P2_MAX_STRUCK_BODIES bodies, when islands were last reviewed */

    P2_IS_MOBILE = P2_IS_DYNAMIC | P2_IS_KINEMATIC,
    P2_IS_CONTROLLED = P2_HAS_TARGET | P2_IS_DROPPING | P2_IS_CHARACTER
};

/* The hot record: what a step reads. Kernels read it through the views of body_lanes.h, which assert this order. */
typedef struct {
    p2_position_t position; /* of the centre of mass */
    p2_rot_t rotation;
    p2_vec2_t to_origin; /* from the centre of mass, in the world's axes */
    p2_vec2_t velocity;
    float angular_velocity;
    float max_extent;       /* the farthest that a surface is from the centre of mass */
    p2_vec2_t inverse_mass; /* along each axis, as either may be locked */
    float inverse_inertia;
    float thickness; /* of the thinnest shape; it scales tolerances */
    p2_vec2_t local_center;
    p2_angle_t angle;
    p2_vec2_t force;
    float torque, gravity_scale;
    float linear_damping, angular_damping, max_speed;
    uint32_t state;
    p2_vec2_t delta_position; /* over the last step */
    float delta_angle;
    float rest_time; /* for which it has been slower than the sleep speed */
} p2_body_t;

/* What has been seen of a slow island's speed. sleep/settling.c says how it is used. */
typedef struct {
    float moving_at; /* the island's rest time when it last was not still */
    float extreme;   /* the greatest speed since it began to rise; until then, minus the least */
} p2_settling_t;

/* What the lane solver's mass scaling adds, as multiples of the body's own: to both, and then to its inertia alone. */
typedef struct {
    float mass, inertia;
} p2_lent_t;

/* The cold record. */
typedef struct {
    uint64_t user_data;
    p2_point_t given_position;
    double time_to_target;
    p2_body_type_t type;
    uint32_t flags; /* P2_BODY_* */
    float mass, inertia;
    float given_mass, given_inertia;
    p2_vec2_t held_force; /* averaged over the frames that no step has used up yet */
    float held_torque;
    uint32_t generation;
    uint32_t first_shape, first_joint;
    uint32_t island, next_in_island; /* while it sleeps */
    uint32_t character;
    uint32_t island_key;    /* of the awake island that it was last the first body of */
    p2_settling_t settling; /* likewise */
    float character_mass;   /* if not 0, a step takes the body for dynamic, though its type is kinematic */
    uint32_t running_mass;  /* the block of the pool that holds its p2_running_mass_t, plus 1; or 0 */
    p2_lent_t lent;
} p2_body_details_t;

#define P2_MAX_LENT_MASS 1e6f /* a float keeps a digit of the weight, beside the load that would need more */

typedef struct {
    p2_slots_t slots;
    P2_ARRAY(p2_body_t) all;
    P2_ARRAY(p2_body_details_t) details;
    p2_pages_t pages;
    p2_bits_t awake;
    p2_bits_t was_awake;  /* as the last step ended, or created since */
    p2_bits_t dirty;      /* woken, moved or given a velocity since the last step */
    p2_bits_t controlled; /* all that are P2_IS_CONTROLLED, and maybe more */
    p2_bits_t moved;      /* by the last step or advance, or placed just before it */
    p2_bits_t placed;     /* created or teleported since */
} p2_bodies_t;

P2_DECLARE_DEF(p2_body_def);

P2_INLINE p2_body_id p2_body_id_of(const p2_bodies_t *bodies, uint32_t body) {
    return (p2_body_id){body == P2_GROUND ? 0 : p2_id_bits(P2_KIND_BODY, body, bodies->details.at[body].generation)};
}

/* P2_NONE for an id that names nothing. */
P2_INLINE uint32_t p2_body_index(const p2_bodies_t *bodies, p2_body_id id) {
    uint32_t index = p2_id_index(id.bits);
    return index != P2_GROUND && p2_slots_has(&bodies->slots, index) &&
                   p2_id_bits(P2_KIND_BODY, index, bodies->details.at[index].generation) == id.bits
               ? index
               : P2_NONE;
}

#define P2_EACH_SHAPE(index, bodies, shapes, body)                                                                     \
    for (uint32_t index = (bodies)->details.at[body].first_shape; (index) != P2_NONE;                                  \
         (index) = p2_next_shape(bodies, shapes, index))

P2_INLINE uint32_t p2_next_shape(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t shape) {
    const p2_shape_t *record = &shapes->all.at[shape];
    return record->next == bodies->details.at[record->body].first_shape ? P2_NONE : record->next;
}

/* Call before changing either record of a body that may be static. */
P2_INLINE p2_body_t *p2_bodies_edit(p2_bodies_t *bodies, uint32_t body) {
    p2_pages_edit(&bodies->pages, body);
    return &bodies->all.at[body];
}

/* The bits of P2_TRAITS_FROM_BODY that a shape's colliders have. */
P2_INLINE uint32_t p2_traits_from_body(const p2_bodies_t *bodies, const p2_shapes_t *shapes, uint32_t shape) {
    const p2_shape_t *record = &shapes->all.at[shape];
    uint32_t state = bodies->all.at[record->body].state;
    return p2_flag_if(state & P2_IS_DYNAMIC, P2_COLLIDER_DYNAMIC) |
           p2_flag_if(state & P2_IS_KINEMATIC, P2_COLLIDER_KINEMATIC) |
           p2_flag_if((state & P2_IS_DYNAMIC) && (state & P2_IS_CHARACTER), P2_COLLIDER_CHARACTER) |
           p2_flag_if((state & P2_IS_MOBILE) && record->next != shape, P2_COLLIDER_COMPOUND);
}

/* A hold of 1 keeps nothing, and only says that the direct solver had the body in the last step. An impact is over in
 * one or two steps more. */
enum { P2_SPENT_HOLD = 1, P2_BLOW_HOLD = P2_SPENT_HOLD + 2 };

P2_INLINE uint32_t p2_hold_of(const p2_body_t *body) { return (body->state & P2_HOLD_BITS) >> P2_HOLD_SHIFT; }
P2_INLINE void p2_set_hold(p2_body_t *body, uint32_t steps) {
    body->state = (body->state & ~(uint32_t)P2_HOLD_BITS) | steps << P2_HOLD_SHIFT;
}

P2_INLINE bool p2_can_move(const p2_body_t *body) {
    return (body->state & P2_IS_MOBILE) && !(body->state & P2_IS_DISABLED);
}
P2_INLINE bool p2_is_moving(const p2_body_t *body) {
    return !p2_is_zero(body->velocity) || body->angular_velocity != 0;
}

P2_INLINE p2_point_t p2_bodies_origin(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t index) {
    const p2_body_t *body = &bodies->all.at[index];
    return body->state & P2_IS_AS_GIVEN ? bodies->details.at[index].given_position
                                        : p2_point_add(p2_position_point(units, body->position), body->to_origin);
}

p2_transform_t p2_bodies_transform(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t index);

P2_INLINE p2_vec2_t p2_velocity_at(const p2_body_t *body, p2_vec2_t r) {
    return p2_mul_add(body->velocity, p2_perp(r), body->angular_velocity);
}

/* How fast a spin moves the body's outline: 0 for a disc about its centre. */
P2_INLINE float p2_rim_speed(const p2_body_t *body, float spin) {
    return fabsf(spin) * p2_max(body->max_extent - body->thickness / 2, 0);
}

/* The radius at which a spin counts against sleep. A body with no shapes, such as an axle, must count too. */
P2_INLINE float p2_sleep_radius(const p2_body_t *body, const p2_units_t *units) {
    return body->max_extent > 0 ? body->max_extent : units->metre;
}

bool p2_bodies_reserve(p2_heap_t *heap, p2_bodies_t *bodies, uint32_t end);
/* A static body at the origin, with the slot's generation. */
void p2_bodies_reset(p2_bodies_t *bodies, uint32_t index);
/* The bits of P2_STATE_FROM_DEF. */
uint32_t p2_state_for_def(const p2_body_details_t *details);
/* Takes the fields that the def's table keeps. */
void p2_bodies_store_def(p2_bodies_t *bodies, uint32_t index, const p2_body_def_t *def);
/* Takes all but the pose and velocity. p2_bodies_update_mass must follow. */
void p2_bodies_configure(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, const p2_body_def_t *def);
p2_body_def_t p2_bodies_get_def(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t index);
void p2_bodies_set_pose(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_point_t position, float angle);
/* Within a step: moves the centre of mass, turns the body about it, and adds both to its deltas. */
void p2_body_move(p2_body_t *body, const p2_units_t *units, p2_triple_t by);
/* Keeps to the body's locks and to both speed caps. */
void p2_body_store_velocity(p2_body_t *body, p2_point_t velocity, double angular_velocity, float world_cap);
/* Clears forces, any target, the last step's deltas and any island. Halting also clears the velocity. */
void p2_bodies_forget(p2_bodies_t *bodies, uint32_t index);
void p2_bodies_halt(p2_bodies_t *bodies, uint32_t index);
void p2_body_set_inverses(p2_body_t *body, float mass, float inertia);
/* Of a kinematic body, whose colliders' traits must then be brought up to date. */
void p2_bodies_set_character_mass(p2_bodies_t *bodies, uint32_t index, float mass);
/* The origin stays, and so does the velocity of every point. */
void p2_bodies_move_center(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_vec2_t center);
void p2_bodies_attach(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body, uint32_t shape);
void p2_bodies_detach(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t shape);
void p2_bodies_stamp_pages(p2_bodies_t *bodies);

#endif
