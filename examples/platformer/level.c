#include "level.h"

#include "classes.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_OVERLAPS = 32, MESSAGE_SIZE = 1024 };

static void hear_warning(void *context, const char *message) { ((level_t *)context)->log(message); }

static void hear_error(void *context, p2_status_t status, const char *message) {
    (void)status;
    hear_warning(context, message);
}

static bool load_file(level_t *level, const char *path) {
    p2_world_def_t world = p2_world_def();
    world.error = hear_error;
    world.error_context = level;
    p2_level_def_t def = p2_level_def();
    def.flags = P2_LEVEL_UNMARKED_SOLID;
    def.sensor_properties = def.sensor_words = ""; /* The game's only sensors are coins and goals. */
    def.choose = classes_choose;
    def.warning = hear_warning;
    def.warning_context = level;
    return p2_world_create(&world, &level->world) == P2_OK &&
           p2_level_load(level->world, path, &def, &level->file) == P2_OK;
}

/* Free the result. */
static p2_level_item_t *list_items(const level_t *level, p2_level_kind_t kind, int32_t *count) {
    p2_level_items(level->file, kind, NULL, NULL, 0, 0, count);
    p2_level_item_t *items = calloc((size_t)*count + 1, sizeof *items);
    if (items) p2_level_items(level->file, kind, NULL, items, sizeof *items, *count, count);
    return items;
}

static bool find_bounds(level_t *level) {
    int32_t count = 0;
    p2_level_item_t *maps = list_items(level, P2_LEVEL_MAP, &count);
    if (!maps) return false;
    level->bounds = maps[0].bounds;
    for (int32_t i = 1; i < count; i++) level->bounds = p2_bounds_union(level->bounds, maps[i].bounds);
    free(maps);
    return true;
}

static void report_unknown_classes(const level_t *level, const char *path, const p2_level_item_t *objects,
                                   int32_t count) {
    int unknown = 0;
    const char *first = NULL;
    for (int32_t i = 0; i < count; i++)
        if (!classes_know(&objects[i]) && unknown++ == 0) first = objects[i].class_name;
    if (!first) return;
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: objects of unknown classes were skipped: %d (first: \"%s\")", path,
                   unknown, first);
    level->log(message);
}

static bool finish_object(level_t *level, const char *path, const p2_level_item_t *object) {
    if (classes_know(object)) level->bounds = p2_bounds_union(level->bounds, object->bounds);
    const char *trouble = classes_finish(level, object);
    if (!trouble) return true;
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: object %d: %s", path, object->number, trouble);
    level->log(message);
    return false;
}

static bool finish_objects(level_t *level, const char *path) {
    int32_t count = 0;
    p2_level_item_t *objects = list_items(level, P2_LEVEL_OBJECT, &count);
    level->platforms = calloc((size_t)count + 1, sizeof(platform_t));
    bool is_good = objects && level->platforms;
    for (int32_t i = 0; is_good && i < count; i++) is_good = finish_object(level, path, &objects[i]);
    if (is_good) report_unknown_classes(level, path, objects, count);
    free(objects);
    return is_good;
}

level_t *level_load(const char *path, level_log_fn *log) {
    level_t *level = calloc(1, sizeof *level);
    if (!level) return NULL;
    level->log = log;
    if (load_file(level, path) && find_bounds(level) && finish_objects(level, path)) return level;
    level_free(level);
    return NULL;
}

void level_free(level_t *level) {
    if (!level) return;
    p2_level_destroy(level->file);
    p2_world_destroy(level->world);
    free(level->platforms);
    free(level);
}

int level_tile_layers(const level_t *level) {
    int32_t count = 0;
    int built = 0;
    p2_level_item_t *layers = list_items(level, P2_LEVEL_LAYER, &count);
    for (int32_t i = 0; layers && i < count; i++) built += layers[i].shape.bits != 0;
    free(layers);
    return built;
}

static bool is_diggable(const level_t *level, const p2_hit_t *hit) {
    p2_level_item_t tile;
    p2_level_find_item(level->file, level->world, hit->shape, hit->column, hit->row, &tile, sizeof tile);
    return hit->column >= 0 && tile.id.bits && p2_level_number(level->file, tile.id, "diggable", 0) != 0;
}

bool level_find_dirt(const level_t *level, p2_point_t point, p2_hit_t *cell) {
    p2_hit_t hits[MAX_OVERLAPS];
    int32_t count = 0;
    p2_world_overlap_point(level->world, point, NULL, hits, sizeof *hits, MAX_OVERLAPS, &count);
    for (int32_t i = 0; i < count && i < MAX_OVERLAPS; i++) {
        if (!is_diggable(level, &hits[i])) continue;
        *cell = hits[i];
        return true;
    }
    return false;
}
