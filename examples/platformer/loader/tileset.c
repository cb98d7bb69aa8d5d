#include "tileset.h"

#include "figure.h"
#include "properties.h"

#include <stdio.h>
#include <string.h>

static const uint32_t flip_horizontal = 1U << 31;
static const uint32_t flip_vertical = 1U << 30;
static const uint32_t flip_diagonal = 1U << 29;
static const uint32_t id_bits = (1U << 28) - 1; /* The bit above these turns hexagons, and may be left over. */

typedef struct collider_t {
    figure_t figure; /* From the tile's top left corner. */
    p2_shape_def_t def;
} collider_t;

typedef struct tile_t {
    int id;
    p2_vec2_t size;
    bool diggable;
    int collider_count;
    collider_t *colliders;
} tile_t;

typedef struct tileset_t {
    const char *name;
    int first_gid;
    int plain_count; /* Ids below this that are not among `tiles` stand for `plain`. */
    int tile_count;
    tile_t *tiles;
    tile_t plain;
    p2_vec2_t offset;
    bool stretches; /* Its tiles to the map's grid. */
} tileset_t;

static tile_t full_tile(loader_t *loader, p2_vec2_t size, p2_shape_def_t def) {
    collider_t *collider = loader_allocate(loader, 1, sizeof *collider);
    *collider = (collider_t){figure_rectangle(loader, size), def};
    return (tile_t){.size = size, .collider_count = 1, .colliders = collider};
}

static void read_colliders(loader_t *loader, const cJSON *group, p2_shape_def_t def, tile_t *tile) {
    const cJSON *objects = json_list(loader, group, "objects");
    tile->colliders = loader_allocate(loader, (size_t)cJSON_GetArraySize(objects), sizeof *tile->colliders);
    tile->collider_count = 0;
    cJSON *object = NULL;
    cJSON_ArrayForEach(object, objects) {
        figure_t figure;
        if (!figure_read(loader, object, &figure)) continue;
        if (figure.count == 0) {
            loader_skip(loader, "a collision shape with no size");
            continue;
        }
        p2_vec2_t position = p2_point_sub(json_offset(loader, group, json_point(loader, object)), p2_point(0, 0));
        for (int i = 0; i < figure.count; i++) figure.points[i] = p2_add(figure.points[i], position);
        tile->colliders[tile->collider_count++] = (collider_t){figure, take_surface(loader, object, def)};
        if (*json_class(loader, object)) loader_skip(loader, "class \"%s\"", json_class(loader, object));
        skip_other_properties(loader, object);
    }
    skip_other_properties(loader, group);
}

/* In a collection of images each tile has its own size, and may be a part of its image. */
static p2_vec2_t tile_size(loader_t *loader, const cJSON *json, p2_vec2_t usual) {
    double width = json_number(loader, json, "width", json_number(loader, json, "imagewidth", (double)usual.x));
    double height = json_number(loader, json, "height", json_number(loader, json, "imageheight", (double)usual.y));
    return p2_vec2((float)width, (float)height);
}

static tile_t read_tile(loader_t *loader, const tileset_t *tileset, cJSON *json) {
    int id = json_int(loader, json, "id", 0, MAX_PIXELS);
    loader_at(loader, "tileset \"%s\", tile %d", tileset->name, id);
    p2_shape_def_t def = take_surface(loader, json, p2_shape_def());
    tile_t tile = full_tile(loader, tile_size(loader, json, tileset->plain.size), def);
    tile.id = id;
    tile.diggable = take_bool(loader, json, "diggable", false);

    const cJSON *group = json_object(loader, json, "objectgroup");
    if (!take_bool(loader, json, "solid", true)) tile.collider_count = 0;
    else if (cJSON_GetArraySize(json_list(loader, group, "objects")) > 0) read_colliders(loader, group, def, &tile);

    if (*json_class(loader, json)) loader_skip(loader, "class \"%s\"", json_class(loader, json));
    if (json_has(json, "animation")) loader_skip(loader, "its animation");
    skip_other_properties(loader, json);
    return tile;
}

