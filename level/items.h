/* How a reader adds maps, layers, cells and objects to the level. */
#ifndef P2L_ITEMS_H
#define P2L_ITEMS_H

#include "table.h"

/* Call first, with the height of a cell of the map's grid. */
void p2l_set_scale(load_t *load, double cell_height);

p2_vec2_t p2l_world_size(const load_t *load, p2_point_t pixels);

/* `parent` is the map, layer or group that the item is in, or null. */
item_t *p2l_add_item(load_t *load, p2_level_kind_t kind, item_t *parent);
/* Call last. The ids' generation is a hash of the list of items, so it is the same in each load of one level. */
void p2l_stamp_ids(p2_level_t *level);
/* Gives a map or layer the place of a rectangle of pixels. */
void p2l_place_rectangle(const load_t *load, item_t *item, p2_point_t corner, p2_point_t size);
/* Gives a tile the size of its picture, in pixels. */
void p2l_size_tile(const load_t *load, item_t *tile, p2_point_t size);
/* Places an object that has its figure. `anchor` is in the map's pixels, and `pivot` is that point in the figure's. */
void p2l_place_object(load_t *load, item_t *object, p2_point_t anchor, p2_point_t pivot, double degrees);

grid_t *p2l_add_grid(load_t *load, item_t *layer, p2_point_t offset, p2_point_t cell_size);
/* Counts the chunk against the limit, and leaves it without cells. */
void p2l_add_chunk(load_t *load, item_t *layer, chunk_t chunk);

/* Fills in what a file's value for a cell stands for, or returns false if that is an empty cell. */
typedef bool usage_fn(void *context, uint32_t value, usage_t *usage);
/* Replaces the file's values, in all of a grid's cells, by its usages. */
void p2l_index_cells(load_t *load, grid_t *grid, usage_fn *find_usage, void *context);

#endif
