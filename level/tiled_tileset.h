/* Tiled's tilesets, and where Tiled draws their tiles. A tileset or tile is read when it is first placed, so nothing in
 * an unused one can do harm. */
#ifndef P2L_TILED_TILESET_H
#define P2L_TILED_TILESET_H

#include "document.h"
#include "table.h"

typedef struct tileset_t tileset_t;

/* Every tileset of a load. A map and its templates share them. */
typedef struct tileset_store_t {
    P2L_LIST(tileset_t *) list;
    table_t by_path;
} tileset_store_t;

/* The tilesets that one file names, by their first global ids. */
typedef struct tileset_ranges_t {
    P2L_LIST(struct range_t) list;
} tileset_ranges_t;

/* What a global id stands for. `tile` is null for an empty cell. */
typedef struct shown_tile_t {
    item_t *tile;
    const tileset_t *tileset;
    bool flip_x, flip_y, flip_diagonal;
} shown_tile_t;

void p2l_add_tileset(load_t *load, tileset_store_t *store, tileset_ranges_t *ranges, const cJSON *entry);
void p2l_sort_tilesets(tileset_ranges_t *ranges);
shown_tile_t p2l_find_tile(load_t *load, const tileset_ranges_t *ranges, uint32_t gid);

/* From the tile's pixels to those of a cell, from its top left corner. */
affine_t p2l_tile_in_cell(shown_tile_t shown, p2_point_t cell_size);
/* From the tile's pixels to those of an object of the size, from its centre. */
affine_t p2l_tile_in_object(shown_tile_t shown, p2_point_t size);
/* Which point of a tile object its position names, from (0, 0) at the top left to (1, 1). */
p2_point_t p2l_tile_alignment(shown_tile_t shown);

#endif
