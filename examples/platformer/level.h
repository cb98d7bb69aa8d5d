/* A level file, built as a libp2d world. The map's top left corner is the origin, and a tile is a metre tall. */
#ifndef PLATFORMER_LEVEL_H
#define PLATFORMER_LEVEL_H

#include <p2d/level.h>
#include <p2d/p2d.h>

/* A shape's category, and its user data too, since that is what events carry. */
typedef enum role_t {
    ROLE_TERRAIN = 1 << 0,
    ROLE_PLAYER = 1 << 1,
    ROLE_CRATE = 1 << 2,
    ROLE_PLATFORM = 1 << 3,
    ROLE_COIN = 1 << 4,
    ROLE_GOAL = 1 << 5,
    ROLE_SEESAW = 1 << 6,
    ROLE_BRIDGE = 1 << 7
} role_t;

typedef struct platform_t {
    p2_body_id body;
    p2_point_t home;
    float angle;
    p2_vec2_t travel;
    float seconds; /* Each way. */
} platform_t;

/* Hears of each thing that is skipped, and of the reason for a refusal. */
typedef void level_log_fn(const char *message);

typedef struct level_t {
    level_log_fn *log;
    p2_world_t *world;
    p2_level_t *file;
    p2_bounds_t bounds; /* Of the map and all that is in it. */
    p2_point_t start;   /* Of the player's feet. */
    bool has_start;
    int coin_count;
    int platform_count;
    platform_t *platforms;
} level_t;

/* Reads a Tiled map or an LDtk project. Returns null if it is refused. */
level_t *level_load(const char *path, level_log_fn *log);
void level_free(level_t *level);

/* How many layers became tile maps. */
int level_tile_layers(const level_t *level);
/* Finds the diggable cell at a point, if there is one. */
bool level_find_dirt(const level_t *level, p2_point_t point, p2_hit_t *cell);

#endif
