#include "build_grid.h"

#include "draft.h"
#include "items.h"

#include <stdlib.h>

/* Chunks share one tile map if they fill a sixteenth of it. Otherwise each square block has its own, of which one of
 * Tiled's chunks, 16 x 16, fills that much. */
enum { SPARSENESS = 16, BLOCK_SIDE = 64 };

/* What a usage is built as. */
typedef struct form_t {
    pieces_t pieces; /* From the corner of the cell that is least in x and y. */
    bool is_kind;
    int32_t region; /* The last one that it was met in, from 1; which the next two are of. */
    int32_t map;
    uint16_t kind;
} form_t;

typedef struct tile_map_t {
    p2_shape_def_t def;
    uint16_t *cells;
    P2L_LIST(int32_t) usages; /* By kind, less 1. */
} tile_map_t;

/* Chunks that are built together, and the rectangle of cells around them. */
typedef struct region_t {
    int32_t number;
    const chunk_t *chunks;
    int32_t chunk_count;
    int64_t left, top, columns, rows;
    P2L_LIST(tile_map_t) maps;
} region_t;

typedef struct builder_t {
    load_t *load;
    item_t *layer;
    grid_t *grid;
    bool is_y_up;
    p2_vec2_t cell_size; /* In the world's units. */
    form_t *forms;
} builder_t;

static bool fits_cell(const builder_t *builder, const pieces_t *pieces) {
    if (pieces->count != 1 || pieces->at->geometry.type > P2_GEOMETRY_POLYGON) return false;
    p2_bounds_t box;
    if (p2_geometry_bounds(&pieces->at->geometry, p2_transform(p2_point(0, 0), 0), &box) != P2_OK) return false;
    p2_point_t size = {builder->cell_size.x, builder->cell_size.y};
    double rounding = 1e-6 * fmax(size.x, size.y);
    return box.lower.x > -rounding && box.upper.x < size.x + rounding && box.lower.y > -rounding &&
           box.upper.y < size.y + rounding;
}

static form_t form_of(const builder_t *builder, const usage_t *usage) {
    load_t *load = builder->load;
    p2l_at_tile(builder->load, builder->layer, usage->tile);
    affine_t place = affine_then(usage->to_cell, affine_shift(0, builder->is_y_up ? -builder->grid->cell_size.y : 0));
    form_t form = {.pieces = p2l_pieces(load, &load->memory, usage->tile, place, &usage->choice)};
    form.is_kind = fits_cell(builder, &form.pieces);
    if (!form.is_kind) p2l_expect_shapes(load, &form.pieces, usage->cell_count);
    return form;
}

/* A static body at the corner, least in x and y, of some rows of cells. */
static p2_body_id add_body_at(const builder_t *builder, int64_t left, int64_t top, int64_t rows) {
    const grid_t *grid = builder->grid;
    p2_body_def_t def = p2_body_def();
    def.position = affine_point(builder->load->to_world, grid->offset.x + (double)left * grid->cell_size.x,
                                grid->offset.y + (double)(top + (builder->is_y_up ? rows : 0)) * grid->cell_size.y);
    return p2l_add_body(builder->load, &def);
}

static void add_loose_tile(const builder_t *builder, int32_t index, int64_t x, int64_t y) {
    const usage_t *usage = &builder->grid->usages.at[index];
    const pieces_t *pieces = &builder->forms[index].pieces;
    p2l_at_tile(builder->load, builder->layer, usage->tile);
    p2_body_id body = add_body_at(builder, x, y, 1);
    for (int32_t i = 0; i < pieces->count; i++)
        p2l_add_shape(builder->load, body, &pieces->at[i], (source_t){.item = usage->tile, .layer = builder->layer});
}

/* These are what a kind cannot have of its own. */
static bool can_share_map(const p2_shape_def_t *a, const p2_shape_def_t *b) {
    return a->flags == b->flags && a->user_data == b->user_data && a->category == b->category && a->mask == b->mask &&
           a->group == b->group && a->break_impulse == b->break_impulse && a->force_threshold == b->force_threshold;
}

static void add_kind(const builder_t *builder, region_t *region, int32_t index) {
    load_t *load = builder->load;
    form_t *form = &builder->forms[index];
    const p2_shape_def_t *def = &form->pieces.at->def;
    int32_t m = 0;
    while (m < region->maps.count &&
           (region->maps.at[m].usages.count == P2_MAX_TILE_KINDS || !can_share_map(&region->maps.at[m].def, def)))
        m++;
    if (m == region->maps.count) {
        int64_t area = region->columns * region->rows;
        p2l_spend(load, TOTAL_MAP_CELLS, area);
        p2l_spend(load, TOTAL_SHAPES, 1);
        uint16_t *cells = p2l_take(load, &load->temporary, (size_t)area, sizeof *cells);
        *P2L_APPEND(load, &load->temporary, region->maps) = (tile_map_t){.def = *def, .cells = cells};
    }
    p2l_spend(load, TOTAL_KINDS, 1);
    tile_map_t *map = &region->maps.at[m];
    *P2L_APPEND(load, &load->temporary, map->usages) = index;
    form->region = region->number;
    form->map = m;
    form->kind = (uint16_t)map->usages.count;
}

