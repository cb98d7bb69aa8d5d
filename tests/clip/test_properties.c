/* Clipping of seeded input, held against point sampling, and clipping of its own output. */
#include "block.h"

#include <stdlib.h>

enum { MAX_SCRIBBLE = 18, SAMPLES = 60 };

typedef struct scribble_t {
    p2_vec2_t points[MAX_SCRIBBLE];
    int32_t hole_start;
} scribble_t;

/* Points within `size` of the origin. A lattice makes them coincide and line up, and `jitter` then spoils that a
 * little. */
typedef struct style_t {
    float size;
    int32_t lattice;
    float jitter;
} style_t;

static p2_geometry_t scribble(random_t *random, style_t style, scribble_t *arrays) {
    p2_geometry_t outline = p2_outline(arrays->points, 3 + random_below(random, MAX_SCRIBBLE - 2));
    for (int32_t i = 0; i < outline.point_count; i++) {
        p2_vec2_t point = random_vec2(random, 1);
        float steps = (float)style.lattice;
        if (style.lattice) point = p2_vec2(roundf(point.x * steps) / steps, roundf(point.y * steps) / steps);
        arrays->points[i] = p2_scale(p2_add(point, random_vec2(random, style.jitter)), style.size);
    }
    arrays->hole_start = 3 + random_below(random, outline.point_count - 2);
    outline.hole_starts = &arrays->hole_start;
    outline.hole_count = random_below(random, 2);
    return outline;
}

static void check_scribbles(random_t *random, style_t style, p2_transform_t transform) {
    scribble_t arrays[2];
    p2_geometry_t a = scribble(random, style, &arrays[0]);
    p2_geometry_t b = scribble(random, style, &arrays[1]);
    p2_clip_operation_t operation = (p2_clip_operation_t)random_below(random, 3);
    block_t block = clip(operation, a, &b, transform);
    double doubt = 1e-5 * style.size;
    for (int32_t i = 0; i < SAMPLES; i++) {
        p2_vec2_t point = random_vec2(random, 1.2f * style.size);
        p2_vec2_t local = p2_transform_to_local(transform, p2_point(point.x, point.y));
        if (distance_to_edges(&a, point) < doubt || distance_to_edges(&b, local) < doubt) continue;
        bool in_a = outline_contains(&a, point), in_b = outline_contains(&b, local);
        bool expected[] = {in_a || in_b, in_a && !in_b, in_a && in_b};
        assert_int_equal(times_covered(block, point), expected[operation]);
    }
    free(block.at);
}

TEST(scribbles_agree_with_point_sampling) {
    const float sizes[] = {1, 0.003f, 7.7f, 2e4f}, jitters[] = {0, 1e-7f, 1e-6f, 1e-5f};
    random_t random = {3};
    for (int32_t i = 0; i < 4000; i++) {
        style_t style = {sizes[i % 4], i / 4 % 5, jitters[i / 20 % 4]};
        p2_vec2_t offset = random_vec2(&random, style.size);
        p2_transform_t poses[] = {IN_PLACE, p2_transform(p2_point(0, 0), P2_PI / 2),
                                  p2_transform(p2_point(offset.x, offset.y), (float)i)};
        check_scribbles(&random, style, poses[i % 3]);
    }
}

/* So far out that a float has few steps across it, nearly every edge passes through another's corner. */
TEST(scribbles_of_a_few_cells_give_sound_outlines) {
    random_t random = {4};
    for (int32_t i = 0; i < 3000; i++) {
        scribble_t arrays[2];
        style_t style = {0.01f * (float)(1 + i % 40), 0, 0};
        p2_geometry_t a = scribble(&random, style, &arrays[0]);
        p2_geometry_t b = scribble(&random, style, &arrays[1]);
        for (int32_t j = 0; j < a.point_count; j++) arrays[0].points[j] = p2_add(a.points[j], p2_vec2(3e4f, -2e4f));
        free(clip((p2_clip_operation_t)i % 3, a, &b, p2_transform(p2_point(3e4, -2e4), 0)).at);
    }
}

typedef struct terrain_t {
    p2_geometry_t block[1024];
} terrain_t;

