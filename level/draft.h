/* The level is built in a copy of the world, which replaces the world only once it is whole. Ids mean the same in
 * both. */
#ifndef P2L_DRAFT_H
#define P2L_DRAFT_H

#include "pieces.h"

void p2l_begin_draft(load_t *load, const p2_world_t *world);
/* Refuses, with the draft's own reason, unless the status is P2_OK. */
void p2l_check_draft(load_t *load, p2_status_t status);

/* Counts shapes that are about to be added against the limit. */
void p2l_expect_shapes(load_t *load, const pieces_t *pieces, int64_t copies);
p2_body_id p2l_add_body(load_t *load, const p2_body_def_t *def);
/* `source` need not have its shape. */
p2_shape_id p2l_add_shape(load_t *load, p2_body_id body, const piece_t *piece, source_t source);

#endif
