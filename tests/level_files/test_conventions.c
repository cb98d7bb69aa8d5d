/* What is solid, what is a sensor, and what is said of the rest. */
#include "loading.h"
#include "world_helpers.h"

#include <string.h>

#define NEXT_SQUARE "{'x':16,'y':0,'width':16,'height':16}"
#define PART "'x':0,'y':0,'width':16,'height':12"
#define BESIDE_PLAIN(fields) OBJECTS("{" SQUARE "," fields "}," NEXT_SQUARE)
#define SPRITE(tile, fields) MAP(TILESET(",'tiles':[{'id':0" tile "}]"), LAYER("O", "{'gid':1,'x':0,'y':16" fields "}"))
#define SECOND_TILESET(more) "{'firstgid':5,'name':'U','image':'u.png','tilewidth':16,'tileheight':16" more "}"
#define MARKED_TILE(id) ",'tiles':[{'id':" #id "," PROPERTY("collides", "true") "}]"
#define TWO_LAYERS(first) MAP(TILESET(""), TILES("'data':[1,0]," first) "," TILES("'data':[0,1]"))

typedef struct case_t {
    const char *map;
    const char *matter;  /* In the first two cells. */
    const char *warning; /* The only one, or null. */
} case_t;

static void check_cases(const case_t *cases, int count, const p2_level_def_t *def) {
    for (int i = 0; i < count; i++) {
        loaded_t *loaded = load_text_with(cases[i].map, def);
        char matter[] = {matter_at(loaded, 0.5, -0.5), matter_at(loaded, 1.5, -0.5), 0};
        if (strcmp(matter, cases[i].matter) != 0 || loaded->warning_count != (cases[i].warning != NULL))
            fail_msg("%s gave %s, and said: %s", cases[i].map, matter, loaded->warnings);
        if (cases[i].warning) assert_says(loaded->warnings, cases[i].warning);
        close_loaded(loaded);
    }
}

TEST(tiles_are_solid_unless_they_or_others_are_marked) {
    static const case_t cases[] = {
        {CELLS("'data':[1,2],'visible':false"), "##", NULL},
        {TILE(PROPERTY("solid", "false")), ".#", "cells that are marked not solid were left empty: 1"},
        {TILE(PROPERTY("collides", "true")), "#.", "not marked solid were left empty: 1 (first: layer \"L\", tile 1"},
        {TILE(PROPERTY(" Collidable", "'TRUE'")), "#.", "not marked solid"},
        {TILE(PROPERTY("collides", "'sometimes'")), "##", "where \"collides\" is \"sometimes\""},
        {TILE(PROPERTY("isSensor", "1")), "s#", NULL},
        {TILE("'class':'ropeLadder_top'"), "s#", NULL},
        {TILE(COLLIDER(PART)), "##", NULL},
        {TILE(COLLIDER("'x':0.3,'y':-0.2,'width':15.5,'height':16")), "#.", "not marked solid"},
        {TILE("'type':'water'," PROPERTY("collides", "true")), "#.", "not marked solid"},
        {MAP(TILESET(MARKED_TILE(3)), TILES("'data':[1,2]")), "..", "left empty: 2"},
        {MAP(TILESET(MARKED_TILE(0)) "," SECOND_TILESET(""), TILES("'data':[1,5]")), "#.", "not marked solid"},
        {MAP(TILESET("") "," SECOND_TILESET(MARKED_TILE(0)), TILES("'data':[1,2]")), "##", NULL},
        {MAP(TILESET("," PROPERTY("solid", "false")), TILES("'data':[1,2]")), "..", "left empty: 2"},
        {MAP(TILESET("," PROPERTY("solid", "false") MARKED_TILE(0)), TILES("'data':[1,2]")), "#.", "left empty: 1"},
        {MAP(TILESET(",'tiles':[{'id':0," COLLIDER(SQUARE) "},{'id':3," PROPERTY("solid", "true") "}]"),
             TILES("'data':[1,2]")),
         "#.", "not marked solid"},
    };
    check_cases(cases, COUNT_OF(cases), NULL);
}

