/* Digests of what a game can read from a world. They back up p2_world_hash(), which could itself leave
 * something out. All only read, so they may run together. */
#ifndef P2D_TESTS_DIGEST_H
#define P2D_TESTS_DIGEST_H

#include <p2d/p2d.h>

uint64_t digest_fold(uint64_t digest, uint64_t word);
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

/* Every event, in order. */
uint64_t digest_events(const p2_world_t *world);
/* The first of the bodies that moved. */
uint64_t digest_moved(const p2_world_t *world);
/* Each kind of query, and the contacts and joints, around a body that the seed picks. */
uint64_t digest_queries(const p2_world_t *world, uint64_t seed);

#endif
