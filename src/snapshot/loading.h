/* Reading a saved world into a new one. Nothing in the file is trusted. Each function returns whether all is well.
 *
 * In format 1 all sections are one stream, so the order of reads from different sections is part of that format. */
#ifndef P2_SNAPSHOT_LOADING_H
#define P2_SNAPSHOT_LOADING_H

#include "math/checks.h"
#include "snapshot/file.h"
#include "snapshot/format.h"
#include "world/world.h"

typedef struct {
    p2_stream_t *const *sections; /* by p2_section_t */
    p2_world_t *world;
    p2_error_t *error;
    uint32_t collider_end;
    bool keeps_pieces; /* every piece so far has the index that the file's contacts know it by */
} p2_loader_t;

P2_INLINE uint32_t p2_get(p2_stream_t *stream) {
    uint32_t word = 0;
    p2_stream_word(stream, &word);
    return word;
}

P2_INLINE bool p2_require(p2_loader_t *loader, bool holds, const char *what) {
    if (!holds) p2_refuse(loader->error, P2_ERROR_DAMAGED, "%s", what);
    return holds && !loader->error->status;
}

P2_INLINE bool p2_within(float value, double low, double high) { return (double)value >= low && (double)value <= high; }

/* Reads a count of items of at least `words` each. Gives 0 for one that is more than what is left could hold, so that a
 * false count never decides an allocation. */
uint32_t p2_get_count(p2_stream_t *stream, uint32_t words, uint32_t max_count);
/* Reads so many words into the arena, with the same care. Null on failure. */
void *p2_get_array(p2_loader_t *loader, p2_stream_t *stream, int64_t words);
bool p2_is_valid_position(const p2_world_t *world, p2_position_t position);

bool p2_load_bodies(p2_loader_t *loader);
bool p2_load_shape(p2_loader_t *loader, uint32_t body);
bool p2_load_joints(p2_loader_t *loader);
bool p2_load_reported_pairs(p2_loader_t *loader);
bool p2_load_awake_contacts(p2_loader_t *loader);
bool p2_load_islands(p2_loader_t *loader);
bool p2_load_solver(p2_loader_t *loader);

/* What the cache holds of one shape's pieces. Both are null if they must be made afresh. */
typedef struct {
    const uint32_t *indices, *proxies;
} p2_saved_pieces_t;

/* Sets `collider_end` and `keeps_pieces`. */
void p2_begin_pieces(p2_loader_t *loader);
bool p2_get_pieces(p2_loader_t *loader, uint32_t body, const p2_prepared_t *geometry, p2_saved_pieces_t *pieces);
/* Puts the shape of an enabled body in the broad phase. */
void p2_restore_proxies(p2_world_t *world, uint32_t shape, const uint32_t *proxies);

#endif
