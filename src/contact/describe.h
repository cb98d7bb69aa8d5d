/* Contacts as users see them. */
#ifndef P2_CONTACT_DESCRIBE_H
#define P2_CONTACT_DESCRIBE_H

#include "body/scene.h"
#include "contact/store.h"

#include <p2d/event.h>

/* The two sides of an event or a contact, laid out as the public structs have them. */
typedef struct {
    p2_shape_id shape_a, shape_b;
    p2_body_id body_a, body_b;
    uint64_t shape_data_a, shape_data_b, body_data_a, body_data_b;
} p2_sides_t;

p2_sides_t p2_sides_of(const p2_scene_t *scene, uint32_t shape_a, uint32_t shape_b);
/* Side a is the pair's a. `load` may be null. */
p2_contact_t p2_describe_contact(const p2_scene_t *scene, const p2_pair_t *pair, const p2_contact_manifold_t *manifold,
                                 const p2_contact_load_t *load);
/* As seen from side b. */
void p2_flip_contact(const p2_scene_t *scene, const p2_pair_t *pair, p2_contact_t *contact);

/* Metres. Any less and the contacts of a body at rest that bear no load would flicker; any more and a near miss would
 * touch. */
#define P2_TOUCHING_SEPARATION 0.001f

/* Whether a contact counts as touching, for a begin event or in a list of contacts. */
P2_INLINE bool p2_is_touching(const p2_scene_t *scene, const p2_contact_manifold_t *manifold,
                              const p2_contact_load_t *load) {
    return load->force > 0 || p2_min_separation(manifold) < p2_metres(scene, P2_TOUCHING_SEPARATION);
}

#endif
