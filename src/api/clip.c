#include "shape/clip.h"
#include "api/export.h"
#include "shape/scale.h"

/* `size` counts even where the block is only measured. */
static bool check_block(p2_call_t *call, size_t size, const int32_t *count) {
    return p2_check_out(call, "count", count, size);
}

static void export_block(p2_call_t *call, p2_outlines_t own, void *block, size_t size, size_t capacity, size_t *needed,
                         int32_t *count) {
    size_t bytes = own.count * size;
    for (uint32_t i = 0; i < own.count; i++) bytes += p2_arrays_size(&own.at[i].geometry);
    if (!p2_check_buffer(call, block, capacity, bytes, needed)) return;
    *count = (int32_t)own.count;
    if (!block) return;
    char *arrays = (char *)block + own.count * size;
    for (uint32_t i = 0; i < own.count; i++)
        p2_export_geometry(own.at[i].geometry, (char *)block + i * size, size, &arrays);
}

static bool add_operand(p2_call_t *call, const char *field, const p2_geometry_t *given, uint32_t role,
                        p2_clip_input_t *input, p2_arena_t *arena) {
    p2_geometry_t geometry;
    return p2_import_geometry(call, field, &geometry, given) &&
           p2_clip_add_operand(input, &geometry, role, 1, arena, &call->error);
}

p2_status_t p2_geometry_clip(p2_clip_operation_t operation, const p2_geometry_t *a, const p2_geometry_t *b,
                             p2_transform_t transform, p2_geometry_t *outlines, size_t size, size_t capacity,
                             size_t *needed, int32_t *count) {
    P2_ALONE();
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_clip_input_t input = {.transform = transform, .operation = operation};
    p2_outlines_t own;
    p2_check_range(error, "operation", operation, P2_CLIP_UNION, P2_CLIP_INTERSECTION);
    p2_check_transform(error, "transform", transform, 1);
    if (check_block(&call, size, count) && add_operand(&call, "a", a, 0, &input, &arena) &&
        (!b || add_operand(&call, "b", b, P2_RING_SECOND, &input, &arena)) && p2_clip(&input, 1, &arena, &own, error))
        export_block(&call, own, outlines, size, capacity, needed, count);
    p2_arena_free(&arena);
    return p2_end(&call);
}

p2_status_t p2_bitmap_def_init(p2_bitmap_def_t *def, size_t size) {
    return p2_init_def(&p2_bitmap_def_table, def, size);
}

p2_status_t p2_bitmap_trace(const uint8_t *pixels, const p2_bitmap_def_t *def, p2_geometry_t *outlines, size_t size,
                            size_t capacity, size_t *needed, int32_t *count) {
    P2_ALONE();
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_bitmap_def_t bitmap = p2_bitmap_def_defaults;
    p2_outlines_t own;
    if (p2_check_pointer(error, "pixels", pixels) && p2_import(&call, "def", &p2_bitmap_def_table, &bitmap, def) &&
        check_block(&call, size, count) && p2_trace(pixels, &bitmap, &arena, &own, error))
        export_block(&call, own, outlines, size, capacity, needed, count);
    p2_arena_free(&arena);
    return p2_end(&call);
}

p2_status_t p2_geometry_scale(const p2_geometry_t *geometry, p2_vec2_t scale, p2_geometry_t *scaled, size_t size,
                              void *buffer, size_t capacity, size_t *needed) {
    P2_ALONE();
    p2_heap_t heap = {0};
    p2_arena_t arena = {.heap = &heap};
    p2_geometry_t source, own;
    char *arrays = buffer;
    p2_check_vector(error, "scale", scale, (double)FLT_MAX);
    if (p2_check_out(&call, "scaled", scaled, size) && p2_import_geometry(&call, "geometry", &source, geometry) &&
        p2_scale_geometry(&source, scale, &arena, &own, error) &&
        p2_check_buffer(&call, buffer, capacity, p2_arrays_size(&own), needed))
        p2_export_geometry(own, scaled, size, &arrays);
    p2_arena_free(&arena);
    return p2_end(&call);
}
