/* Copies, saved worlds, and the hash, which is of the same stream as a saved world. docs/save-format.md describes it.
 */
#ifndef P2_SNAPSHOT_SNAPSHOT_H
#define P2_SNAPSHOT_SNAPSHOT_H

#include "world/world.h"

/* False for lack of memory, and then `to` is as it was. */
bool p2_world_assign(p2_world_t *to, const p2_world_t *from);
uint64_t p2_hash_world(const p2_world_t *world);
/* Returns the size. Null `bytes` only measures. */
size_t p2_save_world(const p2_world_t *world, uint8_t *bytes);
bool p2_load_world(p2_world_t *world, const uint8_t *bytes, size_t size, p2_error_t *error);
/* Before the world becomes like `coming`: notes the bodies that this will move. False for lack of memory. */
bool p2_note_restored(p2_world_t *world, const p2_world_t *coming);

#endif
