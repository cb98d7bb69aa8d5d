/* A shape's def, and how its fields and flags are kept. */
#include "shape/paths.h"

enum {
    KNOWN_FLAGS = P2_SHAPE_SENSOR | P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS | P2_SHAPE_FILTER_CALLBACK |
                  P2_SHAPE_PRE_SOLVE | P2_SHAPE_BROKEN
};

#define IN_SHAPE(member, since) P2_IN_RECORD(1, p2_shape_t, member, since)
/* The material, which each collider has, and which a kind of tile or a segment may have of its own. */
#define IN_COLLIDER(member, since) P2_IN_RECORD(2, p2_collider_t, member, since)

#define ROWS(X)                                                                                                        \
    X(flags, (0), IN_SHAPE(flags, 1), P2_BITS(KNOWN_FLAGS))                                                            \
    X(user_data, (0), IN_SHAPE(user_data, 1), P2_ANY_VALUE)                                                            \
    X(category, (1), IN_SHAPE(category, 1), P2_ANY_VALUE)                                                              \
    X(mask, (UINT64_MAX), IN_SHAPE(mask, 1), P2_ANY_VALUE)                                                             \
    X(group, (0), IN_SHAPE(group, 1), P2_ANY_VALUE)                                                                    \
    X(density, (1), IN_SHAPE(density, 1), P2_RANGE(0, P2_MAX_MASS))                                                    \
    X(friction, (0.6f), IN_COLLIDER(material.friction, 1), P2_RANGE(0, P2_MAX_COEFFICIENT))                            \
    X(restitution, (0), IN_COLLIDER(material.restitution, 1), P2_RANGE(0, P2_MAX_RESTITUTION))                         \
    X(rolling_resistance, (0), IN_COLLIDER(material.rolling_resistance, 1), P2_RANGE(0, P2_MAX_COEFFICIENT))           \
    X(surface_speed, (0), IN_COLLIDER(material.surface_speed, 1), P2_METRES_WITHIN(P2_MAX_SPEED))                      \
    X(one_way, ({0, 0}), IN_COLLIDER(one_way, 1), P2_WITHIN(P2_MAX_DIRECTION))                                         \
    X(break_impulse, (0), IN_SHAPE(break_impulse, 2), P2_RANGE(0, P2_ANY_FLOAT))                                       \
    X(force_threshold, (0), IN_SHAPE(force_threshold, 2), P2_RANGE(0, P2_ANY_FLOAT))

P2_DEFINE_DEF(p2_shape_def, ROWS);

static uint32_t traits_for_def(const p2_shape_def_t *def) {
    return p2_flag_if(def->flags & P2_SHAPE_SENSOR, P2_COLLIDER_SENSOR) |
           p2_flag_if(def->flags & P2_SHAPE_CONTACT_EVENTS, P2_COLLIDER_CONTACT_EVENTS) |
           p2_flag_if((def->flags & P2_SHAPE_HIT_EVENTS) || def->force_threshold > 0, P2_COLLIDER_HIT_EVENTS) |
           p2_flag_if(def->break_impulse > 0, P2_COLLIDER_BREAKABLE) |
           p2_flag_if(def->flags & P2_SHAPE_FILTER_CALLBACK, P2_COLLIDER_FILTER_CALLBACK) |
           p2_flag_if(def->flags & P2_SHAPE_PRE_SOLVE, P2_COLLIDER_PRE_SOLVE) |
           p2_flag_if(def->group || def->category != 1 || def->mask != UINT64_MAX || (def->flags & P2_SHAPE_BROKEN),
                      P2_COLLIDER_FILTERED);
}

void p2_collider_set_material(p2_collider_t *collider, const p2_shape_def_t *def) {
    p2_def_store(&p2_shape_def_table, def, NULL, collider);
    collider->traits = p2_with_flag(collider->traits, P2_COLLIDER_ONE_WAY, !p2_is_zero(def->one_way));
    collider->traits =
        p2_with_flag(collider->traits, P2_COLLIDER_SURFACE, def->surface_speed != 0 || def->rolling_resistance != 0);
}

void p2_shapes_set_def(p2_shapes_t *shapes, uint32_t shape, const p2_shape_def_t *def) {
    p2_def_store(&p2_shape_def_table, def, p2_shapes_edit(shapes, shape), NULL);
    bool is_sensor = def->flags & P2_SHAPE_SENSOR;
    if (is_sensor) shapes->had_sensors = true;
    uint32_t traits = traits_for_def(def) | p2_flag_if(is_sensor && shapes->all.at[shape].field, P2_COLLIDER_FIELD);
    if (shapes->all.at[shape].type == P2_GEOMETRY_CHAIN)
        p2_collider_set_material(p2_edit_chain_prototype(shapes, shape), def);
    P2_EACH_COLLIDER(index, shapes, shape) {
        p2_collider_t *collider = p2_shapes_edit_collider(shapes, index);
        collider->traits = (collider->traits & ~(uint32_t)P2_TRAITS_FROM_DEF) | traits;
        if (!(collider->traits & P2_COLLIDER_OWN_MATERIAL)) p2_collider_set_material(collider, def);
    }
}

p2_shape_def_t p2_shapes_get_def(const p2_shapes_t *shapes, uint32_t shape) {
    p2_shape_def_t def = p2_shape_def_defaults;
    bool is_chain = shapes->all.at[shape].type == P2_GEOMETRY_CHAIN;
    p2_def_fetch(&p2_shape_def_table, &def, &shapes->all.at[shape],
                 is_chain ? p2_chain_prototype(shapes, shape) : p2_first_collider(shapes, shape));
    return def;
}

p2_shape_def_t p2_material_of(const p2_collider_t *collider) {
    p2_shape_def_t material = {0};
    p2_def_fetch(&p2_shape_def_table, &material, NULL, collider);
    return material;
}
