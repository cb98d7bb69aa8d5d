/* The battlefield: two shores, and two sea stacks between them. The sea bed is at y = 0. */
#ifndef ARTILLERY_LEVEL_H
#define ARTILLERY_LEVEL_H

#include <p2d/p2d.h>

/* What a shape is made of: both its category and its user data. */
enum {
    BEDROCK = 1 << 0,
    ROCK = 1 << 1,
    PUMICE = 1 << 2,
    TURF = 1 << 3,
    WOOD = 1 << 4,
    GLASS = 1 << 5,
    TANK = 1 << 6,
    SHELL = 1 << 7,
    FLUID = 1 << 8
};

#define SEA_LEVEL 8.0f
#define WATER_DENSITY 100.0f  /* kg/m^2 */
#define AIR_DRAG 0.15f        /* A second. */
#define GLASS_STRENGTH 100.0f /* N s */
#define SHELL_MASS 20.0f      /* kg */

typedef struct level_t {
    p2_world_t *world;
    p2_shape_id air;
    p2_body_id tanks[2];
} level_t;

bool level_create(level_t *level);
void level_set_wind(const level_t *level, float speed);
/* A tank's shapes share a group with its shells, which can then start inside it. */
p2_body_id level_add_shell(const level_t *level, int player, p2_vec2_t velocity);

#endif
