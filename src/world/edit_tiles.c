/* Edits to the cells and kinds of a tile map. */
#include "world/disturb.h"
#include "world/edit.h"

typedef struct {
    p2_world_t *world;
    uint32_t map; /* its collider */
} cell_edit_t;

/* Events go by whole shapes, so over a sensor all of the body is looked at again. */
static bool disturb(void *context, uint32_t collider) {
    const cell_edit_t *edit = context;
    p2_world_t *world = edit->world;
    const p2_collider_t *colliders = world->shapes.colliders.at;
    if (!p2_may_pair(&world->rules, collider, edit->map)) return true;
    if ((colliders[collider].traits | colliders[edit->map].traits) & P2_COLLIDER_SENSOR) {
        if (colliders[edit->map].traits & P2_COLLIDER_FIELD) p2_wake(world, colliders[collider].body);
        p2_refilter_body(world, colliders[collider].body);
        return true;
    }
    p2_wake(world, colliders[collider].body);
    p2_refilter_collider(world, collider);
    return true;
}

void p2_change_cell(p2_world_t *world, uint32_t map, uint32_t cell, uint16_t kind) {
    const p2_map_t *record = p2_tile_map(&world->shapes, map);
    if (p2_tile_kind(record, cell) == kind) return;
    p2_tiles_put(&world->shapes, map, cell, kind);
    p2_bounds_t reach = p2_cell_reach(record, p2_transform_of(&world->scene, world->shapes.all.at[map].body), cell);
    p2_broad_query(&world->broad, P2_IN_MOBILE, p2_aabb_around(&world->units, reach), NULL, disturb,
                   &(cell_edit_t){world, world->shapes.all.at[map].first_collider});
}

bool p2_change_tile_kind(p2_world_t *world, uint32_t map, uint32_t kind, const p2_shape_def_t *def,
                         const p2_hull_t *hull, p2_error_t *error) {
    if (!p2_pool_reserve(&world->heap, &world->shapes.pool, p2_pool_units(hull->count * (uint32_t)sizeof(p2_vec2_t))))
        return p2_refuse_memory(error);
    p2_wake_on_kind(world, map, kind);
    p2_remove_proxies_quietly(world, map);
    p2_tiles_define(&world->shapes, map, kind, def, hull);
    p2_insert_proxies_quietly(world, map, false);
    p2_wake_on_kind(world, map, kind);
    return true;
}
