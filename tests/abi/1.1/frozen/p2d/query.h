/** @file
 * Asking what is where. Queries see every change so far, allocate nothing, and may run together.
 * A null filter finds every shape but sensors. Lists hold each shape once, and each cell of a tile
 * map once; when they do not all fit, the first in the stated order are kept.
 * From inside, depth, normal and point are those of the whole shape, whatever pieces it is cut into; but in a list
 * each cell answers for itself. The way out is the shortest for a point or a convex shape. For a larger probe among
 * hollows it is clear of the shape, and the shortest that a search finds.
 * A probe may be any geometry but a tile map. An outline or chain is tried edge by edge, so the time goes as its
 * points, and where it overlaps a shape, depth, normal and point are only those of its deepest edge. */
#ifndef P2D_QUERY_H
#define P2D_QUERY_H

#include <p2d/geometry.h>

/** Flags of a #p2_query_filter_t. */
enum {
    P2_QUERY_SENSORS = 1 << 0,        /**< Find sensors too. */
    P2_QUERY_SKIP_STATIC = 1 << 1,    /**< Leave out static bodies. */
    P2_QUERY_SKIP_KINEMATIC = 1 << 2, /**< Leave out kinematic bodies. */
    P2_QUERY_SKIP_DYNAMIC = 1 << 3,   /**< Leave out dynamic bodies. */
    P2_QUERY_SKIP_INSIDE = 1 << 4,    /**< A cast leaves out what it starts in, until it has come out. */
    P2_QUERY_ANY_HIT = 1 << 5,        /**< A cast for one hit stops at any; which one may vary by set-up. */
    P2_QUERY_ONE_WAY = 1 << 6         /**< A cast passes through one-way shapes as a body would. */
};

/** Whether a query may find the shape. It runs on the query's thread, in no set order, and maybe several times for
 * one shape, so it should give the same answer each time. It may read the world, but changes are refused. */
typedef bool p2_accept_fn(void *context, p2_shape_id shape);

/** Which shapes a query may find. */
typedef struct p2_query_filter_t {
    uint32_t struct_size; /**< Set by p2_query_filter_init(). */
    uint32_t flags;       /**< `P2_QUERY_*`. */
    uint64_t category;    /**< If not zero, a shape's mask must meet this. */
    uint64_t mask;        /**< A shape's category must meet this. Default all, which also finds category 0. */
    p2_body_id exclude;   /**< A body to leave out. It may be null or stale. */
    p2_shape_id only;     /**< If not null, the one shape that it may find, even a sensor. A stale id finds none. */
    p2_accept_fn *accept; /**< If not null, it is asked about each shape that passes all the rest. */
    void *accept_context; /**< Passed to `accept`. */
} p2_query_filter_t;

/** Fills `size` bytes with the defaults. */
P2_API p2_status_t p2_query_filter_init(p2_query_filter_t *filter, size_t size);

/** The default filter. */
static inline p2_query_filter_t p2_query_filter(void) {
    p2_query_filter_t filter;
    p2_query_filter_init(&filter, sizeof filter);
    return filter;
}

/** Flags of a #p2_hit_t. */
enum {
    P2_HIT_STARTS_INSIDE = 1 << 0 /**< The query began inside the shape. The normal is the shortest way out. */
};

/** What a query found. */
typedef struct p2_hit_t {
    p2_shape_id shape;   /**< Null when nothing was found. */
    p2_body_id body;     /**< Owns `shape`. */
    uint64_t shape_data; /**< User data of `shape`. */
    uint64_t body_data;  /**< User data of `body`. */
    p2_point_t point;    /**< On the shape's surface. */
    p2_vec2_t normal;    /**< Unit, out of the shape. */
    float fraction;      /**< Of a cast's translation. 1 when nothing was found. */
    float distance;      /**< That a cast went, or to the shape: negative by the depth when inside. 0 for none. */
    int32_t column;      /**< The cell, where the shape is a tile map; else -1. */
    int32_t row;         /**< See `column`. */
    uint32_t flags;      /**< `P2_HIT_*`. */
    uint32_t filler;     /**< Zero. */
    /** Where the shape is a chain or outline, the point at which the edge that is met begins; else -1. */
    int32_t edge;
    uint32_t more_filler; /**< Zero. */
} p2_hit_t;

