#include "shape/scale.h"

static p2_vec2_t times(p2_vec2_t v, p2_vec2_t scale) { return p2_vec2(v.x * scale.x, v.y * scale.y); }
static p2_vec2_t sizes_of(p2_vec2_t scale) { return p2_vec2(fabsf(scale.x), fabsf(scale.y)); }
static bool is_uniform(p2_vec2_t scale) { return fabsf(scale.x) == fabsf(scale.y); }
static bool mirrors(p2_vec2_t scale) { return (scale.x < 0) != (scale.y < 0); }

/* A mirror swaps left and right, so a one-sided chain is reversed to keep its solid side. */
static void scale_points(const p2_vec2_t *points, int32_t count, p2_vec2_t scale, p2_arena_t *arena,
                         p2_geometry_t *scaled) {
    p2_vec2_t *own = P2_TAKE(arena, p2_vec2_t, (size_t)count);
    bool reverses = mirrors(scale) && scaled->flags & P2_CHAIN_ONE_SIDED;
    for (int32_t i = 0; own && i < count; i++) own[i] = times(points[reverses ? count - 1 - i : i], scale);
    scaled->points = own, scaled->point_count = count;
}

static void copy_holes(const p2_geometry_t *outline, p2_arena_t *arena, p2_geometry_t *scaled) {
    int32_t *starts = P2_TAKE(arena, int32_t, (size_t)outline->hole_count);
    if (starts) p2_copy_bytes(starts, outline->hole_starts, (size_t)outline->hole_count * sizeof *starts);
    scaled->hole_starts = starts, scaled->hole_count = outline->hole_count;
}

static void scale_box(const p2_prepared_t *box, p2_vec2_t scale, p2_arena_t *arena, p2_geometry_t *scaled) {
    if (box->source.angle != 0 && !is_uniform(scale)) {
        scaled->type = P2_GEOMETRY_POLYGON;
        scale_points(box->hull.points, (int32_t)box->hull.count, scale, arena, scaled);
        return;
    }
    scaled->center = times(box->source.center, scale);
    scaled->size = times(box->source.size, sizes_of(scale));
    scaled->angle = mirrors(scale) ? 0 - box->source.angle : box->source.angle;
}

/* On a mirrored axis, the far side becomes the near one. */
static void scale_tiles(const p2_geometry_t *map, p2_vec2_t scale, p2_arena_t *arena, p2_geometry_t *scaled) {
    int32_t columns = map->columns, rows = map->rows;
    p2_vec2_t corner_cell = {scale.x < 0 ? (float)columns : 0, scale.y < 0 ? (float)rows : 0};
    scaled->a = times(p2_add(map->a, times(map->size, corner_cell)), scale);
    scaled->size = times(map->size, sizes_of(scale));
    scaled->columns = columns, scaled->rows = rows, scaled->kind_count = map->kind_count;
    uint16_t *cells = P2_TAKE_ZEROED(arena, uint16_t, (size_t)columns * (size_t)rows);
    for (int32_t y = 0; cells && map->cells && y < rows; y++) {
        const uint16_t *row = map->cells + (scale.y < 0 ? rows - 1 - y : y) * columns;
        for (int32_t x = 0; x < columns; x++) cells[y * columns + x] = row[scale.x < 0 ? columns - 1 - x : x];
    }
    scaled->cells = cells;
}

static void scale_fields(const p2_prepared_t *prepared, p2_vec2_t scale, p2_arena_t *arena, p2_geometry_t *scaled) {
    const p2_geometry_t *source = &prepared->source;
    *scaled = p2_geometry_defaults;
    scaled->type = source->type, scaled->flags = source->flags, scaled->radius = source->radius * fabsf(scale.x);
    switch (source->type) {
    case P2_GEOMETRY_CIRCLE: scaled->center = times(source->center, scale); break;
    case P2_GEOMETRY_BOX: scale_box(prepared, scale, arena, scaled); break;
    case P2_GEOMETRY_CAPSULE:
    case P2_GEOMETRY_SEGMENT: scaled->a = times(source->a, scale), scaled->b = times(source->b, scale); break;
    case P2_GEOMETRY_TILES: scale_tiles(source, scale, arena, scaled); break;
    default: scale_points(source->points, source->point_count, scale, arena, scaled);
    }
    if (source->type == P2_GEOMETRY_OUTLINE) copy_holes(source, arena, scaled);
}

bool p2_scale_geometry(const p2_geometry_t *geometry, p2_vec2_t scale, p2_arena_t *arena, p2_geometry_t *scaled,
                       p2_error_t *error) {
    p2_prepared_t prepared;
    prepared.source = *geometry;
    if (scale.x == 0 || scale.y == 0) return p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "scale has a factor of 0");
    if (!p2_prepare_geometry(&prepared, 1, arena, error)) return false;
    if (geometry->radius > 0 && !is_uniform(scale))
        return p2_refuse(error, P2_ERROR_WRONG_TYPE, "geometry with a radius needs factors of equal size");
    scale_fields(&prepared, scale, arena, scaled);
    if (arena->failed) return p2_refuse_memory(error);
    prepared.source = *scaled;
    return p2_prepare_geometry(&prepared, 1, arena, error);
}
