/* Turns what was drawn into geometry that a world accepts. */
#ifndef P2L_PIECES_H
#define P2L_PIECES_H

#include "load.h"

typedef struct piece_t {
    p2_geometry_t geometry;
    p2_shape_def_t def;
} piece_t;

typedef P2L_LIST(piece_t) pieces_t;

/* The shapes of an object, or of a tile, with `def` as their start. `place` goes from the pixels of the item's figure,
 * or of its tile, to pixels in the body's frame. What has no area is skipped with a warning. */
pieces_t p2l_pieces(load_t *load, arena_t *memory, const item_t *item, affine_t place, const choice_t *choice);

#endif
