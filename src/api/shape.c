#include "api/export.h"
#include "shape/paths.h"
#include "world/edit.h"

p2_status_t p2_shape_def_init(p2_shape_def_t *def, size_t size) { return p2_init_def(&p2_shape_def_table, def, size); }

static bool import_def(p2_call_t *call, p2_shape_def_t *to, const p2_shape_def_t *given) {
    return p2_import(call, "def", &p2_shape_def_table, to, given) &&
           p2_def_check(&p2_shape_def_table, to, call->metre, &call->error);
}

static bool prepare(p2_call_t *call, p2_arena_t *arena, p2_prepared_t *prepared, const p2_geometry_t *geometry) {
    return p2_import_geometry(call, "geometry", &prepared->source, geometry) &&
           p2_prepare_geometry(prepared, call->metre, arena, &call->error);
}

p2_status_t p2_shape_create(p2_world_t *world, p2_body_id body, const p2_shape_def_t *def,
                            const p2_geometry_t *geometry, p2_shape_id *shape) {
    P2_CHANGING(world);
    uint32_t owner = p2_find_body(&call, "body", body), index = P2_NONE;
    p2_shape_def_t own = p2_shape_def_defaults;
    if (def) import_def(&call, &own, def);
    p2_prepared_t prepared;
    p2_arena_t arena = {.heap = world ? &world->heap : NULL};
    if (world && prepare(&call, &arena, &prepared, geometry))
        index = p2_add_shape(world, owner, &own, &prepared, error);
    p2_arena_free(&arena);
    if (shape) *shape = index != P2_NONE ? p2_shape_id_of(&world->shapes, index) : (p2_shape_id){0};
    return p2_end(&call);
}

p2_status_t p2_shape_destroy(p2_world_t *world, p2_shape_id shape) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    if (p2_ok(&call)) p2_remove_shape(world, index);
    return p2_end(&call);
}

bool p2_shape_is_valid(const p2_world_t *world, p2_shape_id shape) {
    return world && p2_shape_index(&world->shapes, shape) != P2_NONE;
}

p2_body_id p2_shape_body(const p2_world_t *world, p2_shape_id shape) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    return p2_end(&call) ? (p2_body_id){0} : p2_body_id_of(&world->bodies, world->shapes.all.at[index].body);
}

p2_status_t p2_shape_set_body(p2_world_t *world, p2_shape_id shape, p2_body_id body) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape), owner = p2_find_body(&call, "body", body);
    if (!p2_ok(&call)) return p2_end(&call);
    p2_arena_t arena = {.heap = &world->heap};
    p2_move_shape(world, index, owner, &arena, error);
    p2_arena_free(&arena);
    return p2_end(&call);
}

uint64_t p2_shape_user_data(const p2_world_t *world, p2_shape_id shape) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    return p2_end(&call) ? 0 : world->shapes.all.at[index].user_data;
}

p2_bounds_t p2_shape_bounds(const p2_world_t *world, p2_shape_id shape) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    p2_bounds_t bounds = p2_ok(&call) ? p2_bounds_of_shape(&world->scene, index) : (p2_bounds_t){{0, 0}, {0, 0}};
    p2_end(&call);
    return bounds;
}

p2_status_t p2_shape_get_def(const p2_world_t *world, p2_shape_id shape, p2_shape_def_t *def, size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    if (!p2_check_out(&call, "def", def, size)) return p2_end(&call);
    p2_shape_def_t own = p2_shapes_get_def(&world->shapes, index);
    p2_export_def(def, size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_shape_set_def(p2_world_t *world, p2_shape_id shape, const p2_shape_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    p2_shape_def_t own = p2_ok(&call) ? p2_shapes_get_def(&world->shapes, index) : p2_shape_def_defaults;
    if (import_def(&call, &own, def)) p2_change_shape(world, index, &own);
    return p2_end(&call);
}

p2_status_t p2_shape_get_geometry(const p2_world_t *world, p2_shape_id shape, p2_geometry_t *geometry, size_t size,
                                  void *buffer, size_t capacity, size_t *needed) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    if (!p2_check_out(&call, "geometry", geometry, size)) return p2_end(&call);
    p2_geometry_t own = p2_shapes_get_geometry(&world->shapes, index);
    char *arrays = buffer;
    if (p2_check_buffer(&call, buffer, capacity, p2_arrays_size(&own), needed))
        p2_export_geometry(own, geometry, size, &arrays);
    return p2_end(&call);
}

p2_status_t p2_shape_set_geometry(p2_world_t *world, p2_shape_id shape, const p2_geometry_t *geometry) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    p2_prepared_t prepared;
    p2_arena_t arena = {.heap = world ? &world->heap : NULL};
    if (prepare(&call, &arena, &prepared, geometry)) p2_reshape(world, index, &prepared, &arena, error);
    p2_arena_free(&arena);
    return p2_end(&call);
}

static int32_t count_segments(const p2_geometry_t *chain) {
    return chain->point_count - !(chain->flags & P2_CHAIN_LOOP);
}

