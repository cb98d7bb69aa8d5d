/* Queries in scenes small enough to work out by hand. */
#include "scene.h"

#include <float.h>

static p2_hit_t cast_right(const p2_world_t *world, double x, const p2_query_filter_t *filter) {
    p2_hit_t hit;
    assert_ok(p2_world_cast_ray(world, p2_point(x, 0), p2_vec2(20, 0), filter, &hit, sizeof hit));
    return hit;
}

static void a_hit_says_what_where_and_how_far(p2_world_t *world) {
    p2_body_id ball = add_ball(world, 5, -0.6, 1);
    EDIT_BODY(world, ball, edited.user_data = 3);
    EDIT_SHAPE(world, shape_of(world, ball), edited.user_data = 4);
    p2_hit_t hit = cast_right(world, 0, NULL);
    assert_same_id(hit.body, ball);
    assert_same_id(hit.shape, shape_of(world, ball));
    assert_int_equal(hit.body_data, 3);
    assert_int_equal(hit.shape_data, 4);
    assert_point(hit.point, 4.2, 0, 1e-5);
    assert_vec(hit.normal, -0.8, 0.6, 1e-5);
    assert_near(hit.fraction, 0.21, 1e-6);
    assert_near(hit.distance, 4.2, 1e-5);
    assert_int_equal(hit.flags, 0);
    assert_int_equal(hit.column, -1);

    p2_hit_t miss = cast_right(world, 7, NULL);
    assert_int_equal(miss.shape.bits, 0);
    assert_near(miss.fraction, 1, 0);
}

static void a_cast_that_starts_inside_says_so_or_skips_the_shape(p2_world_t *world) {
    p2_body_id around = add_box(world, P2_BODY_STATIC, 0, -0.7, 4, 2);
    p2_body_id beyond = add_crate(world, 10, 0);
    p2_hit_t hit = cast_right(world, 0, NULL);
    assert_same_id(hit.body, around);
    assert_int_equal(hit.flags, P2_HIT_STARTS_INSIDE);
    assert_near(hit.fraction, 0, 0);
    assert_near(hit.distance, -0.3, 1e-5);
    assert_vec(hit.normal, 0, 1, 1e-6);
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_SKIP_INSIDE;
    assert_same_id(cast_right(world, 0, &filter).body, beyond);
}

static void filters_pass_over_what_they_name(p2_world_t *world) {
    p2_body_id row[6];
    for (int i = 0; i < 6; i++)
        row[i] = add_box(world,
                         i < 2   ? P2_BODY_STATIC
                         : i < 3 ? P2_BODY_KINEMATIC
                                 : P2_BODY_DYNAMIC,
                         2 + 2 * i, 0, 1, 1);
    add_shape_flags(world, row[0], P2_SHAPE_SENSOR);
    EDIT_SHAPE(world, shape_of(world, row[4]), edited.category = 0);
    EDIT_SHAPE(world, shape_of(world, row[5]), edited.category = 1ULL << 63, edited.mask = 2);
    assert_same_id(cast_right(world, 0, NULL).body, row[1]);

    p2_query_filter_t filter = p2_query_filter();
    const uint32_t flags[] = {P2_QUERY_SENSORS, 0, P2_QUERY_SKIP_STATIC,
                              P2_QUERY_SKIP_STATIC | P2_QUERY_SKIP_KINEMATIC};
    for (int i = 0; i < COUNT_OF(flags); i++) {
        filter.flags = flags[i];
        assert_same_id(cast_right(world, 0, &filter).body, row[i]);
    }
    filter.exclude = row[3];
    assert_same_id(cast_right(world, 0, &filter).body, row[4]);
    filter.mask = 1ULL << 63;
    assert_same_id(cast_right(world, 0, &filter).body, row[5]);
    filter.category = 1;
    assert_same_id(cast_right(world, 0, &filter).body, NO_BODY);
    filter.category = 2;
    assert_same_id(cast_right(world, 0, &filter).body, row[5]);
    filter.flags = P2_QUERY_SKIP_DYNAMIC;
    assert_same_id(cast_right(world, 0, &filter).body, NO_BODY);
}

static void a_stale_exclusion_spares_the_body_that_took_its_place(p2_world_t *world) {
    p2_query_filter_t filter = p2_query_filter();
    filter.exclude = add_crate(world, 5, 0);
    assert_ok(p2_body_destroy(world, filter.exclude));
    p2_body_id heir = add_crate(world, 5, 0);
    assert_same_id(cast_right(world, 0, &filter).body, heir);
}

static void a_list_that_does_not_fit_keeps_the_first_in_order(p2_world_t *world, int cast) {
    enum { SHAPES = 40, KEPT = 5 };
    for (int i = 0; i < SHAPES; i++) add_box(world, i % 3, 2 + i * 17 % SHAPES, 0, 0.5, 1);
    p2_hit_t hits[2][SHAPES] = {0};
    for (int all = 0; all < 2; all++) {
        int32_t count = 0;
        int32_t capacity = all ? SHAPES : KEPT;
        p2_bounds_t everything = {{-1e300, -1e300}, {1e300, 1e300}};
        assert_ok(
            cast ? p2_world_cast_all(world, NULL, p2_transform(ORIGIN, 0), p2_vec2(50, 0), NULL, hits[all],
                                     sizeof(p2_hit_t), capacity, &count)
                 : p2_world_overlap_bounds(world, everything, NULL, hits[all], sizeof(p2_hit_t), capacity, &count));
        assert_int_equal(count, SHAPES);
    }
    assert_memory_equal(hits[0], hits[1], KEPT * sizeof(p2_hit_t));
    assert_int_equal(hits[0][KEPT].shape.bits, 0);
}

