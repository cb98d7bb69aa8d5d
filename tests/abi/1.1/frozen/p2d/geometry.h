/** @file
 * Geometry, and what can be asked of it without a world. With no world there is no error callback:
 * these calls return a status, and p2_geometry_check() gives the sentence. */
#ifndef P2D_GEOMETRY_H
#define P2D_GEOMETRY_H

#include <p2d/math.h>

/** Which fields of a #p2_geometry_t count. The first five types are convex. */
typedef uint32_t p2_geometry_type_t;
/** Values of #p2_geometry_type_t. */
enum {
    P2_GEOMETRY_CIRCLE = 0,  /**< `radius` about `center`. */
    P2_GEOMETRY_BOX = 1,     /**< `size` about `center`, turned by `angle`, grown by `radius`. */
    P2_GEOMETRY_CAPSULE = 2, /**< `radius` about the line from `a` to `b`. */
    P2_GEOMETRY_SEGMENT = 3, /**< The line from `a` to `b`. It has two sides and no mass. */
    P2_GEOMETRY_POLYGON = 4, /**< Convex `points` in either winding, grown by `radius`. */
    P2_GEOMETRY_CHAIN = 5,   /**< Segments through `points`. It has no mass. */
    P2_GEOMETRY_OUTLINE = 6, /**< The area inside `points`: concave or not, with any holes. */
    P2_GEOMETRY_TILES = 7    /**< `columns` x `rows` cells of `size`, with the lower left corner at `a`. */
};

/** Flags of a #p2_geometry_t. */
enum {
    P2_CHAIN_LOOP = 1 << 0,     /**< The last point joins the first. */
    P2_CHAIN_ONE_SIDED = 1 << 1 /**< Only the left side is solid: ground is listed left to right. */
};

/** A region in a body's frame. Its arrays are read during a call, and never kept. */
typedef struct p2_geometry_t {
    uint32_t struct_size;       /**< Set by p2_geometry_init(). */
    p2_geometry_type_t type;    /**< Which of the fields below count. */
    uint32_t flags;             /**< `P2_CHAIN_*`. */
    float radius;               /**< Of a circle or capsule, or rounds a box or polygon outward. Else 0. */
    p2_vec2_t center;           /**< Of a circle or box. */
    p2_vec2_t size;             /**< Full width and height of a box, or of one cell. */
    p2_vec2_t a;                /**< One end, or a tile map's lower left corner. */
    p2_vec2_t b;                /**< The other end. */
    float angle;                /**< Of a box. */
    int32_t point_count;        /**< Length of `points`. Repeated and collinear points are fine. */
    int32_t hole_count;         /**< Length of `hole_starts`. */
    int32_t columns;            /**< Of a tile map. */
    int32_t rows;               /**< Of a tile map. */
    int32_t kind_count;         /**< Of a tile map: cells hold 0 (empty) to this number. */
    const p2_vec2_t *points;    /**< Of a polygon or chain; of an outline, the boundary and then each hole. */
    const int32_t *hole_starts; /**< Where in `points` each hole begins, in order. One with no area is ignored. */
    const uint16_t *cells;      /**< Kinds, row by row from the bottom. Null makes every cell empty. */
    const void *filler;         /**< Null. */
} p2_geometry_t;

/** Fills `size` bytes with an empty geometry. */
P2_API p2_status_t p2_geometry_init(p2_geometry_t *geometry, size_t size);

/** An empty geometry of the given type. */
static inline p2_geometry_t p2_geometry(p2_geometry_type_t type) {
    p2_geometry_t geometry;
    p2_geometry_init(&geometry, sizeof geometry);
    geometry.type = type;
    return geometry;
}

/** A circle. */
static inline p2_geometry_t p2_circle(p2_vec2_t center, float radius) {
    p2_geometry_t geometry = p2_geometry(P2_GEOMETRY_CIRCLE);
    geometry.center = center;
    geometry.radius = radius;
    return geometry;
}

/** A box of the full width and height about the origin. Set `center` and `angle` to move it. */
static inline p2_geometry_t p2_box(float width, float height) {
    p2_geometry_t geometry = p2_geometry(P2_GEOMETRY_BOX);
    geometry.size = p2_vec2(width, height);
    return geometry;
}

