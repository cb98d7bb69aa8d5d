/* The cells of a tile layer, however they are stored. */
#ifndef PLATFORMER_GRID_H
#define PLATFORMER_GRID_H

#include "json.h"

typedef struct grid_t {
    int left; /* The map's column of the first cell. Only in an infinite map is it not 0. */
    int top;  /* Likewise its row. */
    int columns;
    int rows;
    uint32_t *gids; /* Row by row from the top. */
} grid_t;

grid_t grid_read(loader_t *loader, const cJSON *layer);

#endif
