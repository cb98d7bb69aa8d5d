/* Which shapes that want events touch in this step, or overlap a sensor, and how they met. */
#ifndef P2_EVENT_TOUCHING_H
#define P2_EVENT_TOUCHING_H

#include "contact/blow.h"
#include "contact/update.h"
#include "field/fields.h"

/* Metres apart at which a contact ends. If less, jitter ends and begins it again; if more, a small hop goes
 * unreported. */
#define P2_END_SEPARATION 0.005f
/* Metres: a pass through a sensor must be about this deep, and an overlap lasts this far out. If less, a shape that
 * slides along the edge flickers; if more, shallow passes are missed. */
#define P2_SENSOR_SLOP 0.001f

/* Of one collider with one part. Of several between two shapes, events report the strongest. */
typedef struct {
    uint32_t shape_a, shape_b;
    uint32_t collider_a, collider_b;
    uint32_t pair; /* of the staged list, whose manifold says the rest after the solve, or P2_NONE */
    bool is_sensor;
    bool begins, lasts; /* it may last a little farther apart than it begins */
    bool closes;        /* it was not already bearing a load */
    int32_t column, row;
    uint32_t kind; /* of the tile, where the sensor is a map; else 0 */
    p2_point_t point;
    p2_vec2_t normal;
    int32_t edge_a, edge_b; /* found with the point, since a shape may turn on through the step */
    float speed, impulse;
    float entry_time; /* of a sensor's overlap with a cell, so that the first is named */
    p2_blow_t blow;
} p2_touching_pair_t;

typedef struct {
    p2_touching_pair_t *at;
    p2_keyed_t *keys; /* twice as many, for sorting */
    uint32_t count, capacity;
} p2_touching_t;

/* What continuous collision has found, in place of the contacts of the bodies that it has `taken`, which may be null.
 */
typedef struct {
    const p2_bits_t *taken;
    const p2_touching_pair_t *at;
    uint32_t count;
} p2_found_touching_t;

/* Before the solve, while velocities are those of the approach. False for lack of memory. */
bool p2_list_touching_pairs(const p2_staged_contacts_t *contacts, const p2_solver_settings_t *settings,
                            p2_found_touching_t found, p2_arena_t *arena, p2_touching_t *touching);
/* With only its shapes and its cell set. */
p2_touching_pair_t p2_touching_pair(const p2_shapes_t *shapes, uint32_t collider, p2_part_t part);
/* Sets whether it begins and lasts, from its impulse and the manifold that it ends the step with. */
void p2_judge_touching(const p2_scene_t *scene, const p2_contact_manifold_t *manifold, p2_touching_pair_t *touched);
/* Once the manifolds are stored, puts each pair's blow beside its own. */
void p2_lay_out_blows(const p2_touching_t *touching, const uint32_t *manifold_of, p2_blow_t *blows);
/* After the solve, takes them back, and adds the shapes that gave way to the set. */
void p2_collect_blows(p2_touching_t *touching, const uint32_t *manifold_of, const p2_blow_t *blows,
                      const p2_shapes_t *shapes, p2_bits_t *broken);
/* After the solve, adds each one's impulse and whether it really touched. */
void p2_complete_touching_pairs(p2_touching_t *touching, const p2_scene_t *scene, const p2_contacts_t *contacts,
                                const uint32_t *manifold_of, float dt);

#endif
