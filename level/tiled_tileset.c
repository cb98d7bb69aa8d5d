#include "tiled_tileset.h"

#include "file.h"
#include "items.h"
#include "tiled_parts.h"

#include <stdlib.h>
#include <string.h>

/* The bit below the three flips turns hexagons, and may be left over from another orientation. */
enum { FLIP_X_BIT = 31, FLIP_Y_BIT = 30, FLIP_DIAGONAL_BIT = 29, MAX_TILE_ID = (1 << 28) - 1 };

typedef struct tile_entry_t {
    const cJSON *json; /* Null for a tile that the file says nothing of. */
    properties_t properties;
    item_t *item;
} tile_entry_t;

struct tileset_t {
    const char *file;
    const cJSON *json; /* Null until an external one is opened. */
    bool is_read, fits_grid, keeps_aspect, is_isometric;
    const char *name, *image;
    p2_point_t tile_size, offset, alignment;
    int32_t plain_count; /* Ids below this need no entry. */
    properties_t properties;
    siblings_t siblings;
    P2L_LIST(tile_entry_t) tiles;
    table_t by_id;
};

typedef struct range_t {
    int32_t first_gid, order;
    tileset_t *tileset;
} range_t;

static tileset_t *new_tileset(load_t *load, const char *file, const cJSON *json) {
    tileset_t *tileset = p2l_take(load, &load->memory, 1, sizeof *tileset);
    tileset->file = file;
    tileset->json = json;
    return tileset;
}

static tileset_t *external_tileset(load_t *load, tileset_store_t *store, const char *source) {
    const char *path = p2l_referred_path(load, source);
    int32_t *index = p2l_table_value(load, &store->by_path, path, strlen(path));
    if (*index == 0) {
        tileset_t *tileset = new_tileset(load, path, NULL);
        *P2L_APPEND(load, &load->memory, store->list) = tileset;
        *index = store->list.count;
    }
    return store->list.at[*index - 1];
}

void p2l_add_tileset(load_t *load, tileset_store_t *store, tileset_ranges_t *ranges, const cJSON *entry) {
    p2l_at(load, "tileset %d", ranges->list.count + 1);
    p2l_spend(load, TOTAL_ITEMS, 1);
    const char *source = p2l_string(load, entry, "source");
    range_t range = {p2l_integer(load, entry, "firstgid", 1, MAX_TILE_ID), ranges->list.count, NULL};
    range.tileset = *source ? external_tileset(load, store, source) : new_tileset(load, load->place.file, entry);
    *P2L_APPEND(load, &load->memory, ranges->list) = range;
}

static int by_first_gid(const void *a, const void *b) {
    const range_t *first = a, *second = b;
    return first->first_gid != second->first_gid ? first->first_gid - second->first_gid : first->order - second->order;
}

void p2l_sort_tilesets(tileset_ranges_t *ranges) {
    if (ranges->list.count) qsort(ranges->list.at, (size_t)ranges->list.count, sizeof(range_t), by_first_gid);
}

static tile_entry_t *tile_entry(load_t *load, tileset_t *tileset, int32_t id) {
    int32_t *index = p2l_table_value(load, &tileset->by_id, &id, sizeof id);
    if (*index == 0) {
        (void)P2L_APPEND(load, &load->memory, tileset->tiles);
        *index = tileset->tiles.count;
    }
    return &tileset->tiles.at[*index - 1];
}

static p2_point_t read_alignment(load_t *load, const cJSON *json) {
    const char *name = p2l_string(load, json, "objectalignment");
    if (!*name || strcmp(name, "unspecified") == 0) name = "bottomleft";
    return p2_point(strstr(name, "left")    ? 0
                    : strstr(name, "right") ? 1
                                            : 0.5,
                    strstr(name, "top")      ? 0
                    : strstr(name, "bottom") ? 1
                                             : 0.5);
}

