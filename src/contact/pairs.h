/* The pair cache. A step finds only the pairs that are new, and merges them into the last step's sorted list. */
#ifndef P2_CONTACT_PAIRS_H
#define P2_CONTACT_PAIRS_H

#include "contact/cohorts.h"
#include "contact/rules.h"
#include "core/resources.h"

/* Keys are (a, b, cell), as pairs are sorted. */
typedef struct {
    p2_keyed_t *at;
    uint32_t count, capacity;
} p2_pair_keys_t;

typedef struct {
    const p2_bits_t *awake;       /* bodies; a pair needs one of them, */
    const p2_bits_t *edited;      /* or, if it is a sensor's, one of these colliders */
    const p2_bits_t *move_buffer; /* colliders whose pairs are all wanted */
    bool with_moved;              /* and the new pairs of any whose fat AABB changed */
    uint32_t expected;            /* how many to make room for at first */
    p2_cohorts_t cohorts;
} p2_pair_search_t;

/* Asks the broad phase, on every thread, and adds to `found`, in no order and with repeats. Resets the staging arena.
 * False for lack of memory, or past the limit on pairs. */
bool p2_find_pairs(const p2_pair_rules_t *rules, p2_pair_search_t search, const p2_resources_t *resources,
                   p2_pair_keys_t *found);

typedef struct {
    const p2_contacts_t *contacts; /* the last step's pairs, and what was edited since */
    const p2_bits_t *move_buffer;  /* an old pair of one of these colliders stays only if it was found again */
    p2_pair_keys_t found;
    p2_pair_keys_t restored; /* of woken islands; each one's value is its manifold */
} p2_pair_sources_t;

/* Makes the step's list in the staging arena, which it resets first. The list may have fillers. Fails as above. */
bool p2_merge_pairs(const p2_pair_rules_t *rules, const p2_pair_sources_t *sources, const p2_resources_t *resources,
                    p2_pairs_t *merged);

#endif
