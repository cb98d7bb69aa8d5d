/* From a caller's geometry to colliders. Each public geometry type has a kind: a row of all that differs by type. */
#ifndef P2_SHAPE_GEOMETRY_H
#define P2_SHAPE_GEOMETRY_H

#include "core/def_table.h"
#include "shape/collider.h"
#include "shape/hull.h"
#include "shape/mass.h"
#include "shape/outline.h"

P2_DECLARE_DEF(p2_geometry);

/* Checked geometry, cut into what will be its colliders. */
typedef struct {
    p2_geometry_t source;
    p2_hull_t hull;     /* of a convex kind */
    p2_piece_t *pieces; /* of a chain or outline */
    uint32_t collider_count;
    bool has_own_pieces; /* an outline's are not those that splitting it would give */
} p2_prepared_t;

typedef enum { P2_NO_RADIUS, P2_OPTIONAL_RADIUS, P2_NEEDS_RADIUS } p2_radius_rule_t;

typedef struct {
    uint32_t flags; /* the public ones that it takes */
    p2_radius_rule_t radius;
    bool is_static_only;

    /* Each checks the fields that the kind uses. A convex kind has the first, and any other the second. */
    bool (*make_hull)(const p2_geometry_t *geometry, float metre, p2_hull_t *hull, p2_error_t *error);
    bool (*split)(p2_prepared_t *prepared, float metre, p2_arena_t *arena, p2_error_t *error);
    /* Gives one collider's hull, and returns its traits. */
    uint32_t (*describe)(const p2_prepared_t *prepared, uint32_t number, p2_hull_t *hull);

    /* A shape keeps what its colliders do not say in a zeroed block of the pool. Null if there is nothing. */
    uint32_t (*stored_size)(const p2_geometry_t *geometry);
    void (*store)(const p2_geometry_t *geometry, void *block);
    /* Reads the kind's fields back from that block, or from the first collider's points. */
    void (*fetch)(const void *block, const p2_vec2_t *points, uint32_t count, p2_geometry_t *geometry);
} p2_geometry_kind_t;

extern const p2_geometry_kind_t p2_circle_kind, p2_box_kind, p2_capsule_kind, p2_segment_kind, p2_polygon_kind,
    p2_chain_kind, p2_outline_kind, p2_tiles_kind;

/* Of a type that has been checked. */
const p2_geometry_kind_t *p2_geometry_kind(p2_geometry_type_t type);
P2_INLINE bool p2_is_convex(p2_geometry_type_t type) { return p2_geometry_kind(type)->make_hull != NULL; }

/* Checks what all kinds have. Returns the kind, or null. */
const p2_geometry_kind_t *p2_checked_kind(const p2_geometry_t *geometry, float metre, p2_error_t *error);
/* `metre` scales the limits on size. This one refuses geometry that is not convex. */
bool p2_geometry_to_hull(const p2_geometry_t *geometry, float metre, p2_hull_t *hull, p2_error_t *error);
/* Checks `prepared->source`, and fills the rest. Any pieces are in the arena. */
bool p2_prepare_geometry(p2_prepared_t *prepared, float metre, p2_arena_t *arena, p2_error_t *error);
/* At a density of 1. */
p2_mass_sum_t p2_prepared_mass(const p2_prepared_t *prepared);
p2_bounds_t p2_prepared_bounds(const p2_prepared_t *prepared, p2_transform_t transform);

/* For the kinds' checks. A size that is at its limit before rounding to float is still within it. */
P2_INLINE double p2_min_extent(float metre) { return P2_MIN_EXTENT * (double)metre * (1 - 1e-6); }
P2_INLINE double p2_max_extent(float metre) { return P2_MAX_EXTENT * (double)metre; }
bool p2_check_local_point(p2_error_t *error, const char *field, p2_vec2_t point, float metre);
bool p2_check_box_size(p2_error_t *error, p2_vec2_t size, float metre);
bool p2_check_count(p2_error_t *error, const char *field, int64_t count, int32_t min_count, int32_t max_count);
bool p2_check_points(const p2_vec2_t *points, int32_t count, int32_t min_count, float metre, p2_error_t *error);
/* Of a chain or outline: all that takes no memory to check, so not that it has an area, or crosses itself. */
bool p2_check_path(const p2_geometry_t *source, float metre, p2_error_t *error);

#endif
