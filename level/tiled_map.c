/* A Tiled map's own fields, and its layers. */
#include "cells.h"
#include "items.h"
#include "readers.h"
#include "tiled_object.h"
#include "tiled_parts.h"

#include <string.h>

typedef struct tile_layer_t {
    item_t *item;
    const cJSON *json;
} tile_layer_t;

typedef struct map_t {
    tiled_t tiled;
    p2_point_t cell_size;
    bool is_infinite;
    P2L_LIST(tile_layer_t) tile_layers;
} map_t;

static chunk_t read_chunk(load_t *load, const cJSON *json) {
    chunk_t chunk = {.data = p2l_member(json, "data")};
    chunk.x = (int32_t)p2l_number(load, json, "x", 0);
    chunk.y = (int32_t)p2l_number(load, json, "y", 0);
    chunk.columns = p2l_integer(load, json, "width", 0, INT32_MAX);
    chunk.rows = p2l_integer(load, json, "height", 0, INT32_MAX);
    if (chunk.columns == 0) chunk.rows = 0;
    return chunk;
}

/* Only the sizes are read here, so that a map with too many cells is refused before any is decompressed. */
static void read_tile_layer(map_t *map, item_t *layer, p2_point_t offset, const cJSON *json) {
    load_t *load = map->tiled.load;
    p2l_add_grid(load, layer, offset, map->cell_size);
    const cJSON *chunks = p2l_objects(load, json, "chunks");
    P2L_EACH(chunk, chunks) p2l_add_chunk(load, layer, read_chunk(load, chunk));
    if (!chunks && !(map->is_infinite && p2l_is_blank(p2l_member(json, "data"))))
        p2l_add_chunk(load, layer, read_chunk(load, json));
    *P2L_APPEND(load, &load->memory, map->tile_layers) = (tile_layer_t){layer, json};
}

static item_t *add_layer(load_t *load, item_t *parent, const cJSON *json) {
    item_t *layer = p2l_add_item(load, P2_LEVEL_LAYER, parent);
    layer->info.name = p2l_keep_text(load, p2l_string(load, json, "name"));
    p2l_at_item(load, layer);
    layer->info.number = p2l_id(load, json, "id");
    layer->info.class_name = p2l_keep_text(load, p2l_string(load, json, "class"));
    layer->info.image = p2l_keep_text(load, p2l_string(load, json, "image"));
    layer->info.flags = p2l_number(load, json, "visible", 1) != 0 ? 0 : P2_LEVEL_HIDDEN;
    p2_point_t parallax = p2l_pair(load, json, "parallaxx", "parallaxy", 1);
    layer->has_parallax = parallax.x != 1 || parallax.y != 1 || parent->has_parallax;
    layer->properties[OWN_PROPERTIES] = p2l_tiled_properties(load, json);
    return layer;
}

static void read_layers(map_t *map, item_t *parent, p2_point_t outer_offset, const cJSON *owner) {
    load_t *load = map->tiled.load;
    P2L_EACH(json, p2l_objects(load, owner, "layers")) {
        item_t *layer = add_layer(load, parent, json);
        p2_point_t offset = p2l_pair(load, json, "offsetx", "offsety", 0);
        offset = p2_point(offset.x + outer_offset.x, offset.y + outer_offset.y);
        p2l_place_rectangle(load, layer, offset, p2_point(0, 0));
        const char *type = p2l_string(load, json, "type");
        if (strcmp(type, "tilelayer") == 0) {
            read_tile_layer(map, layer, offset, json);
        } else if (strcmp(type, "objectgroup") == 0) {
            P2L_EACH(object, p2l_objects(load, json, "objects"))
                p2l_read_tiled_object(&map->tiled, layer, offset, object);
        } else if (strcmp(type, "group") == 0) {
            read_layers(map, layer, offset, json);
        } else if (strcmp(type, "imagelayer") == 0) {
            p2l_warn(load, "image layers were skipped", 1);
        } else {
            p2l_refuse(load, P2_ERROR_DAMAGED, "\"type\" is \"%.40s\", which is no type of layer", type);
        }
    }
}

