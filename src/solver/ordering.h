/* The order in which the direct solver eliminates an island's bodies, and the blocks of the factor that follow from it.
 */
#ifndef P2_SOLVER_ORDERING_H
#define P2_SOLVER_ORDERING_H

#include "body/graph.h"

/* Bodies are numbered in that order. Column j has a block for each later body that j is, or comes to be, joined to. */
typedef struct {
    uint32_t body_count;
    uint32_t *rank;   /* by a body's place in the island */
    uint32_t *starts; /* by column, and one more */
    uint32_t *rows;   /* by block; rising within a column */
} p2_pattern_t;

/* Blocks in a column, which factoring keeps on the stack. Fewer would send wide frames back to lanes. */
enum { P2_MAX_COLUMN = 48 };
/* Eliminating a body with c neighbours takes c (c + 1) / 2 products of blocks. At this many for each edge, factoring
 * costs about what setting up the rows does. A chain takes 1, a truss 1.5, and a net of 10 x 10 takes 15. */
enum { P2_WORK_PER_EDGE = 8 };

typedef struct {
    uint32_t a, b;
} p2_edge_t;

/* By minimum degree. An edge may be listed twice. False if factoring would take more than P2_WORK_PER_EDGE for each and
 * more than `max_work` in all, or a column would be too long, or if `arena->failed`. */
bool p2_order_bodies(uint32_t body_count, const p2_edge_t *edges, uint32_t edge_count, uint32_t max_work,
                     p2_arena_t *arena, p2_pattern_t *pattern);

/* Of two bodies that are joined, by their ranks. */
P2_INLINE uint32_t p2_block_between(const p2_pattern_t *pattern, uint32_t earlier, uint32_t later) {
    uint32_t block = pattern->starts[earlier];
    while (pattern->rows[block] != later) block++;
    return block;
}

#endif
