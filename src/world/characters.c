#include "world/characters.h"

/* `max_slope` is 50 degrees by default, and stays just under a right angle. */
#define ROWS(X)                                                                                                        \
    X(max_slope, (0.87266463f), P2_IN_DEF(1), P2_RANGE(0, 1.5707))                                                     \
    X(up, ({0, 1}), P2_IN_DEF(1), P2_WITHIN(P2_MAX_DIRECTION))                                                         \
    X(step_height, (0.3f), P2_IN_DEF(1), P2_RANGE(0, P2_MAX_EXTENT))                                                   \
    X(snap_distance, (0.3f), P2_IN_DEF(1), P2_RANGE(0, P2_MAX_EXTENT))                                                 \
    X(skin, (0.01f), P2_IN_DEF(1), P2_RANGE(1e-3, 1))                                                                  \
    X(push_force, (100), P2_IN_DEF(1), P2_RANGE(0, 1e30))                                                              \
    X(mass, (0), P2_IN_DEF(2), P2_RANGE(0, P2_MAX_MASS))

P2_DEFINE_DEF(p2_character_def, ROWS);

p2_character_t *p2_characters_add(p2_heap_t *heap, p2_characters_t *characters, p2_bodies_t *bodies, uint32_t body) {
    if (bodies->details.at[body].character == P2_NONE) {
        if (!P2_RESERVE(heap, characters, characters->count + 1)) return NULL;
        bodies->details.at[body].character = characters->count;
        characters->at[characters->count++] = (p2_character_t){p2_character_def_defaults, P2_NOTHING_MET, .body = body};
        bodies->all.at[body].state |= P2_IS_CHARACTER;
        p2_bits_add(&bodies->controlled, body);
    }
    return p2_character_of(characters, bodies, body);
}

void p2_characters_remove(p2_characters_t *characters, p2_bodies_t *bodies, uint32_t body) {
    uint32_t index = bodies->details.at[body].character;
    if (index == P2_NONE) return;
    characters->at[index] = characters->at[--characters->count];
    bodies->details.at[characters->at[index].body].character = index;
    p2_bodies_edit(bodies, body)->state &= ~(uint32_t)P2_IS_CHARACTER;
    bodies->details.at[body].character = P2_NONE, bodies->details.at[body].character_mass = 0;
}
