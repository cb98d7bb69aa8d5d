/* The sections that only a bit-for-bit continuation needs. */
#include "snapshot/saving.h"

#include "body/mass.h"

static void put_pieces(p2_stream_t *stream, const p2_world_t *world, uint32_t shape) {
    const p2_shapes_t *shapes = &world->shapes;
    uint32_t count = p2_count_colliders(shapes, shape);
    p2_put(stream, count);
    P2_EACH_COLLIDER(collider, shapes, shape) p2_put(stream, collider);
    P2_EACH_COLLIDER(collider, shapes, shape) {
        if (!p2_broad_has(&world->broad, collider)) continue;
        p2_put(stream, p2_flag_if(p2_bits_has(&world->contacts.edited, collider), P2_SAVED_EDITED) |
                           p2_flag_if(p2_bits_has(&world->contacts.replaced, collider), P2_SAVED_REPLACED));
        if (shapes->colliders.at[collider].traits & P2_COLLIDER_MOBILE)
            p2_put_words(stream, &world->broad.proxies.at[collider].aabb, 4);
    }
}

void p2_put_piece_cache(p2_stream_t *stream, const p2_world_t *world) {
    const p2_bits_t *pieces = &world->shapes.collider_slots.used;
    uint32_t words = 0;
    P2_EACH_WORD(word, pieces) words = word + 1;
    p2_put(stream, words);
    for (uint32_t i = 0; i < words; i++)
        p2_put(stream, (uint32_t)p2_bits_word(pieces, i)), p2_put(stream, (uint32_t)(p2_bits_word(pieces, i) >> 32));
    P2_EACH_BIT(body, &world->bodies.slots.used) {
        P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) put_pieces(stream, world, shape);
    }
}

static bool is_present(const p2_world_t *world, p2_part_t part, bool is_awake) {
    return p2_part_exists(&world->shapes, part) && p2_broad_has(&world->broad, part.collider) &&
           !(is_awake && p2_bits_has(&world->contacts.replaced, part.collider));
}

/* A contact that an edit has ended is left out. One that still sleeps has passed to the new pieces. */
static void put_contact(p2_stream_t *stream, const p2_world_t *world, const p2_pair_t *pair, bool is_awake,
                        const p2_contact_manifold_t *manifold, const p2_contact_load_t *load) {
    if (!is_present(world, p2_part_a(pair), is_awake) || !is_present(world, p2_part_b(pair), is_awake)) return;
    p2_put(stream, 1);
    p2_put_record(stream, P2_RECORD_CONTACT,
                  &(p2_saved_contact_t){*pair, (pair->flags & P2_PAIR_STALE) != 0, *manifold, *load});
}

void p2_put_contact_cache(p2_stream_t *stream, const p2_world_t *world) {
    const p2_contacts_t *contacts = &world->contacts;
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        const p2_pair_t *pair = &contacts->pairs.at[i];
        if (pair->contact != P2_NONE)
            put_contact(stream, world, pair, true, &contacts->manifolds.at[pair->contact],
                        &contacts->loads.at[pair->contact]);
    }
    p2_put(stream, 0);
    const p2_sleeping_t *sleeping = &world->sleeping;
    P2_EACH_BIT(island, &sleeping->slots.used) {
        for (uint32_t i = 0; i < sleeping->islands.at[island].contact_count; i++) {
            const p2_sleeping_contact_t *contact =
                &sleeping->contacts.at[sleeping->islands.at[island].first_contact + i];
            put_contact(stream, world, &contact->pair, p2_bits_has(&sleeping->woken, island), &contact->manifold,
                        &contact->load);
        }
        p2_put(stream, 0);
    }
}

void p2_put_solver_cache(p2_stream_t *stream, const p2_world_t *world) {
    p2_put_record(stream, P2_RECORD_SOLVER_CLOCK, &world->clock);
    P2_EACH_BIT(body, &world->bodies.slots.used) {
        if (body == P2_GROUND) continue;
        const p2_running_mass_t *running = p2_running_mass(&world->bodies, &world->shapes, body);
        const p2_lent_t *lent = &world->bodies.details.at[body].lent;
        bool has_lent = lent->mass + lent->inertia > 0;
        uint32_t state = world->bodies.all.at[body].state;
        p2_put(stream, p2_hold_of(&world->bodies.all.at[body]) | p2_flag_if(running, P2_SAVED_RUNNING_MASS) |
                           p2_flag_if(has_lent, P2_SAVED_LENT_MASS) |
                           p2_flag_if(state & P2_WAS_CRUSHED, P2_SAVED_CRUSHED) |
                           p2_flag_if(state & P2_IS_IN_LARGE_ISLAND, P2_SAVED_IN_LARGE_ISLAND));
        p2_put(stream, world->bodies.details.at[body].island_key);
        p2_put_words(stream, &world->bodies.details.at[body].settling, 2);
        if (running) p2_put_record(stream, P2_RECORD_RUNNING_MASS, running);
        if (has_lent) p2_put_words(stream, lent, 2);
    }
    P2_EACH_BIT(joint, &world->joints.slots.used) {
        p2_saved_joint_t saved = {.joint = world->joints.all.at[joint], .cache = world->joints.caches.at[joint]};
        p2_put_record(stream, P2_RECORD_SOLVER_JOINT, &saved);
    }
}