static void read_tileset(load_t *load, tileset_t *tileset) {
    if (!tileset->json) tileset->json = p2l_open_document(load, tileset->file);
    const cJSON *json = tileset->json;
    if (p2l_member(json, "layers") || p2l_string_is(load, json, "type", "map") || p2l_member(json, "source"))
        p2l_refuse(load, P2_ERROR_DAMAGED, "this is no tileset");
    tileset->name = p2l_keep_text(load, p2l_string(load, json, "name"));
    p2l_at(load, "tileset \"%.80s\"", tileset->name);
    if (p2l_member(json, "tileproperties") || cJSON_IsObject(p2l_member(json, "tiles"))) p2l_refuse_old_json(load);

    tileset->image = p2l_keep_text(load, p2l_string(load, json, "image"));
    tileset->tile_size.x = p2l_integer(load, json, "tilewidth", 0, MAX_PIXELS);
    tileset->tile_size.y = p2l_integer(load, json, "tileheight", 0, MAX_PIXELS);
    bool has_picture = *tileset->image || p2l_member(json, "imagewidth");
    int32_t count = (int32_t)p2l_number(load, json, "tilecount", 0); /* Tiled saves 0 if it cannot find the picture. */
    tileset->plain_count = !has_picture ? 0 : count ? count : MAX_TILE_ID;
    tileset->offset = p2l_pair(load, p2l_object(load, json, "tileoffset"), "x", "y", 0);
    tileset->alignment = read_alignment(load, json);
    tileset->fits_grid = p2l_string_is(load, json, "tilerendersize", "grid");
    tileset->keeps_aspect = p2l_string_is(load, json, "fillmode", "preserve-aspect-fit");
    tileset->is_isometric = p2l_string_is(load, p2l_object(load, json, "grid"), "orientation", "isometric");
    tileset->properties = p2l_tiled_properties(load, json);
    P2L_EACH(tile, p2l_objects(load, json, "tiles")) {
        tile_entry_t entry = {tile, p2l_tiled_properties(load, tile), NULL};
        *tile_entry(load, tileset, p2l_integer(load, tile, "id", 0, MAX_TILE_ID)) = entry;
        *P2L_APPEND(load, &load->memory, tileset->siblings.list) = entry.properties;
    }
    tileset->is_read = true;
}

static collider_t read_collider(load_t *load, const cJSON *object) {
    if (p2l_member(object, "template"))
        p2l_refuse(load, P2_ERROR_UNSUPPORTED, "a collision shape uses a template: detach it");
    p2_point_t position = p2l_pair(load, object, "x", "y", 0);
    collider_t collider = {.figure = p2l_tiled_figure(load, object, (figure_t){0})};
    collider.to_tile =
        affine_then(affine_turn(p2l_number(load, object, "rotation", 0)), affine_shift(position.x, position.y));
    collider.properties = p2l_tiled_properties(load, object);
    collider.class_name = p2l_tiled_class(load, object);
    return collider;
}

static void read_colliders(load_t *load, item_t *tile, const cJSON *group) {
    const cJSON *objects = p2l_objects(load, group, "objects");
    tile->colliders = p2l_take(load, &load->memory, (size_t)cJSON_GetArraySize(objects), sizeof(collider_t));
    P2L_EACH(object, objects) tile->colliders[tile->collider_count++] = read_collider(load, object);
    p2_point_t offset = p2l_pair(load, group, "offsetx", "offsety", 0);
    if (offset.x != 0 || offset.y != 0)
        p2l_warn(load, "offsets of a tile's collision layer were ignored, as Tiled ignores them on the map", 1);
}

/* In a collection of images each tile has its own size, and may be a part of its image. */
static p2_point_t picture_size(load_t *load, const tileset_t *tileset, const cJSON *json) {
    return p2_point(p2l_number(load, json, "width", p2l_number(load, json, "imagewidth", tileset->tile_size.x)),
                    p2l_number(load, json, "height", p2l_number(load, json, "imageheight", tileset->tile_size.y)));
}

