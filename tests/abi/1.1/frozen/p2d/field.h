/** @file
 * Fields: gravity, wind and water inside a sensor.
 *
 * A field acts on each dynamic body by the share of its area that is inside, counting the shapes that are
 * not sensors and that pass the sensor's filter. Fields add up, and move and turn with their body. If that is
 * dynamic, it feels the opposite force. Two bodies that pull each other both feel the mean of the two
 * pulls. Fields do not move characters. */
#ifndef P2D_FIELD_H
#define P2D_FIELD_H

#include <p2d/shape.h>

/** Flags of a #p2_field_def_t. */
enum {
    P2_FIELD_REPLACES_GRAVITY = 1 << 0, /**< The world's gravity does not act inside. */
    P2_FIELD_NO_REACTION = 1 << 1       /**< The sensor's body feels nothing in return, as suits a magnet for coins. */
};

/** What a field does. The default does nothing. `acceleration` and `pull` are gravity: a body's
 * `gravity_scale` multiplies them, and buoyancy opposes them. Vectors are in the frame of the sensor's body. */
typedef struct p2_field_def_t {
    uint32_t struct_size;   /**< Set by p2_field_def_init(). */
    uint32_t flags;         /**< `P2_FIELD_*`. */
    p2_vec2_t acceleration; /**< The same everywhere inside. Within 1e6 metres a second squared. */
    /** Acceleration toward the origin of the sensor's body: `pull * (pull_radius / r) ^ falloff`. It fades
     * where an orbit would be too fast for the sub-steps, very near that origin. Negative repels. Within 1e6 metres. */
    float pull;
    float pull_radius;   /**< Where the acceleration is `pull`. Positive, and up to #P2_MAX_EXTENT. Default 1. */
    float falloff;       /**< -4 to 4. A planet's is 2. Default 0: the same at any distance. */
    float fluid_density; /**< In the units of a shape's `density`. A lighter body floats. */
    p2_vec2_t flow;      /**< The velocity of the wind or current. Within #P2_MAX_SPEED. */
    float drag;          /**< The rate, per second, at which a body wholly inside takes on the flow. 0 to 1e6. */
} p2_field_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_field_def_init(p2_field_def_t *def, size_t size);

/** The default field def. */
static inline p2_field_def_t p2_field_def(void) {
    p2_field_def_t def;
    p2_field_def_init(&def, sizeof def);
    return def;
}

/** Gives the sensor a field, in place of any that it has. A null `def` removes it. A change wakes what is
 * inside. A shape that is no sensor gives #P2_ERROR_WRONG_TYPE; one that ceases to be keeps its field, idle. */
P2_API p2_status_t p2_shape_set_field(p2_world_t *world, p2_shape_id sensor, const p2_field_def_t *def);
/** Copies out the shape's field, or the default, which does nothing, if it has none. */
P2_API p2_status_t p2_shape_get_field(const p2_world_t *world, p2_shape_id sensor, p2_field_def_t *def, size_t size);

#endif
