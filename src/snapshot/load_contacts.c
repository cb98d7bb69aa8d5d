/* What touches what: reported pairs, contacts and sleeping islands. */
#include "snapshot/loading.h"

/* Format 1 kept one overlap for a whole map. It passes to the kind of the cell where it began. */
static uint32_t kind_under(const p2_shapes_t *shapes, const p2_reported_pair_t *pair) {
    uint32_t shape = p2_shape_index(shapes, pair->sides.shape_a);
    if (!pair->is_sensor || shape == P2_NONE || shapes->all.at[shape].type != P2_GEOMETRY_TILES) return 0;
    const p2_map_t *map = p2_tile_map(shapes, shape);
    uint32_t column = (uint32_t)pair->column, row = (uint32_t)pair->row;
    return column < map->columns && row < map->rows ? p2_tile_kind(map, row * map->columns + column) : 0;
}

bool p2_load_reported_pairs(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_PAIRS];
    p2_world_t *world = loader->world;
    /* Format 1 has the shortest record: eight ids and user data of two words each, and three words. */
    uint32_t count = p2_get_count(stream, 19, UINT32_MAX);
    if (!P2_EXTEND(&world->heap, &world->events.reported, count)) return p2_refuse_memory(loader->error);
    for (uint32_t i = 0; i < count; i++) {
        p2_reported_pair_t *reported = &world->events.reported.at[i];
        p2_stream_record(stream, P2_RECORD_REPORTED_PAIR, reported);
        if (stream->format < 2) reported->kind = kind_under(&world->shapes, reported);
        p2_keyed_t key = p2_reported_pair_key(reported), before = p2_reported_pair_key(i ? reported - 1 : reported);
        uint32_t body = p2_max_u(p2_id_index(reported->sides.body_a.bits), p2_id_index(reported->sides.body_b.bits));
        if (!p2_require(loader,
                        (!i || p2_keyed_before(&before, &key)) && reported->is_sensor <= 1 &&
                            reported->has_left <= reported->is_sensor &&
                            reported->kind <= reported->is_sensor * P2_MAX_TILE_KINDS && body < world->bodies.slots.end,
                        "a touching pair is impossible"))
            return false;
    }
    /* Any edit that ended one of them came before the save, so the next step must look them over. */
    p2_bits_add(&world->contacts.move_buffer, 0);
    return !loader->error->status;
}

static bool has_proxy(const p2_world_t *world, p2_part_t part) {
    return p2_part_exists(&world->shapes, part) && p2_broad_has(&world->broad, part.collider);
}

/* Returns false at the end of a list. Contacts name pieces, so without those the whole list is read past. */
static bool read_contact(p2_loader_t *loader, p2_saved_contact_t *contact) {
    p2_stream_t *stream = loader->sections[P2_CACHE_CONTACTS];
    while (stream && p2_get(stream)) {
        *contact = (p2_saved_contact_t){0};
        p2_stream_record(stream, P2_RECORD_CONTACT, contact);
        if (loader->keeps_pieces) return true;
    }
    return false;
}

/* As read_contact, and checks it. `last` is the key before, as contacts are sorted. */
static bool get_contact(p2_loader_t *loader, p2_saved_contact_t *contact, p2_keyed_t *last) {
    const p2_world_t *world = loader->world;
    if (!read_contact(loader, contact)) return false;
    p2_pair_t saved = contact->pair;
    const p2_contact_manifold_t *manifold = &contact->manifold;
    p2_keyed_t key = p2_pair_key(&saved);
    bool is_valid = has_proxy(world, p2_part_a(&saved)) && has_proxy(world, p2_part_b(&saved)) &&
                    p2_keyed_before(last, &key) && (world->shapes.colliders.at[saved.a].traits & P2_COLLIDER_DYNAMIC) &&
                    p2_within(saved.friction, 0, 1e6) && p2_within(saved.restitution, 0, P2_MAX_RESTITUTION) &&
                    p2_within(p2_norm(manifold->normal), 0, 1.01) && p2_within(manifold->friction, 0, 1e6) &&
                    p2_within(manifold->restitution, 0, P2_MAX_RESTITUTION) && manifold->rolling_coefficient >= 0 &&
                    contact->load.reusable <= 1;
    if (!p2_require(loader, is_valid, "a contact is impossible")) return false;
    *last = key;
    contact->pair = p2_make_pair(&world->shapes, key, P2_MIX_MIN, P2_MIX_MIN);
    contact->pair.friction = saved.friction, contact->pair.restitution = saved.restitution;
    contact->pair.flags = p2_with_flag(contact->pair.flags, P2_PAIR_STALE, contact->is_stale);
    return true;
}

bool p2_load_awake_contacts(p2_loader_t *loader) {
    p2_contacts_t *contacts = &loader->world->contacts;
    p2_heap_t *heap = &loader->world->heap;
    p2_saved_contact_t contact;
    for (p2_keyed_t last = {0}; get_contact(loader, &contact, &last);) {
        uint32_t index = contact.pair.contact = contacts->pairs.count;
        if (!P2_EXTEND(heap, &contacts->pairs, index + 1) || !P2_EXTEND(heap, &contacts->manifolds, index + 1) ||
            !P2_EXTEND(heap, &contacts->loads, index + 1))
            return p2_refuse_memory(loader->error);
        contacts->pairs.at[index] = contact.pair, contacts->manifolds.at[index] = contact.manifold,
        contacts->loads.at[index] = contact.load;
    }
    return !loader->error->status;
}

static bool load_island(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_ISLANDS];
    p2_world_t *world = loader->world;
    p2_sleeping_t *sleeping = &world->sleeping;
    uint32_t island = p2_get(stream);
    if (!p2_require(loader, island < world->bodies.slots.end && !p2_slots_has(&sleeping->slots, island),
                    "an island's index is wrong"))
        return false;
    if (!p2_sleeping_reserve(&world->heap, sleeping, island + 1, 0)) return p2_refuse_memory(loader->error);
    p2_sleeping_open(sleeping, island, 0);
    p2_bits_put(&sleeping->woken, island, p2_get(stream));
    p2_saved_contact_t contact;
    for (p2_keyed_t last = {0}; get_contact(loader, &contact, &last); sleeping->contacts.count++) {
        if (!p2_sleeping_reserve(&world->heap, sleeping, 0, 1)) return p2_refuse_memory(loader->error);
        p2_sleeping_add_contact(sleeping,
                                &(p2_sleeping_contact_t){contact.pair, island, contact.manifold, contact.load});
    }
    return !loader->error->status;
}

bool p2_load_islands(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_ISLANDS];
    p2_world_t *world = loader->world;
    for (uint32_t count = p2_get_count(stream, 2, P2_MAX_OBJECTS); count && load_island(loader);) count--;
    P2_EACH_BIT(body, &world->bodies.slots.used) {
        uint32_t island = world->bodies.details.at[body].island;
        if (island == P2_NONE) continue;
        bool awake = p2_bits_has(&world->bodies.awake, body);
        if (!p2_require(loader,
                        p2_slots_has(&world->sleeping.slots, island) &&
                            p2_bits_has(&world->sleeping.woken, island) == awake,
                        "a body's island is wrong"))
            break;
        p2_sleeping_add_body(&world->sleeping, &world->bodies, island, body);
    }
    return !loader->error->status;
}
