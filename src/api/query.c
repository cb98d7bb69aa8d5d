#include "query/query.h"
#include "api/call.h"
#include "query/path_probe.h"

p2_status_t p2_query_filter_init(p2_query_filter_t *filter, size_t size) {
    return p2_init_def(&p2_query_filter_table, filter, size);
}

/* With a point for its probe. */
static bool begin_query(p2_call_t *call, p2_query_t *query, p2_query_kind_t kind, const p2_query_filter_t *filter) {
    query->world = call->world, query->kind = kind, query->filter = p2_query_filter_defaults, query->pierces = false;
    query->origin = p2_point(0, 0), query->translation = p2_vec2(0, 0), query->path = NULL;
    p2_hull_set_circle(&query->probe, p2_vec2(0, 0), 0);
    if (filter && p2_import(call, "filter", &p2_query_filter_table, &query->filter, filter))
        p2_def_check(&p2_query_filter_table, &query->filter, call->metre, &call->error);
    return p2_ok(call);
}

static bool set_origin(p2_call_t *call, p2_query_t *query, const char *field, p2_point_t origin) {
    query->origin = origin;
    return p2_check_position(&call->error, field, origin, call->metre);
}

static bool set_translation(p2_call_t *call, p2_query_t *query, p2_vec2_t translation) {
    query->translation = translation;
    return p2_check_vector(&call->error, "translation", translation, 2 * P2_MAX_COORDINATE * (double)call->metre);
}

/* `own` is room for the geometry, which must outlast the query. */
static void set_probe(p2_call_t *call, p2_query_t *query, p2_geometry_t *own, const p2_geometry_t *geometry,
                      p2_transform_t transform) {
    query->origin = transform.position;
    if (!p2_check_transform(&call->error, "transform", transform, call->metre) ||
        !p2_import_geometry(call, "geometry", own, geometry))
        return;
    if (own->type == P2_GEOMETRY_CHAIN || own->type == P2_GEOMETRY_OUTLINE)
        p2_set_path_probe(query, own, transform.rotation, &call->error);
    else if (p2_geometry_to_hull(own, call->metre, &query->probe, &call->error))
        p2_hull_place(&query->probe, &query->probe, (p2_frame_t){{0, 0}, transform.rotation});
}

static p2_status_t finish_list(p2_call_t *call, const p2_query_t *query, p2_hit_t *hits, size_t size, int32_t capacity,
                               int32_t *count) {
    if (p2_check_list(call, "hits", hits, size, capacity, count))
        *count = (int32_t)p2_query_all(query, hits, size, (uint32_t)capacity);
    return p2_end(call);
}

p2_status_t p2_world_cast_ray(const p2_world_t *world, p2_point_t origin, p2_vec2_t translation,
                              const p2_query_filter_t *filter, p2_hit_t *hit, size_t size) {
    P2_READING(world);
    p2_query_t query;
    if (begin_query(&call, &query, P2_QUERY_KIND_CAST, filter) && set_origin(&call, &query, "origin", origin) &&
        set_translation(&call, &query, translation) && p2_check_out(&call, "hit", hit, size))
        p2_cast_first(&query, hit, size);
    return p2_end(&call);
}

p2_status_t p2_world_cast_shape(const p2_world_t *world, const p2_geometry_t *geometry, p2_transform_t transform,
                                p2_vec2_t translation, const p2_query_filter_t *filter, p2_hit_t *hit, size_t size) {
    P2_READING(world);
    p2_query_t query;
    p2_geometry_t own;
    begin_query(&call, &query, P2_QUERY_KIND_CAST, filter);
    set_probe(&call, &query, &own, geometry, transform);
    if (set_translation(&call, &query, translation) && p2_check_out(&call, "hit", hit, size))
        p2_cast_first(&query, hit, size);
    return p2_end(&call);
}

p2_status_t p2_world_cast_all(const p2_world_t *world, const p2_geometry_t *geometry, p2_transform_t transform,
                              p2_vec2_t translation, const p2_query_filter_t *filter, p2_hit_t *hits, size_t size,
                              int32_t capacity, int32_t *count) {
    P2_READING(world);
    p2_query_t query;
    p2_geometry_t own;
    begin_query(&call, &query, P2_QUERY_KIND_CAST, filter);
    if (geometry) set_probe(&call, &query, &own, geometry, transform);
    else set_origin(&call, &query, "transform", transform.position);
    query.pierces = true;
    set_translation(&call, &query, translation);
    return finish_list(&call, &query, hits, size, capacity, count);
}

