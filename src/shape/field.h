/* The field that a sensor may carry. Its def lies in the pool. */
#ifndef P2_SHAPE_FIELD_H
#define P2_SHAPE_FIELD_H

#include "shape/store.h"

#include <p2d/field.h>

P2_DECLARE_DEF(p2_field_def);

/* Null if it has none. */
P2_INLINE const p2_field_def_t *p2_field_of(const p2_shapes_t *shapes, uint32_t shape) {
    uint32_t field = shapes->all.at[shape].field;
    return field ? p2_pool_read(&shapes->pool, field - 1) : NULL;
}

bool p2_check_field(const p2_field_def_t *def, float metre, p2_error_t *error);
bool p2_reserve_field(p2_heap_t *heap, p2_shapes_t *shapes);
/* A null `def` removes it. The pool has the room. */
void p2_shapes_set_field(p2_shapes_t *shapes, uint32_t shape, const p2_field_def_t *def);

/* Whether the collider has a field whose reaction moves its body. */
bool p2_feels_reaction(const p2_shapes_t *shapes, const p2_collider_t *collider);

#endif
