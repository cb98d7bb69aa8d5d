/* Edits to a world that sleeps: whom they wake, and what they report. */
#include "tally.h"

#include <stdlib.h>

static void put_to_sleep(p2_world_t *world, const p2_body_id *bodies, int count) {
    for (int i = 0; i < count; i++) assert_ok(p2_body_set_awake(world, bodies[i], false));
}

static void take_away(p2_world_t *world, p2_body_id body, int how) {
    if (how == 0) assert_ok(p2_body_destroy(world, body));
    else if (how == 1) teleport(world, body, 30, 0.5);
    else if (how == 2) add_body_flags(world, body, P2_BODY_DISABLED);
    else if (how == 3) assert_ok(p2_shape_destroy(world, shape_of(world, body)));
    else EDIT_SHAPE(world, shape_of(world, body), edited.mask = 0);
}

static void a_level_made_asleep_stays_so_until_its_support_goes(p2_world_t *world, int how) {
    p2_body_id crates[] = {add_crate(world, 0, 0.5), add_crate(world, 0, 1.5), add_crate(world, 0, 2.5),
                           add_crate(world, 1.2, 0.5)};
    put_to_sleep(world, crates, COUNT_OF(crates));
    add_ground(world);
    p2_shape_id zone = add_sensor(world, 0, 2, 10, 10);
    step(world, 30);
    assert_int_equal(stats_of(world).awake_bodies, 0);
    assert_int_equal(visitor_count(world, zone), 4);
    take_away(world, crates[0], how);
    step(world, 5);
    assert_false(p2_body_is_awake(world, crates[3]));
    step(world, 90);
    assert_near(p2_body_position(world, crates[2]).y, 1.5, 0.02);
}

static void what_is_put_in_its_way_wakes_it_and_what_is_only_near_does_not(p2_world_t *world) {
    add_ground(world);
    p2_body_id crate = add_crate(world, 0, 0.5);
    step_until_asleep(world);
    p2_body_id ring = add_circle(world, P2_BODY_STATIC, 1.4, 1.9, 1);
    add_box(world, P2_BODY_STATIC, -1, 0.5, 1, 1);
    assert_ok(p2_body_destroy(world, ring));
    EDIT_BODY(world, crate, edited.user_data = 7);
    assert_false(p2_body_is_awake(world, crate));
    assert_int_equal(p2_body_user_data(world, crate), 7);
    add_box(world, P2_BODY_STATIC, 0.9, 0.5, 1, 1);
    assert_true(p2_body_is_awake(world, crate));
}

enum { OUTLINE, CHAIN, TILES, TERRAINS };

/* Level from 0 to 40, with a pit 2 m wide at `pit` if that is not 0. */
static void shape_terrain(p2_world_t *world, p2_shape_id shape, int kind, int pit) {
    float x = pit ? (float)pit : 38, depth = pit ? 1 : 0;
    const p2_vec2_t points[] = {{0, 0},   {x - 1, 0}, {x - 0.99f, -depth}, {x + 0.99f, -depth}, {x + 1, 0}, {40, 0},
                                {40, -2}, {0, -2}};
    p2_vec2_t raised[COUNT_OF(points)];
    uint16_t cells[80];
    for (int i = 0; i < COUNT_OF(points); i++) raised[i] = p2_vec2(points[i].x, points[i].y + 2);
    for (int i = 0; i < 80; i++) cells[i] = !pit || (i != 39 + pit && i != 40 + pit);
    p2_geometry_t geometry = kind == TILES   ? p2_tiles(40, 2, 1, 1, cells)
                             : kind == CHAIN ? p2_chain(raised, 6, 0)
                                             : p2_outline(raised, 8);
    assert_ok(p2_shape_set_geometry(world, shape, &geometry));
}

static p2_world_t *saved_and_loaded(const p2_world_t *world) {
    size_t size;
    assert_ok(p2_world_save(world, NULL, 0, &size));
    void *bytes = malloc(size);
    p2_world_t *loaded = open_world();
    assert_ok(p2_world_save(world, bytes, size, &size));
    assert_ok(p2_world_load(loaded, bytes, size));
    free(bytes);
    return loaded;
}

