/* Clipping, in cases that can be worked out by hand, and its refusals. */
#include "block.h"

#include <stdlib.h>
#include <string.h>

enum { UNION = P2_CLIP_UNION, DIFFERENCE = P2_CLIP_DIFFERENCE, INTERSECTION = P2_CLIP_INTERSECTION };

static p2_transform_t at(double x, double y) { return p2_transform(p2_point(x, y), 0); }

static block_t boxes(p2_clip_operation_t operation, float width, float height, p2_transform_t transform) {
    p2_geometry_t second = p2_box(width, height);
    return clip(operation, p2_box(4, 4), &second, transform);
}

TEST(overlapping_boxes) {
    assert_block(boxes(UNION, 2, 2, at(2, 2)), 1, 0, 8, 19);
    assert_block(boxes(DIFFERENCE, 2, 2, at(2, 2)), 1, 0, 6, 15);
    assert_block(boxes(INTERSECTION, 2, 2, at(2, 2)), 1, 0, 4, 1);
    assert_block(boxes(DIFFERENCE, 2, 2, IN_PLACE), 1, 1, 8, 12);
    assert_block(boxes(DIFFERENCE, 1, 9, IN_PLACE), 2, 0, 8, 12);
    assert_block(boxes(INTERSECTION, 4, 4, p2_transform(p2_point(0, 0), P2_PI / 4)), 1, 0, 8, 32 * (sqrt(2) - 1));
}

TEST(shared_edges_and_corners) {
    assert_block(boxes(UNION, 4, 4, IN_PLACE), 1, 0, 4, 16);
    assert_block(boxes(DIFFERENCE, 4, 4, IN_PLACE), 0, 0, 0, 0);
    assert_block(boxes(UNION, 4, 4, at(4, 0)), 1, 0, 4, 32);
    assert_block(boxes(INTERSECTION, 4, 4, at(4, 0)), 0, 0, 0, 0);
    assert_block(boxes(DIFFERENCE, 2, 2, at(3, 0)), 1, 0, 4, 16);
    assert_block(boxes(UNION, 4, 4, at(4, 4)), 2, 0, 8, 32);
    const p2_vec2_t points[] = {{2, 0}, {0, 2}, {-2, 0}, {0, -2}};
    p2_geometry_t diamond = p2_polygon(points, COUNT_OF(points));
    assert_block(clip(DIFFERENCE, p2_box(4, 4), &diamond, IN_PLACE), 4, 0, 12, 8);
}

TEST(edges_that_are_shared_only_to_within_rounding_leave_no_hair) {
    random_t random = {1};
    for (int i = 0; i < 1000; i++) {
        p2_geometry_t slab = p2_box(4, 2), tool = p2_box(1, 1), twin = slab;
        slab.angle = random_between(&random, -3, 3);
        slab.center = random_vec2(&random, 5);
        p2_transform_t pose = p2_transform(p2_point(slab.center.x, slab.center.y), slab.angle);
        tool.center = p2_vec2(0.3f, 0.5f);
        assert_block(clip(DIFFERENCE, slab, &tool, pose), 1, 0, 8, 7);
        assert_block(clip(DIFFERENCE, slab, &twin, pose), 0, 0, 0, 0);
        twin.center = p2_vec2(2, 0);
        assert_block(clip(DIFFERENCE, slab, &twin, pose), 1, 0, 4, 4);
        twin.center = p2_vec2(4, 0);
        assert_block(clip(UNION, slab, &twin, pose), 1, 0, 4, 16);
    }
}

TEST(an_island_in_a_hole_keeps_its_own_hole) {
    block_t outer = boxes(DIFFERENCE, 3, 3, IN_PLACE);
    p2_geometry_t core = p2_box(1, 1);
    block_t inner = clip(DIFFERENCE, p2_box(2, 2), &core, IN_PLACE);
    block_t both = clip(UNION, outer.at[0], &inner.at[0], IN_PLACE);
    assert_near(outline_area(&both.at[0]), 7, 0);
    assert_block(both, 2, 2, 16, 10);
    free(outer.at), free(inner.at);
}

TEST(an_outline_that_crosses_itself_is_mended) {
    const p2_vec2_t bow[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}}, line[] = {{0, 0}, {1, 1}, {2, 2}};
    const p2_vec2_t twice[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 0}, {1, 1}};
    const p2_vec2_t stray[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {3, 1}, {5, 1}, {5, 2}, {3, 2}};
    p2_geometry_t holed = p2_outline(stray, COUNT_OF(stray));
    holed.hole_starts = (const int32_t[]){4}, holed.hole_count = 1;
    assert_block(clip(UNION, p2_outline(bow, COUNT_OF(bow)), NULL, IN_PLACE), 2, 0, 6, 2);
    assert_block(clip(UNION, p2_outline(twice, COUNT_OF(twice)), NULL, IN_PLACE), 1, 0, 3, 0.5);
    assert_block(clip(UNION, p2_outline(line, COUNT_OF(line)), NULL, IN_PLACE), 0, 0, 0, 0);
    assert_block(clip(UNION, holed, NULL, IN_PLACE), 1, 0, 8, 15);
    assert_block(clip(INTERSECTION, holed, NULL, IN_PLACE), 0, 0, 0, 0);
}

