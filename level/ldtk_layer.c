#include "ldtk_layer.h"

#include "cells.h"
#include "items.h"
#include "ldtk_fields.h"

#include <string.h>

/* Of a layer, an entity, or a value of an integer grid. */
typedef struct definition_t {
    bool has_parallax, is_ellipse;
    const char *identifier;
    item_t *tile;
} definition_t;

enum { NO_VALUE = 0 };

/* One that the project lacks is plain. The address holds until the next call. */
static definition_t *definition(ldtk_t *ldtk, int32_t uid, int32_t value) {
    const int32_t key[] = {uid, value};
    int32_t *index = p2l_table_value(ldtk->load, &ldtk->by_uid, key, sizeof key);
    if (*index == 0) {
        P2L_APPEND(ldtk->load, &ldtk->load->memory, ldtk->definitions)->identifier = "";
        *index = ldtk->definitions.count;
    }
    return &ldtk->definitions.at[*index - 1];
}

void p2l_read_ldtk_definitions(ldtk_t *ldtk, const cJSON *defs) {
    load_t *load = ldtk->load;
    P2L_EACH(layer, p2l_objects(load, defs, "layers")) {
        int32_t uid = p2l_id(load, layer, "uid");
        p2_point_t parallax = p2l_pair(load, layer, "parallaxFactorX", "parallaxFactorY", 0);
        definition(ldtk, uid, NO_VALUE)->has_parallax = parallax.x != 0 || parallax.y != 0;
        P2L_EACH(value, p2l_objects(load, layer, "intGridValues")) {
            const char *identifier = p2l_keep_text(load, p2l_string(load, value, "identifier"));
            definition(ldtk, uid, p2l_id(load, value, "value"))->identifier = identifier;
        }
    }
    P2L_EACH(entity, p2l_objects(load, defs, "entities")) {
        bool is_ellipse = p2l_string_is(load, entity, "renderMode", "Ellipse");
        definition(ldtk, p2l_id(load, entity, "uid"), NO_VALUE)->is_ellipse = is_ellipse;
    }
}

typedef struct int_grid_t {
    ldtk_t *ldtk;
    const item_t *layer;
    int32_t uid;
} int_grid_t;

static bool find_usage(void *context, uint32_t value, usage_t *usage) {
    const int_grid_t *grid = context;
    load_t *load = grid->ldtk->load;
    if (value > INT32_MAX) p2l_refuse(load, P2_ERROR_DAMAGED, "a cell's value is over %d", INT32_MAX);
    p2_point_t cell = grid->layer->grid->cell_size;
    definition_t *known = definition(grid->ldtk, grid->uid, (int32_t)value);
    if (!known->tile) {
        known->tile = p2l_add_item(load, P2_LEVEL_TILE, NULL);
        known->tile->info.number = (int32_t)value;
        known->tile->info.name = grid->layer->info.name;
        known->tile->info.class_name = known->identifier;
        p2l_size_tile(load, known->tile, cell);
    }
    p2_point_t size = known->tile->figure.size;
    *usage = (usage_t){.tile = known->tile, .to_cell = affine_scale(cell.x / size.x, cell.y / size.y)};
    return true;
}

static void read_int_grid(ldtk_t *ldtk, item_t *layer, p2_point_t offset, double cell_size, const cJSON *json) {
    load_t *load = ldtk->load;
    chunk_t chunk = {.data = p2l_array(load, json, "intGridCsv")};
    if (!chunk.data)
        p2l_refuse(load, P2_ERROR_UNSUPPORTED, "\"intGridCsv\" is missing, as before LDtk 0.8: save the project again");
    chunk.columns = p2l_integer(load, json, "__cWid", 0, INT32_MAX);
    chunk.rows = p2l_integer(load, json, "__cHei", 0, INT32_MAX);
    grid_t *grid = p2l_add_grid(load, layer, offset, p2_point(cell_size, cell_size));
    p2l_add_chunk(load, layer, chunk);
    p2l_decode_cells(load, grid->chunks.at, "", "");
    p2l_index_cells(load, grid, find_usage, &(int_grid_t){ldtk, layer, layer->info.number});
}

