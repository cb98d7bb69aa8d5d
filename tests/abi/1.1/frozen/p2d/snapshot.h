/** @file
 * Rollback, saved worlds and hashes. Each covers the simulation: settings, objects, ids, user data,
 * contacts and sleep. None covers how a world is hosted: its callbacks, allocator, threads,
 * instruction set, broad phase and cell size. */
#ifndef P2D_SNAPSHOT_H
#define P2D_SNAPSHOT_H

#include <p2d/world.h>

#define P2_SAVE_FORMAT 2 /**< The format that this release writes. It reads every earlier one too. */

/** A hash of all state that decides the future, the same on every platform within one release. */
P2_API uint64_t p2_world_hash(const p2_world_t *world);

/** Makes `to` continue exactly as `from` would, with its last events. While `to` has the room this
 * allocates nothing, and it skips static geometry that the two already share. */
P2_API p2_status_t p2_world_copy(p2_world_t *to, const p2_world_t *from);

/** Writes the world to `bytes`. `*size` gets the length, even with #P2_ERROR_BUFFER_TOO_SMALL; pass null
 * `bytes` and capacity 0 to ask for it. The last step's events are not saved. */
P2_API p2_status_t p2_world_save(const p2_world_t *world, void *bytes, size_t capacity, size_t *size);

/** Replaces the world's simulation with a saved one. #P2_ERROR_TRUNCATED, #P2_ERROR_DAMAGED and
 * #P2_ERROR_NEWER_FORMAT, like every refusal, leave the world as it was. */
P2_API p2_status_t p2_world_load(p2_world_t *world, const void *bytes, size_t size);

#endif
