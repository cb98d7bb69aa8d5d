#include "shape/geometry.h"

/* Which fields count, and so what each may hold, depends on the kind. The arrays are saved after the rows. */
#define ROWS(X)                                                                                                        \
    X(type, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                           \
    X(flags, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                          \
    X(radius, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                         \
    X(center, ({0, 0}), P2_IN_DEF(1), P2_ANY_VALUE)                                                                    \
    X(size, ({0, 0}), P2_IN_DEF(1), P2_ANY_VALUE)                                                                      \
    X(a, ({0, 0}), P2_IN_DEF(1), P2_ANY_VALUE)                                                                         \
    X(b, ({0, 0}), P2_IN_DEF(1), P2_ANY_VALUE)                                                                         \
    X(angle, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                          \
    X(point_count, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                    \
    X(hole_count, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                     \
    X(columns, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                        \
    X(rows, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                           \
    X(kind_count, (0), P2_IN_DEF(1), P2_ANY_VALUE)                                                                     \
    X(points, (NULL), P2_BY_HAND, P2_ANY_VALUE)                                                                        \
    X(hole_starts, (NULL), P2_BY_HAND, P2_ANY_VALUE)                                                                   \
    X(cells, (NULL), P2_BY_HAND, P2_ANY_VALUE)                                                                         \
    X(filler, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)

P2_DEFINE_DEF(p2_geometry, ROWS);

static const p2_geometry_kind_t *const KINDS[] = {
    [P2_GEOMETRY_CIRCLE] = &p2_circle_kind,   [P2_GEOMETRY_BOX] = &p2_box_kind,
    [P2_GEOMETRY_CAPSULE] = &p2_capsule_kind, [P2_GEOMETRY_SEGMENT] = &p2_segment_kind,
    [P2_GEOMETRY_POLYGON] = &p2_polygon_kind, [P2_GEOMETRY_CHAIN] = &p2_chain_kind,
    [P2_GEOMETRY_OUTLINE] = &p2_outline_kind, [P2_GEOMETRY_TILES] = &p2_tiles_kind};

const p2_geometry_kind_t *p2_geometry_kind(p2_geometry_type_t type) {
    P2_ASSERT(type < P2_LENGTH(KINDS) && KINDS[type]);
    return KINDS[type];
}

bool p2_check_local_point(p2_error_t *error, const char *field, p2_vec2_t point, float metre) {
    return p2_check_pair(error, field, (double)point.x, (double)point.y, p2_max_extent(metre));
}

bool p2_check_box_size(p2_error_t *error, p2_vec2_t size, float metre) {
    p2_check_range(error, "size.x (the width)", (double)size.x, p2_min_extent(metre), 2 * p2_max_extent(metre));
    return p2_check_range(error, "size.y (the height)", (double)size.y, p2_min_extent(metre), 2 * p2_max_extent(metre));
}

bool p2_check_count(p2_error_t *error, const char *field, int64_t count, int32_t min_count, int32_t max_count) {
    if (count <= max_count) return p2_check_range(error, field, (double)count, min_count, max_count);
    return p2_refuse(error, P2_ERROR_LIMIT, "%s is %.0f, but the limit is %d", field, (double)count, (int)max_count);
}

bool p2_check_points(const p2_vec2_t *points, int32_t count, int32_t min_count, float metre, p2_error_t *error) {
    if (!p2_check_count(error, "point_count", count, min_count, P2_MAX_PATH_POINTS)) return false;
    if (!p2_check_pointer(error, "points", points)) return false;
    for (int32_t i = 0; i < count; i++) {
        double x = (double)points[i].x, y = (double)points[i].y;
        if (fabs(x) <= p2_max_extent(metre) && fabs(y) <= p2_max_extent(metre)) continue;
        bool finite = isfinite(x) && isfinite(y);
        return p2_refuse(error, finite ? P2_ERROR_OUT_OF_RANGE : P2_ERROR_NOT_FINITE,
                         "points[%d] is (%g, %g), but each axis must be finite and within %g of zero", (int)i, x, y,
                         p2_max_extent(metre));
    }
    return true;
}

const p2_geometry_kind_t *p2_checked_kind(const p2_geometry_t *geometry, float metre, p2_error_t *error) {
    const size_t last_type = P2_LENGTH(KINDS) - 1;
    if (!p2_check_range(error, "geometry type", geometry->type, 0, (double)last_type)) return NULL;
    const p2_geometry_kind_t *kind = p2_geometry_kind(geometry->type);
    p2_check_flags(error, "geometry flags", geometry->flags, kind->flags);
    if (geometry->filler) p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "geometry filler is not null");
    p2_check_range(error, "radius", (double)geometry->radius,
                   kind->radius == P2_NEEDS_RADIUS ? p2_min_extent(metre) : 0,
                   kind->radius == P2_NO_RADIUS ? 0 : p2_max_extent(metre));
    return p2_def_check(&p2_geometry_table, geometry, metre, error) ? kind : NULL;
}

static bool make_hull(const p2_geometry_kind_t *kind, const p2_geometry_t *geometry, float metre, p2_hull_t *hull,
                      p2_error_t *error) {
    if (!kind->make_hull(geometry, metre, hull, error)) return false;
    hull->radius = geometry->radius;
    return true;
}

bool p2_geometry_to_hull(const p2_geometry_t *geometry, float metre, p2_hull_t *hull, p2_error_t *error) {
    p2_hull_set_circle(hull, p2_vec2(0, 0), 0);
    const p2_geometry_kind_t *kind = p2_checked_kind(geometry, metre, error);
    if (!kind) return false;
    if (kind->make_hull) return make_hull(kind, geometry, metre, hull, error);
    return p2_refuse(error, P2_ERROR_WRONG_TYPE, "geometry type is %u, which is not convex", (unsigned)geometry->type);
}

bool p2_prepare_geometry(p2_prepared_t *prepared, float metre, p2_arena_t *arena, p2_error_t *error) {
    const p2_geometry_kind_t *kind = p2_checked_kind(&prepared->source, metre, error);
    if (!kind) return false;
    prepared->pieces = NULL, prepared->has_own_pieces = false;
    prepared->collider_count = kind->make_hull ? 1 : 0;
    return kind->make_hull ? make_hull(kind, &prepared->source, metre, &prepared->hull, error)
                           : kind->split(prepared, metre, arena, error);
}

p2_mass_sum_t p2_prepared_mass(const p2_prepared_t *prepared) {
    p2_mass_sum_t sum = {0};
    for (uint32_t i = 0; i < prepared->collider_count; i++) {
        p2_hull_t hull;
        p2_geometry_kind(prepared->source.type)->describe(prepared, i, &hull);
        p2_mass_add_hull(&sum, &hull, 1);
    }
    return sum;
}

p2_bounds_t p2_prepared_bounds(const p2_prepared_t *prepared, p2_transform_t transform) {
    p2_bounds_t bounds = {{0, 0}, {0, 0}};
    for (uint32_t i = 0; i < prepared->collider_count; i++) {
        p2_hull_t hull;
        if (p2_geometry_kind(prepared->source.type)->describe(prepared, i, &hull) & P2_COLLIDER_KIND) continue;
        p2_hull_place(&hull, &hull, (p2_frame_t){{0, 0}, transform.rotation});
        p2_bounds_t own = p2_hull_bounds(&hull, transform.position);
        bounds = i ? p2_bounds_enclosing(bounds, own) : own;
    }
    return bounds;
}
