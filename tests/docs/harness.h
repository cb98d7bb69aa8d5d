/* What a code sample from the manual gives to the harness. */
#ifndef DOCS_HARNESS_H
#define DOCS_HARNESS_H

#include <p2d/p2d.h>

/* Whether the sample names an error, and so may cause one. */
extern const bool sample_shows_refusal;

/* Returns 0 unless the sample gave up. */
int run_sample(p2_world_t *world, p2_body_id body, p2_body_id other, p2_shape_id shape);

#endif
