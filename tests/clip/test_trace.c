/* Outlines of bitmaps, held against their pixels. */
#include "block.h"

#include <stdlib.h>

static block_t trace(const uint8_t *pixels, int32_t width, int32_t height, int32_t stride, int32_t threshold,
                     float pixel_size, float tolerance) {
    enum { CAPACITY = 1 << 18 };
    block_t block = {malloc(CAPACITY), 0};
    p2_bitmap_def_t def = {sizeof def, width, height, stride, 0, threshold, pixel_size, tolerance};
    assert_ok(p2_bitmap_trace(pixels, &def, block.at, sizeof *block.at, CAPACITY, NULL, &block.count));
    assert_sound(block);
    return block;
}

TEST(rows_run_from_the_top_and_the_threshold_is_solid) {
    const uint8_t pixels[] = {9, 0, 0, 8, 9, 200};
    block_t block = trace(pixels, 3, 2, 1, 9, 0.5f, 0);
    assert_true(has_corner(&block.at[0], p2_vec2(0, 1)) && has_corner(&block.at[1], p2_vec2(1.5f, 0)));
    assert_block(block, 2, 0, 8, 0.75);
    assert_block(trace(pixels, 3, 2, 1, 8, 1, 0), 1, 0, 6, 4);
    assert_block(trace(pixels, 3, 2, 1, 201, 1, 0), 0, 0, 0, 0);
    assert_block(trace(pixels + 1, 1, 3, 2, 1, 1, 0), 1, 0, 4, 2);
}

TEST(the_pitch_skips_the_rest_of_each_row) {
    const uint8_t sheet[] = {255, 0, 255, 255, 255, 128};
    p2_bitmap_def_t def = p2_bitmap_def(2, 2);
    def.tolerance = 0;
    def.pitch = 4;
    p2_geometry_t outlines[4];
    block_t block = {outlines, 0};
    assert_ok(p2_bitmap_trace(sheet, &def, outlines, sizeof *outlines, sizeof outlines, NULL, &block.count));
    assert_near(block_area(block), 3, 0);
    def.pitch = 1;
    assert_status(p2_bitmap_trace(sheet, &def, NULL, sizeof *outlines, 0, NULL, &block.count), P2_ERROR_OUT_OF_RANGE);
    assert_status(p2_bitmap_trace(sheet, NULL, NULL, sizeof *outlines, 0, NULL, &block.count), P2_ERROR_NULL);
}

TEST(a_ring_becomes_a_few_chords) {
    enum { SIDE = 256 };
    static uint8_t pixels[SIDE * SIDE];
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++) pixels[y * SIDE + x] = fabs(hypot(x - 127.5, y - 127.5) - 75) < 25;
    block_t block = trace(pixels, SIDE, SIDE, 1, 1, 0.01f, 1.5f);
    assert_true(block.count == 1 && block.at[0].hole_count == 1);
    /* Chords that sag by s need pi sqrt(r / 2s) to a circle: 54 for both, if the pixels' steps leave only half a pixel.
     */
    assert_below(block.at[0].point_count, 54 * 1.25);
    assert_percent(block_area(block), PI * (1 - 0.25), 2);
    free(block.at);
}

enum { NOISE_SIDE = 24 };

/* Blocks of noise, with finer noise over them. */
static void fill_with_noise(random_t *random, uint8_t *pixels) {
    int32_t grain = 1 + random_below(random, 6), specks = random_below(random, 60);
    for (int32_t y = 0; y < NOISE_SIDE; y++)
        for (int32_t x = 0; x < NOISE_SIDE; x++)
            pixels[y * NOISE_SIDE + x] = x % grain || y % grain ? pixels[(y - y % grain) * NOISE_SIDE + x - x % grain]
                                                                : (uint8_t)random_below(random, 2);
    while (specks--) pixels[random_below(random, NOISE_SIDE * NOISE_SIDE)] ^= 1;
}

static void assert_same_topology_within(block_t rough, block_t exact, double tolerance) {
    assert_int_equal(rough.count, exact.count);
    for (int32_t i = 0; i < exact.count; i++) {
        assert_int_equal(rough.at[i].hole_count, exact.at[i].hole_count);
        for (int32_t j = 0; j < exact.at[i].point_count; j++)
            assert_below(distance_to_edges(&rough.at[i], exact.at[i].points[j]), tolerance + 1e-9);
        for (int32_t j = 0; j < rough.at[i].point_count; j++)
            assert_true(has_corner(&exact.at[i], rough.at[i].points[j]));
    }
}

TEST(noise_is_traced_exactly_and_simplified_without_crossing) {
    const float tolerances[] = {0.5f, 1, 2.5f, 100};
    random_t random = {7};
    for (int32_t round = 0; round < 300; round++) {
        uint8_t pixels[NOISE_SIDE * NOISE_SIDE];
        fill_with_noise(&random, pixels);
        block_t exact = trace(pixels, NOISE_SIDE, NOISE_SIDE, 1, 1, 1, 0);
        block_t rough = trace(pixels, NOISE_SIDE, NOISE_SIDE, 1, 1, 1, tolerances[round % 4]);
        for (int32_t y = 0; y < NOISE_SIDE; y++) {
            for (int32_t x = 0; x < NOISE_SIDE; x++) {
                p2_vec2_t inside = {(float)x + 0.513f, NOISE_SIDE - (float)y - 0.471f};
                assert_int_equal(times_covered(exact, inside), pixels[y * NOISE_SIDE + x]);
                assert_below(times_covered(rough, inside), 1);
            }
        }
        assert_same_topology_within(rough, exact, tolerances[round % 4]);
        free(exact.at), free(rough.at);
    }
}

static p2_status_t measure(const uint8_t *pixels, int32_t width, int32_t height, int32_t stride, int32_t threshold,
                           float pixel_size, float tolerance) {
    int32_t count;
    p2_bitmap_def_t def = {sizeof def, width, height, stride, 0, threshold, pixel_size, tolerance};
    return p2_bitmap_trace(pixels, &def, NULL, sizeof(p2_geometry_t), 0, NULL, &count);
}

TEST(bad_bitmaps_are_refused) {
    enum { SIDE = 513 }; /* A chequerboard has two edges a pixel, so this is just too many. */
    static uint8_t pixels[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) pixels[i] = i % 2;
    assert_status(measure(pixels, SIDE, SIDE, 1, 1, 1, 0), P2_ERROR_LIMIT);
    assert_ok(measure(pixels, P2_MAX_BITMAP_SIDE, 1, 16, 255, 1, 0));
    assert_status(measure(pixels, P2_MAX_BITMAP_SIDE + 1, 1, 1, 1, 1, 0), P2_ERROR_LIMIT);
    assert_status(measure(NULL, 2, 2, 1, 1, 1, 0), P2_ERROR_NULL);
    assert_status(measure(pixels, 2, 0, 1, 1, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 0, 1, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 17, 1, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 0, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 256, 1, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 1, 0, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 1, P2_MAX_EXTENT, 0), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 1, 1, -1), P2_ERROR_OUT_OF_RANGE);
    assert_status(measure(pixels, 2, 2, 1, 1, 1, NAN), P2_ERROR_NOT_FINITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_run_from_the_top_and_the_threshold_is_solid),
        cmocka_unit_test(the_pitch_skips_the_rest_of_each_row),
        cmocka_unit_test(a_ring_becomes_a_few_chords),
        cmocka_unit_test(noise_is_traced_exactly_and_simplified_without_crossing),
        cmocka_unit_test(bad_bitmaps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
