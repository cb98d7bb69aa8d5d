#include "api/call.h"
#include "narrowphase/manifold.h"
#include "shape/mass.h"

#include <stdio.h>

p2_status_t p2_geometry_init(p2_geometry_t *geometry, size_t size) {
    return p2_init_def(&p2_geometry_table, geometry, size);
}

/* With no world, the pieces of a chain or outline come from the C library's heap. */
typedef struct {
    p2_heap_t heap;
    p2_arena_t arena;
    p2_prepared_t prepared;
} workspace_t;

static bool prepare(p2_call_t *call, workspace_t *work, const p2_geometry_t *geometry) {
    work->heap = (p2_heap_t){0};
    work->arena = (p2_arena_t){.heap = &work->heap};
    return p2_import_geometry(call, "geometry", &work->prepared.source, geometry) &&
           p2_prepare_geometry(&work->prepared, 1, &work->arena, &call->error);
}

static p2_status_t finish(const p2_call_t *call, workspace_t *work) {
    p2_arena_free(&work->arena);
    return p2_end(call);
}

p2_status_t p2_geometry_check(const p2_geometry_t *geometry, char *message, size_t capacity) {
    P2_ALONE();
    workspace_t work;
    prepare(&call, &work, geometry);
    if (message && capacity) (void)snprintf(message, capacity, "%s", p2_ok(&call) ? "" : error->text);
    return finish(&call, &work);
}

p2_status_t p2_geometry_mass(const p2_geometry_t *geometry, float density, p2_mass_t *mass, size_t size) {
    P2_ALONE();
    workspace_t work;
    p2_check_float(error, "density", density, 0, P2_MAX_MASS);
    p2_check_out(&call, "mass", mass, size);
    if (prepare(&call, &work, geometry) && p2_geometry_kind(work.prepared.source.type)->is_static_only)
        p2_refuse(error, P2_ERROR_WRONG_TYPE, "a tile map has no mass");
    if (!p2_ok(&call)) return finish(&call, &work);
    p2_mass_sum_t sum = p2_prepared_mass(&work.prepared);
    p2_mass_t result = {(float)(sum.mass * (double)density), (float)(sum.inertia * (double)density),
                        p2_point_sub(sum.center, p2_point(0, 0))};
    p2_copy_out(mass, size, &result, sizeof result);
    return finish(&call, &work);
}

p2_status_t p2_geometry_bounds(const p2_geometry_t *geometry, p2_transform_t transform, p2_bounds_t *bounds) {
    P2_ALONE();
    workspace_t work;
    p2_check_transform(error, "transform", transform, 1);
    p2_check_pointer(error, "bounds", bounds);
    if (prepare(&call, &work, geometry)) *bounds = p2_prepared_bounds(&work.prepared, transform);
    return finish(&call, &work);
}

p2_status_t p2_collide(const p2_geometry_t *a, p2_transform_t transform_a, const p2_geometry_t *b,
                       p2_transform_t transform_b, p2_manifold_t *manifold, size_t size) {
    P2_ALONE();
    p2_hull_t hull_a, hull_b;
    p2_check_transform(error, "transform_a", transform_a, 1);
    p2_check_transform(error, "transform_b", transform_b, 1);
    if (!p2_check_out(&call, "manifold", manifold, size) || !p2_import_hull(&call, "a", &hull_a, a) ||
        !p2_import_hull(&call, "b", &hull_b, b))
        return p2_end(&call);
    p2_hull_place(&hull_a, &hull_a, p2_frame_from(transform_a.position, transform_a));
    p2_hull_place(&hull_b, &hull_b, p2_frame_from(transform_a.position, transform_b));
    p2_manifold_t result = p2_manifold(&hull_a, &hull_b, transform_a.position);
    p2_copy_out(manifold, size, &result, sizeof result);
    return p2_end(&call);
}

p2_status_t p2_convex_hull(const p2_vec2_t *points, int32_t point_count, p2_vec2_t *hull, int32_t capacity,
                           int32_t *count) {
    P2_ALONE();
    if (!p2_check_array(&call, "hull", hull, capacity, count) || !p2_check_points(points, point_count, 3, 1, error))
        return p2_end(&call);
    if (p2_quickhull(points, (uint32_t)point_count, NULL, 0, 2) < 3)
        p2_refuse(error, P2_ERROR_COLLINEAR, "points are collinear");
    else *count = (int32_t)p2_quickhull(points, (uint32_t)point_count, hull, (uint32_t)capacity, (uint32_t)point_count);
    return p2_end(&call);
}
