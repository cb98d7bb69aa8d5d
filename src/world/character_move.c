#include "world/character.h"

void p2_character_move(const p2_world_t *world, const p2_character_t *character, float dt, p2_character_move_t *move) {
    (void)world;
    move->translation = p2_scale(character->wish, dt);
    move->state.velocity = character->wish;
}