static bool check_rays(p2_call_t *call, p2_query_t *query, const p2_ray_t *rays, int32_t count) {
    double farthest = P2_MAX_COORDINATE * (double)call->metre;
    float largest = (float)P2_MAX_EXTENT * call->metre;
    for (int32_t i = 0; i < count; i++) {
        /* Sums that are in range need no closer look. */
        float size = fabsf(rays[i].translation.x) + fabsf(rays[i].translation.y) + rays[i].radius;
        if (fabs(rays[i].origin.x) + fabs(rays[i].origin.y) < farthest && size < largest && rays[i].radius >= 0 &&
            !rays[i].filler)
            continue;
        if (set_origin(call, query, "origin", rays[i].origin) && set_translation(call, query, rays[i].translation) &&
            p2_check_float(&call->error, "radius", rays[i].radius, 0, P2_MAX_EXTENT * (double)call->metre) &&
            p2_check_range(&call->error, "filler", rays[i].filler, 0, 0))
            continue;
        p2_name_element(&call->error, "rays", i);
        return false;
    }
    return true;
}

p2_status_t p2_world_cast_batch(const p2_world_t *world, const p2_ray_t *rays, int32_t count,
                                const p2_query_filter_t *filter, p2_hit_t *hits, size_t size) {
    P2_READING(world);
    p2_query_t query;
    begin_query(&call, &query, P2_QUERY_KIND_CAST, filter);
    if (p2_check_range(error, "count", count, 0, INT32_MAX) && count && p2_check_pointer(error, "rays", rays) &&
        p2_check_out(&call, "hits", hits, size) && check_rays(&call, &query, rays, count))
        p2_cast_batch(&query, rays, (uint32_t)count, hits, size);
    return p2_end(&call);
}

p2_status_t p2_world_overlap_point(const p2_world_t *world, p2_point_t point, const p2_query_filter_t *filter,
                                   p2_hit_t *hits, size_t size, int32_t capacity, int32_t *count) {
    P2_READING(world);
    p2_query_t query;
    begin_query(&call, &query, P2_QUERY_KIND_OVERLAP, filter);
    set_origin(&call, &query, "point", point);
    return finish_list(&call, &query, hits, size, capacity, count);
}

p2_status_t p2_world_overlap_bounds(const p2_world_t *world, p2_bounds_t bounds, const p2_query_filter_t *filter,
                                    p2_hit_t *hits, size_t size, int32_t capacity, int32_t *count) {
    P2_READING(world);
    p2_query_t query;
    begin_query(&call, &query, P2_QUERY_KIND_BOUNDS, filter);
    p2_check_bounds(error, "bounds", bounds);
    query.bounds = p2_bounds_in_range(bounds, call.metre);
    return finish_list(&call, &query, hits, size, capacity, count);
}

p2_status_t p2_world_overlap_shape(const p2_world_t *world, const p2_geometry_t *geometry, p2_transform_t transform,
                                   const p2_query_filter_t *filter, p2_hit_t *hits, size_t size, int32_t capacity,
                                   int32_t *count) {
    P2_READING(world);
    p2_query_t query;
    p2_geometry_t own;
    begin_query(&call, &query, P2_QUERY_KIND_OVERLAP, filter);
    set_probe(&call, &query, &own, geometry, transform);
    return finish_list(&call, &query, hits, size, capacity, count);
}

p2_status_t p2_world_nearest(const p2_world_t *world, p2_point_t point, float max_distance,
                             const p2_query_filter_t *filter, p2_hit_t *hit, size_t size) {
    P2_READING(world);
    p2_query_t query;
    if (begin_query(&call, &query, P2_QUERY_KIND_OVERLAP, filter) && set_origin(&call, &query, "point", point) &&
        p2_check_float(error, "max_distance", max_distance, 0, (double)FLT_MAX) &&
        p2_check_out(&call, "hit", hit, size))
        p2_find_nearest(&query, max_distance, hit, size);
    return p2_end(&call);
}

p2_status_t p2_world_explode(p2_world_t *world, p2_point_t center, float radius, float impulse,
                             const p2_query_filter_t *filter) {
    P2_CHANGING(world);
    p2_query_t query;
    begin_query(&call, &query, P2_QUERY_KIND_OVERLAP, filter);
    set_origin(&call, &query, "center", center);
    p2_check_float(error, "radius", radius, 0, P2_MAX_COORDINATE * (double)call.metre);
    if (!p2_check_finite(error, "impulse", impulse)) return p2_end(&call);
    p2_explode(world, &query, radius, impulse, error);
    p2_arena_reset(&world->arena);
    return p2_end(&call);
}