/** A ray, or a swept circle. Like the maths types, it never grows. */
typedef struct p2_ray_t {
    p2_point_t origin;     /**< Where it starts. */
    p2_vec2_t translation; /**< From there to its end. */
    float radius;          /**< 0 for a ray. */
    uint32_t filler;       /**< Zero. */
} p2_ray_t;

/** Finds the first shape along a ray. Each axis of `translation` is at most twice #P2_MAX_COORDINATE. */
P2_API p2_status_t p2_world_cast_ray(const p2_world_t *world, p2_point_t origin, p2_vec2_t translation,
                                     const p2_query_filter_t *filter, p2_hit_t *hit, size_t size);

/** Finds the first shape that the geometry meets as it moves without turning. */
P2_API p2_status_t p2_world_cast_shape(const p2_world_t *world, const p2_geometry_t *geometry, p2_transform_t transform,
                                       p2_vec2_t translation, const p2_query_filter_t *filter, p2_hit_t *hit,
                                       size_t size);

/** Lists every shape along a cast, nearest first. A null `geometry` casts a ray from the transform's position. */
P2_API p2_status_t p2_world_cast_all(const p2_world_t *world, const p2_geometry_t *geometry, p2_transform_t transform,
                                     p2_vec2_t translation, const p2_query_filter_t *filter, p2_hit_t *hits,
                                     size_t size, int32_t capacity, int32_t *count);

/** Finds the first shape along each of `count` rays or swept circles, and writes as many hits. The world's
 * built-in threads help, if they are free and the filter has no `accept`. */
P2_API p2_status_t p2_world_cast_batch(const p2_world_t *world, const p2_ray_t *rays, int32_t count,
                                       const p2_query_filter_t *filter, p2_hit_t *hits, size_t size);

/** Lists the shapes that hold the point, in an order that depends only on their ids. */
P2_API p2_status_t p2_world_overlap_point(const p2_world_t *world, p2_point_t point, const p2_query_filter_t *filter,
                                          p2_hit_t *hits, size_t size, int32_t capacity, int32_t *count);

/** Lists the shapes that really overlap the box, in the same order. The box may be of any finite size. */
P2_API p2_status_t p2_world_overlap_bounds(const p2_world_t *world, p2_bounds_t bounds, const p2_query_filter_t *filter,
                                           p2_hit_t *hits, size_t size, int32_t capacity, int32_t *count);

/** Lists the shapes that overlap the geometry, in the same order. */
P2_API p2_status_t p2_world_overlap_shape(const p2_world_t *world, const p2_geometry_t *geometry,
                                          p2_transform_t transform, const p2_query_filter_t *filter, p2_hit_t *hits,
                                          size_t size, int32_t capacity, int32_t *count);

/** Finds the shape nearest to the point, within `max_distance`: FLT_MAX for any. A smaller one is faster. */
P2_API p2_status_t p2_world_nearest(const p2_world_t *world, p2_point_t point, float max_distance,
                                    const p2_query_filter_t *filter, p2_hit_t *hit, size_t size);

/** Pushes dynamic bodies away from `center`. A body gets `impulse` N s for each metre of width that the shapes which
 * the filter finds show to the centre together, at their nearest point, fading to nothing at `radius`. That is 0 to
 * #P2_MAX_COORDINATE. A blast on or just under a surface pushes into it. A negative impulse pulls. Unlike the calls
 * above, this changes the world. */
P2_API p2_status_t p2_world_explode(p2_world_t *world, p2_point_t center, float radius, float impulse,
                                    const p2_query_filter_t *filter);

#endif
