/* Snap rounding, and what only clipping's inner entry has: many pieces as one operand, the sources of edges, and a
 * caller's arena. */
#include "shape/clip_parts.h"
#include "shape/scale.h"
#include "unit.h"

#include <stdlib.h>

static void snap_ring(p2_clipper_t *clipper, const p2_grid_point_t *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        assert_true(P2_PUSH(clipper->arena, &clipper->segments, (p2_segment_t){.from.at = points[i]}));
    p2_close_rings(clipper);
    assert_true(p2_find_crossings(clipper) && p2_snap_round(clipper));
}

/* The diagonals of this bow cross at (1/2, 1/2), in products that are too long for a double. */
TEST(a_crossing_on_a_pixels_corner_is_rounded_up) {
    random_t random = {1};
    for (int round = 0; round < 1000; round++) {
        int32_t n[4];
        for (int i = 0; i < 4; i++) n[i] = 2 + random_below(&random, P2_GRID_REACH - 2);
        p2_grid_point_t bow[] = {{-n[0], -n[1]}, {n[0] + 1, n[1] + 1}, {n[2] + 1, -n[3]}, {-n[2], n[3] + 1}};
        p2_arena_t arena = {.heap = &(p2_heap_t){0}};
        p2_clipper_t clipper = {.arena = &arena, .error = &(p2_error_t){0}};
        snap_ring(&clipper, bow, COUNT_OF(bow));
        assert_int_equal(clipper.vertex_count, 5);
        assert_true(p2_grid_same(clipper.vertices[2].corner.at, (p2_grid_point_t){1, 1}));
        assert_int_equal(clipper.vertices[2].degree, 4);
        p2_arena_free(&arena);
    }
}

static void assert_meets_others_only_at_ends(const p2_clipper_t *clipper, const p2_keyed_t *fragment) {
    p2_grid_point_t a = clipper->vertices[fragment->first].corner.at, b = clipper->vertices[fragment->second].corner.at;
    for (uint32_t i = 0; i < clipper->fragments.count; i++) {
        p2_grid_point_t c = clipper->vertices[clipper->fragments.at[i].first].corner.at;
        p2_grid_point_t d = clipper->vertices[clipper->fragments.at[i].second].corner.at;
        if (p2_grid_turn(a, b, c) * p2_grid_turn(a, b, d) < 0)
            assert_true(p2_grid_turn(c, d, a) * p2_grid_turn(c, d, b) > 0);
    }
}

TEST(fragments_on_a_coarse_grid_never_cross) {
    random_t random = {2};
    for (int32_t round = 0; round < 3000; round++) {
        p2_grid_point_t points[10];
        for (int i = 0; i < COUNT_OF(points); i++) {
            points[i].x = random_below(&random, 4 + round % 20) - 5;
            points[i].y = random_below(&random, 4 + round % 20) - 5;
        }
        p2_arena_t arena = {.heap = &(p2_heap_t){0}};
        p2_clipper_t clipper = {.arena = &arena, .error = &(p2_error_t){0}};
        snap_ring(&clipper, points, COUNT_OF(points));
        for (uint32_t i = 0; i < clipper.fragments.count; i++)
            assert_meets_others_only_at_ends(&clipper, &clipper.fragments.at[i]);
        p2_arena_free(&arena);
    }
}

/* Two squares of opposite windings that share an edge, and a wedge that bites into the top of both. */
static const p2_vec2_t POINTS[] = {{0, 0}, {2, 0}, {2, 2}, {0, 2}, {2, 0}, {2, 2},
                                   {4, 2}, {4, 0}, {2, 1}, {4, 3}, {0, 3}};

static bool bite(p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error) {
    p2_ring_t rings[] = {{POINTS, 4, 0}, {POINTS + 4, 4, 0}, {POINTS + 8, 3, P2_RING_SECOND}};
    p2_clip_input_t input = {.transform = p2_transform(p2_point(0, 0), 0), .operation = P2_CLIP_DIFFERENCE};
    input.rings.at = rings, input.rings.count = COUNT_OF(rings);
    return p2_clip(&input, 1, arena, outlines, error);
}

