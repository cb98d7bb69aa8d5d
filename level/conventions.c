#include "conventions.h"

#include "properties.h"
#include "text.h"

/* The properties of an item, or of a collision shape. */
typedef struct owner_t {
    const properties_t *sources;
    int count;
} owner_t;

/* Whether what has no mark is solid. */
typedef struct defaults_t {
    bool tiles, shapes;
} defaults_t;

static owner_t owner_of(const item_t *item) { return (owner_t){item->properties, PROPERTY_SOURCES}; }

static void warn_of_value(load_t *load, const property_t *property) {
    place_t outer = load->place;
    p2l_at(load, "%.140s, where \"%.40s\" is \"%.40s\"", outer.part, property->name, property->text);
    p2l_warn(load, "properties whose values make no sense to the loader were ignored", 1);
    load->place = outer;
}

static bool find_number(load_t *load, owner_t owner, const char *name, double *number) {
    const property_t *property = p2l_find_property(owner.sources, owner.count, name);
    if (!property || !*property->text) return false;
    if (property->is_number) *number = property->number;
    else warn_of_value(load, property);
    return property->is_number;
}

/* Gives `yes` or `no` by the nearest source that has one of the names. Within a source, no wins. */
static mark_t find_switch(load_t *load, owner_t owner, const char *names, mark_t yes, mark_t no) {
    mark_t mark = MARK_NONE;
    for (int i = 0; i < owner.count && mark == MARK_NONE; i++) {
        char name[P2_LEVEL_MAX_NAME + 1];
        double value = 0;
        for (const char *rest = names; owner.sources[i].count && (rest = p2l_next_name(rest, name, sizeof name));)
            if (find_number(load, (owner_t){&owner.sources[i], 1}, name, &value))
                mark = value != 0 && mark != no ? yes : no;
    }
    return mark;
}

static mark_t marked_by_properties(load_t *load, owner_t owner) {
    if (find_switch(load, owner, load->def.sensor_properties, MARK_SENSOR, MARK_SOLID) == MARK_SENSOR)
        return MARK_SENSOR;
    return find_switch(load, owner, load->def.solid_properties, MARK_SOLID, MARK_HOLLOW);
}

static bool find_body_type(load_t *load, owner_t owner, p2_body_type_t *type) {
    static const char *const types[] = {
        [P2_BODY_STATIC] = "static", [P2_BODY_KINEMATIC] = "kinematic", [P2_BODY_DYNAMIC] = "dynamic"};
    char name[P2_LEVEL_MAX_NAME + 1];
    for (const char *rest = load->def.body_type_properties; (rest = p2l_next_name(rest, name, sizeof name));) {
        const property_t *property = p2l_find_property(owner.sources, owner.count, name);
        if (!property || !*property->text) continue;
        for (p2_body_type_t i = 0; i < sizeof types / sizeof *types; i++) {
            if (p2l_compare_names(property->text, types[i]) != 0) continue;
            *type = i;
            return true;
        }
        warn_of_value(load, property);
    }
    return false;
}

/* A file's densities are per square metre, so that it weighs the same in any unit. */
static double per_square_metre(const load_t *load) {
    double metre = load->world_def.length_unit;
    return 1 / (metre * metre);
}

static void read_float(load_t *load, owner_t owner, const char *name, double unit, float *field) {
    double number = 0;
    if (find_number(load, owner, name, &number)) *field = (float)fmax(-1e30, fmin(number * unit, 1e30));
}

static void read_material(load_t *load, owner_t owner, float body_angle, p2_shape_def_t *def) {
    read_float(load, owner, "density", per_square_metre(load), &def->density);
    read_float(load, owner, "friction", 1, &def->friction);
    read_float(load, owner, "restitution", 1, &def->restitution);
    double one_way = 0;
    if (!find_number(load, owner, "one_way", &one_way)) return;
    p2_vec2_t up = {0, load->to_world.down.y > 0 ? -1.0f : 1.0f};
    def->one_way = one_way != 0 ? p2_unrotate(p2_rot(body_angle), up) : p2_vec2(0, 0);
}

static bool is_named_by(const p2_level_item_t *info, bool (*matches)(const char *, const char *), const char *list) {
    return matches(info->class_name, list) || (info->kind != P2_LEVEL_TILE && matches(info->name, list));
}

