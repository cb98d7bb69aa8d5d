/* Tile maps. */
#ifndef P2_SHAPE_TILES_H
#define P2_SHAPE_TILES_H

#include "shape/store.h"

/* Of a cell's size: a piece this near its edge reaches it. Less refuses rounded input, and more hides real steps. */
#define P2_CELL_SLACK 1e-3f

/* Ends included. Empty when a first is past its last. */
typedef struct {
    int32_t first_column, first_row, last_column, last_row;
} p2_cell_range_t;

/* It lies in the pool, and so moves when that grows. Each kind's collider follows it, and then each cell's kind. */
typedef struct {
    p2_vec2_t corner, cell_size;
    uint32_t columns, rows, kind_count;
} p2_map_t;

P2_INLINE const p2_map_t *p2_tile_map(const p2_shapes_t *shapes, uint32_t shape) {
    return p2_pool_read(&shapes->pool, shapes->all.at[shape].data);
}

P2_INLINE uint32_t p2_cells_offset(uint32_t kind_count) {
    return (uint32_t)sizeof(p2_map_t) + kind_count * (uint32_t)sizeof(uint32_t);
}

P2_INLINE const uint16_t *p2_map_cells(const p2_map_t *map) {
    return (const void *)((const char *)map + p2_cells_offset(map->kind_count));
}

P2_INLINE uint32_t p2_tile_kind(const p2_map_t *map, uint32_t cell) { return p2_map_cells(map)[cell]; }

P2_INLINE uint32_t p2_kind_collider(const p2_map_t *map, uint32_t kind) {
    return ((const uint32_t *)(map + 1))[kind - 1];
}

P2_INLINE p2_vec2_t p2_cell_corner(const p2_map_t *map, uint32_t cell) {
    uint32_t column = cell % map->columns, row = cell / map->columns;
    return p2_vec2(map->corner.x + (float)column * map->cell_size.x, map->corner.y + (float)row * map->cell_size.y);
}

P2_INLINE const p2_map_t *p2_map_of(const p2_shapes_t *shapes, uint32_t collider) {
    return p2_tile_map(shapes, shapes->colliders.at[collider].shape);
}

/* The cells that may overlap the bounds, for a map whose body is at `transform`. */
p2_cell_range_t p2_cells_under(const p2_map_t *map, p2_transform_t transform, p2_bounds_t bounds);
/* A little more than the cell's bounds: all that a change to it can affect, as its neighbours' faces may be exposed. */
p2_bounds_t p2_cell_reach(const p2_map_t *map, p2_transform_t transform, uint32_t cell);
void p2_tiles_set_kind_collider(p2_shapes_t *shapes, uint32_t map, uint32_t kind, uint32_t collider);
void p2_tiles_put(p2_shapes_t *shapes, uint32_t map, uint32_t cell, uint16_t kind);
/* A null `def` follows the map's material. The pool has room for the hull. */
void p2_tiles_define(p2_shapes_t *shapes, uint32_t map, uint32_t kind, const p2_shape_def_t *def,
                     const p2_hull_t *hull);
bool p2_check_tile_piece(const p2_map_t *map, const p2_hull_t *hull, p2_error_t *error);

#endif
