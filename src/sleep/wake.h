/* Who takes part in a step. Waking works on copies of the world's sets until it is committed. */
#ifndef P2_SLEEP_WAKE_H
#define P2_SLEEP_WAKE_H

#include "contact/pairs.h"
#include "contact/update.h"
#include "joint/store.h"
#include "sleep/store.h"

typedef struct {
    p2_bits_t bodies;
    p2_bits_t islands;         /* sleeping ones whose bodies are among those */
    p2_bits_t dirty_colliders; /* of bodies that an edit woke, moved or gave a velocity */
    p2_bits_t woken_colliders; /* of bodies that the step itself wakes */
    p2_bits_t move_buffer;     /* the store's, with the colliders of all that woke */
    bool woke_by_contact;
} p2_awake_set_t;

typedef struct {
    const p2_scene_t *scene;
    const p2_sleeping_t *sleeping;
    const p2_joints_t *joints;
    p2_bits_t *active_joints; /* gains the joints of those that wake; a joint too many there changes no result */
} p2_waking_t;

/* The awake bodies, the `pushed` ones, and those that their joints wake. False for lack of memory. */
bool p2_find_awake_set(p2_waking_t *waking, const p2_bits_t *move_buffer, p2_indices_t pushed, p2_arena_t *arena,
                       p2_awake_set_t *awake);
/* Adds the islands that an awake body touches, and those that they touch in turn, and adds their pairs to `found`.
 * If any woke, `pairs` is gone with the staging arena, and must be merged again. Fails as p2_find_pairs does. */
bool p2_wake_touched_islands(p2_waking_t *waking, const p2_narrow_phase_t *narrow, p2_pairs_t pairs,
                             const p2_resources_t *resources, p2_awake_set_t *awake, p2_pair_keys_t *found);
/* Puts the woken islands' manifolds in the store, after its first `kept`, and lists them. False for lack of memory. */
bool p2_restore_contacts(p2_contacts_t *contacts, uint32_t kept, const p2_sleeping_t *sleeping,
                         const p2_bits_t *islands, const p2_resources_t *resources, p2_pair_keys_t *restored);
/* Makes the set the store's `awake` and `was_awake`, adds it to `moved`, clears `dirty`, and forgets its islands. */
void p2_commit_waking(p2_bodies_t *bodies, p2_sleeping_t *sleeping, const p2_awake_set_t *awake);

#endif
