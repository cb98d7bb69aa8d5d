/* Graph colouring: no two constraints of a colour share a dynamic body, so lanes and threads can solve them together.
 * A constraint's colour depends only on those in its own island, and not on how many lanes or threads will run it. */
#ifndef P2_SOLVER_COLORING_H
#define P2_SOLVER_COLORING_H

#include "body/graph.h"

/* How contacts, or joints, are coloured and batched. */
typedef struct {
    uint32_t lanes, variant_count;
    uint32_t hub_degree;           /* a body with so many constraints is a hub */
    uint32_t first_repeated_color; /* a hub's constraints repeat from this colour on */
    size_t batch_sizes[P2_MAX_VARIANTS];
} p2_batching_t;

/* Coloured constraints, and what it takes to hold them. */
typedef struct {
    p2_constraints_t constraints;
    uint32_t color_count;
    uint32_t kinematic_sides, static_sides; /* each needs a solver body of its own */
    uint32_t first_split_color;             /* of the constraints on copies of hubs, which come last */
    uint32_t max_batches;
    uint64_t max_bytes; /* of the batches' data */
} p2_coloring_t;

/* Sets the colour in each constraint's key, and whether it repeats. The last `split_count` get colours of their own.
 * `scratch` holds twice `body_count + 1` words. */
p2_coloring_t p2_color_constraints(p2_constraints_t constraints, uint32_t split_count, const p2_batching_t *batching,
                                   uint32_t body_count, uint32_t *scratch);
/* Sets the last two fields. */
void p2_measure_coloring(p2_coloring_t *coloring, const p2_batching_t *batching);

#endif
