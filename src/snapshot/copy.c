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

bool p2_world_assign(p2_world_t *to, const p2_world_t *from) {
    if (!reserve_like(to, from) || !p2_note_restored(to, from)) return false;
    for (const p2_state_array_t *array = p2_state_arrays; array->offset; array++) copy_array(to, from, array);
    for (const p2_state_field_t *field = p2_state_fields; field->offset; field++)
        memcpy(p2_state_at(to, field->offset), p2_state_in(from, field->offset), field->size);
    p2_def_copy(&p2_world_def_table, &to->def, &from->def);
    p2_world_derive(to);
    return true;
}
