#include "shape/store.h"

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
    return P2_EXTEND(heap, &shapes->all, shape_end) && p2_bits_reserve(heap, &shapes->slots.used, shape_end) &&
           p2_pages_reserve(heap, &shapes->pages, shape_end) && P2_EXTEND(heap, &shapes->colliders, collider_end) &&
           p2_bits_reserve(heap, &shapes->collider_slots.used, collider_end) &&
           p2_pages_reserve(heap, &shapes->collider_pages, collider_end);
}

bool p2_shapes_reserve(p2_heap_t *heap, p2_shapes_t *shapes, const p2_prepared_t *geometry) {
    uint32_t colliders = geometry->collider_count;
    uint32_t max_points = p2_is_convex(geometry->source.type) ? geometry->hull.count : P2_PIECE_POINTS;
    uint64_t units = (uint64_t)colliders * p2_pool_units(points_size(max_points));
    return p2_shapes_reserve_indices(heap, shapes, shapes->slots.count + 1, shapes->collider_slots.count + colliders) &&
           p2_pool_reserve(heap, &shapes->pool, units + p2_pool_units(stored_size(&geometry->source)));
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

void p2_shapes_add_colliders(p2_shapes_t *shapes, uint32_t shape, const p2_prepared_t *geometry,
                             const uint32_t *indices) {
    p2_shape_t *record = p2_shapes_edit(shapes, shape);
    store_geometry(&shapes->pool, record, &geometry->source);
    uint32_t *last = &record->first_collider;
    for (uint32_t i = 0; i < geometry->collider_count; i++) {
        uint32_t index = indices ? indices[i] : p2_slots_take(&shapes->collider_slots);
        if (indices) p2_slots_claim(&shapes->collider_slots, index);
        p2_hull_t hull;
        uint32_t traits = p2_geometry_kind(record->type)->describe(geometry, i, &hull);
        p2_collider_t *collider = p2_shapes_edit_collider(shapes, index);
        *collider = (p2_collider_t){.body = record->body, .shape = shape, .next = P2_NONE, .traits = traits};
        p2_collider_set_hull(shapes, index, &hull);
        if (traits & P2_COLLIDER_KIND) p2_tiles_set_kind_collider(shapes, shape, i, index);
        *last = index;
        last = &collider->next;
    }
}

void p2_shapes_remove_colliders(p2_shapes_t *shapes, uint32_t shape) {
    p2_geometry_t geometry = p2_shapes_get_geometry(shapes, shape);
    P2_EACH_COLLIDER(index, shapes, shape) {
        const p2_collider_t *collider = &shapes->colliders.at[index];
        p2_pool_free(&shapes->pool, collider->points, points_size(collider->count));
        p2_slots_free(&shapes->collider_slots, index);
    }
    p2_shape_t *record = p2_shapes_edit(shapes, shape);
    p2_pool_free(&shapes->pool, record->data, stored_size(&geometry));
    record->first_collider = P2_NONE;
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
