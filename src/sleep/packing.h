/* Packing islands into the solver's groups. */
#ifndef P2_SLEEP_PACKING_H
#define P2_SLEEP_PACKING_H

#include "sleep/islands.h"

enum { P2_PACK_BODIES = P2_SMALL_GROUP / 2 }; /* with their constraints, these fit a core's own cache */

/* `ends` gives, by body, its end of a link plus 1. No groups come back where one would do as well. Test
 * `arena->failed` afterwards. */
p2_grouping_t p2_pack_islands(const p2_islands_t *islands, p2_indices_t awake, const uint32_t *ends, p2_arena_t *arena);

#endif
