/* Which bodies a copy or a load moves, for the list of moved bodies. */
#include "snapshot/snapshot.h"

static bool is_drawn_alike(const p2_world_t *old, const p2_world_t *new_world, uint32_t index) {
    if (!p2_slots_has(&old->bodies.slots, index) ||
        old->bodies.details.at[index].generation != new_world->bodies.details.at[index].generation)
        return false;
    const p2_body_t *body = &old->bodies.all.at[index];
    p2_transform_t before = p2_transform_of(&old->scene, index), after = p2_transform_of(&new_world->scene, index);
    return !p2_bits_has(&old->bodies.awake, index) && !p2_bits_has(&old->bodies.moved, index) &&
           !p2_bits_has(&old->bodies.placed, index) && before.position.x == after.position.x &&
           before.position.y == after.position.y &&
           p2_angle_whole(body->angle) == p2_angle_whole(new_world->bodies.all.at[index].angle);
}

static bool share_page(const p2_pages_t *a, const p2_pages_t *b, uint32_t page) {
    return page < a->stamps.count && a->stamps.at[page] && a->stamps.at[page] == b->stamps.at[page];
}

/* Awake bodies are listed anyway. */
bool p2_note_restored(p2_world_t *world, const p2_world_t *coming) {
    const p2_bodies_t *bodies = &coming->bodies;
    if (!p2_bits_reserve(&world->heap, &world->restored.bodies, bodies->slots.end)) return false;
    for (uint32_t first = 0; first < bodies->slots.end; first += P2_PAGE_ITEMS) {
        if (share_page(&world->bodies.pages, &bodies->pages, first / P2_PAGE_ITEMS)) continue;
        uint64_t still =
            (p2_bits_word(&bodies->slots.used, first / 64) & ~p2_bits_word(&bodies->awake, first / 64)) >> first % 64;
        for (still &= (1u << P2_PAGE_ITEMS) - 1; still; still &= still - 1) {
            uint32_t body = first + p2_lowest_bit(still);
            if (body != P2_GROUND && !is_drawn_alike(world, coming, body)) p2_bits_add(&world->restored.bodies, body);
        }
    }
    world->restored.is_recent = true;
    return true;
}
