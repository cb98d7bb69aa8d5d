/** @file
 * The character controller. A character is a kinematic body that slides along what it meets instead
 * of passing through. It is named by its body's id, and ends when that is destroyed or changes type. */
#ifndef P2D_CHARACTER_H
#define P2D_CHARACTER_H

#include <p2d/math.h>

/** How a character moves. Those marked (m) are in metres whatever the world's `length_unit` is. */
typedef struct p2_character_def_t {
    uint32_t struct_size; /**< Set by p2_character_def_init(). */
    float max_slope;      /**< The steepest ground that it walks on, 0 to below pi/2. Default 50 degrees. */
    p2_vec2_t up;         /**< Default (0, 1). Zero is top-down: nothing is ground, and all is wall. */
    float step_height;    /**< (m) The tallest ledge that it walks onto. Default 0.3. */
    float snap_distance;  /**< (m) How far it follows ground that falls away. Default 0.3. */
    float skin;           /**< (m) The gap that it keeps from surfaces, 0.001 to 1. Default 0.01. */
    float push_force;     /**< (m) Newtons with which it pushes a dynamic body, at most. Default 100. */
    float mass;           /**< Kilograms. Default 0: nothing dynamic moves it, and it weighs nothing. */
} p2_character_def_t;

/** Flags of a #p2_character_state_t. */
enum {
    P2_CHARACTER_GROUNDED = 1 << 0, /**< It stands on walkable ground. */
    P2_CHARACTER_WALL = 1 << 1,     /**< It met a wall, or ground too steep. */
    P2_CHARACTER_CEILING = 1 << 2   /**< It met a ceiling. */
};

/** What a character's last move found. */
typedef struct p2_character_state_t {
    p2_body_id ground_body;    /**< What it stands on; else null. */
    p2_shape_id ground_shape;  /**< Likewise. */
    p2_shape_id wall_shape;    /**< The wall that it met; else null. */
    p2_shape_id ceiling_shape; /**< The ceiling that it met; else null. */
    p2_vec2_t ground_normal;   /**< Of that ground; else zero. */
    p2_vec2_t ground_velocity; /**< That the ground carried it at. */
    p2_vec2_t wall_normal;     /**< Of the wall that it met; else zero. */
    p2_vec2_t velocity;        /**< As last asked for, with what a step has since taken or given: add to this. */
    int32_t ground_column;     /**< The cell, where the ground is a tile map; else -1. */
    int32_t ground_row;        /**< See `ground_column`. */
    int32_t wall_column;       /**< Likewise for the wall. */
    int32_t wall_row;          /**< See `wall_column`. */
    int32_t ceiling_column;    /**< Likewise for the ceiling. */
    int32_t ceiling_row;       /**< See `ceiling_column`. */
    uint32_t flags;            /**< `P2_CHARACTER_*`. */
    uint32_t filler;           /**< Zero. */
} p2_character_state_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_character_def_init(p2_character_def_t *def, size_t size);

/** The default character def. */
static inline p2_character_def_t p2_character_def(void) {
    p2_character_def_t def;
    p2_character_def_init(&def, sizeof def);
    return def;
}

/** Makes a kinematic body a character, or changes its settings. A null `def` means the defaults. Its oldest
 * convex shape that is not a sensor is what moves and collides, by that shape's filter. Other types of
 * body give #P2_ERROR_WRONG_TYPE, as do the calls below for a body that is no character. */
P2_API p2_status_t p2_character_set_def(p2_world_t *world, p2_body_id body, const p2_character_def_t *def);
/** Copies out the character's settings. */
P2_API p2_status_t p2_character_get_def(const p2_world_t *world, p2_body_id body, p2_character_def_t *def, size_t size);

/** Sets the velocity, relative to the ground, that the character tries to keep in each step from now on.
 * It adds no gravity: add that to the state's `velocity`, and pass the sum here before each step. */
P2_API p2_status_t p2_character_set_velocity(p2_world_t *world, p2_body_id body, p2_vec2_t velocity);
/** Copies out what the last step found. */
P2_API p2_status_t p2_character_get_state(const p2_world_t *world, p2_body_id body, p2_character_state_t *state,
                                          size_t size);

#endif
