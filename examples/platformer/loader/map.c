/* Reads a map's own fields, and walks its layers. */
#include "layers.h"
#include "properties.h"
#include "tileset.h"

#include <stdlib.h>
#include <string.h>

static bool has_parallax(loader_t *loader, const cJSON *layer) {
    return json_number(loader, layer, "parallaxx", 1) != 1 || json_number(loader, layer, "parallaxy", 1) != 1;
}

/* Hidden layers count, since collision layers are often hidden while the art is drawn. */
// NOLINTNEXTLINE(misc-no-recursion): groups nest, no deeper than cJSON's own limit.
static void build_layers(loader_t *loader, const cJSON *owner, p2_point_t outer_offset) {
    const cJSON *layers = json_required_list(loader, owner, "layers");
    cJSON *layer = NULL;
    cJSON_ArrayForEach(layer, layers) {
        loader_at(loader, "layer \"%s\"", json_string(loader, layer, "name"));
        if (!take_bool(loader, layer, "solid", true)) continue;
        skip_other_properties(loader, layer);
        if (json_has(layer, "class")) loader_skip(loader, "class \"%s\"", json_class(loader, layer));
        const char *type = json_string(loader, layer, "type");
        p2_point_t offset = json_offset(loader, layer, outer_offset);
        if (has_parallax(loader, layer)) loader_skip(loader, "a layer with parallax");
        else if (strcmp(type, "tilelayer") == 0) tile_layer_build(loader, layer, offset);
        else if (strcmp(type, "objectgroup") == 0) object_layer_build(loader, layer, offset);
        else if (strcmp(type, "group") == 0) build_layers(loader, layer, offset);
        else loader_skip(loader, "a layer of type \"%s\"", type);
    }
}

static void build_map(loader_t *loader) {
    const cJSON *map = json_read_file(loader, "map");
    const char *orientation = json_string(loader, map, "orientation");
    if (strcmp(orientation, "orthogonal") != 0)
        loader_refuse(loader, "the orientation is \"%s\"; only orthogonal maps are read", orientation);
    loader->tile_width = json_int(loader, map, "tilewidth", 1, MAX_PIXELS);
    loader->tile_height = json_int(loader, map, "tileheight", 1, MAX_PIXELS);
    p2_point_t far_corner = {json_number(loader, map, "width", 0) * loader->tile_width,
                             json_number(loader, map, "height", 0) * loader->tile_height};
    far_corner = loader_to_world(loader, far_corner);
    loader->level->bounds = (p2_bounds_t){{0, far_corner.y}, {far_corner.x, 0}};
    skip_other_properties(loader, map);

    loader_check(loader, p2_world_create(NULL, &loader->level->world));
    tilesets_read(loader, map);
    loader_at(loader, "map");
    build_layers(loader, map, p2_point(0, 0));
}

/* Apart from level_load(), because a jump leaves the changed locals of the function that set it undefined. */
static bool try_build_map(loader_t *loader) {
    if (setjmp(loader->on_refusal)) return false;
    loader->level = calloc(1, sizeof *loader->level);
    if (!loader->level) loader_refuse(loader, "out of memory");
    build_map(loader);
    return true;
}

level_t *level_load(const char *path, level_log_fn *log) {
    loader_t loader = {.log = log, .path = path};
    bool built = try_build_map(&loader);
    loader_release(&loader);
    if (built) return loader.level;
    level_free(loader.level);
    return NULL;
}
