/** @file
 * Contacts and events. Events are data, read after a step; their order never depends on threads. */
#ifndef P2D_EVENT_H
#define P2D_EVENT_H

#include <p2d/math.h>

/** Flags of a #p2_contact_t. */
enum {
    P2_CONTACT_DISABLED = 1 << 0 /**< Set by a pre-solve callback to ignore the contact for one step. */
};

/** Two convex pieces that touch. A pair of shapes with several pieces may have several contacts. */
typedef struct p2_contact_t {
    p2_shape_id shape_a;      /**< One side. */
    p2_shape_id shape_b;      /**< The other. */
    p2_body_id body_a;        /**< Owns `shape_a`. */
    p2_body_id body_b;        /**< Owns `shape_b`. */
    uint64_t shape_data_a;    /**< User data of `shape_a`. */
    uint64_t shape_data_b;    /**< User data of `shape_b`. */
    uint64_t body_data_a;     /**< User data of `body_a`. */
    uint64_t body_data_b;     /**< User data of `body_b`. */
    p2_point_t point;         /**< The deepest point. */
    p2_point_t second_point;  /**< The other end, where two faces meet. */
    p2_vec2_t normal;         /**< Unit, from a to b. */
    float penetration;        /**< At `point`. Negative across a gap. */
    float second_penetration; /**< At `second_point`. */
    int32_t point_count;      /**< 1 or 2. */
    uint32_t flags;           /**< `P2_CONTACT_*`. */
    float normal_force;       /**< Newtons, averaged over the last step. */
    float friction_force;     /**< Newtons on b, along the normal turned anticlockwise. */
    float friction;           /**< As mixed. A pre-solve callback may change it. */
    float restitution;        /**< As mixed. A pre-solve callback may change it. */
    float surface_speed;      /**< The two shapes' sum. A pre-solve callback may change it. */
    float rolling_resistance; /**< The larger of the two. A pre-solve callback may change it. */
    int32_t column;           /**< The cell, where a side is a tile map; else -1. */
    int32_t row;              /**< See `column`. */
    /** Where `shape_a` is a chain or outline, the point at which the edge that is met begins; else -1. */
    int32_t edge_a;
    int32_t edge_b; /**< Likewise, of `shape_b`. */
} p2_contact_t;

/** What happened. Later releases add types only behind new flags and settings. */
typedef uint32_t p2_event_type_t;
/** Values of #p2_event_type_t. */
enum {
    P2_EVENT_CONTACT_BEGIN = 1, /**< Two shapes began to touch. One has #P2_SHAPE_CONTACT_EVENTS. */
    P2_EVENT_CONTACT_END = 2,   /**< Follows each begin exactly once. */
    P2_EVENT_HIT = 3,           /**< Two shapes met at speed. One has #P2_SHAPE_HIT_EVENTS. */
    P2_EVENT_SENSOR_BEGIN = 4,  /**< Shape b entered the sensor, which is shape a. */
    P2_EVENT_SENSOR_END = 5,    /**< Follows each begin exactly once. */
    P2_EVENT_JOINT_BROKEN = 6,  /**< A joint's load passed its break force or torque. */
    P2_EVENT_BODY_SLEPT = 7,    /**< Body a, which has #P2_BODY_SLEEP_EVENTS, fell asleep. */
    P2_EVENT_BODY_WOKE = 8,     /**< Body a, which has #P2_BODY_SLEEP_EVENTS, woke. */
    P2_EVENT_BODY_FAULT = 9,    /**< Body a was put back where the step found it, and disabled. */
    P2_EVENT_JOINT_LOST = 10, /**< A joint with #P2_JOINT_LOSS_EVENT went with a body, or its anchor was carved away. */
    P2_EVENT_SHAPE_BROKEN = 11, /**< Shape b's blow passed the `break_impulse` of shape a. */
    P2_EVENT_FORCE = 12         /**< Shape b pressed on shape a past the latter's `force_threshold`. */
};

/** Why a contact or a visit ended, or a body faulted. */
typedef uint32_t p2_reason_t;
/** Values of #p2_reason_t. */
enum {
    P2_REASON_NONE = 0,        /**< The event has no reason. */
    P2_REASON_SEPARATED = 1,   /**< The shapes moved, or were moved, apart. */
    P2_REASON_DESTROYED = 2,   /**< A shape or its body was destroyed. */
    P2_REASON_DISABLED = 3,    /**< A body was disabled. */
    P2_REASON_FILTERED = 4,    /**< A filter, flag, joint or body type now rules the pair out. */
    P2_REASON_NOT_FINITE = 5,  /**< The body's state overflowed. */
    P2_REASON_OUT_OF_RANGE = 6 /**< The body passed #P2_MAX_COORDINATE. */
};

/** One event. Fields that do not apply to its type are zero, or -1 for cells and edges. Its ids may be stale by now. */
typedef struct p2_event_t {
    p2_event_type_t type;  /**< What happened. */
    p2_reason_t reason;    /**< Of an end or a fault. */
    p2_shape_id shape_a;   /**< One side; the sensor in a sensor event. */
    p2_shape_id shape_b;   /**< The other. */
    p2_body_id body_a;     /**< Owns `shape_a`, is the joint's first body, or is the event's subject. */
    p2_body_id body_b;     /**< Owns `shape_b`, or is the joint's second body. */
    uint64_t shape_data_a; /**< User data of `shape_a`. */
    uint64_t shape_data_b; /**< User data of `shape_b`. */
    uint64_t body_data_a;  /**< User data of `body_a`. */
    uint64_t body_data_b;  /**< User data of `body_b`. */
    p2_joint_id joint;     /**< That broke, or was lost. */
    uint64_t joint_data;   /**< User data of `joint`. */
    p2_point_t point;      /**< Of a hit, a contact's begin, a force, a broken shape, or the broken joint's anchor b. */
    p2_vec2_t normal;      /**< Where two shapes met at `point`: unit, from a to b. */
    float speed;           /**< Likewise: how fast the surfaces closed. */
    float impulse;         /**< Likewise: N s along the normal, of the whole impact. */
    float force;    /**< Newtons that the broken joint was asked to bear, or a force event's mean over the step. */
    float torque;   /**< That the broken joint was asked to bear, in N m. */
    int32_t column; /**< The cell, where a shape is a tile map; else -1. */
    int32_t row;    /**< See `column`. */
    int32_t edge_a; /**< Where two shapes met at `point`, as in a #p2_contact_t; else -1. */
    int32_t edge_b; /**< See `edge_a`. */
} p2_event_t;

/** How many events the last p2_world_step() or p2_world_advance() made. They last until the next
 * one, whatever is destroyed meanwhile. Ends that your own changes cause come with the next step. */
P2_API int32_t p2_world_event_count(const p2_world_t *world);

/** Copies out the event at `index`, from 0 to below p2_world_event_count(). */
P2_API p2_status_t p2_world_get_event(const p2_world_t *world, int32_t index, p2_event_t *event, size_t size);

/** Lists the body's contacts as the last step left them, with the body as side a. Needs no flag. */
P2_API p2_status_t p2_body_contacts(const p2_world_t *world, p2_body_id body, p2_contact_t *contacts, size_t size,
                                    int32_t capacity, int32_t *count);

/** Lists the shapes that have begun a visit to the sensor, have not ended it, and still exist. */
P2_API p2_status_t p2_sensor_visitors(const p2_world_t *world, p2_shape_id sensor, p2_shape_id *visitors,
                                      int32_t capacity, int32_t *count);

#endif
