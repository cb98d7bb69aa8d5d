/* A block of outlines, and plain geometry in doubles to judge it by. */
#ifndef P2D_TESTS_BLOCK_H
#define P2D_TESTS_BLOCK_H

#include "../determinism/random.h"
#include "check.h"

#define IN_PLACE p2_transform(p2_point(0, 0), 0)

typedef struct block_t {
    p2_geometry_t *at; /* From malloc. */
    int32_t count;
} block_t;

/* Clips, and asserts that the outlines are sound. */
block_t clip(p2_clip_operation_t operation, p2_geometry_t a, const p2_geometry_t *b, p2_transform_t transform);
/* Each outline is accepted, with the area that its points enclose, and no two edges cross. */
void assert_sound(block_t block);
/* Frees the block too. */
void assert_block(block_t block, int32_t outlines, int32_t holes, int32_t points, double area);

/* Holes count against it only if they are clockwise. */
double outline_area(const p2_geometry_t *outline);
double block_area(block_t block);
bool outline_contains(const p2_geometry_t *outline, p2_vec2_t point);
int32_t times_covered(block_t block, p2_vec2_t point);
double distance_to_edges(const p2_geometry_t *outline, p2_vec2_t point);
bool has_corner(const p2_geometry_t *outline, p2_vec2_t point);

#endif
