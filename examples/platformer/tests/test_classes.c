/* What the game makes of a map's classes and properties. */
#include "check.h"
#include "level.h"

#include <stdio.h>
#include <string.h>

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

static level_t *load_text(const char *text) {
    FILE *file = fopen(SCRATCH_MAP, "wb");
    assert_non_null(file);
    for (; *text; text++) fputc(*text == '\'' ? '"' : *text, file);
    assert_int_equal(fclose(file), 0);
    heard[0] = 0;
    return level_load(SCRATCH_MAP, hear);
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

#define HOLLOW PROPERTY("solid", "false")
#define HOLLOW_PICKUPS                                                                                                 \
    "{'type':'coin'," SQUARE "," HOLLOW "},{'x':96,'y':0,'type':'coin','point':true," HOLLOW "},"                      \
    "{'type':'player'," SQUARE "," HOLLOW "}"

static void test_only_a_layer_leaves_out_pickups_and_the_start(void **state) {
    (void)state;
    level_t *level = load_text(OBJECTS(HOLLOW_PICKUPS));
    assert_true(level->coin_count == 2 && level->has_start);
    assert_int_equal(nearest(level, 0.5, -0.5).shape_data, ROLE_COIN);
    level_free(level);

    level = load_text(MAP(TILESET(""), "{'type':'objectgroup'," HOLLOW ",'objects':[" HOLLOW_PICKUPS "]}"));
    assert_true(level->coin_count == 0 && !level->has_start);
    level_free(level);
}

static void test_only_marked_tiles_are_diggable_or_hollow(void **state) {
    (void)state;
    level_t *level = quietly(load_text(TILE(PROPERTY("diggable", "true"))));
    p2_hit_t cell;
    assert_true(level_find_dirt(level, p2_point(0.5, -0.5), &cell));
    assert_false(level_find_dirt(level, p2_point(1.5, -0.5), &cell));
    level_free(level);

    level = load_text(TILE(PROPERTY("solid", "false")));
    assert_near(nearest(level, 0.5, -0.5).distance, 0.5f, 1e-5);
    level_free(level);
}

static void test_ground_is_whatever_has_no_class(void **state) {
    (void)state;
    const char *maps[] = {
        TILE(PROPERTY("solid", "true")), TILE("'type':'water'"), OBJECTS("{'name':'hill','x':16,'y':0," SQUARE "}"),
        MAP(TILESET(""), TILES("'data':[0,1]") ",{'type':'objectgroup','name':'Collisions','objects':[{" SQUARE "}]}")};
    for (int i = 0; i < COUNT_OF(maps); i++) {
        level_t *level = quietly(load_text(maps[i]));
        p2_hit_t hit;
        assert_ok(p2_world_cast_ray(level->world, p2_point(1.5, 1), p2_vec2(0, -2), NULL, &hit, sizeof hit));
        assert_int_equal(hit.shape_data, ROLE_TERRAIN);
        level_free(level);
    }
}

static const struct {
    const char *map;
    const char *message;
    int shapes_left;
} skipped[] = {
    {OBJECT(SQUARE ",'type':'lava'"), "unknown classes were skipped: 1 (first: \"lava\")", 0},
    {OBJECT(SQUARE ",'type':'crate'," PROPERTY("solid", "false")), "marked not solid", 0},
    {MAP(TILESET(""), "{'type':'objectgroup','objects':[{'gid':1}]}"), "not marked solid", 0},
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
    {CELLS("'data':[1]"), "fewer cells"},
    {OBJECT(SQUARE ",'type':'platform'," PROPERTY("seconds", "0")), "object 7: \"seconds\" must be"},
    {OBJECT("'type':'crate','polyline':[{'x':0,'y':0},{'x':9,'y':9}]"), "cannot be a polyline"},
    {OBJECT("'type':'seesaw','polyline':[{'x':0,'y':0},{'x':9,'y':9}]"), "cannot be a polyline"},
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
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_classes_and_properties_are_read),
        cmocka_unit_test(test_only_a_layer_leaves_out_pickups_and_the_start),
        cmocka_unit_test(test_only_marked_tiles_are_diggable_or_hollow),
        cmocka_unit_test(test_ground_is_whatever_has_no_class),
        cmocka_unit_test(test_what_is_skipped_is_named),
        cmocka_unit_test(test_what_is_refused_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
