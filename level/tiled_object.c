#include "tiled_object.h"

#include "file.h"
#include "items.h"
#include "tiled_parts.h"

#include <string.h>

/* What an object and a template both say. */
typedef struct object_t {
    const char *name, *class_name, *text;
    figure_t figure;
    shown_tile_t shown;
    double rotation;
    bool is_visible;
    properties_t properties;
} object_t;

static const object_t plain_object = {.name = "", .class_name = "", .text = "", .is_visible = true};

static object_t read_over(load_t *load, object_t object, const cJSON *json, const tileset_ranges_t *tilesets) {
    const char *name = p2l_string(load, json, "name");
    if (*name) object.name = p2l_keep_text(load, name);
    const char *class_name = p2l_tiled_class(load, json);
    if (*class_name) object.class_name = class_name;
    const cJSON *text = p2l_object(load, json, "text");
    if (text) object.text = p2l_keep_text(load, p2l_string(load, text, "text"));
    object.figure = p2l_tiled_figure(load, json, object.figure);
    const cJSON *gid = p2l_member(json, "gid");
    if (gid) object.shown = p2l_find_tile(load, tilesets, p2l_unsigned(load, gid, "gid"));
    object.rotation = p2l_number(load, json, "rotation", object.rotation);
    object.is_visible = p2l_number(load, json, "visible", object.is_visible) != 0;
    object.properties = p2l_tiled_properties(load, json);
    return object;
}

static object_t read_template(tiled_t *tiled, const char *path) {
    load_t *load = tiled->load;
    place_t outer = load->place;
    const cJSON *root = p2l_open_document(load, path);
    const cJSON *json = p2l_object(load, root, "object");
    if (!json) p2l_refuse(load, P2_ERROR_DAMAGED, "this is no template");
    if (p2l_member(json, "template")) p2l_refuse(load, P2_ERROR_UNSUPPORTED, "a template cannot use a template");
    tileset_ranges_t tilesets = {0};
    const cJSON *tileset = p2l_object(load, root, "tileset");
    if (tileset) p2l_add_tileset(load, &tiled->store, &tilesets, tileset);
    p2l_at(load, "its object");
    object_t object = read_over(load, plain_object, json, &tilesets);
    load->place = outer;
    return object;
}

static object_t find_template(tiled_t *tiled, const char *reference) {
    load_t *load = tiled->load;
    const char *path = p2l_referred_path(load, reference);
    int32_t *index = p2l_table_value(load, &tiled->templates_by_path, path, strlen(path));
    if (*index == 0) {
        object_t object = read_template(tiled, path);
        *P2L_APPEND(load, &load->memory, tiled->templates) = object;
        *index = tiled->templates.count;
    }
    return tiled->templates.at[*index - 1];
}

static void place_sprite(load_t *load, item_t *item, const object_t *object, p2_point_t anchor) {
    shown_tile_t shown = object->shown;
    p2_point_t size = object->figure.size;
    if (size.x == 0) size.x = shown.tile->figure.size.x;
    if (size.y == 0) size.y = shown.tile->figure.size.y;
    item->figure = (figure_t){.form = P2_LEVEL_SPRITE, .size = size};
    p2_point_t alignment = p2l_tile_alignment(shown);
    p2l_place_object(load, item, anchor, p2_point(alignment.x * size.x, alignment.y * size.y), object->rotation);
    item->to_body = p2l_tile_in_object(shown, size);

    item->tile = shown.tile;
    item->info.tile = shown.tile->info.id;
    item->info.image = shown.tile->info.image;
    item->info.flags |= (shown.flip_x ? P2_LEVEL_FLIP_X : 0) | (shown.flip_y ? P2_LEVEL_FLIP_Y : 0);
    if (!*item->info.class_name) item->info.class_name = shown.tile->info.class_name;
    item->properties[TILE_PROPERTIES] = shown.tile->properties[TILE_PROPERTIES];
    item->properties[TILESET_PROPERTIES] = shown.tile->properties[TILESET_PROPERTIES];
}

static void place_figure(load_t *load, item_t *item, const object_t *object, p2_point_t anchor) {
    item->figure = object->figure;
    bool may_be_point = item->figure.form <= P2_LEVEL_CAPSULE; /* Before Tiled 1.1 a point was a rectangle. */
    if (may_be_point && item->figure.size.x == 0 && item->figure.size.y == 0) item->figure.form = P2_LEVEL_POINT;
    p2l_place_object(load, item, anchor, p2_point(0, 0), object->rotation);
}

void p2l_read_tiled_object(tiled_t *tiled, item_t *layer, p2_point_t offset, const cJSON *json) {
    load_t *load = tiled->load;
    item_t *item = p2l_add_item(load, P2_LEVEL_OBJECT, layer);
    item->info.number = p2l_id(load, json, "id");
    p2l_at_item(load, item);
    const char *reference = p2l_string(load, json, "template");
    object_t base = *reference ? find_template(tiled, reference) : plain_object;
    object_t object = read_over(load, base, json, &tiled->tilesets);

    item->info.name = object.name;
    item->info.class_name = object.class_name;
    item->info.text = object.text;
    item->info.flags = object.is_visible ? 0 : P2_LEVEL_HIDDEN;
    item->properties[OWN_PROPERTIES] = object.properties;
    item->properties[TEMPLATE_PROPERTIES] = base.properties;
    p2_point_t anchor = p2l_pair(load, json, "x", "y", 0);
    anchor = p2_point(anchor.x + offset.x, anchor.y + offset.y);
    if (object.shown.tile) place_sprite(load, item, &object, anchor);
    else place_figure(load, item, &object, anchor);
}