static item_t *read_tile(load_t *load, tileset_t *tileset, int32_t id, tile_entry_t entry) {
    const cJSON *json = entry.json;
    item_t *tile = p2l_add_item(load, P2_LEVEL_TILE, NULL);
    tile->info.number = id;
    tile->info.name = tileset->name;
    p2l_at_item(load, tile);
    tile->info.class_name = p2l_tiled_class(load, json);
    const char *image = p2l_string(load, json, "image");
    tile->info.image = *image ? p2l_keep_text(load, image) : tileset->image;
    p2_point_t size = picture_size(load, tileset, json);
    if (size.x < 1 || size.y < 1) p2l_refuse(load, P2_ERROR_DAMAGED, "its size is %g x %g pixels", size.x, size.y);
    p2l_size_tile(load, tile, size);
    tile->is_isometric = tileset->is_isometric;
    tile->properties[TILE_PROPERTIES] = entry.properties;
    tile->siblings = &tileset->siblings;
    tile->properties[TILESET_PROPERTIES] = tileset->properties;
    read_colliders(load, tile, p2l_object(load, json, "objectgroup"));
    return tile;
}

/* Null if the tileset has no such tile. */
static item_t *tile_of(load_t *load, tileset_t *tileset, int32_t id) {
    place_t outer = load->place;
    load->place.file = tileset->file;
    if (!tileset->is_read) read_tileset(load, tileset);
    tile_entry_t *entry = tile_entry(load, tileset, id);
    if (!entry->item && (entry->json || id < tileset->plain_count)) entry->item = read_tile(load, tileset, id, *entry);
    load->place = outer;
    return entry->item;
}

shown_tile_t p2l_find_tile(load_t *load, const tileset_ranges_t *ranges, uint32_t gid) {
    int32_t id = (int32_t)(gid & MAX_TILE_ID);
    if (id == 0) return (shown_tile_t){0};
    int32_t after = 0;
    for (int32_t high = ranges->list.count; after < high;) {
        int32_t middle = (after + high) / 2;
        if (ranges->list.at[middle].first_gid <= id) after = middle + 1;
        else high = middle;
    }
    const range_t *range = after ? &ranges->list.at[after - 1] : NULL;
    item_t *tile = range ? tile_of(load, range->tileset, id - range->first_gid) : NULL;
    if (!tile) p2l_refuse(load, P2_ERROR_DAMAGED, "no tileset has a tile with the global id %d", id);
    return (shown_tile_t){tile, range->tileset, gid >> FLIP_X_BIT & 1, gid >> FLIP_Y_BIT & 1,
                          gid >> FLIP_DIAGONAL_BIT & 1};
}

/* Tiled scales the picture to `size`, swaps its axes, and then mirrors it, all about its centre. A swapped picture
 * keeps the lower left corner that it had. The tileset's offset is scaled, but not mirrored. */
affine_t p2l_tile_in_object(shown_tile_t shown, p2_point_t size) {
    p2_point_t picture = shown.tile->figure.size;
    p2_point_t scale = {size.x / picture.x, size.y / picture.y};
    if (shown.tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    affine_t map = affine_then(affine_shift(-picture.x / 2, -picture.y / 2), affine_scale(scale.x, scale.y));
    if (shown.flip_diagonal) map = affine_then(map, (affine_t){{0, 1}, {1, 0}, {0, 0}});
    map = affine_then(map, affine_scale(shown.flip_x ? -1 : 1, shown.flip_y ? -1 : 1));
    double swap_shift = shown.flip_diagonal ? (size.y - size.x) / 2 : 0;
    p2_point_t offset = shown.tileset->offset;
    return affine_then(map, affine_shift(offset.x * scale.x + swap_shift, offset.y * scale.y + swap_shift));
}

/* A tile stands on its cell's lower left corner. */
affine_t p2l_tile_in_cell(shown_tile_t shown, p2_point_t cell_size) {
    p2_point_t size = shown.tileset->fits_grid ? cell_size : shown.tile->figure.size;
    return affine_then(p2l_tile_in_object(shown, size), affine_shift(size.x / 2, cell_size.y - size.y / 2));
}

p2_point_t p2l_tile_alignment(shown_tile_t shown) { return shown.tileset->alignment; }
