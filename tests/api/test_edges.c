/* The edges of chains and outlines: their indices, their materials, and their use as probes. */
#include "random_geometry.h"
#include "refusal.h"
#include "tally.h"

/* Flat ground from x = 0 to 40 in edges of 10 m, with a point given twice. */
static const p2_vec2_t ROAD[] = {{0, 0}, {10, 0}, {10, 0}, {20, 0}, {30, 0}, {40, 0}, {40, -5}, {0, -5}};
static const p2_vec2_t CUP[] = {{-2, 0}, {2, 0}, {2, 3}, {1, 3}, {1, 1}, {-1, 1}, {-1, 3}, {-2, 3}};

static p2_shape_id add_road(p2_world_t *world, bool is_outline) {
    return add_shape(world, add_body(world, P2_BODY_STATIC, 0, 0),
                     is_outline ? p2_outline(ROAD, 8) : p2_chain(ROAD, 8, P2_CHAIN_LOOP));
}

static int edge_hit_by(const p2_world_t *world, double x, double y, float dx, float dy) {
    p2_hit_t hit;
    assert_ok(p2_world_cast_ray(world, p2_point(x, y), p2_vec2(dx, dy), NULL, &hit, sizeof hit));
    return hit.edge;
}

static void hits_contacts_and_events_name_the_edge(p2_world_t *world, int is_outline) {
    add_road(world, is_outline);
    assert_int_equal(edge_hit_by(world, 5, 1, 0, -2), 0);
    assert_int_equal(edge_hit_by(world, 15, 1, 0, -2), 2);
    assert_int_equal(edge_hit_by(world, 41, -0.001, -2, 0), 5);
    assert_int_equal(edge_hit_by(world, -1, -2, 2, 0), 7);
    assert_int_equal(edge_hit_by(world, 5, 1, 0, 2), -1);
    p2_body_id crate = add_crate(world, 25, 2);
    assert_int_equal(edge_hit_by(world, 25, 4, 0, -2), -1);
    add_shape_flags(world, crate, P2_SHAPE_HIT_EVENTS);
    p2_event_t event = step_until_event(world, P2_EVENT_HIT);
    assert_true(event.edge_a == 3 && event.edge_b == -1);
    p2_contact_t contact = only_contact(world, crate);
    assert_true(contact.edge_a == -1 && contact.edge_b == 3);
}

/* A ring of 1,000 points about a hole of 300, on a turned body. */
static void each_edge_of_a_large_outline_is_found(p2_world_t *world) {
    static p2_vec2_t points[1300];
    const int32_t hole = 1000;
    for (int i = 0; i < 1300; i++) {
        double angle = i < hole ? 2 * PI * i / hole : 2 * PI * (i - hole) / 300, radius = i < hole ? 20 : 10;
        points[i] = p2_vec2((float)(radius * cos(angle)), (float)(radius * sin(angle)));
    }
    p2_geometry_t ring = p2_outline(points, 1300);
    ring.hole_starts = &hole, ring.hole_count = 1;
    p2_body_id body = add_body(world, P2_BODY_STATIC, 0, 0);
    add_shape(world, body, ring);
    assert_ok(p2_body_set_pose(world, body, ORIGIN, 1));
    for (int i = 0; i < 1300; i++) {
        double angle = 1 + (i < hole ? 2 * PI * (i + 0.5) / hole : 2 * PI * (i - hole + 0.5) / 300);
        double from = i < hole ? 21 : 9, run = i < hole ? -2 : 2;
        assert_int_equal(edge_hit_by(world, from * cos(angle), from * sin(angle), (float)(run * cos(angle)),
                                     (float)(run * sin(angle))),
                         i);
    }
}

static float friction_at(p2_world_t *world, double x) {
    p2_body_id crate = add_crate(world, x, 0.5);
    set_material(world, crate, 1, 0);
    step(world, 1);
    float mixed = only_contact(world, crate).friction;
    assert_ok(p2_body_destroy(world, crate));
    return mixed * mixed;
}

