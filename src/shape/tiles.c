#include "shape/tiles.h"

static bool check_tiles(const p2_geometry_t *map, float metre, p2_error_t *error) {
    p2_check_count(error, "columns", map->columns, 1, P2_MAX_TILES);
    p2_check_count(error, "rows", map->rows, 1, P2_MAX_TILES);
    p2_check_count(error, "columns times rows", (int64_t)map->columns * map->rows, 1, P2_MAX_TILES);
    p2_check_count(error, "kind_count", map->kind_count, 1, P2_MAX_TILE_KINDS);
    p2_check_local_point(error, "a", map->a, metre);
    if (!p2_check_box_size(error, map->size, metre)) return false;
    p2_vec2_t far_corner = {map->a.x + (float)map->columns * map->size.x, map->a.y + (float)map->rows * map->size.y};
    if (!p2_check_local_point(error, "the far corner, from size, columns and rows,", far_corner, metre)) return false;
    for (int32_t i = 0; map->cells && i < map->columns * map->rows; i++)
        if (map->cells[i] > map->kind_count)
            return p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "cells[%d] is %d, but kind_count is %d", (int)i,
                             (int)map->cells[i], (int)map->kind_count);
    return true;
}

/* The first collider is the map's extent, and the rest are its kinds. */
static bool split_tiles(p2_prepared_t *map, float metre, p2_arena_t *arena, p2_error_t *error) {
    (void)arena;
    map->collider_count = 1 + (uint32_t)map->source.kind_count;
    return check_tiles(&map->source, metre, error);
}

static uint32_t describe_tiles(const p2_prepared_t *prepared, uint32_t number, p2_hull_t *hull) {
    const p2_geometry_t *map = &prepared->source;
    p2_vec2_t span = {(float)map->columns * map->size.x, (float)map->rows * map->size.y};
    if (number) p2_hull_set_box(hull, p2_vec2(0, 0), map->size);
    else p2_hull_set_box(hull, map->a, p2_add(map->a, span));
    return number ? P2_COLLIDER_KIND | P2_COLLIDER_FULL : P2_COLLIDER_MAP;
}

static uint32_t cells_size(const p2_geometry_t *map) {
    return (uint32_t)(map->columns * map->rows) * (uint32_t)sizeof *map->cells;
}
static uint32_t tiles_size(const p2_geometry_t *map) {
    return p2_cells_offset((uint32_t)map->kind_count) + cells_size(map);
}

static void store_tiles(const p2_geometry_t *map, void *block) {
    uint32_t kind_count = (uint32_t)map->kind_count;
    *(p2_map_t *)block = (p2_map_t){map->a, map->size, (uint32_t)map->columns, (uint32_t)map->rows, kind_count};
    if (map->cells) memcpy((char *)block + p2_cells_offset(kind_count), map->cells, cells_size(map));
}

static void fetch_tiles(const void *block, const p2_vec2_t *points, uint32_t count, p2_geometry_t *geometry) {
    const p2_map_t *map = block;
    (void)points, (void)count;
    geometry->a = map->corner, geometry->size = map->cell_size;
    geometry->columns = (int32_t)map->columns, geometry->rows = (int32_t)map->rows;
    geometry->kind_count = (int32_t)map->kind_count;
    geometry->cells = p2_map_cells(map);
}

const p2_geometry_kind_t p2_tiles_kind = {.is_static_only = true,
                                          .split = split_tiles,
                                          .describe = describe_tiles,
                                          .stored_size = tiles_size,
                                          .store = store_tiles,
                                          .fetch = fetch_tiles};

void p2_tiles_set_kind_collider(p2_shapes_t *shapes, uint32_t map, uint32_t kind, uint32_t collider) {
    p2_pool_write(&shapes->pool, shapes->all.at[map].data,
                  (uint32_t)sizeof(p2_map_t) + (kind - 1) * (uint32_t)sizeof collider, &collider, sizeof collider);
}

static int32_t cell_at(double distance, float size, uint32_t count) {
    double cells = distance / (double)size;
    return cells < 0 ? -1 : cells < count ? (int32_t)cells : (int32_t)count;
}