/* Keeps the leftmost outline. */
static void edit(terrain_t *terrain, p2_clip_operation_t operation, p2_geometry_t tool, p2_transform_t pose) {
    int32_t count = 0;
    assert_ok(p2_geometry_clip(operation, terrain->block, &tool, pose, terrain->block, sizeof tool,
                               sizeof terrain->block, NULL, &count));
    assert_above(count, 1);
}

/* Digs and fills a seam, which is open to the top of a slab. The slab's corners are on no grid. */
TEST(ten_thousand_cuts_neither_fail_nor_drift_nor_grow) {
    enum { CUTS = 10000 };
    static terrain_t terrain;
    const p2_vec2_t slab[] = {{-30.1f, 0.001f}, {-0.003f, -9.7f}, {0.01f, -9.71f}, {30.3f, -3.3f}, {30.7f, 1.1f}};
    random_t random = {5};
    int32_t most[2] = {0, 0};
    terrain.block[0] = p2_outline(slab, COUNT_OF(slab));
    for (int32_t i = 0; i < CUTS; i++) {
        p2_vec2_t place = random_vec2(&random, 1.2f);
        float size = random_between(&random, 0.2f, 0.8f);
        p2_geometry_t tool = i % 3 ? p2_box(2 * size, size) : p2_circle(p2_vec2(0, 0), size);
        edit(&terrain, i % 2 ? P2_CLIP_UNION : P2_CLIP_DIFFERENCE, tool,
             p2_transform(p2_point(place.x, place.y - 0.5f), (float)i));
        if (i % 10 == 0) assert_ok(p2_geometry_check(terrain.block, NULL, 0));
        if (i % 500 == 0) assert_sound((block_t){terrain.block, 1});
        if (terrain.block[0].point_count > most[2 * i / CUTS]) most[2 * i / CUTS] = terrain.block[0].point_count;
    }
    for (int32_t i = 0; i < COUNT_OF(slab); i++) assert_true(has_corner(terrain.block, slab[i]));
    assert_between(most[1], 50, 1.5 * most[0]);
}

TEST(the_same_cut_again_changes_nothing) {
    static terrain_t once, again;
    random_t random = {6};
    for (int32_t i = 0; i < 500; i++) {
        p2_vec2_t place = random_vec2(&random, 2);
        p2_transform_t pose = p2_transform(p2_point(place.x, place.y), (float)i);
        p2_geometry_t tool = i % 2 ? p2_box(9, 1) : p2_circle(p2_vec2(0, 0), 1);
        once.block[0] = p2_box(4, 4), once.block[0].angle = 0.3f;
        edit(&once, P2_CLIP_DIFFERENCE, tool, pose);
        again.block[0] = once.block[0];
        edit(&again, P2_CLIP_DIFFERENCE, tool, pose);
        assert_int_equal(again.block[0].point_count, once.block[0].point_count);
        assert_memory_equal(again.block[0].points, once.block[0].points, once.block[0].point_count * sizeof(p2_vec2_t));
    }
}

TEST(a_long_terrain_keeps_every_corner_that_a_crater_misses) {
    enum { POINTS = 20000 };
    static p2_vec2_t points[POINTS] = {{-1000, -50}, {1000, -50}};
    for (int32_t i = 2; i < POINTS; i++) {
        float x = 1000 - 0.1f * (float)i;
        points[i] = p2_vec2(x, 5 * p2_rot(x / 20).s);
    }
    p2_geometry_t crater = p2_circle(p2_vec2(0, 0), 3);
    block_t block = clip(P2_CLIP_DIFFERENCE, p2_outline(points, POINTS), &crater, IN_PLACE);
    assert_int_equal(block.count, 1);
    for (int32_t i = 0; i < POINTS; i++)
        if (fabsf(p2_length(points[i]) - 3) > 0.03f)
            assert_int_equal(has_corner(block.at, points[i]), p2_length(points[i]) > 3);
    free(block.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scribbles_agree_with_point_sampling),
        cmocka_unit_test(scribbles_of_a_few_cells_give_sound_outlines),
        cmocka_unit_test(ten_thousand_cuts_neither_fail_nor_drift_nor_grow),
        cmocka_unit_test(the_same_cut_again_changes_nothing),
        cmocka_unit_test(a_long_terrain_keeps_every_corner_that_a_crater_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