static void segments_keep_their_own_materials(p2_world_t *world) {
    p2_shape_id road = add_road(world, false);
    p2_shape_def_t ice = p2_shape_def();
    ice.friction = 0.04f;
    assert_ok(p2_chain_set_material(world, road, 0, 4, &ice));
    assert_ok(p2_chain_set_material(world, road, 2, 1, NULL));
    assert_near(shape_def_of(world, road).friction, 0.6, 1e-6);
    EDIT_SHAPE(world, road, edited.friction = 0.25f);
    assert_ok(p2_shape_set_body(world, road, add_body(world, P2_BODY_STATIC, 3, 4)));
    const double expected[] = {0.04, 0.25, 0.04, 0.25};
    for (int i = 0; i < 4; i++) assert_near(friction_at(world, 5 + 10 * i), expected[i], 1e-6);
}

static float friction_of_part(const p2_world_t *world, p2_shape_id shape, int32_t part) {
    p2_shape_def_t def;
    assert_ok(p2_shape_get_material(world, shape, part, &def, sizeof def));
    assert_near(def.density, 1, 0);
    return def.friction;
}

static void the_material_of_a_segment_or_kind_reads_back(p2_world_t *world) {
    p2_shape_id road = add_road(world, false), field = add_road(world, true), map;
    p2_geometry_t tiles = p2_tiles(1, 1, 1, 2, NULL);
    assert_ok(p2_shape_create(world, p2_shape_body(world, road), NULL, &tiles, &map));
    p2_shape_def_t ice = p2_shape_def();
    ice.friction = 0.04f;
    ice.density = 5;
    assert_ok(p2_chain_set_material(world, road, 2, 1, &ice));
    assert_ok(p2_tiles_set_kind(world, map, 2, &ice, NULL));
    for (int32_t i = 0; i < 8; i++) assert_near(friction_of_part(world, road, i), i == 2 ? 0.04f : 0.6f, 0);
    for (int32_t i = 1; i <= 2; i++) assert_near(friction_of_part(world, map, i), i == 2 ? 0.04f : 0.6f, 0);
    assert_near(friction_of_part(world, field, -1), 0.6f, 0);
    assert_refused(world, p2_shape_get_material(world, road, 8, &ice, sizeof ice), P2_ERROR_OUT_OF_RANGE, "part", 8);
    assert_refused(world, p2_shape_get_material(world, map, 0, &ice, sizeof ice), P2_ERROR_OUT_OF_RANGE, "part", 0);
}

static void a_new_belt_wakes_only_what_is_on_it(p2_world_t *world) {
    p2_shape_id road = add_road(world, false);
    p2_body_id rider = add_crate(world, 15, 0.5), other = add_crate(world, 35, 0.5);
    step_until_asleep(world);
    p2_shape_def_t belt = p2_shape_def();
    belt.surface_speed = 2;
    assert_ok(p2_chain_set_material(world, road, 2, 1, &belt));
    step(world, 60);
    assert_near(p2_body_velocity(world, rider).x, 2, 0.01);
    assert_false(p2_body_is_awake(world, other));
}

static void bad_segments_are_refused(p2_world_t *world) {
    p2_shape_id road = add_road(world, false), field = add_road(world, true);
    assert_refused(world, p2_chain_set_material(world, field, 0, 1, NULL), P2_ERROR_WRONG_TYPE, "chain", NO_VALUE);
    assert_refused(world, p2_chain_set_material(world, road, -1, 1, NULL), P2_ERROR_OUT_OF_RANGE, "first", -1);
    assert_refused(world, p2_chain_set_material(world, road, 7, 2, NULL), P2_ERROR_OUT_OF_RANGE, "count", 2);
    assert_ok(p2_chain_set_material(world, road, 7, 1, NULL));
}

static int overlaps(const p2_world_t *world, p2_geometry_t probe, p2_transform_t transform) {
    int32_t count;
    assert_ok(p2_world_overlap_shape(world, &probe, transform, NULL, NULL, 0, 0, &count));
    return count;
}

static p2_hit_t cast(const p2_world_t *world, p2_geometry_t probe, p2_transform_t transform, p2_vec2_t translation) {
    p2_hit_t hit;
    assert_ok(p2_world_cast_shape(world, &probe, transform, translation, NULL, &hit, sizeof hit));
    return hit;
}