static bool find_usage(void *context, uint32_t gid, usage_t *usage) {
    map_t *map = context;
    shown_tile_t shown = p2l_find_tile(map->tiled.load, &map->tiled.tilesets, gid);
    if (shown.tile) *usage = (usage_t){.tile = shown.tile, .to_cell = p2l_tile_in_cell(shown, map->cell_size)};
    return shown.tile != NULL;
}

static void read_cells(map_t *map, tile_layer_t layer) {
    load_t *load = map->tiled.load;
    grid_t *grid = layer.item->grid;
    p2l_at_item(load, layer.item);
    const char *encoding = p2l_string(load, layer.json, "encoding");
    const char *compression = p2l_string(load, layer.json, "compression");
    for (int32_t i = 0; i < grid->chunks.count; i++) p2l_decode_cells(load, &grid->chunks.at[i], encoding, compression);
    p2l_index_cells(load, grid, find_usage, map);
}

static void check_is_map(load_t *load, const cJSON *root) {
    const char *type = p2l_string(load, root, "type");
    const char *orientation = p2l_string(load, root, "orientation");
    if (*type && strcmp(type, "map") != 0) p2l_refuse(load, P2_ERROR_DAMAGED, "this is a %.40s, and no map", type);
    if (!*orientation)
        p2l_refuse(load, P2_ERROR_DAMAGED, "this is no Tiled map, which has an \"orientation\", nor an LDtk project");
    if (strcmp(orientation, "orthogonal") != 0)
        p2l_refuse(load, P2_ERROR_UNSUPPORTED, "the orientation is \"%.40s\"; only orthogonal maps are read",
                   orientation);
    if (load->def.map) p2l_refuse(load, P2_ERROR_OUT_OF_RANGE, "def.map is set, but this is no LDtk project");
}

/* An infinite map's width and height mean nothing, so it is as large as its cells. */
static void place_map(const map_t *map, item_t *item, const cJSON *root) {
    load_t *load = map->tiled.load;
    p2_point_t cells = p2l_pair(load, root, "width", "height", 0);
    p2l_place_rectangle(load, item, p2_point(0, 0), p2_point(cells.x * map->cell_size.x, cells.y * map->cell_size.y));
    bool is_first = true;
    for (int32_t i = 0; map->is_infinite && i < map->tile_layers.count; i++) {
        const item_t *layer = map->tile_layers.at[i].item;
        if (layer->grid->chunks.count == 0) continue;
        item->info.bounds = is_first ? layer->info.bounds : p2_bounds_union(item->info.bounds, layer->info.bounds);
        is_first = false;
    }
}

void p2l_read_tiled(load_t *load, const cJSON *root) {
    check_is_map(load, root);
    map_t map = {.tiled = {.load = load}, .is_infinite = p2l_number(load, root, "infinite", 0) != 0};
    map.cell_size.x = p2l_integer(load, root, "tilewidth", 1, MAX_PIXELS);
    map.cell_size.y = p2l_integer(load, root, "tileheight", 1, MAX_PIXELS);
    p2l_set_scale(load, map.cell_size.y);
    item_t *item = p2l_add_item(load, P2_LEVEL_MAP, NULL);
    item->info.class_name = p2l_keep_text(load, p2l_string(load, root, "class"));
    item->properties[OWN_PROPERTIES] = p2l_tiled_properties(load, root);

    P2L_EACH(entry, p2l_objects(load, root, "tilesets"))
        p2l_add_tileset(load, &map.tiled.store, &map.tiled.tilesets, entry);
    p2l_sort_tilesets(&map.tiled.tilesets);
    load->place.part[0] = 0;
    read_layers(&map, item, p2_point(0, 0), root);
    for (int32_t i = 0; i < map.tile_layers.count; i++) read_cells(&map, map.tile_layers.at[i]);
    load->place.part[0] = 0;
    place_map(&map, item, root);
}
