/* Packing islands into the solver's groups. */
#ifndef P2_SLEEP_PACKING_H
#define P2_SLEEP_PACKING_H

#include "sleep/islands.h"

/* A pack is full at this many bodies, though its last island may add as many again. With their constraints, they fit
 * a core's own cache. */
enum { P2_PACK_BODIES = P2_SMALL_GROUP / 2 };

/* `ends` is as for p2_end_of. No groups come back where one would do as well. Test
 * `arena->failed` afterwards. */
p2_grouping_t p2_pack_islands(const p2_islands_t *islands, p2_indices_t awake, const uint32_t *ends, p2_arena_t *arena);

#endif
