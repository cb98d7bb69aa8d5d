#include "sleep/store.h"

bool p2_sleeping_reserve(p2_heap_t *heap, p2_sleeping_t *sleeping, uint32_t island_end, uint32_t more_contacts) {
    return P2_EXTEND(heap, &sleeping->islands, island_end) &&
           p2_bits_reserve(heap, &sleeping->slots.used, island_end) &&
           p2_bits_reserve(heap, &sleeping->woken, island_end) &&
           P2_RESERVE(heap, &sleeping->contacts, (uint64_t)sleeping->contacts.count + more_contacts);
}

uint32_t p2_sleeping_open(p2_sleeping_t *sleeping, uint32_t index, uint32_t contact_count) {
    if (index == P2_NONE) index = p2_slots_take(&sleeping->slots);
    else p2_slots_claim(&sleeping->slots, index);
    sleeping->islands.at[index] = (p2_sleeping_island_t){P2_NONE, sleeping->contacts.count, 0};
    sleeping->contacts.count += contact_count;
    return index;
}

void p2_sleeping_add_body(p2_sleeping_t *sleeping, p2_bodies_t *bodies, uint32_t island, uint32_t body) {
    bodies->details.at[body].island = island;
    bodies->details.at[body].next_in_island = sleeping->islands.at[island].first_body;
    sleeping->islands.at[island].first_body = body;
}

void p2_sleeping_add_contact(p2_sleeping_t *sleeping, const p2_sleeping_contact_t *contact) {
    p2_sleeping_island_t *island = &sleeping->islands.at[contact->island];
    sleeping->contacts.at[island->first_contact + island->contact_count++] = *contact;
}

static void compact(p2_sleeping_t *sleeping) {
    uint32_t kept = 0, last_island = P2_NONE;
    for (uint32_t i = 0; i < sleeping->contacts.count; i++) {
        uint32_t island = sleeping->contacts.at[i].island;
        if (island == P2_NONE) continue;
        if (island != last_island) sleeping->islands.at[island].first_contact = kept;
        sleeping->contacts.at[kept++] = sleeping->contacts.at[i];
        last_island = island;
    }
    sleeping->contacts.count = kept;
    sleeping->dead_contacts = 0;
}

void p2_sleeping_close(p2_sleeping_t *sleeping, const p2_bits_t *islands) {
    P2_EACH_BIT(index, islands) {
        const p2_sleeping_island_t *island = &sleeping->islands.at[index];
        for (uint32_t i = 0; i < island->contact_count; i++)
            sleeping->contacts.at[island->first_contact + i].island = P2_NONE;
        sleeping->dead_contacts += island->contact_count;
        p2_slots_free(&sleeping->slots, index);
        p2_bits_remove(&sleeping->woken, index);
    }
    if (sleeping->dead_contacts > sleeping->contacts.count / 2) compact(sleeping);
}

typedef struct {
    p2_sleeping_contact_t *begin, *end;
} run_t;

/* The island's contacts whose side a is the collider. */
static run_t contacts_of(const p2_sleeping_t *sleeping, uint32_t island, uint32_t collider) {
    if (island == P2_NONE || !sleeping->islands.at[island].contact_count) return (run_t){0};
    p2_sleeping_contact_t *all = sleeping->contacts.at + sleeping->islands.at[island].first_contact;
    uint32_t count = sleeping->islands.at[island].contact_count;
    return (run_t){all + p2_first_pair_from(&all->pair, sizeof *all, count, collider, 0),
                   all + p2_first_pair_from(&all->pair, sizeof *all, count, collider + 1, 0)};
}

bool p2_sleeping_has_contact(const p2_sleeping_t *sleeping, uint32_t island, p2_keyed_t key) {
    for (run_t run = contacts_of(sleeping, island, key.first); run.begin != run.end; run.begin++)
        if (run.begin->pair.b == key.second && run.begin->pair.cell == key.third) return true;
    return false;
}

void p2_sleeping_detach(p2_sleeping_t *sleeping, const p2_shapes_t *shapes, uint32_t island, uint32_t collider,
                        uint32_t shape) {
    for (run_t run = contacts_of(sleeping, island, collider); run.begin != run.end; run.begin++)
        if (shapes->colliders.at[run.begin->pair.b].shape == shape) run.begin->pair.b = P2_NONE;
}

/* One round of an insertion sort. Contacts with the same key are merged, and their forces summed. */
static void insert_contact(run_t *sorted, p2_sleeping_contact_t contact) {
    p2_keyed_t key = p2_pair_key(&contact.pair), other;
    p2_sleeping_contact_t *at = sorted->begin;
    while (at < sorted->end && (other = p2_pair_key(&at->pair), p2_keyed_before(&other, &key))) at++;
    if (at < sorted->end && p2_keyed_equal(&other, &key)) {
        at->manifold.force += contact.manifold.force + contact.manifold.second_force;
        at->load.force += contact.load.force;
        return;
    }
    memmove(at + 1, at, (size_t)(sorted->end++ - at) * sizeof *at);
    *at = contact;
}

void p2_sleeping_reattach(p2_sleeping_t *sleeping, uint32_t island, uint32_t collider,
                          p2_replacement_fn *replacement_of, void *context) {
    run_t run = contacts_of(sleeping, island, collider), kept = {run.begin, run.begin};
    for (const p2_sleeping_contact_t *next = run.begin; next != run.end; next++) {
        p2_sleeping_contact_t contact = *next;
        if (contact.pair.b == P2_NONE) {
            p2_part_t replacement = replacement_of(context, &contact);
            contact.pair.b = replacement.collider, contact.pair.cell = replacement.cell;
        }
        if (contact.pair.b != P2_NONE) insert_contact(&kept, contact);
    }
    if (kept.end == run.end) return;
    p2_sleeping_island_t *record = &sleeping->islands.at[island];
    p2_sleeping_contact_t *end = sleeping->contacts.at + record->first_contact + record->contact_count;
    memmove(kept.end, run.end, (size_t)(end - run.end) * sizeof *end);
    for (; kept.end < run.end; kept.end++)
        (--end)->island = P2_NONE, record->contact_count--, sleeping->dead_contacts++;
}

void p2_wake_island(const p2_sleeping_t *sleeping, const p2_bodies_t *bodies, uint32_t body, p2_bits_t *awake,
                    p2_bits_t *woken) {
    uint32_t island = bodies->details.at[body].island;
    p2_bits_add(awake, body);
    if (island == P2_NONE || p2_bits_has(woken, island)) return;
    p2_bits_add(woken, island);
    for (body = sleeping->islands.at[island].first_body; body != P2_NONE;
         body = bodies->details.at[body].next_in_island)
        p2_bits_add(awake, body);
}
