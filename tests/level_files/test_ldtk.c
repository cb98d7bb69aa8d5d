/* maps/rooms.ldtk has the fields that LDtk's JSON document gives for version 1.5.3. */
#include "loading.h"

#include <stdio.h>

TEST(integer_grids_are_laid_end_to_end) {
    loaded_t *loaded = load_file("maps/rooms.ldtk");
    assert_int_equal(matter_at(loaded, 0.5, -1.5), '#');
    assert_int_equal(matter_at(loaded, 2.5, -0.5), 's');
    assert_point(item_named(loaded, P2_LEVEL_MAP, "cellar").bounds.lower, 3, -1, 0);
    assert_int_equal(matter_at(loaded, 3.75, -1.2), '#');
    assert_int_equal(matter_at(loaded, 3.75, -0.7), '.');
    assert_int_equal(matter_at(loaded, 3.25, -1), '.');
    assert_int_equal(item_named(loaded, P2_LEVEL_TILE, "ladder").number, 2);
    assert_int_equal(loaded->warning_count, 1);
    assert_says(loaded->warnings, "only pictures were skipped: 1 (first: level \"Hall\", layer \"Art\")");
    close_loaded(loaded);
}

TEST(entities_have_their_places_and_fields) {
    loaded_t *loaded = load_file("maps/rooms.ldtk");
    const p2_level_t *level = loaded->level;
    p2_level_item_t mob = item_named(loaded, P2_LEVEL_OBJECT, "Mob");
    assert_point(mob.anchor, 1.5, -1, 0);
    assert_point(p2_body_position(loaded->world, mob.body), 1.5, -0.5, 0);
    assert_int_equal(matter_at(loaded, 1.5, -0.1), 's');
    assert_int_equal(matter_at(loaded, 1.1, -0.1), '.');
    assert_near(p2_level_number(level, mob.id, "patrol", 0), 2, 0);
    assert_near(p2_level_number(level, mob.id, "patrol.1.x", 0), 2.5, 0);
    assert_near(p2_level_number(level, mob.id, "patrol.1.y", 0), -1.5, 0);
    assert_near(p2_level_number(level, mob.id, "speed", 7), 7, 0);
    assert_string_equal(p2_level_text(level, mob.id, "loot", ""), "Sword");
    assert_string_equal(p2_level_text(level, mob.map, "music", ""), "calm");
    assert_same_id(p2_level_reference(level, mob.id, "guards"), item_named(loaded, P2_LEVEL_OBJECT, "Door").id);
    assert_int_equal(matter_at(loaded, 0.25, -0.5), '#');
    close_loaded(loaded);
}

TEST(one_level_can_be_loaded_alone) {
    p2_level_def_t def = p2_level_def();
    def.map = "Cellar";
    loaded_t *loaded = open_world(NULL);
    assert_ok(load_into(loaded, "maps/rooms.ldtk", &def));
    assert_int_equal(matter_at(loaded, 3.75, -1), '#');
    assert_int_equal(matter_at(loaded, 0.5, -1.5), '.');
    def.map = "Hall";
    assert_ok(load_into(loaded, "maps/rooms.ldtk", &def));
    char neighbour[16];
    p2_level_id hall = item_named(loaded, P2_LEVEL_MAP, NULL).id;
    (void)snprintf(neighbour, sizeof neighbour, "%s", p2_level_text(loaded->level, hall, "neighbours.0", ""));
    def.map = neighbour;
    assert_ok(load_into(loaded, "maps/rooms.ldtk", &def));
    assert_string_equal(item_named(loaded, P2_LEVEL_MAP, NULL).name, "Cellar");
    def.map = "Attic";
    assert_status(load_into(loaded, "maps/rooms.ldtk", &def), P2_ERROR_OUT_OF_RANGE);
    assert_says(loaded->errors, "\"Attic\"");
    close_loaded(loaded);

    loaded = load_file("maps/rooms/Cellar.ldtkl");
    assert_int_equal(matter_at(loaded, 1.5, -2), '#');
    close_loaded(loaded);
}

#define LEVEL(name, x, depth)                                                                                          \
    "{'identifier':'" name "','worldX':" #x ",'worldY':-16,'worldDepth':" #depth ",'layerInstances':[{"                \
    "'__type':'IntGrid','__cWid':1,'__cHei':1,'__gridSize':16,'intGridCsv':[1]}]}"
#define WORLD(levels) "{'worldLayout':'Free','levels':[" levels "]}"

TEST(other_worlds_and_depths_are_left_out) {
    const char *project = "{'jsonVersion':'1.5.3','defaultGridSize':16,'levels':[],'worlds':[" WORLD(
        LEVEL("A", 0, 0) "," LEVEL("B", 32, 1) "," LEVEL("C", 64, 0)) "," WORLD(LEVEL("D", 96, 0)) "]}";
    const struct {
        uint32_t flags;
        const char *map, *matter, *warning;
    } cases[] = {
        {0, NULL, "#.#.", "can name one: 2"}, {P2_LEVEL_ALL_DEPTHS, NULL, "###.", ": 1"}, {0, "D", "...#", ""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        p2_level_def_t def = p2_level_def();
        def.flags = cases[i].flags;
        def.map = cases[i].map;
        loaded_t *loaded = load_text_with(project, &def);
        for (int k = 0; k < 4; k++) assert_int_equal(matter_at(loaded, 2 * k + 0.5, 0.5), cases[i].matter[k]);
        assert_says(loaded->warnings, cases[i].warning);
        close_loaded(loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_grids_are_laid_end_to_end),
        cmocka_unit_test(entities_have_their_places_and_fields),
        cmocka_unit_test(one_level_can_be_loaded_alone),
        cmocka_unit_test(other_worlds_and_depths_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
