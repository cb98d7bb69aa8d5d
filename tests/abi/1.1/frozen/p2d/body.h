/** @file
 * Bodies. A change wakes the body and whatever else it affects. Velocities, forces and impulses
 * are in world axes; a body's velocity is that of its centre of mass. */
#ifndef P2D_BODY_H
#define P2D_BODY_H

#include <p2d/geometry.h>

/** What moves a body. */
typedef uint32_t p2_body_type_t;
/** Values of #p2_body_type_t. */
enum {
    P2_BODY_STATIC = 0,    /**< Nothing. It ignores velocities. */
    P2_BODY_KINEMATIC = 1, /**< Its velocity alone. It ignores forces, and pushes dynamic bodies. */
    P2_BODY_DYNAMIC = 2    /**< Gravity, forces, contacts and joints. */
};

/** Flags of a #p2_body_def_t. No flag has the value of a type, so mixing them up is refused. */
enum {
    P2_BODY_BULLET = 1 << 8,        /**< Has no effect: every fast body is swept against moving bodies. */
    P2_BODY_LOCK_ROTATION = 1 << 9, /**< Never turns. */
    P2_BODY_LOCK_X = 1 << 10,       /**< Never moves along the world's x axis. */
    P2_BODY_LOCK_Y = 1 << 11,       /**< Never moves along the world's y axis. */
    P2_BODY_NO_SLEEP = 1 << 12,     /**< Stays awake, and keeps its island awake. */
    P2_BODY_DISABLED = 1 << 13,     /**< Out of the simulation and of queries, with its joints. */
    P2_BODY_SLEEP_EVENTS = 1 << 14, /**< Reports sleeping and waking. */
    P2_BODY_CUSTOM_CENTER = 1 << 15 /**< The def's `center` replaces that of the shapes. */
};

/** A body's settings and state. */
typedef struct p2_body_def_t {
    uint32_t struct_size;   /**< Set by p2_body_def_init(). */
    p2_body_type_t type;    /**< Default static. */
    uint32_t flags;         /**< `P2_BODY_*`. */
    float angle;            /**< Radians, anticlockwise. */
    uint64_t user_data;     /**< Yours. */
    p2_point_t position;    /**< Of the body's origin. */
    p2_vec2_t velocity;     /**< Of the centre of mass. */
    float angular_velocity; /**< Radians a second. */
    float linear_damping;   /**< Velocity decays as exp(-damping * seconds). 0 to 1e6. */
    float angular_damping;  /**< Likewise for spin. */
    float gravity_scale;    /**< Default 1. Within 1e6 of zero. */
    float max_speed;        /**< A cap below the world's, in your units. 0: none. */
    float mass;             /**< 0: from the shapes, or 1 kg if they have none. */
    float inertia;          /**< About the centre of mass. 0: from the shapes, scaled to the mass. */
    p2_vec2_t center;       /**< The centre of mass in the body's frame, with #P2_BODY_CUSTOM_CENTER. */
    uint32_t filler;        /**< Zero. */
} p2_body_def_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_body_def_init(p2_body_def_t *def, size_t size);

/** The default body def. */
static inline p2_body_def_t p2_body_def(void) {
    p2_body_def_t def;
    p2_body_def_init(&def, sizeof def);
    return def;
}

/** Creates a body with no shapes. A null `def` means the defaults; `body` may be null. */
P2_API p2_status_t p2_body_create(p2_world_t *world, const p2_body_def_t *def, p2_body_id *body);
/** Destroys the body with its shapes and joints. Never needs memory. */
P2_API p2_status_t p2_body_destroy(p2_world_t *world, p2_body_id body);
/** Whether the id names a body of this world. Reports no error. */
P2_API bool p2_body_is_valid(const p2_world_t *world, p2_body_id body);

/** Copies out the body's settings and present state. */
P2_API p2_status_t p2_body_get_def(const p2_world_t *world, p2_body_id body, p2_body_def_t *def, size_t size);
/** Changes any of them. A body with a tile map must stay static. A character's next move replaces the velocities. */
P2_API p2_status_t p2_body_set_def(p2_world_t *world, p2_body_id body, const p2_body_def_t *def);
/** Copies out the mass in use. Mass and inertia are 0 unless the body is dynamic; a character has its own mass. */
P2_API p2_status_t p2_body_get_mass(const p2_world_t *world, p2_body_id body, p2_mass_t *mass, size_t size);

/** Static, kinematic or dynamic. */
P2_API p2_body_type_t p2_body_type(const p2_world_t *world, p2_body_id body);
/** The def's `user_data`. */
P2_API uint64_t p2_body_user_data(const p2_world_t *world, p2_body_id body);
/** Where the body's origin is. */
P2_API p2_point_t p2_body_position(const p2_world_t *world, p2_body_id body);
/** In radians. It counts whole turns, so it never jumps. */
P2_API float p2_body_angle(const p2_world_t *world, p2_body_id body);
/** Position and rotation together. The identity for a bad id. */
P2_API p2_transform_t p2_body_transform(const p2_world_t *world, p2_body_id body);
/** Of the centre of mass. */
P2_API p2_vec2_t p2_body_velocity(const p2_world_t *world, p2_body_id body);
/** Of the part of the body that is at `point`. */
P2_API p2_vec2_t p2_body_velocity_at(const p2_world_t *world, p2_body_id body, p2_point_t point);
/** In radians a second, anticlockwise. */
P2_API float p2_body_angular_velocity(const p2_world_t *world, p2_body_id body);
/** Whether the next step will move it. Static and disabled bodies are never awake. */
P2_API bool p2_body_is_awake(const p2_world_t *world, p2_body_id body);

