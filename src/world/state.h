/* The simulation's state is these arrays and these plain fields, so copying, swapping and freeing read one table. */
#ifndef P2_WORLD_STATE_H
#define P2_WORLD_STATE_H

#include "world/world.h"

typedef enum {
    P2_COPY_WHOLE,
    P2_COPY_CHANGED_PAGES,
    P2_COPY_STAMPS,
    P2_COPY_STATIC_TREE,
    P2_COPY_NOTHING
} p2_copy_method_t;

/* Offsets are into the world. Each list ends with an entry whose offset is 0. */
typedef struct {
    size_t offset, item_size;
    p2_copy_method_t method;
    size_t pages; /* the offset of its p2_pages_t, for the two methods that have one */
} p2_state_array_t;

typedef struct {
    size_t offset, size;
} p2_state_field_t;

extern const p2_state_array_t p2_state_arrays[];
extern const p2_state_field_t p2_state_fields[];

P2_INLINE void *p2_state_at(p2_world_t *world, size_t offset) { return (char *)world + offset; }
P2_INLINE const void *p2_state_in(const p2_world_t *world, size_t offset) { return (const char *)world + offset; }

/* Exchanges the simulations of two worlds that share an allocator. */
void p2_world_swap(p2_world_t *a, p2_world_t *b);
void p2_world_free_arrays(p2_world_t *world);

#endif