TEST(a_layer_marks_what_is_in_it) {
    static const case_t cases[] = {
        {TWO_LAYERS(PROPERTY("solid", "false")), ".#", "marked not solid"},
        {TWO_LAYERS(PROPERTY("collidable", "true")), "#.", "not marked solid"},
        {TWO_LAYERS("'name':'Collision Layer'"), "#.", "not marked solid"},
        {TWO_LAYERS("'name':'Solid background'"), "##", NULL},
        {TWO_LAYERS("'name':'Triggers 2'"), "s#", NULL},
        {TWO_LAYERS("'parallaxx':0.5"), ".#", "parallax"},
        {MAP(TILESET(MARKED_TILE(0)), TILES("'data':[1,0]," PROPERTY("solid", "false"))), "..", "marked not solid"},
        {MAP(TILESET(""), "{'type':'group'," PROPERTY("solid", "false") ",'layers':[" TILES("'data':[1,1]") "]}"), "..",
         "left empty: 2"},
        {MAP(TILESET(""), TILES("'data':[1,1]") "," LAYER("Collisions", "{'name':'pillar'," SQUARE "}")), "#.",
         "not marked solid"},
        {MAP("", LAYER("Sensors", NEXT_SQUARE)), ".s", NULL},
        {MAP("", LAYER("Ground", "{'name':'hill'," SQUARE "}")), "#.", NULL},
        {MAP("", "{'type':'imagelayer','name':'A'},{'type':'imagelayer'}"), "..",
         "image layers were skipped: 2 (first: layer \"A\")"},
    };
    check_cases(cases, COUNT_OF(cases), NULL);
}

TEST(a_collision_shape_may_speak_for_itself) {
    static const case_t cases[] = {
        {TILE(COLLIDER(PART ",'type':'hitbox'")), "##", NULL},
        {TILE(COLLIDER(PART "," PROPERTY("sensor", "true"))), "s#", NULL},
        {TILE(COLLIDER(PART "," PROPERTY("solid", "false"))), ".#", "collision shapes that are marked not solid"},
        {TILE(COLLIDER("'width':16,'height':0")), ".#", "no area"},
    };
    check_cases(cases, COUNT_OF(cases), NULL);
}

TEST(what_has_a_name_or_class_is_the_games) {
    static const case_t cases[] = {
        {BESIDE_PLAIN("'type':'coin'"), "s#", NULL},
        {BESIDE_PLAIN("'name':'player'"), "s#", "became sensors"},
        {BESIDE_PLAIN("'name':'wallet'"), "s#", "became sensors"},
        {BESIDE_PLAIN("'name':'Walls 2'"), "##", NULL},
        {BESIDE_PLAIN("'name':'wallSouth'"), "##", NULL},
        {BESIDE_PLAIN("'name':'floor_trigger'"), "s#", NULL},
        {BESIDE_PLAIN("'name':'platform_path'"), "s#", "became sensors"},
        {BESIDE_PLAIN("'class':'door'," PROPERTY("solid", "true")), "##", NULL},
        {BESIDE_PLAIN("'class':'crate'," PROPERTY("bodyType", "'Dynamic'")), "##", NULL},
        {BESIDE_PLAIN(PROPERTY("body_type", "'humanoid'")), "##", "humanoid"},
        {BESIDE_PLAIN(PROPERTY("solid", "false")), ".#", "objects that are marked not solid got no body: 1"},
        {BESIDE_PLAIN("'text':{'text':'Hi'}"), ".#", NULL},
        {BESIDE_PLAIN("'point':true"), ".#", NULL},
        {SPRITE("", ""), "..", "not marked solid"},
        {SPRITE("", ",'type':'player'"), "s.", NULL},
        {SPRITE(",'type':'coin'", ""), "s.", NULL},
        {SPRITE("," COLLIDER(SQUARE), ""), "#.", NULL},
        {SPRITE("," PROPERTY("collides", "true"), ""), "#.", NULL},
        {SPRITE("," PROPERTY("collides", "true"), "," PROPERTY("solid", "false")), "..", "marked not solid"},
        {OBJECTS("{'id':3,'type':'trigger','height':32},{'polygon':[{'x':0,'y':0},{'x':16,'y':0}]},{'polyline':[]}"),
         "..", "shapes with no area were skipped: 3 (first: layer \"O\", object 3)"},
    };
    check_cases(cases, COUNT_OF(cases), NULL);
}