static void read_tileset(loader_t *loader, const cJSON *json, tileset_t *tileset) {
    tileset->name = json_string(loader, json, "name");
    loader_at(loader, "tileset \"%s\"", tileset->name);
    p2_vec2_t size = {(float)json_int(loader, json, "tilewidth", 1, MAX_PIXELS),
                      (float)json_int(loader, json, "tileheight", 1, MAX_PIXELS)};
    tileset->plain = full_tile(loader, size, p2_shape_def());
    tileset->plain_count = json_has(json, "image") ? json_int(loader, json, "tilecount", 0, MAX_PIXELS) : 0;
    tileset->stretches = strcmp(json_string(loader, json, "tilerendersize"), "grid") == 0;
    const cJSON *offset = json_object(loader, json, "tileoffset");
    if (offset) tileset->offset = p2_point_sub(json_point(loader, offset), p2_point(0, 0));
    if (strcmp(json_string(loader, json_object(loader, json, "grid"), "orientation"), "isometric") == 0)
        loader_refuse(loader, "its grid is isometric");
    skip_other_properties(loader, json);

    const cJSON *tiles = json_list(loader, json, "tiles");
    tileset->tiles = loader_allocate(loader, (size_t)cJSON_GetArraySize(tiles), sizeof *tileset->tiles);
    cJSON *tile = NULL;
    cJSON_ArrayForEach(tile, tiles) { tileset->tiles[tileset->tile_count++] = read_tile(loader, tileset, tile); }
}

static const char *path_beside(loader_t *loader, const char *file, const char *name) {
    bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    size_t folder = is_absolute ? 0 : strlen(file);
    while (folder > 0 && !strchr("/\\", file[folder - 1])) folder--;
    size_t size = folder + strlen(name) + 1;
    char *path = loader_allocate(loader, size, 1);
    (void)snprintf(path, size, "%.*s%s", (int)folder, file, name);
    return path;
}

void tilesets_read(loader_t *loader, const cJSON *map) {
    const char *map_path = loader->path;
    const cJSON *entries = json_list(loader, map, "tilesets");
    loader->tilesets = loader_allocate(loader, (size_t)cJSON_GetArraySize(entries), sizeof *loader->tilesets);
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, entries) {
        tileset_t *tileset = &loader->tilesets[loader->tileset_count++];
        loader_at(loader, "tileset %d", loader->tileset_count);
        tileset->first_gid = json_int(loader, entry, "firstgid", 1, MAX_PIXELS);
        const char *source = json_string(loader, entry, "source");
        if (*source) loader->path = path_beside(loader, map_path, source);
        read_tileset(loader, *source ? json_read_file(loader, "tileset") : entry, tileset);
        loader->path = map_path;
    }
}

static const tileset_t *find_tileset(const loader_t *loader, int gid) {
    const tileset_t *found = NULL;
    for (int i = 0; i < loader->tileset_count; i++) {
        const tileset_t *tileset = &loader->tilesets[i];
        if (tileset->first_gid <= gid && (!found || tileset->first_gid > found->first_gid)) found = tileset;
    }
    return found;
}

static const tile_t *find_tile(const tileset_t *tileset, int id) {
    for (int i = 0; i < tileset->tile_count; i++)
        if (tileset->tiles[i].id == id) return &tileset->tiles[i];
    return id < tileset->plain_count ? &tileset->plain : NULL;
}

/* Tiled swaps a tile's axes first and then mirrors it. What results stands on the cell's lower left corner. */
static placement_t flipped(uint32_t gid, p2_vec2_t size, p2_vec2_t offset) {
    bool swap = gid & flip_diagonal;
    if (swap) size = p2_vec2(size.y, size.x);
    p2_vec2_t across = {gid & flip_horizontal ? -1.0f : 1.0f, 0};
    p2_vec2_t down = {0, gid & flip_vertical ? 1.0f : -1.0f};
    p2_vec2_t corner = {across.x < 0 ? size.x : 0, down.y < 0 ? size.y : 0};
    return (placement_t){{swap ? down : across, swap ? across : down}, {corner.x + offset.x, corner.y - offset.y}};
}

placed_tile_t tilesets_place(loader_t *loader, uint32_t gid) {
    int id = (int)(gid & id_bits);
    const tileset_t *tileset = find_tileset(loader, id);
    const tile_t *tile = tileset ? find_tile(tileset, id - tileset->first_gid) : NULL;
    if (!tile) loader_refuse(loader, "no tileset has a tile with the global id %d", id);
    if (tileset->stretches && (tile->size.x != (float)loader->tile_width || tile->size.y != (float)loader->tile_height))
        loader_refuse(loader, "tileset \"%s\" resizes its tiles by \"tilerendersize\"", tileset->name);

    placement_t placement = flipped(gid, tile->size, tileset->offset);
    piece_t *pieces = loader_allocate(loader, (size_t)tile->collider_count, sizeof *pieces);
    for (int i = 0; i < tile->collider_count; i++)
        pieces[i] = (piece_t){figure_geometry(loader, &tile->colliders[i].figure, placement), tile->colliders[i].def};
    return (placed_tile_t){pieces, tile->collider_count, tile->diggable};
}
