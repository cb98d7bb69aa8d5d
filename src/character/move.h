/* Working out where a character goes in a step, and what it then touches. */
#ifndef P2_CHARACTER_MOVE_H
#define P2_CHARACTER_MOVE_H

#include "world/world.h"

/* The sine of the angle at which a motion counts as into a dynamic body. A crate that leans on a character is never
 * quite square. */
#define P2_LEANING 0.1f
#define P2_CEILING_COSINE (-0.7f) /* between up and the normal of a ceiling at 45 degrees */

typedef enum {
    P2_CONTACT_GROUND,  /* what it stands on */
    P2_CONTACT_SUPPORT, /* another dynamic part under its feet */
    P2_CONTACT_WALL,    /* that nothing moves */
    P2_CONTACT_PUSHED,  /* a dynamic part that it moves into */
    P2_CONTACT_BESIDE,  /* a part that is only near */
    P2_CONTACT_PASSED   /* a part that it passes through */
} p2_character_contact_kind_t;

/* A part that is within two skins of where the move ends, before or after its own step. One that may bear weight may be
 * further. */
typedef struct {
    p2_character_contact_kind_t kind;
    p2_part_t part;
    uint32_t body;
    bool is_dynamic;
    bool strikes;     /* it comes at the character faster than the bounce threshold */
    p2_vec2_t normal; /* toward the character */
    p2_vec2_t point;  /* where a force acts: a point of that body, from the character's origin, as the step begins */
    p2_vec2_t shift;  /* how far the move expects that point to go */
    float distance;
    float start_speed; /* of that point, away from the character */
} p2_character_contact_t;

/* The nearest are kept. With fewer, a character in a pile misses some that it leans on; each costs memory in every
 * move. */
enum { P2_MAX_CHARACTER_CONTACTS = 12 };

typedef struct {
    /* These three are read before the character has moved. */
    bool has_moved, has_rider;
    float headroom; /* how far it can be lifted, with those that stand on it; P2_HUGE unless it stands on a character */

    p2_vec2_t translation;
    p2_vec2_t escaped; /* the part of that which took it out of the level, and is no velocity */
    p2_vec2_t walked;  /* the part that it made on foot */
    p2_character_state_t state;
    p2_momentum_t momentum;
    p2_vec2_t up, side;
    float skin;
    uint32_t collider;
    uint32_t footing;     /* the collider that its walk began on, at the start of the step or on landing; or P2_NONE */
    p2_vec2_t wish;       /* the velocity in the world that the game's own would give, were nothing in the way */
    p2_vec2_t incoming;   /* likewise, with any knock */
    p2_vec2_t carried_at; /* the part of those that is its ground's */
    p2_vec2_t heading;    /* on the ground, the velocity that a unit of speed to the side gives; else zero */
    float lost_rise;      /* a speed, 0 or less: the climb that goes with any run that it gives up at what it pushes */
    uint32_t contact_count;
    p2_character_contact_t contacts[P2_MAX_CHARACTER_CONTACTS];
} p2_character_move_t;

P2_INLINE bool p2_may_bear(const p2_character_contact_t *contact) {
    return contact->kind == P2_CONTACT_GROUND || contact->kind == P2_CONTACT_SUPPORT;
}

/* Of one body, or of any if that is P2_NONE. Null if there is none. */
P2_INLINE const p2_character_contact_t *p2_first_pushed(const p2_character_move_t *move, uint32_t body) {
    for (const p2_character_contact_t *contact = move->contacts; contact < move->contacts + move->contact_count;
         contact++)
        if (contact->kind == P2_CONTACT_PUSHED && (body == P2_NONE || contact->body == body)) return contact;
    return NULL;
}

/* How much nearer it may come to the part. */
P2_INLINE float p2_slack_of(const p2_character_move_t *move, const p2_character_contact_t *contact) {
    return contact->kind == P2_CONTACT_GROUND ? 0 : p2_max(contact->distance - move->skin, 0);
}

/* These take every character's move, by its place in the store. They are called before the step moves anything, when
 * other kinematic bodies have their velocities for it. */
float p2_find_headroom(const p2_world_t *world, const p2_character_move_t *moves, uint32_t character, float dt);
void p2_character_move(const p2_world_t *world, p2_character_move_t *moves, uint32_t index, float dt);
/* After the solve: how far from where it now is the character ends, if it slides by `motion` from `from`. */
p2_vec2_t p2_character_slide(const p2_world_t *world, const p2_character_move_t *moves, uint32_t character,
                             p2_vec2_t from, p2_vec2_t motion);

#endif
