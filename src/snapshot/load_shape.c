#include "shape/outline_parts.h"
#include "shape/paths.h"
#include "snapshot/loading.h"
#include "world/edit.h"

/* Every corner is left of each edge that it is not on. */
static bool is_convex(const p2_piece_t *piece) {
    for (uint32_t i = 0; i < piece->count; i++) {
        uint32_t end = p2_after(i, piece->count);
        for (uint32_t k = p2_after(end, piece->count); k != i; k = p2_after(k, piece->count))
            if (p2_outline_turn(piece->points[i], piece->points[end], piece->points[k]) <= 0) return false;
    }
    return true;
}

/* An outline that was carved in place is not split again, so nothing that rounding has done to it can stop a load. */
static bool get_own_pieces(p2_loader_t *loader, p2_prepared_t *prepared, uint32_t count) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    float metre = loader->world->units.metre;
    prepared->pieces = P2_TAKE(&loader->world->arena, p2_piece_t, count);
    prepared->collider_count = count, prepared->has_own_pieces = true;
    if (!prepared->pieces) return p2_refuse_memory(loader->error);
    for (p2_piece_t *piece = prepared->pieces; piece < prepared->pieces + count; piece++) {
        piece->internal_edges = p2_get_count(stream, 0, (1 << P2_PIECE_POINTS) - 1);
        piece->count = p2_get_count(stream, 2, P2_PIECE_POINTS);
        p2_stream_words(stream, piece->points, 2 * (size_t)piece->count);
        if (!p2_check_points(piece->points, (int32_t)piece->count, 3, metre, loader->error) ||
            !p2_require(loader, is_convex(piece), "a piece is not convex"))
            return false;
    }
    return p2_check_path(&prepared->source, metre, loader->error);
}

static bool get_geometry(p2_loader_t *loader, p2_prepared_t *prepared) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_geometry_t *source = &prepared->source;
    *source = p2_geometry_defaults;
    p2_stream_record(stream, P2_RECORD_GEOMETRY, source);
    source->points = p2_get_array(loader, stream, 2 * (int64_t)source->point_count);
    source->hole_starts = p2_get_array(loader, stream, source->hole_count);
    int64_t words = ((int64_t)source->columns * source->rows + 1) / 2;
    char *cells = p2_get_array(loader, stream, words);
    for (int64_t i = 0; cells && i < words; i++) {
        uint32_t word;
        memcpy(&word, cells + 4 * i, sizeof word);
        const uint16_t two[] = {(uint16_t)word, (uint16_t)(word >> 16)};
        memcpy(cells + 4 * i, two, sizeof two);
    }
    source->cells = (const uint16_t *)(void *)cells;
    bool may_have_pieces = stream->format > 1 && source->type == P2_GEOMETRY_OUTLINE;
    /* The shortest is a triangle: two counts and three points. */
    uint32_t own_pieces = may_have_pieces ? p2_get_count(stream, 8, P2_MAX_OBJECTS) : 0;
    if (own_pieces) return get_own_pieces(loader, prepared, own_pieces);
    return !loader->error->status &&
           p2_prepare_geometry(prepared, loader->world->units.metre, &loader->world->arena, loader->error);
}

static bool get_shape_def(p2_loader_t *loader, p2_shape_def_t *def) {
    *def = p2_shape_def_defaults;
    p2_stream_record(loader->sections[P2_SECTION_BODIES], P2_RECORD_SHAPE, def);
    return p2_def_check(&p2_shape_def_table, def, loader->world->units.metre, loader->error);
}

static bool load_tile_kind(p2_loader_t *loader, uint32_t map, uint32_t kind) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_world_t *world = loader->world;
    bool own_material = p2_get(stream);
    p2_shape_def_t material;
    p2_hull_t hull, cleaned;
    get_shape_def(loader, &material);
    p2_stream_words(stream, &hull.radius, 1);
    hull.count = p2_get_count(stream, 2, P2_MAX_POLYGON_POINTS);
    p2_stream_words(stream, hull.points, 2 * (size_t)hull.count);
    if (!p2_check_points(hull.points, (int32_t)hull.count, 1, world->units.metre, loader->error) ||
        !p2_check_float(loader->error, "radius", hull.radius, 0, (double)FLT_MAX) ||
        !p2_check_tile_piece(p2_tile_map(&world->shapes, map), &hull, loader->error))
        return false;
    if (hull.count > 2 && !p2_hull_from_polygon(&cleaned, hull.points, hull.count, loader->error)) return false;
    if (!p2_pool_reserve(&world->heap, &world->shapes.pool, P2_MAX_POLYGON_POINTS / 2))
        return p2_refuse_memory(loader->error);
    p2_tiles_define(&world->shapes, map, kind, own_material ? &material : NULL, &hull);
    return true;
}

static bool load_segment(p2_loader_t *loader, uint32_t collider) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_shape_def_t material;
    if (stream->format > 1 && p2_get_count(stream, 0, 1) && get_shape_def(loader, &material))
        p2_set_segment_material(&loader->world->shapes, collider, &material);
    return !loader->error->status;
}

static bool load_field(p2_loader_t *loader, uint32_t shape) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_world_t *world = loader->world;
    if (stream->format < 2 || !p2_get_count(stream, 0, 1)) return !loader->error->status;
    p2_field_def_t def = p2_field_def_defaults;
    p2_stream_record(stream, P2_RECORD_FIELD, &def);
    if (!p2_check_field(&def, world->units.metre, loader->error)) return false;
    if (!p2_reserve_field(&world->heap, &world->shapes)) return p2_refuse_memory(loader->error);
    p2_shapes_set_field(&world->shapes, shape, &def);
    return true;
}

bool p2_load_shape(p2_loader_t *loader, uint32_t body) {
    p2_world_t *world = loader->world;
    p2_shapes_t *shapes = &world->shapes;
    uint32_t shape = p2_get(loader->sections[P2_SECTION_BODIES]), kind = 0;
    p2_shape_def_t def;
    p2_prepared_t geometry;
    p2_saved_pieces_t pieces;
    p2_arena_reset(&world->arena);
    if (!p2_require(loader, shape < shapes->slots.end && !p2_slots_has(&shapes->slots, shape),
                    "a shape's index is wrong") ||
        !get_shape_def(loader, &def) || !get_geometry(loader, &geometry) ||
        !p2_reserve_geometry(world, body, &geometry, 0, loader->error) ||
        !p2_get_pieces(loader, body, &geometry, &pieces))
        return false;
    p2_slots_claim(&shapes->slots, shape);
    p2_bodies_attach(&world->bodies, shapes, body, shape);
    p2_shapes_add_colliders(shapes, shape, &geometry, pieces.indices);
    p2_shapes_set_def(shapes, shape, &def);
    p2_copy_body_traits(world, shape);
    p2_copy_body_traits(world, world->shapes.all.at[shape].next); /* the first, which may have been alone */
    if (!(world->bodies.all.at[body].state & P2_IS_DISABLED)) p2_restore_proxies(world, shape, pieces.proxies);
    P2_EACH_COLLIDER(collider, shapes, shape) {
        if ((shapes->colliders.at[collider].traits & P2_COLLIDER_KIND) && !load_tile_kind(loader, shape, ++kind))
            return false;
        if (geometry.source.type == P2_GEOMETRY_CHAIN && !load_segment(loader, collider)) return false;
    }
    return load_field(loader, shape);
}
