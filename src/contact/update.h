/* A step's contacts. They are staged first, which changes nothing and may fail, and committed later, which cannot. */
#ifndef P2_CONTACT_UPDATE_H
#define P2_CONTACT_UPDATE_H

#include "body/graph.h"
#include "contact/collide.h"
#include "contact/rules.h"

/* What a pair is to go without in this step. Only a P2_PAIR_WALKER can lose its friction. */
enum { P2_OVERRIDE_CONTACT, P2_OVERRIDE_FRICTION };

/* What the narrow phase reads, besides its pairs. */
typedef struct {
    const p2_pair_rules_t *rules;
    const p2_contacts_t *contacts;
    float dt;
    float horizon;               /* dt, or 0 without continuous collision */
    const p2_keyed_t *overrides; /* pairs, each with a P2_OVERRIDE_* for its value */
    uint32_t override_count;
} p2_narrow_phase_t;

/* A job over all the pairs, whose new manifolds go in `fresh` and results in `arena`. Test both afterwards. */
p2_collide_job_t p2_collide_job(const p2_narrow_phase_t *narrow, p2_pairs_t pairs, p2_arena_t *arena,
                                p2_arena_t *fresh);

typedef struct p2_pair_block p2_pair_block_t;

typedef struct {
    /* These two point into the staging arena, and are cleared by the commit. */
    p2_pairs_t pairs;
    p2_collide_job_t job;

    /* By pair of the staged list, fillers included. After the commit, each names a stored manifold. */
    const uint32_t *manifold_of;
    p2_constraints_t constraints; /* one for each pair with a manifold */
    uint32_t pair_flags;          /* those that any pair has */
    bool any_restitution, any_fast;
    uint32_t reused_count;
    uint32_t blow_count; /* as in p2_collide_tally_t */

    p2_pair_block_t *blocks;
    uint32_t block_count;
    uint32_t pair_count, manifold_count; /* once they are stored */
} p2_staged_contacts_t;

/* Collides the pairs, and asks the pre-solve callback. `awake_set` has the members of `awake`. False for lack of
 * memory. */
bool p2_stage_contacts(const p2_narrow_phase_t *narrow, p2_pairs_t pairs, const p2_bits_t *awake_set,
                       const p2_awake_bodies_t *awake, const p2_resources_t *resources, p2_staged_contacts_t *staged);
/* Makes room in the store, whose arrays may move. */
bool p2_reserve_contacts(p2_heap_t *heap, p2_contacts_t *contacts, p2_staged_contacts_t *staged);
/* Replaces the stored pairs, stores the new manifolds, and empties the move buffer. */
void p2_commit_contacts(p2_contacts_t *contacts, p2_staged_contacts_t *staged, p2_thread_pool_t *threads);

#endif
