/* An exhibit whose shapes all come from tracing, scaling and clipping. */
#include "exhibits.h"

#include <stdlib.h>

/* On the heap, since stack.c counts this file's frames too. */
typedef struct buffers_t {
    p2_geometry_t block[128];
    p2_vec2_t points[1024];
} buffers_t;

static void build_hills(stage_t *stage, buffers_t *buffers) {
    enum { WIDTH = 48, HEIGHT = 16 };
    uint8_t pixels[WIDTH * HEIGHT];
    for (int32_t i = 0; i < COUNT_OF(pixels); i++) {
        int32_t from_crest = i % WIDTH % 24 - 11;
        pixels[i] = i / WIDTH >= from_crest * from_crest / 30;
    }
    p2_geometry_t *hills = buffers->block, mirrored = p2_box(1, 1);
    int32_t count;
    p2_bitmap_def_t bitmap = p2_bitmap_def(WIDTH, HEIGHT);
    bitmap.threshold = 1;
    bitmap.pixel_size = 0.19f;
    MUST(stage, p2_bitmap_trace(pixels, &bitmap, hills, sizeof *hills, sizeof buffers->block, NULL, &count));
    MUST(stage, p2_geometry_scale(hills, p2_vec2(-1.1f, 0.9f), &mirrored, sizeof mirrored, buffers->points,
                                  sizeof buffers->points, NULL));
    p2_body_def_t ground = body_at(stage, P2_BODY_STATIC, 10, 0);
    ground.user_data = TAG_CARVED;
    add_solid(stage, &ground, NULL, mirrored);
}

static void dig(stage_t *stage, int32_t step, buffers_t *buffers) {
    p2_shape_id shape = first_shape(stage, find_body(stage, TAG_CARVED));
    p2_geometry_t hills = p2_box(1, 1), tool = p2_box(0.9f, 0.4f), *block = buffers->block;
    MUST(stage, p2_shape_get_geometry(stage->world, shape, &hills, sizeof hills, buffers->points,
                                      sizeof buffers->points, NULL));
    tool.radius = step % 2 ? 0.2f : 0;
    p2_vec2_t offset = random_vec2(&stage->random, 0.4f);
    p2_transform_t pose = p2_transform(p2_point(-5 + 9 * offset.x, 2.1f + offset.y), (float)step);

    int32_t count = 0;
    MUST(stage, p2_geometry_clip(P2_CLIP_INTERSECTION, &hills, &tool, pose, block, sizeof *block, sizeof buffers->block,
                                 NULL, &count));
    p2_body_def_t debris = body_at(stage, P2_BODY_DYNAMIC, 10, 1.2f);
    if (count > 0) add_solid(stage, &debris, NULL, block[0]);
    p2_clip_operation_t operation = step % 5 ? P2_CLIP_DIFFERENCE : P2_CLIP_UNION;
    MUST(stage,
         p2_geometry_clip(operation, &hills, &tool, pose, block, sizeof *block, sizeof buffers->block, NULL, &count));
    MUST(stage, p2_shape_set_geometry(stage->world, shape, block));
}

/* Every third step a tool digs into the hills, and what it dug out falls back on them. */
void exhibit_clipping(stage_t *stage, int32_t step) {
    buffers_t *buffers = malloc(sizeof *buffers);
    if (!buffers) abort();
    if (step == 0) build_hills(stage, buffers);
    if (step % 3 == 1) dig(stage, step, buffers);
    free(buffers);
}
