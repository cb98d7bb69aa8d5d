#include "check.h"
#include "random_geometry.h"

#include <stdio.h>

static void rotations_agree_with_libm(void **state) {
    (void)state;
    random_t random = {1};
    for (int i = 0; i < 20000; i++) {
        double reach = i % 2 ? 7 : P2_MAX_ANGLE;
        double angle = random_between(&random, -reach, reach);
        p2_rot_t rotation = p2_rot((float)angle);
        assert_vec(p2_vec2(rotation.c, rotation.s), cos(angle), sin(angle), 5e-7);
    }
}

static void no_angle_and_a_bad_angle_give_the_identity(void **state) {
    (void)state;
    const float angles[] = {0, NAN, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(angles); i++) assert_vec(p2_rotate(p2_rot(angles[i]), p2_vec2(1, 0)), 1, 0, 0);
}

static void the_angle_of_a_rotation_is_atan2(void **state) {
    (void)state;
    random_t random = {2};
    for (int i = 0; i < 20000; i++) {
        p2_vec2_t v = random_vec2(&random, pow(10, i % 9 - 4));
        assert_near(p2_rot_angle((p2_rot_t){v.x, v.y}), atan2((double)v.y, (double)v.x), 1e-6);
    }
    assert_near(p2_rot_angle((p2_rot_t){0, 0}), 0, 0);
    assert_near(p2_rot_angle((p2_rot_t){0, -2}), -PI / 2, 1e-6);
    assert_near(p2_rot_angle((p2_rot_t){-1, 0}), PI, 1e-6);
}

static void vectors_do_their_arithmetic(void **state) {
    (void)state;
    p2_vec2_t a = {3, 4};
    p2_vec2_t b = {-2, 5};
    assert_vec(p2_add(a, b), 1, 9, 0);
    assert_vec(p2_sub(a, b), 5, -1, 0);
    assert_vec(p2_scale(a, -2), -6, -8, 0);
    assert_vec(p2_perp(a), -4, 3, 0);
    assert_near(p2_dot(a, b), 14, 0);
    assert_near(p2_cross(a, b), 23, 0);
    assert_vec(p2_rotate(p2_rot(P2_PI / 2), a), -4, 3, 1e-6);
    assert_vec(p2_unrotate(p2_rot(P2_PI / 2), a), 4, -3, 1e-6);
}

static void lengths_hold_at_any_scale(void **state) {
    (void)state;
    const float scales[] = {1e-30f, 1e-5f, 1, 1e5f, 1e30f};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        p2_vec2_t vector = p2_scale(p2_vec2(3, -4), scales[i]);
        assert_percent(p2_length(vector), 5 * scales[i], 1e-4);
        assert_vec(p2_normalize(vector), 0.6, -0.8, 1e-6);
    }
    assert_vec(p2_normalize(p2_vec2(0, 0)), 0, 0, 0);
}

static void matrices_apply_multiply_and_invert(void **state) {
    (void)state;
    p2_mat22_t a = {{1, 3}, {2, 4}};
    assert_vec(p2_mat22_apply(a, p2_vec2(5, 6)), 17, 39, 0);
    p2_mat22_t product = p2_mat22_multiply(a, (p2_mat22_t){{5, 7}, {6, 8}});
    assert_vec(product.x, 19, 43, 0);
    assert_vec(product.y, 22, 50, 0);
    assert_vec(p2_mat22_invert(a).x, -2, 1.5, 1e-6);
    assert_vec(p2_mat22_invert(a).y, 1, -0.5, 1e-6);
    p2_mat22_t none = p2_mat22_invert((p2_mat22_t){{1, 2}, {2, 4}});
    assert_vec(none.x, 0, 0, 0);
    assert_vec(none.y, 0, 0, 0);
}

static void transforms_keep_micrometres_far_from_the_origin(void **state) {
    (void)state;
    p2_transform_t frame = p2_transform(p2_point(1e7, -1e7), P2_PI / 2);
    p2_point_t point = p2_transform_to_world(frame, p2_vec2(0.25f, 0.001f));
    assert_point(point, 1e7 - 0.001, -1e7 + 0.25, 1e-6);
    assert_vec(p2_transform_to_local(frame, point), 0.25, 0.001, 1e-6);
    assert_vec(p2_point_sub(p2_point_add(frame.position, p2_vec2(1e-3f, 0)), frame.position), 1e-3, 0, 1e-8);
}

static void bounds_overlap_and_unite(void **state) {
    (void)state;
    p2_bounds_t unit = {{0, 0}, {1, 1}};
    p2_bounds_t above = {{-2, 1.001}, {0.5, 3}};
    assert_true(p2_bounds_overlap(unit, (p2_bounds_t){{1, 1}, {2, 2}}));
    assert_false(p2_bounds_overlap(unit, (p2_bounds_t){{1.001, 0}, {2, 1}}));
    assert_false(p2_bounds_overlap(unit, above));
    assert_false(p2_bounds_overlap(above, unit));
    assert_point(p2_bounds_union(unit, above).lower, -2, 0, 0);
    assert_point(p2_bounds_union(unit, above).upper, 1, 3, 0);
}

static void the_library_names_its_version_and_statuses(void **state) {
    (void)state;
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", P2_VERSION_MAJOR, P2_VERSION_MINOR, P2_VERSION_PATCH);
    assert_string_equal(p2_version_string(), version);
    assert_int_equal(p2_version(), P2_VERSION);
    assert_string_equal(p2_status_name(P2_OK), "P2_OK");
    assert_string_equal(p2_status_name(P2_ERROR_CONCAVE), "P2_ERROR_CONCAVE");
    assert_string_equal(p2_status_name(P2_ERROR_FILE), "P2_ERROR_FILE");
    assert_non_null(p2_status_name(-1));
    assert_non_null(p2_status_name(1000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_agree_with_libm),
        cmocka_unit_test(no_angle_and_a_bad_angle_give_the_identity),
        cmocka_unit_test(the_angle_of_a_rotation_is_atan2),
        cmocka_unit_test(vectors_do_their_arithmetic),
        cmocka_unit_test(lengths_hold_at_any_scale),
        cmocka_unit_test(matrices_apply_multiply_and_invert),
        cmocka_unit_test(transforms_keep_micrometres_far_from_the_origin),
        cmocka_unit_test(bounds_overlap_and_unite),
        cmocka_unit_test(the_library_names_its_version_and_statuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
