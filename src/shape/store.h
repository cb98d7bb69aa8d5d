/* The store of shapes, which users see, and of their colliders. */
#ifndef P2_SHAPE_STORE_H
#define P2_SHAPE_STORE_H

#include "core/id.h"
#include "core/slots.h"
#include "shape/geometry.h"
#include "shape/pool.h"

#include <p2d/shape.h>

typedef struct {
    uint64_t user_data, category, mask;
    int32_t group;
    float density, break_impulse, force_threshold;
    uint32_t flags; /* P2_SHAPE_* */
    uint32_t generation;
    uint32_t body, previous, next; /* the body's shapes form a ring */
    uint32_t first_collider;
    p2_geometry_type_t type;
    uint32_t data;           /* the block of the pool that its kind of geometry stores */
    uint32_t field;          /* the block that holds its field's def, plus 1; or 0 */
    uint32_t has_own_pieces; /* it is an outline that was carved in place, so they must be saved */
} p2_shape_t;

P2_DECLARE_DEF(p2_shape_def);

typedef struct {
    p2_slots_t slots, collider_slots;
    P2_ARRAY(p2_shape_t) all;
    P2_ARRAY(p2_collider_t) colliders;
    p2_pages_t pages, collider_pages;
    p2_pool_t pool;
    bool had_sensors; /* ever; while false, sensor passes are skipped */
} p2_shapes_t;

P2_INLINE p2_shape_id p2_shape_id_of(const p2_shapes_t *shapes, uint32_t shape) {
    return (p2_shape_id){p2_id_bits(P2_KIND_SHAPE, shape, shapes->all.at[shape].generation)};
}

/* P2_NONE for an id that names nothing. */
P2_INLINE uint32_t p2_shape_index(const p2_shapes_t *shapes, p2_shape_id id) {
    uint32_t index = p2_id_index(id.bits);
    return p2_slots_has(&shapes->slots, index) && p2_shape_id_of(shapes, index).bits == id.bits ? index : P2_NONE;
}

#define P2_EACH_COLLIDER(index, shapes, shape)                                                                         \
    for (uint32_t index = (shapes)->all.at[shape].first_collider; (index) != P2_NONE;                                  \
         (index) = (shapes)->colliders.at[index].next)

P2_INLINE p2_shape_t *p2_shapes_edit(p2_shapes_t *shapes, uint32_t shape) {
    p2_pages_edit(&shapes->pages, shape);
    return &shapes->all.at[shape];
}

P2_INLINE p2_collider_t *p2_shapes_edit_collider(p2_shapes_t *shapes, uint32_t collider) {
    p2_pages_edit(&shapes->collider_pages, collider);
    return &shapes->colliders.at[collider];
}

P2_INLINE const p2_collider_t *p2_first_collider(const p2_shapes_t *shapes, uint32_t shape) {
    return &shapes->colliders.at[shapes->all.at[shape].first_collider];
}

P2_INLINE const p2_vec2_t *p2_collider_points(const p2_shapes_t *shapes, const p2_collider_t *collider) {
    return collider->count == 1 ? &collider->first_point : p2_pool_read(&shapes->pool, collider->points);
}

P2_INLINE bool p2_filters_pass(const p2_shape_t *a, const p2_shape_t *b) {
    if ((a->flags | b->flags) & P2_SHAPE_BROKEN) return false;
    return a->group && a->group == b->group ? a->group > 0 : (a->category & b->mask) && (b->category & a->mask);
}

uint32_t p2_count_colliders(const p2_shapes_t *shapes, uint32_t shape);
void p2_collider_hull(const p2_shapes_t *shapes, const p2_collider_t *collider, p2_hull_t *hull);
/* A sensor adds none. */
void p2_shapes_add_mass(const p2_shapes_t *shapes, uint32_t shape, float density, p2_mass_sum_t *sum);

/* Room for indices below these. */
bool p2_shapes_reserve_indices(p2_heap_t *heap, p2_shapes_t *shapes, uint32_t shape_end, uint32_t collider_end);

enum { P2_RUNNING_MASS_UNITS = 4 }; /* pool units of the p2_running_mass_t that a shape's body may need */

/* Room that an edit needs. */
typedef struct {
    uint32_t shapes, colliders;
    uint64_t pool_units;
} p2_shape_room_t;

void p2_add_shape_room(p2_shape_room_t *room, const p2_prepared_t *geometry);
bool p2_shapes_reserve(p2_heap_t *heap, p2_shapes_t *shapes, p2_shape_room_t room);

/* Gives the shape colliders, at the lowest free indices or at `indices`. p2_shapes_set_def must follow. */
void p2_shapes_add_colliders(p2_shapes_t *shapes, uint32_t shape, const p2_prepared_t *geometry,
                             const uint32_t *indices);
void p2_shapes_remove_colliders(p2_shapes_t *shapes, uint32_t shape);
/* Replaces the geometry, but of the colliders only those that are listed. The new ones come
 * first, and have the material and traits of the old. */
void p2_shapes_patch(p2_shapes_t *shapes, uint32_t shape, p2_indices_t removed, const p2_prepared_t *geometry);
/* Replaces a collider's points. The pool has the room. */
void p2_collider_set_hull(p2_shapes_t *shapes, uint32_t index, const p2_hull_t *hull);
void p2_collider_set_material(p2_collider_t *collider, const p2_shape_def_t *def);
/* The def's other fields are zero. */
p2_shape_def_t p2_material_of(const p2_collider_t *collider);

void p2_shapes_set_def(p2_shapes_t *shapes, uint32_t shape, const p2_shape_def_t *def);
p2_shape_def_t p2_shapes_get_def(const p2_shapes_t *shapes, uint32_t shape);
/* Its arrays point into the pool. */
p2_geometry_t p2_shapes_get_geometry(const p2_shapes_t *shapes, uint32_t index);
void p2_shapes_stamp_pages(p2_shapes_t *shapes);

#endif