/* P2_NONE where the shape's own material holds. */
static uint32_t find_part(const p2_shapes_t *shapes, uint32_t shape, int32_t part, p2_error_t *error) {
    p2_geometry_t geometry = p2_shapes_get_geometry(shapes, shape);
    if (geometry.type == P2_GEOMETRY_TILES && p2_check_range(error, "part", part, 1, geometry.kind_count))
        return p2_kind_collider(p2_tile_map(shapes, shape), (uint32_t)part);
    if (geometry.type != P2_GEOMETRY_CHAIN || !p2_check_range(error, "part", part, 0, count_segments(&geometry) - 1))
        return P2_NONE;
    p2_links_t links = p2_chain_links(shapes, shape);
    uint32_t link = p2_links_before(links, (uint32_t)part);
    return link < links.count && links.at[link].edge == (uint32_t)part ? links.at[link].collider : P2_NONE;
}

p2_status_t p2_shape_get_material(const p2_world_t *world, p2_shape_id shape, int32_t part, p2_shape_def_t *def,
                                  size_t size) {
    P2_READING(world);
    uint32_t index = p2_find_shape(&call, "shape", shape);
    if (!p2_check_out(&call, "def", def, size)) return p2_end(&call);
    p2_shape_def_t own = p2_shapes_get_def(&world->shapes, index);
    uint32_t collider = find_part(&world->shapes, index, part, error);
    if (collider != P2_NONE) p2_def_fetch(&p2_shape_def_table, &own, NULL, &world->shapes.colliders.at[collider]);
    if (p2_ok(&call)) p2_export_def(def, size, &own, sizeof own);
    return p2_end(&call);
}

p2_status_t p2_chain_set_material(p2_world_t *world, p2_shape_id chain, int32_t first, int32_t count,
                                  const p2_shape_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_shape(&call, "chain", chain);
    if (!p2_ok(&call)) return p2_end(&call);
    p2_geometry_t geometry = p2_shapes_get_geometry(&world->shapes, index);
    if (geometry.type != P2_GEOMETRY_CHAIN) p2_refuse(error, P2_ERROR_WRONG_TYPE, "chain is a shape, but not a chain");
    double segments = count_segments(&geometry);
    p2_shape_def_t own = p2_shape_def_defaults;
    if (p2_check_range(error, "first", first, 0, segments) &&
        p2_check_range(error, "count", count, 0, segments - first) && (!def || import_def(&call, &own, def)))
        p2_change_segments(world, index, (uint32_t)first, (uint32_t)(first + count), def ? &own : NULL);
    return p2_end(&call);
}

static const p2_map_t *find_map(p2_call_t *call, p2_shape_id id) {
    uint32_t index = p2_find_shape(call, "map", id);
    if (!p2_ok(call)) return NULL;
    if (call->world->shapes.all.at[index].type == P2_GEOMETRY_TILES) return p2_tile_map(&call->world->shapes, index);
    return p2_refuse(&call->error, P2_ERROR_WRONG_TYPE, "map is a shape, but not a tile map"), NULL;
}

p2_status_t p2_tiles_set_kind(p2_world_t *world, p2_shape_id map, int32_t kind, const p2_shape_def_t *def,
                              const p2_geometry_t *piece) {
    P2_CHANGING(world);
    const p2_map_t *record = find_map(&call, map);
    if (!record || !p2_check_range(error, "kind", kind, 1, record->kind_count)) return p2_end(&call);
    p2_shape_def_t own = p2_shape_def_defaults;
    p2_hull_t hull;
    p2_hull_set_box(&hull, p2_vec2(0, 0), record->cell_size);
    if (def) import_def(&call, &own, def);
    if (piece && p2_import_hull(&call, "piece", &hull, piece)) p2_check_tile_piece(record, &hull, error);
    if (p2_ok(&call))
        p2_change_tile_kind(world, p2_id_index(map.bits), (uint32_t)kind, def ? &own : NULL, &hull, error);
    return p2_end(&call);
}

p2_status_t p2_tiles_set_cell(p2_world_t *world, p2_shape_id map, int32_t column, int32_t row, int32_t kind) {
    P2_CHANGING(world);
    const p2_map_t *record = find_map(&call, map);
    if (record && p2_check_range(error, "column", column, 0, record->columns - 1) &&
        p2_check_range(error, "row", row, 0, record->rows - 1) &&
        p2_check_range(error, "kind", kind, 0, record->kind_count))
        p2_change_cell(world, p2_id_index(map.bits), (uint32_t)row * record->columns + (uint32_t)column,
                       (uint16_t)kind);
    return p2_end(&call);
}

int32_t p2_tiles_cell(const p2_world_t *world, p2_shape_id map, int32_t column, int32_t row) {
    P2_READING(world);
    const p2_map_t *record = find_map(&call, map);
    p2_end(&call);
    if (!record || (uint32_t)column >= record->columns || (uint32_t)row >= record->rows) return 0;
    return (int32_t)p2_tile_kind(record, (uint32_t)row * record->columns + (uint32_t)column);
}
