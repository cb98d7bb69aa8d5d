/* Shapes that move to another body. */
#include "refusal.h"
#include "tally.h"

static p2_geometry_t geometry_of_type(p2_geometry_type_t type) {
    static const p2_vec2_t points[] = {{2, 0}, {4, 0}, {4, 2}, {3, 0.5f}, {2, 2}};
    p2_geometry_t geometry = p2_geometry(type);
    geometry.center = geometry.a = p2_vec2(3, 0), geometry.b = geometry.size = p2_vec2(2, 1), geometry.angle = 0.3f;
    geometry.points = points, geometry.point_count = type == P2_GEOMETRY_POLYGON ? 3 : 5;
    geometry.radius = type == P2_GEOMETRY_CIRCLE || type == P2_GEOMETRY_CAPSULE ? 0.5f : 0;
    return geometry;
}

static void spin_up(p2_world_t *world, p2_body_id body, double x, double y, float spin) {
    launch(world, body, x, y);
    assert_ok(p2_body_set_angular_velocity(world, body, spin));
}

static void a_part_that_splits_off_stays_in_place_and_flies_on(p2_world_t *world, int variant) {
    p2_body_id ship = add_crate(world, 10, 5), wreck = add_body(world, P2_BODY_DYNAMIC, 10, 5);
    p2_shape_id part = add_shape(world, ship, geometry_of_type((p2_geometry_type_t)(variant / 2)));
    if (variant % 2) assert_ok(p2_body_set_pose(world, ship, p2_point(7, 1), 2));
    spin_up(world, ship, 3, 1, 2);
    const p2_point_t at = {1, 2};
    p2_vec2_t velocity = p2_body_velocity_at(world, ship, at);
    p2_bounds_t before = p2_shape_bounds(world, part);
    assert_ok(p2_shape_set_body(world, part, wreck));
    assert_same_id(p2_shape_body(world, part), wreck);
    assert_point(p2_shape_bounds(world, part).lower, before.lower.x, before.lower.y, 1e-4);
    assert_point(p2_shape_bounds(world, part).upper, before.upper.x, before.upper.y, 1e-4);
    assert_near(mass_of(world, ship).mass, 1, 1e-6);
    assert_vec(p2_body_velocity_at(world, ship, at), velocity.x, velocity.y, 1e-4);
    assert_vec(p2_body_velocity_at(world, wreck, at), velocity.x, velocity.y, 1e-4);
    step(world, 3);
}

/* Unit boxes 2 m apart pass at 6 m/s: L = 6 about their middle, and I = 2 / 6 + 2. */
static void ships_that_dock_keep_momentum_and_angular_momentum(p2_world_t *world) {
    p2_body_id station = add_crate(world, 0, 0), ship = add_crate(world, 2, 0);
    launch(world, ship, 0, 6);
    assert_ok(p2_shape_set_body(world, shape_of(world, ship), station));
    assert_vec(p2_body_velocity(world, station), 0, 3, 1e-5);
    assert_near(p2_body_angular_velocity(world, station), 6 / (2.0 / 6 + 2), 1e-5);
}

static void a_ledge_that_breaks_off_takes_its_sleeper_down(p2_world_t *world) {
    p2_body_id cliff = add_box(world, P2_BODY_STATIC, 0, 0, 4, 1), crate = add_crate(world, 0, 1);
    step_until_asleep(world);
    assert_ok(p2_shape_set_body(world, shape_of(world, cliff), add_body(world, P2_BODY_DYNAMIC, 9, 9)));
    step(world, 60);
    assert_percent(p2_body_velocity(world, crate).y, -GRAVITY, 0.1);
}

static void its_contacts_go_on_unless_it_joins_what_it_touches(p2_world_t *world) {
    p2_body_id ground = add_ground(world), crate = add_crate(world, 0, 0.5),
               heir = add_body(world, P2_BODY_DYNAMIC, 3, 3);
    p2_shape_id shape = shape_of(world, crate);
    add_shape_flags(world, crate, P2_SHAPE_CONTACT_EVENTS);
    step(world, 60);
    assert_ok(p2_shape_set_body(world, shape, heir));
    assert_ok(p2_body_destroy(world, crate));
    assert_int_equal(tally_steps(world, 60).total, 0);
    assert_ok(p2_shape_set_body(world, shape, ground));
    tally_t tally = tally_steps(world, 2);
    assert_int_equal(tally.total, 1);
    assert_int_equal(tally.last[P2_EVENT_CONTACT_END].reason, P2_REASON_FILTERED);
}

static void its_directions_stay_as_they_were_in_the_world(p2_world_t *world) {
    p2_shape_id fan = add_sensor(world, 0, 0, 4, 4);
    EDIT_SHAPE(world, fan, edited.one_way = p2_vec2(0, 1));
    p2_field_def_t wind = p2_field_def();
    wind.flow = p2_vec2(3, 0);
    assert_ok(p2_shape_set_field(world, fan, &wind));
    p2_body_id turned = add_body(world, P2_BODY_KINEMATIC, 0, 0);
    assert_ok(p2_body_set_pose(world, turned, ORIGIN, (float)PI / 2));
    assert_ok(p2_shape_set_body(world, fan, turned));
    assert_ok(p2_shape_get_field(world, fan, &wind, sizeof wind));
    assert_vec(wind.flow, 0, -3, 1e-5);
    assert_vec(shape_def_of(world, fan).one_way, 1, 0, 1e-5);
}

static void a_tile_map_moves_only_to_a_static_body_in_its_pose(p2_world_t *world) {
    static const uint16_t cells[] = {1, 0};
    p2_shape_id map = add_shape(world, add_body(world, P2_BODY_STATIC, 1, 1), p2_tiles(2, 1, 1, 1, cells));
    p2_body_id dynamic = add_body(world, P2_BODY_DYNAMIC, 1, 1), elsewhere = add_body(world, P2_BODY_STATIC, 2, 1);
    assert_refused(world, p2_shape_set_body(world, map, dynamic), P2_ERROR_WRONG_TYPE, "tile map", NO_VALUE);
    assert_refused(world, p2_shape_set_body(world, map, elsewhere), P2_ERROR_WRONG_TYPE, "tile map", NO_VALUE);
    assert_ok(p2_shape_set_body(world, map, add_body(world, P2_BODY_STATIC, 1, 1)));
    assert_int_equal(shapes_at(world, 1.5, 1.5), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_part_that_splits_off_stays_in_place_and_flies_on, 2 * P2_GEOMETRY_TILES),
        WORLD_TEST(ships_that_dock_keep_momentum_and_angular_momentum),
        WORLD_TEST(a_ledge_that_breaks_off_takes_its_sleeper_down),
        WORLD_TEST(its_contacts_go_on_unless_it_joins_what_it_touches),
        WORLD_TEST(its_directions_stay_as_they_were_in_the_world),
        WORLD_TEST(a_tile_map_moves_only_to_a_static_body_in_its_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