static void place_cell(const builder_t *builder, region_t *region, int32_t index, int64_t x, int64_t y) {
    const form_t *form = &builder->forms[index];
    if (!form->is_kind) {
        if (form->pieces.count) add_loose_tile(builder, index, x, y);
        return;
    }
    /* A region with no maps has met no form, so the second test is only for clang-tidy. */
    if (form->region != region->number || !region->maps.count) add_kind(builder, region, index);
    int64_t row = builder->is_y_up ? region->top + region->rows - 1 - y : y - region->top;
    region->maps.at[form->map].cells[row * region->columns + x - region->left] = form->kind;
}

static bool fills_cell(const builder_t *builder, const p2_geometry_t *piece) {
    return piece->type == P2_GEOMETRY_BOX && piece->size.x == builder->cell_size.x &&
           piece->size.y == builder->cell_size.y;
}

static void add_tile_map(const builder_t *builder, const region_t *region, const tile_map_t *map) {
    load_t *load = builder->load;
    item_t *layer = builder->layer;
    p2l_at_item(load, layer);
    piece_t whole = {p2_tiles((int32_t)region->columns, (int32_t)region->rows, 1, map->usages.count, map->cells),
                     map->def};
    whole.geometry.size = builder->cell_size;
    whole.def.one_way = p2_vec2(0, 0);
    source_t source = {.layer = layer, .kind_count = map->usages.count};
    source.tiles = p2l_take(load, &load->level->memory, (size_t)source.kind_count, sizeof *source.tiles);
    p2_body_id body = add_body_at(builder, region->left, region->top, region->rows);
    p2_shape_id shape = p2l_add_shape(load, body, &whole, source);
    if (!layer->info.shape.bits) {
        layer->info.body = body;
        layer->info.shape = shape;
    }
    for (int32_t i = 0; i < map->usages.count; i++) {
        const usage_t *usage = &builder->grid->usages.at[map->usages.at[i]];
        const piece_t *piece = builder->forms[map->usages.at[i]].pieces.at;
        source.tiles[i] = usage->tile;
        p2l_at_tile(builder->load, builder->layer, usage->tile);
        const p2_geometry_t *geometry = fills_cell(builder, &piece->geometry) ? NULL : &piece->geometry;
        p2l_check_draft(load, p2_tiles_set_kind(load->draft, shape, i + 1, &piece->def, geometry));
    }
}

static void build_region(const builder_t *builder, region_t region) {
    for (const chunk_t *chunk = region.chunks; chunk < region.chunks + region.chunk_count; chunk++) {
        const uint32_t *cell = chunk->cells;
        for (int64_t y = chunk->y; y < (int64_t)chunk->y + chunk->rows; y++)
            for (int64_t x = chunk->x; x < (int64_t)chunk->x + chunk->columns; x++, cell++)
                if (*cell) place_cell(builder, &region, (int32_t)*cell - 1, x, y);
    }
    for (int32_t m = 0; m < region.maps.count; m++) add_tile_map(builder, &region, &region.maps.at[m]);
    p2l_arena_release(&builder->load->temporary);
}

static region_t region_around(const chunk_t *chunks, int32_t count, int32_t number) {
    p2_bounds_t box = chunk_bounds(chunks);
    for (int32_t i = 1; i < count; i++) box = p2_bounds_union(box, chunk_bounds(&chunks[i]));
    return (region_t){.number = number,
                      .chunks = chunks,
                      .chunk_count = count,
                      .left = (int64_t)box.lower.x,
                      .top = (int64_t)box.lower.y,
                      .columns = (int64_t)(box.upper.x - box.lower.x),
                      .rows = (int64_t)(box.upper.y - box.lower.y)};
}

static int compare_blocks(const chunk_t *a, const chunk_t *b) {
    double rows = floor((double)a->y / BLOCK_SIDE) - floor((double)b->y / BLOCK_SIDE);
    return (int)(rows != 0 ? rows : floor((double)a->x / BLOCK_SIDE) - floor((double)b->x / BLOCK_SIDE));
}

static int by_block(const void *a, const void *b) {
    const chunk_t *first = a, *second = b;
    int order = compare_blocks(first, second);
    return order ? order : first->order - second->order;
}

static void build_regions(const builder_t *builder) {
    chunk_t *chunks = builder->grid->chunks.at;
    int32_t count = builder->grid->chunks.count;
    region_t whole = region_around(chunks, count, 1);
    double filled = 0;
    for (int32_t i = 0; i < count; i++) filled += (double)chunks[i].columns * chunks[i].rows;
    double area = (double)whole.columns * (double)whole.rows;
    if (area <= fmin(SPARSENESS * filled, P2_MAX_TILES)) {
        build_region(builder, whole);
        return;
    }
    qsort(chunks, (size_t)count, sizeof *chunks, by_block);
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_blocks(&chunks[first], &chunks[end]) == 0) end++;
        build_region(builder, region_around(chunks + first, end - first, end));
    }
}

void p2l_build_grid(load_t *load, item_t *layer) {
    grid_t *grid = layer->grid;
    if (grid->usages.count == 0) return;
    builder_t builder = {.load = load, .layer = layer, .grid = grid, .is_y_up = load->to_world.down.y < 0};
    builder.cell_size = p2l_world_size(load, grid->cell_size);
    builder.forms = p2l_take(load, &load->memory, (size_t)grid->usages.count, sizeof(form_t));
    for (int32_t i = 0; i < grid->usages.count; i++)
        if (grid->usages.at[i].choice.builds) builder.forms[i] = form_of(&builder, &grid->usages.at[i]);
    build_regions(&builder);
}