/** A capsule whose caps are centred on `a` and `b`. */
static inline p2_geometry_t p2_capsule(p2_vec2_t a, p2_vec2_t b, float radius) {
    p2_geometry_t geometry = p2_geometry(P2_GEOMETRY_CAPSULE);
    geometry.a = a;
    geometry.b = b;
    geometry.radius = radius;
    return geometry;
}

/** A line segment. */
static inline p2_geometry_t p2_segment(p2_vec2_t a, p2_vec2_t b) {
    p2_geometry_t geometry = p2_capsule(a, b, 0);
    geometry.type = P2_GEOMETRY_SEGMENT;
    return geometry;
}

/** A convex polygon. `points` must last until the geometry has been used. */
static inline p2_geometry_t p2_polygon(const p2_vec2_t *points, int32_t count) {
    p2_geometry_t geometry = p2_geometry(P2_GEOMETRY_POLYGON);
    geometry.points = points;
    geometry.point_count = count;
    return geometry;
}

/** A chain of segments, with `P2_CHAIN_*` flags. */
static inline p2_geometry_t p2_chain(const p2_vec2_t *points, int32_t count, uint32_t flags) {
    p2_geometry_t geometry = p2_polygon(points, count);
    geometry.type = P2_GEOMETRY_CHAIN;
    geometry.flags = flags;
    return geometry;
}

/** An outline, concave or not. Set `hole_starts` and `hole_count` for holes. */
static inline p2_geometry_t p2_outline(const p2_vec2_t *points, int32_t count) {
    p2_geometry_t geometry = p2_polygon(points, count);
    geometry.type = P2_GEOMETRY_OUTLINE;
    return geometry;
}

/** A tile map of square cells, for a static body. Each kind is solid until p2_tiles_set_kind(). */
static inline p2_geometry_t p2_tiles(int32_t columns, int32_t rows, float cell_size, int32_t kind_count,
                                     const uint16_t *cells) {
    p2_geometry_t geometry = p2_geometry(P2_GEOMETRY_TILES);
    geometry.columns = columns;
    geometry.rows = rows;
    geometry.size = p2_vec2(cell_size, cell_size);
    geometry.kind_count = kind_count;
    geometry.cells = cells;
    return geometry;
}

/** How much matter there is, and where. */
typedef struct p2_mass_t {
    float mass;       /**< Kilograms. */
    float inertia;    /**< About the centre of mass, in kg m^2. */
    p2_vec2_t center; /**< The centre of mass, in the body's frame. */
} p2_mass_t;

/** How two convex geometries meet. */
typedef struct p2_manifold_t {
    p2_point_t point;         /**< The deepest point, midway between the surfaces. */
    p2_point_t second_point;  /**< The other end, where two faces meet. */
    p2_vec2_t normal;         /**< Unit, from the first geometry to the second. */
    float penetration;        /**< At `point`. Negative when apart: then it is minus the distance. */
    float second_penetration; /**< At `second_point`. */
    int32_t point_count;      /**< 0 when apart, else 1 or 2. */
    uint32_t filler;          /**< Zero. */
} p2_manifold_t;

/** Says whether a world with the default `length_unit` would accept the geometry. If not, writes
 * the reason to `message`, which may be null, cut to `capacity` bytes. */
P2_API p2_status_t p2_geometry_check(const p2_geometry_t *geometry, char *message, size_t capacity);

/** The mass of any geometry but a tile map, at `density` kg/m^2. */
P2_API p2_status_t p2_geometry_mass(const p2_geometry_t *geometry, float density, p2_mass_t *mass, size_t size);

/** The tight bounds of a geometry placed by `transform`. */
P2_API p2_status_t p2_geometry_bounds(const p2_geometry_t *geometry, p2_transform_t transform, p2_bounds_t *bounds);

/** Collides two convex geometries. When they are apart, `normal`, `point` and `penetration` describe
 * the shortest gap. Other geometry gives #P2_ERROR_WRONG_TYPE. */
P2_API p2_status_t p2_collide(const p2_geometry_t *a, p2_transform_t transform_a, const p2_geometry_t *b,
                              p2_transform_t transform_b, p2_manifold_t *manifold, size_t size);

/** Lists the corners of the points' convex hull, anticlockwise. `hull` must not
 * overlap `points`. Points on one line give #P2_ERROR_COLLINEAR. The time goes as points times corners. */
P2_API p2_status_t p2_convex_hull(const p2_vec2_t *points, int32_t point_count, p2_vec2_t *hull, int32_t capacity,
                                  int32_t *count);

#endif
