/* The maps in maps/ were written by Tiled 1.8.2. Their tiles' images match their collision shapes, and shapes.pbm is
 * where Tiled's own tmxrasterizer puts ink for shapes.tmj. So Tiled is the reference for where everything lies. */
#include "check.h"
#include "level.h"

#include <stdio.h>
#include <string.h>

enum { TILE_PIXELS = 16, PICTURE_WIDTH = 331, PICTURE_HEIGHT = 190, PICTURE_MARGIN = 4, FIRST_OBJECT_ROW = 128 };

/* Maps are spelled with single quotes here. */
#define MAP_START "{'type':'map','orientation':'orthogonal','tilewidth':16,'tileheight':16,"
#define TILESET(more) "{'firstgid':1,'name':'T','image':'t.png','tilecount':4,'tilewidth':16,'tileheight':16" more "}"
#define MAP(tileset, layers) MAP_START "'tilesets':[" tileset "],'layers':[" layers "]}"
#define TILES(fields) "{'type':'tilelayer','name':'L','width':2,'height':1," fields "}"
#define CELLS(fields) MAP(TILESET(""), TILES(fields))
#define TILE(fields) MAP(TILESET(",'tiles':[{'id':0," fields "}]"), TILES("'data':[1,2]"))
#define OBJECTS(list) MAP("", "{'type':'objectgroup','name':'L','objects':[" list "]}")
#define OBJECT(fields) OBJECTS("{'id':7,'x':16,'y':32," fields "}")
#define SQUARE "'width':16,'height':16"
#define PROPERTY(name, value) "'properties':[{'name':'" name "','value':" value "}]"

static char heard[4096];

static void hear(const char *message) { strncat(heard, message, sizeof heard - strlen(heard) - 1); }

static level_t *load(const char *path) {
    heard[0] = 0;
    return level_load(path, hear);
}

static level_t *load_text(const char *text) {
    FILE *file = fopen(SCRATCH_MAP, "wb");
    assert_non_null(file);
    for (; *text; text++) fputc(*text == '\'' ? '"' : *text, file);
    assert_int_equal(fclose(file), 0);
    return load(SCRATCH_MAP);
}

static level_t *quietly(level_t *level) {
    assert_string_equal(heard, "");
    assert_non_null(level);
    return level;
}

static void assert_heard(const char *words) {
    if (!strstr(heard, words)) fail_msg("expected [%s] in [%s]", words, heard);
}

static p2_hit_t nearest(const level_t *level, double x, double y) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SENSORS;
    p2_hit_t hit;
    assert_int_equal(p2_world_nearest(level->world, p2_point(x, y), 1, &filter, &hit, sizeof hit), P2_OK);
    if (!hit.shape.bits) hit.distance = 1;
    return hit;
}

typedef uint8_t picture_t[PICTURE_HEIGHT][(PICTURE_WIDTH + 7) / 8];

static void read_picture(picture_t picture) {
    FILE *file = fopen("shapes.pbm", "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, -(long)sizeof(picture_t), SEEK_END), 0);
    assert_int_equal(fread(picture, sizeof(picture_t), 1, file), 1);
    fclose(file);
}

static void assert_matches_picture(const char *path) {
    picture_t picture;
    read_picture(picture);
    level_t *level = quietly(load(path));
    for (int y = 0; y < PICTURE_HEIGHT; y++) {
        const float rounding = 0.1f;
        float ink_reach = y < FIRST_OBJECT_ROW ? rounding : 5; /* Objects get an outline, and a dot on one corner. */
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            bool inked = picture[y][x / 8] & (0x80 >> x % 8);
            p2_hit_t hit = nearest(level, (x - PICTURE_MARGIN + 0.5) / TILE_PIXELS, -(y + 0.5) / TILE_PIXELS);
            float pixels = hit.distance * TILE_PIXELS;
            if (inked ? pixels > ink_reach : pixels < -rounding)
                fail_msg("%s: pixel %d, %d is %g pixels from a shape", path, x, y, (double)pixels);
        }
    }
    level_free(level);
}

static void test_shapes_lie_where_tiled_draws_them(void **state) {
    (void)state;
    const char *maps[] = {"shapes.tmj", "shapes_base64.tmj", "shapes_gzip.tmj", "../maps/shapes_infinite.tmj"};
    for (int i = 0; i < COUNT_OF(maps); i++) assert_matches_picture(maps[i]);
}

static void test_a_turned_polyline_is_open(void **state) {
    (void)state;
    level_t *level =
        quietly(load_text(OBJECT("'rotation':90,'polyline':[{'x':0,'y':0},{'x':32,'y':0},{'x':32,'y':-32}]")));
    assert_near(nearest(level, 1, -3).distance, 0, 1e-5);
    assert_near(nearest(level, 2, -4).distance, 0, 1e-5);
    assert_near(nearest(level, 1.9, -3).distance, 0.9f, 1e-5);
    level_free(level);
}

