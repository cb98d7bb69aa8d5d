/* What the game is handed. */
#include "loading.h"

#include "world_helpers.h"
#include <fenv.h>
#include <string.h>

TEST(an_object_comes_with_its_name_class_and_body) {
    loaded_t *loaded =
        load_text(OBJECTS("{'id':4,'name':'Zo\\u00eb','class':'NPC','x':16,'y':32,'width':32,'height':16,"
                          "'rotation':90,'visible':false},{'name':'sign','text':{'text':'Hi'}}"));
    p2_level_item_t npc = item_named(loaded, P2_LEVEL_OBJECT, "npc");
    assert_string_equal(npc.name, "Zo\xc3\xab");
    assert_string_equal(npc.class_name, "NPC");
    assert_int_equal(npc.number, 4);
    assert_int_equal(npc.flags, P2_LEVEL_HIDDEN);
    assert_point(npc.anchor, 1, -2, 0);
    assert_point(npc.bounds.lower, 0, -4, 0);
    assert_vec(npc.size, 2, 1, 0);
    assert_near(npc.pixel_size, 1.0 / 16, 0);
    assert_point(p2_body_position(loaded->world, npc.body), 0.5, -3, 0);
    assert_near(p2_body_angle(loaded->world, npc.body), -PI / 2, 1e-6);
    p2_level_item_t found;
    assert_ok(p2_level_find_item(loaded->level, loaded->world, npc.shape, -1, -1, &found, sizeof found));
    assert_same_id(found.id, npc.id);
    assert_ok(p2_level_get_item(loaded->level, npc.layer, &found, sizeof found));
    assert_string_equal(found.name, "O");
    assert_string_equal(item_named(loaded, P2_LEVEL_OBJECT, "sign").text, "Hi");
    assert_int_equal(count_items(loaded, P2_LEVEL_OBJECT), 2);
    close_loaded(loaded);
}

static void list_properties(const loaded_t *loaded, p2_level_id id, char *text) {
    p2_level_property_t properties[16];
    int32_t count = 0;
    assert_ok(p2_level_properties(loaded->level, id, properties, sizeof *properties, 16, &count));
    for (int32_t i = 0; i < count; i++)
        text += sprintf(text, "%s:%u:%s:%g ", properties[i].name, properties[i].type, properties[i].text,
                        properties[i].number);
}

TEST(properties_are_the_same_in_both_formats) {
    const char *maps[] = {
        TMX("<properties><property name='speed' type='float' value='1.50'/><property name='note'>a\nb &amp; "
            "c</property>"
            "<property name='door' type='class'><properties><property name='locked' type='bool' value='true'/>"
            "</properties></property><property name='keys' type='list'><item type='int' value='3'/>"
            "<item type='list'><item value='x'/></item></property><property name='empty'/></properties>"),
        MAP_START "'properties':[{'name':'speed','type':'float','value':1.5},{'name':'note','value':'a\\nb & c'},"
                  "{'name':'door','type':'class','value':{'locked':true}},{'name':'keys','type':'list','value':["
                  "{'type':'int','value':3},{'type':'list','value':[{'type':'string','value':'x'}]}]},"
                  "{'name':'empty','type':'string','value':''}]}"};
    for (int i = 0; i < COUNT_OF(maps); i++) {
        loaded_t *loaded = load_text(maps[i]);
        char text[512];
        list_properties(loaded, item_named(loaded, P2_LEVEL_MAP, NULL).id, text);
        assert_string_equal(text, "door.locked:2:true:1 empty:0::0 keys:3:2:2 keys.0:1:3:3 keys.1:3:1:1 keys.1.0:0:x:0 "
                                  "note:0:a\nb & c:0 speed:1:1.5:1.5 ");
        close_loaded(loaded);
    }
}

TEST(an_object_takes_what_its_template_has_and_it_lacks) {
    loaded_t *loaded = load_file("maps/sprites.tmx");
    p2_level_item_t icy = item_named(loaded, P2_LEVEL_OBJECT, "icy");
    char text[128];
    list_properties(loaded, icy.id, text);
    assert_string_equal(text, "friction:1:0:0 solid:2:true:1 ");
    assert_near(shape_def_of(loaded, icy.shape).friction, 0, 0);
    assert_near(shape_def_of(loaded, item_named(loaded, P2_LEVEL_OBJECT, "ramp").shape).friction, 0.25, 0);
    assert_same_id(icy.tile, item_named(loaded, P2_LEVEL_OBJECT, NULL).tile); /* The tileset was read once. */
    assert_string_equal(icy.image, "square.png");
    close_loaded(loaded);
}

