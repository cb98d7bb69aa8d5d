/* Clipping, tracing and scaling. Any input must be refused or give geometry that is accepted, and a clip of ordinary
 * input must give the right area. */
#include "input.h"

#include <math.h>

typedef struct block_t {
    p2_geometry_t at[8192]; /* With room for the arrays of any input here. */
    int32_t count;
} block_t;

static double checked_area(const block_t *block) {
    double area = 0;
    for (int32_t i = 0; i < block->count; i++) {
        p2_mass_t mass;
        REQUIRE(p2_geometry_mass(&block->at[i], 1, &mass, sizeof mass) == P2_OK);
        REQUIRE(mass.mass > 0 && isfinite(mass.mass + mass.inertia + mass.center.x + mass.center.y));
        area += mass.mass;
    }
    return area;
}

static p2_status_t clip(p2_clip_operation_t operation, const p2_geometry_t *a, const p2_geometry_t *b,
                        p2_transform_t transform, block_t *block) {
    block->count = 0;
    return p2_geometry_clip(operation, a, b, transform, block->at, sizeof *block->at, sizeof block->at, NULL,
                            &block->count);
}

/* NaN if the clip is refused. */
static double clipped_area(p2_clip_operation_t operation, const p2_geometry_t *a, const p2_geometry_t *b,
                           p2_transform_t transform) {
    static block_t block;
    return clip(operation, a, b, transform, &block) == P2_OK ? checked_area(&block) : NAN;
}

static void fuzz_areas(input_t *input) {
    geometry_arrays_t arrays[2];
    p2_geometry_t a = take_geometry(input, P2_GEOMETRY_TILES + 2, &arrays[0]);
    p2_geometry_t b = take_geometry(input, P2_GEOMETRY_TILES + 2, &arrays[1]);
    p2_transform_t pose = take_transform(input), still = p2_transform(p2_point(0, 0), 0);
    double first = clipped_area(P2_CLIP_UNION, &a, NULL, still), second = clipped_area(P2_CLIP_UNION, &b, NULL, still);
    double either = clipped_area(P2_CLIP_UNION, &a, &b, pose), both = clipped_area(P2_CLIP_INTERSECTION, &a, &b, pose);
    double rest = clipped_area(P2_CLIP_DIFFERENCE, &a, &b, pose);
    if (input->was_wild || isnan(first + second)) return;
    /* Cells are under a micrometre here, and edges run for under 500 m, each moved by a few cells. */
    REQUIRE(fabs(rest + both - first) < 2e-3);
    REQUIRE(fabs(either + both - first - second) < 2e-3);
}

/* Each result is an operand of the next clip, often against a copy of itself that is moved by a hair. */
static void fuzz_repeated_cuts(input_t *input) {
    enum { MAX_CUTS = 8, MAX_POINTS = 100 };
    static block_t block;
    geometry_arrays_t arrays[2];
    p2_geometry_t subject = take_geometry(input, P2_GEOMETRY_TILES, &arrays[0]);
    for (int32_t cut = 0; cut < MAX_CUTS && subject.point_count <= MAX_POINTS; cut++) {
        p2_geometry_t tool = subject;
        p2_point_t nudge = p2_point_add(p2_point(0, 0), take_vec2(input, 2e-6f));
        p2_transform_t pose = p2_transform(nudge, take_float(input, 2e-6f));
        if (take_chance(input, 2))
            tool = take_geometry(input, P2_GEOMETRY_TILES, &arrays[1]), pose = take_transform(input);
        if (clip((p2_clip_operation_t)take_below(input, 3), &subject, &tool, pose, &block) != P2_OK) continue;
        if (checked_area(&block) == 0) return;
        subject = block.at[take_below(input, block.count)];
    }
}

static void fuzz_trace(input_t *input) {
    enum { MAX_SIDE = 16 };
    static block_t block;
    uint8_t pixels[MAX_SIDE * MAX_SIDE];
    int32_t width = take_below(input, MAX_SIDE + 1), height = take_below(input, MAX_SIDE + 1);
    int32_t threshold = take_below(input, 256), solid = 0;
    float size = take_size(input, 1), tolerance = take_float(input, 4);
    for (int32_t i = 0; i < width * height; i++) pixels[i] = (uint8_t)take_byte(input), solid += pixels[i] >= threshold;
    p2_bitmap_def_t def = {sizeof def, width, height, 1, 0, threshold, size, tolerance};
    if (p2_bitmap_trace(pixels, &def, block.at, sizeof *block.at, sizeof block.at, NULL, &block.count) != P2_OK) return;
    double covered = checked_area(&block) / size / size;
    REQUIRE((covered > 0) == (solid > 0));
    if (tolerance == 0) REQUIRE(fabs(covered - solid) < 0.01);
}

static void fuzz_scale(input_t *input) {
    geometry_arrays_t arrays, buffer;
    p2_geometry_t geometry = take_geometry(input, P2_GEOMETRY_TILES + 2, &arrays), scaled;
    p2_vec2_t scale = take_vec2(input, 2);
    if (take_chance(input, 2)) scale.y = -scale.x;
    if (p2_geometry_scale(&geometry, scale, &scaled, sizeof scaled, &buffer, sizeof buffer, NULL) == P2_OK)
        REQUIRE(p2_geometry_check(&scaled, NULL, 0) == P2_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const checks[])(input_t *) = {fuzz_areas, fuzz_repeated_cuts, fuzz_trace, fuzz_scale};
    input_t input = {data, size, false};
    checks[take_below(&input, COUNT_OF(checks))](&input);
    return 0;
}