/** Teleports the body, keeping its velocity. Joint limits, springs and gears count the angle's whole turns. */
P2_API p2_status_t p2_body_set_pose(p2_world_t *world, p2_body_id body, p2_point_t position, float angle);
/** Sets the velocity, within the speed cap and the locked axes. A character gives #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_body_set_velocity(p2_world_t *world, p2_body_id body, p2_vec2_t velocity);
/** Sets the spin, up to #P2_MAX_SPIN. A character gives #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_body_set_angular_velocity(p2_world_t *world, p2_body_id body, float angular_velocity);
/** Wakes the body and its island, or stops the body and puts it to sleep until something touches it. */
P2_API p2_status_t p2_body_set_awake(p2_world_t *world, p2_body_id body, bool awake);

/** Gives a kinematic body the velocity that takes it to the pose in `seconds`, #P2_MIN_STEP or more, turning the short
 * way, and stops it there. After p2_world_advance(), they count from the end of that frame. Setting a velocity or a
 * pose cancels that. A character or other type gives #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_body_set_target(p2_world_t *world, p2_body_id body, p2_point_t position, float angle,
                                      float seconds);

/** Adds newtons at the centre of mass for the next step. Like the calls below, it does nothing to a
 * body that is neither dynamic nor a character with a mass, and zero does not wake one. */
P2_API p2_status_t p2_body_apply_force(p2_world_t *world, p2_body_id body, p2_vec2_t force);
/** Adds newtons at a point of the world for the next step. */
P2_API p2_status_t p2_body_apply_force_at(p2_world_t *world, p2_body_id body, p2_vec2_t force, p2_point_t point);
/** Adds newton metres for the next step. */
P2_API p2_status_t p2_body_apply_torque(p2_world_t *world, p2_body_id body, float torque);
/** Changes the momentum at once, by newton seconds at the centre of mass, within the speed cap. */
P2_API p2_status_t p2_body_apply_impulse(p2_world_t *world, p2_body_id body, p2_vec2_t impulse);
/** Changes the momentum at once, by newton seconds at a point of the world. */
P2_API p2_status_t p2_body_apply_impulse_at(p2_world_t *world, p2_body_id body, p2_vec2_t impulse, p2_point_t point);
/** Changes the angular momentum at once, by N m s. */
P2_API p2_status_t p2_body_apply_angular_impulse(p2_world_t *world, p2_body_id body, float impulse);

/** Lets the body fall through the one-way surfaces that it stands on. The request then lapses. */
P2_API p2_status_t p2_body_drop_through(p2_world_t *world, p2_body_id body);

#define P2_DUST_AREA 1e-4  /**< Square metres. A carve drops a fragment that is smaller. */
#define P2_DUST_WIDTH 1e-3 /**< Metres. It also drops one that is thinner than this on average. */

/** Takes the area of `cutter`, which `transform` places in the world, out of the body. A segment or chain slices
 * instead. Each shape that is cut becomes polygons or outlines, of which the largest keeps the id. Sensors, segments,
 * chains and tile maps are never cut; a body that has nothing else gives #P2_ERROR_WRONG_TYPE, as do a character and a
 * tile map as cutter.
 *
 * Where the body comes apart, the heaviest piece keeps its id, or the largest if it is not dynamic. The others are new
 * bodies with the same def and pose, which `pieces` lists from the heaviest, as far as they fit; `count` may be null.
 * Each point keeps its velocity, and its share of the applied forces. Shapes go with what they touch, and joints with
 * what is nearest their anchors. A joint whose anchor is cut away is destroyed, and so is a body with nothing solid
 * left.
 *
 * A curved cutter is followed within 1% of its radius. An outline that would pass #P2_MAX_PATH_POINTS gives
 * #P2_ERROR_LIMIT, and one with a corner past #P2_MAX_EXTENT gives #P2_ERROR_OUT_OF_RANGE. */
P2_API p2_status_t p2_body_carve(p2_world_t *world, p2_body_id body, const p2_geometry_t *cutter,
                                 p2_transform_t transform, p2_body_id *pieces, int32_t capacity, int32_t *count);

/** Lists the body's shapes, oldest first. */
P2_API p2_status_t p2_body_shapes(const p2_world_t *world, p2_body_id body, p2_shape_id *shapes, int32_t capacity,
                                  int32_t *count);
/** Lists the body's joints, in no set order. */
P2_API p2_status_t p2_body_joints(const p2_world_t *world, p2_body_id body, p2_joint_id *joints, int32_t capacity,
                                  int32_t *count);

#endif