TEST(a_reference_leads_to_its_object) {
    loaded_t *loaded =
        load_text(TMX("<objectgroup id='9'><object id='1'><properties><property name='opens' type='object' "
                      "value='9'/><property name='unset' type='object' value='0'/></properties></object>"
                      "<object id='9' name='door'/></objectgroup>"));
    p2_level_id lever = item_named(loaded, P2_LEVEL_OBJECT, NULL).id;
    assert_same_id(p2_level_reference(loaded->level, lever, "opens"), item_named(loaded, P2_LEVEL_OBJECT, "door").id);
    assert_int_equal(p2_level_reference(loaded->level, lever, "unset").bits, 0);
    assert_int_equal(p2_level_reference(loaded->level, lever, "absent").bits, 0);
    close_loaded(loaded);
}

TEST(of_names_that_match_the_exact_one_wins) {
    loaded_t *loaded = load_text(OBJECT("'properties':[{'name':'max_hp','value':1},{'name':'MaxHP','value':2},"
                                        "{'name':'word','value':'1,5'}]"));
    p2_level_id id = item_named(loaded, P2_LEVEL_OBJECT, NULL).id;
    assert_near(p2_level_number(loaded->level, id, "max_hp", 0), 1, 0);
    assert_near(p2_level_number(loaded->level, id, "MaxHP", 0), 2, 0);
    assert_between(p2_level_number(loaded->level, id, "max hp", 0), 1, 2);
    assert_near(p2_level_number(loaded->level, id, "Word", 9), 9, 0);
    assert_null(p2_level_text(loaded->level, id, "max", NULL));
    close_loaded(loaded);
}

TEST(a_cell_names_its_tile_in_any_copy_of_the_world) {
    loaded_t *loaded = load_text(TILE("'type':'spikes'"));
    p2_world_t *copy;
    assert_ok(p2_world_create(NULL, &copy));
    assert_ok(p2_world_copy(copy, loaded->world));
    p2_level_item_t layer = item_named(loaded, P2_LEVEL_LAYER, "L"), tile;
    assert_ok(p2_level_find_item(loaded->level, copy, layer.shape, 0, 0, &tile, sizeof tile));
    assert_string_equal(tile.class_name, "spikes");
    assert_same_id(tile.layer, layer.id);
    assert_ok(p2_tiles_set_cell(copy, layer.shape, 0, 0, 0));
    assert_ok(p2_level_find_item(loaded->level, copy, layer.shape, 0, 0, &tile, sizeof tile));
    assert_int_equal(tile.id.bits, 0);
    assert_string_equal(tile.class_name, "");
    p2_world_destroy(copy);
    close_loaded(loaded);
}

TEST(a_level_can_be_added_to_a_running_world_and_taken_out) {
    loaded_t *loaded = open_world(NULL), *twin = open_world(NULL);
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position.x = -50;
    p2_body_id faller, bodies[64];
    for (int i = 0; i < 2; i++) {
        assert_ok(p2_body_create((i ? twin : loaded)->world, &def, &faller));
        step((i ? twin : loaded)->world, 10);
    }
    assert_ok(load_into(loaded, "maps/shapes.tmj", NULL));
    step(loaded->world, 10);
    step(twin->world, 10);
    assert_near(p2_body_position(loaded->world, faller).y, p2_body_position(twin->world, faller).y, 0);
    int32_t count = 0;
    assert_ok(p2_level_bodies(loaded->level, bodies, COUNT_OF(bodies), &count));
    assert_in_range(count, 7, COUNT_OF(bodies));
    for (int32_t i = 0; i < count; i++) assert_ok(p2_body_destroy(loaded->world, bodies[i]));
    assert_int_equal(stats_of(loaded->world).bodies, 1);
    close_loaded(loaded);
    close_loaded(twin);
}

TEST(bad_arguments_are_refused) {
    loaded_t *loaded = load_text(OBJECT(SQUARE));
    const p2_level_t *level = loaded->level;
    struct {
        p2_level_item_t item;
        uint64_t later;
    } larger = {.later = 1};
    p2_level_item_t item;
    int32_t count = 0;
    assert_ok(p2_level_items(level, P2_LEVEL_OBJECT, NULL, &larger.item, sizeof larger, 1, &count));
    assert_int_equal(larger.later, 0);
    assert_status(p2_level_items(level, 4, NULL, &item, sizeof item, 1, &count), P2_ERROR_OUT_OF_RANGE);
    assert_status(p2_level_items(level, 0, NULL, &item, 0, 1, &count), P2_ERROR_STRUCT_SIZE);
    assert_status(p2_level_items(level, 0, NULL, NULL, sizeof item, 1, &count), P2_ERROR_NULL);
    assert_status(p2_level_bodies(level, NULL, -1, &count), P2_ERROR_OUT_OF_RANGE);
    assert_status(p2_level_points(level, larger.item.id, NULL, 0, NULL), P2_ERROR_NULL);
    assert_status(p2_level_get_item(level, (p2_level_id){0}, &item, sizeof item), P2_ERROR_INVALID_ID);
    assert_status(p2_level_find_item(level, NULL, larger.item.shape, 0, 0, &item, sizeof item), P2_ERROR_NULL);
    assert_near(p2_level_number(level, (p2_level_id){99}, "a", 3), 3, 0);
    assert_int_equal(loaded->error_count, 8);
    assert_says(loaded->errors, "p2_level_number: id 99");
    assert_status(p2_level_get_item(NULL, larger.item.id, &item, sizeof item), P2_ERROR_NULL);
    close_loaded(loaded);
}

