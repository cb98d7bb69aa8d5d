/** @file
 * Statistics, debug drawing and self-checks. */
#ifndef P2D_DEBUG_H
#define P2D_DEBUG_H

#include <p2d/world.h>

/** What a world holds, and what its last step did. Times are in milliseconds. Where steps take under
 * 0.025, only one in sixteen times its phases, and the others share out their time likewise. */
typedef struct p2_stats_t {
    uint64_t step_count;      /**< Steps taken. */
    uint64_t bytes;           /**< Allocated now. */
    uint64_t allocations;     /**< Made since the world was created. */
    int32_t bodies;           /**< Of every type. */
    int32_t awake_bodies;     /**< Now. */
    int32_t shapes;           /**< Of every type. */
    int32_t joints;           /**< Broken or not. */
    int32_t pairs;            /**< Nearby pieces that the step looked at. */
    int32_t contacts;         /**< That it solved, touching or about to. */
    int32_t reused_contacts;  /**< Of those, how many had barely moved and were not collided again. */
    int32_t sleeping_islands; /**< Now. */
    int32_t colors;           /**< Groups of constraints that share no body. */
    int32_t boosted_bodies;   /**< Solved by the direct solver. */
    int32_t max_substeps;     /**< That both solvers took: the def's `substeps`, or 0 if nothing was awake. */
    int32_t swept_bodies;     /**< Moved or checked by continuous collision. */
    p2_simd_t simd;           /**< The instruction set in use. */
    float step_ms;            /**< The whole step. */
    float pairs_ms;           /**< Finding pairs, and waking islands. */
    float collide_ms;         /**< The narrow phase. */
    float plan_ms;            /**< Islands and colouring. */
    float solve_ms;           /**< Contacts, joints and integration. */
    float sweep_ms;           /**< Continuous collision. */
    float events_ms;          /**< Events, sensors and sleep. */
    float bounds_ms;          /**< Bounds, and rebuilding the broad phase. */
    uint32_t filler;          /**< Zero. */
} p2_stats_t;

/** Copies out the statistics. */
P2_API p2_status_t p2_world_get_stats(const p2_world_t *world, p2_stats_t *stats, size_t size);

/** Cross-checks the world's internal structures, slowly. #P2_ERROR_DAMAGED means a bug in libp2d, or
 * that its memory was overwritten. */
P2_API p2_status_t p2_world_validate(const p2_world_t *world);

/** What to draw. */
enum {
    P2_DRAW_SHAPES = 1 << 0,      /**< Coloured by body type. */
    P2_DRAW_JOINTS = 1 << 1,      /**< Anchors and links. */
    P2_DRAW_CONTACTS = 1 << 2,    /**< Red points. */
    P2_DRAW_NORMALS = 1 << 3,     /**< Green lines. */
    P2_DRAW_PENETRATION = 1 << 4, /**< Yellow lines, as long as the overlap. */
    P2_DRAW_IMPULSES = 1 << 5,    /**< Orange lines, longer with the load. */
    P2_DRAW_BOUNDS = 1 << 6,      /**< Violet boxes, as the broad phase holds them. */
    P2_DRAW_CELLS = 1 << 7,       /**< The grid's occupied cells, or the quadtree's nodes. */
    P2_DRAW_CENTERS = 1 << 8,     /**< White points at centres of mass. */
    P2_DRAW_SLEEP = 1 << 9,       /**< Sleeping bodies in grey. */
    /** Lines between the centres of dynamic bodies that a contact or joint puts in one island. Lines and shapes are
     * #P2_COLOR_DIRECT where the direct solver has them, #P2_COLOR_DYNAMIC where the iterative one has, or asleep. */
    P2_DRAW_ISLANDS = 1 << 10
};

/** The colours that are passed to the callbacks, as 0xRRGGBB. */
enum {
    P2_COLOR_STATIC = 0x6B7F99,      /**< Static bodies. */
    P2_COLOR_KINEMATIC = 0xB48EDB,   /**< Kinematic bodies. */
    P2_COLOR_DYNAMIC = 0x5AA9E6,     /**< Dynamic bodies. */
    P2_COLOR_ASLEEP = 0x8C9199,      /**< Sleeping bodies. */
    P2_COLOR_SENSOR = 0x4FD1C5,      /**< Sensors. */
    P2_COLOR_FIELD = 0x2F7FC1,       /**< Sensors that carry a field. */
    P2_COLOR_ONE_WAY = 0xC9A66B,     /**< One-way shapes. */
    P2_COLOR_JOINT = 0xF2E8CF,       /**< Joints. */
    P2_COLOR_CONTACT = 0xFF0000,     /**< Contact points. */
    P2_COLOR_NORMAL = 0x00FF00,      /**< Contact normals. */
    P2_COLOR_PENETRATION = 0xFFFF00, /**< Penetration. */
    P2_COLOR_IMPULSE = 0xFF9F1C,     /**< Contact impulses. */
    P2_COLOR_BOUNDS = 0xC850C8,      /**< Bounds. */
    P2_COLOR_CELL = 0x3D4A5C,        /**< Broad-phase cells. */
    P2_COLOR_CENTER = 0xFFFFFF,      /**< Centres of mass. */
    P2_COLOR_DIRECT = 0xF2668B       /**< What the direct solver has. */
};

/** Draws a convex piece of `shape`: anticlockwise `points` in the transform's frame, grown by `radius`. One point
 * is a circle, and two are a capsule or a segment. `points` lasts for the call. */
typedef void p2_draw_piece_fn(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points,
                              int32_t count, float radius, uint32_t color);
/** Draws a line. */
typedef void p2_draw_line_fn(void *context, p2_point_t from, p2_point_t to, uint32_t color);
/** Draws a dot. */
typedef void p2_draw_point_fn(void *context, p2_point_t point, uint32_t color);

/** What to draw, and how. Any callback may be null. They run on the thread that calls p2_world_draw(). */
typedef struct p2_draw_t {
    uint32_t struct_size;    /**< Set by p2_draw_init(). */
    uint32_t flags;          /**< `P2_DRAW_*`. Default shapes, joints and sleep. */
    p2_bounds_t view;        /**< What is outside may be skipped. Default everything. */
    float normal_length;     /**< In metres. Default 0.3. */
    float force_length;      /**< Metres of line for a newton of contact force. Default 0.01. */
    p2_draw_piece_fn *piece; /**< For shapes. */
    p2_draw_line_fn *line;   /**< For lines and boxes. */
    p2_draw_point_fn *point; /**< For dots. */
    void *context;           /**< Passed to each. */
} p2_draw_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_draw_init(p2_draw_t *draw, size_t size);

/** The default drawing settings. */
static inline p2_draw_t p2_draw(void) {
    p2_draw_t draw;
    p2_draw_init(&draw, sizeof draw);
    return draw;
}

/** Draws the world at its present poses: shapes first, then what lies over them. */
P2_API p2_status_t p2_world_draw(const p2_world_t *world, const p2_draw_t *draw);

#endif