static void a_ray_may_have_no_length_or_cross_the_whole_world(p2_world_t *world, int type) {
    p2_body_id box = add_box(world, type, 1e7, 0, 2, 2);
    step(world, 1);
    p2_hit_t hit;
    assert_ok(p2_world_cast_ray(world, p2_point(1e7, 0.5), p2_vec2(0, 0), NULL, &hit, sizeof hit));
    assert_int_equal(hit.flags, P2_HIT_STARTS_INSIDE);
    assert_ok(p2_world_cast_ray(world, p2_point(1e7, 5), p2_vec2(0, 0), NULL, &hit, sizeof hit));
    assert_same_id(hit.body, NO_BODY);
    assert_ok(p2_world_cast_ray(world, p2_point(-1.5e7, 0.5), p2_vec2(3e7f, 0), NULL, &hit, sizeof hit));
    assert_same_id(hit.body, box);
    assert_point(hit.point, 1e7 - 1, 0.5, 2.5e7 * FLT_EPSILON);
}

static void a_ray_does_not_slip_between_boxes_that_abut(p2_world_t *world) {
    add_box(world, P2_BODY_STATIC, 5, 0.5, 1, 1);
    add_box(world, P2_BODY_STATIC, 5, -0.5, 1, 1);
    p2_hit_t hit = cast_right(world, 0, NULL);
    assert_point(hit.point, 4.5, 0, 1e-5);
    assert_vec(hit.normal, -1, 0, 1e-5);
}

static void queries_leave_the_world_as_it_was(p2_world_t *world) {
    add_crate(world, 5, 0);
    uint64_t before = p2_world_hash(world);
    assert_near(cast_right(world, 0, NULL).distance, 4.5, 1e-5);
    assert_int_equal(shapes_at(world, 5, 0), 1);
    assert_int_equal(p2_world_hash(world), before);
}

static void a_filter_may_name_one_shape(p2_world_t *world) {
    add_crate(world, 2, 0);
    p2_query_filter_t filter = p2_query_filter();
    filter.only = add_sensor(world, 5, 0, 1, 1);
    p2_hit_t hit;
    assert_ok(p2_world_cast_ray(world, ORIGIN, p2_vec2(10, 0), &filter, &hit, sizeof hit));
    assert_near(hit.distance, 4.5, 1e-5);
    assert_ok(p2_shape_destroy(world, filter.only));
    add_crate(world, 5, 0);
    assert_ok(p2_world_nearest(world, ORIGIN, 10, &filter, &hit, sizeof hit));
    assert_int_equal(hit.shape.bits, 0);
}

static bool is_far_right(void *world, p2_shape_id shape) {
    assert_status(p2_shape_destroy(world, shape), P2_ERROR_LOCKED);
    errors_of(world)->count = 0;
    return p2_shape_bounds(world, shape).lower.x > 3;
}

static void a_filter_may_ask_a_callback_which_cannot_change_the_world(p2_world_t *world) {
    p2_body_id near = add_crate(world, 2, 0), far = add_crate(world, 5, 0);
    p2_query_filter_t filter = p2_query_filter();
    filter.accept = is_far_right, filter.accept_context = world;
    p2_hit_t hit;
    assert_ok(p2_world_cast_ray(world, ORIGIN, p2_vec2(10, 0), &filter, &hit, sizeof hit));
    assert_same_id(hit.body, far);
    assert_ok(p2_world_explode(world, ORIGIN, 20, 5, &filter));
    assert_vec(p2_body_velocity(world, near), 0, 0, 0);
    assert_above(p2_body_velocity(world, far).x, 1);
}

static bool wavers(void *bits, p2_shape_id shape) {
    (void)shape;
    return (*(uint32_t *)bits >>= 1) & 1;
}

static void a_callback_that_wavers_does_no_harm(p2_world_t *world, int pattern) {
    p2_body_id body = add_crate(world, 0.2, 0);
    add_shape(world, body, p2_circle(p2_vec2(1, 0), 1));
    uint32_t bits = (uint32_t)pattern * 2;
    p2_query_filter_t filter = p2_query_filter();
    filter.accept = wavers, filter.accept_context = &bits;
    assert_ok(p2_world_explode(world, ORIGIN, 20, 5, &filter));
    assert_below(kinetic_energy(world, body), 1e3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hit_says_what_where_and_how_far),
        WORLD_TEST(a_cast_that_starts_inside_says_so_or_skips_the_shape),
        WORLD_TEST(filters_pass_over_what_they_name),
        WORLD_TEST(a_stale_exclusion_spares_the_body_that_took_its_place),
        VARIANT_TEST(a_list_that_does_not_fit_keeps_the_first_in_order, 2),
        VARIANT_TEST(a_ray_may_have_no_length_or_cross_the_whole_world, 3),
        WORLD_TEST(a_ray_does_not_slip_between_boxes_that_abut),
        WORLD_TEST(queries_leave_the_world_as_it_was),
        WORLD_TEST(a_filter_may_name_one_shape),
        WORLD_TEST(a_filter_may_ask_a_callback_which_cannot_change_the_world),
        VARIANT_TEST(a_callback_that_wavers_does_no_harm, 256),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
