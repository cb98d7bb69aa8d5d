/* Queries that find hundreds of shapes. */
#include "scene.h"

#include <string.h>

enum { SIDE = 20, MANY = SIDE * SIDE };

/* Balls of radius 0.25 on a grid of 1 m, made in an order that is not the broad phase's. */
static void fill_grid(p2_world_t *world, p2_shape_id shapes[MANY]) {
    for (int i = 0; i < MANY; i++) {
        int cell = i * 157 % MANY, row = cell / SIDE;
        shapes[i] = shape_of(world, add_circle(world, i % 3, cell % SIDE, row, 0.25));
    }
}

static const p2_bounds_t ALL = {{-1, -1}, {SIDE, SIDE}};

static void depth_is_measured_to_the_box_itself(p2_world_t *world) {
    p2_shape_id shapes[MANY];
    static p2_hit_t hits[MANY];
    int32_t count = 0;
    fill_grid(world, shapes);
    assert_ok(p2_world_overlap_bounds(world, ALL, NULL, hits, sizeof hits[0], MANY, &count));
    assert_int_equal(count, MANY);
    for (int i = 0; i < MANY; i++) {
        p2_point_t at = p2_body_position(world, hits[i].body);
        assert_near(hits[i].distance, -0.25 - fmin(fmin(at.x + 1, SIDE - at.x), fmin(at.y + 1, SIDE - at.y)), 1e-5);
        assert_point(hits[i].point, at.x + 0.25 * hits[i].normal.x, at.y + 0.25 * hits[i].normal.y, 1e-5);
    }
}

static void the_point_of_a_parallel_face_is_on_the_shape(p2_world_t *world) {
    add_crate(world, 3, 1);
    p2_geometry_t probe = p2_box(20, 20);
    p2_hit_t hit;
    int32_t count = 0;
    assert_ok(
        p2_world_overlap_shape(world, &probe, (p2_transform_t){ORIGIN, p2_rot(0)}, NULL, &hit, sizeof hit, 1, &count));
    assert_near(hit.point.x, 2.5, 1e-5);
    assert_between(hit.point.y, 0.5, 1.5);
}

/* The list is sorted in the caller's array, by one method where its structs have room and another where not. */
static void a_list_keeps_its_first_at_any_size_and_capacity(p2_world_t *world, int variant) {
    static const size_t sizes[] = {12, 24, 32, sizeof(p2_hit_t)};
    static const int32_t capacities[] = {1, 2, 57, MANY - 1, MANY};
    static p2_hit_t hits[MANY];
    p2_shape_id shapes[MANY], found;
    size_t size = sizes[variant];
    fill_grid(world, shapes);
    for (int c = 0; c < COUNT_OF(capacities); c++) {
        int32_t count = 0;
        p2_world_overlap_bounds(world, ALL, NULL, hits, size, capacities[c], &count);
        assert_int_equal(count, MANY);
        for (int i = 0; i < capacities[c]; i++) {
            memcpy(&found, (char *)hits + i * size, sizeof found);
            assert_same_id(found, shapes[i]);
        }
    }
}

static void the_hull_of_a_dense_circle_is_that_circle(p2_world_t *world) {
    enum { POINTS = 20000 };
    static p2_vec2_t points[POINTS], hull[POINTS];
    int32_t count = 0;
    (void)world;
    for (int i = 0; i < POINTS; i++) {
        double angle = 2 * PI * (i * 7919 % POINTS) / POINTS;
        points[i] = p2_vec2((float)(10 * cos(angle)), (float)(10 * sin(angle)));
    }
    assert_ok(p2_convex_hull(points, POINTS, hull, POINTS, &count));
    double area = 0;
    for (int i = 0; i < count; i++) {
        p2_vec2_t a = hull[i], b = hull[(i + 1) % count];
        area += ((double)a.x * b.y - (double)a.y * b.x) / 2;
    }
    assert_percent(area, 100 * PI, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(depth_is_measured_to_the_box_itself),
        WORLD_TEST(the_point_of_a_parallel_face_is_on_the_shape),
        VARIANT_TEST(a_list_keeps_its_first_at_any_size_and_capacity, 4),
        WORLD_TEST(the_hull_of_a_dense_circle_is_that_circle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
