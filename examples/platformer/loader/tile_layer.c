/* A tile layer becomes one tile map shape, with a kind for each tile and flip in use. A kind is one convex piece
 * within its cell, so a tile that is more than that becomes shapes of its own. */
#include "grid.h"
#include "layers.h"
#include "tileset.h"

typedef struct kind_t {
    uint32_t gid;
    placed_tile_t tile;
    bool fits_cell;
} kind_t;

typedef struct builder_t {
    loader_t *loader;
    const char *name;
    p2_point_t corner; /* The lower left one. */
    p2_vec2_t cell_size;
    int kind_count;
    kind_t *kinds; /* From 1. */
} builder_t;

static bool fits_cell(const placed_tile_t *tile, p2_vec2_t size) {
    if (tile->piece_count != 1 || tile->pieces->geometry.type > P2_GEOMETRY_POLYGON) return false;
    p2_bounds_t box;
    p2_geometry_bounds(&tile->pieces->geometry, p2_transform(p2_point(0, 0), 0), &box);
    const double rounding = 1e-6;
    return box.lower.x > -rounding && box.upper.x < (double)size.x + rounding && box.lower.y > -rounding &&
           box.upper.y < (double)size.y + rounding;
}

static int find_kind(const builder_t *builder, uint32_t gid) {
    for (int kind = 1; kind <= builder->kind_count; kind++)
        if (builder->kinds[kind].gid == gid) return kind;
    return 0;
}

static int add_kind(builder_t *builder, uint32_t gid) {
    if (builder->kind_count == P2_MAX_TILE_KINDS)
        loader_refuse(builder->loader, "the layer has over %d different tiles", P2_MAX_TILE_KINDS);
    placed_tile_t tile = tilesets_place(builder->loader, gid);
    kind_t kind = {gid, tile, fits_cell(&tile, builder->cell_size)};
    if (tile.diggable && !kind.fits_cell)
        loader_skip(builder->loader, "\"diggable\", as the tile is not one convex shape within its cell");
    builder->kinds[++builder->kind_count] = kind;
    return builder->kind_count;
}

static void add_loose_tile(const builder_t *builder, const placed_tile_t *tile, int column, int row) {
    if (tile->piece_count == 0) return;
    p2_point_t corner = {builder->corner.x + column * (double)builder->cell_size.x, builder->corner.y + row};
    p2_body_id body = loader_add_body(builder->loader, P2_BODY_STATIC, corner);
    for (int i = 0; i < tile->piece_count; i++)
        loader_add_shape(builder->loader, body, ROLE_TERRAIN, tile->pieces[i].def, &tile->pieces[i].geometry);
}

/* Returns the cells for libp2d, whose rows count up from the bottom. */
static uint16_t *place_tiles(builder_t *builder, const grid_t *grid) {
    int count = grid->columns * grid->rows;
    uint16_t *cells = loader_allocate(builder->loader, (size_t)count, sizeof *cells);
    for (int i = 0; i < count; i++) {
        if (grid->gids[i] == 0) continue;
        int column = i % grid->columns;
        int row = grid->rows - 1 - i / grid->columns;
        int kind = find_kind(builder, grid->gids[i]);
        if (kind == 0) {
            loader_at(builder->loader, "layer \"%s\", cell %d, %d", builder->name, grid->left + column,
                      grid->top + i / grid->columns);
            kind = add_kind(builder, grid->gids[i]);
        }
        if (builder->kinds[kind].fits_cell) cells[row * grid->columns + column] = (uint16_t)kind;
        else add_loose_tile(builder, &builder->kinds[kind].tile, column, row);
    }
    loader_at(builder->loader, "layer \"%s\"", builder->name);
    return cells;
}

static void add_tile_map(const builder_t *builder, const p2_geometry_t *geometry) {
    loader_t *loader = builder->loader;
    level_t *level = loader->level;
    if (level->tile_layer_count == LEVEL_MAX_TILE_LAYERS)
        loader_refuse(loader, "the map has over %d solid tile layers", LEVEL_MAX_TILE_LAYERS);
    tile_layer_t *layer = &level->tile_layers[level->tile_layer_count++];
    p2_body_id body = loader_add_body(loader, P2_BODY_STATIC, builder->corner);
    layer->map = loader_add_shape(loader, body, ROLE_TERRAIN, p2_shape_def(), geometry);
    for (int kind = 1; kind <= builder->kind_count; kind++) {
        if (!builder->kinds[kind].fits_cell) continue;
        const placed_tile_t *tile = &builder->kinds[kind].tile;
        const piece_t *piece = tile->pieces;
        loader_check(loader, p2_tiles_set_kind(level->world, layer->map, kind, &piece->def, &piece->geometry));
        layer->diggable[kind] = tile->diggable;
    }
}

void tile_layer_build(loader_t *loader, const cJSON *layer, p2_point_t offset) {
    grid_t grid = grid_read(loader, layer);
    offset.x += (double)grid.left * loader->tile_width;
    offset.y += (double)(grid.top + grid.rows) * loader->tile_height;
    builder_t builder = {.loader = loader,
                         .name = json_string(loader, layer, "name"),
                         .corner = loader_to_world(loader, offset),
                         .cell_size = {(float)loader->tile_width / (float)loader->tile_height, 1},
                         .kinds = loader_allocate(loader, P2_MAX_TILE_KINDS + 1, sizeof(kind_t))};
    const uint16_t *cells = place_tiles(&builder, &grid);
    if (builder.kind_count == 0) return;
    p2_geometry_t geometry = p2_tiles(grid.columns, grid.rows, 1, builder.kind_count, cells);
    geometry.size = builder.cell_size;
    add_tile_map(&builder, &geometry);
}