static void an_outline_has_an_inside_and_a_chain_has_none(p2_world_t *world) {
    add_circle(world, P2_BODY_STATIC, 0, 2, 0.5);
    add_circle(world, P2_BODY_STATIC, 1.5, 2, 0.2);
    p2_transform_t here = p2_transform(ORIGIN, 0);
    assert_int_equal(overlaps(world, p2_outline(CUP, 8), here), 1);
    assert_int_equal(overlaps(world, p2_chain(CUP, 8, P2_CHAIN_LOOP), here), 0);
    assert_int_equal(cast(world, p2_outline(CUP, 8), here, p2_vec2(0, 1)).flags, P2_HIT_STARTS_INSIDE);
    p2_hit_t hit = cast(world, p2_chain(CUP, 8, P2_CHAIN_LOOP), here, p2_vec2(0, 1));
    assert_near(hit.distance, 0.5, 1e-4);
    assert_point(hit.point, 0, 1.5, 1e-4);
}

/* The cup is three boxes. */
static void an_outline_finds_what_its_convex_parts_do(p2_world_t *world) {
    random_t random = {7};
    for (int i = 0; i < 300; i++) {
        p2_vec2_t points[RANDOM_POLYGON_POINTS];
        p2_body_id body = add_body(world, P2_BODY_STATIC, 0, 0);
        add_shape(world, body, random_geometry(&random, points));
        p2_transform_t pose = random_transform(&random, ORIGIN, 3);
        p2_vec2_t translation = random_vec2(&random, 4);
        bool overlap = false;
        float fraction = 1;
        for (int part = -1; part < 2; part++) {
            p2_geometry_t box = part ? p2_box(1, 3) : p2_box(4, 1);
            box.center = p2_vec2(1.5f * (float)part, part ? 1.5f : 0.5f);
            overlap |= overlaps(world, box, pose),
                fraction = fminf(fraction, cast(world, box, pose, translation).fraction);
        }
        assert_int_equal(overlaps(world, p2_outline(CUP, 8), pose), overlap);
        assert_near(cast(world, p2_outline(CUP, 8), pose, translation).fraction, fraction, 1e-4);
        assert_ok(p2_body_destroy(world, body));
    }
}

static void an_outline_slides_off_a_corner_that_it_rests_on(p2_world_t *world, int variant) {
    p2_vec2_t points[] = {{-1, 0}, {1, 0}, {1, 1}, {-1, 1}};
    if (variant % 2) points[1] = p2_vec2(-1, 1), points[3] = p2_vec2(1, 0);
    add_box(world, P2_BODY_STATIC, 0, -0.5, 1, 1);
    p2_hit_t hit = cast(world, p2_outline(points, 4), p2_transform(ORIGIN, 0), p2_vec2(variant / 2 ? 4 : -4, 0));
    assert_near(hit.fraction, 1, 0);
}

/* The ball lands after 0.1 s and part of a step, by when the wheel has turned 1.6 radians: 16.3 of its 64 edges. It
 * then turns 1.5 more before the step ends. */
static void a_hit_names_the_edge_that_was_there_at_the_time(p2_world_t *world) {
    p2_vec2_t points[64];
    for (int i = 0; i < 64; i++) points[i] = p2_vec2((float)(2 * cos(PI * i / 32)), (float)(2 * sin(PI * i / 32)));
    no_gravity(world);
    p2_body_id wheel = add_body(world, P2_BODY_KINEMATIC, 0, 0);
    add_shape(world, wheel, p2_outline(points, 64));
    assert_ok(p2_body_set_angular_velocity(world, wheel, -15));
    p2_body_id ball = add_ball(world, 0, 2.1 + 20 * 1.6 / 15, 0.1);
    add_shape_flags(world, ball, P2_SHAPE_HIT_EVENTS);
    launch(world, ball, 0, -20);
    assert_int_equal(step_until_event(world, P2_EVENT_HIT).edge_a, 16 + 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(hits_contacts_and_events_name_the_edge, 2),
        WORLD_TEST(each_edge_of_a_large_outline_is_found),
        WORLD_TEST(segments_keep_their_own_materials),
        WORLD_TEST(the_material_of_a_segment_or_kind_reads_back),
        WORLD_TEST(a_new_belt_wakes_only_what_is_on_it),
        WORLD_TEST(bad_segments_are_refused),
        WORLD_TEST(an_outline_has_an_inside_and_a_chain_has_none),
        WORLD_TEST(an_outline_finds_what_its_convex_parts_do),
        VARIANT_TEST(an_outline_slides_off_a_corner_that_it_rests_on, 4),
        WORLD_TEST(a_hit_names_the_edge_that_was_there_at_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