static void test_a_capsule_fills_its_rectangle(void **state) {
    (void)state;
    level_t *level = quietly(load_text(OBJECT("'capsule':true,'width':48,'height':16")));
    assert_near(nearest(level, 2.5, -2).distance, 0, 1e-5);
    assert_near(nearest(level, 4, -3).distance, 0.70711f - 0.5f, 1e-4);
    level_free(level);
}

static void test_a_tile_of_an_image_collection_has_its_own_size(void **state) {
    (void)state;
    level_t *level = quietly(load_text(MAP("{'firstgid':1,'tilewidth':64,'tileheight':64,'tilecount':1,"
                                           "'tiles':[{'id':5,'image':'t.png','imagewidth':8,'imageheight':32}]}",
                                           TILES("'data':[6,0]"))));
    p2_bounds_t box = p2_shape_bounds(level->world, nearest(level, 0.25, 0).shape);
    assert_true(box.lower.x == 0 && box.lower.y == -1 && box.upper.x == 0.5 && box.upper.y == 1);
    level_free(level);
}

#define CRATE "{'x':0,'y':0,'type':'crate'," SQUARE "," PROPERTY("density", "5") "}"
#define PLATFORM "{'x':32,'y':0,'class':'platform'," SQUARE "," PROPERTY("move_y", "48") "}"
#define ICE "{'x':64,'y':0," SQUARE "," PROPERTY("Friction", "0.25") "}"
#define COIN "{'x':96,'y':0,'type':' Coin ','point':true}"
#define PLAYER "{'x':128,'y':16,'type':'player'," SQUARE "}"

static void test_classes_and_properties_are_read(void **state) {
    (void)state;
    level_t *level = quietly(load_text(OBJECTS(CRATE "," PLATFORM "," ICE "," COIN "," PLAYER)));
    p2_mass_t mass;
    p2_body_get_mass(level->world, nearest(level, 0.5, -0.5).body, &mass, sizeof mass);
    assert_near(mass.mass, 5, 1e-4);
    assert_int_equal(level->platform_count, 1);
    assert_near(level->platforms[0].travel.y, -3, 1e-6);
    p2_shape_def_t def;
    p2_shape_get_def(level->world, nearest(level, 4.5, -0.5).shape, &def, sizeof def);
    assert_near(def.friction, 0.25f, 0);
    assert_int_equal(nearest(level, 6, 0).shape_data, ROLE_COIN);
    assert_true(level->start.x == 8.5 && level->start.y == -2);
    level_free(level);
}

static void test_only_marked_tiles_are_diggable_or_hollow(void **state) {
    (void)state;
    level_t *level = quietly(load_text(TILE(PROPERTY("diggable", "true"))));
    p2_hit_t cell;
    assert_true(level_find_dirt(level, p2_point(0.5, -0.5), &cell));
    assert_false(level_find_dirt(level, p2_point(1.5, -0.5), &cell));
    level_free(level);

    level = quietly(load_text(TILE(PROPERTY("solid", "false"))));
    assert_near(nearest(level, 0.5, -0.5).distance, 0.5f, 1e-5);
    level_free(level);
}

static void test_harmless_differences_are_read(void **state) {
    (void)state;
    const char *maps[] = {
        "\xEF\xBB\xBF\r\n" CELLS("'data':[1,0]") "\r\n", CELLS("'data':[1,0],'visible':false"),
        CELLS("'data':[268435457,0]"), /* The flag that is left over from a hexagonal map. */
        MAP(TILESET(""), TILES("'data':[1,0]") "," TILES("'data':[1,1]," PROPERTY("solid", "false")))};
    for (int i = 0; i < COUNT_OF(maps); i++) {
        level_t *level = quietly(load_text(maps[i]));
        assert_near(nearest(level, 1.5, -0.5).distance, 0.5f, 1e-5);
        level_free(level);
    }
}

static const struct {
    const char *map;
    const char *message;
    int shapes_left;
} skipped[] = {
    {MAP("", "{'type':'imagelayer','name':'Sky'}"), "layer \"Sky\": skipped a layer of type \"imagelayer\"", 0},
    {CELLS("'data':[1,1],'parallaxx':0.5"), "skipped a layer with parallax", 0},
    {OBJECT(SQUARE ",'text':{'text':'Hi'}"), "object 7: skipped a text object", 0},
    {OBJECT(SQUARE ",'gid':1"), "skipped a tile object", 0},
    {OBJECT(SQUARE ",'type':'lava'"), "unknown class \"lava\"", 0},
    {OBJECT("'point':true"), "skipped a point", 0},
    {OBJECT(SQUARE "," PROPERTY("frictions", "1")), "skipped property \"frictions\"", 1},
    {TILE("'animation':[]"), "tile 0: skipped its animation", 1},
    {TILE("'type':'spikes'"), "skipped class \"spikes\"", 1},
    {TILE("'objectgroup':{'objects':[{'x':0,'y':0,'point':true}]}"), "collision shape with no size", 1},
    {TILE(PROPERTY("diggable", "true") ",'objectgroup':{'objects':[{'x':8,'y':0," SQUARE "}]}"),
     "cell 0, 0: skipped \"diggable\"", 2},
};