p2_cell_range_t p2_cells_under(const p2_map_t *map, p2_transform_t transform, p2_bounds_t bounds) {
    double c = (double)transform.rotation.c, s = (double)transform.rotation.s;
    double width = (bounds.upper.x - bounds.lower.x) / 2, height = (bounds.upper.y - bounds.lower.y) / 2;
    double dx = bounds.lower.x + width - transform.position.x, dy = bounds.lower.y + height - transform.position.y;
    double x = c * dx + s * dy - (double)map->corner.x, y = c * dy - s * dx - (double)map->corner.y;
    /* Cells' corners are computed in float: allow about 2.5 FLT_EPSILON. */
    double slack = 3e-7 * (fabs(dx) + fabs(dy) + (double)(fabsf(map->corner.x) + fabsf(map->corner.y)));
    double across = fabs(c) * width + fabs(s) * height + slack, up = fabs(s) * width + fabs(c) * height + slack;
    return (p2_cell_range_t){p2_max_i(cell_at(x - across, map->cell_size.x, map->columns), 0),
                             p2_max_i(cell_at(y - up, map->cell_size.y, map->rows), 0),
                             p2_min_i(cell_at(x + across, map->cell_size.x, map->columns), (int32_t)map->columns - 1),
                             p2_min_i(cell_at(y + up, map->cell_size.y, map->rows), (int32_t)map->rows - 1)};
}

p2_bounds_t p2_cell_reach(const p2_map_t *map, p2_transform_t transform, uint32_t cell) {
    p2_vec2_t corner = p2_cell_corner(map, cell);
    p2_hull_t hull;
    p2_hull_set_box(&hull, p2_mul_add(corner, map->cell_size, -0.05f), p2_mul_add(corner, map->cell_size, 1.05f));
    p2_hull_place(&hull, &hull, (p2_frame_t){{0, 0}, transform.rotation});
    return p2_hull_bounds(&hull, transform.position);
}

void p2_tiles_put(p2_shapes_t *shapes, uint32_t map, uint32_t cell, uint16_t kind) {
    uint32_t cells = p2_cells_offset(p2_tile_map(shapes, map)->kind_count);
    p2_pool_write(&shapes->pool, shapes->all.at[map].data, cells + 2 * cell, &kind, sizeof kind);
}

static bool fills_cell(const p2_hull_t *hull, p2_vec2_t size) {
    bool fills = hull->count == 4 && hull->radius == 0;
    for (uint32_t i = 0; fills && i < 4; i++) {
        p2_vec2_t point = hull->points[i];
        fills = fabsf(fabsf(point.x / size.x - 0.5f) - 0.5f) < P2_CELL_SLACK &&
                fabsf(fabsf(point.y / size.y - 0.5f) - 0.5f) < P2_CELL_SLACK;
    }
    return fills && p2_hull_thickness(hull) > 0.9f * p2_min(size.x, size.y);
}

void p2_tiles_define(p2_shapes_t *shapes, uint32_t map, uint32_t kind, const p2_shape_def_t *def,
                     const p2_hull_t *hull) {
    const p2_map_t *record = p2_tile_map(shapes, map);
    uint32_t index = p2_kind_collider(record, kind);
    p2_collider_set_hull(shapes, index, hull);
    p2_collider_t *collider = p2_shapes_edit_collider(shapes, index);
    p2_shape_def_t inherited = p2_shapes_get_def(shapes, map);
    p2_collider_set_material(collider, def ? def : &inherited);
    collider->traits = p2_with_flag(collider->traits, P2_COLLIDER_OWN_MATERIAL, def != NULL);
    collider->traits = p2_with_flag(collider->traits, P2_COLLIDER_FULL, fills_cell(hull, record->cell_size));
}

bool p2_check_tile_piece(const p2_map_t *map, const p2_hull_t *hull, p2_error_t *error) {
    p2_bounds_t bounds = p2_hull_bounds(hull, p2_point(0, 0));
    double width = (double)map->cell_size.x, height = (double)map->cell_size.y, slack = (double)P2_CELL_SLACK;
    if (bounds.lower.x >= -slack * width && bounds.upper.x <= (1 + slack) * width &&
        bounds.lower.y >= -slack * height && bounds.upper.y <= (1 + slack) * height)
        return true;
    return p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "piece spans (%g, %g) to (%g, %g), but a cell is (0, 0) to (%g, %g)",
                     bounds.lower.x, bounds.lower.y, bounds.upper.x, bounds.upper.y, width, height);
}
