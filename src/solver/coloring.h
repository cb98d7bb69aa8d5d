/* Sorting constraints into colours, so that no two of a colour share a dynamic body. The result does not depend
 * on how many lanes or threads will run it. */
#ifndef P2_SOLVER_COLORING_H
#define P2_SOLVER_COLORING_H

#include "core/arena.h"

/* An end of a link is an awake dynamic body's number, an awake kinematic one's with this flag, or P2_NONE. */
#define P2_DRIVEN 0x80000000u

/* A contact or a joint. */
typedef struct {
    uint32_t a, b;
    uint32_t item; /* the pair or the joint */
    float strain;
} p2_link_t;

typedef struct {
    p2_link_t *at;
    uint32_t count;
} p2_links_t;

P2_INLINE bool p2_is_dynamic_end(uint32_t end) { return !(end & P2_DRIVEN); }
P2_INLINE uint32_t p2_dynamic_end(const p2_link_t *link) { return p2_is_dynamic_end(link->a) ? link->a : link->b; }

/* Constraints of one colour and variant, as many as there are lanes or fewer. */
typedef struct {
    uint32_t first, end;
    uint32_t variant;
    uint32_t needs; /* the kernel's own notes */
} p2_batch_t;

typedef struct {
    uint32_t count;
    uint32_t *a, *b, *items; /* the links, in the order of solving */
    uint32_t color_count;
    uint32_t *color_starts; /* in batches; one more than there are colours */
    p2_batch_t *batches;
} p2_coloring_t;

/* `variants` gives each link's, below `variant_count`; null means one variant. Test `arena->failed` afterwards. */
p2_coloring_t p2_color(p2_links_t links, const uint8_t *variants, uint32_t variant_count, uint32_t body_count,
                       uint32_t lanes, p2_arena_t *arena);

#endif