/* Each is all that lies within a radius of a box about the origin. */
static void assert_rounded(p2_geometry_t geometry, double half_width, double half_height) {
    block_t block = clip(UNION, geometry, NULL, IN_PLACE);
    const p2_geometry_t *outline = &block.at[0];
    for (int32_t i = 0; i < 2 * outline->point_count; i++) {
        p2_vec2_t sum = p2_add(outline->points[i / 2], outline->points[(i + 1) / 2 % outline->point_count]);
        double distance = hypot(fmax(fabsf(sum.x) / 2 - half_width, 0), fmax(fabsf(sum.y) / 2 - half_height, 0));
        assert_between(distance / geometry.radius, 0.995, 1.00001);
    }
    free(block.at);
}

TEST(curves_are_followed_to_half_a_percent) {
    const p2_vec2_t corners[] = {{1, 2}, {1, -2}, {-1, -2}, {-1, 2}};
    p2_geometry_t box = p2_box(2, 4), polygon = p2_polygon(corners, COUNT_OF(corners));
    box.radius = 0.25f, polygon.radius = 30;
    assert_rounded(p2_circle(p2_vec2(0, 0), 1e-3f), 0, 0);
    assert_rounded(p2_circle(p2_vec2(0, 0), 5e4f), 0, 0);
    assert_rounded(p2_capsule(p2_vec2(-1, 0), p2_vec2(1, 0), 0.5f), 1, 0);
    assert_rounded(box, 1, 2);
    assert_rounded(polygon, 1, 2);
}

TEST(a_vast_or_distant_cutter_costs_no_precision) {
    p2_geometry_t vast = p2_box(2e5f, 2e5f), chip = p2_box(0.002f, 0.002f);
    assert_block(clip(DIFFERENCE, chip, &vast, at(1e5, 0)), 1, 0, 4, 2e-6);
    assert_block(clip(INTERSECTION, vast, &chip, IN_PLACE), 1, 0, 4, 4e-6);
    assert_block(clip(DIFFERENCE, chip, &vast, at(1e7, -1e7)), 1, 0, 4, 4e-6);
}

TEST(a_notch_leaves_a_level_edge_level) {
    p2_geometry_t bite = p2_circle(p2_vec2(0.3f, 0.1f), 0.07f);
    block_t block = clip(DIFFERENCE, p2_box(1000, 0.3f), &bite, IN_PLACE);
    int32_t on_top = 0;
    for (int32_t i = 0; i < block.at[0].point_count; i++) on_top += block.at[0].points[i].y == 0.15f;
    assert_int_equal(on_top, 4);
    free(block.at);
}

TEST(the_block_is_measured_and_may_overwrite_its_input) {
    p2_geometry_t block[8], box = p2_box(4, 4), hole = p2_box(1, 1);
    size_t needed = 0, bytes = sizeof box + 8 * sizeof(p2_vec2_t) + sizeof(int32_t);
    int32_t count = -1;
    memset(block, 0, sizeof block);
    assert_status(p2_geometry_clip(DIFFERENCE, &box, &hole, IN_PLACE, block, sizeof box, bytes - 1, &needed, &count),
                  P2_ERROR_BUFFER_TOO_SMALL);
    assert_int_equal(needed, bytes);
    assert_true(count == -1 && block[0].struct_size == 0);
    assert_ok(p2_geometry_clip(DIFFERENCE, &box, &hole, IN_PLACE, block, sizeof box, bytes, NULL, &count));
    assert_ok(p2_geometry_clip(DIFFERENCE, block, &hole, at(1.2, 1.2), block, sizeof box, sizeof block, NULL, &count));
    assert_int_equal(block[0].hole_count, 2);
    assert_near(outline_area(block), 14, 1e-5);
}

static p2_status_t measure(p2_clip_operation_t operation, p2_geometry_t a, p2_geometry_t b, p2_transform_t transform) {
    int32_t count;
    return p2_geometry_clip(operation, &a, &b, transform, NULL, sizeof a, 0, NULL, &count);
}

static void assert_bad_operand(p2_geometry_t bad, p2_status_t status) {
    assert_status(measure(UNION, bad, p2_box(1, 1), IN_PLACE), status);
    assert_status(measure(DIFFERENCE, p2_box(1, 1), bad, IN_PLACE), status);
}