static void test_what_is_skipped_is_named(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(skipped); i++) {
        level_t *level = load_text(skipped[i].map);
        assert_heard(skipped[i].message);
        assert_non_null(level);
        p2_stats_t stats;
        p2_world_get_stats(level->world, &stats, sizeof stats);
        assert_int_equal(stats.shapes, skipped[i].shapes_left);
        level_free(level);
    }
}

static const char *const refused[][2] = {
    {"", "line 1 is not valid JSON"},
    {MAP("", "") "\n\n}", "line 3 is not valid JSON"},
    {"<?xml version='1.0'?><map/>", "it is XML"},
    {"{'type':'tileset'}", "no Tiled map"},
    {"{'type':'map','orientation':'isometric'}", "\"isometric\""},
    {"{'type':'map','orientation':'orthogonal','tilewidth':0}", "\"tilewidth\" is 0"},
    {MAP_START "'tilesets':[]}", "\"layers\" is missing"},
    {MAP("", "3"), "\"layers\" must hold only objects"},
    {MAP("{'firstgid':1,'source':'absent.tsj'}", ""), "absent.tsj: tileset: refused"},
    {MAP(TILESET(",'grid':{'orientation':'isometric'}"), ""), "its grid is isometric"},
    {MAP(TILESET(",'tilerendersize':'grid','tiles':[{'id':0,'width':8}]"), TILES("'data':[1,0]")), "tilerendersize"},
    {MAP("", "{'type':'tilelayer','width':100000,'height':100000}"), "cells are too many"},
    {CELLS("'data':[1]"), "has 1 cells, not 2 x 1"},
    {CELLS("'data':[1,-1]"), "item 1 of \"data\""},
    {CELLS("'data':[1,5]"), "cell 1, 0: refused: no tileset has a tile with the global id 5"},
    {CELLS("'data':[1,1],'x':3"), "must be 0"},
    {CELLS("'data':'AQAAAA==','encoding':'base64'"), "has 1 cells, not 2 x 1"},
    {CELLS("'data':'1,2','encoding':'base64'"), "not base64"},
    {CELLS("'data':'AQAAAA==','encoding':'base64','compression':'zlib'"), "is damaged"},
    {CELLS("'data':'AQAAAA==','encoding':'base64','compression':'zstd'"), "\"zstd\""},
    {TILE(PROPERTY("one_way", "'true'")), "\"one_way\" must be of type bool"},
    {OBJECT("'template':'door.tj'"), "the template \"door.tj\""},
    {OBJECT("'width':'16'"), "\"width\" must be a number"},
    {OBJECT("'width':1e999"), "\"width\" is too large"},
    {OBJECT("'width':16,'height':0"), "16 x 0"},
    {OBJECT(SQUARE "," PROPERTY("restitution", "2")), "from 0 to 1"},
    {OBJECT("'polygon':[{'x':0,'y':0},{'x':9,'y':9},{'x':9,'y':0},{'x':0,'y':7}]"), "object 7: refused"},
    {OBJECT("'type':'crate','polyline':[{'x':0,'y':0},{'x':9,'y':9}]"), "a crate cannot be a polyline"},
    {OBJECT("'type':'seesaw','polyline':[{'x':0,'y':0},{'x':9,'y':9}]"), "a seesaw cannot be a polyline"},
    {OBJECT(SQUARE ",'type':'bridge'"), "a bridge must be a polyline"},
    {OBJECTS("{'x':0,'y':0,'type':'player'},{'x':0,'y':0,'type':'player'}"), "a second player"},
};

static void test_what_is_refused_is_named(void **state) {
    (void)state;
    for (int i = 0; i < COUNT_OF(refused); i++) {
        level_t *level = load_text(refused[i][0]);
        assert_heard(refused[i][1]);
        assert_null(level);
    }
    assert_null(load("square.png"));
    assert_heard("binary");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shapes_lie_where_tiled_draws_them),
        cmocka_unit_test(test_a_turned_polyline_is_open),
        cmocka_unit_test(test_a_capsule_fills_its_rectangle),
        cmocka_unit_test(test_a_tile_of_an_image_collection_has_its_own_size),
        cmocka_unit_test(test_classes_and_properties_are_read),
        cmocka_unit_test(test_only_marked_tiles_are_diggable_or_hollow),
        cmocka_unit_test(test_harmless_differences_are_read),
        cmocka_unit_test(test_what_is_skipped_is_named),
        cmocka_unit_test(test_what_is_refused_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
