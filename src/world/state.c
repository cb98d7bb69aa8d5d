#include "world/state.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ENTRY(field, copy, pages)                                                                                      \
    { offsetof(p2_world_t, field), sizeof *((p2_world_t *)0)->field.at, copy, pages }
#define ARRAY(field) ENTRY(field, P2_COPY_WHOLE, 0)
#define PAGED(field, pages) ENTRY(field, P2_COPY_CHANGED_PAGES, offsetof(p2_world_t, pages))
#define PAGES(field) ENTRY(field.stamps, P2_COPY_STAMPS, offsetof(p2_world_t, field)), ARRAY(field.edited)
#define FIELD(field)                                                                                                   \
    { offsetof(p2_world_t, field), sizeof((p2_world_t *)0)->field }
#define SLOTS(field) FIELD(field.count), FIELD(field.end), FIELD(field.first_open)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Pages come after the arrays that they describe, which are compared by the old stamps. Workspaces have no count. */
const p2_state_array_t p2_state_arrays[] = {PAGED(shapes.all, shapes.pages),
                                            PAGED(shapes.colliders, shapes.collider_pages),
                                            PAGED(shapes.pool.units, shapes.pool.pages),
                                            PAGED(broad.proxies, broad.pages),
                                            PAGED(bodies.all, bodies.pages),
                                            PAGED(bodies.details, bodies.pages),
                                            PAGES(shapes.pages),
                                            PAGES(shapes.collider_pages),
                                            PAGES(shapes.pool.pages),
                                            PAGES(broad.pages),
                                            PAGES(bodies.pages),
                                            ARRAY(shapes.slots.used),
                                            ARRAY(shapes.slots.retired),
                                            ARRAY(shapes.collider_slots.used),
                                            ENTRY(broad.places, P2_COPY_NOTHING, 0),
                                            ARRAY(broad.statics),
                                            ARRAY(broad.resting),
                                            ARRAY(broad.moving),
                                            ENTRY(broad.static_tree.nodes, P2_COPY_STATIC_TREE, 0),
                                            ARRAY(broad.static_tree.workspace),
                                            ARRAY(broad.resting_tree.nodes),
                                            ARRAY(broad.resting_tree.workspace),
                                            ARRAY(broad.moving_tree.nodes),
                                            ARRAY(broad.moving_tree.workspace),
                                            ARRAY(broad.grid.columns),
                                            ARRAY(broad.grid.starts),
                                            ARRAY(broad.grid.workspace),
                                            ARRAY(bodies.slots.used),
                                            ARRAY(bodies.slots.retired),
                                            ARRAY(bodies.awake),
                                            ARRAY(contacts.pairs),
                                            ARRAY(contacts.manifolds),
                                            ARRAY(contacts.loads),
                                            ARRAY(contacts.move_buffer),
                                            ARRAY(contacts.edited),
                                            ARRAY(contacts.replaced),
                                            ARRAY(joints.slots.used),
                                            ARRAY(joints.slots.retired),
                                            ARRAY(joints.all),
                                            ARRAY(joints.caches),
                                            ARRAY(joints.active),
                                            ARRAY(sleeping.slots.used),
                                            ARRAY(sleeping.islands),
                                            ARRAY(sleeping.contacts),
                                            ARRAY(sleeping.woken),
                                            ARRAY(bodies.was_awake),
                                            ARRAY(bodies.dirty),
                                            ARRAY(bodies.controlled),
                                            ARRAY(bodies.moved),
                                            ARRAY(bodies.placed),
                                            ARRAY(characters),
                                            ARRAY(events.reported),
                                            ARRAY(events.lost),
                                            ARRAY(events.list),
                                            {0}};

const p2_state_field_t p2_state_fields[] = {FIELD(clock),
                                            FIELD(shapes.pages.run),
                                            FIELD(shapes.collider_pages.run),
                                            FIELD(shapes.pool.pages.run),
                                            FIELD(broad.pages.run),
                                            FIELD(bodies.pages.run),
                                            SLOTS(shapes.slots),
                                            SLOTS(shapes.collider_slots),
                                            FIELD(shapes.pool.free_blocks),
                                            FIELD(shapes.pool.used),
                                            FIELD(shapes.had_sensors),
                                            FIELD(broad.state),
                                            FIELD(broad.static_tree.state),
                                            FIELD(broad.resting_tree.state),
                                            FIELD(broad.moving_tree.state),
                                            FIELD(broad.grid.state),
                                            SLOTS(bodies.slots),
                                            FIELD(contacts.order),
                                            SLOTS(joints.slots),
                                            SLOTS(sleeping.slots),
                                            FIELD(sleeping.dead_contacts),
                                            FIELD(events.lost_count),
                                            {0}};

static void swap_bytes(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char kept = a[i];
        a[i] = b[i], b[i] = kept;
    }
}

static uint64_t array_bytes(const p2_world_t *world) {
    uint64_t bytes = 0;
    for (const p2_state_array_t *field = p2_state_arrays; field->offset; field++) {
        const p2_array_t *array = p2_state_in(world, field->offset);
        if (array->at) bytes += array->capacity * field->item_size + P2_CACHE_LINE;
    }
    return bytes;
}

void p2_world_swap(p2_world_t *a, p2_world_t *b) {
    uint64_t gained = array_bytes(b) - array_bytes(a);
    a->heap.bytes += gained, b->heap.bytes -= gained;
    for (const p2_state_array_t *field = p2_state_arrays; field->offset; field++)
        swap_bytes(p2_state_at(a, field->offset), p2_state_at(b, field->offset), sizeof(p2_array_t));
    for (const p2_state_field_t *field = p2_state_fields; field->offset; field++)
        swap_bytes(p2_state_at(a, field->offset), p2_state_at(b, field->offset), field->size);
    p2_world_def_t settings = a->def;
    p2_def_copy(&p2_world_def_table, &a->def, &b->def);
    p2_def_copy(&p2_world_def_table, &b->def, &settings);
    p2_world_derive(a);
    p2_world_derive(b);
}

void p2_world_free_arrays(p2_world_t *world) {
    for (const p2_state_array_t *field = p2_state_arrays; field->offset; field++)
        p2_array_free(&world->heap, p2_state_at(world, field->offset), field->item_size);
}