TEST(bad_operands_are_refused) {
    const p2_vec2_t points[] = {{0, 0}, {4, 0}, {0, 4}, {1, 1}, {NAN, 0}};
    p2_geometry_t outline = p2_outline(points, 4);
    assert_bad_operand(p2_segment(points[0], points[1]), P2_ERROR_WRONG_TYPE);
    assert_bad_operand(p2_chain(points, 3, P2_CHAIN_LOOP), P2_ERROR_WRONG_TYPE);
    assert_bad_operand(p2_tiles(1, 1, 1, 1, NULL), P2_ERROR_WRONG_TYPE);
    assert_bad_operand(p2_geometry(99), P2_ERROR_OUT_OF_RANGE);
    assert_bad_operand((p2_geometry_t){0}, P2_ERROR_STRUCT_SIZE);
    assert_bad_operand(p2_outline(points, 5), P2_ERROR_NOT_FINITE);
    assert_bad_operand(p2_outline(points, 2), P2_ERROR_OUT_OF_RANGE);
    assert_bad_operand(p2_outline(NULL, 3), P2_ERROR_NULL);
    assert_bad_operand(p2_outline(points, P2_MAX_PATH_POINTS + 1), P2_ERROR_LIMIT);
    outline.hole_count = 1;
    assert_bad_operand(outline, P2_ERROR_NULL);
    outline.hole_starts = (const int32_t[]){5};
    assert_bad_operand(outline, P2_ERROR_OUT_OF_RANGE);
    outline.hole_count = 0, outline.radius = 1;
    assert_bad_operand(outline, P2_ERROR_OUT_OF_RANGE);
    outline.radius = 0, outline.flags = P2_CHAIN_LOOP;
    assert_bad_operand(outline, P2_ERROR_OUT_OF_RANGE);
}

TEST(bad_arguments_are_refused) {
    p2_geometry_t box = p2_box(1, 1);
    int32_t count;
    assert_status(measure(3, box, box, IN_PLACE), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(UNION, box, box, (p2_transform_t){0}), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(UNION, box, box, at(NAN, 0)), P2_ERROR_NOT_FINITE);
    assert_status(measure(UNION, box, box, at(P2_MAX_EXTENT, 0)), P2_ERROR_OUT_OF_RANGE);
    assert_ok(measure(UNION, box, box, at(P2_MAX_EXTENT - 0.5, 0)));
    assert_status(p2_geometry_clip(UNION, NULL, &box, IN_PLACE, NULL, sizeof box, 0, NULL, &count), P2_ERROR_NULL);
    assert_status(p2_geometry_clip(UNION, &box, &box, IN_PLACE, NULL, sizeof box, 0, NULL, NULL), P2_ERROR_NULL);
    assert_status(p2_geometry_clip(UNION, &box, &box, IN_PLACE, NULL, 0, 0, NULL, &count), P2_ERROR_STRUCT_SIZE);
}

static p2_geometry_t star(p2_vec2_t *points, int32_t count, float inner, float outer) {
    for (int32_t i = 0; i < count; i++)
        points[i] = p2_rotate(p2_rot(2 * P2_PI * (float)i / (float)count), p2_vec2(i % 2 ? inner : outer, 0));
    return p2_outline(points, count);
}

TEST(input_past_a_limit_is_refused) {
    static p2_vec2_t points[P2_MAX_PATH_POINTS];
    p2_geometry_t bite = p2_circle(p2_vec2(100, 0), 0.01f), afar = p2_circle(p2_vec2(200, 0), 1);
    p2_geometry_t disc = star(points, P2_MAX_PATH_POINTS, 100, 100);
    assert_ok(measure(DIFFERENCE, disc, afar, IN_PLACE));
    assert_status(measure(DIFFERENCE, disc, bite, IN_PLACE), P2_ERROR_LIMIT);
    /* Its edges do not cross, but each one's box holds a good share of the others. */
    assert_status(measure(DIFFERENCE, star(points, P2_MAX_PATH_POINTS, 1, 100), afar, IN_PLACE), P2_ERROR_LIMIT);
    for (int32_t i = 3; i < P2_MAX_PATH_POINTS; i++) points[i] = points[2];
    assert_ok(measure(UNION, p2_outline(points, P2_MAX_PATH_POINTS), afar, IN_PLACE));
    random_t random = {2};
    for (int32_t i = 0; i < P2_MAX_PATH_POINTS; i++) points[i] = random_vec2(&random, 100);
    assert_status(measure(UNION, p2_outline(points, P2_MAX_PATH_POINTS), afar, IN_PLACE), P2_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_boxes),
        cmocka_unit_test(shared_edges_and_corners),
        cmocka_unit_test(edges_that_are_shared_only_to_within_rounding_leave_no_hair),
        cmocka_unit_test(an_island_in_a_hole_keeps_its_own_hole),
        cmocka_unit_test(an_outline_that_crosses_itself_is_mended),
        cmocka_unit_test(curves_are_followed_to_half_a_percent),
        cmocka_unit_test(a_vast_or_distant_cutter_costs_no_precision),
        cmocka_unit_test(a_notch_leaves_a_level_edge_level),
        cmocka_unit_test(the_block_is_measured_and_may_overwrite_its_input),
        cmocka_unit_test(bad_operands_are_refused),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