static void a_crater_wakes_only_what_stood_there(p2_world_t *world, int kind) {
    p2_shape_id terrain = add_shape(world, add_body(world, P2_BODY_STATIC, 0, -2), p2_box(1, 1));
    shape_terrain(world, terrain, kind, 0);
    EDIT_SHAPE(world, terrain, edited.flags = P2_SHAPE_CONTACT_EVENTS);
    p2_body_id far = add_crate(world, 5.3, 0.5), beside = add_crate(world, 18.4, 0.5), over = add_crate(world, 20, 0.5);
    add_crate(world, 5.3, 1.5);
    step_until_asleep(world);
    shape_terrain(world, terrain, kind, 20);
    p2_world_t *twin = saved_and_loaded(world);
    assert_int_equal(tally_steps(world, 3).count[P2_EVENT_CONTACT_END], 1);
    assert_false(p2_body_is_awake(world, far) || p2_body_is_awake(world, beside));
    assert_above(contact_count(world, far), 2);
    step(twin, 3);
    launch(world, far, 1, 0), launch(twin, far, 1, 0);
    step(world, 60), step(twin, 60);
    assert_near(p2_body_position(world, over).y, -0.5, 0.01);
    assert_int_equal(p2_world_hash(twin), p2_world_hash(world));
    close_world(twin);
    step_until_asleep(world);
    shape_terrain(world, terrain, kind, 0);
    assert_true(p2_body_is_awake(world, over));
    assert_false(p2_body_is_awake(world, beside));
}

static void a_changed_kind_of_tile_wakes_only_what_is_on_it(p2_world_t *world) {
    const uint16_t cells[] = {1, 1, 1, 2, 2, 2};
    p2_shape_id map = add_shape(world, add_body(world, P2_BODY_STATIC, 0, -1), p2_tiles(6, 1, 1, 2, cells));
    p2_body_id on_stone = add_crate(world, 1, 0.5), on_belt = add_crate(world, 4, 0.5);
    step_until_asleep(world);
    p2_shape_def_t belt = p2_shape_def();
    belt.surface_speed = 1;
    assert_ok(p2_tiles_set_kind(world, map, 2, &belt, NULL));
    step(world, 30);
    assert_false(p2_body_is_awake(world, on_stone));
    assert_near(p2_body_velocity(world, on_belt).x, 1, 0.01);
}

static void a_pooled_body_ends_its_contact_and_visit_and_begins_another(p2_world_t *world, int has_slept) {
    add_shape_flags(world, add_ground(world), P2_SHAPE_CONTACT_EVENTS);
    p2_shape_id first = add_sensor(world, 0, 1, 2, 1.5), second = add_sensor(world, 50, 50, 4, 4);
    p2_body_id crate = add_crate(world, 0, 0.5);
    tally_steps(world, has_slept ? 90 : 3);
    assert_int_equal(visitor_count(world, first), 1);
    teleport(world, crate, 50, 50), put_to_sleep(world, &crate, 1);
    tally_t tally = tally_steps(world, 5);
    assert_int_equal(tally.count[P2_EVENT_CONTACT_END], 1);
    assert_int_equal(tally.count[P2_EVENT_SENSOR_END], 1);
    assert_int_equal(tally.total, 3);
    assert_int_equal(visitor_count(world, second), 1);
    teleport(world, p2_shape_body(world, second), 70, 50);
    assert_int_equal(tally_steps(world, 1).count[P2_EVENT_SENSOR_END], 1);
    assert_false(p2_body_is_awake(world, crate));
}

static void a_teleport_that_keeps_the_contact_ends_nothing(p2_world_t *world) {
    add_shape_flags(world, add_ground(world), P2_SHAPE_CONTACT_EVENTS);
    add_sensor(world, 0, 1, 20, 1.5);
    p2_body_id crate = add_crate(world, 0, 0.5);
    step(world, 5);
    teleport(world, crate, 4, 0.5), put_to_sleep(world, &crate, 1);
    assert_int_equal(tally_steps(world, 5).total, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_level_made_asleep_stays_so_until_its_support_goes, 5),
        WORLD_TEST(what_is_put_in_its_way_wakes_it_and_what_is_only_near_does_not),
        VARIANT_TEST(a_crater_wakes_only_what_stood_there, TERRAINS),
        WORLD_TEST(a_changed_kind_of_tile_wakes_only_what_is_on_it),
        VARIANT_TEST(a_pooled_body_ends_its_contact_and_visit_and_begins_another, 2),
        WORLD_TEST(a_teleport_that_keeps_the_contact_ends_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
