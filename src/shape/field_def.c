#include "shape/field.h"

#define ROWS(X)                                                                                                        \
    X(flags, (0), P2_IN_DEF(2), P2_BITS(P2_FIELD_REPLACES_GRAVITY | P2_FIELD_NO_REACTION))                             \
    X(acceleration, ({0, 0}), P2_IN_DEF(2), P2_METRES_WITHIN(P2_MAX_COEFFICIENT))                                      \
    X(pull, (0), P2_IN_DEF(2), P2_METRES_WITHIN(P2_MAX_COEFFICIENT))                                                   \
    X(pull_radius, (1), P2_IN_DEF(2), P2_METRES(0, P2_MAX_EXTENT))                                                     \
    X(falloff, (0), P2_IN_DEF(2), P2_WITHIN(4))                                                                        \
    X(fluid_density, (0), P2_IN_DEF(2), P2_RANGE(0, P2_MAX_MASS))                                                      \
    X(flow, ({0, 0}), P2_IN_DEF(2), P2_METRES_WITHIN(P2_MAX_SPEED))                                                    \
    X(drag, (0), P2_IN_DEF(2), P2_RANGE(0, P2_MAX_COEFFICIENT))

P2_DEFINE_DEF(p2_field_def, ROWS);

bool p2_check_field(const p2_field_def_t *def, float metre, p2_error_t *error) {
    return p2_def_check(&p2_field_def_table, def, metre, error) &&
           (def->pull_radius >= FLT_MIN ||
            p2_refuse(error, P2_ERROR_OUT_OF_RANGE, "pull_radius is %g, but must be positive",
                      (double)def->pull_radius));
}

bool p2_feels_reaction(const p2_shapes_t *shapes, const p2_collider_t *collider) {
    const uint32_t needed = P2_COLLIDER_FIELD | P2_COLLIDER_DYNAMIC;
    return (collider->traits & (needed | P2_COLLIDER_CHARACTER)) == needed &&
           !(p2_field_of(shapes, collider->shape)->flags & P2_FIELD_NO_REACTION);
}

bool p2_reserve_field(p2_heap_t *heap, p2_shapes_t *shapes) {
    return p2_pool_reserve(heap, &shapes->pool, p2_pool_units(sizeof(p2_field_def_t)));
}

void p2_shapes_set_field(p2_shapes_t *shapes, uint32_t shape, const p2_field_def_t *def) {
    p2_shape_t *record = p2_shapes_edit(shapes, shape);
    bool had_one = record->field;
    if (had_one && !def) p2_pool_free(&shapes->pool, record->field - 1, sizeof *def), record->field = 0;
    if (!had_one && def) record->field = p2_pool_take(&shapes->pool, sizeof *def) + 1;
    if (def) p2_pool_write(&shapes->pool, record->field - 1, 0, def, sizeof *def);
    if (had_one == (def != NULL)) return;
    p2_shape_def_t shape_def = p2_shapes_get_def(shapes, shape);
    p2_shapes_set_def(shapes, shape, &shape_def); /* for the colliders' traits */
}
