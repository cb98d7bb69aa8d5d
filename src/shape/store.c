#include "shape/store.h"

#include "core/records.h"
#include "shape/paths.h"
#include "shape/tiles.h"

static uint32_t points_size(uint32_t count) { return count > 1 ? count * (uint32_t)sizeof(p2_vec2_t) : 0; }

uint32_t p2_count_colliders(const p2_shapes_t *shapes, uint32_t shape) {
    uint32_t count = 0;
    P2_EACH_COLLIDER(collider, shapes, shape) count++;
    return count;
}

void p2_collider_hull(const p2_shapes_t *shapes, const p2_collider_t *collider, p2_hull_t *hull) {
    const p2_vec2_t *points = p2_collider_points(shapes, collider);
    hull->count = collider->count;
    hull->radius = collider->radius;
    for (uint32_t i = 0; i < hull->count; i++) hull->points[i] = points[i];
}

void p2_shapes_add_mass(const p2_shapes_t *shapes, uint32_t shape, float density, p2_mass_sum_t *sum) {
    if (shapes->all.at[shape].flags & P2_SHAPE_SENSOR) return;
    P2_EACH_COLLIDER(collider, shapes, shape) {
        p2_hull_t hull;
        p2_collider_hull(shapes, &shapes->colliders.at[collider], &hull);
        p2_mass_add_hull(sum, &hull, density);
    }
}

static uint32_t stored_size(const p2_geometry_t *geometry) {
    const p2_geometry_kind_t *kind = p2_geometry_kind(geometry->type);
    return kind->stored_size ? kind->stored_size(geometry) : 0;
}

bool p2_shapes_reserve_indices(p2_heap_t *heap, p2_shapes_t *shapes, uint32_t shape_end, uint32_t collider_end) {
    return p2_records_extend(heap, &shapes->slots, &shapes->all.any, P2_RECORD_LAYOUT(p2_shape_t), shape_end) &&
           p2_bits_reserve(heap, &shapes->slots.used, shape_end) && p2_pages_reserve(heap, &shapes->pages, shape_end) &&
           P2_EXTEND(heap, &shapes->colliders, collider_end) &&
           p2_bits_reserve(heap, &shapes->collider_slots.used, collider_end) &&
           p2_pages_reserve(heap, &shapes->collider_pages, collider_end);
}

void p2_add_shape_room(p2_shape_room_t *room, const p2_prepared_t *geometry) {
    uint32_t max_points = p2_is_convex(geometry->source.type) ? geometry->hull.count : P2_PIECE_POINTS;
    room->shapes++, room->colliders += geometry->collider_count;
    room->pool_units += (uint64_t)geometry->collider_count * p2_pool_units(points_size(max_points)) +
                        p2_pool_units(stored_size(&geometry->source)) + P2_RUNNING_MASS_UNITS;
}

bool p2_shapes_reserve(p2_heap_t *heap, p2_shapes_t *shapes, p2_shape_room_t room) {
    return p2_shapes_reserve_indices(heap, shapes, shapes->slots.count + room.shapes,
                                     shapes->collider_slots.count + room.colliders) &&
           p2_pool_reserve(heap, &shapes->pool, room.pool_units);
}

void p2_collider_set_hull(p2_shapes_t *shapes, uint32_t index, const p2_hull_t *hull) {
    p2_collider_t *collider = p2_shapes_edit_collider(shapes, index);
    p2_pool_free(&shapes->pool, collider->points, points_size(collider->count));
    collider->first_point = hull->points[0];
    collider->radius = hull->radius;
    collider->thickness = p2_hull_thickness(hull);
    collider->count = hull->count;
    collider->points = p2_pool_take(&shapes->pool, points_size(hull->count));
    p2_pool_write(&shapes->pool, collider->points, 0, hull->points, points_size(hull->count));
}

static void store_geometry(p2_pool_t *pool, p2_shape_t *shape, const p2_geometry_t *geometry) {
    uint32_t size = stored_size(geometry);
    shape->type = geometry->type;
    shape->data = p2_pool_take(pool, size);
    if (size) p2_geometry_kind(geometry->type)->store(geometry, p2_pool_edit(pool, shape->data, 0, size));
}

