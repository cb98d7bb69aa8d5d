/** @file
 * Joints. Each has one coordinate, named under its type, that the limit, motor and spring act on.
 * Where that is an angle, read radians for metres and torque for force. */
#ifndef P2D_JOINT_H
#define P2D_JOINT_H

#include <p2d/math.h>

/** What a joint holds. */
typedef uint32_t p2_joint_type_t;
/** Values of #p2_joint_type_t. */
enum {
    /** Keeps the anchors `length` apart. A limit (a rope), spring (resting at `length`) or motor frees it. */
    P2_JOINT_DISTANCE = 0,
    /** A hinge. Its coordinate is b's angle less a's, less `reference_angle`, counting whole turns. */
    P2_JOINT_REVOLUTE = 1,
    /** A slider that does not turn. Its coordinate is anchor b's offset from anchor a along `axis`. */
    P2_JOINT_PRISMATIC = 2,
    /** Holds the anchors together and the angle fixed. A spring lets the angle flex, and `linear_hertz` the anchors. */
    P2_JOINT_WELD = 3,
    /** A slider that turns. The limit and spring act along `axis`; the motor turns the wheel, which is b. */
    P2_JOINT_WHEEL = 4,
    /** Pulls anchor b to anchor a by the spring, for dragging. With #P2_JOINT_MOTOR and no spring it only
     * brakes, for top-down friction. `max_motor_force` and `max_motor_torque` cap it; without that flag, a
     * zero force is no cap. */
    P2_JOINT_TARGET = 5,
    /** Keeps b's angle at `ratio` times a's, plus `reference_angle`. Meshed wheels have a negative ratio. */
    P2_JOINT_GEAR = 6,
    /** A rope over `pulley_a` and `pulley_b`: a's side plus `ratio` times b's side is at most `length`. */
    P2_JOINT_PULLEY = 7
};

/** Flags of a #p2_joint_def_t. One that means nothing to the type is refused. */
enum {
    P2_JOINT_LIMIT = 1 << 8,      /**< Keeps the coordinate from `lower` to `upper`. */
    P2_JOINT_MOTOR = 1 << 9,      /**< Drives it at `motor_speed`. */
    P2_JOINT_SPRING = 1 << 10,    /**< Pulls it to `spring_target`. A target joint without a motor always has one. */
    P2_JOINT_COLLIDE = 1 << 11,   /**< The two bodies still collide. */
    P2_JOINT_BROKEN = 1 << 12,    /**< The joint does nothing. Set when it breaks; clear it to mend the joint. */
    P2_JOINT_LOSS_EVENT = 1 << 13 /**< Reports #P2_EVENT_JOINT_LOST. */
};

/** Seconds over which a joint's load is averaged, with exponential weights, to hold it against its rating. A lasting
 * load breaks the joint if it is over the rating at all. A blow does if its impulse is over the rating times this. */
#define P2_BREAK_TIME 0.01

/** A joint of any type. */
typedef struct p2_joint_def_t {
    uint32_t struct_size;       /**< Set by p2_joint_def_init(). */
    p2_joint_type_t type;       /**< Default distance. Fixed at creation. */
    uint64_t user_data;         /**< Yours. */
    p2_body_id body_a;          /**< Null ties b to the world at `target`. Fixed at creation. */
    p2_body_id body_b;          /**< Another body. Fixed at creation. */
    p2_point_t target;          /**< Stands for anchor a when `body_a` is null. */
    p2_point_t pulley_a;        /**< The pulley over a. */
    p2_point_t pulley_b;        /**< The pulley over b. */
    p2_vec2_t anchor_a;         /**< In a's frame. */
    p2_vec2_t anchor_b;         /**< In b's frame. */
    p2_vec2_t axis;             /**< Of a slider or wheel, in a's frame. Not zero. Default (1, 0). */
    uint32_t flags;             /**< `P2_JOINT_*`. */
    float reference_angle;      /**< The angle between the bodies that counts as zero. */
    float length;               /**< Of a distance joint or a pulley's rope, 0 or more. Default 1. */
    float ratio;                /**< Of a gear or pulley, 0.001 to 1000 in size. Default 1. */
    float lower;                /**< The limit's least value. */
    float upper;                /**< Its greatest. */
    float motor_speed;          /**< Of the coordinate; for a wheel or target joint, of the angle. */
    float max_motor_force;      /**< Caps a motor that slides: distance, prismatic, target. */
    float max_motor_torque;     /**< Caps a motor that turns: revolute, wheel, target. */
    float spring_hertz;         /**< The frequency at which the two bodies alone would swing, 0 or more. Default 5. */
    float spring_damping_ratio; /**< 0 to 1e6: 1 just stops the swing. Default 0.7. */
    float spring_target;        /**< The coordinate at which the spring rests. Zero for a distance joint. */
    float break_force;          /**< Newtons that break the joint, averaged over #P2_BREAK_TIME. 0: never. */
    float break_torque;         /**< Newton metres that break it. 0: never. */
    /** Of a spring between a weld's anchors, as the bodies would swing without turning. 0: rigid. */
    float linear_hertz;
    float linear_damping_ratio; /**< Of that spring, 0 to 1e6. Default 0.7. */
} p2_joint_def_t;