static p2_point_t read_pair(load_t *load, const cJSON *owner, const char *key) {
    const cJSON *array = p2l_array(load, owner, key);
    if (!array) return p2_point(0, 0);
    p2_point_t pair = {cJSON_GetNumberValue(cJSON_GetArrayItem(array, 0)),
                       cJSON_GetNumberValue(cJSON_GetArrayItem(array, 1))};
    if (!(fabs(pair.x) <= MAX_PIXELS && fabs(pair.y) <= MAX_PIXELS))
        p2l_refuse(load, P2_ERROR_DAMAGED, "\"%s\" must be two numbers within %d of 0", key, MAX_PIXELS);
    return pair;
}

static void read_entity(ldtk_t *ldtk, item_t *layer, p2_point_t offset, double cell_size, const cJSON *json) {
    load_t *load = ldtk->load;
    item_t *entity = p2l_add_item(load, P2_LEVEL_OBJECT, layer);
    entity->info.name = p2l_keep_text(load, p2l_string(load, json, "iid"));
    p2l_at_item(load, entity);
    entity->info.class_name = p2l_keep_text(load, p2l_string(load, json, "__identifier"));
    affine_t cells_to_map = affine_then(affine_scale(cell_size, cell_size), affine_shift(offset.x, offset.y));
    entity->properties[OWN_PROPERTIES] = p2l_ldtk_properties(load, json, affine_then(cells_to_map, load->to_world));

    bool is_ellipse = definition(ldtk, p2l_id(load, json, "defUid"), NO_VALUE)->is_ellipse;
    p2_point_t size = p2l_pair(load, json, "width", "height", 0);
    entity->figure = (figure_t){.form = is_ellipse ? P2_LEVEL_ELLIPSE : P2_LEVEL_RECTANGLE, .size = size};
    p2_point_t anchor = read_pair(load, json, "px");
    p2_point_t pivot = read_pair(load, json, "__pivot");
    p2l_place_object(load, entity, p2_point(anchor.x + offset.x, anchor.y + offset.y),
                     p2_point(pivot.x * size.x, pivot.y * size.y), 0);
}

void p2l_read_ldtk_layer(ldtk_t *ldtk, item_t *map, p2_point_t corner, const cJSON *json) {
    load_t *load = ldtk->load;
    item_t *layer = p2l_add_item(load, P2_LEVEL_LAYER, map);
    layer->info.name = p2l_keep_text(load, p2l_string(load, json, "__identifier"));
    p2l_at(load, "level \"%.80s\", layer \"%.80s\"", map->info.name, layer->info.name);
    layer->info.number = p2l_id(load, json, "layerDefUid");
    layer->info.flags = p2l_number(load, json, "visible", 1) != 0 ? 0 : P2_LEVEL_HIDDEN;
    layer->has_parallax = definition(ldtk, layer->info.number, NO_VALUE)->has_parallax;
    p2_point_t offset = p2l_pair(load, json, "__pxTotalOffsetX", "__pxTotalOffsetY", 0);
    offset = p2_point(corner.x + offset.x, corner.y + offset.y);
    p2l_place_rectangle(load, layer, offset, p2_point(0, 0));

    double cell_size = p2l_integer(load, json, "__gridSize", 1, MAX_PIXELS);
    const char *type = p2l_string(load, json, "__type");
    if (strcmp(type, "IntGrid") == 0) {
        read_int_grid(ldtk, layer, offset, cell_size, json);
    } else if (strcmp(type, "Entities") == 0) {
        P2L_EACH(entity, p2l_objects(load, json, "entityInstances"))
            read_entity(ldtk, layer, offset, cell_size, entity);
    } else {
        p2l_warn(load, "layers that hold only pictures were skipped", 1);
    }
}
