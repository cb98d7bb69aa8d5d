#include "items.h"

#include <string.h>

void p2l_set_scale(load_t *load, double cell_height) {
    const p2_level_def_t *def = &load->def;
    double size = def->pixel_size > 0 ? def->pixel_size : (double)load->world_def.length_unit / cell_height;
    bool y_down = def->flags & P2_LEVEL_Y_DOWN || (!(def->flags & P2_LEVEL_Y_UP) && load->world_def.gravity.y > 0);
    load->to_world = (affine_t){{size, 0}, {0, y_down ? size : -size}, def->origin};
}

item_t *p2l_add_item(load_t *load, p2_level_kind_t kind, item_t *parent) {
    p2_level_t *level = load->level;
    p2l_spend(load, TOTAL_ITEMS, 1);
    item_t *item = p2l_take(load, &level->memory, 1, sizeof *item);
    *P2L_APPEND(load, &level->memory, level->items) = item;
    item->info = (p2_level_item_t){.id = {ID_KIND | (uint64_t)(level->items.count - 1)},
                                   .kind = kind,
                                   .name = "",
                                   .class_name = "",
                                   .text = "",
                                   .image = ""};
    item->info.pixel_size = (float)load->to_world.across.x;
    if (!parent) return item;
    bool is_in_layer = parent->info.kind == P2_LEVEL_LAYER;
    item->info.map = is_in_layer ? parent->info.map : parent->info.id;
    if (is_in_layer) {
        item->parent = parent;
        item->info.layer = parent->info.id;
    }
    return item;
}

static uint32_t hash_text(const char *text) { return p2l_hash(text, strlen(text)); }

void p2l_stamp_ids(p2_level_t *level) {
    uint32_t generation = 0;
    for (int32_t i = 0; i < level->items.count; i++) {
        const p2_level_item_t *info = &level->items.at[i]->info;
        uint32_t words[] = {generation, info->kind, (uint32_t)info->number, hash_text(info->name),
                            hash_text(info->class_name)};
        generation = p2l_hash(words, sizeof words);
    }
    for (int32_t i = 0; i < level->items.count; i++) {
        p2_level_item_t *info = &level->items.at[i]->info;
        p2_level_id *ids[] = {&info->id, &info->map, &info->layer, &info->tile};
        for (size_t k = 0; k < sizeof ids / sizeof ids[0]; k++)
            if (ids[k]->bits) ids[k]->bits |= (uint64_t)generation << 32;
    }
}

static p2_bounds_t with_point(p2_bounds_t bounds, p2_point_t point) {
    return p2_bounds_union(bounds, (p2_bounds_t){point, point});
}

static p2_bounds_t figure_bounds(const figure_t *figure, affine_t to_world) {
    const p2_point_t corners[] = {{0, 0}, {figure->size.x, 0}, figure->size, {0, figure->size.y}};
    const p2_point_t *points = figure->point_count ? figure->points : corners;
    p2_point_t first = affine_point(to_world, points[0].x, points[0].y);
    p2_bounds_t bounds = {first, first};
    for (int32_t i = 1; i < (figure->point_count ? figure->point_count : 4); i++)
        bounds = with_point(bounds, affine_point(to_world, points[i].x, points[i].y));
    return bounds;
}

p2_vec2_t p2l_world_size(const load_t *load, p2_point_t pixels) {
    return p2_vec2((float)(pixels.x * load->to_world.across.x), (float)(pixels.y * load->to_world.across.x));
}

void p2l_size_tile(const load_t *load, item_t *tile, p2_point_t size) {
    tile->figure.size = size;
    tile->info.size = p2l_world_size(load, size);
}

static void place(const load_t *load, item_t *item, affine_t to_map) {
    p2_point_t size = item->figure.size;
    item->to_body = affine_shift(-size.x / 2, -size.y / 2);
    item->to_world = affine_then(to_map, load->to_world);
    item->info.position = affine_point(item->to_world, size.x / 2, size.y / 2);
    item->info.bounds = figure_bounds(&item->figure, item->to_world);
    item->info.size = p2l_world_size(load, size);
    item->info.form = item->figure.form;
}

void p2l_place_rectangle(const load_t *load, item_t *item, p2_point_t corner, p2_point_t size) {
    item->figure.size = size;
    place(load, item, affine_shift(corner.x, corner.y));
    item->info.anchor = item->to_world.shift;
}

void p2l_place_object(load_t *load, item_t *object, p2_point_t anchor, p2_point_t pivot, double degrees) {
    p2l_spend(load, TOTAL_POINTS, object->figure.point_count);
    affine_t about_anchor = affine_then(affine_shift(-pivot.x, -pivot.y), affine_turn(degrees));
    place(load, object, affine_then(about_anchor, affine_shift(anchor.x, anchor.y)));
    object->info.anchor = affine_point(load->to_world, anchor.x, anchor.y);
    float clockwise = (float)(fmod(degrees, 360) / 180) * P2_PI;
    object->info.angle = load->to_world.down.y > 0 ? clockwise : 0 - clockwise;
}

grid_t *p2l_add_grid(load_t *load, item_t *layer, p2_point_t offset, p2_point_t cell_size) {
    layer->grid = p2l_take(load, &load->memory, 1, sizeof(grid_t));
    layer->grid->offset = offset;
    layer->grid->cell_size = cell_size;
    return layer->grid;
}

void p2l_add_chunk(load_t *load, item_t *layer, chunk_t chunk) {
    grid_t *grid = layer->grid;
    p2l_spend(load, TOTAL_LAYER_CELLS, (int64_t)chunk.columns * chunk.rows);
    chunk.order = grid->chunks.count;
    *P2L_APPEND(load, &load->memory, grid->chunks) = chunk;

    p2_bounds_t cells = chunk_bounds(&chunk);
    grid->extent = grid->chunks.count == 1 ? cells : p2_bounds_union(grid->extent, cells);
    p2_point_t lower = grid->extent.lower, upper = grid->extent.upper, cell = grid->cell_size;
    p2l_place_rectangle(load, layer, p2_point(grid->offset.x + lower.x * cell.x, grid->offset.y + lower.y * cell.y),
                        p2_point((upper.x - lower.x) * cell.x, (upper.y - lower.y) * cell.y));
}

typedef struct indexer_t {
    load_t *load;
    grid_t *grid;
    usage_fn *find_usage;
    void *context;
    table_t seen;
} indexer_t;

static uint32_t index_of(indexer_t *indexer, uint32_t value) {
    load_t *load = indexer->load;
    int32_t *index = p2l_table_value(load, &indexer->seen, &value, sizeof value);
    usage_t usage = {0};
    if (*index == 0 && indexer->find_usage(indexer->context, value, &usage)) {
        p2l_spend(load, TOTAL_USAGES, 1);
        *P2L_APPEND(load, &load->memory, indexer->grid->usages) = usage;
        *index = indexer->grid->usages.count;
    }
    return (uint32_t)*index;
}

void p2l_index_cells(load_t *load, grid_t *grid, usage_fn *find_usage, void *context) {
    indexer_t indexer = {load, grid, find_usage, context, {0}};
    uint32_t value = 0, index = 0;
    for (int32_t c = 0; c < grid->chunks.count; c++) {
        const chunk_t *chunk = &grid->chunks.at[c];
        for (int32_t i = 0; i < chunk->columns * chunk->rows; i++) {
            if (chunk->cells[i] == 0) continue;
            if (chunk->cells[i] != value) index = index_of(&indexer, value = chunk->cells[i]);
            chunk->cells[i] = index;
            if (index) grid->usages.at[index - 1].cell_count++;
        }
    }
}
