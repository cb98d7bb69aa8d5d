/* One API call, chosen and filled in from a fuzzer's bytes. */
#ifndef P2D_FUZZ_CALLS_H
#define P2D_FUZZ_CALLS_H

#include "input.h"

/* Makes one call that may change the world. The same bytes make the same call in an equal world. */
p2_status_t make_change(p2_world_t *world, input_t *input);
/* Makes one query, and returns a digest of its answer. */
uint64_t make_query(const p2_world_t *world, input_t *input);

/* Requires that the world is sound, and that all that a game can read from it is finite. */
void require_healthy(const p2_world_t *world);

#endif
