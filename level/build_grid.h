/* A layer of cells becomes a tile map, with a kind for each tile and flip in use. A kind is one convex piece within its
 * cell, so each cell whose tile is more than that gets a body of its own. A layer takes several tile maps where its
 * tiles differ in their filters, are too many for one, or lie far apart. */
#ifndef P2L_BUILD_GRID_H
#define P2L_BUILD_GRID_H

#include "load.h"

void p2l_build_grid(load_t *load, item_t *layer);

#endif
