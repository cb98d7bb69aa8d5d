/* Listing a body's contacts. */
#include "query/query.h"

/* A query may not allocate, so the window takes 8 KB of the stack's 32. A smaller one repeats the search more often. */
enum { WINDOW_WORDS = 1024, WINDOW = 64 * WINDOW_WORDS };

/* A collider's neighbours in one range of indices. A word is uninitialised until its bit in `used` is set. */
typedef struct {
    uint32_t first, next; /* `next` is the lowest neighbour past the range */
    uint64_t used[WINDOW_WORDS / 64], words[WINDOW_WORDS];
} window_t;

typedef struct {
    const p2_world_t *world;
    uint32_t collider;
    char *out;
    size_t size;
    uint32_t capacity, count;
} listing_t;

static void list_contact(listing_t *listing, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                         const p2_contact_load_t *load) {
    const p2_world_t *world = listing->world;
    if (!p2_is_touching(&world->scene, manifold, load) || !p2_part_exists(&world->shapes, p2_part_b(pair))) return;
    if (listing->count++ >= listing->capacity) return;
    p2_contact_t contact = p2_describe_contact(&world->scene, pair, manifold, load);
    if (pair->a != listing->collider) p2_flip_contact(&world->scene, pair, &contact);
    p2_copy_out(listing->out + (listing->count - 1) * listing->size, listing->size, &contact, sizeof contact);
}

static void list_sleeping(listing_t *listing, uint32_t island, uint32_t a, uint32_t b) {
    const p2_sleeping_t *sleeping = &listing->world->sleeping;
    if (island == P2_NONE || !sleeping->islands.at[island].contact_count) return;
    const p2_sleeping_contact_t *all = sleeping->contacts.at + sleeping->islands.at[island].first_contact;
    uint32_t count = sleeping->islands.at[island].contact_count;
    for (uint32_t i = p2_first_pair_from(&all->pair, sizeof *all, count, a, b);
         i < count && all[i].pair.a == a && all[i].pair.b == b; i++)
        list_contact(listing, &all[i].pair, &all[i].manifold, &all[i].load);
}

static void list_between(listing_t *listing, uint32_t other) {
    const p2_world_t *world = listing->world;
    const p2_contacts_t *contacts = &world->contacts;
    bool first = p2_comes_first(&world->shapes, listing->collider, other);
    uint32_t a = first ? listing->collider : other, b = first ? other : listing->collider, before = listing->count;
    if (p2_bits_has(&contacts->replaced, a) || p2_bits_has(&contacts->replaced, b)) return;
    const p2_pair_t *pairs = contacts->pairs.at;
    for (uint32_t i = p2_first_pair_from(pairs, sizeof *pairs, contacts->pairs.count, a, b);
         i < contacts->pairs.count && pairs[i].a == a && pairs[i].b == b; i++)
        if (pairs[i].contact != P2_NONE)
            list_contact(listing, &pairs[i], &contacts->manifolds.at[pairs[i].contact],
                         &contacts->loads.at[pairs[i].contact]);
    if (listing->count == before)
        list_sleeping(listing, world->bodies.details.at[world->shapes.colliders.at[a].body].island, a, b);
}

static bool add_neighbor(void *context, uint32_t other) {
    window_t *window = context;
    if (other >= window->first + WINDOW) window->next = p2_min_u(window->next, other);
    else if (other >= window->first) {
        uint32_t offset = other - window->first, word = offset / 64;
        uint64_t *used = &window->used[word / 64], bit = (uint64_t)1 << word % 64;
        window->words[word] = (*used & bit ? window->words[word] : 0) | (uint64_t)1 << offset % 64;
        *used |= bit;
    }
    return true;
}

/* Returns where the next window begins, or P2_NONE. */
static uint32_t list_window(listing_t *listing, uint32_t where, uint32_t first) {
    const p2_broad_t *broad = &listing->world->broad;
    window_t window;
    window.first = first, window.next = P2_NONE;
    memset(window.used, 0, sizeof window.used);
    p2_broad_query(broad, where, broad->proxies.at[listing->collider].aabb, NULL, add_neighbor, &window);
    for (uint32_t i = 0; i < P2_LENGTH(window.used); i++)
        for (uint64_t used = window.used[i]; used; used &= used - 1) {
            uint32_t word = 64 * i + p2_lowest_bit(used);
            for (uint64_t others = window.words[word]; others; others &= others - 1)
                list_between(listing, first + 64 * word + p2_lowest_bit(others));
        }
    return window.next;
}

/* Contacts are found by asking the broad phase for neighbours, so a step keeps no list for each body. Neighbours
 * are taken in the order of their indices. */
uint32_t p2_list_contacts(const p2_world_t *world, uint32_t body, void *contacts, size_t size, uint32_t capacity) {
    listing_t listing = {.world = world, .out = contacts, .size = size, .capacity = capacity};
    uint32_t where = world->bodies.all.at[body].state & P2_IS_DYNAMIC ? P2_IN_ALL : P2_IN_MOBILE;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        P2_EACH_COLLIDER(collider, &world->shapes, shape) {
            listing.collider = collider;
            for (uint32_t first = 0; first != P2_NONE && p2_broad_has(&world->broad, collider);)
                first = list_window(&listing, where, first);
        }
    }
    return listing.count;
}
