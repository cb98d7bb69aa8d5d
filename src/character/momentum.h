/* A character with a mass. The solver takes it for a dynamic body that cannot turn, and starts it at the velocity of
 * its move, plus what of its momentum the move left out. What the solve changes is a knock.
 *
 * A change of velocity that the game asks for is free, so that control is as direct as without a mass. */
#ifndef P2_CHARACTER_MOMENTUM_H
#define P2_CHARACTER_MOMENTUM_H

#include "character/move.h"

/* The value, as far as it lies between 0 and the limit. */
P2_INLINE float p2_up_to(float value, float limit) { return p2_clamp(value, p2_min(limit, 0), p2_max(limit, 0)); }

/* Whether the character shares momentum with the body while it stands on it. Another character just carries it. */
P2_INLINE bool p2_trades_with(const p2_world_t *world, uint32_t character_body, uint32_t ground) {
    const p2_body_t *bodies = world->bodies.all.at;
    return (bodies[character_body].state & P2_IS_DYNAMIC) &&
           (bodies[ground].state & (P2_IS_DYNAMIC | P2_IS_CHARACTER)) == P2_IS_DYNAMIC;
}

/* Null in the air. */
P2_INLINE const p2_character_contact_t *p2_ground_contact(const p2_character_move_t *move) {
    return move->contact_count && move->contacts[0].kind == P2_CONTACT_GROUND ? &move->contacts[0] : NULL;
}

P2_INLINE float p2_push_force(const p2_world_t *world, const p2_character_t *character) {
    return p2_min(p2_metres(&world->scene, character->def.push_force), P2_HUGE);
}

/* Before the move: the game's velocity, with what is left of any knock. It also starts the move's `momentum`. */
p2_vec2_t p2_start_velocity(const p2_world_t *world, const p2_character_t *character, float dt,
                            p2_character_move_t *move);
/* After the move: returns what the solver's velocity has beyond the move's, and adds its own part of that to the state.
 */
p2_vec2_t p2_restore_momentum(const p2_world_t *world, const p2_character_t *character, float dt,
                              p2_character_move_t *move);

/* As it leaves the ground, which it has traded with or not. */
void p2_take_off(bool has_traded, p2_character_move_t *move);

/* What the solve did to a character. */
typedef struct {
    float dt;
    p2_vec2_t change;          /* of its velocity */
    p2_vec2_t ground_velocity; /* at its feet, as the step ends */
    float lift;                /* how far it is off all that might bear it, beyond its skin */
} p2_solved_t;

/* Completes the move's state and momentum, and returns the body's velocity. */
p2_vec2_t p2_take_knock(const p2_world_t *world, const p2_character_t *character, p2_solved_t solved,
                        p2_character_move_t *move);

#endif
