/* Waking a body, and putting one to sleep, outside the step's own phases. */
#include "world/edit.h"

void p2_wake(p2_world_t *world, uint32_t body) {
    p2_body_t *record = &world->bodies.all.at[body];
    if (!p2_can_move(record)) return;
    record->rest_time = 0;
    if (p2_bits_has(&world->bodies.awake, body)) return;
    /* The step itself marks as dirty each body that it did not leave awake. Marking this one too would record which of
     * its island was found first, which depends on the broad phase. */
    if (p2_bits_has(&world->bodies.was_awake, body)) p2_bits_add(&world->bodies.dirty, body);
    p2_wake_island(&world->sleeping, &world->bodies, body, &world->bodies.awake, &world->sleeping.woken);
}

/* Its neighbours that are awake will wake it again, by a contact or, since they are dirty, by a joint. */
void p2_put_to_sleep(p2_world_t *world, uint32_t body) {
    bool may_sleep = !(world->def.flags & P2_WORLD_NO_SLEEP) &&
                     !(world->bodies.all.at[body].state & (P2_NEVER_SLEEPS | P2_IS_CHARACTER));
    if (!may_sleep || !p2_bits_has(&world->bodies.awake, body)) return;
    p2_bodies_halt(&world->bodies, body);
    p2_bits_remove(&world->bodies.awake, body);
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, body)
        p2_bits_add(&world->bodies.dirty, p2_other_body(&world->joints, edge));
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        P2_EACH_COLLIDER(collider, &world->shapes, shape) {
            p2_aabb_t aabb = world->broad.proxies.at[collider].aabb;
            p2_broad_remove(&world->broad, collider);
            p2_broad_insert(&world->broad, collider, aabb, false);
            p2_bits_add(&world->contacts.move_buffer, collider);
        }
    }
}
