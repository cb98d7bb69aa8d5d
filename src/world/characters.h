/* What a world keeps for each body that is a character. The controller itself is in character/. */
#ifndef P2_WORLD_CHARACTERS_H
#define P2_WORLD_CHARACTERS_H

#include "body/store.h"

#include <p2d/character.h>

P2_DECLARE_DEF(p2_character_def);

#define P2_NOTHING_MET                                                                                                 \
    ((p2_character_state_t){.ground_column = -1,                                                                       \
                            .ground_row = -1,                                                                          \
                            .wall_column = -1,                                                                         \
                            .wall_row = -1,                                                                            \
                            .ceiling_column = -1,                                                                      \
                            .ceiling_row = -1})

/* What a character with a mass keeps from step to step, whatever velocity the game sets. */
typedef struct {
    p2_vec2_t velocity;         /* the state's, as the last step left it */
    p2_vec2_t knock;            /* the sideways part of that which came from outside; only grip takes it away */
    p2_vec2_t delta_velocity;   /* the change of velocity from impulses since the last step */
    p2_vec2_t frame;            /* the velocity from its ground; a dynamic one's differs until they trade */
    float rise;                 /* its speed off ground that is not dynamic, while still within its skin */
    float debt;                 /* the sideways momentum that its feet have yet to take from dynamic ground */
    float load;                 /* on its feet in the last step, as a warm start */
    p2_vec2_t held;             /* the direction in which a joint has held it back, or zero */
    p2_vec2_t limited_velocity; /* while `is_force_limited`: the velocity that `push_force` alone would have given it */
    uint32_t is_force_limited;
    uint32_t is_pushing;
} p2_momentum_t;

typedef struct {
    p2_character_def_t def;
    p2_character_state_t state;
    p2_vec2_t desired_velocity; /* the velocity that the game asked for */
    p2_momentum_t momentum;
    uint32_t is_merged; /* with another character, in the last step */
    uint32_t body;
} p2_character_t;

typedef P2_ARRAY(p2_character_t) p2_characters_t;

/* Null if the body is no character. */
P2_INLINE p2_character_t *p2_character_of(const p2_characters_t *characters, const p2_bodies_t *bodies, uint32_t body) {
    uint32_t index = bodies->details.at[body].character;
    return index == P2_NONE ? NULL : &characters->at[index];
}

/* Gives the body's record, which is added if it has none; or null for lack of memory. */
p2_character_t *p2_characters_add(p2_heap_t *heap, p2_characters_t *characters, p2_bodies_t *bodies, uint32_t body);
/* Does nothing to a body that is no character. */
void p2_characters_remove(p2_characters_t *characters, p2_bodies_t *bodies, uint32_t body);

#endif
