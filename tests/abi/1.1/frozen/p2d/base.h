/** @file
 * Versions, statuses, ids, limits, and the conventions that every call follows.
 *
 * - **Refusals.** A refused call changes no world, returns a status, and sends a sentence to the
 *   world's error callback. Any call may refuse a null pointer, a bad id, or a number that is not
 *   finite or is past a limit. A plain getter returns zero instead of a status, and a
 *   refused creation writes a null id. A call that changes
 *   a world is refused from inside one of that world's callbacks.
 * - **Structs that go in** begin with `struct_size`. Start from `p2_x_def()`, then set fields.
 * - **Structs that come out** are written to your memory: pass `sizeof` the struct as `size`.
 * - **Lists** take an array and its `capacity`, fill as much as fits, and set `*count` to the full
 *   number. Pass a null array and capacity 0 to count.
 * - **Callbacks** must return: do not throw or jump out of one.
 * - **Threads.** Calls that take a `const p2_world_t *` may run together. Any other call needs the
 *   world to itself. Separate worlds share nothing.
 */
#ifndef P2D_BASE_H
#define P2D_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#ifdef __cplusplus
#define P2_LINKAGE extern "C"
#else
#define P2_LINKAGE extern
#endif

#if defined(P2D_BUILDING_SHARED) && !defined(_WIN32)
#define P2_API P2_LINKAGE __attribute__((visibility("default")))
#else
#define P2_API P2_LINKAGE
#endif
/** @endcond */

#define P2_VERSION_MAJOR 1 /**< Rises only with the SONAME. */
#define P2_VERSION_MINOR 1 /**< Rises when something is added. */
#define P2_VERSION_PATCH 0 /**< Rises with fixes. */
/** The headers' version as one comparable number. */
#define P2_VERSION (P2_VERSION_MAJOR * 10000 + P2_VERSION_MINOR * 100 + P2_VERSION_PATCH)

/** The running library's version, in the form of #P2_VERSION. */
P2_API int32_t p2_version(void);
/** The running library's version as text, such as "1.1.0". */
P2_API const char *p2_version_string(void);

/** @name Limits
 * Lengths and speeds are in metres, and scale with a world's `length_unit`. @{ */
#define P2_MAX_COORDINATE 1.6e7  /**< Of a world position, on each axis. */
#define P2_MAX_EXTENT 1e5        /**< Of a point in a body's frame, on each axis, and of a radius. */
#define P2_MIN_EXTENT 1e-4       /**< Of a radius, a side, or a polygon's thickness. */
#define P2_MAX_SPEED 1e5         /**< Of a velocity that is passed in, per axis, and of the speed cap. */
#define P2_MAX_SPIN 1e4          /**< Radians a second. Also the cap during a step. */
#define P2_MAX_ANGLE 1e7         /**< Radians, of an angle that is passed in. */
#define P2_MIN_MASS 1e-12        /**< Kilograms. A lighter dynamic body is given this mass. */
#define P2_MAX_MASS 1e15         /**< Kilograms. Shapes that weigh more give this mass. Also the largest density. */
#define P2_MIN_STEP 1e-6         /**< Seconds, of a step that is not 0. */
#define P2_MAX_RESTITUTION 10.0  /**< Of a shape, and of a contact once mixed. */
#define P2_MAX_STEP 1.0          /**< Seconds. */
#define P2_MAX_POLYGON_POINTS 64 /**< Corners of a convex polygon, once cleaned. */
#define P2_MAX_PATH_POINTS 65536 /**< Points passed in for any one geometry or hull. */
#define P2_MAX_TILES 67108864    /**< Cells of one tile map. */
#define P2_MAX_TILE_KINDS 4096   /**< Kinds of tile in one map. */
#define P2_MAX_OBJECTS 4000000   /**< Each of bodies, shapes, convex pieces and joints in a world. */
#define P2_MAX_THREADS 64        /**< Of one world. */
#define P2_MAX_SUBSTEPS 64       /**< As set in the world def. */
#define P2_MAX_STACK 32768       /**< Bytes of stack that one call takes, besides what your callbacks do. */
/** @} */

/** What a call made of its input: #P2_OK or one of the errors. Later releases may add errors. */
typedef int32_t p2_status_t;
/** Values of #p2_status_t. */
enum {
    P2_OK = 0,                       /**< Done. */
    P2_ERROR_NULL = 1,               /**< A needed pointer is null. */
    P2_ERROR_INVALID_ID = 2,         /**< An id is null, stale, of another kind, or was never issued. */
    P2_ERROR_NOT_FINITE = 3,         /**< A number is NaN or infinite. */
    P2_ERROR_OUT_OF_RANGE = 4,       /**< A number, flag or choice is outside what is allowed. */
    P2_ERROR_STRUCT_SIZE = 5,        /**< A struct was not initialised or is of a later release, or a size is wrong. */
    P2_ERROR_WRONG_TYPE = 6,         /**< The call does not apply to this type of object. */
    P2_ERROR_LOCKED = 7,             /**< The world was changed from inside one of its callbacks. */
    P2_ERROR_OUT_OF_MEMORY = 8,      /**< An allocation failed. The call can be tried again. */
    P2_ERROR_LIMIT = 9,              /**< There are too many points, objects or pairs. */
    P2_ERROR_CONCAVE = 10,           /**< A polygon is not convex. */
    P2_ERROR_COLLINEAR = 11,         /**< Points lie on one line, so they enclose nothing. */
    P2_ERROR_SELF_INTERSECTING = 12, /**< An outline crosses itself, or a hole is outside it. */
    P2_ERROR_UNSUPPORTED = 13,       /**< An instruction set, threads or a form of level is not available. */
    P2_ERROR_BUFFER_TOO_SMALL = 14,  /**< The result does not fit; the size needed is reported. */
    P2_ERROR_TRUNCATED = 15,         /**< A saved world is cut short. */
    P2_ERROR_DAMAGED = 16,           /**< The bytes are not a saved world or a level, or were altered. */
    P2_ERROR_NEWER_FORMAT = 17,      /**< A saved world comes from a later release. */
    P2_ERROR_FILE = 18               /**< A level's file cannot be opened or read. */
};

/** The status's name, such as "P2_ERROR_CONCAVE". Never null. */
P2_API const char *p2_status_name(p2_status_t status);

/** A simulation and all that is in it. */
typedef struct p2_world p2_world_t;

/** Names a body, in its world and in any copy or loaded save of that world. */
typedef struct p2_body_id {
    uint64_t bits; /**< Zero is null. Equal bits name the same body. */
} p2_body_id;

/** Names a shape, as #p2_body_id names a body. */
typedef struct p2_shape_id {
    uint64_t bits; /**< Zero is null. */
} p2_shape_id;

/** Names a joint, as #p2_body_id names a body. */
typedef struct p2_joint_id {
    uint64_t bits; /**< Zero is null. */
} p2_joint_id;

#endif