/** A joint as the last step left it. */
typedef struct p2_joint_state_t {
    p2_point_t anchor_a; /**< In the world. */
    p2_point_t anchor_b; /**< In the world. */
    p2_vec2_t force;     /**< On b, in newtons, in the step's last sub-step: a blow may have passed by then. */
    float torque;        /**< On b, about its anchor, in N m. */
    float motor_load;    /**< The motor's share: a force or a torque. */
    float coordinate;    /**< See the type. The distance for a target joint, the error for a gear. */
    float speed;         /**< The coordinate's rate. */
    float angle;         /**< b's angle less a's, less `reference_angle`. */
    uint32_t flags;      /**< The def's, with #P2_JOINT_BROKEN. */
} p2_joint_state_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_joint_def_init(p2_joint_def_t *def, size_t size);

/** The default joint def. */
static inline p2_joint_def_t p2_joint_def(void) {
    p2_joint_def_t def;
    p2_joint_def_init(&def, sizeof def);
    return def;
}

/** Fills the anchors, `target`, `reference_angle` and `length` so that the joint is at rest with its anchors
 * at these points of the world. Set the type, the bodies, and any ratio and pulleys first. A distance
 * joint's `upper` follows `length` unless it has another value, so #P2_JOINT_LIMIT makes a rope that is just taut. */
P2_API p2_status_t p2_joint_def_anchor_at(p2_joint_def_t *def, const p2_world_t *world, p2_point_t point_a,
                                          p2_point_t point_b);

/** Creates a joint and wakes its bodies. `joint` may be null. */
P2_API p2_status_t p2_joint_create(p2_world_t *world, const p2_joint_def_t *def, p2_joint_id *joint);
/** Destroys the joint, broken or not, and wakes its bodies. Never needs memory. */
P2_API p2_status_t p2_joint_destroy(p2_world_t *world, p2_joint_id joint);
/** Whether the id names a joint of this world. Reports no error. */
P2_API bool p2_joint_is_valid(const p2_world_t *world, p2_joint_id joint);

/** The def's `user_data`. */
P2_API uint64_t p2_joint_user_data(const p2_world_t *world, p2_joint_id joint);
/** Copies out the joint's settings. */
P2_API p2_status_t p2_joint_get_def(const p2_world_t *world, p2_joint_id joint, p2_joint_def_t *def, size_t size);
/** Changes any of them but the type and the bodies, and wakes the bodies. */
P2_API p2_status_t p2_joint_set_def(p2_world_t *world, p2_joint_id joint, const p2_joint_def_t *def);
/** Copies out the joint's position and load. */
P2_API p2_status_t p2_joint_get_state(const p2_world_t *world, p2_joint_id joint, p2_joint_state_t *state, size_t size);

/** Sets `motor_speed`, waking the bodies if it changed. */
P2_API p2_status_t p2_joint_set_motor_speed(p2_world_t *world, p2_joint_id joint, float speed);
/** Moves `target`, waking the body if it changed. A joint with a `body_a` gives #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_joint_set_target(p2_world_t *world, p2_joint_id joint, p2_point_t target);

#endif