/* A layer's choice is what its tiles and objects start from. */
static void choose_layer(load_t *load, item_t *layer) {
    const item_t *group = layer->parent;
    mark_t mark = marked_by_properties(load, owner_of(layer));
    if (!mark && is_named_by(&layer->info, p2l_is_word, load->def.solid_properties)) mark = MARK_SOLID;
    if (!mark && is_named_by(&layer->info, p2l_is_word, load->def.sensor_words)) mark = MARK_SENSOR;
    if (group && (!mark || group->mark == MARK_HOLLOW)) mark = group->mark;
    layer->mark = layer->has_parallax ? MARK_HOLLOW : mark;
    if (layer->mark == MARK_HOLLOW) layer->info.flags |= P2_LEVEL_NOT_SOLID;

    layer->choice = p2l_take(load, &load->memory, 1, sizeof(choice_t));
    *layer->choice = group ? *group->choice : (choice_t){false, p2_body_def(), p2_shape_def()};
    if (!group) layer->choice->shape.density = (float)per_square_metre(load);
    layer->has_body_type =
        find_body_type(load, owner_of(layer), &layer->choice->body.type) || (group && group->has_body_type);
    read_material(load, owner_of(layer), 0, &layer->choice->shape);
}

static void mark_tile(load_t *load, item_t *tile) {
    tile->mark = marked_by_properties(load, owner_of(tile));
    if (!tile->mark && is_named_by(&tile->info, p2l_has_word, load->def.sensor_words)) tile->mark = MARK_SENSOR;
    if (tile->mark == MARK_HOLLOW) tile->info.flags |= P2_LEVEL_NOT_SOLID;
}

/* Each tileset is searched once, and is false after that. */
static bool has_solid_sibling(const load_t *load, siblings_t *siblings) {
    if (siblings->is_searched) return false;
    siblings->is_searched = true;
    char name[P2_LEVEL_MAX_NAME + 1];
    for (const char *rest = load->def.solid_properties; (rest = p2l_next_name(rest, name, sizeof name));) {
        for (int32_t i = 0; i < siblings->list.count; i++) {
            const property_t *property = p2l_find_property(&siblings->list.at[i], 1, name);
            if (property && property->number != 0) return true;
        }
    }
    return false;
}

/* To within a pixel, as one is drawn by hand. */
static bool has_full_box(const item_t *tile) {
    const collider_t *box = tile->colliders;
    if (tile->collider_count != 1 || box->figure.form != P2_LEVEL_RECTANGLE) return false;
    p2_point_t near = box->to_tile.shift, far = affine_point(box->to_tile, box->figure.size.x, box->figure.size.y);
    return fmax(fabs(near.x), fabs(near.y)) < 1 && fabs(far.x - tile->figure.size.x) < 1 &&
           fabs(far.y - tile->figure.size.y) < 1;
}

/* Whoever marks what is solid means that the rest is not. So does whoever draws a box round a whole tile, which would
 * be needless if plain tiles were solid. */
static defaults_t find_defaults(const load_t *load) {
    uint32_t flags = load->def.flags;
    defaults_t defaults = {!(flags & P2_LEVEL_UNMARKED_HOLLOW), !(flags & P2_LEVEL_UNMARKED_HOLLOW)};
    for (int32_t i = 0; i < load->level->items.count && !(flags & P2_LEVEL_UNMARKED_SOLID); i++) {
        const item_t *item = load->level->items.at[i];
        if (item->parent && item->parent->mark == MARK_SOLID && item->info.kind == P2_LEVEL_OBJECT)
            defaults = (defaults_t){false, false};
        if (item->mark == MARK_SOLID && (item->info.kind == P2_LEVEL_TILE || item->grid)) defaults.tiles = false;
        if (has_full_box(item)) defaults.tiles = false;
        if (item->siblings && has_solid_sibling(load, item->siblings)) defaults.tiles = false;
    }
    return defaults;
}

static void warn_of_skip(load_t *load, const item_t *layer, mark_t mark, bool is_cell, int32_t count) {
    static const char *const reasons[][2] = {
        {"objects in layers with parallax got no body", "cells in layers with parallax were left empty"},
        {"objects that are marked not solid got no body", "cells that are marked not solid were left empty"},
        {"objects that are not marked solid got no body", "cells that are not marked solid were left empty"}};
    p2l_warn(load, reasons[layer->has_parallax ? 0 : mark == MARK_HOLLOW ? 1 : 2][is_cell], count);
}

/* Returns whether the conventions' refusal to build stands. */
static bool ask_game(load_t *load, p2_level_item_t info, mark_t mark, choice_t *choice) {
    bool builds = mark == MARK_SOLID || mark == MARK_SENSOR;
    if (mark == MARK_SENSOR) choice->shape.flags |= P2_SHAPE_SENSOR;
    if (mark == MARK_HOLLOW) info.flags |= P2_LEVEL_NOT_SOLID;
    p2_body_def_t *body = info.kind == P2_LEVEL_OBJECT ? &choice->body : NULL;
    choice->builds = load->def.choose
                         ? load->def.choose(load->def.choose_context, load->level, &info, builds, body, &choice->shape)
                         : builds;
    return !builds && !choice->builds;
}

