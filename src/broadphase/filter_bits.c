#include "broadphase/filter_bits.h"

/* A shape with no category takes the first, so that a search that ignores nothing finds it. */
p2_filter_bits_t p2_filter_bits_of(const void *shapes, uint32_t collider) {
    const p2_shapes_t *store = shapes;
    const p2_collider_t *record = &store->colliders.at[collider];
    uint32_t type = record->traits & P2_COLLIDER_SENSOR    ? P2_TYPE_SENSOR
                    : record->traits & P2_COLLIDER_DYNAMIC ? P2_TYPE_DYNAMIC
                                                           : P2_TYPE_OTHER;
    if (!(record->traits & P2_COLLIDER_FILTERED)) return (p2_filter_bits_t){1, type, 0};
    const p2_shape_t *shape = &store->all.at[record->shape];
    return (p2_filter_bits_t){p2_max_u(p2_fold_categories(shape->category), 1), type, p2_min_i(shape->group, 0)};
}

/* A positive group overrules the mask. */
p2_filter_bits_t p2_ignored_by(const p2_shapes_t *shapes, uint32_t collider) {
    const p2_collider_t *record = &shapes->colliders.at[collider];
    uint32_t types = p2_flag_if(!(record->traits & (P2_COLLIDER_SENSOR | P2_COLLIDER_DYNAMIC)), P2_TYPE_OTHER);
    if (!(record->traits & P2_COLLIDER_FILTERED)) return (p2_filter_bits_t){0, types, 0};
    const p2_shape_t *shape = &shapes->all.at[record->shape];
    return (p2_filter_bits_t){shape->group > 0 ? 0 : ~p2_fold_categories(shape->mask), types,
                              p2_min_i(shape->group, 0)};
}
