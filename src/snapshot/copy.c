/* Rollback: making one world continue as another would. */
#include "snapshot/snapshot.h"
#include "world/state.h"

static bool reserve_like(p2_world_t *to, const p2_world_t *from) {
    for (const p2_state_array_t *field = p2_state_arrays; field->offset; field++) {
        p2_array_t *ours = p2_state_at(to, field->offset);
        const p2_array_t *theirs = p2_state_in(from, field->offset);
        if (theirs->count > ours->capacity && !p2_array_grow(&to->heap, ours, field->item_size, theirs->count))
            return false;
    }
    return P2_EXTEND(&to->heap, &to->broad.places, from->broad.places.count) &&
           p2_tree_reserve(&to->heap, &to->broad.static_tree, from->broad.static_tree.state.count) &&
           p2_tree_reserve(&to->heap, &to->broad.resting_tree, from->broad.state.mobile_count);
}

static void copy_array(p2_world_t *to, const p2_world_t *from, const p2_state_array_t *array) {
    p2_array_t *ours = p2_state_at(to, array->offset);
    const p2_array_t *theirs = p2_state_in(from, array->offset);
    if (array->method == P2_COPY_NOTHING) return;
    if (array->method == P2_COPY_CHANGED_PAGES)
        p2_pages_copy(ours, p2_state_at(to, array->pages), theirs, p2_state_in(from, array->pages), array->item_size);
    else if (array->method == P2_COPY_STAMPS)
        p2_pages_copy_stamps(p2_state_at(to, array->pages), p2_state_in(from, array->pages));
    else if (array->method == P2_COPY_WHOLE ||
             to->broad.static_tree.state.history != from->broad.static_tree.state.history)
        p2_copy_bytes(ours->at, theirs->at, theirs->count * array->item_size);
    ours->count = theirs->count;
}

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

bool p2_world_assign(p2_world_t *to, const p2_world_t *from) {
    if (!reserve_like(to, from) || !p2_note_restored(to, from)) return false;
    for (const p2_state_array_t *array = p2_state_arrays; array->offset; array++) copy_array(to, from, array);
    for (const p2_state_field_t *field = p2_state_fields; field->offset; field++)
        memcpy(p2_state_at(to, field->offset), p2_state_in(from, field->offset), field->size);
    p2_def_copy(&p2_world_def_table, &to->def, &from->def);
    p2_world_derive(to);
    return true;
}
