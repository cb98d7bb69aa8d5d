/* Builds the two kinds of layer that hold something to collide with. `offset` is in pixels. */
#ifndef PLATFORMER_LAYERS_H
#define PLATFORMER_LAYERS_H

#include "json.h"

void tile_layer_build(loader_t *loader, const cJSON *layer, p2_point_t offset);
void object_layer_build(loader_t *loader, const cJSON *layer, p2_point_t offset);

#endif
