/* The characters' part in a step. Each works out its move before the solve, which then takes it there. What it stands
 * on and pushes is tied to it by joints that last for the step, so that a force is limited where it is solved for. */
#ifndef P2_CHARACTER_STEP_H
#define P2_CHARACTER_STEP_H

#include "character/move.h"

/* What the step must know of a character, beside its move. */
typedef struct {
    uint32_t character;
    p2_vec2_t force; /* these three are its body's, before the step */
    float gravity_scale;
    uint32_t hold;
    p2_vec2_t solver_velocity;
    p2_vec2_t leap;        /* the part of its move that the solver does not see */
    uint32_t ground_joint; /* that bears it, if it has a mass and stands */
} p2_character_turn_t;

typedef struct {
    float dt;
    p2_character_move_t *moves;          /* by place in the store */
    P2_ARRAY(p2_character_turn_t) turns; /* of the awake ones, each after any that it stands on */
    uint32_t first_joint, joint_count;   /* after the last that is in use */
    P2_ARRAY(uint32_t) pushed;           /* bodies that those joints act on */
    P2_ARRAY(p2_keyed_t) overrides;      /* for the narrow phase */
} p2_character_step_t;

P2_INLINE p2_indices_t p2_pushed_bodies(const p2_character_step_t *step) {
    return (p2_indices_t){step->pushed.at, step->pushed.count};
}

/* `step` starts as all zero. False for lack of memory. One of the two calls below must follow in any case. */
bool p2_start_characters(p2_world_t *world, float dt, p2_arena_t *arena, p2_character_step_t *step);
/* Puts back all but the velocities. */
void p2_undo_characters(p2_world_t *world, const p2_character_step_t *step);
/* Once all bodies have moved, and before their AABBs follow. */
void p2_finish_characters(p2_world_t *world, const p2_character_step_t *step);

#endif
