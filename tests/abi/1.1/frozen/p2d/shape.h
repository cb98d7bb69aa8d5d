/** @file
 * Shapes: geometry on a body, with a material and a filter. A change updates the body's mass, acts
 * in the next step, and wakes whatever it affects. */
#ifndef P2D_SHAPE_H
#define P2D_SHAPE_H

#include <p2d/geometry.h>

/** Flags of a #p2_shape_def_t. One shape of a pair is enough for each. */
enum {
    P2_SHAPE_SENSOR = 1 << 0,          /**< Pushes nothing, and reports visitors, unless both are static. */
    P2_SHAPE_CONTACT_EVENTS = 1 << 1,  /**< Reports contacts' begin and end. */
    P2_SHAPE_HIT_EVENTS = 1 << 2,      /**< Reports hits. */
    P2_SHAPE_FILTER_CALLBACK = 1 << 3, /**< Asks the world's `filter` callback. */
    P2_SHAPE_PRE_SOLVE = 1 << 4,       /**< Asks the world's `pre_solve` callback. */
    /** Nothing meets, finds or draws it. Set when it gives way; clear it to mend the shape. */
    P2_SHAPE_BROKEN = 1 << 5
};

/** A shape's material and filter. Two shapes collide when each one's `category` meets the other's `mask`. */
typedef struct p2_shape_def_t {
    uint32_t struct_size;     /**< Set by p2_shape_def_init(). */
    uint32_t flags;           /**< `P2_SHAPE_*`. */
    uint64_t user_data;       /**< Yours. */
    uint64_t category;        /**< What the shape is. Default 1. */
    uint64_t mask;            /**< What it collides with. Default all. */
    int32_t group;            /**< Equal and negative: never collide. Equal and positive: always. */
    float density;            /**< Kilograms a square unit. Default 1. A sensor weighs nothing. */
    float friction;           /**< Coulomb's coefficient, 0 to 1e6. Default 0.6. */
    float restitution;        /**< 0 to #P2_MAX_RESTITUTION. Over 1 adds energy, as a bumper does. Default 0. */
    float rolling_resistance; /**< Resisting torque over normal force times radius, 0 to 1e6. */
    float surface_speed;      /**< Within #P2_MAX_SPEED. It runs clockwise: a positive belt's top moves right. */
    p2_vec2_t one_way;        /**< If not zero, only the side that faces this way, in the body's frame, is solid. */
    /** Newton seconds of a blow at which the shape gives way, so that the striker loses only so much. A blow fades over
     * #P2_BREAK_TIME. 0: never. */
    float break_impulse;
    /** Newtons. Each step reports #P2_EVENT_FORCE for each shape that presses on this one harder. 0: never. */
    float force_threshold;
} p2_shape_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_shape_def_init(p2_shape_def_t *def, size_t size);

/** The default shape def. */
static inline p2_shape_def_t p2_shape_def(void) {
    p2_shape_def_t def;
    p2_shape_def_init(&def, sizeof def);
    return def;
}

/** Adds a shape to the body. A null `def` means the defaults; `shape` may be null. Geometry that is
 * concave, flat or crossed, where its type must not be, is refused by that name. */
P2_API p2_status_t p2_shape_create(p2_world_t *world, p2_body_id body, const p2_shape_def_t *def,
                                   const p2_geometry_t *geometry, p2_shape_id *shape);
/** Destroys the shape. Never needs memory. */
P2_API p2_status_t p2_shape_destroy(p2_world_t *world, p2_shape_id shape);
/** Whether the id names a shape of this world. Reports no error. */
P2_API bool p2_shape_is_valid(const p2_world_t *world, p2_shape_id shape);

/** The body that owns the shape. */
P2_API p2_body_id p2_shape_body(const p2_world_t *world, p2_shape_id shape);
/** Moves the shape to another body. It keeps its id and its place in the world, so its geometry and directions
 * are restated in that body's frame. It brings its momentum to a dynamic body, by the shapes' densities; what is
 * left moves on as it did. Joints stay. A tile map needs a static body with the same pose, or gives
 * #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_shape_set_body(p2_world_t *world, p2_shape_id shape, p2_body_id body);
/** The def's `user_data`. */
P2_API uint64_t p2_shape_user_data(const p2_world_t *world, p2_shape_id shape);
/** The shape's tight bounds in the world. */
P2_API p2_bounds_t p2_shape_bounds(const p2_world_t *world, p2_shape_id shape);

/** Copies out the material and filter. */
P2_API p2_status_t p2_shape_get_def(const p2_world_t *world, p2_shape_id shape, p2_shape_def_t *def, size_t size);
/** Changes the material and filter. Kinds of tile and segments that were given a material keep it. */
P2_API p2_status_t p2_shape_set_def(p2_world_t *world, p2_shape_id shape, const p2_shape_def_t *def);

/** Copies out the geometry. Its arrays go to `buffer`, aligned as malloc would, and it points there; a
 * polygon comes back cleaned. `needed`, which may be null, gets the bytes that they take, even with
 * #P2_ERROR_BUFFER_TOO_SMALL. With a null `buffer` the counts are filled and the pointers are null. */
P2_API p2_status_t p2_shape_get_geometry(const p2_world_t *world, p2_shape_id shape, p2_geometry_t *geometry,
                                         size_t size, void *buffer, size_t capacity, size_t *needed);
/** Replaces the geometry with any other. The id stays. */
P2_API p2_status_t p2_shape_set_geometry(p2_world_t *world, p2_shape_id shape, const p2_geometry_t *geometry);

/** Gives `count` segments of a chain a material of their own, from the one that begins at point `first`. `def` gives
 * what it does for p2_tiles_set_kind(); null takes the chain's. Other shapes give #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_chain_set_material(p2_world_t *world, p2_shape_id chain, int32_t first, int32_t count,
                                         const p2_shape_def_t *def);

/** As p2_shape_get_def(), but with the material of one part: the segment of a chain that begins at point `part`, or a
 * tile map's kind `part`, from 1. Any other shape is one material, whatever `part` is. */
P2_API p2_status_t p2_shape_get_material(const p2_world_t *world, p2_shape_id shape, int32_t part, p2_shape_def_t *def,
                                         size_t size);

/** Says what one kind of tile, from 1, is. `piece` is convex geometry within one cell, measured from the
 * cell's lower left corner; null fills the cell. `def` gives friction, restitution, rolling resistance,
 * surface speed and `one_way`; null takes the map's. Other shapes give #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_tiles_set_kind(p2_world_t *world, p2_shape_id map, int32_t kind, const p2_shape_def_t *def,
                                     const p2_geometry_t *piece);
/** Sets one cell to a kind, or to 0 to empty it, and wakes what is there. Never needs memory. */
P2_API p2_status_t p2_tiles_set_cell(p2_world_t *world, p2_shape_id map, int32_t column, int32_t row, int32_t kind);
/** The kind in a cell. Cells outside the map are empty. */
P2_API int32_t p2_tiles_cell(const p2_world_t *world, p2_shape_id map, int32_t column, int32_t row);

#endif