TEST(an_id_holds_in_each_load_of_its_level_alone) {
    loaded_t *first = load_text(OBJECT(SQUARE ",'type':'door'")), *again = load_text(OBJECT(SQUARE ",'type':'door'"));
    loaded_t *other = load_text(OBJECT(SQUARE ",'type':'key'"));
    p2_level_item_t door = item_named(first, P2_LEVEL_OBJECT, "door"), item;
    assert_ok(p2_level_get_item(again->level, door.id, &item, sizeof item));
    assert_string_equal(item.class_name, "door");
    assert_ok(p2_level_get_item(again->level, door.layer, &item, sizeof item));
    assert_status(p2_level_get_item(other->level, door.id, &item, sizeof item), P2_ERROR_INVALID_ID);
    assert_status(p2_level_get_item(first->level, (p2_level_id){door.body.bits}, &item, sizeof item),
                  P2_ERROR_INVALID_ID);
    close_loaded(first), close_loaded(again), close_loaded(other);
}

TEST(smaller_structs_are_read_and_written_to_their_size) {
    p2_level_def_t def;
    memset(&def, 0xFF, sizeof def);
    assert_ok(p2_level_def_init(&def, offsetof(p2_level_def_t, pixel_size)));
    def.origin = p2_point(10, 0);
    loaded_t *loaded = open_world(NULL);
    assert_ok(
        p2_level_load(loaded->world, write_text("small.tmj", OBJECT(SQUARE ",'type':'door'")), &def, &loaded->level));
    p2_level_item_t door = item_named(loaded, P2_LEVEL_OBJECT, "door"), item = {.number = -1};
    const size_t size = offsetof(p2_level_item_t, anchor);
    assert_ok(p2_level_find_item(loaded->level, loaded->world, door.shape, 0, 0, &item, size));
    assert_ok(p2_level_get_item(loaded->level, item.id, &item, size));
    assert_true(item.position.x == 10.5 && item.number == -1);
    close_loaded(loaded);
}

TEST(the_games_rounding_changes_no_bit) {
    const char *map =
        OBJECT("'type':'path','x':0.1,'y':0.7,'rotation':33.3,'polyline':[{'x':0.3,'y':1.1},{'x':9,'y':7}]");
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    uint64_t hashes[COUNT_OF(modes)];
    p2_point_t points[COUNT_OF(modes)][2];
    for (int i = 0; i < COUNT_OF(modes); i++) {
        int32_t count = 0;
        assert_int_equal(fesetround(modes[i]), 0);
        loaded_t *loaded = load_text(map);
        assert_ok(p2_level_points(loaded->level, item_named(loaded, P2_LEVEL_OBJECT, "path").id, points[i], 2, &count));
        assert_int_equal(fegetround(), modes[i]);
        assert_int_equal(fesetround(FE_TONEAREST), 0);
        hashes[i] = p2_world_hash(loaded->world);
        assert_int_equal(hashes[i], hashes[0]);
        assert_memory_equal(points[i], points[0], sizeof points[0]);
        close_loaded(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_comes_with_its_name_class_and_body),
        cmocka_unit_test(properties_are_the_same_in_both_formats),
        cmocka_unit_test(an_object_takes_what_its_template_has_and_it_lacks),
        cmocka_unit_test(a_reference_leads_to_its_object),
        cmocka_unit_test(of_names_that_match_the_exact_one_wins),
        cmocka_unit_test(a_cell_names_its_tile_in_any_copy_of_the_world),
        cmocka_unit_test(a_level_can_be_added_to_a_running_world_and_taken_out),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(an_id_holds_in_each_load_of_its_level_alone),
        cmocka_unit_test(smaller_structs_are_read_and_written_to_their_size),
        cmocka_unit_test(the_games_rounding_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
