/* Loads levels that are spelled in a test, with ' for ", into a world that has the awkward allocator. */
#ifndef P2D_TESTS_LOADING_H
#define P2D_TESTS_LOADING_H

#include "allocator.h"
#include "check.h"

#include <p2d/level.h>

#define MAP_START "{'type':'map','orientation':'orthogonal','width':2,'height':1,'tilewidth':16,'tileheight':16,"
#define TILESET(more) "{'firstgid':1,'name':'T','image':'t.png','tilecount':4,'tilewidth':16,'tileheight':16" more "}"
#define MAP(tilesets, layers) MAP_START "'tilesets':[" tilesets "],'layers':[" layers "]}"
#define TILES(fields) "{'type':'tilelayer','width':2,'height':1," fields ",'name':'L'}"
#define CELLS(fields) MAP(TILESET(""), TILES(fields))
/* The first of two cells has a tile with these fields, and the second a plain one. */
#define TILE(fields) MAP(TILESET(",'tiles':[{'id':0," fields "}]"), TILES("'data':[1,2]"))
#define LAYER(name, objects) "{'type':'objectgroup','name':'" name "','objects':[" objects "]}"
#define OBJECTS(list) MAP(TILESET(""), LAYER("O", list))
#define OBJECT(fields) OBJECTS("{'id':7," fields "}")
#define SQUARE "'x':0,'y':0,'width':16,'height':16"
#define PROPERTY(name, value) "'properties':[{'name':'" name "','value':" value "}]"
#define COLLIDER(fields) "'objectgroup':{'objects':[{" fields "}]}"
#define TMX(body) "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16'>" body "</map>"
#define TMX_CELLS(data)                                                                                                \
    TMX("<tileset firstgid='1' tilewidth='16' tileheight='16' tilecount='4'><image source='t.png'/></tileset>"         \
        "<layer name='L' width='2' height='1'>" data "</layer>")

typedef struct loaded_t {
    p2_world_t *world;
    p2_level_t *level;
    allocator_t allocator;
    p2_status_t status;
    int error_count, warning_count;
    char errors[4096], warnings[4096];
} loaded_t;

/* Writes a file in the test program's own folder. The path lasts until the next call. */
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

/* Null defs mean the defaults. */
loaded_t *open_world(const p2_world_def_t *given);
/* Also checks that a refusal says one thing, and leaves the world as it was. */
p2_status_t load_into(loaded_t *loaded, const char *path, const p2_level_def_t *given);
/* These must load. */
loaded_t *load_file(const char *path);
loaded_t *load_text(const char *text);
loaded_t *load_text_with(const char *text, const p2_level_def_t *def);
/* Checks that the world is sound, and that nothing leaks. */
void close_loaded(loaded_t *loaded);

void assert_says(const char *text, const char *words);
p2_level_item_t item_named(const loaded_t *loaded, p2_level_kind_t kind, const char *name);
int32_t count_items(const loaded_t *loaded, p2_level_kind_t kind);
/* Sensors too. With nothing within 1 unit, `distance` is 1. */
p2_hit_t nearest(const loaded_t *loaded, double x, double y);
/* '#' for a solid, 's' for a sensor, or '.'. */
char matter_at(const loaded_t *loaded, double x, double y);
p2_shape_def_t shape_def_of(const loaded_t *loaded, p2_shape_id shape);

#endif
