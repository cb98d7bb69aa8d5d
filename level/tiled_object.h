/* Tiled's objects, and the templates that they start from. */
#ifndef P2L_TILED_OBJECT_H
#define P2L_TILED_OBJECT_H

#include "tiled_tileset.h"

/* What a map's objects and cells refer to. */
typedef struct tiled_t {
    load_t *load;
    tileset_store_t store;
    tileset_ranges_t tilesets;
    P2L_LIST(struct object_t) templates;
    table_t templates_by_path;
} tiled_t;

/* `offset` is the layer's, in pixels. */
void p2l_read_tiled_object(tiled_t *tiled, item_t *layer, p2_point_t offset, const cJSON *json);

#endif
