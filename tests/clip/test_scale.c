/* Scaling and mirroring, held against the laws of mass and bounds. */
#include "block.h"

static const p2_vec2_t POINTS[] = {{0, 0}, {5, 1}, {1, 4}, {1, 1}, {2, 1}, {1.5f, 2}};

/* Its arrays last until the next call. */
static p2_geometry_t scaled(p2_geometry_t geometry, float x, float y) {
    static p2_vec2_t buffer[8];
    assert_ok(p2_geometry_scale(&geometry, p2_vec2(x, y), &geometry, sizeof geometry, buffer, sizeof buffer, NULL));
    return geometry;
}

static void assert_scales(p2_geometry_t before, float x, float y, p2_geometry_type_t type) {
    p2_geometry_t after = scaled(before, x, y);
    p2_bounds_t old, now;
    assert_int_equal(after.type, type);
    assert_ok(p2_geometry_bounds(&before, IN_PLACE, &old));
    assert_ok(p2_geometry_bounds(&after, IN_PLACE, &now));
    assert_point(now.lower, fmin(x * old.lower.x, x * old.upper.x), fmin(y * old.lower.y, y * old.upper.y), 1e-5);
    assert_point(now.upper, fmax(x * old.lower.x, x * old.upper.x), fmax(y * old.lower.y, y * old.upper.y), 1e-5);
    if (type == P2_GEOMETRY_TILES) return;
    p2_mass_t light, heavy;
    assert_ok(p2_geometry_mass(&before, 1, &light, sizeof light));
    assert_ok(p2_geometry_mass(&after, 1, &heavy, sizeof heavy));
    assert_percent(heavy.mass, light.mass * fabsf(x * y), 1e-3);
    assert_vec(heavy.center, x * light.center.x, y * light.center.y, 1e-5);
}

TEST(every_type_scales_and_mirrors) {
    p2_geometry_t box = p2_box(2, 1), outline = p2_outline(POINTS, 6);
    box.center = p2_vec2(1, 2);
    outline.hole_starts = (const int32_t[]){3}, outline.hole_count = 1;
    p2_geometry_t turned = box, rounded = p2_polygon(POINTS, 3);
    turned.angle = 0.4f, rounded.radius = 0.3f;
    const p2_geometry_t round[] = {p2_circle(POINTS[1], 1), p2_capsule(POINTS[1], POINTS[2], 0.5f), rounded, turned};
    const p2_geometry_t sharp[] = {box,
                                   outline,
                                   p2_segment(POINTS[1], POINTS[2]),
                                   p2_polygon(POINTS, 3),
                                   p2_chain(POINTS, 4, P2_CHAIN_ONE_SIDED),
                                   p2_tiles(3, 2, 1, 1, NULL)};
    for (int32_t signs = 0; signs < 4; signs++) {
        float x = signs % 2 ? -2 : 2, y = signs / 2 ? -2 : 2;
        for (int32_t i = 0; i < COUNT_OF(round); i++) assert_scales(round[i], x, y, round[i].type);
        for (int32_t i = 0; i < COUNT_OF(sharp); i++) assert_scales(sharp[i], x, y / 3, sharp[i].type);
        assert_scales(turned, x, y / 3, P2_GEOMETRY_POLYGON);
        assert_near(scaled(turned, x, y).angle, x == y ? 0.4f : -0.4f, 0);
    }
}

TEST(mirrored_ground_still_runs_left_to_right) {
    p2_geometry_t ground = p2_chain(POINTS, 2, P2_CHAIN_ONE_SIDED);
    assert_vec(scaled(ground, -1, 1).points[0], -5, 1, 0);
    assert_vec(scaled(ground, -1, -1).points[0], 0, 0, 0);
    assert_vec(scaled(p2_chain(POINTS, 2, 0), -1, 1).points[0], 0, 0, 0);
}

TEST(a_mirrored_map_has_its_cells_reversed) {
    const uint16_t cells[] = {1, 2, 3, 4, 5, 6}, across[] = {3, 2, 1, 6, 5, 4}, down[] = {4, 5, 6, 1, 2, 3};
    assert_memory_equal(scaled(p2_tiles(3, 2, 1, 6, cells), -1, 1).cells, across, sizeof cells);
    assert_memory_equal(scaled(p2_tiles(3, 2, 1, 6, cells), 1, -1).cells, down, sizeof cells);
}

static p2_status_t measure(p2_geometry_t geometry, float x, float y) {
    return p2_geometry_scale(&geometry, p2_vec2(x, y), &geometry, sizeof geometry, NULL, 0, NULL);
}

TEST(what_cannot_be_scaled_is_refused) {
    p2_geometry_t triangle = p2_polygon(POINTS, 3), out = {0};
    p2_vec2_t buffer[3];
    size_t needed = 0;
    assert_status(measure(p2_circle(POINTS[0], 1), 1, 2), P2_ERROR_WRONG_TYPE);
    assert_status(measure(triangle, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(triangle, NAN, 1), P2_ERROR_NOT_FINITE);
    assert_status(measure(triangle, 1e5f, 1), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(triangle, 1, 1e-5f), P2_ERROR_COLLINEAR);
    assert_status(measure(p2_polygon(NULL, 3), 1, 1), P2_ERROR_NULL);
    assert_status(p2_geometry_scale(&triangle, p2_vec2(1, 1), NULL, sizeof out, NULL, 0, NULL), P2_ERROR_NULL);
    assert_status(p2_geometry_scale(&triangle, p2_vec2(1, 1), &out, sizeof out, buffer, sizeof buffer - 1, &needed),
                  P2_ERROR_BUFFER_TOO_SMALL);
    assert_true(needed == sizeof buffer && out.struct_size == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_scales_and_mirrors),
        cmocka_unit_test(mirrored_ground_still_runs_left_to_right),
        cmocka_unit_test(a_mirrored_map_has_its_cells_reversed),
        cmocka_unit_test(what_cannot_be_scaled_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