static void choose_usage(load_t *load, const item_t *layer, usage_t *usage, defaults_t defaults) {
    const item_t *tile = usage->tile;
    p2l_at_tile(load, layer, tile);
    mark_t mark = tile->mark && layer->mark != MARK_HOLLOW ? tile->mark : layer->mark;
    if (!mark && (tile->collider_count || defaults.tiles)) mark = MARK_SOLID;
    usage->choice = *layer->choice;
    read_material(load, owner_of(tile), 0, &usage->choice.shape);
    p2_level_item_t info = tile->info;
    info.layer = layer->info.id;
    info.map = layer->info.map;
    if (ask_game(load, info, mark, &usage->choice)) warn_of_skip(load, layer, mark, true, usage->cell_count);
}

/* Of an object that no property marks. What has a name or a class has a purpose that only the game knows. */
static mark_t marked_by_role(const load_t *load, const item_t *object, defaults_t defaults) {
    const p2_level_item_t *info = &object->info;
    if (is_named_by(info, p2l_has_word, load->def.sensor_words)) return MARK_SENSOR;
    if (object->parent->mark) return object->parent->mark;
    if (is_named_by(info, p2l_is_word, load->def.solid_words)) return MARK_SOLID;
    if (*info->class_name) return MARK_SENSOR;
    if (object->tile) return *info->name ? MARK_SENSOR : object->tile->collider_count ? MARK_SOLID : MARK_NONE;
    if (is_named_by(&object->parent->info, p2l_is_word, load->def.solid_words)) return MARK_SOLID;
    return *info->name ? MARK_SENSOR : defaults.shapes ? MARK_SOLID : MARK_NONE;
}

/* Such an object may well have been meant as ground. */
static bool is_sensor_by_name_alone(const load_t *load, const item_t *object) {
    const p2_level_item_t *info = &object->info;
    return !*info->class_name && !object->parent->mark && !p2l_has_word(info->name, load->def.sensor_words);
}

static void choose_object(load_t *load, item_t *object, defaults_t defaults) {
    const item_t *layer = object->parent;
    choice_t choice = *layer->choice;
    choice.body.position = object->info.position;
    choice.body.angle = object->info.angle;
    choice.shape.one_way = p2_unrotate(p2_rot(object->info.angle), choice.shape.one_way);
    read_material(load, owner_of(object), object->info.angle, &choice.shape);
    bool has_body_type = find_body_type(load, owner_of(object), &choice.body.type) || layer->has_body_type;

    mark_t mark = layer->mark == MARK_HOLLOW ? MARK_HOLLOW : marked_by_properties(load, owner_of(object));
    if (!mark && has_body_type) mark = layer->mark == MARK_SENSOR ? MARK_SENSOR : MARK_SOLID;
    bool is_by_role = !mark;
    if (is_by_role) mark = marked_by_role(load, object, defaults);
    if (mark == MARK_HOLLOW) object->info.flags |= P2_LEVEL_NOT_SOLID;
    if (object->info.form == P2_LEVEL_POINT || object->info.form == P2_LEVEL_TEXT) return;

    if (ask_game(load, object->info, mark, &choice)) warn_of_skip(load, layer, mark, false, 1);
    if (!choice.builds) return;
    if (is_by_role && mark == MARK_SENSOR && choice.shape.flags & P2_SHAPE_SENSOR &&
        is_sensor_by_name_alone(load, object))
        p2l_warn(load, "objects with a name and no class became sensors; mark as solid any that are ground", 1);
    object->choice = p2l_take(load, &load->memory, 1, sizeof choice);
    *object->choice = choice;
}

void p2l_choose(load_t *load) {
    item_t **items = load->level->items.at;
    int32_t count = load->level->items.count;
    for (int32_t i = 0; i < count; i++) {
        p2_level_kind_t kind = items[i]->info.kind;
        if (kind == P2_LEVEL_LAYER || kind == P2_LEVEL_TILE) p2l_at_item(load, items[i]);
        if (kind == P2_LEVEL_LAYER) choose_layer(load, items[i]);
        if (kind == P2_LEVEL_TILE) mark_tile(load, items[i]);
    }
    defaults_t defaults = find_defaults(load);
    for (int32_t i = 0; i < count; i++) {
        grid_t *grid = items[i]->grid;
        for (int32_t u = 0; grid && u < grid->usages.count; u++)
            choose_usage(load, items[i], &grid->usages.at[u], defaults);
        if (items[i]->info.kind != P2_LEVEL_OBJECT) continue;
        p2l_at_item(load, items[i]);
        choose_object(load, items[i], defaults);
    }
}

bool p2l_choose_collider(load_t *load, const collider_t *collider, float body_angle, p2_shape_def_t *def) {
    owner_t owner = {&collider->properties, 1};
    mark_t mark = marked_by_properties(load, owner);
    if (mark == MARK_SENSOR || (!mark && p2l_has_word(collider->class_name, load->def.sensor_words)))
        def->flags |= P2_SHAPE_SENSOR;
    read_material(load, owner, body_angle, def);
    if (mark == MARK_HOLLOW) p2l_warn(load, "collision shapes that are marked not solid were skipped", 1);
    return mark != MARK_HOLLOW;
}