TEST(harmless_differences_are_read) {
    static const case_t cases[] = {
        {"\xEF\xBB\xBF\r\n" CELLS("'data':[1,0]") "\r\n", "#.", NULL},
        {CELLS("'data':[268435457,2147483648]"), "#.", NULL}, /* A hexagon's flag, and a flip of nothing. */
        {"{'orientation':'orthogonal','tilewidth':16,'tileheight':16,'layers':[" LAYER("O", NEXT_SQUARE) "]}", ".#",
         NULL},
        {MAP(TILESET("") "," SECOND_TILESET(",'grid':{'orientation':'isometric'}"), TILES("'data':[1,2]")), "##", NULL},
        {MAP(TILESET("") ",{'firstgid':9,'source':':/automap-tiles.tsx'}", TILES("'data':[1,2]")), "##", NULL},
        {MAP(TILESET(",'tiles':[{'id':3," COLLIDER("'width':16") "}]"), TILES("'data':[1,2]")), "##", NULL},
        {"<!DOCTYPE map SYSTEM 'map.dtd'>" TMX_CELLS(
             "<data encoding='csv'>\r\n 0, 1\r\n</data><unknown><layer/></unknown>"),
         ".#", NULL},
        {MAP("{'firstgid':1,'image':'lost.png','tilecount':0,'tilewidth':16,'tileheight':16}", TILES("'data':[0,9]")),
         ".#", NULL},
        {TMX_CELLS("<data><tile/><tile gid='2'/></data>"), ".#", NULL},
        {TMX_CELLS("<data encoding='base64'>\n AAAA\n AAEAAAA=\n</data>"), ".#", NULL},
    };
    check_cases(cases, COUNT_OF(cases), NULL);
}

TEST(a_def_can_say_otherwise) {
    p2_level_def_t def = p2_level_def();
    def.flags = P2_LEVEL_UNMARKED_SOLID;
    check_cases(&(case_t){TILE(PROPERTY("collides", "true")), "##", NULL}, 1, &def);
    def.flags = P2_LEVEL_UNMARKED_HOLLOW;
    check_cases(&(case_t){TILE(COLLIDER(SQUARE)), "#.", "not marked solid"}, 1, &def);
    def.flags = 0;
    def.solid_properties = "blocks, hard";
    def.solid_words = "rock";
    def.sensor_words = "";
    static const case_t cases[] = {{TILE(PROPERTY("Hard", "true")), "#.", "not marked solid"},
                                   {TILE(PROPERTY("solid", "false")), "##", NULL},
                                   {TILE("'class':'ladder'"), "##", NULL},
                                   {BESIDE_PLAIN("'class':'Rocks'"), "##", NULL},
                                   {BESIDE_PLAIN("'class':'wall'"), "s#", NULL}};
    check_cases(cases, COUNT_OF(cases), &def);
}

static bool choose_lava(void *context, const p2_level_t *level, const p2_level_item_t *item, bool builds,
                        p2_body_def_t *body, p2_shape_def_t *shape) {
    assert_ok(p2_body_create(context, NULL, NULL));
    assert_int_equal(body != NULL, item->kind == P2_LEVEL_OBJECT);
    shape->category = (uint64_t)p2_level_number(level, item->id, "lava", 1);
    if (body) body->user_data = 5;
    return body ? !builds : builds;
}

