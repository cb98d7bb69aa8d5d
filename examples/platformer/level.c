#include "level.h"

#include <stdlib.h>

enum { MAX_OVERLAPS = 2 * LEVEL_MAX_TILE_LAYERS };

void level_free(level_t *level) {
    if (level) p2_world_destroy(level->world);
    free(level);
}

static bool is_diggable(const level_t *level, const p2_hit_t *hit) {
    for (int i = 0; i < level->tile_layer_count; i++) {
        const tile_layer_t *layer = &level->tile_layers[i];
        if (layer->map.bits == hit->shape.bits)
            return layer->diggable[p2_tiles_cell(level->world, layer->map, hit->column, hit->row)];
    }
    return false;
}

bool level_find_dirt(const level_t *level, p2_point_t point, p2_hit_t *cell) {
    p2_hit_t hits[MAX_OVERLAPS];
    int32_t count = 0;
    p2_world_overlap_point(level->world, point, NULL, hits, sizeof *hits, MAX_OVERLAPS, &count);
    for (int32_t i = 0; i < count && i < MAX_OVERLAPS; i++) {
        if (!is_diggable(level, &hits[i])) continue;
        *cell = hits[i];
        return true;
    }
    return false;
}
