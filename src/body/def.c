/* A body's def, and how its fields and flags are kept. */
#include "body/store.h"

enum {
    KNOWN_FLAGS = P2_BODY_BULLET | P2_BODY_LOCK_ROTATION | P2_BODY_LOCK_X | P2_BODY_LOCK_Y | P2_BODY_NO_SLEEP |
                  P2_BODY_DISABLED | P2_BODY_SLEEP_EVENTS | P2_BODY_CUSTOM_CENTER
};

#define IN_BODY(member, since) P2_IN_RECORD(1, p2_body_t, member, since)
#define IN_DETAILS(member, since) P2_IN_RECORD(2, p2_body_details_t, member, since)

/* The pose, velocity and centre are state that a step or a shape changes, and are kept more exactly than a def says. */
#define ROWS(X)                                                                                                        \
    X(type, (P2_BODY_STATIC), IN_DETAILS(type, 1), P2_RANGE(0, P2_BODY_DYNAMIC))                                       \
    X(flags, (0), IN_DETAILS(flags, 1), P2_BITS(KNOWN_FLAGS))                                                          \
    X(user_data, (0), IN_DETAILS(user_data, 1), P2_ANY_VALUE)                                                          \
    X(position, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_COORDINATE))                                             \
    X(angle, (0), P2_BY_HAND, P2_WITHIN(P2_MAX_ANGLE))                                                                 \
    X(velocity, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_SPEED))                                                  \
    X(angular_velocity, (0), P2_BY_HAND, P2_WITHIN(P2_MAX_SPIN))                                                       \
    X(center, ({0, 0}), P2_BY_HAND, P2_METRES_WITHIN(P2_MAX_EXTENT))                                                   \
    X(mass, (0), IN_DETAILS(given_mass, 1), P2_RANGE(0, P2_MAX_MASS))                                                  \
    X(inertia, (0), IN_DETAILS(given_inertia, 1), P2_RANGE(0, P2_MAX_INERTIA))                                         \
    X(gravity_scale, (1), IN_BODY(gravity_scale, 1), P2_WITHIN(P2_MAX_COEFFICIENT))                                    \
    X(linear_damping, (0), IN_BODY(linear_damping, 1), P2_RANGE(0, P2_MAX_COEFFICIENT))                                \
    X(angular_damping, (0), IN_BODY(angular_damping, 1), P2_RANGE(0, P2_MAX_COEFFICIENT))                              \
    X(max_speed, (0), IN_BODY(max_speed, 1), P2_METRES(0, P2_MAX_SPEED))                                               \
    X(filler, (0), P2_NOT_SAVED, P2_RANGE(0, 0))

P2_DEFINE_DEF(p2_body_def, ROWS);

uint32_t p2_state_for_def(const p2_body_details_t *details) {
    bool is_dynamic_character = details->character_mass > 0;
    uint32_t type = is_dynamic_character ? P2_BODY_DYNAMIC : details->type,
             flags = details->flags | p2_flag_if(is_dynamic_character, P2_BODY_LOCK_ROTATION);
    return p2_flag_if(type == P2_BODY_DYNAMIC, P2_IS_DYNAMIC) | p2_flag_if(type == P2_BODY_KINEMATIC, P2_IS_KINEMATIC) |
           p2_flag_if(flags & P2_BODY_DISABLED, P2_IS_DISABLED) | p2_flag_if(flags & P2_BODY_LOCK_X, P2_LOCKS_X) |
           p2_flag_if(flags & P2_BODY_LOCK_Y, P2_LOCKS_Y) |
           p2_flag_if(flags & P2_BODY_LOCK_ROTATION, P2_LOCKS_ROTATION) |
           p2_flag_if(flags & P2_BODY_NO_SLEEP, P2_NEVER_SLEEPS) |
           p2_flag_if(flags & P2_BODY_SLEEP_EVENTS, P2_REPORTS_SLEEP);
}

void p2_bodies_store_def(p2_bodies_t *bodies, uint32_t index, const p2_body_def_t *def) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    p2_def_store(&p2_body_def_table, def, body, &bodies->details.at[index]);
    body->state = (body->state & ~(uint32_t)P2_STATE_FROM_DEF) | p2_state_for_def(&bodies->details.at[index]);
}

void p2_bodies_set_character_mass(p2_bodies_t *bodies, uint32_t index, float mass) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    p2_body_details_t *details = &bodies->details.at[index];
    details->mass = details->character_mass = mass > 0 ? p2_max(mass, (float)P2_MIN_MASS) : 0;
    body->state = (body->state & ~(uint32_t)P2_STATE_FROM_DEF) | p2_state_for_def(details);
    p2_body_set_inverses(body, details->mass, 0);
}

p2_body_def_t p2_bodies_get_def(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t index) {
    const p2_body_t *body = &bodies->all.at[index];
    p2_body_def_t def = p2_body_def_defaults;
    p2_def_fetch(&p2_body_def_table, &def, body, &bodies->details.at[index]);
    def.position = p2_bodies_transform(bodies, units, index).position;
    def.angle = (float)p2_angle_whole(body->angle);
    def.velocity = body->velocity;
    def.angular_velocity = body->angular_velocity;
    if (def.flags & P2_BODY_CUSTOM_CENTER) def.center = body->local_center;
    return def;
}