TEST(the_game_has_the_last_word) {
    loaded_t *loaded = open_world(NULL);
    p2_level_def_t def = p2_level_def();
    def.choose = choose_lava;
    def.choose_context = loaded->world;
    const char *map =
        MAP(TILESET(",'tiles':[{'id':0," PROPERTY("lava", "4") "}]"),
            TILES("'data':[1,2]") "," LAYER("O", "{'gid':2,'x':32,'y':16},{'x':48,'width':9,'height':16}"));
    assert_ok(load_into(loaded, write_text("map", map), &def));
    assert_int_equal(shape_def_of(loaded, nearest(loaded, 0.5, 0.1).shape).category, 4);
    assert_int_equal(shape_def_of(loaded, nearest(loaded, 1.5, 0.1).shape).category, 1);
    assert_int_equal(p2_body_user_data(loaded->world, nearest(loaded, 2.5, 0.1).body), 5);
    assert_int_equal(matter_at(loaded, 3.25, -0.5), '.');
    assert_int_equal(loaded->warning_count, 0);
    assert_int_equal(stats_of(loaded->world).bodies, 3 + 4); /* What the callback made is kept. */
    close_loaded(loaded);
}

TEST(materials_come_from_the_nearest_owner) {
    const char *map = MAP(
        "", "{'type':'objectgroup','properties':[{'name':'friction','value':0.1},{'name':'restitution','value':0.5},"
            "{'name':'Body Type','value':'dynamic'}],'objects':[{'width':32,'height':16,'properties':["
            "{'name':'friction','value':'1.00'},{'name':'density','value':3}]},{'name':'plain'," SQUARE "}]}");
    p2_world_def_t pixels = p2_world_def();
    pixels.length_unit = 32;
    loaded_t *loaded = open_world(&pixels);
    assert_ok(load_into(loaded, write_text("map", map), NULL));
    p2_level_item_t crate = item_named(loaded, P2_LEVEL_OBJECT, NULL);
    p2_mass_t mass;
    assert_ok(p2_body_get_mass(loaded->world, crate.body, &mass, sizeof mass));
    assert_near(mass.mass, 6, 1e-5);
    assert_ok(p2_body_get_mass(loaded->world, item_named(loaded, P2_LEVEL_OBJECT, "plain").body, &mass, sizeof mass));
    assert_near(mass.mass, 1, 1e-6);
    assert_near(shape_def_of(loaded, crate.shape).friction, 1, 0);
    assert_near(shape_def_of(loaded, crate.shape).restitution, 0.5, 0);
    close_loaded(loaded);
}

/* Thrown up at 8 m/s, a ball rises 3.3 m, which takes it through the cell. It then rests on top. */
TEST(one_way_means_solid_from_above_however_it_is_turned) {
    const char *maps[] = {TILE(PROPERTY("oneWay", "true")), CELLS("'data':[1073741825,0]," PROPERTY("one_way", "true")),
                          OBJECT("'x':16,'y':16,'width':16,'height':16,'rotation':180," PROPERTY("one-way", "true"))};
    for (int i = 0; i < 2 * COUNT_OF(maps); i++) {
        float up = i % 2 ? -1 : 1;
        p2_world_def_t world = p2_world_def();
        world.gravity.y *= up;
        loaded_t *loaded = open_world(&world);
        assert_ok(load_into(loaded, write_text("map", maps[i / 2]), NULL));
        p2_body_def_t def = p2_body_def();
        def.type = P2_BODY_DYNAMIC;
        def.position = p2_point(0.5, -2 * up);
        def.velocity.y = 8 * up;
        p2_body_id body;
        p2_geometry_t ball = p2_circle(p2_vec2(0, 0), 0.2f);
        assert_ok(p2_body_create(loaded->world, &def, &body));
        assert_ok(p2_shape_create(loaded->world, body, NULL, &ball, NULL));
        step(loaded->world, 150);
        assert_point(p2_body_position(loaded->world, body), 0.5, 0.2 * up, 0.01);
        close_loaded(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_are_solid_unless_they_or_others_are_marked),
        cmocka_unit_test(a_layer_marks_what_is_in_it),
        cmocka_unit_test(a_collision_shape_may_speak_for_itself),
        cmocka_unit_test(what_has_a_name_or_class_is_the_games),
        cmocka_unit_test(harmless_differences_are_read),
        cmocka_unit_test(a_def_can_say_otherwise),
        cmocka_unit_test(the_game_has_the_last_word),
        cmocka_unit_test(materials_come_from_the_nearest_owner),
        cmocka_unit_test(one_way_means_solid_from_above_however_it_is_turned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
