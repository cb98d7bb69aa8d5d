/* An allocator that counts, fails on demand, and is as awkward as the contract allows: its blocks are
 * misaligned and full of junk. */
#ifndef P2D_TESTS_ALLOCATOR_H
#define P2D_TESTS_ALLOCATOR_H

#include <p2d/p2d.h>

typedef struct allocator_t {
    uint64_t requests; /* Granted or not. */
    uint64_t failures; /* Requests that were refused. */
    uint64_t fail_at;  /* The request to refuse, from 1. 0: none. */
    bool is_exhausted; /* Refuses every request. */
    size_t budget;     /* Refuses to go past this many live bytes. 0: no limit. */
    size_t live_bytes;
    uint64_t wrong_sizes; /* Blocks that came back with another size than they left with. */
} allocator_t;

void allocator_install(allocator_t *allocator, p2_world_def_t *def);
/* Whether every block has come back, with its own size. */
bool allocator_is_settled(const allocator_t *allocator);

#endif