TEST(pieces_join_and_each_edge_names_its_source) {
    const p2_vec2_t corners[] = {{0, 0}, {4, 0}, {4, 2}, {3, 2}, {2, 1}, {1, 2}, {0, 2}};
    const uint32_t sources[] = {0, 6, 5, 8, 10, 2, 3};
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_error_t error = {.status = P2_OK};
    p2_outlines_t outlines;
    assert_true(bite(&arena, &outlines, &error));
    assert_true(outlines.count == 1 && outlines.at[0].geometry.point_count == COUNT_OF(corners));
    assert_memory_equal(outlines.at[0].geometry.points, corners, sizeof corners);
    assert_memory_equal(outlines.at[0].sources, sources, sizeof sources);
    p2_arena_free(&arena);
}

static bool trace(p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error) {
    static const uint8_t pixels[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    return p2_trace(pixels, &(p2_bitmap_def_t){sizeof(p2_bitmap_def_t), 3, 3, 1, 0, 1, 1, 0.5f}, arena, outlines,
                    error);
}

/* The circle is welded to the strip's edge, and the strip is thin enough to be read before it is given out. */
static bool join(p2_arena_t *arena, p2_outlines_t *outlines, p2_error_t *error) {
    p2_geometry_t strip = p2_box(2, 1e-3f), dot = p2_circle(p2_vec2(0, 0.0205f), 0.02f), mirrored;
    p2_clip_input_t input = {.transform = p2_transform(p2_point(1000, 0), 0), .operation = P2_CLIP_UNION};
    strip.center.x = 1000;
    return p2_clip_add_operand(&input, &strip, 0, 1, arena, error) &&
           p2_clip_add_operand(&input, &dot, P2_RING_SECOND, 1, arena, error) &&
           p2_clip(&input, 1, arena, outlines, error) &&
           p2_scale_geometry(&outlines->at[0].geometry, p2_vec2(-1, 1), arena, &mirrored, error);
}

static void *allocate_once(void *context, size_t size) {
    size_t *granted = context;
    return *granted ? NULL : malloc(*granted = size);
}

static void release(void *context, void *block, size_t size) { (void)context, (void)size, free(block); }

/* The arena gets one block, and each round leaves one more cache line of it free, so every request fails in turn. */
static void starve(bool (*job)(p2_arena_t *, p2_outlines_t *, p2_error_t *)) {
    enum { BLOCK = 1 << 18 };
    for (size_t room = 0; room < BLOCK; room += P2_CACHE_LINE) {
        size_t granted = 0;
        p2_heap_t heap = {allocate_once, release, &granted, 0, 0};
        p2_arena_t arena = {.heap = &heap};
        p2_error_t error = {.status = P2_OK};
        p2_outlines_t outlines = {NULL, 0};
        assert_non_null(p2_arena_take(&arena, BLOCK, 1));
        while (p2_arena_take(&arena, P2_CACHE_LINE, 1)) continue;
        arena.used -= room, arena.failed = false;
        bool is_done = job(&arena, &outlines, &error);
        p2_arena_free(&arena);
        assert_status(error.status, is_done ? P2_OK : P2_ERROR_OUT_OF_MEMORY);
        if (!is_done) continue;
        assert_true(room > 0 && outlines.count > 0);
        return;
    }
    fail();
}

TEST(any_request_for_memory_may_fail) { starve(bite), starve(trace), starve(join); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossing_on_a_pixels_corner_is_rounded_up),
        cmocka_unit_test(fragments_on_a_coarse_grid_never_cross),
        cmocka_unit_test(pieces_join_and_each_edge_names_its_source),
        cmocka_unit_test(any_request_for_memory_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