/* They are copies of `prototype` but for their geometry, and lead on to its `next`. */
static void add_colliders(p2_shapes_t *shapes, p2_collider_t prototype, const p2_prepared_t *geometry,
                          const uint32_t *indices) {
    p2_shape_t *record = p2_shapes_edit(shapes, prototype.shape);
    store_geometry(&shapes->pool, record, &geometry->source);
    record->has_own_pieces = geometry->has_own_pieces;
    record->first_collider = prototype.next;
    uint32_t *last = &record->first_collider;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        uint32_t index = indices ? indices[i] : p2_slots_take(&shapes->collider_slots);
        if (indices) p2_slots_claim(&shapes->collider_slots, index);
        p2_hull_t hull;
        p2_collider_t *collider = p2_shapes_edit_collider(shapes, index);
        *collider = prototype;
        collider->traits |= p2_geometry_kind(record->type)->describe(geometry, i, &hull);
        p2_collider_set_hull(shapes, index, &hull);
        if (collider->traits & P2_COLLIDER_KIND) p2_tiles_set_kind_collider(shapes, prototype.shape, i, index);
        if (record->type == P2_GEOMETRY_CHAIN)
            p2_chain_add_link(shapes, prototype.shape, (p2_link_t){geometry->pieces[i].edge, index});
        *last = index;
        last = &collider->next;
    }
}

void p2_shapes_add_colliders(p2_shapes_t *shapes, uint32_t shape, const p2_prepared_t *geometry,
                             const uint32_t *indices) {
    add_colliders(shapes, (p2_collider_t){.body = shapes->all.at[shape].body, .shape = shape, .next = P2_NONE},
                  geometry, indices);
}

static void free_geometry(p2_shapes_t *shapes, uint32_t shape) {
    p2_geometry_t geometry = p2_shapes_get_geometry(shapes, shape);
    p2_pool_free(&shapes->pool, shapes->all.at[shape].data, stored_size(&geometry));
}

static void free_collider(p2_shapes_t *shapes, uint32_t index) {
    const p2_collider_t *collider = &shapes->colliders.at[index];
    p2_pool_free(&shapes->pool, collider->points, points_size(collider->count));
    p2_slots_free(&shapes->collider_slots, index);
}

void p2_shapes_remove_colliders(p2_shapes_t *shapes, uint32_t shape) {
    free_geometry(shapes, shape);
    P2_EACH_COLLIDER(index, shapes, shape) free_collider(shapes, index);
    p2_shapes_edit(shapes, shape)->first_collider = P2_NONE;
}

void p2_shapes_patch(p2_shapes_t *shapes, uint32_t shape, p2_indices_t removed, const p2_prepared_t *geometry) {
    p2_collider_t prototype = *p2_first_collider(shapes, shape);
    prototype.next = shapes->all.at[shape].first_collider, prototype.count = 0;
    prototype.traits &= ~(uint32_t)(P2_COLLIDER_PIECE | P2_COLLIDER_INTERNAL_EDGES);
    free_geometry(shapes, shape);
    for (uint32_t i = 0; i < removed.count; i++) free_collider(shapes, removed.at[i]);
    for (uint32_t at = prototype.next, before = P2_NONE, left = removed.count, next; left; at = next) {
        next = shapes->colliders.at[at].next;
        if (p2_bits_has(&shapes->collider_slots.used, at)) before = at;
        else *(before == P2_NONE ? &prototype.next : &p2_shapes_edit_collider(shapes, before)->next) = next, left--;
    }
    add_colliders(shapes, prototype, geometry, NULL);
}

p2_geometry_t p2_shapes_get_geometry(const p2_shapes_t *shapes, uint32_t index) {
    const p2_shape_t *shape = &shapes->all.at[index];
    const p2_collider_t *collider = p2_first_collider(shapes, index);
    const p2_geometry_kind_t *kind = p2_geometry_kind(shape->type);
    p2_geometry_t geometry = p2_geometry_defaults;
    geometry.type = shape->type, geometry.radius = collider->radius;
    kind->fetch(kind->store ? p2_pool_read(&shapes->pool, shape->data) : NULL, p2_collider_points(shapes, collider),
                collider->count, &geometry);
    return geometry;
}

void p2_shapes_stamp_pages(p2_shapes_t *shapes) {
    P2_EACH_BIT(page, &shapes->pages.edited) {
        p2_pages_set_stamp(&shapes->pages, page, P2_PAGE_STAMP(1, &shapes->all, page));
    }
    P2_EACH_BIT(page, &shapes->collider_pages.edited) {
        p2_pages_set_stamp(&shapes->collider_pages, page, P2_PAGE_STAMP(1, &shapes->colliders, page));
    }
    p2_pool_stamp_pages(&shapes->pool);
}
