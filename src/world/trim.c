/* Giving back the memory that a spike took. It changes no result, and no id. */
#include "core/records.h"
#include "world/world.h"

/* Steps: some seconds. If fewer, a game of one explosion after another allocates for each; if more, a spike's memory is
 * held longer. */
enum { TRIM_PERIOD = 256 };
enum { FEW_RECORDS = 1024 }; /* a few hundred kilobytes, which are not worth a game's allocating again */

/* Every step reserves these arrays anew, and the arenas grow with them, so those tell when the need has passed. */
static void trim_contacts(p2_world_t *world) {
    bool has_passed = p2_arena_trim(&world->arena);
    if (!p2_arena_trim(&world->staging) && !has_passed) return;
    p2_heap_t *heap = &world->heap;
    P2_TRIM(heap, &world->contacts.pairs), P2_TRIM(heap, &world->contacts.manifolds);
    P2_TRIM(heap, &world->contacts.loads), P2_TRIM(heap, &world->sleeping.contacts);
    P2_TRIM(heap, &world->events.list), P2_TRIM(heap, &world->events.reported);
}

static bool is_worth_trimming(uint32_t needed, uint32_t count) { return count > FEW_RECORDS && needed < count / 8; }

static void trim_bodies(p2_world_t *world, uint32_t end) {
    p2_bodies_t *bodies = &world->bodies;
    uint32_t count = bodies->details.count;
    if (!is_worth_trimming(end, count) || !p2_records_shorten(&world->heap, &bodies->slots, &bodies->details.any,
                                                              P2_RECORD_LAYOUT(p2_body_details_t), end))
        return;
    p2_pages_edit_range(&bodies->pages, end, count);
    P2_SHORTEN(&world->heap, &bodies->all, end), P2_SHORTEN(&world->heap, &world->awake_map, end);
}

static void trim_shapes(p2_heap_t *heap, p2_shapes_t *shapes) {
    uint32_t end = p2_bits_end(&shapes->slots.used);
    if (is_worth_trimming(end, shapes->all.count) &&
        p2_records_shorten(heap, &shapes->slots, &shapes->all.any, P2_RECORD_LAYOUT(p2_shape_t), end))
        p2_pages_edit_range(&shapes->pages, end, shapes->slots.end);
}

static void trim_colliders(p2_world_t *world, uint32_t end) {
    p2_shapes_t *shapes = &world->shapes;
    uint32_t count = shapes->collider_slots.end;
    if (!is_worth_trimming(end, shapes->colliders.count)) return;
    p2_pages_edit_range(&shapes->collider_pages, end, count), p2_pages_edit_range(&world->broad.pages, end, count);
    P2_SHORTEN(&world->heap, &shapes->colliders, end);
    p2_broad_shorten(&world->heap, &world->broad, end);
}

static void trim_joints(p2_heap_t *heap, p2_joints_t *joints) {
    uint32_t end = p2_max_u(p2_bits_end(&joints->slots.used), p2_bits_end(&joints->active));
    if (is_worth_trimming(end, joints->all.count) &&
        p2_records_shorten(heap, &joints->slots, &joints->all.any, P2_RECORD_LAYOUT(p2_joint_t), end))
        P2_SHORTEN(heap, &joints->caches, end);
}

/* New objects take the lowest free slots, so those that come and go leave the end free. A sleeping contact may still
 * name a side that has gone. */
static void trim_objects(p2_world_t *world) {
    uint32_t bodies = p2_bits_end(&world->bodies.slots.used),
             colliders = p2_bits_end(&world->shapes.collider_slots.used);
    bool may_trim = is_worth_trimming(bodies, world->bodies.details.count) ||
                    is_worth_trimming(colliders, world->shapes.colliders.count);
    for (uint32_t i = 0; may_trim && i < world->sleeping.contacts.count; i++) {
        const p2_sleeping_contact_t *contact = &world->sleeping.contacts.at[i];
        if (contact->island == P2_NONE) continue;
        bodies = p2_max_u(bodies, p2_max_u(contact->pair.body_a, contact->pair.body_b) + 1);
        colliders = p2_max_u(colliders, p2_max_u(contact->pair.a, contact->pair.b) + 1);
    }
    trim_bodies(world, bodies);
    trim_colliders(world, colliders);
    trim_shapes(&world->heap, &world->shapes);
    trim_joints(&world->heap, &world->joints);
}

/* The pool shrinks only from its end, so it is not tried again until it is shorter than the last trim left it. */
static void trim_pool(p2_world_t *world) {
    p2_pool_t *pool = &world->shapes.pool;
    bool is_sparse = is_worth_trimming(pool->used, pool->units.count);
    if (is_sparse && world->pool_left && pool->units.count >= world->pool_left) return;
    if (is_sparse) p2_pool_trim(&world->heap, pool);
    world->pool_left = is_sparse ? pool->units.count : 0;
}

void p2_world_trim(p2_world_t *world) {
    if (++world->steps_untrimmed < TRIM_PERIOD) return;
    world->steps_untrimmed = 0;
    trim_contacts(world);
    trim_objects(world);
    trim_pool(world);
}
