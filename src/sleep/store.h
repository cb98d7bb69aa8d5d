/* Sleeping islands. Their contacts are kept here, out of the step's way, to start from when they wake. */
#ifndef P2_SLEEP_STORE_H
#define P2_SLEEP_STORE_H

#include "contact/store.h"

typedef struct {
    p2_pair_t pair;
    uint32_t island; /* or P2_NONE once that is gone */
    p2_contact_manifold_t manifold;
    p2_contact_load_t load;
} p2_sleeping_contact_t;

typedef struct {
    uint32_t first_body;                   /* the rest follow by `next_in_island` */
    uint32_t first_contact, contact_count; /* sorted as pairs are */
} p2_sleeping_island_t;

typedef struct {
    p2_slots_t slots;
    P2_ARRAY(p2_sleeping_island_t) islands;
    P2_ARRAY(p2_sleeping_contact_t) contacts;
    p2_bits_t woken; /* their bodies are awake, and the next step takes their contacts back */
    uint32_t dead_contacts;
} p2_sleeping_t;

bool p2_sleeping_reserve(p2_heap_t *heap, p2_sleeping_t *sleeping, uint32_t island_end, uint32_t more_contacts);
/* An island with no bodies yet, and room for so many contacts, at `index` or the lowest free one if P2_NONE. */
uint32_t p2_sleeping_open(p2_sleeping_t *sleeping, uint32_t index, uint32_t contact_count);
void p2_sleeping_add_body(p2_sleeping_t *sleeping, p2_bodies_t *bodies, uint32_t island, uint32_t body);
void p2_sleeping_add_contact(p2_sleeping_t *sleeping, const p2_sleeping_contact_t *contact);
/* Forgets these islands. */
void p2_sleeping_close(p2_sleeping_t *sleeping, const p2_bits_t *islands);

/* These three take P2_NONE for a body with no island. */
bool p2_sleeping_has_contact(const p2_sleeping_t *sleeping, uint32_t island, p2_keyed_t key);
/* Leaves a collider's contacts with a shape without their side b, until the next call gives them another. One that is
 * given no collider is dropped, and those that get the same are merged. */
void p2_sleeping_detach(p2_sleeping_t *sleeping, const p2_shapes_t *shapes, uint32_t island, uint32_t collider,
                        uint32_t shape);
typedef p2_part_t p2_replacement_fn(void *context, const p2_sleeping_contact_t *contact);
void p2_sleeping_reattach(p2_sleeping_t *sleeping, uint32_t island, uint32_t collider,
                          p2_replacement_fn *replacement_of, void *context);

/* Adds the body and the rest of its island to `awake`, and the island to `woken`. */
void p2_wake_island(const p2_sleeping_t *sleeping, const p2_bodies_t *bodies, uint32_t body, p2_bits_t *awake,
                    p2_bits_t *woken);

#endif
