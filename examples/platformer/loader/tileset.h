/* Tilesets, and what a global tile id stands for. */
#ifndef PLATFORMER_TILESET_H
#define PLATFORMER_TILESET_H

#include "json.h"

typedef struct piece_t {
    p2_geometry_t geometry; /* From the cell's lower left corner. */
    p2_shape_def_t def;
} piece_t;

/* A tile as it lies in a cell: flipped, shifted and in metres. */
typedef struct placed_tile_t {
    piece_t *pieces;
    int piece_count;
    bool diggable;
} placed_tile_t;

void tilesets_read(loader_t *loader, const cJSON *map);
/* `gid` is a cell's value: not 0, and with its flip flags. */
placed_tile_t tilesets_place(loader_t *loader, uint32_t gid);

#endif
