#include "build.h"

#include "build_grid.h"
#include "draft.h"

#include <stdlib.h>

static void build_object(load_t *load, item_t *object) {
    pieces_t pieces = p2l_pieces(load, &load->temporary, object, object->to_body, object->choice);
    p2l_expect_shapes(load, &pieces, 1);
    if (pieces.count) object->info.body = p2l_add_body(load, &object->choice->body);
    for (int32_t i = 0; i < pieces.count; i++) {
        p2_shape_id shape = p2l_add_shape(load, object->info.body, &pieces.at[i], (source_t){.item = object});
        if (i == 0) object->info.shape = shape;
    }
    p2l_arena_release(&load->temporary);
}

void p2l_build(load_t *load) {
    p2_level_t *level = load->level;
    for (int32_t i = 0; i < level->items.count; i++) {
        item_t *item = level->items.at[i];
        if (item->grid) p2l_build_grid(load, item);
        if (item->info.kind != P2_LEVEL_OBJECT || !item->choice) continue;
        p2l_at_item(load, item);
        build_object(load, item);
    }
    if (level->sources.count) qsort(level->sources.at, (size_t)level->sources.count, sizeof(source_t), compare_sources);
}
