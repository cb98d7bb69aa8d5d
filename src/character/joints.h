/* From a character's contacts to the step's joints, and to overrides of the manifolds that would interfere with
 * those. */
#ifndef P2_CHARACTER_JOINTS_H
#define P2_CHARACTER_JOINTS_H

#include "character/step.h"

/* Once every character has its solver velocity. False for lack of memory. */
bool p2_join_character(p2_world_t *world, p2_character_turn_t *turn, p2_arena_t *arena, p2_character_step_t *step);
void p2_remove_character_joints(p2_world_t *world, const p2_character_step_t *step);
/* Of a character with a mass. */
float p2_weight_of(const p2_world_t *world, const p2_character_turn_t *turn);
/* Whether the move has taken a character with no mass into space that the part is only expected to clear. */
bool p2_counts_on_clearing(const p2_character_contact_t *contact);

#endif
